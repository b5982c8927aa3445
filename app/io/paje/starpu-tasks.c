#include "base/number.h"
#include "io/jobs.h"
#include "io/paje/starpu.h"
#include "model/time-sort.h"

/* Reads digits in base 10 or 16. It wraps, because StarPU prints some negative numbers unsigned. */
static gint64 read_number(LensText text, guint base, gint64 fallback) {
    const gboolean negative = text.length > 1 && text.data[0] == '-';
    guint64 number = 0;
    for (gsize i = negative; i < text.length; i++) {
        guint digit = (guchar)text.data[i] - '0';
        if (digit > 9)
            digit = g_ascii_xdigit_value(text.data[i]);
        if (digit >= base)
            return fallback;
        number = number * base + digit;
    }
    return text.length == 0 ? fallback : (gint64)(negative ? -number : number);
}

/* "12", or "3_12" in an MPI run. */
static gint64 read_job(LensText text) {
    const char *separator = text.length ? memchr(text.data, '_', text.length) : NULL;
    if (separator)
        text = (LensText){separator + 1, text.data + text.length - separator - 1};
    gint64 job = read_number(text, 10, -1);
    return job >= 0 && job < G_MAXINT64 / 2 ? job : -1;
}

void lens_starpu_add_details(LensTrace *trace, guint32 lane, LensTime start,
                             const LensText details[LENS_N_FIELDS]) {
    LensTask task = lens_task_blank(0, -1);
    task.start = start;
    task.worker = lane;
    task.job = read_job(details[LENS_FIELD_JOB]);
    task.size_bytes = read_number(details[LENS_FIELD_SIZE], 10, -1);
    task.size_bytes = MAX(task.size_bytes, -1);
    task.footprint = (guint32)read_number(details[LENS_FIELD_FOOTPRINT], 16, 0);
    task.priority = (gint32)read_number(details[LENS_FIELD_PRIORITY], 10, 0);
    task.iteration = (gint32)read_number(details[LENS_FIELD_ITERATION], 10, -1);
    task.subiteration = (gint32)read_number(details[LENS_FIELD_SUBITERATION], 10, -1);
    task.iteration = MAX(task.iteration, -1);
    task.subiteration = MAX(task.subiteration, -1);
    gint64 flops;
    if (lens_parse_fixed(details[LENS_FIELD_GFLOP], 9, &flops) && flops > 0)
        task.flops = (double)flops;
    g_array_append_val(trace->tasks, task);
}

typedef struct {
    LensTime start;
    guint32 task;
} Described;

typedef struct {
    LensTrace *trace;
    gsize *cursors; /* by worker: the first interval that is not a task yet */
} Collector;

static void fill_from_interval(Collector *collector, guint32 worker, LensTask *task) {
    const LensWorker *runner = lens_trace_worker(collector->trace, worker);
    const LensIntervals *top = lens_trace_lane(collector->trace, runner->lane)->levels;
    gsize at = collector->cursors[worker]++;
    task->worker = worker;
    task->rank = runner->rank;
    task->start = top->start[at];
    task->end = top->end[at];
    task->name = lens_trace_state(collector->trace, lens_intervals_state(top, at))->name;
}

/* Adds the worker's tasks that start before `time`. TRUE if the next one starts at it. */
static gboolean advance(Collector *collector, guint32 worker, LensTime time) {
    LensTrace *trace = collector->trace;
    const LensIntervals *top =
        lens_trace_lane(trace, lens_trace_worker(trace, worker)->lane)->levels;
    gsize *at = &collector->cursors[worker];
    while (*at < top->count && top->start[*at] <= time) {
        if (lens_trace_state(trace, lens_intervals_state(top, *at))->class != LENS_CLASS_TASK) {
            ++*at;
        } else if (top->start[*at] == time) {
            return TRUE;
        } else {
            LensTask task = lens_task_blank(0, -1);
            fill_from_interval(collector, worker, &task);
            g_array_append_val(trace->tasks, task);
        }
    }
    return FALSE;
}

static void match_intervals(LensTrace *trace) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Described));
    g_array_set_size(order, trace->tasks->len);
    for (guint32 i = 0; i < order->len; i++)
        g_array_index(order, Described, i) = (Described){lens_trace_task(trace, i)->start, i};
    lens_sort_by_time(order);

    g_autofree gsize *cursors = g_new0(gsize, trace->workers->len);
    Collector collector = {trace, cursors};
    for (guint i = 0; i < order->len; i++) {
        Described next = g_array_index(order, Described, i);
        guint32 lane = lens_trace_task(trace, next.task)->worker;
        guint32 worker =
            lens_trace_container(trace, lens_trace_lane(trace, lane)->container)->worker;
        gboolean found = worker != LENS_NONE && lens_trace_worker(trace, worker)->lane == lane &&
                         advance(&collector, worker, next.start);
        LensTask *task = &g_array_index(trace->tasks, LensTask, next.task);
        task->worker = LENS_NONE;
        if (found)
            fill_from_interval(&collector, worker, task);
    }
    for (guint32 worker = 0; worker < trace->workers->len; worker++)
        advance(&collector, worker, G_MAXINT64);
}

static gint64 job_key(gint32 rank, gint64 job) {
    return job ^ (gint64)rank << 40;
}

/* When a task entered the scheduler, as its "Task Push" event tells. */
static void add_ready_times(LensTrace *trace) {
    const guint32 push = lens_names_find(trace->names, lens_text("Task Push"));
    g_auto(LensIdMap) events = {0};
    for (guint32 i = 0; i < trace->events->len; i++) {
        const LensEvent *event = lens_trace_event(trace, i);
        if (event->type != push)
            continue;
        gint64 job = read_job(lens_text(lens_trace_name(trace, event->value)));
        lens_id_map_claim(&events,
                          job_key(lens_trace_container(trace, event->container)->rank, job), i);
    }
    for (guint i = 0; i < trace->tasks->len; i++) {
        LensTask *task = &g_array_index(trace->tasks, LensTask, i);
        guint32 event = lens_id_map_get(&events, job_key(task->rank, task->job));
        if (event != LENS_NONE && task->job >= 0)
            task->ready = MIN(lens_trace_event(trace, event)->time, task->start);
    }
}

void lens_starpu_collect_tasks(LensTrace *trace) {
    match_intervals(trace);
    add_ready_times(trace);

    gint64 last_job = 0;
    for (guint i = 0; i < trace->tasks->len; i++)
        last_job = MAX(last_job, lens_trace_task(trace, i)->job);
    guint kept = 0;
    for (guint i = 0; i < trace->tasks->len; i++) {
        LensTask task = *lens_trace_task(trace, i);
        if (task.worker == LENS_NONE)
            continue;
        if (task.job < 0)
            task.job = ++last_job;
        g_array_index(trace->tasks, LensTask, kept++) = task;
    }
    g_array_set_size(trace->tasks, kept);
}
