/* Exact counts and times of states within a time range. */
#pragma once

#include "analysis/grouping.h"
#include "base/totals.h"

typedef struct {
    guint32 group, state;
    LensTotal stats;
} LensStateTotal;

/* A LensStateTotal for every state that a group has in the range, by group. A state counts if it
 * touches the range, and is clipped to it. The cost does not grow with the pairs that never occur.
 */
GArray *lens_state_totals_new(const LensTrace *trace, const LensGrouping *grouping,
                              LensTimeRange range);

/* These two look at the whole durations of the intervals that touch the range, and whose state is
 * marked in `chosen`. The first gives the shortest above zero and the longest; FALSE if none is. */
gboolean lens_state_durations_find(const LensTrace *trace, const gboolean *chosen,
                                   LensTimeRange range, LensTimeRange *extremes);

/* counts[i] gains the durations from edges[i - 1] up to, but not including, edges[i]. It has
 * n_edges + 1 entries: the first and the last take what lies outside. */
void lens_state_durations_count(const LensTrace *trace, const gboolean *chosen, LensTimeRange range,
                                const LensTime *edges, guint n_edges, gint64 *counts);
