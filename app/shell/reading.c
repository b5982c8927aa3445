#include "shell/reading.h"

#include <stdint.h>
#include <sys/stat.h>

#include "export/load-params.h"
#include "io/format.h"
#include "pages/release.h"
#include "workspace/listing.h"
#include "workspace/loader.h"

LensParams *lens_reading_options_new(void) {
    LensParams *options = lens_params_new();
    lens_load_declare_params(options, LENS_DATA_ANY);
    return options;
}

LensWindowLoad *lens_window_load_new(LensReadKind kind, const char *const *paths,
                                     const LensParams *options) {
    LensWindowLoad *load = g_new0(LensWindowLoad, 1);
    load->kind = kind;
    load->paths = g_strdupv((GStrv)paths);
    load->options = options ? lens_params_copy(options) : lens_reading_options_new();
    load->load = lens_load_from_params(load->options);
    load->load.cancellable = g_cancellable_new();

    load->runs = lens_runs_new();
    load->errors = lens_errors_new();
    return load;
}

void lens_window_load_free(LensWindowLoad *load) {
    lens_release_runs(load->runs);
    g_clear_pointer(&load->open, lens_release_runs);
    g_ptr_array_unref(load->errors);
    g_object_unref(load->load.cancellable);
    g_clear_object(&load->target);
    lens_params_free(load->options);
    g_strfreev(load->paths);
    g_free(load->stamp);
    g_free(load);
}

/* Polling works on the network file systems of clusters, where no change is ever announced. */
static char *stamp_dup(const LensWindowLoad *load) {
    g_autoptr(GArray) files =
        lens_listing_new((const char *const *)load->paths, load->load.cancellable);
    GString *stamp = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        struct stat status;
        if (stat(g_array_index(files, LensListedFile, i).path, &status) == 0)
            g_string_append_printf(stamp, "%ju %jd %jd.%ld\n", (uintmax_t)status.st_ino,
                                   (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec);
    }
    return g_string_free(stamp, FALSE);
}

static const LensSource *first_source(const LensRun *run) {
    return run->sources->pdata[0];
}

static gboolean lacks_ranks(const LensRun *run) {
    return run->trace->n_ranks > (gint32)run->sources->len;
}

/* As in gc.log, gc.log.0 and gc.log.1.gz. */
static gboolean are_rotations(const char *a, const char *b) {
    const char *name = strrchr(a, '/');
    const char *dot = name ? strchr(name, '.') : NULL;
    return dot && strncmp(a, b, dot - a + 1) == 0;
}

/* A cheap guess, so that large runs are not read again for nothing. The loader has the last word.
 */
static gboolean may_belong_together(const LensRun *a, const LensRun *b) {
    const LensSource *of_a = first_source(a), *of_b = first_source(b);
    if (g_str_equal(of_a->path, of_b->path))
        return FALSE;
    if (a->trace && b->trace)
        return g_str_equal(of_a->format, lens_format_fxt.id) &&
               g_str_equal(of_b->format, lens_format_fxt.id) && (lacks_ranks(a) || lacks_ranks(b));
    if (a->gc && b->gc)
        return are_rotations(of_a->path, of_b->path);
    LensData in_a = lens_run_get_data(a), in_b = lens_run_get_data(b);
    return !(in_a & in_b) && (in_a | in_b) == (LENS_DATA_USAGE | LENS_DATA_CYCLES);
}

static void add_paths(GPtrArray *paths, const LensRun *run) {
    g_auto(GStrv) of_run = lens_run_paths_dup(run);
    for (char **path = of_run; *path; path++)
        if (!g_ptr_array_find_with_equal_func(paths, *path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_strdup(*path));
}

static void join_open_runs(LensWindowLoad *load) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    guint n_apart = load->runs->len;
    for (guint o = 0; o < load->open->len; o++) {
        gboolean may_join = FALSE;
        for (guint r = 0; !may_join && r < load->runs->len; r++)
            may_join = may_belong_together(load->open->pdata[o], load->runs->pdata[r]);
        may_join = may_join && lens_run_can_be_read_again(load->open->pdata[o]);
        if (may_join)
            add_paths(paths, load->open->pdata[o]);
        n_apart += may_join;
    }
    if (paths->len == 0)
        return;
    for (guint r = 0; r < load->runs->len; r++) {
        if (!lens_run_can_be_read_again(load->runs->pdata[r]))
            return;
        add_paths(paths, load->runs->pdata[r]);
    }
    g_autoptr(GPtrArray) errors = lens_errors_new();
    g_autoptr(GPtrArray) runs =
        lens_load_runs((const char *const *)paths->pdata, &load->load, errors);
    if (errors->len == 0 && runs->len < n_apart) {
        g_ptr_array_unref(load->runs);
        load->runs = g_steal_pointer(&runs);
    }
}

void lens_window_load_run(LensWindowLoad *load) {
    g_autofree char *before = load->stamp;
    load->stamp = stamp_dup(load);
    if (load->kind == LENS_READ_FOLLOW && g_strcmp0(before, load->stamp) == 0)
        return;
    g_ptr_array_unref(load->runs);
    load->runs = lens_load_runs((const char *const *)load->paths, &load->load, load->errors);
    if (load->open)
        join_open_runs(load);
}
