/* The time of a trace's lanes by state, whatever the states mean. */
#pragma once

#include "analysis/diagnosis/shares.h"

/* The lanes that carry the work, as guint32: the workers', or else those of the state type that
 * covers the most time. */
GArray *lens_main_lanes_new(const LensTrace *trace);

/* The name of the container of one of them. */
const char *lens_main_lane_name(const LensTrace *trace, const GArray *lanes, guint index);

/* For each state of the trace, the time within `range` for which it was the innermost one on any of
 * `lanes`. */
double *lens_innermost_times_new(const LensTrace *trace, const GArray *lanes, LensTimeRange range);

/* Adds the same time to `shares`, whose rows are `lanes`. A state whose part is LENS_NONE is left
 * out. */
void lens_shares_add_states(LensShares *shares, const LensTrace *trace, const GArray *lanes,
                            const guint32 *part_of_state);
