#include "analysis/task-graph.h"

#include "analysis/task-set.h"

typedef struct {
    LensTaskGraph *graph;
    guint32 *first, *before; /* the predecessors of every job, as the trace numbers them */
    guint32 *node;           /* that stands for each job, or LENS_NONE */
    guint32 *next;           /* the first edge of each job that the search has not followed */
    guint8 *reached;
    guint32 *stack;
} Builder;

static void index_predecessors(Builder *builder, guint32 n_jobs, const GArray *dependencies) {
    builder->first = g_new0(guint32, (gsize)n_jobs + 2);
    builder->before = g_new(guint32, (gsize)dependencies->len + 1);
    for (guint i = 0; i < dependencies->len; i++)
        builder->first[g_array_index(dependencies, LensDependency, i).after + 2]++;
    for (guint32 job = 0; job < n_jobs; job++)
        builder->first[job + 2] += builder->first[job + 1];
    for (guint i = 0; i < dependencies->len; i++) {
        const LensDependency *edge = &g_array_index(dependencies, LensDependency, i);
        builder->before[builder->first[edge->after + 1]++] = edge->before;
    }
}

/* A job that never ran and has one predecessor, or none, needs no node of its own. */
static void add_node(Builder *builder, guint32 job, gboolean ran) {
    LensTaskGraph *graph = builder->graph;
    guint32 *edges = &graph->before[graph->first[graph->n_nodes]], n = 0;
    for (guint32 edge = builder->first[job]; edge < builder->first[job + 1]; edge++) {
        guint32 node = builder->node[builder->before[edge]];
        if (node != LENS_NONE && (!n || edges[n - 1] != node))
            edges[n++] = node;
    }
    if (!ran && n < 2) {
        builder->node[job] = n ? edges[0] : LENS_NONE;
        return;
    }
    const LensTask *task = lens_trace_task(graph->trace, job);
    graph->nodes[graph->n_nodes] =
        (LensNode){task->start, task->end, ran ? job : LENS_NONE, task->worker};
    graph->first[graph->n_nodes + 1] = graph->first[graph->n_nodes] + n;
    builder->node[job] = graph->n_nodes++;
}

/* Adds a task after those of its ancestors that never ran. */
static void add_task(Builder *builder, guint32 task) {
    guint32 depth = 0;
    builder->stack[depth++] = task;
    while (depth) {
        guint32 job = builder->stack[depth - 1];
        if (builder->next[job] == builder->first[job + 1]) {
            add_node(builder, job, --depth == 0);
            continue;
        }
        guint32 before = builder->before[builder->next[job]++];
        if (!builder->reached[before]) {
            builder->reached[before] = TRUE;
            builder->stack[depth++] = before;
        }
    }
}

LensTaskGraph *lens_task_graph_new(const LensTrace *trace, const GArray *dependencies) {
    gsize room = (gsize)trace->tasks->len + 1;
    LensTaskGraph *graph = g_new0(LensTaskGraph, 1);
    graph->trace = trace;
    graph->nodes = g_new(LensNode, room);
    graph->first = g_new0(guint32, room);
    graph->before = g_new(guint32, (gsize)dependencies->len + 1);

    Builder builder = {graph, .node = g_new(guint32, room), .reached = g_new0(guint8, room),
                       .stack = g_new(guint32, room)};
    index_predecessors(&builder, trace->tasks->len, dependencies);
    builder.next = g_memdup2(builder.first, room * sizeof(guint32));
    memset(builder.node, 0xff, room * sizeof(guint32));
    g_autoptr(GArray) ran = lens_tasks_by_start_new(trace, (LensTimeRange){G_MININT64, G_MAXINT64});
    for (guint i = 0; i < ran->len; i++)
        builder.reached[g_array_index(ran, guint32, i)] = TRUE;
    for (guint i = 0; i < ran->len; i++) {
        lens_prefetch_task(trace, &g_array_index(ran, guint32, 0), i, ran->len);
        add_task(&builder, g_array_index(ran, guint32, i));
    }

    g_free(builder.first);
    g_free(builder.before);
    g_free(builder.node);
    g_free(builder.next);
    g_free(builder.reached);
    g_free(builder.stack);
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
