#include "workspace/folders.h"

typedef struct {
    LensRun *run;       /* the first with a file under it */
    guint n_files;      /* of that run */
    gboolean is_shared; /* with a run from other files */
    const char *given;  /* as it was spelt among the paths, or NULL */
} Folder;

struct LensFolders {
    GHashTable *by_path; /* Folder, by its path without a final slash */
};

static Folder *find_folder(const LensFolders *folders, LensText path) {
    while (path.length > 0 && path.data[path.length - 1] == '/')
        path.length--;
    g_autofree char *key = g_strndup(path.data, path.length);
    return g_hash_table_lookup(folders->by_path, key);
}

/* One file may hold several runs, or be listed twice. */
static gboolean have_same_files(const LensRun *a, const LensRun *b) {
    return a->sources->len == b->sources->len &&
           g_str_equal(lens_run_get_source(a)->path, lens_run_get_source(b)->path);
}

static void add_file(LensFolders *folders, LensRun *run, const char *path) {
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        if (slash > path && slash[-1] == '/')
            continue;
        Folder *folder = find_folder(folders, (LensText){path, slash - path});
        if (!folder) {
            folder = g_memdup2(&(Folder){run}, sizeof(Folder));
            g_hash_table_insert(folders->by_path, g_strndup(path, slash - path), folder);
        }
        folder->n_files += folder->run == run;
        folder->is_shared |= !have_same_files(folder->run, run);
    }
}

LensFolders *lens_folders_new(const GPtrArray *runs, const char *const *paths) {
    LensFolders *folders = g_new(LensFolders, 1);
    folders->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        for (guint j = 0; j < run->sources->len; j++) {
            const LensSource *source = g_ptr_array_index(run->sources, j);
            if (source->in_folder)
                add_file(folders, run, source->path);
        }
    }
    for (; *paths; paths++) {
        Folder *folder = find_folder(folders, lens_text(*paths));
        if (folder)
            folder->given = *paths;
    }
    return folders;
}

void lens_folders_free(LensFolders *folders) {
    g_hash_table_unref(folders->by_path);
    g_free(folders);
}

LensRun *lens_folders_find_run(const LensFolders *folders, const char *folder) {
    const Folder *found = find_folder(folders, lens_text(folder));
    return found ? found->run : NULL;
}

char *lens_folders_own_dup(const LensFolders *folders, const LensRun *run) {
    const LensSource *source = lens_run_get_source(run);
    const char *path = source->path;
    for (const char *slash = path; source->in_folder && (slash = strchr(slash, '/')); slash++) {
        const Folder *folder = find_folder(folders, (LensText){path, slash - path});
        if (folder->is_shared || folder->n_files < run->sources->len)
            continue;
        if (folder->given)
            return g_strdup(folder->given);
        if (!strchr(slash + 1, '/'))
            return g_path_get_dirname(path);
    }
    return NULL;
}
