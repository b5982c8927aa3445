#include "analysis/grouping.h"

#include "base/id-map.h"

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

/* By container: a longer name for each that has states and shares its name with another such, as in
 * "p1/main" or "p1/main #2"; otherwise NULL. */
static GPtrArray *name_namesakes(const LensTrace *trace) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (gint)trace->containers->len);
    g_auto(LensIdMap) bearers = {0}; /* by name: the container, or the root if there are several */
    g_autofree guint8 *has_states = g_new0(guint8, trace->containers->len);
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        const guint32 index = lens_trace_lane(trace, i)->container;
        const guint32 name = lens_trace_container(trace, index)->name;
        has_states[index] = TRUE;
        if (lens_id_map_claim(&bearers, name, index) != index)
            lens_id_map_set(&bearers, name, 0);
    }
    g_auto(LensIdMap) counts = {0}; /* by the two names */
    for (guint32 i = 1; i < trace->containers->len; i++) {
        const LensContainer *container = lens_trace_container(trace, i);
        if (!has_states[i] || lens_id_map_get(&bearers, container->name) != 0)
            continue;
        const guint32 parent =
            container->parent ? lens_trace_container(trace, container->parent)->name : 0;
        const gint64 pair = lens_id_pair(parent, container->name);
        const guint32 number = lens_id_map_claim(&counts, pair, 0) + 1;
        lens_id_map_set(&counts, pair, number);
        names->pdata[i] =
            g_strdup_printf(number > 1 ? "%s%s%s #%u" : "%s%s%s", lens_trace_name(trace, parent),
                            parent ? "/" : "", lens_trace_name(trace, container->name), number);
    }
    return names;
}

static int compare_labels(gconstpointer a, gconstpointer b) {
    return lens_natural_compare(*(const char *const *)a, *(const char *const *)b);
}

LensGrouping *lens_grouping_new(const LensTrace *trace, LensBy by) {
    LensGrouping *grouping = g_new(LensGrouping, 1);
    grouping->labels = g_ptr_array_new_with_free_func(g_free);
    grouping->of_container = g_new(guint32, trace->containers->len);

    g_autoptr(LensNames) seen = lens_names_new();
    g_autoptr(GPtrArray) longer = by == LENS_BY_WORKER ? name_namesakes(trace) : NULL;
    gboolean has_empty = FALSE;
    for (guint i = 0; i < trace->containers->len; i++) {
        char rank[12];
        const char *label = longer && longer->pdata[i]
                                ? longer->pdata[i]
                                : label_of(trace, lens_trace_container(trace, i), by, rank);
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
