#include "workspace/listing.h"

#include <sys/stat.h>

static void file_clear(gpointer data) {
    LensListedFile *file = data;
    g_free(file->path);
    g_free(file->directory);
}

static int compare_paths(gconstpointer a, gconstpointer b) {
    return lens_natural_compare(*(char *const *)a, *(char *const *)b);
}

static void add_file(GArray *files, const char *path, const struct stat *status, guint argument,
                     gboolean in_folder) {
    LensListedFile file = {
        .path = g_strdup(path),
        .directory = g_path_get_dirname(path),
        .argument = argument,
        .in_folder = in_folder,
        .is_regular = S_ISREG(status->st_mode),
        .size_bytes = status->st_size,
    };
    g_array_append_val(files, file);
}

static void add_folder(GArray *files, const char *folder, guint argument,
                       GCancellable *cancellable) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    /* Reading it as a file then fails with the reason. */
    if (!directory)
        add_file(files, folder, &(struct stat){0}, argument, TRUE);
    const char *name = NULL;
    while (directory && (name = g_dir_read_name(directory))) {
        if (*name != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    struct stat status;
    for (guint i = 0; i < paths->len; i++) {
        if (stat(paths->pdata[i], &status) == 0 && S_ISREG(status.st_mode))
            add_file(files, paths->pdata[i], &status, argument, TRUE);
    }
    /* Links to folders are not followed: they can form loops. */
    for (guint i = 0; i < paths->len && !g_cancellable_is_cancelled(cancellable); i++) {
        if (lstat(paths->pdata[i], &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(files, paths->pdata[i], argument, cancellable);
    }
}

GArray *lens_listing_new(const char *const *paths, GCancellable *cancellable) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(LensListedFile));
    g_array_set_clear_func(files, file_clear);
    for (guint i = 0; paths[i]; i++) {
        struct stat status;
        if (g_str_equal(paths[i], "-") || stat(paths[i], &status) != 0)
            status = (struct stat){0};
        if (S_ISDIR(status.st_mode))
            add_folder(files, paths[i], i, cancellable);
        else
            add_file(files, paths[i], &status, i, FALSE);
    }
    return files;
}
