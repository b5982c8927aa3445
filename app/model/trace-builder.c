#include "model/trace-builder.h"

static LensContainer *container_at(LensTrace *trace, guint32 index) {
    return &g_array_index(trace->containers, LensContainer, index);
}

static LensLane *lane_at(LensTrace *trace, guint32 index) {
    return &g_array_index(trace->lanes, LensLane, index);
}

LensTrace *lens_trace_new(int digits, double unit_ms) {
    LensTrace *trace = g_new(LensTrace, 1);
    *trace = (LensTrace){
        .names = lens_names_new(),
        .digits = digits,
        .unit_ms = unit_ms,
        .profiled = {LENS_NO_TIME, LENS_NO_TIME},
        .n_ranks = 1,
        .containers = g_array_new(FALSE, FALSE, sizeof(LensContainer)),
        .states = g_array_new(FALSE, FALSE, sizeof(LensState)),
        .lanes = g_array_new(FALSE, FALSE, sizeof(LensLane)),
        .events = g_array_new(FALSE, FALSE, sizeof(LensEvent)),
        .variables = g_array_new(FALSE, FALSE, sizeof(LensVariable)),
        .links = g_array_new(FALSE, FALSE, sizeof(LensLink)),
        .workers = g_array_new(FALSE, FALSE, sizeof(LensWorker)),
        .tasks = g_array_new(FALSE, FALSE, sizeof(LensTask)),
        .dependencies = g_array_new(FALSE, FALSE, sizeof(LensDependency)),
    };
    guint32 zero = lens_names_intern(trace->names, lens_text("0"));
    lens_trace_add_container(trace, zero, zero, LENS_NONE, LENS_ROLE_OTHER, 0);
    return trace;
}

guint32 lens_trace_add_container(LensTrace *trace, guint32 name, guint32 type, guint32 parent,
                                 LensRole role, LensTime start) {
    guint32 index = trace->containers->len;
    LensContainer container = {.name = name,
                               .type = type,
                               .parent = parent,
                               .last_child = LENS_NONE,
                               .previous_sibling = LENS_NONE,
                               .role = role,
                               .worker = LENS_NONE,
                               .start = start,
                               .end = LENS_NO_TIME};
    if (parent != LENS_NONE) {
        container.rank = container_at(trace, parent)->rank;
        container.previous_sibling = container_at(trace, parent)->last_child;
        container_at(trace, parent)->last_child = index;
    }
    g_array_append_val(trace->containers, container);
    return index;
}

guint32 lens_trace_add_state(LensTrace *trace, LensState state) {
    g_array_append_val(trace->states, state);
    return trace->states->len - 1;
}

guint32 lens_trace_claim_state(LensTrace *trace, LensIdMap *known, LensState state) {
    const guint32 fresh = trace->states->len;
    guint32 index = lens_id_map_claim(known, lens_id_pair(state.type, state.name), fresh);
    return index == fresh ? lens_trace_add_state(trace, state) : index;
}

guint32 lens_trace_add_lane(LensTrace *trace, guint32 container, guint32 type) {
    LensLane lane = {.container = container,
                     .type = type,
                     .n_levels = 1,
                     .latest = LENS_NO_TIME,
                     .levels = g_new0(LensIntervals, 1)};
    lens_intervals_share_columns(lane.levels);
    g_array_append_val(trace->lanes, lane);
    return trace->lanes->len - 1;
}

guint32 lens_trace_add_variable(LensTrace *trace, guint32 container, guint32 type,
                                LensVariableRole role) {
    LensVariable variable = {.container = container, .type = type, .role = role};
    g_array_append_val(trace->variables, variable);
    return trace->variables->len - 1;
}

guint32 lens_trace_add_worker(LensTrace *trace, guint32 container, gint32 id, guint32 kind) {
    LensContainer *holder = container_at(trace, container);
    LensWorker worker = {holder->rank, id, holder->name, kind, container, LENS_NONE, LENS_NONE};
    holder->role = LENS_ROLE_WORKER;
    holder->worker = trace->workers->len;
    g_array_append_val(trace->workers, worker);
    return holder->worker;
}

void lens_lane_add_level(LensLane *lane) {
    /* The array's capacity is the next power of two. */
    if ((lane->n_levels & (lane->n_levels - 1)) == 0)
        lane->levels = g_renew(LensIntervals, lane->levels, 2 * (gsize)lane->n_levels);
    lane->levels[lane->n_levels++] = (LensIntervals){0};
}

gboolean lens_trace_add_interval(LensTrace *trace, guint32 lane, guint32 depth, LensTimeRange times,
                                 guint32 state) {
    LensLane *target = lane_at(trace, lane);
    lens_intervals_part_columns(target->levels);
    while (target->n_levels <= depth)
        lens_lane_add_level(target);
    LensIntervals *level = &target->levels[depth];
    if (level->count > 0 && level->end[level->count - 1] > times.start)
        return FALSE;
    lens_intervals_append(level, times.start, times.end, state);
    target->latest = MAX(target->latest, times.end);
    return TRUE;
}

void lens_variable_grow(LensVariable *variable) {
    variable->capacity = MAX(variable->capacity * 2, 4);
    variable->times = g_renew(LensTime, variable->times, variable->capacity);
    variable->values = g_renew(double, variable->values, variable->capacity);
}

void lens_trace_set_variable(LensTrace *trace, guint32 variable, LensTime time, double value) {
    LensVariable *target = &g_array_index(trace->variables, LensVariable, variable);
    if (target->count == 0 || time > target->times[target->count - 1])
        lens_variable_append(target, time, value);
    else
        target->values[target->count - 1] = value;
}

void lens_trace_end_container(LensTrace *trace, guint32 container, LensTime time) {
    if (container_at(trace, container)->end != LENS_NO_TIME)
        return;
    /* A walk with no stack: the tree may be as deep as it is large. */
    guint32 next = container;
    for (;;) {
        LensContainer *at = container_at(trace, next);
        if (at->end == LENS_NO_TIME) {
            at->end = MAX(time, at->start);
            if (at->last_child != LENS_NONE) {
                next = at->last_child;
                continue;
            }
        }
        if (next == container)
            return;
        next = at->previous_sibling != LENS_NONE ? at->previous_sibling : at->parent;
    }
}

static void coarsen(LensTime *times, gsize n) {
    for (gsize i = 0; i < n; i++)
        if (times[i] != LENS_NO_TIME)
            times[i] /= 10;
}

void lens_trace_coarsen(LensTrace *trace) {
    trace->digits--;
    for (guint32 i = 0; i < trace->containers->len; i++) {
        coarsen(&container_at(trace, i)->start, 1);
        coarsen(&container_at(trace, i)->end, 1);
    }
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        LensLane *lane = lane_at(trace, i);
        lens_intervals_part_columns(lane->levels);
        coarsen(&lane->latest, 1);
        for (guint level = 0; level < lane->n_levels; level++) {
            coarsen(lane->levels[level].start, lane->levels[level].count);
            coarsen(lane->levels[level].end, lane->levels[level].count);
        }
    }
    for (guint32 i = 0; i < trace->variables->len; i++)
        coarsen(lens_trace_variable(trace, i)->times, lens_trace_variable(trace, i)->count);
    for (guint i = 0; i < trace->events->len; i++)
        coarsen(&g_array_index(trace->events, LensEvent, i).time, 1);
    for (guint i = 0; i < trace->links->len; i++) {
        coarsen(&g_array_index(trace->links, LensLink, i).start, 1);
        coarsen(&g_array_index(trace->links, LensLink, i).end, 1);
    }
    for (guint i = 0; i < trace->tasks->len; i++)
        coarsen(&g_array_index(trace->tasks, LensTask, i).start, 1);
    for (guint i = 0; trace->state_rows && i < trace->state_rows->len; i++) {
        coarsen(&g_array_index(trace->state_rows, LensStateRow, i).start, 1);
        coarsen(&g_array_index(trace->state_rows, LensStateRow, i).duration, 1);
    }
}
