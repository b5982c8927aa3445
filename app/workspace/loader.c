#include "workspace/loader.h"

#include "workspace/batch.h"

GPtrArray *lens_errors_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
}

double lens_load_get_progress(LensLoad *load) {
    double total = (double)(gssize)g_atomic_pointer_get(&load->bytes_total);
    double done = (double)(gssize)g_atomic_pointer_get(&load->bytes_done);
    return total > 0 ? MIN(done / total, 1) : 0;
}

static const LensSource *first_source(const LensRun *run) {
    return g_ptr_array_index(run->sources, 0);
}

/* The one run with a StarPU trace that comes from `directory`, or NULL. */
static LensRun *find_only_trace(const GPtrArray *runs, const char *directory) {
    LensRun *found = NULL;
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!run->trace || !run->trace->is_starpu)
            continue;
        g_autofree char *home = g_path_get_dirname(first_source(run)->path);
        if (g_str_equal(home, directory) && found)
            return NULL;
        found = g_str_equal(home, directory) ? run : found;
    }
    return found;
}

static void join_activity_to_traces(GPtrArray *runs) {
    for (guint i = runs->len; i-- > 0;) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (lens_run_get_data(run) != LENS_DATA_ACTIVITY || !first_source(run)->in_folder)
            continue;
        g_autofree char *directory = g_path_get_dirname(first_source(run)->path);
        LensRun *owner = find_only_trace(runs, directory);
        if (owner && !owner->activity) {
            lens_run_absorb(owner, run);
            g_ptr_array_remove_index(runs, i);
        }
    }
}

/* Whether a path lies somewhere under a folder, both spelt as the listing does. */
static gboolean is_under(const char *path, const char *folder) {
    gsize length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || folder[length - 1] == '/');
}

/* One file may hold several runs, or be listed twice. */
static gboolean have_same_files(const LensRun *a, const LensRun *b) {
    return a->sources->len == b->sources->len &&
           g_str_equal(first_source(a)->path, first_source(b)->path);
}

/* Maps each folder above a source, without its final slash, to its one run, or to NULL. */
static GHashTable *folder_owners_new(const GPtrArray *runs) {
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        for (guint j = 0; j < run->sources->len; j++) {
            const LensSource *source = g_ptr_array_index(run->sources, j);
            for (const char *at = source->path; source->in_folder && (at = strchr(at, '/')); at++) {
                char *folder = g_strndup(source->path, at - source->path);
                const LensRun *owner = g_hash_table_contains(owners, folder)
                                           ? g_hash_table_lookup(owners, folder)
                                           : run;
                g_hash_table_insert(owners, folder,
                                    owner && have_same_files(owner, run) ? run : NULL);
            }
        }
    }
    return owners;
}

/* Whether `folder` holds all of `run`, and no part of a run from another file. */
static gboolean is_folder_of(const char *folder, const LensRun *run, GHashTable *owners) {
    for (guint i = 0; i < run->sources->len; i++) {
        const LensSource *source = g_ptr_array_index(run->sources, i);
        if (!source->in_folder || !is_under(source->path, folder))
            return FALSE;
    }
    g_autofree char *key = g_strndup(folder, strlen(folder) - g_str_has_suffix(folder, "/"));
    return g_hash_table_lookup(owners, key) != NULL;
}

static void name_runs(GPtrArray *runs, const char *const *paths) {
    g_autoptr(GHashTable) owners = folder_owners_new(runs);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!first_source(run)->in_folder)
            continue;
        for (const char *const *path = paths; *path && !run->folder; path++) {
            if (is_folder_of(*path, run, owners))
                run->folder = g_strdup(*path);
        }
        g_autofree char *directory = g_path_get_dirname(first_source(run)->path);
        if (!run->folder && is_folder_of(directory, run, owners))
            run->folder = g_steal_pointer(&directory);
    }
    lens_runs_rename(runs);
}

/* A run that has a source under `folder`, or NULL. */
static LensRun *find_run_under(const GPtrArray *runs, const char *folder) {
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        for (guint j = 0; j < run->sources->len; j++) {
            if (is_under(((LensSource *)g_ptr_array_index(run->sources, j))->path, folder))
                return run;
        }
    }
    return NULL;
}

/* A folder's unread file is listed with one of its runs, and its error becomes a warning there. */
static gboolean list_as_unused(const LensReading *reading, const char *folder, GPtrArray *runs) {
    LensRun *run = find_run_under(runs, reading->file->directory);
    run = run ? run : find_run_under(runs, folder);
    if (!run)
        return FALSE;
    LensSource *source = lens_source_new(reading->file->path);
    source->format = reading->format->id;
    source->in_folder = source->unused = TRUE;
    source->contents = g_strdup(reading->error ? "not read" : "not read: it repeats the trace");
    if (reading->error) {
        const char *reason = reading->error->message;
        gint64 line = 0;
        char *rest = NULL;
        if (g_str_has_prefix(reason, source->path) && reason[strlen(source->path)] == ':') {
            line = g_ascii_strtoll(reason + strlen(source->path) + 1, &rest, 10);
            reason = rest + strspn(rest, ": ");
        }
        lens_problems_add(source->problems, line, _("not read: %s"), reason);
    }
    g_ptr_array_add(run->sources, source);
    return TRUE;
}

static void report_unread(const GArray *readings, const char *const *paths, GPtrArray *runs,
                          GPtrArray *errors) {
    g_autofree gboolean *accounted = g_new0(gboolean, g_strv_length((GStrv)paths) + 1);
    for (guint i = 0; i < readings->len; i++) {
        const LensReading *reading = &g_array_index(readings, LensReading, i);
        const LensListedFile *file = reading->file;
        gboolean is_stranger = !reading->format || (reading->match == LENS_MATCH_MAYBE &&
                                                    !reading->error && reading->runs->len == 0);
        if (file->in_folder && is_stranger)
            continue;
        accounted[file->argument] = TRUE;
        if (file->in_folder && (reading->error || reading->repeats) &&
            list_as_unused(reading, paths[file->argument], runs))
            continue;
        if (reading->error)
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
    GPtrArray *runs = lens_runs_new();
    GError *cancelled = NULL;
    if (g_cancellable_set_error_if_cancelled(load->cancellable, &cancelled)) {
        g_ptr_array_add(errors, cancelled);
        return runs;
    }
    for (guint i = 0; i < readings->len; i++) {
        const GPtrArray *read = g_array_index(readings, LensReading, i).runs;
        for (guint j = 0; j < read->len; j++)
            g_ptr_array_add(runs, lens_run_ref(g_ptr_array_index(read, j)));
    }
    for (const LensFormat *const *format = lens_formats(); *format; format++) {
        if ((*format)->join)
            (*format)->join(runs);
    }
    join_activity_to_traces(runs);
    name_runs(runs, paths);
    report_unread(readings, paths, runs, errors);
    return runs;
}
