#include "pages/open-run.h"

#include "figures/overview.h"
#include "pages/release.h"

struct _LensOpenRun {
    GObject parent;
    LensRun *run;
    LensParams *options;
    LensViewState *state;
    LensResult *overview;
    gboolean overview_is_stale, overview_is_busy;
};

G_DEFINE_TYPE(LensOpenRun, lens_open_run, G_TYPE_OBJECT)

static guint overview_signal;

LensOpenRun *lens_open_run_new(void) {
    return g_object_new(LENS_TYPE_OPEN_RUN, NULL);
}

void lens_open_run_set_run(LensOpenRun *self, LensRun *run, const LensParams *options) {
    g_clear_pointer(&self->options, lens_params_free);
    g_clear_pointer(&self->run, lens_release_run);
    self->run = lens_run_ref(run);
    self->options = lens_params_copy(options);
    self->overview_is_stale = TRUE;
}

LensRun *lens_open_run_get_run(LensOpenRun *self) {
    return self->run;
}

const LensParams *lens_open_run_get_options(LensOpenRun *self) {
    return self->options;
}

LensViewState *lens_open_run_get_state(LensOpenRun *self) {
    return self->state;
}

gboolean lens_open_run_has(LensOpenRun *self, LensData any_of) {
    return (lens_run_get_data(self->run) & any_of) != 0;
}

static void overview_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                               G_GNUC_UNUSED GCancellable *cancellable) {
    LensResult *overview = data;
    const LensRun *run = overview->runs->pdata[0];
    overview->figure = lens_overview_new(run->trace);
    g_task_return_pointer(task, overview, (GDestroyNotify)lens_result_unref);
}

static void on_overview(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
    LensOpenRun *self = LENS_OPEN_RUN(source);
    g_clear_pointer(&self->overview, lens_release_result);
    self->overview = g_task_propagate_pointer(G_TASK(result), NULL);
    self->overview_is_busy = FALSE;
    g_signal_emit(self, overview_signal, 0);
}

LensResult *lens_open_run_get_overview(LensOpenRun *self) {
    if (self->overview_is_stale && !self->overview_is_busy && self->run->trace) {
        LensResult *overview = lens_result_new();
        g_ptr_array_add(overview->runs, lens_run_ref(self->run));
        self->overview_is_stale = FALSE;
        self->overview_is_busy = TRUE;
        g_autoptr(GTask) task = g_task_new(self, NULL, on_overview, NULL);
        g_task_set_task_data(task, overview, NULL);
        g_task_run_in_thread(task, overview_in_thread);
    }
    return self->overview;
}

static void finalize(GObject *object) {
    LensOpenRun *self = LENS_OPEN_RUN(object);
    g_clear_pointer(&self->overview, lens_release_result);
    g_clear_pointer(&self->run, lens_release_run);
    lens_view_state_free(self->state);
    g_clear_pointer(&self->options, lens_params_free);
    G_OBJECT_CLASS(lens_open_run_parent_class)->finalize(object);
}

static void lens_open_run_class_init(LensOpenRunClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    overview_signal = g_signal_new("overview-ready", LENS_TYPE_OPEN_RUN, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void lens_open_run_init(LensOpenRun *self) {
    self->state = lens_view_state_new();
}
