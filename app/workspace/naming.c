/* The names and paths of runs. */

#include "workspace/loader.h"

GStrv lens_run_paths_dup(const LensRun *run) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (run->folder)
        g_strv_builder_add(paths, run->folder);
    for (guint i = 0; i < run->sources->len && !run->folder; i++) {
        const LensSource *source = g_ptr_array_index(run->sources, i);
        if (!source->unused)
            g_strv_builder_add(paths, source->path);
    }
    return g_strv_builder_end(paths);
}

static char *full_path_dup(const LensRun *run) {
    const LensSource *source = lens_run_get_source(run);
    if (!run->folder && run->models && run->models->len > 1)
        return g_strdup_printf("%u models", run->models->len);
    if (g_str_equal(source->path, "-"))
        return lens_source_name_dup(source);
    return g_canonicalize_filename(run->folder ? run->folder : source->path, NULL);
}

/* The suffix of `path` that has one more part than `name`, which is also a suffix of it. */
static const char *lengthen(const char *path, const char *name) {
    const char *start = name > path ? name - 1 : path;
    while (start > path && start[-1] != '/')
        start--;
    return start;
}

/* Lengthens the names that different paths share. FALSE if there are none. */
static gboolean lengthen_clashes(const GPtrArray *paths, const char **names) {
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) clashes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        const char *owner = g_hash_table_lookup(owners, names[i]);
        if (owner && !g_str_equal(owner, paths->pdata[i]))
            g_hash_table_add(clashes, (gpointer)names[i]);
        g_hash_table_insert(owners, (gpointer)names[i], paths->pdata[i]);
    }
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_contains(clashes, names[i]))
            names[i] = lengthen(paths->pdata[i], names[i]);
    }
    return g_hash_table_size(clashes) > 0;
}

GStrv lens_run_names_dup(const GPtrArray *runs) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree const char **suffixes = g_new(const char *, runs->len + 1);
    for (guint i = 0; i < runs->len; i++) {
        char *path = full_path_dup(g_ptr_array_index(runs, i));
        g_ptr_array_add(paths, path);
        suffixes[i] = lengthen(path, path + strlen(path));
    }
    while (lengthen_clashes(paths, suffixes))
        continue;

    /* One file may hold several runs, or be given twice. */
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    GStrv names = g_new0(char *, runs->len + 1);
    for (guint i = 0; i < runs->len; i++) {
        guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, suffixes[i])) + 1;
        g_hash_table_insert(uses, (gpointer)suffixes[i], GUINT_TO_POINTER(use));
        names[i] = use > 1 ? g_strdup_printf("%s (%u)", suffixes[i], use) : g_strdup(suffixes[i]);
    }
    return names;
}
