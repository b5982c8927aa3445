/* How readers fill a trace. A trace under construction belongs to one thread.
 *
 * Readers append events, links, workers, tasks and dependencies to the trace's arrays themselves.
 */
#pragma once

#include "base/id-map.h"
#include "model/input-limits.h"
#include "model/trace.h"

/* Holds only the root container, "0". */
LensTrace *lens_trace_new(int digits, double unit_ms);

/* Each returns the new index. The reader keeps its own map, and adds nothing twice. A container
 * starts with its parent's rank. */
guint32 lens_trace_add_container(LensTrace *trace, guint32 name, guint32 type, guint32 parent,
                                 LensRole role, LensTime start);
guint32 lens_trace_add_state(LensTrace *trace, LensState state);
guint32 lens_trace_add_lane(LensTrace *trace, guint32 container, guint32 type);
guint32 lens_trace_add_variable(LensTrace *trace, guint32 container, guint32 type,
                                LensVariableRole role);

/* The state of that type and name, added unless `known`, which this maintains, has it. */
guint32 lens_trace_claim_state(LensTrace *trace, LensIdMap *known, LensState state);

/* Makes `container` a worker; lens_trace_finish finds its lanes. Returns the worker's index, which
 * finishing may change: it renumbers the containers' and the tasks' references. */
guint32 lens_trace_add_worker(LensTrace *trace, guint32 container, gint32 id, guint32 kind);

/* These serve the inline functions below, which run once for each line or record of a file. */
void lens_lane_add_level(LensLane *lane);
void lens_variable_grow(LensVariable *variable);

/* Moves the lane's clock on, and ends the states that are open at `depth` or deeper. */
static inline void lens_lane_close(LensLane *lane, guint32 depth, LensTime time) {
    time = lane->latest = MAX(lane->latest, time);
    for (; lane->n_open > depth; lane->n_open--) {
        LensIntervals *level = &lane->levels[lane->n_open - 1];
        level->end[level->count - 1] = time;
    }
}

/* A lane's changes come in time order; one that steps back happens at the lane's latest time.
 * `set` ends every open state first. `push` is FALSE past LENS_MAX_NESTING, `pop` if nothing is
 * open. */
static inline void lens_trace_set_state(LensTrace *trace, guint32 lane, LensTime time,
                                        guint32 state) {
    LensLane *target = &g_array_index(trace->lanes, LensLane, lane);
    if (G_UNLIKELY(target->n_open == 0 && target->levels->count > 0))
        lens_intervals_part_columns(target->levels);
    lens_lane_close(target, 0, time);
    target->n_open = 1;
    lens_intervals_append(target->levels, target->latest, target->latest, state);
}

static inline gboolean lens_trace_push_state(LensTrace *trace, guint32 lane, LensTime time,
                                             guint32 state) {
    LensLane *target = &g_array_index(trace->lanes, LensLane, lane);
    if (G_UNLIKELY((target->n_open == 0) & target->levels->is_seamless))
        lens_intervals_part_columns(target->levels);
    if (G_UNLIKELY(target->n_open == target->n_levels)) {
        if (target->n_levels >= LENS_MAX_NESTING)
            return FALSE;
        lens_lane_add_level(target);
    }
    time = target->latest = MAX(target->latest, time);
    lens_intervals_append(&target->levels[target->n_open++], time, time, state);
    return TRUE;
}

static inline gboolean lens_trace_pop_state(LensTrace *trace, guint32 lane, LensTime time) {
    LensLane *target = &g_array_index(trace->lanes, LensLane, lane);
    if (target->n_open == 0)
        return FALSE;
    lens_lane_close(target, target->n_open - 1, time);
    return TRUE;
}

static inline void lens_trace_reset_state(LensTrace *trace, guint32 lane, LensTime time) {
    lens_lane_close(&g_array_index(trace->lanes, LensLane, lane), 0, time);
}

/* In place of those four, for a source of whole intervals. `depth` is below LENS_MAX_NESTING. FALSE
 * if it starts before the last one at that depth ends. */
gboolean lens_trace_add_interval(LensTrace *trace, guint32 lane, guint32 depth, LensTimeRange times,
                                 guint32 state);

/* The same rule on order. A second value at one time replaces the first. */
void lens_trace_set_variable(LensTrace *trace, guint32 variable, LensTime time, double value);

/* Appends whatever the time, for a reader that puts the values in order itself. */
static inline void lens_variable_append(LensVariable *variable, LensTime time, double value) {
    if (G_UNLIKELY(variable->count == variable->capacity))
        lens_variable_grow(variable);
    variable->times[variable->count] = time;
    variable->values[variable->count++] = value;
}

/* Ends a container and its descendants; until then `end` is LENS_NO_TIME. Finishing ends their open
 * states at that time. The reader makes no later change to them. */
void lens_trace_end_container(LensTrace *trace, guint32 container, LensTime time);

/* Makes the tick ten times as long, for a trace whose times would not fit. */
void lens_trace_coarsen(LensTrace *trace);

/* Ends what is still open at `end`, puts the arrays in their documented order, and sets `span`
 * and `n_ranks`. */
void lens_trace_finish(LensTrace *trace, LensTime end);
