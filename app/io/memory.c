#include "io/memory.h"

#define MACHINE_RESERVE_KIB (256 << 10)
#define USABLE_SHARE_OF_GROUP 0.875

static char *contents_dup(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *contents = NULL;
    return g_file_get_contents(path, &contents, NULL, NULL) ? contents : g_strdup("");
}

/* The number that follows `key` in a file, or NaN. */
static double read_number(const char *folder, const char *name, const char *key) {
    g_autofree char *contents = contents_dup(folder, name);
    const char *entry = strstr(contents, key);
    char *end = NULL;
    double number = entry ? g_ascii_strtod(entry + strlen(key), &end) : NAN;
    return entry && end > entry + strlen(key) ? number : NAN;
}

/* The lowest limit on the process's group and those above it, or NaN. */
static double find_group_limit_bytes(const char *root) {
    g_autofree char *list = contents_dup(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    double limit = NAN;
    for (char **line = lines; *line; line++) {
        gboolean is_version_1 = strstr(*line, ":memory:/") != NULL;
        if (!is_version_1 && !g_str_has_prefix(*line, "0::/"))
            continue;
        for (char *group = strchr(*line, '/'), *end = strchr(group, '\0'); end;
             end = strrchr(group, '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_build_filename(root, "sys/fs/cgroup", is_version_1 ? "memory" : "", group, NULL);
            const char *name = is_version_1 ? "memory.limit_in_bytes" : "memory.max";
            limit = fmin(limit, read_number(folder, name, ""));
        }
    }
    return limit;
}

gboolean lens_memory_is_short(const char *root) {
    return read_number(root, "proc/meminfo", "MemAvailable:") < MACHINE_RESERVE_KIB ||
           1024 * read_number(root, "proc/self/status", "RssAnon:") >
               USABLE_SHARE_OF_GROUP * find_group_limit_bytes(root);
}
