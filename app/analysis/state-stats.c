#include "analysis/state-stats.h"

/* Appends to `seen` each state that had no count before. */
static void add_lane(LensTotal *stats, const LensLane *lane, LensTimeRange range, GArray *seen) {
    for (guint depth = 0; depth < lane->n_levels; depth++) {
        const LensIntervals level = lane->levels[depth];
        gsize first, last;
        lens_intervals_find(&level, range, &first, &last);
        for (gsize i = first; i < last; i++) {
            LensTime duration = MIN(level.end[i], range.end) - MAX(level.start[i], range.start);
            const guint32 index = lens_intervals_state(&level, i);
            LensTotal *state = &stats[index];
            const gboolean counts = !lens_intervals_is_repeat(&level, i);
            if (G_UNLIKELY(state->count == 0)) {
                if (!counts)
                    continue;
                state->min = duration;
                g_array_append_val(seen, index);
            }
            state->count += counts;
            state->min = MIN(state->min, duration | (counts ? 0 : G_MAXINT64));
            state->max = MAX(state->max, duration);
            state->total += (double)duration;
        }
    }
}

GArray *lens_state_totals_new(const LensTrace *trace, const LensGrouping *grouping,
                              LensTimeRange range) {
    /* Each group's lanes, as a linked list. */
    g_autofree guint32 *first = g_new(guint32, grouping->labels->len);
    g_autofree guint32 *next = g_new(guint32, trace->lanes->len);
    memset(first, 0xff, grouping->labels->len * sizeof *first);
    for (guint32 lane = 0; lane < trace->lanes->len; lane++) {
        guint32 group = grouping->of_container[lens_trace_lane(trace, lane)->container];
        next[lane] = first[group];
        first[group] = lane;
    }

    GArray *totals = g_array_new(FALSE, FALSE, sizeof(LensStateTotal));
    g_autofree LensTotal *stats = g_new0(LensTotal, trace->states->len);
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 group = 0; group < grouping->labels->len; group++) {
        for (guint32 lane = first[group]; lane != LENS_NONE; lane = next[lane])
            add_lane(stats, lens_trace_lane(trace, lane), range, seen);
        for (guint i = 0; i < seen->len; i++) {
            guint32 state = g_array_index(seen, guint32, i);
            LensStateTotal total = {group, state, stats[state]};
            g_array_append_val(totals, total);
            stats[state] = (LensTotal){0};
        }
        g_array_set_size(seen, 0);
    }
    return totals;
}

typedef struct {
    LensTimeRange extremes;
    const LensTime *edges;
    guint n_edges;
    gint64 *counts; /* or NULL */
} Tally;

static inline void tally_duration(Tally *tally, LensTime duration) {
    if (duration > 0)
        tally->extremes.start = MIN(tally->extremes.start, duration);
    tally->extremes.end = MAX(tally->extremes.end, duration);
    if (!tally->counts)
        return;
    guint bin = 0;
    for (guint step = 1U << g_bit_storage(tally->n_edges) >> 1; step > 0; step /= 2)
        bin += bin + step <= tally->n_edges && tally->edges[bin + step - 1] <= duration ? step : 0;
    tally->counts[bin]++;
}

static void tally_trace(Tally *tally, const LensTrace *trace, const gboolean *chosen,
                        LensTimeRange range) {
    for (guint32 lane = 0; lane < trace->lanes->len; lane++) {
        for (guint depth = 0; depth < lens_trace_lane(trace, lane)->n_levels; depth++) {
            const LensIntervals level = lens_trace_lane(trace, lane)->levels[depth];
            gsize first, last;
            lens_intervals_find(&level, range, &first, &last);
            for (gsize i = first; i < last; i++)
                if (chosen[lens_intervals_state(&level, i)] && !lens_intervals_is_repeat(&level, i))
                    tally_duration(tally, level.end[i] - level.start[i]);
        }
    }
}

gboolean lens_state_durations_find(const LensTrace *trace, const gboolean *chosen,
                                   LensTimeRange range, LensTimeRange *extremes) {
    Tally tally = {.extremes = {G_MAXINT64, 0}};
    tally_trace(&tally, trace, chosen, range);
    *extremes = tally.extremes;
    return extremes->end > 0;
}

void lens_state_durations_count(const LensTrace *trace, const gboolean *chosen, LensTimeRange range,
                                const LensTime *edges, guint n_edges, gint64 *counts) {
    Tally tally = {.edges = edges, .n_edges = n_edges};
    tally.counts = counts;
    tally_trace(&tally, trace, chosen, range);
}
