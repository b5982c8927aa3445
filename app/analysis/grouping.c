#include "analysis/grouping.h"

static const char *label_of(const LensTrace *trace, const LensContainer *container, LensBy by,
                            char rank[static 12]) {
    switch (by) {
    case LENS_BY_RANK:
        g_snprintf(rank, 12, "%d", container->rank);
        return rank;
    case LENS_BY_WORKER:
        return lens_trace_name(trace, container->name);
    case LENS_BY_KIND:
        return lens_trace_name(trace, container->worker == LENS_NONE
                                          ? container->type
                                          : lens_trace_worker(trace, container->worker)->kind);
    default:
        return "";
    }
}

static int compare_labels(gconstpointer a, gconstpointer b) {
    return lens_natural_compare(*(const char *const *)a, *(const char *const *)b);
}

LensGrouping *lens_grouping_new(const LensTrace *trace, LensBy by) {
    LensGrouping *grouping = g_new(LensGrouping, 1);
    grouping->labels = g_ptr_array_new_with_free_func(g_free);
    grouping->of_container = g_new(guint32, trace->containers->len);

    g_autoptr(LensNames) seen = lens_names_new();
    gboolean has_empty = FALSE;
    for (guint i = 0; i < trace->containers->len; i++) {
        char rank[12];
        const char *label = label_of(trace, lens_trace_container(trace, i), by, rank);
        grouping->of_container[i] = lens_names_intern(seen, lens_text(label));
        has_empty |= *label == '\0';
    }
    for (guint32 id = has_empty ? 0 : 1; id < lens_names_count(seen); id++)
        g_ptr_array_add(grouping->labels, g_strdup(lens_names_get(seen, id)));
    g_ptr_array_sort(grouping->labels, compare_labels);

    g_autofree guint32 *place = g_new(guint32, lens_names_count(seen));
    for (guint32 i = 0; i < grouping->labels->len; i++)
        place[lens_names_find(seen, lens_text(grouping->labels->pdata[i]))] = i;
    for (guint i = 0; i < trace->containers->len; i++)
        grouping->of_container[i] = place[grouping->of_container[i]];
    return grouping;
}

void lens_grouping_free(LensGrouping *grouping) {
    g_ptr_array_unref(grouping->labels);
    g_free(grouping->of_container);
    g_free(grouping);
}
