/* Exact sums over many levels of intervals, on all cores. */
#pragma once

#include "base/totals.h"

typedef struct {
    const LensIntervals *intervals;
    const guint8 *counted; /* the states that make up `sum`; NULL for all */
    double sum;            /* ticks */
} LensLevelSum;

/* Fills in the sum of each LensLevelSum in `levels` over `range`, and adds all their intervals to
 * `totals`, which has `n_states` entries. It builds the indexes that are missing. */
void lens_levels_sum(GArray *levels, LensTimeRange range, LensTotal *totals, guint n_states);
