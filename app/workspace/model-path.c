#include "workspace/model-path.h"

#include "io/format.h"
#include "workspace/listing.h"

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

GStrv lens_model_files_dup(const char *folder, guint most) {
    g_autoptr(GArray) files = lens_listing_new((const char *const[]){folder, NULL}, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (guint i = 0; i < files->len && most > 0; i++) {
        const char *path = g_array_index(files, LensListedFile, i).path;
        LensLoad load = {0};
        g_autoptr(LensInput) input = lens_input_open(path, &load, NULL);
        if (input && lens_format_perfmodel.recognise(lens_input_get_head(input))) {
            g_strv_builder_add(found, path);
            most--;
        }
    }
    return g_strv_builder_end(found);
}

GStrv lens_model_folders_dup(void) {
    g_auto(GStrv) path = lens_model_path_dup();
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (char **folder = path; *folder; folder++) {
        g_auto(GStrv) first = lens_model_files_dup(*folder, 1);
        if (*first)
            g_strv_builder_add(found, *folder);
    }
    return g_strv_builder_end(found);
}

/* Each version of the format has its own folder, but for StarPU 1.0's. */
static GStrv version_folders_dup(GStrv path) {
    static const char *const versions[] = {"45", "44", "43", "42", ""};
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **codelets = path; *codelets; codelets++) {
        for (gsize i = 0; i < G_N_ELEMENTS(versions); i++) {
            g_autofree char *folder = g_build_filename(*codelets, versions[i], NULL);
            g_strv_builder_add(folders, folder);
        }
    }
    return g_strv_builder_end(folders);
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
    g_auto(GStrv) search_path = lens_model_path_dup();
    g_auto(GStrv) folders = version_folders_dup(search_path);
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
    g_autofree char *searched = g_strjoinv(", ", search_path);
    if (*others)
        lens_fail(error, LENS_ERROR_INPUT,
                  _("there is no model “%s” for the host %s; name one of these in full: %s"),
                  symbol, host, others);
    else
        lens_fail(error, LENS_ERROR_INPUT, _("there is no model “%s” in StarPU’s folders: %s"),
                  symbol, searched);
    return NULL;
}
