#include "analysis/diagnosis/history.h"

#include "analysis/diagnosis/stamps.h"
#include "base/parallel.h"

typedef struct {
    LensTime last_end; /* of its tasks so far */
    gsize next;        /* its first busy interval that may still matter */
} Worker;

typedef struct {
    LensLoop loop;
    LensHistory *history;
    LensReleases *releases;
    GArray *arrivals, *deliveries;
    Worker *workers;
} Builder;

/* A task that became ready late waited for the last message to reach its rank by then; failing
 * that, for one that the clocks misplace; failing that, for its rank to finish sending. */
static void find_message(const Builder *builder, gint32 rank, gint32 producer, LensWait *wait) {
    const LensTrace *trace = builder->history->trace;
    const LensStamp *stamp = lens_stamps_find(builder->arrivals, rank, wait->free, wait->ready);
    if (!stamp && producer != rank) {
        wait->arrived = wait->ready;
        wait->sender = producer;
        wait->receiver = rank;
        return;
    }
    if (!stamp)
        stamp = lens_stamps_find(builder->deliveries, rank, wait->free, wait->ready);
    if (!stamp)
        return;
    const LensLink *link = lens_trace_link(trace, stamp->item);
    wait->arrived = stamp->time;
    wait->sender = lens_trace_container(trace, link->from)->rank;
    wait->receiver = lens_trace_container(trace, link->to)->rank;
}

static void split_wait(const LensIntervals *busy, Worker *worker, LensTime start, LensWait *wait) {
    wait->idle = start - wait->taken;
    while (worker->next < busy->count && busy->end[worker->next] <= wait->taken)
        worker->next++;
    for (gsize i = worker->next; i < busy->count && busy->start[i] < start; i++) {
        LensTime length = MAX(0, MIN(busy->end[i], start) - MAX(busy->start[i], wait->taken));
        wait->idle -= length;
        wait->data += busy->state[i] == LENS_PART_DATA ? length : 0;
    }
}

/* `released` is when its last predecessor ended, on rank `producer`. */
static void follow_task(Builder *builder, const LensNode *task, LensTime origin, LensTime released,
                        gint32 producer, LensWait *wait) {
    const LensTrace *trace = builder->history->trace;
    gint32 rank = lens_trace_worker(trace, task->worker)->rank;
    Worker *worker = &builder->workers[task->worker];
    LensTime ready = builder->releases->ready[task->task];
    wait->end = task->end;
    wait->submit = MAX(builder->releases->submit[task->task], origin);
    wait->arrived = wait->free = MIN(MAX(released, wait->submit), task->start);
    wait->ready = MAX(ready, wait->free);
    if (trace->n_ranks > 1 && wait->ready > wait->free)
        find_message(builder, rank, producer < 0 ? rank : producer, wait);
    wait->taken = MIN(MAX(wait->ready, worker->last_end), task->start);
    split_wait(&builder->history->worker_time->busy[task->worker], worker, task->start, wait);
    worker->last_end = MAX(worker->last_end, task->end);
}

static void follow_tasks(Builder *builder) {
    const LensTaskGraph *graph = builder->history->graph;
    LensWait *waits = builder->history->waits = g_new0(LensWait, graph->n_nodes);
    g_autofree gint32 *rank_of_end = g_new(gint32, graph->n_nodes);
    for (guint32 node = 0; node < graph->n_nodes; node++) {
        LensTime origin = graph->nodes[0].start, released = origin;
        gint32 producer = -1;
        for (guint32 edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
            if (waits[graph->before[edge]].end >= released) {
                released = waits[graph->before[edge]].end;
                producer = rank_of_end[graph->before[edge]];
            }
        }
        if (graph->nodes[node].task == LENS_NONE) {
            waits[node].end = released;
            rank_of_end[node] = producer;
        } else {
            follow_task(builder, &graph->nodes[node], origin, released, producer, &waits[node]);
            rank_of_end[node] = lens_trace_worker(graph->trace, graph->nodes[node].worker)->rank;
        }
    }
}

static void build_part(LensLoop *loop, guint index) {
    Builder *builder = (Builder *)loop;
    LensHistory *history = builder->history;
    if (index == 0) {
        builder->releases = lens_releases_new(history->trace, history->evidence);
        history->graph = lens_task_graph_new(history->trace, builder->releases->dependencies);
    } else {
        history->worker_time = lens_worker_time_new(history->trace);
    }
}

LensHistory *lens_history_new(const LensTrace *trace, LensEvidence at_best) {
    LensHistory *history = g_new0(LensHistory, 1);
    history->trace = trace;
    history->evidence = at_best;
    g_autoptr(GArray) arrivals = lens_stamps_of_arrivals(trace);
    g_autoptr(GArray) deliveries = lens_stamps_of_deliveries(trace);
    g_autofree Worker *workers = g_new(Worker, trace->workers->len);
    for (guint i = 0; i < trace->workers->len; i++)
        workers[i] = (Worker){LENS_NO_TIME, 0};
    Builder builder = {{build_part}, history, NULL, arrivals, deliveries, workers};
    lens_parallel_for(&builder.loop, 2);
    history->evidence = builder.releases->evidence;
    history->has_submissions = builder.releases->has_submissions;
    follow_tasks(&builder);
    lens_releases_free(builder.releases);
    return history;
}

void lens_history_free(LensHistory *history) {
    lens_worker_time_free(history->worker_time);
    lens_task_graph_free(history->graph);
    g_free(history->waits);
    g_free(history);
}
