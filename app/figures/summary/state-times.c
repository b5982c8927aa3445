#include "figures/summary/state-times.h"

#include "analysis/diagnosis/state-shares.h"
#include "base/ordering.h"

LensStateTimes *lens_state_times_new(void) {
    LensStateTimes *times = g_new(LensStateTimes, 1);
    *times = (LensStateTimes){g_ptr_array_new_with_free_func(g_free),
                              g_hash_table_new(g_str_hash, g_str_equal)};
    return times;
}

void lens_state_times_free(LensStateTimes *times) {
    g_ptr_array_unref(times->states);
    g_hash_table_unref(times->by_name);
    g_free(times);
}

void lens_state_times_add(LensStateTimes *times, guint side, double weight, const LensTrace *trace,
                          const GArray *lanes, LensTimeRange range) {
    g_autofree double *time_ms = lens_innermost_times_new(trace, lanes, range);
    for (guint i = 0; i < trace->states->len; i++) {
        if (time_ms[i] <= 0)
            continue;
        const LensState *state = lens_trace_state(trace, i);
        const char *name = lens_trace_name(trace, state->name);
        LensNamedState *named = g_hash_table_lookup(times->by_name, name);
        if (!named) {
            named = g_new(LensNamedState, 1);
            *named = (LensNamedState){name, state->class, .index = times->states->len};
            g_ptr_array_add(times->states, named);
            g_hash_table_insert(times->by_name, (gpointer)name, named);
        }
        named->time_ms[side] += weight * time_ms[i];
    }
}

void lens_state_times_sort(LensStateTimes *times) {
    guint n = times->states->len;
    g_autofree LensNamedState **states = g_memdup2(times->states->pdata, n * sizeof(gpointer));
    g_autofree guint32 *order = g_new(guint32, n);
    g_autofree guint64 *keys = g_new(guint64, n);
    for (guint i = 0; i < n; i++) {
        guint64 longest_first =
            G_MAXINT64 - lens_real_key(states[i]->time_ms[0] + states[i]->time_ms[1]);
        keys[i] = (guint64)(states[i]->class != LENS_CLASS_TASK) << 63 | longest_first;
        order[i] = i;
    }
    lens_order_by_keys(order, keys, n);
    for (guint i = 0; i < n; i++) {
        times->states->pdata[i] = states[order[i]];
        states[order[i]]->index = i;
    }
}

guint32 *lens_state_times_parts_new(const LensStateTimes *times, const LensTrace *trace,
                                    guint32 n_named, guint32 n_shown) {
    guint32 *parts = g_new(guint32, trace->states->len);
    for (guint i = 0; i < trace->states->len; i++) {
        const LensNamedState *named = g_hash_table_lookup(
            times->by_name, lens_trace_name(trace, lens_trace_state(trace, i)->name));
        parts[i] = named && named->index < n_shown ? MIN(named->index, n_named) : LENS_NONE;
    }
    return parts;
}
