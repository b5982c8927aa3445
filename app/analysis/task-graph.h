/* The dependencies between the tasks that ran, laid out so that one pass in order follows them. */
#pragma once

#include "analysis/lists.h"
#include "analysis/task-order.h"

/* Copied from the task, since the trace keeps those in another order. A join has no task, and the
 * rest from the predecessor that ended last. */
typedef struct {
    LensTime start, end;
    guint32 task, worker;
} LensNode;

/* Nodes are the tasks that ran, by start, and among them the jobs that never ran but join several
 * predecessors. Every edge leads to a later node: one that the clock contradicts, because its
 * successor started first, is left out, and so no cycle survives. */
typedef struct {
    const LensTrace *trace;
    guint32 n_nodes, n_tasks;
    guint32 n_contradicted; /* edges that were left out */
    LensNode *nodes;
    guint32 *first; /* node i's predecessors are before[first[i]] up to before[first[i + 1]] */
    guint32 *before;
} LensTaskGraph;

/* What each of the trace's tasks waits for directly. `dependencies` holds LensDependency. */
LensLists lens_predecessors_make(const LensTrace *trace, const GArray *dependencies);

/* `order` has all the tasks that ran. Linear in tasks and dependencies. */
LensTaskGraph *lens_task_graph_new(const LensTaskOrder *order, const LensLists *predecessors);
void lens_task_graph_free(LensTaskGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTaskGraph, lens_task_graph_free)

/* The tasks that start in `range` lie among the nodes from *first up to, but not including, *end.
 */
void lens_task_graph_find(const LensTaskGraph *graph, LensTimeRange range, guint32 *first,
                          guint32 *end);
