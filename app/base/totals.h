/* Exact sums and searches over intervals, which take whole pieces of the pyramid at a step. */
#pragma once

#include "base/intervals.h"

typedef struct {
    gint64 count;
    double total; /* ticks: a sum over many lanes may not fit a LensTime */
    LensTime min, max;
} LensTotal;

static inline void lens_total_add(LensTotal *total, LensTotal part) {
    if (part.count == 0)
        return;
    total->min = total->count > 0 ? MIN(total->min, part.min) : part.min;
    total->max = MAX(total->max, part.max);
    total->count += part.count;
    total->total += part.total;
}

/* Adds the intervals that touch `range`, clipped to it, to `totals`, which is indexed by state and
 * starts zeroed. Returns the sum over the states for which `counted` is set, or over all if it is
 * NULL. `totals` may be NULL too. */
double lens_intervals_sum(const LensIntervals *intervals, LensTimeRange range,
                          const guint8 *counted, LensTotal *totals);

/* The first interval from *index on whose state is `wanted`, or going `backward` the last one
 * before *index. FALSE if there is none. */
gboolean lens_intervals_seek(const LensIntervals *intervals, const guint8 *wanted,
                             gboolean backward, gsize *index);
