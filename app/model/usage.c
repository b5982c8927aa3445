#include "model/usage.h"

static void column_clear(gpointer data) {
    LensUsageColumn *column = data;
    g_free(column->name);
    g_free(column->values);
}

LensUsage *lens_usage_new(void) {
    LensUsage *usage = g_new0(LensUsage, 1);
    usage->clock_changes = g_array_new(FALSE, FALSE, sizeof(LensClockChange));
    usage->columns = g_array_new(FALSE, FALSE, sizeof(LensUsageColumn));
    g_array_set_clear_func(usage->columns, column_clear);
    return usage;
}

void lens_usage_free(LensUsage *usage) {
    g_free(usage->elapsed_us);
    g_array_unref(usage->clock_changes);
    g_array_unref(usage->columns);
    g_free(usage);
}

const LensUsageColumn *lens_usage_find_column(const LensUsage *usage, const char *name) {
    for (guint i = 0; i < usage->columns->len; i++) {
        const LensUsageColumn *column = &g_array_index(usage->columns, LensUsageColumn, i);
        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
    }
    return NULL;
}
