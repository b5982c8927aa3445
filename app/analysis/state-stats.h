/* Exact counts and times of states within a time range. */
#pragma once

#include "model/trace.h"

typedef struct {
    gint64 count;
    double total; /* ticks: a sum over many lanes may not fit a LensTime */
    LensTime min, max;
} LensStateStats;

/* Adds one lane, all its levels, to `stats`, which is indexed by state and starts zeroed. A state
 * counts if it touches the range, and is clipped to it. Linear in the intervals of the range. */
void lens_state_stats_add_lane(LensStateStats *stats, const LensLane *lane, LensTimeRange range);
