#include "analysis/diagnosis/worker-time.h"

/* Far above the cost of looking up data that is already in place. */
#define REAL_FETCH_MS 0.05

typedef enum {
    MEANS_IDLE,
    MEANS_TASK,
    MEANS_RUNTIME,
    MEANS_POLLING, /* a device's driver does it whether or not it has work */
    MEANS_DATA,
    MEANS_FETCH, /* the wait goes on, under other names, until the task starts */
} Meaning;

/* StarPU passes through its data states for every task, even where all memory is one. */
static gboolean data_can_move(const LensTrace *trace) {
    gint64 n_nodes = 0, n_fetches = 0;
    for (guint i = 0; i < trace->containers->len; i++)
        n_nodes += lens_trace_container(trace, i)->role == LENS_ROLE_MEMORY_NODE;
    if (n_nodes > trace->n_ranks)
        return TRUE;
    double long_ticks = REAL_FETCH_MS / lens_trace_to_ms(trace, 1);
    for (guint worker = 0; worker < trace->workers->len; worker++) {
        const LensIntervals *states =
            lens_trace_lane(trace, lens_trace_worker(trace, worker)->lane)->levels;
        for (gsize i = 0; i < states->count; i++)
            n_fetches += (double)(states->end[i] - states->start[i]) > long_ticks &&
                         lens_trace_state(trace, states->state[i])->class == LENS_CLASS_DATA;
    }
    return n_fetches * 20 > trace->tasks->len;
}

static Meaning meaning_of(const LensTrace *trace, const LensState *state, gboolean data_moves) {
    const char *name = lens_trace_name(trace, state->name);
    switch (state->class) {
    case LENS_CLASS_TASK:
        return MEANS_TASK;
    case LENS_CLASS_DATA:
        if (!data_moves)
            return MEANS_RUNTIME;
        return g_str_equal(name, "FetchingInput") ? MEANS_FETCH : MEANS_DATA;
    case LENS_CLASS_IDLE:
        return MEANS_IDLE;
    default:
        return g_str_equal(name, "Progressing") ? MEANS_POLLING : MEANS_RUNTIME;
    }
}

static inline void append(LensIntervals *busy, LensTime start, LensTime end, LensPart part) {
    if (start >= end)
        return;
    if (busy->count && busy->state[busy->count - 1] == part && busy->end[busy->count - 1] == start)
        busy->end[busy->count - 1] = end;
    else
        lens_intervals_append(busy, start, end, part);
}

/* While a device is idle, its driver may be at work for it. */
static void append_driver(LensIntervals *busy, const LensIntervals *driver, const guint8 *meanings,
                          LensTimeRange idle) {
    gsize first, last;
    lens_intervals_find(driver, idle, &first, &last);
    for (gsize i = first; i < last; i++) {
        Meaning meaning = meanings[driver->state[i]];
        if (meaning == MEANS_RUNTIME || meaning == MEANS_DATA || meaning == MEANS_FETCH)
            append(busy, MAX(driver->start[i], idle.start), MIN(driver->end[i], idle.end),
                   meaning == MEANS_RUNTIME ? LENS_PART_RUNTIME : LENS_PART_DATA);
    }
}

static void reduce(LensIntervals *busy, const LensIntervals *states, const LensIntervals *driver,
                   const guint8 *meanings) {
    gboolean fetching = FALSE;
    for (gsize i = 0; i < states->count; i++) {
        Meaning meaning = meanings[states->state[i]];
        LensTime start = states->start[i], end = states->end[i];
        fetching = meaning == MEANS_FETCH || (fetching && meaning > MEANS_TASK);
        if (meaning == MEANS_TASK)
            append(busy, start, end, LENS_PART_TASKS);
        else if (meaning != MEANS_IDLE)
            append(busy, start, end,
                   fetching || meaning == MEANS_DATA ? LENS_PART_DATA : LENS_PART_RUNTIME);
        else if (driver && start < end)
            append_driver(busy, driver, meanings, (LensTimeRange){start, end});
    }
}

LensWorkerTime *lens_worker_time_new(const LensTrace *trace) {
    gboolean data_moves = data_can_move(trace);
    g_autofree guint8 *meanings = g_new(guint8, trace->states->len);
    for (guint i = 0; i < trace->states->len; i++)
        meanings[i] = meaning_of(trace, lens_trace_state(trace, i), data_moves);

    LensWorkerTime *time = g_new(LensWorkerTime, 1);
    time->n_workers = trace->workers->len;
    time->busy = g_new0(LensIntervals, time->n_workers);
    for (guint32 i = 0; i < time->n_workers; i++) {
        const LensWorker *worker = lens_trace_worker(trace, i);
        const LensIntervals *driver = worker->thread_lane == LENS_NONE
                                          ? NULL
                                          : lens_trace_lane(trace, worker->thread_lane)->levels;
        reduce(&time->busy[i], lens_trace_lane(trace, worker->lane)->levels, driver, meanings);
    }
    return time;
}

void lens_worker_time_free(LensWorkerTime *time) {
    for (guint32 i = 0; i < time->n_workers; i++)
        lens_intervals_clear(&time->busy[i]);
    g_free(time->busy);
    g_free(time);
}
