/* The further columns of a log: which are wanted, and their units. */

#include "figures/usage/usage.h"

const LensUsageUnit *lens_usage_find_unit(const char *column) {
    static const LensUsageUnit units[] = {
        {"cpu.", "%", 1},       {"mem.", N_("GiB"), 1.0 / (1 << 20)},      {"nvml.temp", "°C", 1},
        {"nvml.power", "W", 1}, {"nvml.mem.", N_("GiB"), 1.0 / (1 << 10)}, {"nvml.usage", "%", 1},
        {"", NULL, 1},
    };
    const LensUsageUnit *unit = units;
    while (!g_str_has_prefix(column, unit->prefix))
        unit++;
    return unit;
}

GPtrArray *lens_usage_columns_new(const LensParams *params, const LensCycleUsage *usage,
                                  GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    const GArray *columns = usage->usage->columns;
    g_auto(GStrv) names = lens_params_split_list(params, "panel");
    for (GStrv name = names; *name; name++) {
        const LensUsageColumn *column = lens_usage_find_column(usage->usage, *name);
        if (column) {
            g_ptr_array_add(chosen, (gpointer)column);
            continue;
        }
        g_autoptr(GString) known = g_string_new(NULL);
        for (guint i = 0; i < columns->len; i++)
            g_string_append_printf(known, "%s%s", i ? ", " : "",
                                   g_array_index(columns, LensUsageColumn, i).name);
        lens_fail(error, LENS_ERROR_USAGE, _("the log has no column “%s”; it has: %s"), *name,
                  known->str);
        return NULL;
    }
    for (guint i = 0; !*names && !usage->cpu && !usage->gpu && i < MIN(columns->len, 6); i++)
        g_ptr_array_add(chosen, &g_array_index(columns, LensUsageColumn, i));
    return g_steal_pointer(&chosen);
}
