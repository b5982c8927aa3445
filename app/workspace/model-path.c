#include "workspace/model-path.h"

/* NULL if it is unset or empty. */
static const char *variable(const char *name) {
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static const char *base_folder(void) {
    static const char *const names[] = {"XDG_CACHE_HOME", "STARPU_HOME", "HOME",
                                        "TMPDIR",         "TEMP",        "TMP"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (variable(names[i]))
            return variable(names[i]);
    return g_get_tmp_dir();
}

static void add_sampling(GPtrArray *folders, const char *parent, const char *sampling) {
    if (!parent || !*parent)
        return;
    g_autofree char *joined = g_build_filename(parent, sampling, "codelets", NULL);
    g_autofree char *folder = g_canonicalize_filename(joined, NULL);
    if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&folder));
}

GStrv lens_model_path_dup(void) {
    GPtrArray *folders = g_ptr_array_new();
    add_sampling(folders, variable("STARPU_PERF_MODEL_DIR"), "");
    add_sampling(folders, base_folder(), ".starpu/sampling");
    const char *path = variable("STARPU_PERF_MODEL_PATH");
    g_auto(GStrv) entries = g_strsplit_set(path ? path : "", ":,", -1);
    for (char **entry = entries; *entry; entry++)
        add_sampling(folders, *entry, "");
    for (const char *const *data = g_get_system_data_dirs(); *data; data++)
        add_sampling(folders, *data, "starpu/perfmodels/sampling");
    g_ptr_array_add(folders, NULL);
    return (GStrv)g_ptr_array_free(folders, FALSE);
}

static GStrv existing_folders_dup(const char *const *subfolders) {
    g_auto(GStrv) path = lens_model_path_dup();
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (char **codelets = path; *codelets; codelets++) {
        for (const char *const *subfolder = subfolders; *subfolder; subfolder++) {
            g_autofree char *folder = g_build_filename(*codelets, *subfolder, NULL);
            if (g_file_test(folder, G_FILE_TEST_IS_DIR))
                g_strv_builder_add(found, folder);
        }
    }
    return g_strv_builder_end(found);
}

GStrv lens_model_folders_dup(void) {
    return existing_folders_dup((const char *const[]){"", NULL});
}

/* Outside an MPI job, the rank is 0. */
static char *host_name_dup(void) {
    const char *by_rank = variable("STARPU_MPI_HOSTNAMES");
    if (by_rank)
        return g_strndup(by_rank, strcspn(by_rank, " "));
    if (variable("STARPU_HOSTNAME"))
        return g_strdup(variable("STARPU_HOSTNAME"));
    return g_strndup(g_get_host_name(), strcspn(g_get_host_name(), "."));
}

static char *find_file(GStrv folders, const char *symbol, const char *host) {
    g_autofree char *name = g_strjoin(".", symbol, host, NULL);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* The files of this symbol for any host, separated by commas. */
static char *namesakes_dup(GStrv folders, const char *symbol) {
    g_autofree char *prefix = g_strconcat(symbol, ".", NULL);
    GString *names = g_string_new(NULL);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GDir) dir = g_dir_open(*folder, 0, NULL);
        for (const char *name; dir && (name = g_dir_read_name(dir));)
            if (g_str_has_prefix(name, prefix))
                g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    return g_string_free(names, FALSE);
}

char *lens_model_path_find(const char *symbol, GError **error) {
    g_auto(GStrv) folders =
        existing_folders_dup((const char *const[]){"45", "44", "43", "42", "", NULL});
    g_autofree char *host = host_name_dup();
    g_autofree char *stem = g_strdup(symbol);
    for (;;) {
        char *dot = strrchr(stem, '.');
        char *path = dot ? find_file(folders, stem, NULL) : NULL;
        if (!path)
            path = find_file(folders, stem, host);
        if (!path) /* StarPU 1.0 kept the host's domain. */
            path = find_file(folders, stem, variable("STARPU_HOSTNAME") ? host : g_get_host_name());
        if (path)
            return path;
        if (!dot)
            break;
        *dot = '\0';
    }

    g_autofree char *others = namesakes_dup(folders, stem);
    g_auto(GStrv) path = lens_model_path_dup();
    g_autofree char *searched = g_strjoinv(", ", path);
    if (*others)
        lens_fail(error, LENS_ERROR_INPUT,
                  _("There is no model “%s” for the host %s. Name one of these in full: %s"),
                  symbol, host, others);
    else
        lens_fail(error, LENS_ERROR_INPUT, _("There is no model “%s” in StarPU’s folders: %s"),
                  symbol, searched);
    return NULL;
}
