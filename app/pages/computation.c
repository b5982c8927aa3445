#include "pages/computation.h"

#include "pages/release.h"
#include "widgets/errand.h"

typedef struct {
    LensErrand errand;
    LensComputation *owner;
    LensQuery *query;
    GCancellable *cancellable;
    LensResult *result;
    GError *error;
} Work;

struct _LensComputation {
    GObject parent;
    LensQuery *asked;
    Work *running; /* or NULL */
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

static void compute(LensErrand *errand) {
    Work *work = (Work *)errand;
    work->result =
        lens_query_run(work->query, LENS_WANT_ALL, FALSE, work->cancellable, &work->error);
}

static void forget_outcome(LensComputation *self) {
    g_clear_pointer(&self->result, lens_release_result);
    g_clear_error(&self->error);
}

static void on_computed(LensErrand *errand) {
    g_autofree Work *work = (Work *)errand;
    g_autoptr(LensComputation) self = work->owner;
    g_autoptr(LensQuery) query = work->query;
    g_autoptr(GCancellable) cancellable = work->cancellable;
    gboolean is_wanted = !g_cancellable_is_cancelled(cancellable);
    self->running = NULL;
    if (is_wanted) {
        forget_outcome(self);
        self->result = work->result;
        self->error = work->error;
    } else {
        g_clear_pointer(&work->result, lens_release_result);
        g_clear_error(&work->error);
    }
    if (self->asked && self->asked != query)
        start(self);
    if (is_wanted)
        g_signal_emit(self, finished_signal, 0);
}

static void start(LensComputation *self) {
    self->running = g_new(Work, 1);
    *self->running = (Work){{compute, on_computed},
                            g_object_ref(self),
                            lens_query_ref(self->asked),
                            g_cancellable_new()};
    lens_errand_start(&self->running->errand);
}

void lens_computation_ask(LensComputation *self, LensQuery *query) {
    gboolean same_inputs = self->asked && have_same_inputs(self->asked, query);
    if (same_inputs && lens_query_has_same_runs(self->asked, query))
        return;
    g_clear_pointer(&self->asked, lens_query_unref);
    self->asked = lens_query_ref(query);
    /* A newer snapshot waits its turn, or a file that keeps growing would never be shown. */
    if (!self->running)
        start(self);
    else if (!same_inputs)
        g_cancellable_cancel(self->running->cancellable);
}

void lens_computation_clear(LensComputation *self) {
    if (self->running)
        g_cancellable_cancel(self->running->cancellable);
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
