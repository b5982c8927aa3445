/* Plays a run again, without some of what slowed it. */
#pragma once

#include "analysis/diagnosis/cause.h"
#include "analysis/diagnosis/plan.h"

/* Who may run a task. But for the first, a free worker takes the ready task that really started
 * first, so a run that never left a worker idle beside ready work plays as it happened. */
typedef enum {
    LENS_SCHEDULER_AS_RUN,    /* its own worker, in the real order */
    LENS_SCHEDULER_SAME_RANK, /* a worker of its own kind and rank */
    LENS_SCHEDULER_SAME_KIND,
    LENS_SCHEDULER_EARLIEST, /* the kind expected to finish it first */
    LENS_SCHEDULER_CHEAPEST, /* the same, among the kinds that the area bound gives it to */
    LENS_SCHEDULER_FASTEST,  /* the same, among the kinds that are fastest at it */
    LENS_N_SCHEDULERS,
} LensScheduler;

typedef struct {
    LensScheduler scheduler;
    LensCause removed; /* this cause, and those before it */

    /* From LENS_SCHEDULER_EARLIEST on: the workers and their speeds, with the plan's types. */
    const LensWorkload *workload;
    const LensWorkload *normal; /* the plan's own, at its normal durations */
    guint32 *n_placed;          /* unless NULL, counts the tasks of each of `workload`'s cells */

    double makespan_ms; /* the result */
} LensReplay;

/* Plays them side by side. Each takes O(n log n) for n tasks and dependencies. */
void lens_replay_all(const LensPlan *plan, LensReplay *replays, guint n);
