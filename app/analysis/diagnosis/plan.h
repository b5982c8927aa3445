/* A run as something that can be played again: each task, what it waits for, and each cost that it
 * met, apart. Played with every cost on the same workers in the same order, it is the real run.
 *
 * Times are milliseconds from the start of the first task. */
#pragma once

#include "analysis/diagnosis/history.h"
#include "analysis/diagnosis/speeds.h"

/* A task; a join of several predecessors; or a pause in which the application waits for tasks. */
typedef struct {
    guint32 member; /* of the task set; LENS_NONE for a join or a pause */
    guint32 node;   /* of the history's graph; LENS_NONE for a pause */

    /* The application gets to it `submit_ms` after the end of step `anchor`, or after the start if
     * that is LENS_NONE. A pause or a callback so moves later submissions when tasks go faster. */
    guint32 anchor;
    guint32 n_predecessors;
    double submit_ms;
} LensStep;

typedef struct {
    const LensHistory *history;
    const LensTaskSet *set;
    const LensSpeeds *speeds;
    guint32 n_steps;
    LensStep *steps; /* in the order of the real run, which every edge follows */
    LensLists successors;
    LensLists anchored; /* zeroed if no step has an anchor */

    /* Sparse columns, for each step. The history has the other costs. */
    double *submit_runtime_ms; /* the part of `submit_ms` which larger tasks would save */
    double *earliest_ms;       /* the end of predecessors that started before the range */
    double *wake_ms;           /* of a pause: from the end of its tasks to its own */

    double *free_ms; /* when each worker ended a task that started before the range */

    guint32 n_pauses;    /* that tasks were submitted after */
    guint32 n_callbacks; /* tasks submitted while the application was paused */
    gboolean has_edges;  /* between tasks */

    double median_task_ms;
    gboolean has_small_tasks; /* the runtime's work per task is a tenth of a task or more */
    double stall_ms;          /* what a delay has beyond this is not the runtime's usual work */
} LensPlan;

/* Borrows all three, which are of the same tasks. */
LensPlan *lens_plan_new(const LensHistory *history, const LensTaskSet *set,
                        const LensSpeeds *speeds);
void lens_plan_free(LensPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensPlan, lens_plan_free)
