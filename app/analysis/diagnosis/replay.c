#include "analysis/diagnosis/replay-costs.h"
#include "base/parallel.h"

/* The steps are in an order that both the edges and the workers followed, so one pass does. */
static double play_as_run(const LensPlan *plan, LensCause removed) {
    g_autofree double *free_ms =
        g_memdup2(plan->free_ms, plan->set->trace->workers->len * sizeof(double));
    /* When its predecessors end, until a step has been played; from then on, when it ends. */
    g_autofree double *time_ms = g_new0(double, plan->n_steps);
    double makespan_ms = 0;
    for (guint32 i = 0; i < plan->n_steps; i++) {
        const LensStep *step = &plan->steps[i];
        double now = (step->anchor == LENS_NONE ? 0 : time_ms[step->anchor]) +
                     lens_cost_of_submission(step, removed);
        now = MAX(now, MAX(time_ms[i], step->earliest_ms)) +
              lens_cost_of_release(plan, step, removed);
        if (step->member != LENS_NONE) {
            guint32 worker = plan->set->worker[step->member];
            now = MAX(now, free_ms[worker]) + lens_cost_of_task(plan, step, removed, worker);
            free_ms[worker] = now;
            makespan_ms = MAX(makespan_ms, now);
        }
        time_ms[i] = now;
        for (guint32 edge = plan->successors.first[i]; edge < plan->successors.first[i + 1]; edge++)
            time_ms[plan->successors.to[edge]] = MAX(time_ms[plan->successors.to[edge]], now);
    }
    return makespan_ms;
}

typedef struct {
    LensLoop loop;
    const LensPlan *plan;
    LensReplay *replays;
} Batch;

static void play(LensLoop *loop, guint index) {
    Batch *batch = (Batch *)loop;
    LensReplay *replay = &batch->replays[index];
    replay->makespan_ms = replay->scheduler == LENS_SCHEDULER_AS_RUN
                              ? play_as_run(batch->plan, replay->removed)
                              : lens_list_schedule(batch->plan, replay);
}

void lens_replay_all(const LensPlan *plan, LensReplay *replays, guint n) {
    Batch batch = {{play}, plan, replays};
    lens_parallel_for(&batch.loop, n);
}
