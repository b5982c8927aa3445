#include "analysis/diagnosis/plan.h"

#include "analysis/diagnosis/stamps.h"
#include "analysis/diagnosis/submitter.h"
#include "base/ordering.h"

/* A delay is a stall beyond this many usual ones, and half a millisecond. Where the runtime takes
 * much of the time, it is also where a thread is when the system preempts it, so time slices are
 * part of the price of small tasks. */
#define STALL_FACTOR 10
#define MIN_STALL_MS 0.5
#define TIME_SLICES_MS 25.0

/* A thread that does nothing but submit takes less than this many overheads for each task. */
#define FLAT_OUT 3

/* How much of the time between submissions is the price of having so many tasks. */
typedef enum {
    BLAME_NONE,
    BLAME_RUNTIME, /* what the thread spends inside the runtime */
    BLAME_ALL,     /* it submits about as fast as the runtime can take tasks */
} Blame;

typedef struct {
    LensPlan *plan;
    const LensHistory *history;
    const LensTrace *trace;
    LensSubmitters *submitters;
    LensTime origin;
    double tick_ms;
    gsize room; /* for steps */
    Blame blame;
    guint32 next_node, next_pause;
    guint32 *step_of_node, *step_of_pause;
    guint32 *pauses_by_end;
    guint32 *unawaited;      /* for each rank, the last task that no pause has waited for */
    guint32 *next_unawaited; /* and from each such step to the one before */
    GArray *awaited;         /* guint32: the steps that each pause waits for, pause after pause */
    LensStamps *ends;        /* whose items are nodes; NULL until it is needed */
} Builder;

static double to_ms(const Builder *builder, LensTime from, LensTime to) {
    return to > from ? (double)(to - from) * builder->tick_ms : 0;
}

static guint32 *nones_new(gsize n) {
    guint32 *indices = g_new(guint32, n + 1);
    memset(indices, 0xff, n * sizeof *indices);
    return indices;
}

static const LensPause *pause_at(const Builder *builder, guint32 index) {
    return &g_array_index(builder->submitters->pauses, LensPause, index);
}

static LensStamps *node_ends_new(const LensTaskGraph *graph) {
    g_autofree guint32 *node_of_task = g_new(guint32, graph->trace->tasks->len);
    for (guint32 node = 0; node < graph->n_nodes; node++)
        if (graph->nodes[node].task != LENS_NONE)
            node_of_task[graph->nodes[node].task] = node;
    LensStamps *ends = lens_stamps_new(graph->trace, LENS_STAMPS_TASK_ENDS);
    for (guint32 i = 0; i < graph->n_tasks; i++)
        ends->all[i].item = node_of_task[ends->all[i].item];
    return ends;
}

/* The last task to end on `rank` within a time, if it has a step yet; or LENS_NONE. */
static guint32 find_last_ended(Builder *builder, gint32 rank, LensTime after, LensTime until) {
    if (!builder->ends)
        builder->ends = node_ends_new(builder->history->graph);
    const LensStamp *end = lens_stamps_find(builder->ends, rank, after, until);
    return end && end->item >= builder->history->first_node && end->item < builder->next_node
               ? builder->step_of_node[end->item]
               : LENS_NONE;
}

static LensTime end_of(const Builder *builder, guint32 step) {
    return builder->history->graph->nodes[builder->plan->steps[step].node].end;
}

static guint32 add_step(Builder *builder, guint32 member, guint32 node) {
    builder->plan->steps[builder->plan->n_steps] = (LensStep){member, node, LENS_NONE};
    return builder->plan->n_steps++;
}

static void count_edge(Builder *builder, guint32 before, guint32 after) {
    lens_lists_count(&builder->plan->successors, before);
    builder->plan->steps[after].n_predecessors++;
}

/* Ties a step, which the application reached at `time`, to the pause before pause `next`. */
static void anchor_to_pause(Builder *builder, guint32 self, gint32 rank, guint32 next,
                            LensTime time) {
    LensStep *step = &builder->plan->steps[self];
    LensTime since = builder->origin;
    if (next > builder->submitters->of_rank[rank].first_pause)
        step->anchor = builder->step_of_pause[next - 1];
    if (step->anchor != LENS_NONE)
        since = pause_at(builder, next - 1)->end;
    step->submit_ms = to_ms(builder, since, time);
    if (builder->blame == BLAME_NONE || time <= since)
        return;
    double runtime_ms =
        builder->blame == BLAME_ALL
            ? step->submit_ms
            : to_ms(builder, lens_submitters_runtime_until(builder->submitters, rank, since),
                    lens_submitters_runtime_until(builder->submitters, rank, time));
    lens_sparse_set(&builder->plan->submit_runtime_ms, builder->room, self, runtime_ms);
}

/* What is submitted while the application's one thread waits comes from a task or its callback. */
static void anchor_task(Builder *builder, guint32 self, gint32 rank, LensTime submit) {
    LensStep *step = &builder->plan->steps[self];
    const LensSubmitter *submitter = &builder->submitters->of_rank[rank];
    guint32 next = lens_submitters_find_pause(builder->submitters, rank, submit);
    if (submitter->alone && next < submitter->end_pause && pause_at(builder, next)->start < submit)
        step->anchor = find_last_ended(builder, rank, pause_at(builder, next)->start, submit);
    if (step->anchor == LENS_NONE) {
        anchor_to_pause(builder, self, rank, next, submit);
        return;
    }
    step->submit_ms = to_ms(builder, end_of(builder, step->anchor), submit);
    builder->plan->n_callbacks++;
}

/* Returns when the task ended. */
static LensTime await(Builder *builder, guint32 task, guint32 pause) {
    g_array_append_val(builder->awaited, task);
    count_edge(builder, task, pause);
    return end_of(builder, task);
}

static void add_pause(Builder *builder, guint32 index) {
    const LensPause *pause = pause_at(builder, index);
    guint32 self = add_step(builder, LENS_NONE, LENS_NONE);
    anchor_to_pause(builder, self, pause->rank, index, pause->start);
    LensTime over = MAX(pause->start, builder->origin);
    if (pause->for_all) {
        for (guint32 task = builder->unawaited[pause->rank]; task != LENS_NONE;
             task = builder->next_unawaited[task]) {
            LensTime end = end_of(builder, task) <= pause->end ? await(builder, task, self) : over;
            over = MAX(over, end);
        }
        builder->unawaited[pause->rank] = LENS_NONE;
    } else {
        guint32 task = find_last_ended(builder, pause->rank, over, pause->end);
        if (task != LENS_NONE)
            over = await(builder, task, self);
    }
    lens_sparse_set(&builder->plan->wake_ms, builder->room, self, to_ms(builder, over, pause->end));
    builder->step_of_pause[index] = self;
    builder->plan->n_pauses++;
}

static void add_pauses_until(Builder *builder, LensTime time) {
    for (; builder->next_pause < builder->submitters->pauses->len; builder->next_pause++) {
        guint32 index = builder->pauses_by_end[builder->next_pause];
        if (pause_at(builder, index)->end > time)
            return;
        if (pause_at(builder, index)->end > builder->origin)
            add_pause(builder, index);
    }
}

static void add_node(Builder *builder, guint32 node, guint32 member) {
    const LensTaskGraph *graph = builder->history->graph;
    if (member != LENS_NONE)
        add_pauses_until(builder, graph->nodes[node].start);
    guint32 self = builder->step_of_node[node] = add_step(builder, member, node);
    LensTime earliest = builder->origin;
    for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        guint32 before = graph->before[edge];
        if (before < builder->history->first_node)
            earliest = MAX(earliest, graph->nodes[before].end);
        else
            count_edge(builder, builder->step_of_node[before], self);
    }
    builder->plan->has_edges |= builder->plan->steps[self].n_predecessors > 0;
    lens_sparse_set(&builder->plan->earliest_ms, builder->room, self,
                    to_ms(builder, builder->origin, earliest));
    if (member == LENS_NONE)
        return;
    gint32 rank = lens_trace_worker(builder->trace, graph->nodes[node].worker)->rank;
    anchor_task(builder, self, rank, builder->history->submit[node]);
    builder->next_unawaited[self] = builder->unawaited[rank];
    builder->unawaited[rank] = self;
}

/* Adds the edges that were counted. */
static void link_successors(Builder *builder) {
    LensPlan *plan = builder->plan;
    const LensTaskGraph *graph = builder->history->graph;
    const guint32 *awaited = (const guint32 *)builder->awaited->data;
    lens_lists_lay_out(&plan->successors);
    for (guint32 self = 0; self < plan->n_steps; self++) {
        guint32 node = plan->steps[self].node;
        if (node == LENS_NONE) {
            for (guint32 i = 0; i < plan->steps[self].n_predecessors; i++)
                lens_lists_add(&plan->successors, *awaited++, self);
            continue;
        }
        for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++)
            if (graph->before[edge] >= builder->history->first_node)
                lens_lists_add(&plan->successors, builder->step_of_node[graph->before[edge]], self);
    }
}

static void link_anchored(LensPlan *plan) {
    plan->anchored = lens_lists_make(plan->n_steps);
    for (guint32 step = 0; step < plan->n_steps; step++)
        if (plan->steps[step].anchor != LENS_NONE)
            lens_lists_count(&plan->anchored, plan->steps[step].anchor);
    lens_lists_lay_out(&plan->anchored);
    for (guint32 step = 0; step < plan->n_steps; step++)
        if (plan->steps[step].anchor != LENS_NONE)
            lens_lists_add(&plan->anchored, plan->steps[step].anchor, step);
}

static void weigh_overhead(Builder *builder) {
    LensPlan *plan = builder->plan;
    double overhead_ms = builder->history->median_overhead_ms;
    g_autofree double *durations_ms =
        g_memdup2(plan->set->duration_ms, plan->set->n * sizeof(double));
    plan->median_task_ms = lens_select_quantile(durations_ms, plan->set->n, 0.5);
    plan->has_small_tasks = overhead_ms > 0 && overhead_ms * 10 >= plan->median_task_ms;
    gboolean dominates = overhead_ms * 2 > plan->median_task_ms;
    plan->stall_ms = fmax(STALL_FACTOR * overhead_ms, dominates ? TIME_SLICES_MS : MIN_STALL_MS);
    double pace_ms = to_ms(builder, builder->origin, builder->history->last_submit) / plan->set->n;
    if (dominates)
        builder->blame = pace_ms < FLAT_OUT * overhead_ms ? BLAME_ALL : BLAME_RUNTIME;
}

static guint32 *order_pauses(const GArray *pauses) {
    guint32 *order = g_new(guint32, pauses->len);
    g_autofree guint64 *keys = g_new(guint64, pauses->len);
    for (guint i = 0; i < pauses->len; i++) {
        order[i] = i;
        keys[i] = lens_time_key(g_array_index(pauses, LensPause, i).end);
    }
    lens_order_by_keys(order, keys, pauses->len);
    return order;
}

static double *free_times_new(const Builder *builder) {
    const LensTaskGraph *graph = builder->history->graph;
    double *free_ms = g_new0(double, builder->trace->workers->len);
    for (guint32 node = 0; node < builder->history->first_node; node++) {
        if (graph->nodes[node].task != LENS_NONE) {
            const LensNode *task = &graph->nodes[node];
            free_ms[task->worker] = to_ms(builder, builder->origin, task->end);
        }
    }
    return free_ms;
}

static void add_steps(Builder *builder) {
    const LensHistory *history = builder->history;
    const GArray *pauses = builder->submitters->pauses;
    builder->step_of_node = g_new(guint32, history->end_node);
    builder->step_of_pause = nones_new(pauses->len);
    builder->pauses_by_end = order_pauses(pauses);
    builder->unawaited = nones_new(builder->trace->n_ranks);
    builder->next_unawaited = g_new(guint32, builder->room);
    builder->awaited = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 member = 0; builder->next_node < history->end_node; builder->next_node++)
        add_node(builder, builder->next_node,
                 history->graph->nodes[builder->next_node].task == LENS_NONE ? LENS_NONE
                                                                             : member++);
    link_successors(builder);

    g_free(builder->step_of_node);
    g_free(builder->step_of_pause);
    g_free(builder->pauses_by_end);
    g_free(builder->unawaited);
    g_free(builder->next_unawaited);
    g_array_unref(builder->awaited);
    g_clear_pointer(&builder->ends, lens_stamps_free);
}

LensPlan *lens_plan_new(const LensHistory *history, const LensTaskSet *set,
                        const LensSpeeds *speeds) {
    g_autoptr(LensSubmitters) submitters = lens_submitters_new(set->trace);
    gsize room = (gsize)history->end_node - history->first_node + submitters->pauses->len;
    LensPlan *plan = g_new(LensPlan, 1);
    *plan = (LensPlan){history, set, speeds, .steps = g_new(LensStep, room),
                       .successors = lens_lists_make(room)};
    Builder builder = {.plan = plan,
                       .history = history,
                       .trace = set->trace,
                       .submitters = submitters,
                       .origin = history->origin,
                       .tick_ms = lens_trace_to_ms(set->trace, 1),
                       .room = room,
                       .next_node = history->first_node};
    weigh_overhead(&builder);
    add_steps(&builder);
    if (plan->n_pauses || plan->n_callbacks)
        link_anchored(plan);
    plan->free_ms = free_times_new(&builder);
    return plan;
}

void lens_plan_free(LensPlan *plan) {
    g_free(plan->steps);
    lens_lists_clear(&plan->successors);
    lens_lists_clear(&plan->anchored);
    g_free(plan->submit_runtime_ms);
    g_free(plan->earliest_ms);
    g_free(plan->wake_ms);
    g_free(plan->free_ms);
    g_free(plan);
}
