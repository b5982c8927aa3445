/* What a step of a plan costs once some causes are removed. Private to the replays. */
#pragma once

#include "analysis/diagnosis/replay.h"

static inline double lens_cost_of_delay(const LensPlan *plan, LensCause removed, double delay_ms) {
    if (removed >= LENS_CAUSE_OVERHEAD)
        return 0;
    return removed >= LENS_CAUSE_STALLS ? MIN(delay_ms, plan->stall_ms) : delay_ms;
}

/* From the end of its anchor until the application gets to it. */
static inline double lens_cost_of_submission(const LensStep *step, LensCause removed) {
    if (removed >= LENS_CAUSE_PACE)
        return 0;
    return step->submit_ms - (removed >= LENS_CAUSE_OVERHEAD ? step->submit_runtime_ms : 0);
}

/* From when nothing holds it back until it is ready. */
static inline double lens_cost_of_release(const LensPlan *plan, const LensStep *step,
                                          LensCause removed) {
    if (step->node == LENS_NONE)
        return removed >= LENS_CAUSE_PACE ? 0 : step->release_ms;
    return (removed >= LENS_CAUSE_MESSAGES ? 0 : step->message_ms) +
           lens_cost_of_delay(plan, removed, step->release_ms);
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
    return body_ms + (removed >= LENS_CAUSE_FETCHES ? 0 : step->data_ms) +
           lens_cost_of_delay(plan, removed, step->overhead_ms);
}

/* The makespan under any scheduler but LENS_SCHEDULER_AS_RUN. */
double lens_list_schedule(const LensPlan *plan, const LensReplay *replay);
