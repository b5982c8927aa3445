#include "cli/loading.h"

#include <unistd.h>

#include "export/load-params.h"
#include "export/output.h"
#include "workspace/loader.h"

#define BAR_WIDTH 30

typedef struct {
    LensLoad *load;
    GAsyncQueue *finished;
} Progress;

static gpointer show_progress(gpointer data) {
    const Progress *progress = data;
    gboolean shown = FALSE;
    while (!g_async_queue_timeout_pop(progress->finished, shown ? 100000 : 400000)) {
        double fraction = lens_load_get_progress(progress->load);
        g_autofree char *bar = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
        fprintf(stderr, "\r%s [%-*s] %3.0f %%", _("Reading"), BAR_WIDTH, bar, 100 * fraction);
        shown = TRUE;
    }
    if (shown)
        fputs("\r\033[K", stderr);
    return NULL;
}

static GPtrArray *load_with_progress(const char *const *paths, LensLoad *load, GPtrArray *errors) {
    if (!isatty(STDERR_FILENO) || g_strv_contains(paths, "-"))
        return lens_load_runs(paths, load, errors);
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Progress progress = {load, finished};
    GThread *thread = g_thread_new("progress", show_progress, &progress);
    GPtrArray *runs = lens_load_runs(paths, load, errors);
    g_async_queue_push(finished, runs);
    g_thread_join(thread);
    return runs;
}

void lens_cli_warn(const LensProblems *problems, const char *file) {
    for (guint i = 0; i < lens_problems_count(problems); i++) {
        g_autofree char *text = lens_problem_describe(lens_problems_get(problems, i), file);
        lens_cli_say(_("warning: %s"), text);
    }
}

/* A folder may hold runs of other kinds, which are wrong only if it holds nothing else. */
static GPtrArray *needed_runs_new(const GPtrArray *runs, LensData needs) {
    LensData found = 0;
    for (guint i = 0; i < runs->len; i++)
        found |= lens_run_get_data(g_ptr_array_index(runs, i));
    GPtrArray *needed = lens_runs_new();
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!(found & needs) || (lens_run_get_data(run) & needs) ||
            !lens_run_get_source(run)->in_folder)
            g_ptr_array_add(needed, lens_run_ref(run));
    }
    return needed;
}

GPtrArray *lens_cli_load(const GPtrArray *paths, const LensInvocation *invocation, LensData needs,
                         GError **error) {
    LensLoad load = lens_load_from_params(invocation->params);
    load.detail = invocation->detail;
    g_autofree const char **list = g_new0(const char *, paths->len + 1);
    for (guint i = 0; i < paths->len; i++)
        list[i] = g_ptr_array_index(paths, i);
    g_autoptr(GPtrArray) errors = lens_errors_new();
    g_autoptr(GPtrArray) loaded = load_with_progress(list, &load, errors);
    if (errors->len > 0) {
        g_propagate_error(error, g_ptr_array_steal_index(errors, errors->len - 1));
        for (guint i = 0; i < errors->len; i++)
            lens_cli_say("%s", ((GError *)g_ptr_array_index(errors, i))->message);
        return NULL;
    }
    for (guint i = 0; i < invocation->outputs->len; i++) {
        if (!lens_output_spares_runs(g_ptr_array_index(invocation->outputs, i), loaded, error))
            return NULL;
    }
    GPtrArray *runs = needed_runs_new(loaded, needs);
    for (guint i = 0; i < runs->len; i++) {
        const LensRun *run = g_ptr_array_index(runs, i);
        for (guint j = 0; j < run->sources->len; j++) {
            const LensSource *source = g_ptr_array_index(run->sources, j);
            lens_cli_warn(source->problems, lens_source_get_label(source));
        }
    }
    return runs;
}
