#include "analysis/task-graph.h"

/* In place of a job's node. */
#define UNREACHED (LENS_NONE - 1) /* it never ran, and the search has yet to reach it */
#define PENDING (LENS_NONE - 2)   /* it will have its turn */

/* A job, and the first of its edges that the search has not followed. */
typedef struct {
    guint32 job, edge;
} Frame;

typedef struct {
    LensTaskGraph *graph;
    const LensLists *predecessors;
    guint32 *node; /* that stands for each job, or LENS_NONE */
    Frame *stack;
} Builder;

LensLists lens_predecessors_make(const LensTrace *trace, const GArray *dependencies) {
    const LensDependency *edges = (const LensDependency *)dependencies->data;
    LensLists lists = lens_lists_make(trace->tasks->len);
    for (guint i = 0; i < dependencies->len; i++)
        lens_lists_count(&lists, edges[i].after);
    lens_lists_lay_out(&lists);
    for (guint i = 0; i < dependencies->len; i++)
        lens_lists_add(&lists, edges[i].after, edges[i].before);
    return lists;
}

static LensNode join_of(const LensTaskGraph *graph, const guint32 *edges, guint32 n) {
    LensNode join = graph->nodes[edges[0]];
    for (guint32 i = 1; i < n; i++)
        if (graph->nodes[edges[i]].end >= join.end)
            join = graph->nodes[edges[i]];
    join.task = LENS_NONE;
    return join;
}

/* `task` is NULL for a job that never ran, which needs a node only if it joins several others. */
static inline void add_node(Builder *builder, guint32 job, const LensTask *task) {
    LensTaskGraph *graph = builder->graph;
    const LensLists *lists = builder->predecessors;
    guint32 *edges = &graph->before[graph->first[graph->n_nodes]], n = 0;
    for (guint32 edge = lists->first[job], end = lists->first[job + 1]; edge < end; edge++) {
        guint32 node = builder->node[lists->items[edge]];
        graph->n_contradicted += node == PENDING;
        if (node < PENDING && (!n || edges[n - 1] != node))
            edges[n++] = node;
    }
    if (!task && n < 2) {
        builder->node[job] = n ? edges[0] : LENS_NONE;
        return;
    }
    graph->nodes[graph->n_nodes] =
        task ? (LensNode){task->start, task->end, job, task->worker} : join_of(graph, edges, n);
    graph->first[graph->n_nodes + 1] = graph->first[graph->n_nodes] + n;
    builder->node[job] = graph->n_nodes++;
}

/* Adds those of a task's ancestors that never ran, the earliest first. */
static void add_ancestors(Builder *builder, guint32 task) {
    const LensLists *lists = builder->predecessors;
    Frame *top = builder->stack;
    *top = (Frame){task, lists->first[task]};
    for (;;) {
        if (top->edge < lists->first[top->job + 1]) {
            guint32 before = lists->items[top->edge++];
            if (builder->node[before] == UNREACHED) {
                builder->node[before] = PENDING;
                *++top = (Frame){before, lists->first[before]};
            }
        } else if (top > builder->stack) {
            add_node(builder, top->job, NULL);
            top--;
        } else {
            return;
        }
    }
}

LensTaskGraph *lens_task_graph_new(const LensTaskOrder *order, const LensLists *predecessors) {
    guint32 n_jobs = predecessors->n_lists;
    gsize room = (gsize)n_jobs + 1;
    LensTaskGraph *graph = g_new(LensTaskGraph, 1);
    *graph = (LensTaskGraph){order->trace, .n_tasks = order->n, .nodes = g_new(LensNode, room),
                             .first = g_new0(guint32, room),
                             .before = g_new(guint32, (gsize)predecessors->first[n_jobs] + 1)};

    g_autofree guint32 *node = g_new(guint32, room);
    g_autofree Frame *stack = g_new(Frame, room - order->n);
    for (guint32 job = 0; job < n_jobs; job++)
        node[job] = UNREACHED;
    for (guint32 i = 0; i < order->n; i++)
        node[order->tasks[i]] = PENDING;
    Builder builder = {graph, predecessors, node, stack};
    for (guint32 i = 0; i < order->n; i++) {
        if (order->n < n_jobs)
            add_ancestors(&builder, order->tasks[i]);
        add_node(&builder, order->tasks[i], lens_task_order_visit(order, i));
    }
    return graph;
}

void lens_task_graph_free(LensTaskGraph *graph) {
    g_free(graph->nodes);
    g_free(graph->first);
    g_free(graph->before);
    g_free(graph);
}

void lens_task_graph_find(const LensTaskGraph *graph, LensTimeRange range, guint32 *first,
                          guint32 *end) {
    *first = 0;
    *end = graph->n_nodes;
    while (*first < *end &&
           (graph->nodes[*first].task == LENS_NONE || graph->nodes[*first].start < range.start))
        ++*first;
    while (*first < *end &&
           (graph->nodes[*end - 1].task == LENS_NONE || graph->nodes[*end - 1].start > range.end))
        --*end;
}
