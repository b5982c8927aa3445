/* The dependencies between the tasks that ran, laid out so that one pass in order follows them. */
#pragma once

#include "model/trace.h"

/* Copied from the task, since the trace keeps those in another order. */
typedef struct {
    LensTime start, end;
    guint32 task; /* LENS_NONE for a join, which has nothing else */
    guint32 worker;
} LensNode;

/* Nodes are the tasks that ran, by start, and among them the jobs that never ran but join several
 * predecessors. Every edge leads to a later node: one that the clock contradicts, because its
 * successor started first, is left out, and so no cycle survives. */
typedef struct {
    const LensTrace *trace;
    guint32 n_nodes;
    LensNode *nodes;
    guint32 *first; /* node i's predecessors are before[first[i]] up to before[first[i + 1]] */
    guint32 *before;
} LensTaskGraph;

/* `dependencies` holds LensDependency. Linear in tasks and dependencies. */
LensTaskGraph *lens_task_graph_new(const LensTrace *trace, const GArray *dependencies);
void lens_task_graph_free(LensTaskGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTaskGraph, lens_task_graph_free)

/* The tasks that start in `range` lie among the nodes from *first up to, but not including, *end.
 */
void lens_task_graph_find(const LensTaskGraph *graph, LensTimeRange range, guint32 *first,
                          guint32 *end);
