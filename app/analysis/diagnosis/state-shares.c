#include "analysis/diagnosis/state-shares.h"

static guint32 find_main_type(const LensTrace *trace) {
    g_autofree double *covered = g_new0(double, lens_names_count(trace->names));
    guint32 best = LENS_NONE;
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        for (gsize k = 0; k < lane->levels->count; k++)
            covered[lane->type] += (double)(lane->levels->end[k] - lane->levels->start[k]);
        if (best == LENS_NONE || covered[lane->type] > covered[best])
            best = lane->type;
    }
    return best;
}

static const char *name_of(const LensTrace *trace, guint32 lane) {
    guint32 container = lens_trace_lane(trace, lane)->container;
    return lens_trace_name(trace, lens_trace_container(trace, container)->name);
}

static int compare_lanes(gconstpointer a, gconstpointer b, gpointer trace) {
    return lens_natural_compare(name_of(trace, *(const guint32 *)a),
                                name_of(trace, *(const guint32 *)b));
}

GArray *lens_main_lanes_new(const LensTrace *trace) {
    GArray *lanes = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < trace->workers->len; i++)
        g_array_append_vals(lanes, &lens_trace_worker(trace, i)->lane, 1);
    guint32 type = lanes->len ? LENS_NONE : find_main_type(trace);
    for (guint32 i = 0; type != LENS_NONE && i < trace->lanes->len; i++)
        if (lens_trace_lane(trace, i)->type == type)
            g_array_append_val(lanes, i);
    if (type != LENS_NONE)
        g_array_sort_with_data(lanes, compare_lanes, (gpointer)trace);
    return lanes;
}

const char *lens_main_lane_name(const LensTrace *trace, const GArray *lanes, guint index) {
    return name_of(trace, g_array_index(lanes, guint32, index));
}

/* Visits the stretches of a lane in which one state is the innermost. Embed it first. */
typedef struct Visitor Visitor;
struct Visitor {
    void (*visit)(Visitor *visitor, guint32 state, LensTime start, LensTime end);
};

/* A state shows in the gaps between the states one level deeper. */
static void visit_level(Visitor *visitor, const LensIntervals *states, const LensIntervals *deeper,
                        LensTimeRange range) {
    gsize first, last, child = 0, last_child = 0;
    lens_intervals_find(states, range, &first, &last);
    if (deeper)
        lens_intervals_find(deeper, range, &child, &last_child);
    for (gsize i = first; i < last; i++) {
        LensTime from = MAX(states->start[i], range.start), to = MIN(states->end[i], range.end);
        for (; child < last_child && deeper->start[child] < to; child++) {
            if (deeper->start[child] > from)
                visitor->visit(visitor, lens_intervals_state(states, i), from,
                               deeper->start[child]);
            from = MAX(from, deeper->end[child]);
        }
        if (to > from)
            visitor->visit(visitor, lens_intervals_state(states, i), from, to);
    }
}

static void visit_lane(Visitor *visitor, const LensLane *lane, LensTimeRange range) {
    for (guint32 level = 0; level < lane->n_levels; level++)
        visit_level(visitor, &lane->levels[level],
                    level + 1 < lane->n_levels ? &lane->levels[level + 1] : NULL, range);
}

typedef struct {
    Visitor visitor;
    double tick_ms, *time_ms;
} Timing;

static void add_time(Visitor *visitor, guint32 state, LensTime start, LensTime end) {
    Timing *timing = (Timing *)visitor;
    timing->time_ms[state] += (double)(end - start) * timing->tick_ms;
}

double *lens_innermost_times_new(const LensTrace *trace, const GArray *lanes, LensTimeRange range) {
    Timing timing = {{add_time}, lens_trace_to_ms(trace, 1), g_new0(double, trace->states->len)};
    for (guint i = 0; i < lanes->len; i++)
        visit_lane(&timing.visitor, lens_trace_lane(trace, g_array_index(lanes, guint32, i)),
                   range);
    return timing.time_ms;
}

typedef struct {
    Visitor visitor;
    LensShares *shares;
    const guint32 *part_of_state;
    guint32 row;
} Sharing;

static void add_share(Visitor *visitor, guint32 state, LensTime start, LensTime end) {
    Sharing *sharing = (Sharing *)visitor;
    if (sharing->part_of_state[state] != LENS_NONE)
        lens_shares_add(sharing->shares, sharing->row, sharing->part_of_state[state], start, end);
}

void lens_shares_add_states(LensShares *shares, const LensTrace *trace, const GArray *lanes,
                            const guint32 *part_of_state) {
    Sharing sharing = {{add_share}, shares, part_of_state};
    for (; sharing.row < lanes->len; sharing.row++)
        visit_lane(&sharing.visitor,
                   lens_trace_lane(trace, g_array_index(lanes, guint32, sharing.row)),
                   shares->span);
}
