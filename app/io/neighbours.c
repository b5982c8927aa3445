#include "io/neighbours.h"

void lens_join_neighbours(const GPtrArray *runs, LensData data,
                          void (*join)(const GPtrArray *runs)) {
    g_autofree char *current = g_get_current_dir();
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (lens_run_is_absorbed(run) || !(lens_run_get_data(run) & data))
            continue;
        g_autofree char *path = g_canonicalize_filename(lens_run_get_source(run)->path, current);
        g_autofree char *directory = g_path_get_dirname(path);
        GPtrArray *group = g_hash_table_lookup(groups, directory);
        if (!group)
            g_hash_table_insert(groups, g_steal_pointer(&directory), group = g_ptr_array_new());
        g_ptr_array_add(group, run);
    }
    g_autoptr(GList) all = g_hash_table_get_values(groups);
    for (const GList *group = all; group; group = group->next)
        join(group->data);
}
