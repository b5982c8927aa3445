#include "model/time-sort.h"
#include "model/trace-builder.h"

static void cover(LensTimeRange *span, LensTime start, LensTime end) {
    span->start = MIN(span->start, start);
    span->end = MAX(span->end, end);
}

static LensTimeRange find_span(const LensTrace *trace, LensTime end) {
    LensTimeRange span = {G_MAXINT64, end};
    for (guint i = 1; i < trace->containers->len; i++) {
        const LensContainer *container = lens_trace_container(trace, i);
        cover(&span, container->start, MAX(container->start, container->end));
    }
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        for (guint level = 0; level < lane->n_levels; level++)
            if (lane->levels[level].count > 0)
                cover(&span, lane->levels[level].start[0], lane->latest);
    }
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *variable = lens_trace_variable(trace, i);
        if (variable->count > 0)
            cover(&span, variable->times[0], variable->times[variable->count - 1]);
    }
    if (trace->events->len > 0)
        cover(&span, lens_trace_event(trace, 0)->time,
              lens_trace_event(trace, trace->events->len - 1)->time);
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        cover(&span, MIN(link->start, link->end), MAX(link->start, link->end));
    }
    if (span.end == LENS_NO_TIME)
        span.end = 0;
    span.start = MIN(span.start, span.end);
    return span;
}

static void end_everything(LensTrace *trace) {
    for (guint i = 0; i < trace->containers->len; i++) {
        LensContainer *container = &g_array_index(trace->containers, LensContainer, i);
        if (i == 0)
            container->start = MIN(0, trace->span.start);
        if (container->end == LENS_NO_TIME)
            container->end = trace->span.end;
        trace->n_ranks = MAX(trace->n_ranks, container->rank + 1);
    }
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        LensLane *lane = &g_array_index(trace->lanes, LensLane, i);
        const LensRole role = lens_trace_container(trace, lane->container)->role;
        /* StarPU may set a state twice at one instant, which is one visit. */
        lane->levels->has_repeats =
            role == LENS_ROLE_WORKER || role == LENS_ROLE_THREAD || role == LENS_ROLE_MPI_THREAD;
        if (lane->n_open > 0)
            lens_trace_reset_state(trace, i, lens_trace_container(trace, lane->container)->end);
        for (guint depth = 0; depth < lane->n_levels; depth++)
            lens_intervals_trim(&lane->levels[depth]);
    }
}

static int compare_workers(gconstpointer a, gconstpointer b) {
    const LensWorker *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->id > right->id) - (left->id < right->id);
}

static void order_workers(LensTrace *trace) {
    g_autofree guint32 *renumbered = g_new(guint32, trace->workers->len);
    g_array_sort(trace->workers, compare_workers);
    for (guint32 i = 0; i < trace->workers->len; i++) {
        guint32 index = lens_trace_worker(trace, i)->container;
        LensContainer *container = &g_array_index(trace->containers, LensContainer, index);
        renumbered[container->worker] = i;
        container->worker = i;
    }
    for (guint i = 0; i < trace->tasks->len; i++) {
        LensTask *task = &g_array_index(trace->tasks, LensTask, i);
        if (task->worker != LENS_NONE)
            task->worker = renumbered[task->worker];
        trace->n_ranks = MAX(trace->n_ranks, task->rank + 1);
    }
}

static void find_worker_lanes(LensTrace *trace) {
    g_autofree guint32 *main_lane = g_new(guint32, trace->containers->len);
    memset(main_lane, 0xff, trace->containers->len * sizeof *main_lane);
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        if (lane->levels[0].count > 0 && !lens_trace_is_context(trace, lane->type))
            main_lane[lane->container] = MIN(main_lane[lane->container], i);
    }
    for (guint i = 0; i < trace->workers->len; i++) {
        LensWorker *worker = &g_array_index(trace->workers, LensWorker, i);
        guint32 parent = lens_trace_container(trace, worker->container)->parent;
        if (lens_trace_container(trace, parent)->role == LENS_ROLE_THREAD)
            worker->thread_lane = main_lane[parent];
        worker->lane = main_lane[worker->container];
        if (worker->lane == LENS_NONE)
            worker->lane =
                lens_trace_add_lane(trace, worker->container,
                                    lens_names_intern(trace->names, lens_text("Worker State")));
    }
}

void lens_trace_finish(LensTrace *trace, LensTime end) {
    lens_sort_by_time(trace->events);
    lens_sort_by_time(trace->links);
    trace->span = find_span(trace, end);
    end_everything(trace);
    order_workers(trace);
    if (trace->workers->len > 0)
        find_worker_lanes(trace);
}
