#include "analysis/outliers.h"

#include "base/ordering.h"
#include "base/sorted.h"

double *lens_outliers_excess_new(const LensTaskSet *set, const LensLists *alike,
                                 const double *duration_ms) {
    double *excess_ms = g_new0(double, set->n);
    g_autofree double *like = g_new(double, set->n);
    for (guint32 cell = 0; cell < alike->n_lists; cell++) {
        const guint32 *members = lens_lists_get(alike, cell);
        guint32 n = lens_lists_length(alike, cell);
        if (n < LENS_MIN_LIKE)
            continue;
        for (guint32 i = 0; i < n; i++)
            like[i] = duration_ms[members[i]];
        lens_select_quartiles(like, n);
        double median = lens_quantile(like, n, 0.5), fence = lens_outlier_fence(like, n);
        for (guint32 i = 0; i < n; i++)
            if (duration_ms[members[i]] > fence)
                excess_ms[members[i]] = duration_ms[members[i]] - median;
    }
    return excess_ms;
}

GArray *lens_outliers_new(const LensTrace *trace, LensTimeRange range) {
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(LensTaskSet) set = lens_task_set_new(trace, range);
    if (!set)
        return outliers;
    g_auto(LensLists) alike = lens_task_set_by_cell(set, NULL);
    g_autofree double *excess_ms = lens_outliers_excess_new(set, &alike, set->duration_ms);
    for (guint32 i = 0; i < set->n; i++)
        if (excess_ms[i] > 0)
            g_array_append_val(outliers, set->task[i]);
    return outliers;
}
