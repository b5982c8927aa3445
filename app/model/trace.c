#include "model/trace.h"

#include "base/number.h"

void lens_lane_empty(LensLane *lane) {
    for (guint level = 0; level < lane->n_levels; level++)
        lens_intervals_clear(&lane->levels[level]);
    lens_intervals_share_columns(lane->levels);
    lane->n_levels = 1;
    lane->n_open = 0;
    lane->latest = LENS_NO_TIME;
}

void lens_trace_free(LensTrace *trace) {
    for (guint i = 0; i < trace->lanes->len; i++) {
        LensLane *lane = &g_array_index(trace->lanes, LensLane, i);
        lens_lane_empty(lane);
        g_free(lane->levels);
    }
    for (guint i = 0; i < trace->variables->len; i++) {
        g_free(lens_trace_variable(trace, i)->times);
        g_free(lens_trace_variable(trace, i)->values);
        g_free(lens_trace_variable(trace, i)->float_sums);
    }
    GArray *arrays[] = {trace->containers, trace->states,    trace->lanes,
                        trace->events,     trace->variables, trace->links,
                        trace->workers,    trace->tasks,     trace->dependencies};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_clear_pointer(&trace->state_rows, g_array_unref);
    lens_names_free(trace->names);
    g_free(trace);
}

double lens_trace_to_unit(const LensTrace *trace, LensTime time) {
    return (double)time / (double)lens_power_of_ten(trace->digits);
}

LensTime lens_trace_from_unit(const LensTrace *trace, double value) {
    /* Half the type's range, so that the difference of two times still fits. */
    const double limit = 4.6e18;
    return llround(fmax(-limit, fmin(value * (double)lens_power_of_ten(trace->digits), limit)));
}

double lens_trace_to_ms(const LensTrace *trace, LensTime time) {
    return lens_trace_to_unit(trace, time) * trace->unit_ms;
}

const char *lens_trace_unit_name(const LensTrace *trace) {
    if (trace->unit_ms >= 1)
        return trace->unit_ms > 1 ? "s" : "ms";
    return trace->unit_ms > 1e-4 ? "µs" : "ns";
}

gboolean lens_trace_task_span(const LensTrace *trace, LensTimeRange *span) {
    *span = (LensTimeRange){G_MAXINT64, G_MININT64};
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE)
            continue;
        span->start = MIN(span->start, task->start);
        span->end = MAX(span->end, task->end);
    }
    return span->start <= span->end;
}

char *lens_trace_job_dup(const LensTrace *trace, const LensTask *task) {
    if (trace->n_ranks > 1)
        return g_strdup_printf("%d_%" G_GINT64_FORMAT, task->rank, task->job);
    return g_strdup_printf("%" G_GINT64_FORMAT, task->job);
}

gboolean lens_trace_is_context(const LensTrace *trace, guint32 type) {
    const char *name = lens_trace_name(trace, type);
    return g_str_has_prefix(name, "InCtx") || g_str_has_prefix(name, "Ctx");
}
