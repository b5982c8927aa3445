/* What a step of a plan costs once some causes are removed. Private to the replays. */
#pragma once

#include "analysis/diagnosis/replay.h"

static inline double lens_cost_of_delay(const LensPlan *plan, LensCause removed,
                                        const double *delays_ms, guint32 node) {
    if (removed >= LENS_CAUSE_OVERHEAD)
        return 0;
    double delay_ms = lens_sparse_get(delays_ms, node);
    return removed >= LENS_CAUSE_STALLS ? MIN(delay_ms, plan->stall_ms) : delay_ms;
}

/* From the end of its anchor until the application gets to it. */
static inline double lens_cost_of_submission(const LensPlan *plan, guint32 step,
                                             LensCause removed) {
    if (removed >= LENS_CAUSE_PACE)
        return 0;
    return plan->steps[step].submit_ms -
           (removed >= LENS_CAUSE_OVERHEAD ? lens_sparse_get(plan->submit_runtime_ms, step) : 0);
}

/* From when nothing holds it back until it is ready. */
static inline double lens_cost_of_release(const LensPlan *plan, guint32 step, LensCause removed) {
    const LensHistory *history = plan->history;
    guint32 node = plan->steps[step].node;
    if (node == LENS_NONE)
        return removed >= LENS_CAUSE_PACE ? 0 : lens_sparse_get(plan->wake_ms, step);
    return (removed >= LENS_CAUSE_MESSAGES ? 0 : lens_sparse_get(history->message_ms, node)) +
           lens_cost_of_delay(plan, removed, history->release_ms, node);
}

/* How long a task holds `worker`, which is of its own kind. */
static inline double lens_cost_of_task(const LensPlan *plan, const LensStep *step,
                                       LensCause removed, guint32 worker) {
    const LensSpeeds *speeds = plan->speeds;
    double body_ms = speeds->normal_ms[step->member];
    if (removed < LENS_CAUSE_OUTLIERS)
        body_ms += speeds->excess_ms[step->member];
    if (removed < LENS_CAUSE_SLOW_WORKERS)
        body_ms *= speeds->slowness[worker];
    if (removed < LENS_CAUSE_FETCHES)
        body_ms += lens_sparse_get(plan->history->data_ms, step->node);
    return body_ms + lens_cost_of_delay(plan, removed, plan->history->overhead_ms, step->node);
}

/* A step, in the course of a replay. */
typedef struct {
    double time_ms; /* when what it has been waiting for ends */
    guint32 n_pending;
    guint32 ticket; /* its place in its queue */
} LensProgress;

/* The makespan under any scheduler but LENS_SCHEDULER_AS_RUN. `progress` has room for the steps. */
double lens_list_schedule(const LensPlan *plan, const LensReplay *replay, LensProgress *progress);
