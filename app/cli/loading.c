#include "cli/loading.h"

#include <unistd.h>

#include "export/load-params.h"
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

static void drop_unneeded(GPtrArray *runs, LensData needs) {
    LensData found = 0;
    for (guint i = 0; i < runs->len; i++)
        found |= lens_run_get_data(g_ptr_array_index(runs, i));
    for (guint i = runs->len; i-- > 0 && (found & needs);) {
        const LensRun *run = g_ptr_array_index(runs, i);
        if (!(lens_run_get_data(run) & needs) && ((LensSource *)run->sources->pdata[0])->in_folder)
            g_ptr_array_remove_index(runs, i);
    }
}

GPtrArray *lens_cli_load(const GPtrArray *paths, const LensInvocation *invocation, LensData needs,
                         GError **error) {
    LensLoad load = lens_load_from_params(invocation->params);
    load.detail = invocation->detail;
    g_autofree const char **list = g_new0(const char *, paths->len + 1);
    for (guint i = 0; i < paths->len; i++)
        list[i] = g_ptr_array_index(paths, i);
    g_autoptr(GPtrArray) errors = lens_errors_new();
    g_autoptr(GPtrArray) runs = load_with_progress(list, &load, errors);
    if (errors->len > 0) {
        g_propagate_error(error, g_ptr_array_steal_index(errors, errors->len - 1));
        for (guint i = 0; i < errors->len; i++)
            lens_cli_say("%s", ((GError *)g_ptr_array_index(errors, i))->message);
        return NULL;
    }
    drop_unneeded(runs, needs);
    for (guint i = 0; i < runs->len; i++) {
        const LensRun *run = g_ptr_array_index(runs, i);
        for (guint j = 0; j < run->sources->len; j++) {
            const LensSource *source = g_ptr_array_index(run->sources, j);
            lens_cli_warn(source->problems, lens_source_get_label(source));
        }
    }
    return g_steal_pointer(&runs);
}
