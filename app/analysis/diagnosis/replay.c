#include <stdatomic.h>

#include "analysis/diagnosis/replay-costs.h"
#include "base/parallel.h"

/* The steps are in an order that both the edges and the workers followed, so one pass does. A
 * step's time is when its predecessors end until it has been played, and then when it ends. */
static double play_as_run(const LensPlan *plan, LensCause removed, LensProgress *progress) {
    g_autofree double *free_ms =
        g_memdup2(plan->free_ms, plan->set->trace->workers->len * sizeof(double));
    for (guint32 i = 0; i < plan->n_steps; i++)
        progress[i].time_ms = lens_sparse_get(plan->earliest_ms, i);
    const LensLists *successors = &plan->successors;
    double makespan_ms = 0;
    for (guint32 i = 0; i < plan->n_steps; i++) {
        const LensStep *step = &plan->steps[i];
        double now = (step->anchor == LENS_NONE ? 0 : progress[step->anchor].time_ms) +
                     lens_cost_of_submission(plan, i, removed);
        now = MAX(now, progress[i].time_ms) + lens_cost_of_release(plan, i, removed);
        if (step->member != LENS_NONE) {
            guint32 worker = plan->set->worker[step->member];
            now = MAX(now, free_ms[worker]) + lens_cost_of_task(plan, step, removed, worker);
            free_ms[worker] = now;
            makespan_ms = MAX(makespan_ms, now);
        }
        progress[i].time_ms = now;
        for (guint32 edge = successors->first[i]; edge < successors->first[i + 1]; edge++) {
            LensProgress *next = &progress[successors->items[edge]];
            next->time_ms = MAX(next->time_ms, now);
        }
    }
    return makespan_ms;
}

typedef struct {
    LensLoop loop;
    const LensPlan *plan;
    LensReplay *replays;
    guint n;
    atomic_uint next;
} Batch;

/* Each thread plays one replay after another in the same memory, which is dear to get afresh. */
static void play(LensLoop *loop, G_GNUC_UNUSED guint thread) {
    Batch *batch = (Batch *)loop;
    g_autofree LensProgress *progress = g_new(LensProgress, batch->plan->n_steps);
    for (guint i = batch->next++; i < batch->n; i = batch->next++) {
        LensReplay *replay = &batch->replays[i];
        replay->makespan_ms = replay->scheduler == LENS_SCHEDULER_AS_RUN
                                  ? play_as_run(batch->plan, replay->removed, progress)
                                  : lens_list_schedule(batch->plan, replay, progress);
    }
}

void lens_replay_all(const LensPlan *plan, LensReplay *replays, guint n) {
    Batch batch = {{play}, plan, replays, n};
    lens_parallel_for(&batch.loop, MIN(n, lens_thread_count()));
}
