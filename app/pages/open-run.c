#include "pages/open-run.h"

#include <sys/stat.h>

#include "figures/overview.h"
#include "pages/release.h"
#include "widgets/errand.h"

struct _LensOpenRun {
    GObject parent;
    LensRun *run;
    LensParams *options;
    gboolean can_be_read_again;
    char *stamp;
    LensViewState *state;
    LensResult *overview;
    gboolean overview_is_stale, overview_is_busy;
};

G_DEFINE_TYPE(LensOpenRun, lens_open_run, G_TYPE_OBJECT)

static guint overview_signal;

LensOpenRun *lens_open_run_new(void) {
    return g_object_new(LENS_TYPE_OPEN_RUN, NULL);
}

static gboolean is_pipe(const char *path) {
    struct stat status;
    return g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_equal(path, "/dev/stdin") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

gboolean lens_run_can_be_read_again(const LensRun *run) {
    for (guint i = 0; i < run->sources->len; i++) {
        const LensSource *source = run->sources->pdata[i];
        if (!source->in_folder && is_pipe(source->path))
            return FALSE;
    }
    return TRUE;
}

void lens_open_run_set_run(LensOpenRun *self, LensRun *run, const LensParams *options) {
    g_clear_pointer(&self->options, lens_params_free);
    g_clear_pointer(&self->run, lens_release_run);
    self->run = lens_run_ref(run);
    self->options = lens_params_copy(options);
    self->can_be_read_again = lens_run_can_be_read_again(run);
    self->overview_is_stale = TRUE;
}

LensRun *lens_open_run_get_run(LensOpenRun *self) {
    return self->run;
}

GPtrArray *lens_open_runs_list_runs(const GPtrArray *open) {
    GPtrArray *runs = lens_runs_new();
    for (guint i = 0; i < open->len; i++)
        g_ptr_array_add(runs, lens_run_ref(lens_open_run_get_run(open->pdata[i])));
    return runs;
}

const LensParams *lens_open_run_get_options(LensOpenRun *self) {
    return self->options;
}

gboolean lens_open_run_can_be_read_again(LensOpenRun *self) {
    return self->can_be_read_again;
}

const char *lens_open_run_get_stamp(LensOpenRun *self) {
    return self->stamp;
}

void lens_open_run_set_stamp(LensOpenRun *self, const char *stamp) {
    g_free(self->stamp);
    self->stamp = g_strdup(stamp);
}

LensViewState *lens_open_run_get_state(LensOpenRun *self) {
    return self->state;
}

gboolean lens_open_run_has(LensOpenRun *self, LensData any_of) {
    return (lens_run_get_data(self->run) & any_of) != 0;
}

typedef struct {
    LensErrand errand;
    LensOpenRun *owner;
    LensResult *overview;
} Work;

static void make_overview(LensErrand *errand) {
    LensResult *overview = ((Work *)errand)->overview;
    const LensRun *run = overview->runs->pdata[0];
    overview->figure = lens_overview_new(run->trace);
}

static void on_overview(LensErrand *errand) {
    g_autofree Work *work = (Work *)errand;
    g_autoptr(LensOpenRun) self = work->owner;
    g_clear_pointer(&self->overview, lens_release_result);
    self->overview = work->overview;
    self->overview_is_busy = FALSE;
    g_signal_emit(self, overview_signal, 0);
}

LensResult *lens_open_run_get_overview(LensOpenRun *self) {
    if (self->overview_is_stale && !self->overview_is_busy && self->run->trace) {
        Work *work = g_new(Work, 1);
        *work = (Work){{make_overview, on_overview}, g_object_ref(self), lens_result_new()};
        g_ptr_array_add(work->overview->runs, lens_run_ref(self->run));
        self->overview_is_stale = FALSE;
        self->overview_is_busy = TRUE;
        lens_errand_start(&work->errand);
    }
    return self->overview;
}

static void finalize(GObject *object) {
    LensOpenRun *self = LENS_OPEN_RUN(object);
    g_clear_pointer(&self->overview, lens_release_result);
    g_clear_pointer(&self->run, lens_release_run);
    lens_view_state_free(self->state);
    g_free(self->stamp);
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
