#include "analysis/diagnosis/history.h"

#include "analysis/diagnosis/stamps.h"
#include "base/ordering.h"

/* The times are in this order, and none precedes the start of the trace's first task. */
typedef struct {
    LensTime submit;
    LensTime free;    /* it was submitted and its predecessors had ended */
    LensTime arrived; /* the messages that it needed were through */
    LensTime ready;   /* it reached the scheduler */
    LensTime taken;   /* its worker had no earlier task left */

    /* Ticks between `taken` and its start. The runtime has the rest. */
    LensTime data, idle;

    gboolean overlaps;
    gint32 sender, receiver; /* ranks, if `arrived` is after `free` */
} Wait;

typedef struct {
    LensTime last_end; /* of its tasks so far */
    LensBusyWalk busy;
} Worker;

typedef struct {
    LensHistory *history;
    const LensTrace *trace;
    const LensReleases *releases;
    double tick_ms;
    LensStamps *arrivals, *deliveries; /* NULL until they are needed */
    Worker *workers;
    LensTimeRange open[LENS_N_STAGES]; /* neighbours mostly overlap, and are merged at once */
    double *overheads_ms;
    guint32 n_overheads;
} Builder;

/* A task that became ready late waited for the last message to reach its rank by then; failing
 * that, for one that the clocks misplace; failing that, for its rank to finish sending. */
static void find_message(Builder *builder, gint32 rank, gint32 producer, Wait *wait) {
    if (!builder->arrivals)
        builder->arrivals = lens_stamps_new(builder->trace, LENS_STAMPS_ARRIVALS);
    const LensStamp *stamp = lens_stamps_find(builder->arrivals, rank, wait->free, wait->ready);
    if (stamp || producer != rank) {
        wait->arrived = stamp ? stamp->time : wait->ready;
        wait->sender = stamp ? stamp->peer : producer;
        wait->receiver = rank;
        return;
    }
    if (!builder->deliveries)
        builder->deliveries = lens_stamps_new(builder->trace, LENS_STAMPS_DELIVERIES);
    stamp = lens_stamps_find(builder->deliveries, rank, wait->free, wait->ready);
    if (stamp) {
        wait->arrived = stamp->time;
        wait->sender = rank;
        wait->receiver = stamp->peer;
    }
}

static void split_wait(LensBusyWalk *busy, LensTime start, Wait *wait) {
    wait->idle = start - wait->taken;
    for (; busy->start < start; lens_busy_walk_advance(busy)) {
        LensTime length = MAX(0, MIN(busy->end, start) - MAX(busy->start, wait->taken));
        wait->idle -= length;
        wait->data += busy->part == LENS_PART_DATA ? length : 0;
        if (busy->end > start)
            break;
    }
}

static Wait follow_task(Builder *builder, guint32 node) {
    const LensTaskGraph *graph = builder->history->graph;
    const LensNode *task = &graph->nodes[node], *producer = task;
    LensTime released = graph->nodes[0].start;
    LensRelease release = lens_releases_get(builder->releases, task->task);
    Wait wait = {MAX(release.submit, released)};
    guint32 last_edge = graph->first[graph->n_nodes] - 1;
    for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        __builtin_prefetch(&graph->nodes[graph->before[MIN(edge + 24, last_edge)]].end);
        const LensNode *before = &graph->nodes[graph->before[edge]];
        producer = before->end >= released ? before : producer;
        released = MAX(before->end, released);
    }
    wait.arrived = wait.free = MIN(MAX(released, wait.submit), task->start);
    wait.ready = MAX(release.ready, wait.free);
    if (builder->trace->n_ranks > 1 && wait.ready > wait.free)
        find_message(builder, lens_trace_worker(builder->trace, task->worker)->rank,
                     lens_trace_worker(builder->trace, producer->worker)->rank, &wait);

    Worker *worker = &builder->workers[task->worker];
    wait.taken = MIN(MAX(wait.ready, worker->last_end), task->start);
    split_wait(&worker->busy, task->start, &wait);
    wait.overlaps = worker->last_end > task->start;
    worker->last_end = MAX(worker->last_end, task->end);
    return wait;
}

static void close_stage(Builder *builder, LensStage stage) {
    if (builder->open[stage].start < builder->open[stage].end)
        g_array_append_val(builder->history->stages[stage], builder->open[stage]);
}

static inline void note_stage(Builder *builder, LensStage stage, LensTime start, LensTime end) {
    LensTimeRange *open = &builder->open[stage];
    if (start >= end)
        return;
    if (start <= open->end && end >= open->start) {
        *open = (LensTimeRange){MIN(start, open->start), MAX(end, open->end)};
        return;
    }
    close_stage(builder, stage);
    *open = (LensTimeRange){start, end};
}

/* What lies before the origin does not count. */
static inline double ms_between(const Builder *builder, LensTime from, LensTime to) {
    from = MAX(from, builder->history->origin);
    return to > from ? (double)(to - from) * builder->tick_ms : 0;
}

static void note_costs(Builder *builder, guint32 node, const Wait *wait) {
    LensHistory *history = builder->history;
    LensTime start = history->graph->nodes[node].start;
    history->submit[node] = wait->submit;
    history->n_overlapping += wait->overlaps;
    history->last_submit = MAX(history->last_submit, wait->submit);

    /* Idle time counts as the runtime's, whose worker was slow to wake, unless nothing shows that
     * the task was there to be run. */
    LensTime prepared =
        start - wait->data - (history->evidence == LENS_EVIDENCE_NONE ? wait->idle : 0);
    double message_ms = ms_between(builder, wait->free, wait->arrived);
    double release_ms = ms_between(builder, wait->arrived, wait->ready);
    double overhead_ms = ms_between(builder, wait->taken, prepared);
    gsize n = history->end_node;
    lens_sparse_set(&history->message_ms, n, node, message_ms);
    lens_sparse_set(&history->release_ms, n, node, release_ms);
    lens_sparse_set(&history->data_ms, n, node, ms_between(builder, start - wait->data, start));
    lens_sparse_set(&history->overhead_ms, n, node, overhead_ms);
    builder->overheads_ms[builder->n_overheads++] =
        wait->taken > wait->ready ? overhead_ms : ms_between(builder, wait->arrived, prepared);

    if (message_ms > 0)
        g_array_append_vals(history->message_waits,
                            &(LensMessageWait){wait->sender, wait->receiver, message_ms}, 1);
    if (overhead_ms > history->longest_delay.length_ms)
        history->longest_delay = (LensDelay){node, {wait->taken, start}, overhead_ms, TRUE};
    if (release_ms > history->longest_delay.length_ms)
        history->longest_delay = (LensDelay){node, {wait->arrived, wait->ready}, release_ms};
}

static void follow_tasks(Builder *builder) {
    const LensHistory *history = builder->history;
    const LensTaskGraph *graph = history->graph;
    for (guint32 node = 0; node < graph->n_nodes; node++) {
        guint32 ahead = graph->nodes[MIN(node + 12, graph->n_nodes - 1)].task;
        if (ahead != LENS_NONE) {
            __builtin_prefetch(&lens_trace_task(builder->trace, ahead)->submit);
            __builtin_prefetch(&lens_trace_task(builder->trace, ahead)->start);
        }
        if (graph->nodes[node].task == LENS_NONE)
            continue;
        Wait wait = follow_task(builder, node);
        note_stage(builder, LENS_STAGE_READY, wait.ready, wait.taken + wait.idle);
        note_stage(builder, LENS_STAGE_MESSAGE, wait.free, wait.arrived);
        note_stage(builder, LENS_STAGE_BLOCKED, wait.submit, wait.ready);
        if (node >= history->first_node && node < history->end_node)
            note_costs(builder, node, &wait);
    }
    for (LensStage stage = 0; stage < LENS_N_STAGES; stage++)
        close_stage(builder, stage);
}

LensHistory *lens_history_new(const LensTaskGraph *graph, const LensReleases *releases,
                              LensTimeRange range) {
    const LensTrace *trace = graph->trace;
    LensHistory *history = g_new(LensHistory, 1);
    *history = (LensHistory){graph,
                             releases->evidence,
                             releases->has_submissions,
                             lens_worker_time_new(trace),
                             .longest_delay.length_ms = -1,
                             .message_waits = g_array_new(FALSE, FALSE, sizeof(LensMessageWait))};
    for (LensStage stage = 0; stage < LENS_N_STAGES; stage++)
        history->stages[stage] = g_array_new(FALSE, FALSE, sizeof(LensTimeRange));
    lens_task_graph_find(graph, range, &history->first_node, &history->end_node);
    if (history->first_node < history->end_node)
        history->origin = history->last_submit = graph->nodes[history->first_node].start;
    history->submit = g_new(LensTime, history->end_node);

    g_autofree Worker *workers = g_new(Worker, trace->workers->len);
    for (guint32 i = 0; i < trace->workers->len; i++)
        workers[i] = (Worker){LENS_NO_TIME, lens_busy_walk_make(history->worker_time, i)};
    g_autofree double *overheads_ms = g_new(double, history->end_node - history->first_node);
    Builder builder = {history,
                       trace,
                       releases,
                       lens_trace_to_ms(trace, 1),
                       .workers = workers,
                       .overheads_ms = overheads_ms};
    follow_tasks(&builder);
    history->median_overhead_ms = lens_select_quantile(overheads_ms, builder.n_overheads, 0.5);
    g_clear_pointer(&builder.arrivals, lens_stamps_free);
    g_clear_pointer(&builder.deliveries, lens_stamps_free);
    return history;
}

void lens_history_free(LensHistory *history) {
    lens_worker_time_free(history->worker_time);
    for (LensStage stage = 0; stage < LENS_N_STAGES; stage++)
        g_array_unref(history->stages[stage]);
    g_free(history->submit);
    g_free(history->message_ms);
    g_free(history->release_ms);
    g_free(history->data_ms);
    g_free(history->overhead_ms);
    g_array_unref(history->message_waits);
    g_free(history);
}
