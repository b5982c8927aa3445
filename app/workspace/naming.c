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

/* A run's name as it grows from the end of its path. */
typedef struct {
    char *path;
    gsize n_unread; /* of the path's bytes */
    GString *name;
    char *folder; /* the one that was read last; "" past the root */
} Naming;

static void clear_naming(gpointer data) {
    Naming *naming = data;
    g_free(naming->path);
    g_free(naming->folder);
    g_string_free(naming->name, TRUE);
}

static char *take_last_part(Naming *naming) {
    const char *slash = memrchr(naming->path, '/', naming->n_unread);
    const char *start = slash ? slash + 1 : naming->path;
    char *part = g_strndup(start, naming->path + naming->n_unread - start);
    naming->n_unread = slash ? slash - naming->path : 0;
    return part;
}

/* Goes one folder up. A name gains that folder only if it tells the run from a namesake, since
 * names end up in figures. FALSE once every path is used up. */
static gboolean lengthen_clashes(Naming *namings, guint n) {
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) clashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean has_more = FALSE;
    for (Naming *naming = namings; naming < namings + n; naming++) {
        g_free(naming->folder);
        naming->folder = take_last_part(naming);
        has_more |= naming->n_unread > 0;
        const char *other = g_hash_table_lookup(folders, naming->name->str);
        if (other && !g_str_equal(other, naming->folder))
            g_hash_table_add(clashes, g_strdup(naming->name->str));
        g_hash_table_insert(folders, naming->name->str, naming->folder);
    }
    for (Naming *naming = namings; naming < namings + n; naming++) {
        if (*naming->folder && g_hash_table_contains(clashes, naming->name->str))
            g_string_prepend(g_string_prepend_c(naming->name, '/'), naming->folder);
    }
    return has_more;
}

GStrv lens_run_names_dup(const GPtrArray *runs) {
    g_autoptr(GArray) namings = g_array_sized_new(FALSE, FALSE, sizeof(Naming), runs->len + 1);
    g_array_set_clear_func(namings, clear_naming);
    for (guint i = 0; i < runs->len; i++) {
        Naming naming = {full_path_dup(g_ptr_array_index(runs, i))};
        naming.n_unread = strlen(naming.path);
        naming.folder = take_last_part(&naming);
        naming.name = g_string_new(*naming.folder ? naming.folder : "/");
        g_array_append_val(namings, naming);
    }
    while (lengthen_clashes((Naming *)namings->data, namings->len))
        continue;

    /* One file may hold several runs, or be given twice. */
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    GStrv names = g_new0(char *, runs->len + 1);
    for (guint i = 0; i < runs->len; i++) {
        char *name = g_array_index(namings, Naming, i).name->str;
        guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(use));
        names[i] = use > 1 ? g_strdup_printf("%s (%u)", name, use) : g_strdup(name);
    }
    return names;
}
