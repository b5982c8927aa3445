#include "analysis/critical-path.h"

GArray *lens_critical_path_in_graph(const LensTaskGraph *graph, LensTimeRange range,
                                    const LensTime *durations, LensTime *length) {
    GArray *path = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 first, end;
    lens_task_graph_find(graph, range, &first, &end);
    *length = 0;
    if (first == end)
        return path;

    g_autofree LensTime *chain = g_new(LensTime, end);
    g_autofree guint32 *previous = g_new(guint32, end);
    LensTime origin = graph->nodes[first].start;
    guint32 last = first;
    for (guint32 node = first; node < end; node++) {
        guint32 longest = LENS_NONE;
        for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
            guint32 before = graph->before[edge];
            if (before >= first && (longest == LENS_NONE || chain[before] > chain[longest]))
                longest = before;
        }
        previous[node] = longest;
        chain[node] = longest == LENS_NONE ? 0 : chain[longest];
        if (graph->nodes[node].task == LENS_NONE)
            continue;
        /* The clocks of two ranks can overlap a task with its predecessor, but no chain is longer
         * than the time that has passed. */
        const LensNode *task = &graph->nodes[node];
        chain[node] = MIN(chain[node], task->start - origin) +
                      (durations ? durations[graph->nodes[node].task] : task->end - task->start);
        if (chain[node] > chain[last])
            last = node;
    }

    *length = chain[last];
    guint n = 0;
    for (guint32 node = last; node != LENS_NONE; node = previous[node])
        n += graph->nodes[node].task != LENS_NONE;
    g_array_set_size(path, n);
    for (guint32 node = last; node != LENS_NONE; node = previous[node])
        if (graph->nodes[node].task != LENS_NONE)
            g_array_index(path, guint32, --n) = graph->nodes[node].task;
    return path;
}

GArray *lens_critical_path_new(const LensTrace *trace, LensTimeRange range, LensTime *length) {
    *length = 0;
    if (!trace->has_dependencies)
        return NULL;
    g_autoptr(LensTaskGraph) graph = lens_task_graph_new(trace, trace->dependencies);
    return lens_critical_path_in_graph(graph, range, NULL, length);
}
