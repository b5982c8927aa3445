#include "analysis/activity.h"

/* Periods are printed rounded, so they meet only nearly. */
#define ROUNDING_MS 1e-3

/* A GPU's thread may sleep while its task runs; that time counts as executing. */
static void share_sample(const LensActivitySample *sample, double shares[LENS_N_ACTIVITIES]) {
    double executing = MIN(sample->executing_ms / sample->period_ms, 1);
    double sleeping = MIN(sample->sleeping_ms / sample->period_ms, 1 - executing);
    shares[LENS_ACTIVITY_EXECUTING] = executing;
    shares[LENS_ACTIVITY_SLEEPING] = sleeping;
    shares[LENS_ACTIVITY_OVERHEAD] = MAX(1 - executing - sleeping, 0);
}

static LensSpan sample_span(const GArray *samples, guint index) {
    const LensActivitySample *sample = &g_array_index(samples, LensActivitySample, index);
    double start = sample->end_ms - sample->period_ms;
    if (index > 0 && start < sample[-1].end_ms + ROUNDING_MS)
        start = sample[-1].end_ms;
    return (LensSpan){start, sample->end_ms};
}

LensActivityTotals lens_activity_sum_samples(const LensActivityWorker *worker, LensSpan range_ms) {
    LensActivityTotals totals = {0};
    for (guint i = 0; i < worker->samples->len; i++) {
        LensSpan span = sample_span(worker->samples, i);
        double inside = MIN(span.to, range_ms.to) - MAX(span.from, range_ms.from);
        if (inside <= 0)
            continue;
        double shares[LENS_N_ACTIVITIES];
        share_sample(&g_array_index(worker->samples, LensActivitySample, i), shares);
        totals.known_ms += inside;
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
            totals.ms[kind] += inside * shares[kind];
    }
    return totals;
}

static gboolean follows_gap(const GArray *samples, guint index) {
    return index > 0 && sample_span(samples, index).from >
                            g_array_index(samples, LensActivitySample, index - 1).end_ms;
}

gsize lens_activity_count_cells(const LensActivityWorker *worker) {
    gsize n = worker->samples->len;
    for (guint i = 0; i < worker->samples->len; i++)
        n += follows_gap(worker->samples, i);
    return n;
}

static void add_cell(LensActivityCells *cells, double end_ms, const double *shares) {
    for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
        cells->percent[kind][cells->n_cells] = shares ? 100 * shares[kind] : NAN;
    cells->edges_s[++cells->n_cells] = end_ms / 1000;
}

void lens_activity_lay_out_samples(const LensActivityWorker *worker, LensActivityCells *cells) {
    cells->n_cells = 0;
    for (guint i = 0; i < worker->samples->len; i++) {
        const LensActivitySample *sample = &g_array_index(worker->samples, LensActivitySample, i);
        LensSpan span = sample_span(worker->samples, i);
        if (i == 0)
            cells->edges_s[0] = span.from / 1000;
        else if (follows_gap(worker->samples, i))
            add_cell(cells, span.from, NULL);
        double shares[LENS_N_ACTIVITIES];
        share_sample(sample, shares);
        add_cell(cells, span.to, shares);
    }
}

/* Positions are ticks after the start of the range. */
typedef struct {
    const LensTrace *trace;
    LensTime origin;
    LensTimeRange alive; /* inside the range */
    const LensActivityCells *cells;
    double cell_ticks;
    double ticks[LENS_N_ACTIVITIES];
} Tally;

static inline double position(const Tally *tally, LensTime time) {
    return (double)((guint64)time - (guint64)tally->origin);
}

static void add_time(Tally *tally, LensActivityKind kind, LensTime start, LensTime end) {
    start = MAX(start, tally->alive.start);
    end = MIN(end, tally->alive.end);
    if (start >= end)
        return;
    double from = position(tally, start), to = position(tally, end);
    tally->ticks[kind] += to - from;
    if (!tally->cells)
        return;
    from /= tally->cell_ticks;
    to /= tally->cell_ticks;
    for (gsize cell = (gsize)from; cell < tally->cells->n_cells && cell < to; cell++)
        tally->cells->percent[kind][cell] += MIN(to, cell + 1.0) - MAX(from, cell);
}

/* The outermost states of one class on a lane, in order. */
typedef struct {
    const LensIntervals *intervals;
    LensStateClass class;
    gsize next, end;
} Cursor;

static Cursor cursor_start(const Tally *tally, guint32 lane, LensStateClass class) {
    Cursor cursor = {&lens_trace_lane(tally->trace, lane)->levels[0], class};
    lens_intervals_find(cursor.intervals, tally->alive, &cursor.next, &cursor.end);
    return cursor;
}

static inline gboolean cursor_next(const Tally *tally, Cursor *cursor, LensTimeRange *range) {
    while (cursor->next < cursor->end) {
        gsize i = cursor->next++;
        if (lens_trace_state(tally->trace, lens_intervals_state(cursor->intervals, i))->class ==
            cursor->class) {
            *range = (LensTimeRange){cursor->intervals->start[i], cursor->intervals->end[i]};
            return TRUE;
        }
    }
    return FALSE;
}

/* A device sleeps when the thread that drives it does, except while it runs a task. */
static void add_states(Tally *tally, const LensWorker *worker) {
    Cursor tasks = cursor_start(tally, worker->lane, LENS_CLASS_TASK);
    Cursor sleeps =
        cursor_start(tally, worker->thread_lane != LENS_NONE ? worker->thread_lane : worker->lane,
                     LENS_CLASS_IDLE);
    LensTimeRange task, sleep;
    gboolean has_sleep = cursor_next(tally, &sleeps, &sleep), has_task = TRUE;
    for (LensTime free_since = tally->alive.start; has_task; free_since = task.end) {
        has_task = cursor_next(tally, &tasks, &task);
        if (!has_task)
            task = (LensTimeRange){tally->alive.end, tally->alive.end};
        for (; has_sleep; has_sleep = cursor_next(tally, &sleeps, &sleep)) {
            add_time(tally, LENS_ACTIVITY_SLEEPING, MAX(sleep.start, free_since),
                     MIN(sleep.end, task.start));
            if (sleep.end > task.start)
                break;
        }
        add_time(tally, LENS_ACTIVITY_EXECUTING, task.start, task.end);
    }
}

LensActivityTotals lens_activity_sum_states(const LensTrace *trace, const LensWorker *worker,
                                            LensTimeRange range, const LensActivityCells *cells) {
    const LensContainer *container = lens_trace_container(trace, worker->container);
    Tally tally = {trace,
                   range.start,
                   {MAX(range.start, container->start), MIN(range.end, container->end)},
                   cells};
    if (cells)
        tally.cell_ticks = position(&tally, range.end) / cells->n_cells;
    if (tally.alive.start < tally.alive.end)
        add_states(&tally, worker);
    /* Overhead is the worker's whole life, less the rest. */
    add_time(&tally, LENS_ACTIVITY_OVERHEAD, tally.alive.start, tally.alive.end);

    for (gsize cell = 0; cells && cell < cells->n_cells; cell++) {
        double known = cells->percent[LENS_ACTIVITY_OVERHEAD][cell], rest = 100;
        for (guint kind = 0; kind < LENS_ACTIVITY_OVERHEAD; kind++) {
            double *percent = &cells->percent[kind][cell];
            *percent = known > 1e-9 ? round(1e8 * *percent / known) / 1e6 : NAN;
            rest -= *percent;
        }
        cells->percent[LENS_ACTIVITY_OVERHEAD][cell] = rest < 1e-5 ? 0 : rest;
    }
    double tick_ms = lens_trace_to_ms(trace, 1), known = tally.ticks[LENS_ACTIVITY_OVERHEAD];
    double executing = tally.ticks[LENS_ACTIVITY_EXECUTING],
           sleeping = tally.ticks[LENS_ACTIVITY_SLEEPING];
    return (LensActivityTotals){
        known * tick_ms,
        {executing * tick_ms, sleeping * tick_ms, MAX(known - executing - sleeping, 0) * tick_ms}};
}

static int compare_ranks(gconstpointer left, gconstpointer right, gpointer trace) {
    const LensVariable *const *a = left, *const *b = right;
    return lens_trace_container(trace, (*a)->container)->rank -
           lens_trace_container(trace, (*b)->container)->rank;
}

static GArray *trace_counts_new(const LensTrace *trace, LensVariableRole role) {
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(LensTaskCount));
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (guint i = 0; i < trace->variables->len; i++)
        if (lens_trace_variable(trace, i)->role == role)
            g_ptr_array_add(variables, (gpointer)lens_trace_variable(trace, i));
    g_ptr_array_sort_with_data(variables, compare_ranks, (gpointer)trace);
    double tick_ms = lens_trace_to_ms(trace, 1);
    for (guint v = 0; v < variables->len; v++) {
        const LensVariable *variable = g_ptr_array_index(variables, v);
        if (v > 0 &&
            compare_ranks(&variables->pdata[v - 1], &variables->pdata[v], (gpointer)trace) == 0)
            continue;
        gint32 rank = lens_trace_container(trace, variable->container)->rank;
        guint first = counts->len;
        g_array_set_size(counts, first + variable->count);
        for (gsize i = 0; i < variable->count; i++) {
            double tasks = variable->values[i] > 0 ? MIN(variable->values[i], G_MAXINT32) : 0;
            g_array_index(counts, LensTaskCount, first + i) =
                (LensTaskCount){variable->times[i] * tick_ms, rank, (gint32)tasks};
        }
    }
    return counts;
}

GArray *lens_task_counts_ref(const LensTrace *trace, const LensActivity *activity,
                             LensVariableRole role) {
    if (trace)
        return trace_counts_new(trace, role);
    return g_array_ref(role == LENS_VARIABLE_READY ? activity->ready : activity->submitted);
}

/* How many belong to a lower rank, or to this one and come no later than `time_ms`. */
static guint count_until(const GArray *counts, gint32 rank, double time_ms) {
    guint low = 0;
    for (guint high = counts->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const LensTaskCount *count = &g_array_index(counts, LensTaskCount, middle);
        if (count->rank < rank || (count->rank == rank && count->time_ms <= time_ms))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const LensTaskCount *lens_task_counts_find(const GArray *counts, gint32 rank, LensSpan range_ms,
                                           guint *n) {
    guint first = count_until(counts, rank, range_ms.from);
    first -= first > count_until(counts, rank, -INFINITY);
    *n = count_until(counts, rank, range_ms.to) - first;
    return *n > 0 ? &g_array_index(counts, LensTaskCount, first) : NULL;
}

static int compare_times(gconstpointer left, gconstpointer right) {
    const LensTaskCount *a = left, *b = right;
    return (a->time_ms > b->time_ms) - (a->time_ms < b->time_ms);
}

GArray *lens_task_counts_sum_new(const GArray *counts, LensSpan range_ms) {
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(LensTaskCount));
    for (guint next = 0; next < counts->len;) {
        gint32 rank = g_array_index(counts, LensTaskCount, next).rank, before = 0;
        guint n;
        const LensTaskCount *own = lens_task_counts_find(counts, rank, range_ms, &n);
        for (guint i = 0; i < n; i++) {
            LensTaskCount change = {own[i].time_ms, 0, MAX(own[i].tasks, 0) - before};
            g_array_append_val(sums, change);
            before += change.tasks;
        }
        next = count_until(counts, rank, INFINITY);
    }
    g_array_sort(sums, compare_times);
    gint64 sum = 0;
    for (guint i = 0; i < sums->len; i++) {
        LensTaskCount *count = &g_array_index(sums, LensTaskCount, i);
        sum += count->tasks;
        count->tasks = (gint32)MIN(sum, G_MAXINT32);
    }
    return sums;
}
