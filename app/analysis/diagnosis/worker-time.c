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
            n_fetches += lens_trace_state(trace, lens_intervals_state(states, i))->class ==
                             LENS_CLASS_DATA &&
                         (double)(states->end[i] - states->start[i]) > long_ticks;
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

LensWorkerTime *lens_worker_time_new(const LensTrace *trace) {
    LensWorkerTime *time = g_new(LensWorkerTime, 1);
    *time = (LensWorkerTime){trace, g_new(guint8, trace->states->len)};
    gboolean data_moves = data_can_move(trace);
    for (guint i = 0; i < trace->states->len; i++)
        time->meanings[i] = meaning_of(trace, lens_trace_state(trace, i), data_moves);
    return time;
}

void lens_worker_time_free(LensWorkerTime *time) {
    g_free(time->meanings);
    g_free(time);
}

LensBusyWalk lens_busy_walk_make(const LensWorkerTime *time, guint32 worker) {
    const LensWorker *lanes = lens_trace_worker(time->trace, worker);
    LensBusyWalk walk = {.end = G_MININT64,
                         .meanings = time->meanings,
                         .states = lens_trace_lane(time->trace, lanes->lane)->levels};
    if (lanes->thread_lane != LENS_NONE)
        walk.driver = lens_trace_lane(time->trace, lanes->thread_lane)->levels;
    lens_busy_walk_advance(&walk);
    return walk;
}

/* While a device is idle, from `from` to `to`, its driver may be at work for it. */
static gboolean advance_in_driver(LensBusyWalk *walk, LensTime from, LensTime to) {
    const LensIntervals *driver = walk->driver;
    from = MAX(from, walk->end);
    for (; walk->next_of_driver < driver->count; walk->next_of_driver++) {
        gsize i = walk->next_of_driver;
        Meaning meaning = walk->meanings[lens_intervals_state(driver, i)];
        LensTime start = MAX(driver->start[i], from), end = MIN(driver->end[i], to);
        if (start < end && (meaning == MEANS_RUNTIME || meaning >= MEANS_DATA)) {
            walk->start = start;
            walk->end = end;
            walk->part = meaning == MEANS_RUNTIME ? LENS_PART_RUNTIME : LENS_PART_DATA;
            return TRUE;
        }
        if (driver->end[i] > to)
            break;
    }
    return FALSE;
}

void lens_busy_walk_advance(LensBusyWalk *walk) {
    const LensIntervals *states = walk->states;
    for (; walk->next < states->count; walk->next++) {
        Meaning meaning = walk->meanings[lens_intervals_state(states, walk->next)];
        LensTime start = states->start[walk->next], end = states->end[walk->next];
        walk->fetching = meaning == MEANS_FETCH || (walk->fetching && meaning > MEANS_TASK);
        if (meaning == MEANS_IDLE) {
            if (walk->driver && advance_in_driver(walk, start, end))
                return;
        } else if (start < end) {
            walk->start = start;
            walk->end = end;
            walk->part = meaning == MEANS_TASK                     ? LENS_PART_TASKS
                         : walk->fetching || meaning == MEANS_DATA ? LENS_PART_DATA
                                                                   : LENS_PART_RUNTIME;
            walk->next++;
            return;
        }
    }
    walk->start = walk->end = G_MAXINT64;
}
