#include "analysis/outliers.h"

#include "base/number.h"

double *lens_outliers_excess_new(const LensTaskSet *set, const guint32 *grouped,
                                 const double *duration_ms) {
    double *excess_ms = g_new0(double, set->n);
    g_autofree double *like = g_new(double, set->n);
    for (guint32 first = 0, end; first < set->n; first = end) {
        end = lens_task_set_group_end(set, grouped, first);
        guint32 n = end - first;
        for (guint32 i = 0; i < n; i++)
            like[i] = duration_ms[grouped[first + i]];
        lens_sort_reals(like, n);
        double median = lens_quantile(like, n, 0.5), fence = lens_outlier_fence(like, n);
        for (guint32 i = first; i < end; i++)
            if (duration_ms[grouped[i]] > fence)
                excess_ms[grouped[i]] = duration_ms[grouped[i]] - median;
    }
    return excess_ms;
}

GArray *lens_outliers_new(const LensTrace *trace, LensTimeRange range) {
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(LensTaskSet) set = lens_task_set_new(trace, range);
    if (!set)
        return outliers;
    g_autofree guint32 *grouped = lens_task_set_group(set);
    g_autofree double *excess_ms = lens_outliers_excess_new(set, grouped, set->duration_ms);
    for (guint32 i = 0; i < set->n; i++)
        if (excess_ms[i] > 0)
            g_array_append_val(outliers, set->task[i]);
    return outliers;
}
