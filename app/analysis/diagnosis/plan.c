#include "analysis/diagnosis/plan.h"

#include "analysis/diagnosis/stamps.h"
#include "analysis/diagnosis/submitter.h"
#include "analysis/ordering.h"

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
    guint32 first_node;
    Blame blame;
    guint32 *step_of_node, *step_of_task, *step_of_pause;
    guint32 *pauses_by_end, next_pause;
    guint32 *unawaited;      /* for each rank, the last task that no pause has waited for */
    guint32 *next_unawaited; /* and from each such step to the one before */
    GArray *ends;            /* LensStamp; NULL until it is needed */
    LensDependency *edges;   /* between steps */
    gsize n_edges;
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

static void add_edge(Builder *builder, guint32 before, guint32 after) {
    builder->edges[builder->n_edges++] = (LensDependency){before, after};
}

/* The step of the last task to end on `rank` within a time, or LENS_NONE. */
static guint32 find_last_ended(Builder *builder, gint32 rank, LensTime after, LensTime until) {
    if (!builder->ends)
        builder->ends = lens_stamps_of_task_ends(builder->trace);
    const LensStamp *end = lens_stamps_find(builder->ends, rank, after, until);
    return end ? builder->step_of_task[end->item] : LENS_NONE;
}

static LensTime end_of(const Builder *builder, guint32 step) {
    return builder->history->waits[builder->plan->steps[step].node].end;
}

/* Ties a step, which the application reached at `time`, to the pause before pause `next`. */
static void anchor_to_pause(Builder *builder, LensStep *step, gint32 rank, guint32 next,
                            LensTime time) {
    LensTime since = builder->origin;
    if (next > builder->submitters->of_rank[rank].first_pause)
        step->anchor = builder->step_of_pause[next - 1];
    if (step->anchor != LENS_NONE)
        since = pause_at(builder, next - 1)->end;
    step->submit_ms = to_ms(builder, since, time);
    if (builder->blame == BLAME_ALL)
        step->submit_runtime_ms = step->submit_ms;
    else if (builder->blame == BLAME_RUNTIME && time > since)
        step->submit_runtime_ms =
            to_ms(builder, lens_submitters_runtime_until(builder->submitters, rank, since),
                  lens_submitters_runtime_until(builder->submitters, rank, time));
}

/* What is submitted while the application's one thread waits comes from a task or its callback. */
static void anchor_task(Builder *builder, LensStep *step, gint32 rank, LensTime submit) {
    const LensSubmitter *submitter = &builder->submitters->of_rank[rank];
    guint32 next = lens_submitters_find_pause(builder->submitters, rank, submit);
    if (submitter->alone && next < submitter->end_pause && pause_at(builder, next)->start < submit)
        step->anchor = find_last_ended(builder, rank, pause_at(builder, next)->start, submit);
    if (step->anchor == LENS_NONE) {
        anchor_to_pause(builder, step, rank, next, submit);
        return;
    }
    step->submit_ms = to_ms(builder, end_of(builder, step->anchor), submit);
    builder->plan->n_callbacks++;
}

static void add_pause(Builder *builder, guint32 index) {
    const LensPause *pause = pause_at(builder, index);
    guint32 self = builder->plan->n_steps++;
    LensStep *step = &builder->plan->steps[self];
    *step = (LensStep){LENS_NONE, LENS_NONE, LENS_NONE};
    anchor_to_pause(builder, step, pause->rank, index, pause->start);
    LensTime over = MAX(pause->start, builder->origin);
    if (pause->for_all) {
        for (guint32 task = builder->unawaited[pause->rank]; task != LENS_NONE;
             task = builder->next_unawaited[task]) {
            if (end_of(builder, task) <= pause->end) {
                add_edge(builder, task, self);
                over = MAX(over, end_of(builder, task));
            }
        }
        builder->unawaited[pause->rank] = LENS_NONE;
    } else {
        guint32 task = find_last_ended(builder, pause->rank, over, pause->end);
        if (task != LENS_NONE) {
            add_edge(builder, task, self);
            over = end_of(builder, task);
        }
    }
    step->release_ms = to_ms(builder, over, pause->end);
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

/* The runtime's time between `from` and the task's start. Idle time counts, as a worker that was
 * slow to wake, unless nothing shows that the task was there to be run. */
static double overhead_since(const Builder *builder, const LensWait *wait, LensTime from,
                             LensTime start) {
    LensTime idle = builder->history->evidence == LENS_EVIDENCE_NONE ? wait->idle : 0;
    return to_ms(builder, MAX(from, builder->origin), start - wait->data - idle);
}

static void add_costs(Builder *builder, LensStep *step, const LensWait *wait,
                      const LensNode *task) {
    LensTime origin = builder->origin;
    step->message_ms = to_ms(builder, MAX(wait->free, origin), wait->arrived);
    step->release_ms = to_ms(builder, MAX(wait->arrived, origin), wait->ready);
    step->data_ms = to_ms(builder, MAX(task->start - wait->data, origin), task->start);
    step->overhead_ms = overhead_since(builder, wait, wait->taken, task->start);
}

static void add_node(Builder *builder, guint32 node, guint32 member) {
    const LensTaskGraph *graph = builder->history->graph;
    const LensNode *task = member == LENS_NONE ? NULL : &graph->nodes[node];
    if (task)
        add_pauses_until(builder, task->start);
    guint32 self = builder->step_of_node[node] = builder->plan->n_steps++;
    LensStep *step = &builder->plan->steps[self];
    *step = (LensStep){member, node, LENS_NONE};
    LensTime earliest = builder->origin;
    for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        guint32 before = graph->before[edge];
        if (before < builder->first_node) {
            earliest = MAX(earliest, builder->history->waits[before].end);
        } else {
            add_edge(builder, builder->step_of_node[before], self);
            builder->plan->has_edges = TRUE;
        }
    }
    step->earliest_ms = to_ms(builder, builder->origin, earliest);
    if (!task)
        return;
    gint32 rank = lens_trace_worker(builder->trace, task->worker)->rank;
    anchor_task(builder, step, rank, builder->history->waits[node].submit);
    add_costs(builder, step, &builder->history->waits[node], task);
    builder->step_of_task[graph->nodes[node].task] = self;
    builder->next_unawaited[self] = builder->unawaited[rank];
    builder->unawaited[rank] = self;
}

static LensEdges index_edges(const LensDependency *pairs, gsize n, guint32 n_steps) {
    LensEdges edges = {g_new0(guint32, (gsize)n_steps + 2), g_new(guint32, n)};
    for (guint i = 0; i < n; i++)
        edges.first[pairs[i].before + 2]++;
    for (guint32 step = 0; step < n_steps; step++)
        edges.first[step + 2] += edges.first[step + 1];
    for (guint i = 0; i < n; i++) {
        const LensDependency *pair = &pairs[i];
        edges.to[edges.first[pair->before + 1]++] = pair->after;
    }
    return edges;
}

static void link_steps(Builder *builder) {
    LensPlan *plan = builder->plan;
    plan->successors = index_edges(builder->edges, builder->n_edges, plan->n_steps);
    plan->n_predecessors = g_new0(guint32, plan->n_steps);
    for (guint i = 0; i < builder->n_edges; i++)
        plan->n_predecessors[plan->successors.to[i]]++;
    builder->n_edges = 0;
    for (guint32 step = 0; step < plan->n_steps; step++)
        if (plan->steps[step].anchor != LENS_NONE)
            add_edge(builder, plan->steps[step].anchor, step);
    plan->anchored = index_edges(builder->edges, builder->n_edges, plan->n_steps);
}

static void weigh_overhead(Builder *builder, guint32 end_node) {
    LensPlan *plan = builder->plan;
    const LensTaskGraph *graph = builder->history->graph;
    guint32 n = 0;
    LensTime last_submit = builder->origin;
    g_autofree double *values = g_new(double, plan->set->n);
    for (guint32 node = builder->first_node; node < end_node; node++) {
        if (graph->nodes[node].task == LENS_NONE)
            continue;
        /* Its release delayed it only if its worker was not busy anyway. */
        const LensWait *wait = &builder->history->waits[node];
        last_submit = MAX(last_submit, wait->submit);
        values[n++] =
            overhead_since(builder, wait, wait->taken > wait->ready ? wait->taken : wait->arrived,
                           graph->nodes[node].start);
    }
    plan->median_overhead_ms = lens_select_quantile(values, n, 0.5);
    memcpy(values, plan->set->duration_ms, n * sizeof *values);
    plan->median_task_ms = lens_select_quantile(values, n, 0.5);
    plan->has_small_tasks =
        plan->median_overhead_ms > 0 && plan->median_overhead_ms * 10 >= plan->median_task_ms;
    gboolean dominates = plan->median_overhead_ms * 2 > plan->median_task_ms;
    plan->stall_ms =
        fmax(STALL_FACTOR * plan->median_overhead_ms, dominates ? TIME_SLICES_MS : MIN_STALL_MS);
    double pace_ms = to_ms(builder, builder->origin, last_submit) / n;
    if (dominates)
        builder->blame = pace_ms < FLAT_OUT * plan->median_overhead_ms ? BLAME_ALL : BLAME_RUNTIME;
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
    for (guint32 node = 0; node < builder->first_node; node++) {
        if (graph->nodes[node].task != LENS_NONE) {
            const LensNode *task = &graph->nodes[node];
            free_ms[task->worker] = to_ms(builder, builder->origin, task->end);
        }
    }
    return free_ms;
}

LensPlan *lens_plan_new(const LensHistory *history, const LensTaskSet *set,
                        const LensSpeeds *speeds) {
    const LensTrace *trace = history->trace;
    guint32 first, end;
    LensTime last_start = lens_trace_task(trace, set->task[set->n - 1])->start;
    lens_task_graph_find(history->graph, (LensTimeRange){set->span.start, last_start}, &first,
                         &end);
    g_autoptr(LensSubmitters) submitters = lens_submitters_new(trace);
    gsize room = (gsize)end - first + submitters->pauses->len;

    LensPlan *plan = g_new(LensPlan, 1);
    *plan = (LensPlan){set, speeds, .steps = g_new(LensStep, room)};
    g_autofree guint32 *step_of_node = g_new(guint32, end);
    g_autofree guint32 *step_of_task = nones_new(trace->tasks->len);
    g_autofree guint32 *step_of_pause = nones_new(submitters->pauses->len);
    g_autofree guint32 *pauses_by_end = order_pauses(submitters->pauses);
    g_autofree guint32 *unawaited = nones_new(trace->n_ranks);
    g_autofree guint32 *next_unawaited = g_new(guint32, room);
    /* Pauses add an edge for each task at most, or one each; so do the anchors afterwards. */
    g_autofree LensDependency *edges = g_new(LensDependency, history->graph->first[end] + room);
    Builder builder = {plan,
                       history,
                       trace,
                       submitters,
                       set->span.start,
                       lens_trace_to_ms(trace, 1),
                       first,
                       BLAME_NONE,
                       step_of_node,
                       step_of_task,
                       step_of_pause,
                       pauses_by_end,
                       0,
                       unawaited,
                       next_unawaited,
                       NULL,
                       edges};
    weigh_overhead(&builder, end);
    for (guint32 node = first, member = 0; node < end; node++)
        add_node(&builder, node,
                 history->graph->nodes[node].task == LENS_NONE ? LENS_NONE : member++);
    link_steps(&builder);
    plan->free_ms = free_times_new(&builder);
    g_clear_pointer(&builder.ends, g_array_unref);
    return plan;
}

void lens_plan_free(LensPlan *plan) {
    g_free(plan->steps);
    g_free(plan->successors.first);
    g_free(plan->successors.to);
    g_free(plan->anchored.first);
    g_free(plan->anchored.to);
    g_free(plan->n_predecessors);
    g_free(plan->free_ms);
    g_free(plan);
}
