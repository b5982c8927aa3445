#include "analysis/critical-path.h"

/* The predecessor, from node `first` on, that ends the longest chain; or LENS_NONE. */
static inline guint32 find_previous(const LensTaskGraph *graph, const LensTime *chain,
                                    guint32 first, guint32 node) {
    guint32 previous = LENS_NONE;
    LensTime longest = -1;
    for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        guint32 before = graph->before[edge];
        LensTime length = before >= first ? chain[before] : -1;
        previous = length > longest ? before : previous;
        longest = MAX(length, longest);
    }
    return previous;
}

GArray *lens_critical_path_in_graph(const LensTaskGraph *graph, LensTimeRange range,
                                    const LensTime *durations, LensTime *length) {
    GArray *path = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 first, end;
    lens_task_graph_find(graph, range, &first, &end);
    *length = 0;
    if (first == end)
        return path;

    g_autofree LensTime *chain = g_new(LensTime, end);
    LensTime origin = graph->nodes[first].start;
    guint32 last = first;
    for (guint32 node = first, member = 0; node < end; node++) {
        guint32 previous = find_previous(graph, chain, first, node);
        chain[node] = previous == LENS_NONE ? 0 : chain[previous];
        const LensNode *task = &graph->nodes[node];
        if (task->task == LENS_NONE)
            continue;
        /* The clocks of two ranks can overlap a task with its predecessor, but no chain is longer
         * than the time that has passed. */
        chain[node] = MIN(chain[node], task->start - origin) +
                      (durations ? durations[member++] : task->end - task->start);
        if (chain[node] > chain[last])
            last = node;
    }

    *length = chain[last];
    for (guint32 node = last; node != LENS_NONE; node = find_previous(graph, chain, first, node))
        if (graph->nodes[node].task != LENS_NONE)
            g_array_append_val(path, graph->nodes[node].task);
    guint32 *tasks = &g_array_index(path, guint32, 0);
    for (guint i = 0, k = path->len - 1; i < k; i++, k--) {
        guint32 task = tasks[i];
        tasks[i] = tasks[k];
        tasks[k] = task;
    }
    return path;
}

GArray *lens_critical_path_new(const LensTrace *trace, LensTimeRange range, LensTime *length) {
    *length = 0;
    if (!trace->has_dependencies)
        return NULL;
    g_auto(LensTaskOrder) order = lens_task_order_make(trace, LENS_ALL_TIME);
    g_auto(LensLists) predecessors = lens_predecessors_make(trace, trace->dependencies);
    g_autoptr(LensTaskGraph) graph = lens_task_graph_new(&order, &predecessors);
    return lens_critical_path_in_graph(graph, range, NULL, length);
}
