#include "analysis/diagnosis/releases.h"

#include "analysis/diagnosis/stamps.h"
#include "analysis/ordering.h"
#include "analysis/task-set.h"

/* An MPI thread that has a core sends a task's output sooner than this. */
#define PROMPT_SEND_MS 0.5

typedef struct {
    guint32 n;
    guint32 *tasks; /* by rank, and within a rank in the order asked for */
    guint32 *first; /* of each rank, and then n */
} ByRank;

static void by_rank_clear(ByRank *ranks) {
    g_free(ranks->tasks);
    g_free(ranks->first);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ByRank, by_rank_clear)

static ByRank order_by_rank(const LensTrace *trace, gboolean by_job) {
    g_autoptr(GArray) ran = lens_tasks_by_start_new(trace, (LensTimeRange){G_MININT64, G_MAXINT64});
    ByRank ranks = {ran->len, NULL, g_new0(guint32, (gsize)trace->n_ranks + 1)};
    ranks.tasks = g_array_steal(ran, NULL);
    g_autofree guint64 *keys = g_new(guint64, ranks.n);
    if (by_job) {
        for (guint32 i = 0; i < ranks.n; i++)
            keys[i] = lens_time_key(lens_trace_task(trace, ranks.tasks[i])->job);
        lens_order_by_keys(ranks.tasks, keys, ranks.n);
    }
    for (guint32 i = 0; i < ranks.n; i++) {
        keys[i] = lens_trace_task(trace, ranks.tasks[i])->rank;
        ranks.first[keys[i] + 1]++;
    }
    lens_order_by_keys(ranks.tasks, keys, ranks.n);
    for (gint32 rank = 0; rank < trace->n_ranks; rank++)
        ranks.first[rank + 1] += ranks.first[rank];
    return ranks;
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

/* Jobs are numbered as they are submitted; the order in which they became ready is taken to be the
 * one in which they started. FALSE if no counter has this role. */
static gboolean read_counters(const LensTrace *trace, LensVariableRole role, LensTime *times) {
    g_auto(ByRank) order = order_by_rank(trace, role == LENS_VARIABLE_SUBMITTED);
    g_autofree guint8 *is_read = g_new0(guint8, trace->n_ranks);
    gboolean found = FALSE;
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *counter = lens_trace_variable(trace, i);
        gint32 rank = lens_trace_container(trace, counter->container)->rank;
        if (counter->role != role || counter->count < 2 || is_read[rank])
            continue;
        guint32 first = order.first[rank];
        if (first < order.first[rank + 1])
            read_counter(counter, &order.tasks[first], order.first[rank + 1] - first, times);
        found = is_read[rank] = TRUE;
    }
    return found;
}

/* The end of the task whose output a message carries: the last one on its rank before it was sent,
 * if that was just before. Otherwise the MPI thread is catching up, and the messages of its burst
 * stand, in order, for the tasks that ended since the burst before. */
static const LensStamp *find_producer(const LensTrace *trace, const GArray *ends,
                                      const GArray *departures, gint32 rank, LensTime sent) {
    const LensStamp *last = lens_stamps_find(ends, rank, LENS_NO_TIME, sent);
    if (!last || lens_trace_to_ms(trace, sent - last->time) <= PROMPT_SEND_MS)
        return last;
    const LensStamp *before = lens_stamps_find(departures, rank, LENS_NO_TIME, last->time - 1);
    guint first_end = lens_stamps_count(ends, rank, before ? before->time : LENS_NO_TIME);
    guint next_end = lens_stamps_count(ends, rank, sent);
    gboolean is_over = next_end == ends->len || last[1].rank != rank;
    guint first_send = lens_stamps_count(departures, rank, last->time - 1);
    guint n_sends =
        lens_stamps_count(departures, rank, is_over ? G_MAXINT64 : last[1].time) - first_send;
    guint64 place = lens_stamps_count(departures, rank, sent - 1) - first_send;
    if (place >= n_sends)
        return last;
    guint64 skipped = ((place + 1) * (next_end - first_end) - 1) / n_sends;
    return &g_array_index(ends, LensStamp, first_end + skipped);
}

/* A runtime releases a task when its last predecessor ends, or when a message brings its data. */
static GArray *infer_dependencies(const LensTrace *trace, const LensReleases *releases) {
    GArray *dependencies = g_array_new(FALSE, FALSE, sizeof(LensDependency));
    g_autoptr(GArray) ends = lens_stamps_of_task_ends(trace);
    g_autoptr(GArray) arrivals = lens_stamps_of_arrivals(trace);
    g_autoptr(GArray) departures = lens_stamps_of_departures(trace);
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE)
            continue;
        LensTime submit = releases->submit[i], ready = releases->ready[i];
        const LensStamp *end = lens_stamps_find(ends, task->rank, submit, ready);
        const LensStamp *arrival =
            lens_stamps_find(arrivals, task->rank, end ? end->time : submit, ready);
        if (arrival) {
            const LensLink *link = lens_trace_link(trace, arrival->item);
            gint32 sender = lens_trace_container(trace, link->from)->rank;
            end = find_producer(trace, ends, departures, sender, MIN(link->start, ready));
        }
        if (end)
            g_array_append_vals(dependencies, &(LensDependency){end->item, i}, 1);
    }
    return dependencies;
}

LensReleases *lens_releases_new(const LensTrace *trace, LensEvidence at_best) {
    gboolean is_recorded = trace->has_dependencies && at_best == LENS_EVIDENCE_RECORDED;
    LensReleases *releases = g_new0(LensReleases, 1);
    LensTime *submit = releases->submit = g_new(LensTime, trace->tasks->len);
    LensTime *ready = releases->ready = g_new(LensTime, trace->tasks->len);
    gboolean has_submit = FALSE, has_ready = FALSE;
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        submit[i] = task->worker == LENS_NONE ? LENS_NO_TIME : task->submit;
        ready[i] = task->worker == LENS_NONE ? LENS_NO_TIME : task->ready;
        has_submit |= submit[i] != LENS_NO_TIME;
        has_ready |= ready[i] != LENS_NO_TIME;
    }
    if (!has_submit)
        has_submit = read_counters(trace, LENS_VARIABLE_SUBMITTED, submit);
    if (!has_ready && !is_recorded)
        has_ready = read_counters(trace, LENS_VARIABLE_READY, ready);
    releases->has_submissions = has_submit;
    if (!is_recorded)
        releases->evidence = has_submit && has_ready && at_best != LENS_EVIDENCE_NONE
                                 ? LENS_EVIDENCE_INFERRED
                                 : LENS_EVIDENCE_NONE;

    for (guint32 i = 0; i < trace->tasks->len; i++) {
        LensTime start = lens_trace_task(trace, i)->start;
        if (releases->evidence == LENS_EVIDENCE_NONE)
            submit[i] = ready[i] = LENS_NO_TIME;
        ready[i] = MIN(ready[i], start);
        submit[i] = MIN(submit[i], ready[i] == LENS_NO_TIME ? start : ready[i]);
    }
    if (is_recorded)
        releases->dependencies = g_array_ref(trace->dependencies);
    else if (releases->evidence == LENS_EVIDENCE_INFERRED)
        releases->dependencies = infer_dependencies(trace, releases);
    else
        releases->dependencies = g_array_new(FALSE, FALSE, sizeof(LensDependency));
    return releases;
}

void lens_releases_free(LensReleases *releases) {
    g_free(releases->submit);
    g_free(releases->ready);
    g_array_unref(releases->dependencies);
    g_free(releases);
}
