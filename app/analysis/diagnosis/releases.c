#include "analysis/diagnosis/releases.h"

#include "analysis/diagnosis/stamps.h"
#include "analysis/task-graph.h"
#include "base/ordering.h"

/* An MPI thread that has a core sends a task's output sooner than this. */
#define PROMPT_SEND_MS 0.5

static LensLists by_rank(const LensTaskOrder *order) {
    LensLists lists = lens_lists_make(order->trace->n_ranks);
    for (guint32 i = 0; i < order->n; i++)
        lens_lists_count(&lists, lens_task_order_visit(order, i)->rank);
    lens_lists_lay_out(&lists);
    for (guint32 i = 0; i < order->n; i++)
        lens_lists_add(&lists, lens_task_order_visit(order, i)->rank, order->tasks[i]);
    return lists;
}

static void order_by_job(const LensTrace *trace, guint32 *tasks, guint32 n) {
    g_autofree guint64 *keys = g_new(guint64, n);
    for (guint32 i = 0; i < n; i++)
        keys[i] = lens_time_key(lens_trace_task(trace, tasks[i])->job);
    lens_order_by_keys(tasks, keys, n);
}

/* Gives the time of the counter's k-th rise to the k-th of `tasks`. A rise and a fall at one
 * instant leave the same value twice. */
static void read_counter(const LensVariable *counter, const guint32 *tasks, guint32 n,
                         LensTime *times) {
    guint32 given = 0;
    LensTime last_rise = counter->times[0];
    for (gsize i = 0; i < counter->count; i++) {
        double change = counter->values[i] - (i ? counter->values[i - 1] : 0);
        double rise = i && change == 0 ? 1 : fmax(0, change);
        if (rise >= 1)
            last_rise = counter->times[i];
        for (guint32 end = (guint32)fmin(given + rise, n); given < end; given++)
            times[tasks[given]] = last_rise;
    }
    for (; given < n; given++)
        times[tasks[given]] = last_rise;
}

/* A time for each task, in the order that `of_rank` lists them. NULL if no counter has this role.
 */
static LensTime *read_counters(const LensTrace *trace, LensVariableRole role,
                               const LensLists *of_rank) {
    g_autofree guint8 *is_read = g_new0(guint8, trace->n_ranks);
    LensTime *times = NULL;
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *counter = lens_trace_variable(trace, i);
        gint32 rank = lens_trace_container(trace, counter->container)->rank;
        if (counter->role != role || counter->count < 2 || is_read[rank])
            continue;
        if (!times) {
            times = g_new(LensTime, trace->tasks->len + 1);
            for (guint32 task = 0; task < trace->tasks->len; task++)
                times[task] = LENS_NO_TIME;
        }
        read_counter(counter, lens_lists_get(of_rank, rank), lens_lists_length(of_rank, rank),
                     times);
        is_read[rank] = TRUE;
    }
    return times;
}

/* Jobs are numbered as they are submitted; the order in which they became ready is taken to be the
 * one in which they started. */
static void rebuild_times(LensReleases *releases, gboolean of_submit, gboolean of_ready) {
    const LensTrace *trace = releases->trace;
    g_auto(LensTaskOrder) order = lens_task_order_make(trace, LENS_ALL_TIME);
    g_auto(LensLists) of_rank = by_rank(&order);
    if (of_ready)
        releases->ready = read_counters(trace, LENS_VARIABLE_READY, &of_rank);
    if (!of_submit)
        return;
    for (gint32 rank = 0; rank < trace->n_ranks; rank++)
        order_by_job(trace, lens_lists_get(&of_rank, rank), lens_lists_length(&of_rank, rank));
    releases->submit = read_counters(trace, LENS_VARIABLE_SUBMITTED, &of_rank);
}

typedef struct {
    const LensTrace *trace;
    const LensStamps *ends, *arrivals, *departures;
} Traffic;

/* When a rank's MPI thread last sent or received anything before `time`; or LENS_NO_TIME. */
static LensTime find_last_activity(const Traffic *traffic, gint32 rank, LensTime time) {
    const LensStamp *sent = lens_stamps_find(traffic->departures, rank, LENS_NO_TIME, time - 1);
    const LensStamp *received = lens_stamps_find(traffic->arrivals, rank, LENS_NO_TIME, time - 1);
    return MAX(sent ? sent->time : LENS_NO_TIME, received ? received->time : LENS_NO_TIME);
}

/* The end of the task whose output a message carries: the last one on its rank before it was sent,
 * if that was just before. Otherwise the MPI thread is catching up, and the messages of its burst
 * stand, in order, for the tasks that ended since it last ran. It would have sent older output
 * then. */
static const LensStamp *find_producer(const Traffic *traffic, gint32 rank, LensTime sent) {
    const LensStamps *ends = traffic->ends, *departures = traffic->departures;
    const LensStamp *last = lens_stamps_find(ends, rank, LENS_NO_TIME, sent);
    if (!last || lens_trace_to_ms(traffic->trace, sent - last->time) <= PROMPT_SEND_MS)
        return last;
    guint32 first_end =
        lens_stamps_count(ends, rank, find_last_activity(traffic, rank, last->time));
    guint32 next_end = last + 1 - ends->all;
    LensTime until = next_end == ends->first[rank + 1] ? G_MAXINT64 : last[1].time;
    guint32 first_send = lens_stamps_count(departures, rank, last->time - 1);
    guint32 n_sends = lens_stamps_count(departures, rank, until) - first_send;
    guint64 place = lens_stamps_count(departures, rank, sent - 1) - first_send;
    if (place >= n_sends)
        return last;
    return &ends->all[first_end + ((place + 1) * (next_end - first_end) - 1) / n_sends];
}

/* A runtime releases a task when its last predecessor ends, or when a message brings its data. */
static GArray *infer_dependencies(const LensTrace *trace, const LensReleases *releases) {
    GArray *dependencies = g_array_new(FALSE, FALSE, sizeof(LensDependency));
    g_autoptr(LensStamps) ends = lens_stamps_new(trace, LENS_STAMPS_TASK_ENDS);
    g_autoptr(LensStamps) arrivals = lens_stamps_new(trace, LENS_STAMPS_ARRIVALS);
    g_autoptr(LensStamps) departures = lens_stamps_new(trace, LENS_STAMPS_DEPARTURES);
    const Traffic traffic = {trace, ends, arrivals, departures};
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE)
            continue;
        LensRelease release = lens_releases_get(releases, i);
        LensTime submit = release.submit, ready = release.ready;
        const LensStamp *end = lens_stamps_find(ends, task->rank, submit, ready);
        const LensStamp *arrival =
            lens_stamps_find(arrivals, task->rank, end ? end->time : submit, ready);
        if (arrival)
            end = find_producer(&traffic, arrival->peer,
                                MIN(lens_trace_link(trace, arrival->item)->start, ready));
        if (end)
            g_array_append_vals(dependencies, &(LensDependency){end->item, i}, 1);
    }
    return dependencies;
}

LensReleases *lens_releases_new(const LensTrace *trace, LensEvidence at_best) {
    gboolean is_recorded = trace->has_dependencies && at_best == LENS_EVIDENCE_RECORDED;
    gboolean has_submit = FALSE, has_ready = is_recorded;
    for (guint32 i = 0; i < trace->tasks->len && !(has_submit && has_ready); i++) {
        const LensTask *task = lens_trace_task(trace, i);
        has_submit |= task->worker != LENS_NONE && task->submit != LENS_NO_TIME;
        has_ready |= task->worker != LENS_NONE && task->ready != LENS_NO_TIME;
    }
    LensReleases *releases = g_new(LensReleases, 1);
    *releases = (LensReleases){trace, LENS_EVIDENCE_RECORDED};
    if (!has_submit || !has_ready)
        rebuild_times(releases, !has_submit, !has_ready);
    releases->has_submissions = has_submit || releases->submit;

    g_autoptr(GArray) dependencies = NULL;
    if (is_recorded) {
        dependencies = g_array_ref(trace->dependencies);
    } else if (releases->has_submissions && (has_ready || releases->ready) &&
               at_best != LENS_EVIDENCE_NONE) {
        releases->evidence = LENS_EVIDENCE_INFERRED;
        dependencies = infer_dependencies(trace, releases);
    } else {
        releases->evidence = LENS_EVIDENCE_NONE;
        dependencies = g_array_new(FALSE, FALSE, sizeof(LensDependency));
    }
    releases->predecessors = lens_predecessors_make(trace, dependencies);
    return releases;
}

void lens_releases_free(LensReleases *releases) {
    g_free(releases->submit);
    g_free(releases->ready);
    lens_lists_clear(&releases->predecessors);
    g_free(releases);
}
