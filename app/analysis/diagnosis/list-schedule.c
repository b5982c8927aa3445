/* A list scheduler, simulated event by event. */
#include "analysis/area-bound.h"
#include "analysis/diagnosis/heap.h"
#include "analysis/diagnosis/replay-costs.h"
#include "analysis/diagnosis/ticket-set.h"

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

/* What releasing a step needs, gathered so that it costs one cache miss. */
typedef struct {
    double free_ms; /* when what it has been waiting for ends */
    double release_ms;
    guint32 n_pending;
    guint32 member;
    guint32 pool, ticket; /* unless tasks move; a pool's tickets are in the order of the steps */
} Progress;

typedef struct {
    const LensPlan *plan;
    const LensReplay *replay;
    gboolean moves_tasks; /* between kinds, which are then the pools */
    double prices[LENS_MAX_KINDS];
    guint16 *allowed; /* for each type */
    double now;
    LensHeap
        events; /* a step is ready if it has no slot; else the slot is free, and its step done */
    Progress *progress;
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
        guint kind = g_bit_nth_lsf(allowed, -1);
        if (allowed == 1U << kind)
            schedule->pools[kind].spare_ms -= lens_workload_type(workload, type)->count *
                                              lens_workload_cost_ms(workload, type, kind);
    }
}

/* The allowed kind that is expected to finish the task first; one with room for it, if there is
 * one. */
static guint choose_kind(Schedule *schedule, guint32 member) {
    guint allowed = schedule->allowed[schedule->plan->set->type[member]];
    guint best = g_bit_nth_lsf(allowed, -1);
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

static void enqueue(Schedule *schedule, const Progress *task) {
    guint32 index = schedule->moves_tasks ? choose_kind(schedule, task->member) : task->pool;
    Pool *pool = touch(schedule, index);
    if (schedule->moves_tasks)
        pool->queued_ms += cost_on_kind(schedule, task->member, index);
    lens_ticket_set_add(&pool->queue, task->ticket);
    pool->n_queued++;
}

static inline void release(Schedule *schedule, guint32 index) {
    const Progress *progress = &schedule->progress[index];
    double ready_ms = progress->free_ms + progress->release_ms;
    if (progress->member != LENS_NONE && ready_ms <= schedule->now)
        enqueue(schedule, progress);
    else
        lens_heap_push(&schedule->events, (LensHeapEntry){ready_ms, index, LENS_NONE});
}

static inline void satisfy(Schedule *schedule, guint32 step, double time_ms) {
    Progress *progress = &schedule->progress[step];
    progress->free_ms = MAX(progress->free_ms, time_ms);
    if (--progress->n_pending == 0)
        release(schedule, step);
}

static void finish(Schedule *schedule, guint32 step) {
    const LensPlan *plan = schedule->plan;
    LensCause removed = schedule->replay->removed;
    const LensEdges *edges = &plan->successors;
    for (guint32 i = edges->first[step];
         removed < LENS_CAUSE_DEPENDENCIES && i < edges->first[step + 1]; i++)
        satisfy(schedule, edges->to[i], schedule->now);
    edges = &plan->anchored;
    for (guint32 i = edges->first[step]; removed < LENS_CAUSE_PAUSES && i < edges->first[step + 1];
         i++)
        satisfy(schedule, edges->to[i],
                schedule->now + lens_cost_of_submission(&plan->steps[edges->to[i]], removed));
}

/* Starts the pool's first task, on the worker that really ran it if that is idle. */
static double start_task(Schedule *schedule, guint32 pool_index) {
    const LensPlan *plan = schedule->plan;
    const LensReplay *replay = schedule->replay;
    Pool *pool = &schedule->pools[pool_index];
    guint32 ticket = lens_ticket_set_pop(&pool->queue);
    guint32 step = pool->step_of_ticket ? pool->step_of_ticket[ticket] : ticket;
    guint32 member = schedule->progress[step].member, slot = plan->set->worker[member];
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
    if (replay->n_placed)
        replay
            ->n_placed[lens_workload_cell(replay->workload, plan->set->type[member], pool_index)]++;
    /* They will be needed when it ends, some events from now. */
    for (guint32 i = plan->successors.first[step]; i < plan->successors.first[step + 1]; i++)
        __builtin_prefetch(&schedule->progress[plan->successors.to[i]]);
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
    } else if (schedule->progress[event.step].member != LENS_NONE) {
        enqueue(schedule, &schedule->progress[event.step]);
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
        schedule->pools[schedule->slots[plan->set->worker[member]].pool].n_tickets++;
    guint32 *steps = schedule->step_of_ticket = g_new(guint32, plan->set->n + 1);
    for (guint32 i = 0; i < schedule->n_pools; i++) {
        Pool *pool = &schedule->pools[i];
        pool->queue = lens_ticket_set_make(pool->n_tickets);
        pool->step_of_ticket = steps;
        steps += pool->n_tickets;
        pool->n_tickets = 0;
    }
}

static void give_ticket(Schedule *schedule, Progress *task, guint32 step) {
    task->pool = schedule->slots[schedule->plan->set->worker[task->member]].pool;
    Pool *pool = &schedule->pools[task->pool];
    task->ticket = pool->n_tickets++;
    pool->step_of_ticket[task->ticket] = step;
}

static void start_steps(Schedule *schedule) {
    const LensPlan *plan = schedule->plan;
    LensCause removed = schedule->replay->removed;
    schedule->progress = g_new(Progress, plan->n_steps);
    for (guint32 i = 0; i < plan->n_steps; i++) {
        const LensStep *step = &plan->steps[i];
        Progress *progress = &schedule->progress[i];
        gboolean depends = removed < LENS_CAUSE_DEPENDENCIES;
        *progress = (Progress){depends ? step->earliest_ms : 0,
                               lens_cost_of_release(plan, step, removed),
                               depends ? plan->n_predecessors[i] : 0,
                               step->member,
                               0,
                               i};
        if (schedule->step_of_ticket && step->member != LENS_NONE)
            give_ticket(schedule, progress, i);
        if (step->anchor == LENS_NONE)
            progress->free_ms = MAX(progress->free_ms, lens_cost_of_submission(step, removed));
        else if (removed < LENS_CAUSE_PAUSES)
            progress->n_pending++;
        if (!progress->n_pending)
            release(schedule, i);
    }
}

double lens_list_schedule(const LensPlan *plan, const LensReplay *replay) {
    Schedule schedule = {plan, replay, replay->scheduler >= LENS_SCHEDULER_EARLIEST};
    hire_workers(&schedule);
    open_queues(&schedule);
    if (schedule.moves_tasks)
        set_policy(&schedule);
    while (schedule.events.count && schedule.events.entries->key <= 0)
        handle(&schedule, lens_heap_pop(&schedule.events));
    start_steps(&schedule);

    double makespan_ms = 0;
    for (;;) {
        while (schedule.events.count && schedule.events.entries->key <= schedule.now)
            handle(&schedule, lens_heap_pop(&schedule.events));
        while (schedule.n_touched) {
            guint32 index = schedule.touched[--schedule.n_touched];
            Pool *pool = &schedule.pools[index];
            pool->touched = FALSE;
            while (pool->n_idle && pool->n_queued) {
                double end_ms = start_task(&schedule, index);
                makespan_ms = MAX(makespan_ms, end_ms);
            }
        }
        if (!schedule.events.count)
            break;
        schedule.now = schedule.events.entries->key;
    }

    for (guint32 i = 0; i < schedule.n_pools; i++)
        g_free(schedule.pools[i].queue.levels[0]);
    g_free(schedule.events.entries);
    g_free(schedule.progress);
    g_free(schedule.slots);
    g_free(schedule.pools);
    g_free(schedule.touched);
    g_free(schedule.idle);
    g_free(schedule.step_of_ticket);
    g_free(schedule.allowed);
    return makespan_ms;
}
