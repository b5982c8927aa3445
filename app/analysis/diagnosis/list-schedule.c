/* A list scheduler, simulated event by event. */
#include "analysis/area-bound.h"
#include "analysis/diagnosis/heap.h"
#include "analysis/diagnosis/replay-costs.h"
#include "analysis/diagnosis/ticket-set.h"
#include "base/ordering.h"

/* Kinds whose costs are this close count as equally good. */
#define TIE 1.05

/* Workers that share a queue. Slots number the workers; the first are the trace's own. */
typedef struct {
    LensTicketSet queue;
    guint32 *step_of_ticket; /* NULL if any step may come here: a ticket is then its step */
    guint32 n_tickets, n_queued;
    guint32 n_workers, n_idle;
    guint32 *idle;             /* slots */
    double queued_ms, ends_ms; /* the work in the queue; the summed ends of what is running */
    double spare_ms;           /* what it may still take of tasks that have a choice of kinds */
    gboolean touched;
} Pool;

typedef struct {
    guint32 pool;
    guint32 place; /* among the pool's idle ones, or LENS_NONE */
} Slot;

typedef struct {
    const LensPlan *plan;
    const LensReplay *replay;
    gboolean moves_tasks; /* between kinds, which are then the pools */
    double prices[LENS_MAX_KINDS];
    guint16 *allowed; /* for each type */
    double now;
    LensHeap events; /* with no slot, a step is ready; else the slot is free and its step done */
    LensProgress *progress;

    /* The steps that wait only for a time, by that time. They may be all, and swell the heap. */
    guint32 *timed, n_timed, next_timed;

    Slot *slots;
    Pool *pools;
    guint32 n_slots, n_pools, n_touched;
    guint32 *touched, *idle, *step_of_ticket;
} Schedule;

/* Workers come by rank, so a rank's pools are found among the last few. */
static void assign_own_workers(Schedule *schedule) {
    const LensTaskSet *set = schedule->plan->set;
    gboolean by_rank = schedule->replay->scheduler == LENS_SCHEDULER_SAME_RANK;
    guint32 pool_of_kind[LENS_MAX_KINDS];
    for (guint32 i = 0; i < schedule->n_slots; i++) {
        if (i == 0 || (by_rank && lens_trace_worker(set->trace, i)->rank !=
                                      lens_trace_worker(set->trace, i - 1)->rank))
            memset(pool_of_kind, 0xff, sizeof pool_of_kind);
        guint32 *pool = &pool_of_kind[set->kind_of_worker[i]];
        if (*pool == LENS_NONE)
            *pool = schedule->n_pools++;
        schedule->slots[i] = (Slot){*pool, LENS_NONE};
    }
}

/* The workload may have fewer workers of a kind than the trace, or more. */
static void assign_workload(Schedule *schedule, guint32 n_own) {
    const LensWorkload *workload = schedule->replay->workload;
    guint32 left[LENS_MAX_KINDS];
    memcpy(left, workload->n_workers, sizeof left);
    for (guint32 i = 0; i < n_own; i++) {
        guint kind = schedule->plan->set->kind_of_worker[i];
        schedule->slots[i] = (Slot){left[kind] ? kind : LENS_NONE, LENS_NONE};
        left[kind] -= left[kind] > 0;
    }
    schedule->n_pools = workload->n_kinds;
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        for (; left[kind]; left[kind]--)
            schedule->slots[schedule->n_slots++] = (Slot){kind, LENS_NONE};
}

static void hire_workers(Schedule *schedule) {
    guint32 n_own = schedule->n_slots = schedule->plan->set->trace->workers->len;
    gsize room = n_own;
    for (guint kind = 0; schedule->moves_tasks && kind < schedule->replay->workload->n_kinds;
         kind++)
        room += schedule->replay->workload->n_workers[kind];
    schedule->slots = g_new(Slot, room);
    if (schedule->moves_tasks)
        assign_workload(schedule, n_own);
    else
        assign_own_workers(schedule);

    schedule->pools = g_new0(Pool, schedule->n_pools);
    schedule->touched = g_new(guint32, schedule->n_pools);
    guint32 *idle = schedule->idle = g_new(guint32, room);
    for (guint32 slot = 0; slot < schedule->n_slots; slot++) {
        if (schedule->slots[slot].pool == LENS_NONE)
            continue;
        Pool *pool = &schedule->pools[schedule->slots[slot].pool];
        double free_ms = slot < n_own ? schedule->plan->free_ms[slot] : 0;
        pool->n_workers++;
        pool->ends_ms += free_ms;
        lens_heap_push(&schedule->events, (LensHeapEntry){free_ms, LENS_NONE, slot});
    }
    for (guint32 i = 0; i < schedule->n_pools; idle += schedule->pools[i++].n_workers)
        schedule->pools[i].idle = idle;
}

static inline Pool *touch(Schedule *schedule, guint32 index) {
    Pool *pool = &schedule->pools[index];
    if (!pool->touched)
        schedule->touched[schedule->n_touched++] = index;
    pool->touched = TRUE;
    return pool;
}

/* A task keeps its length relative to the mean of its like. */
static inline double cost_on_kind(const Schedule *schedule, guint32 member, guint kind) {
    const LensTaskSet *set = schedule->plan->set;
    double mean = schedule->replay->normal->mean_ms[lens_task_set_cell(set, member)];
    double cost = lens_workload_cost_ms(schedule->replay->workload, set->type[member], kind);
    return mean > 0 && isfinite(cost) ? cost * schedule->plan->speeds->normal_ms[member] / mean
                                      : cost;
}

/* The kinds that the scheduler allows a type, as bits. */
static guint allowed_kinds(const Schedule *schedule, guint32 type) {
    const LensWorkload *workload = schedule->replay->workload;
    const double *prices = schedule->prices;
    guint best = lens_workload_best_kind(workload, type, prices), allowed = 1U << best;
    double limit = TIE * prices[best] * lens_workload_cost_ms(workload, type, best);
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        allowed |= (guint)(prices[kind] * lens_workload_cost_ms(workload, type, kind) <= limit)
                   << kind;
    return allowed;
}

/* Following the area bound, a kind keeps room for the tasks that only it should run. */
static void set_policy(Schedule *schedule) {
    const LensWorkload *workload = schedule->replay->workload;
    LensScheduler scheduler = schedule->replay->scheduler;
    /* With no price on any kind, all that can run a task tie. */
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        schedule->prices[kind] = scheduler == LENS_SCHEDULER_FASTEST;
    double bound_ms = scheduler == LENS_SCHEDULER_CHEAPEST
                          ? lens_area_bound_ms(workload, schedule->prices)
                          : INFINITY;
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        schedule->pools[kind].spare_ms = bound_ms * workload->n_workers[kind];
    schedule->allowed = g_new(guint16, workload->types->len);
    for (guint32 type = 0; type < workload->types->len; type++) {
        guint allowed = schedule->allowed[type] = allowed_kinds(schedule, type);
        guint kind = __builtin_ctz(allowed);
        if (allowed == 1U << kind)
            schedule->pools[kind].spare_ms -= lens_workload_type(workload, type)->count *
                                              lens_workload_cost_ms(workload, type, kind);
    }
}

/* The allowed kind that is expected to finish the task first; one with room for it, if there is
 * one. */
static guint choose_kind(Schedule *schedule, guint32 member) {
    guint allowed = schedule->allowed[schedule->plan->set->type[member]];
    guint best = __builtin_ctz(allowed);
    if (allowed == 1U << best)
        return best;
    double earliest = INFINITY;
    gboolean found_room = FALSE;
    for (guint kind = best; allowed >> kind; kind++) {
        if (!(allowed >> kind & 1))
            continue;
        const Pool *pool = &schedule->pools[kind];
        double end = cost_on_kind(schedule, member, kind);
        gboolean has_room = pool->spare_ms >= end / 2;
        if (pool->n_queued >= pool->n_idle) {
            double running_ms = pool->ends_ms - schedule->now * (pool->n_workers - pool->n_idle);
            end += (running_ms + pool->queued_ms) / pool->n_workers;
        }
        if (has_room > found_room || (has_room == found_room && end < earliest)) {
            found_room = has_room;
            earliest = end;
            best = kind;
        }
    }
    schedule->pools[best].spare_ms -= cost_on_kind(schedule, member, best);
    return best;
}

static inline guint32 own_pool(const Schedule *schedule, guint32 member) {
    return schedule->n_pools == 1 ? 0 : schedule->slots[schedule->plan->set->worker[member]].pool;
}

static inline void enqueue(Schedule *schedule, guint32 step) {
    guint32 member = schedule->plan->steps[step].member;
    guint32 index =
        schedule->moves_tasks ? choose_kind(schedule, member) : own_pool(schedule, member);
    Pool *pool = touch(schedule, index);
    if (schedule->moves_tasks)
        pool->queued_ms += cost_on_kind(schedule, member, index);
    lens_ticket_set_add(&pool->queue, schedule->progress[step].ticket);
    pool->n_queued++;
}

/* Nothing holds a step back any more. FALSE if it must wait for its time all the same. */
static inline gboolean release(Schedule *schedule, guint32 step) {
    LensProgress *progress = &schedule->progress[step];
    progress->time_ms += lens_cost_of_release(schedule->plan, step, schedule->replay->removed);
    if (schedule->plan->steps[step].member == LENS_NONE || progress->time_ms > schedule->now)
        return FALSE;
    enqueue(schedule, step);
    return TRUE;
}

static inline void satisfy(Schedule *schedule, guint32 step, double time_ms) {
    LensProgress *progress = &schedule->progress[step];
    progress->time_ms = MAX(progress->time_ms, time_ms);
    if (--progress->n_pending == 0 && !release(schedule, step))
        lens_heap_push(&schedule->events, (LensHeapEntry){progress->time_ms, step, LENS_NONE});
}

static void finish(Schedule *schedule, guint32 step) {
    const LensPlan *plan = schedule->plan;
    LensCause removed = schedule->replay->removed;
    if (removed >= LENS_CAUSE_DEPENDENCIES)
        return;
    const LensLists *edges = &plan->successors;
    for (guint32 i = edges->first[step], end = edges->first[step + 1]; i < end; i++)
        satisfy(schedule, edges->items[i], schedule->now);
    edges = &plan->anchored;
    if (removed >= LENS_CAUSE_PAUSES || !edges->first)
        return;
    for (guint32 i = edges->first[step], end = edges->first[step + 1]; i < end; i++)
        satisfy(schedule, edges->items[i],
                schedule->now + lens_cost_of_submission(plan, edges->items[i], removed));
}

/* Starts the pool's first task, on the worker that really ran it if that is idle. */
static double start_task(Schedule *schedule, guint32 pool_index) {
    const LensPlan *plan = schedule->plan;
    const LensReplay *replay = schedule->replay;
    Pool *pool = &schedule->pools[pool_index];
    guint32 ticket = lens_ticket_set_pop(&pool->queue);
    guint32 step = pool->step_of_ticket ? pool->step_of_ticket[ticket] : ticket;
    guint32 member = plan->steps[step].member, slot = plan->set->worker[member];
    pool->n_queued--;
    guint32 last = pool->idle[--pool->n_idle];
    if (schedule->slots[slot].pool != pool_index || schedule->slots[slot].place == LENS_NONE)
        slot = last;
    schedule->slots[last].place = schedule->slots[slot].place;
    pool->idle[schedule->slots[last].place] = last;
    schedule->slots[slot].place = LENS_NONE;

    double cost_ms = schedule->moves_tasks
                         ? cost_on_kind(schedule, member, pool_index)
                         : lens_cost_of_task(plan, &plan->steps[step], replay->removed, slot);
    if (replay->n_placed) {
        gsize cell = lens_workload_cell(replay->workload, plan->set->type[member], pool_index);
        replay->n_placed[cell]++;
    }
    /* They will be needed when it ends, some events from now. */
    for (guint32 i = plan->successors.first[step]; i < plan->successors.first[step + 1]; i++) {
        __builtin_prefetch(&schedule->progress[plan->successors.items[i]]);
        __builtin_prefetch(&plan->steps[plan->successors.items[i]]);
    }
    double end_ms = schedule->now + cost_ms;
    pool->queued_ms -= cost_ms;
    pool->ends_ms += end_ms;
    lens_heap_push(&schedule->events, (LensHeapEntry){end_ms, step, slot});
    return end_ms;
}

static void handle(Schedule *schedule, LensHeapEntry event) {
    if (event.slot != LENS_NONE) {
        Pool *pool = touch(schedule, schedule->slots[event.slot].pool);
        schedule->slots[event.slot].place = pool->n_idle;
        pool->idle[pool->n_idle++] = event.slot;
        pool->ends_ms -= event.key;
    } else if (schedule->plan->steps[event.step].member != LENS_NONE) {
        enqueue(schedule, event.step);
        return;
    }
    if (event.step != LENS_NONE)
        finish(schedule, event.step);
}

/* Gives each pool a ticket for every task that may come to it. */
static void open_queues(Schedule *schedule) {
    const LensPlan *plan = schedule->plan;
    if (schedule->moves_tasks || schedule->n_pools == 1) {
        for (guint32 i = 0; i < schedule->n_pools; i++)
            schedule->pools[i].queue = lens_ticket_set_make(plan->n_steps);
        return;
    }
    for (guint32 member = 0; member < plan->set->n; member++)
        schedule->pools[own_pool(schedule, member)].n_tickets++;
    guint32 *steps = schedule->step_of_ticket = g_new(guint32, plan->set->n + 1);
    for (guint32 i = 0; i < schedule->n_pools; i++) {
        Pool *pool = &schedule->pools[i];
        pool->queue = lens_ticket_set_make(pool->n_tickets);
        pool->step_of_ticket = steps;
        steps += pool->n_tickets;
        pool->n_tickets = 0;
    }
}

/* A pool's tickets are in the order of the steps. */
static guint32 give_ticket(Schedule *schedule, guint32 step) {
    guint32 member = schedule->plan->steps[step].member;
    if (!schedule->step_of_ticket || member == LENS_NONE)
        return step;
    Pool *pool = &schedule->pools[own_pool(schedule, member)];
    pool->step_of_ticket[pool->n_tickets] = step;
    return pool->n_tickets++;
}

static void start_steps(Schedule *schedule) {
    const LensPlan *plan = schedule->plan;
    LensCause removed = schedule->replay->removed;
    gboolean depends = removed < LENS_CAUSE_DEPENDENCIES;
    schedule->timed = g_new(guint32, plan->n_steps);
    g_autofree guint64 *keys = g_new(guint64, plan->n_steps);
    for (guint32 i = 0; i < plan->n_steps; i++) {
        const LensStep *step = &plan->steps[i];
        LensProgress *progress = &schedule->progress[i];
        *progress = (LensProgress){depends ? lens_sparse_get(plan->earliest_ms, i) : 0,
                                   depends ? step->n_predecessors : 0, give_ticket(schedule, i)};
        if (step->anchor == LENS_NONE)
            progress->time_ms = MAX(progress->time_ms, lens_cost_of_submission(plan, i, removed));
        else if (removed < LENS_CAUSE_PAUSES)
            progress->n_pending++;
        if (!progress->n_pending && !release(schedule, i)) {
            keys[schedule->n_timed] = lens_real_key(progress->time_ms);
            schedule->timed[schedule->n_timed++] = i;
        }
    }
    lens_order_by_keys(schedule->timed, keys, schedule->n_timed);
}

static inline double next_timed_ms(const Schedule *schedule) {
    return schedule->next_timed < schedule->n_timed
               ? schedule->progress[schedule->timed[schedule->next_timed]].time_ms
               : INFINITY;
}

static inline double next_event_ms(const Schedule *schedule) {
    return schedule->events.count ? schedule->events.entries->key : INFINITY;
}

static void handle_due(Schedule *schedule) {
    while (next_timed_ms(schedule) <= schedule->now)
        handle(schedule, (LensHeapEntry){0, schedule->timed[schedule->next_timed++], LENS_NONE});
    while (next_event_ms(schedule) <= schedule->now)
        handle(schedule, lens_heap_pop(&schedule->events));
}

double lens_list_schedule(const LensPlan *plan, const LensReplay *replay, LensProgress *progress) {
    Schedule schedule = {plan, replay, replay->scheduler >= LENS_SCHEDULER_EARLIEST,
                         .progress = progress};
    hire_workers(&schedule);
    open_queues(&schedule);
    if (schedule.moves_tasks)
        set_policy(&schedule);
    handle_due(&schedule);
    start_steps(&schedule);

    double makespan_ms = 0;
    while (schedule.now < INFINITY) {
        handle_due(&schedule);
        while (schedule.n_touched) {
            guint32 index = schedule.touched[--schedule.n_touched];
            Pool *pool = &schedule.pools[index];
            pool->touched = FALSE;
            while (pool->n_idle && pool->n_queued) {
                double end_ms = start_task(&schedule, index);
                makespan_ms = MAX(makespan_ms, end_ms);
            }
        }
        schedule.now = MIN(next_event_ms(&schedule), next_timed_ms(&schedule));
    }

    for (guint32 i = 0; i < schedule.n_pools; i++)
        g_free(schedule.pools[i].queue.levels[0]);
    g_free(schedule.events.entries);
    g_free(schedule.timed);
    g_free(schedule.slots);
    g_free(schedule.pools);
    g_free(schedule.touched);
    g_free(schedule.idle);
    g_free(schedule.step_of_ticket);
    g_free(schedule.allowed);
    return makespan_ms;
}
