/* Takes the causes away one after another, and charges each with what the run gains at its step. */
#include "analysis/area-bound.h"
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/replay-costs.h"

/* A cause whose costs add up to less than this share of the makespan is not worth a replay. */
#define NEGLIGIBLE 4e-3

/* A kind of worker is bad at a task if it takes this many times as long as another. */
#define BAD_AT 1.2

#define N_PLACERS (LENS_N_SCHEDULERS - LENS_SCHEDULER_EARLIEST)

/* Charges `cause` with the gain down to `makespan_ms`, though never with more than `limit_ms`. */
static void charge(LensDiagnosis *diagnosis, LensCause cause, double makespan_ms, double limit_ms) {
    diagnosis->lost_ms[cause] = fmax(0, fmin(diagnosis->remaining_ms - makespan_ms, limit_ms));
    diagnosis->remaining_ms -= diagnosis->lost_ms[cause];
}

/* What each cause up to the overhead costs all the tasks, laid end to end. */
static void sum_costs(const LensPlan *plan, double total_ms[LENS_CAUSE_OVERHEAD + 1]) {
    const LensHistory *history = plan->history;
    const LensSpeeds *speeds = plan->speeds;
    double sums_ms[LENS_CAUSE_OVERHEAD + 1] = {0};
    for (guint32 i = 0; i < plan->n_steps; i++) {
        guint32 member = plan->steps[i].member, node = plan->steps[i].node;
        if (member == LENS_NONE)
            continue;
        double release_ms = lens_sparse_get(history->release_ms, node);
        double overhead_ms = lens_sparse_get(history->overhead_ms, node);
        double usual_ms = MIN(release_ms, plan->stall_ms) + MIN(overhead_ms, plan->stall_ms);
        sums_ms[LENS_CAUSE_SLOW_WORKERS] +=
            (speeds->normal_ms[member] + speeds->excess_ms[member]) *
            (speeds->slowness[plan->set->worker[member]] - 1);
        sums_ms[LENS_CAUSE_OUTLIERS] += speeds->excess_ms[member];
        sums_ms[LENS_CAUSE_FETCHES] += lens_sparse_get(history->data_ms, node);
        sums_ms[LENS_CAUSE_MESSAGES] += lens_sparse_get(history->message_ms, node);
        sums_ms[LENS_CAUSE_STALLS] += release_ms + overhead_ms - usual_ms;
        sums_ms[LENS_CAUSE_OVERHEAD] += usual_ms + lens_sparse_get(plan->submit_runtime_ms, i);
    }
    memcpy(total_ms, sums_ms, sizeof sums_ms);
}

/* Nothing says how the real scheduler would have answered the removal of a cost. One that deals out
 * tasks in advance gains what the real order gains; one that balances as it goes gains what a list
 * scheduler gains, and stays as far behind it as it was. The run is credited with the better of the
 * two, so a slow worker is not mistaken for the backlog that builds up behind it.
 *
 * Returns the list scheduler's makespan with every cost removed. It plays `across_ranks` too, which
 * so shares the cores with the rest; on one rank, that has the same makespan. */
static double charge_costs(LensDiagnosis *diagnosis, LensReplay *across_ranks) {
    double total_ms[LENS_CAUSE_OVERHEAD + 1];
    sum_costs(diagnosis->plan, total_ms);
    LensReplay replays[2 * (LENS_CAUSE_OVERHEAD + 1)];
    guint n = 0;
    for (LensCause cause = 0; cause <= LENS_CAUSE_OVERHEAD; cause++)
        if (!cause || total_ms[cause] > NEGLIGIBLE * diagnosis->makespan_ms)
            replays[n++] = (LensReplay){LENS_SCHEDULER_SAME_RANK, cause};
    guint n_all = n;
    if (diagnosis->trace->n_ranks > 1)
        replays[n_all++] = *across_ranks;
    /* The real order cannot be played without knowing what each task waited for. */
    gboolean is_blind = diagnosis->history->evidence == LENS_EVIDENCE_NONE;
    const LensReplay *as_run = &replays[n_all];
    for (guint i = 1; i < n && !is_blind; i++)
        replays[n_all++] = (LensReplay){LENS_SCHEDULER_AS_RUN, replays[i].removed};
    lens_replay_all(diagnosis->plan, replays, n_all);
    across_ranks->makespan_ms = replays[diagnosis->trace->n_ranks > 1 ? n : n - 1].makespan_ms;

    double behind_ms = diagnosis->makespan_ms - replays[0].makespan_ms;
    for (guint i = 1; i < n; i++) {
        LensCause cause = replays[i].removed;
        double listed_ms = replays[i].makespan_ms;
        double as_run_ms = is_blind ? INFINITY : as_run[i - 1].makespan_ms;
        behind_ms = fmin(behind_ms, as_run_ms - listed_ms);
        charge(diagnosis, cause, fmin(as_run_ms, listed_ms + fmax(0, behind_ms)), total_ms[cause]);
    }
    return replays[n - 1].makespan_ms;
}

static gboolean offers_choice(const LensWorkload *workload) {
    for (guint32 type = 0; type < workload->types->len; type++) {
        guint n_kinds = 0;
        for (guint kind = 0; kind < workload->n_kinds; kind++)
            n_kinds += isfinite(lens_workload_cost_ms(workload, type, kind)) != 0;
        if (n_kinds > 1)
            return TRUE;
    }
    return FALSE;
}

/* The least makespan if every type keeps to the kind that is fastest at it. */
static double bound_of_fastest(const LensWorkload *workload) {
    double load_ms[LENS_MAX_KINDS] = {0}, bound_ms = 0;
    for (guint32 type = 0; type < workload->types->len; type++) {
        guint kind = lens_workload_best_kind(workload, type, NULL);
        load_ms[kind] +=
            lens_workload_type(workload, type)->count * lens_workload_cost_ms(workload, type, kind);
        bound_ms = fmax(bound_ms, load_ms[kind] / workload->n_workers[kind]);
    }
    return bound_ms;
}

/* Plays `pattern` under each scheduler that chooses kinds, and returns the best. Its makespan is
 * the one to beat. */
static LensReplay place_best(const LensPlan *plan, LensReplay pattern) {
    gsize n_cells = (gsize)pattern.workload->types->len * pattern.workload->n_kinds;
    guint n = offers_choice(pattern.workload) ? N_PLACERS : 1, best = 0;
    if (n == N_PLACERS && bound_of_fastest(pattern.workload) > pattern.makespan_ms)
        n--;
    g_autofree guint32 *n_placed = g_new0(guint32, n * n_cells);
    LensReplay replays[N_PLACERS];
    for (guint i = 0; i < n; i++) {
        replays[i] = pattern;
        replays[i].scheduler = LENS_SCHEDULER_EARLIEST + i;
        replays[i].n_placed = &n_placed[i * n_cells];
    }
    lens_replay_all(plan, replays, n);
    for (guint i = 1; i < n; i++)
        best = replays[i].makespan_ms < replays[best].makespan_ms ? i : best;
    if (pattern.n_placed)
        memcpy(pattern.n_placed, replays[best].n_placed, n_cells * sizeof *n_placed);
    replays[best].n_placed = NULL;
    return replays[best];
}

/* Returns the worker time saved by taking tasks off the kinds that are bad at them. */
static double find_misplacement(LensDiagnosis *diagnosis, const guint32 *n_placed) {
    const LensWorkload *known = diagnosis->known;
    const LensTaskSet *set = diagnosis->set;
    g_autofree guint32 *n_ran = g_new0(guint32, (gsize)known->types->len * known->n_kinds);
    for (guint32 i = 0; i < set->n; i++)
        n_ran[lens_workload_cell(known, set->type[i], lens_task_set_kind(set, i))]++;
    double total_ms = 0, worst_ms = 0;
    for (guint32 type = 0; type < known->types->len; type++) {
        guint fastest = lens_workload_best_kind(known, type, NULL);
        double fastest_ms = lens_workload_cost_ms(known, type, fastest);
        for (guint kind = 0; kind < known->n_kinds; kind++) {
            gsize cell = lens_workload_cell(known, type, kind);
            if (n_ran[cell] <= n_placed[cell] || known->mean_ms[cell] <= BAD_AT * fastest_ms)
                continue;
            double saved_ms = (n_ran[cell] - n_placed[cell]) * (known->mean_ms[cell] - fastest_ms);
            total_ms += saved_ms;
            if (saved_ms > worst_ms) {
                worst_ms = saved_ms;
                diagnosis->misplacement =
                    (LensMisplacement){type, kind, fastest, n_ran[cell], n_placed[cell]};
            }
        }
    }
    return total_ms;
}

/* Removes the costs, then lets tasks go to any rank, then to any kind. Returns the replay that did
 * best. */
static LensReplay charge_scheduling(LensDiagnosis *diagnosis) {
    gboolean is_blind = diagnosis->history->evidence == LENS_EVIDENCE_NONE;
    LensReplay replay = {LENS_SCHEDULER_SAME_KIND, LENS_CAUSE_OVERHEAD, diagnosis->known,
                         diagnosis->normal};
    double listed_ms = charge_costs(diagnosis, &replay);
    charge(diagnosis, is_blind ? LENS_CAUSE_UNEXPLAINED : LENS_CAUSE_BACKLOG, listed_ms, INFINITY);
    if (diagnosis->trace->n_ranks > 1)
        charge(diagnosis, LENS_CAUSE_RANKS, replay.makespan_ms, INFINITY);
    if (!offers_choice(diagnosis->known))
        return replay;

    g_autofree guint32 *n_placed =
        g_new(guint32, (gsize)diagnosis->known->types->len * diagnosis->known->n_kinds);
    LensReplay pattern = replay;
    pattern.n_placed = n_placed;
    LensReplay placed = place_best(diagnosis->plan, pattern);
    double gain_ms = diagnosis->remaining_ms - placed.makespan_ms;
    gboolean is_misplaced = find_misplacement(diagnosis, n_placed) > fmax(0, gain_ms / 2);
    charge(diagnosis, is_misplaced ? LENS_CAUSE_PLACEMENT : LENS_CAUSE_KINDS, placed.makespan_ms,
           INFINITY);
    return placed.makespan_ms < replay.makespan_ms ? placed : replay;
}

static void charge_supply(LensDiagnosis *diagnosis, LensReplay pattern, double area_ms) {
    const LensPlan *plan = diagnosis->plan;
    double last_submit_ms = 0, longest_ms = 0, grain_ms = 0;
    for (guint32 i = 0; i < plan->set->n; i++)
        grain_ms = MAX(grain_ms, plan->speeds->normal_ms[i]);
    for (guint32 i = 0; i < plan->n_steps; i++)
        last_submit_ms = MAX(last_submit_ms, plan->steps[i].submit_ms);
    for (guint32 type = 0; type < diagnosis->known->types->len; type++) {
        guint fastest = lens_workload_best_kind(diagnosis->known, type, NULL);
        longest_ms = fmax(longest_ms, lens_workload_cost_ms(diagnosis->known, type, fastest));
    }

    const gboolean matters[LENS_N_CAUSES] = {
        [LENS_CAUSE_PACE] = last_submit_ms > NEGLIGIBLE * diagnosis->makespan_ms || plan->n_pauses,
        [LENS_CAUSE_PAUSES] = plan->n_pauses > 0 || plan->n_callbacks > 0,
        /* Independent tasks end within one task of the area bound, so only long ones need playing.
           Between kinds, no list scheduler shares them as well as the bound does. */
        [LENS_CAUSE_DEPENDENCIES] = plan->has_edges && diagnosis->known->n_kinds == 1 &&
                                    grain_ms > NEGLIGIBLE * diagnosis->makespan_ms,
    };
    LensReplay replays[LENS_N_CAUSES];
    guint n = 0;
    gboolean can_gain = diagnosis->remaining_ms - area_ms > NEGLIGIBLE * diagnosis->makespan_ms;
    for (pattern.removed = 0; pattern.removed < LENS_N_CAUSES; pattern.removed++)
        if (can_gain && matters[pattern.removed])
            replays[n++] = pattern;
    lens_replay_all(plan, replays, n);

    double independent_ms = fmax(area_ms, longest_ms);
    for (guint i = 0; i < n; i++) {
        if (replays[i].removed == LENS_CAUSE_DEPENDENCIES)
            independent_ms = replays[i].makespan_ms;
        else
            charge(diagnosis, replays[i].removed, replays[i].makespan_ms, INFINITY);
    }
    /* Graham's bound: a list scheduler idles no longer than the longest chain lasts. */
    if (plan->has_edges)
        charge(diagnosis, LENS_CAUSE_DEPENDENCIES, independent_ms, diagnosis->critical_path_ms);
}

void lens_diagnosis_attribute(LensDiagnosis *diagnosis, const LensWorkload *elsewhere,
                              double least_share) {
    diagnosis->known =
        lens_workload_borrow(diagnosis->normal, elsewhere, LENS_BORROW_UNSEEN_SPEEDS);
    diagnosis->remaining_ms = diagnosis->makespan_ms;
    double area_ms = lens_area_bound_ms(diagnosis->known, NULL);
    if (least_share == 0 || area_ms < (1 - least_share) * diagnosis->makespan_ms) {
        diagnosis->plan = lens_plan_new(diagnosis->history, diagnosis->set, diagnosis->speeds);
        charge_supply(diagnosis, charge_scheduling(diagnosis), area_ms);
    }
    charge(diagnosis, LENS_CAUSE_GRAIN, area_ms, INFINITY);
}

double lens_diagnosis_play_graph(const LensDiagnosis *diagnosis, const LensWorkload *workload) {
    LensReplay pattern = {
        .removed = LENS_CAUSE_PAUSES, workload, diagnosis->normal, NULL, INFINITY};
    return place_best(diagnosis->plan, pattern).makespan_ms;
}
