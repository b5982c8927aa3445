#include "pages/computation.h"

#include "pages/release.h"

struct _LensComputation {
    GObject parent;
    LensQuery *asked;
    LensQuery *running; /* on the thread, if any */
    GCancellable *cancellable;
    LensResult *result;
    GError *error;
};

G_DEFINE_TYPE(LensComputation, lens_computation, G_TYPE_OBJECT)

static guint finished_signal;

static void start(LensComputation *self);

LensComputation *lens_computation_new(void) {
    return g_object_new(LENS_TYPE_COMPUTATION, NULL);
}

static GStrv inputs_dup(const LensQuery *query) {
    static const char *const views[] = {"y-range", "label", "color", "title", "no-title"};
    g_autoptr(LensParams) params = lens_params_copy(query->params);
    for (guint i = 0; i < G_N_ELEMENTS(views); i++)
        lens_params_set(params, views[i], NULL, NULL);
    if (query->analysis->range_kind == LENS_RANGE_VIEW)
        lens_params_set(params, "x-range", NULL, NULL);
    return lens_params_to_arguments(params);
}

static gboolean have_same_inputs(const LensQuery *a, const LensQuery *b) {
    g_auto(GStrv) of_a = inputs_dup(a);
    g_auto(GStrv) of_b = inputs_dup(b);
    return a->analysis == b->analysis &&
           g_strv_equal((const char *const *)of_a, (const char *const *)of_b);
}

static void compute_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer query,
                              GCancellable *cancellable) {
    GError *error = NULL;
    LensResult *result = lens_query_run(query, LENS_WANT_ALL, FALSE, cancellable, &error);
    if (result)
        g_task_return_pointer(task, result, (GDestroyNotify)lens_result_unref);
    else
        g_task_return_error(task, error);
}

static void forget_outcome(LensComputation *self) {
    g_clear_pointer(&self->result, lens_release_result);
    g_clear_error(&self->error);
}

static void on_computed(GObject *source, GAsyncResult *outcome, G_GNUC_UNUSED gpointer data) {
    LensComputation *self = LENS_COMPUTATION(source);
    g_autoptr(LensQuery) query = g_steal_pointer(&self->running);
    g_autoptr(GCancellable) cancellable = g_steal_pointer(&self->cancellable);
    gboolean is_wanted = !g_cancellable_is_cancelled(cancellable);
    if (is_wanted) {
        forget_outcome(self);
        self->result = g_task_propagate_pointer(G_TASK(outcome), &self->error);
    } else {
        lens_release_result(g_task_propagate_pointer(G_TASK(outcome), NULL));
    }
    if (self->asked && self->asked != query)
        start(self);
    if (is_wanted)
        g_signal_emit(self, finished_signal, 0);
}

static void start(LensComputation *self) {
    self->running = lens_query_ref(self->asked);
    self->cancellable = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self, self->cancellable, on_computed, NULL);
    /* The task would free a result that comes too late on the main thread. */
    g_task_set_check_cancellable(task, FALSE);
    g_task_set_task_data(task, self->running, NULL);
    g_task_run_in_thread(task, compute_in_thread);
}

void lens_computation_ask(LensComputation *self, LensQuery *query) {
    gboolean same_inputs = self->asked && have_same_inputs(self->asked, query);
    if (same_inputs && lens_query_has_same_runs(self->asked, query))
        return;
    g_clear_pointer(&self->asked, lens_query_unref);
    self->asked = lens_query_ref(query);
    /* A newer snapshot waits its turn, or a file that keeps growing would never be shown. */
    if (!same_inputs)
        g_cancellable_cancel(self->cancellable);
    if (!self->running)
        start(self);
}

void lens_computation_clear(LensComputation *self) {
    g_cancellable_cancel(self->cancellable);
    g_clear_pointer(&self->asked, lens_query_unref);
    forget_outcome(self);
}

const LensQuery *lens_computation_get_query(LensComputation *self) {
    return self->asked;
}

gboolean lens_computation_is_busy(LensComputation *self) {
    return self->asked && self->running;
}

LensResult *lens_computation_get_result(LensComputation *self) {
    return self->result;
}

const GError *lens_computation_get_error(LensComputation *self) {
    return self->error;
}

static void finalize(GObject *object) {
    lens_computation_clear(LENS_COMPUTATION(object));
    G_OBJECT_CLASS(lens_computation_parent_class)->finalize(object);
}

static void lens_computation_class_init(LensComputationClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    finished_signal = g_signal_new("finished", LENS_TYPE_COMPUTATION, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void lens_computation_init(G_GNUC_UNUSED LensComputation *self) {
}
