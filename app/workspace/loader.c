#include "workspace/loader.h"

#include "io/neighbours.h"
#include "workspace/batch.h"
#include "workspace/folders.h"

GPtrArray *lens_errors_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
}

double lens_load_get_progress(LensLoad *load) {
    double total = (double)(gssize)g_atomic_pointer_get(&load->bytes_total);
    double done = (double)(gssize)g_atomic_pointer_get(&load->bytes_done);
    return total > 0 ? MIN(done / total, 1) : 0;
}

/* An activity.data that was found beside one StarPU trace is of the same run. */
static void join_activity_to_trace(const GPtrArray *neighbours) {
    LensRun *owner = NULL;
    for (guint i = 0; i < neighbours->len; i++) {
        LensRun *run = g_ptr_array_index(neighbours, i);
        if (!run->trace || !run->trace->is_starpu)
            continue;
        if (owner)
            return;
        owner = run;
    }
    for (guint i = 0; i < neighbours->len && owner && !owner->activity; i++) {
        LensRun *run = g_ptr_array_index(neighbours, i);
        if (run->activity && lens_run_get_source(run)->in_folder)
            lens_run_absorb(owner, run);
    }
}

static GPtrArray *join_runs(const GArray *readings) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < readings->len; i++)
        g_ptr_array_extend(parts, g_array_index(readings, LensReading, i).runs, NULL, NULL);
    for (const LensFormat *const *format = lens_formats(); *format; format++) {
        if ((*format)->join)
            (*format)->join(parts);
    }
    lens_join_neighbours(parts, LENS_DATA_TRACE | LENS_DATA_ACTIVITY, join_activity_to_trace);

    GPtrArray *runs = lens_runs_new();
    for (guint i = 0; i < parts->len; i++) {
        if (!lens_run_is_absorbed(g_ptr_array_index(parts, i)))
            g_ptr_array_add(runs, lens_run_ref(g_ptr_array_index(parts, i)));
    }
    return runs;
}

/* A folder's unread file is listed with one of its runs, and its error becomes a warning there. */
static void list_as_unused(const LensReading *reading, LensRun *run) {
    LensSource *source = lens_source_new(reading->file->path);
    source->format = reading->format ? reading->format->id : "unknown";
    source->in_folder = source->unused = TRUE;
    source->contents = g_strdup(reading->error ? "not read" : "not read: it repeats the trace");
    if (reading->error) {
        gint64 line = 0;
        const char *reason = lens_input_error_get_reason(reading->error, &line);
        lens_problems_add(source->problems, line, _("not read: %s"), reason);
    }
    g_ptr_array_add(run->sources, source);
}

static void report_unread(const GArray *readings, const char *const *paths,
                          const LensFolders *folders, GPtrArray *errors) {
    g_autofree gboolean *accounted = g_new0(gboolean, g_strv_length((GStrv)paths) + 1);
    for (guint i = 0; i < readings->len; i++) {
        const LensReading *reading = &g_array_index(readings, LensReading, i);
        const LensListedFile *file = reading->file;
        if (file->in_folder && reading->is_stranger)
            continue;
        accounted[file->argument] = TRUE;
        if (!reading->error && !reading->repeats)
            continue;
        LensRun *run =
            file->in_folder ? lens_folders_find_run(folders, paths[file->argument]) : NULL;
        LensRun *nearer = run ? lens_folders_find_run(folders, file->directory) : NULL;
        if (run)
            list_as_unused(reading, nearer ? nearer : run);
        else if (reading->error)
            g_ptr_array_add(errors, g_error_copy(reading->error));
    }
    for (guint i = 0; paths[i]; i++) {
        g_autofree char *path = lens_printable_dup(paths[i]);
        if (!accounted[i])
            g_ptr_array_add(errors,
                            g_error_new(LENS_ERROR, LENS_ERROR_INPUT,
                                        _("%s: this folder holds no readable trace, log or model"),
                                        path));
    }
}

GPtrArray *lens_load_runs(const char *const *paths, LensLoad *load, GPtrArray *errors) {
    g_autoptr(GArray) files = lens_listing_new(paths, load->cancellable);
    g_autoptr(GArray) readings = lens_batch_read(files, load);
    GError *cancelled = NULL;
    if (g_cancellable_set_error_if_cancelled(load->cancellable, &cancelled)) {
        g_ptr_array_add(errors, cancelled);
        return lens_runs_new();
    }
    GPtrArray *runs = join_runs(readings);
    g_autoptr(LensFolders) folders = lens_folders_new(runs, paths);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        run->folder = lens_folders_own_dup(folders, run);
    }
    report_unread(readings, paths, folders, errors);
    return runs;
}
