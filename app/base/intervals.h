/* Intervals as columns: 20 bytes each. They are in time order and never overlap, though they may
 * touch or have no length. */
#pragma once

#include "base/common.h"

typedef struct LensPyramid LensPyramid;

typedef struct {
    LensTime *start;
    LensTime *end;
    guint32 *state;
    gsize count, capacity;
    LensPyramid *pyramid; /* the drawing index, built on first use */
} LensIntervals;

/* What a full column grows to. The first steps are long, as a trace may have a million columns. */
static inline gsize lens_intervals_next_capacity(gsize capacity) {
    return capacity < 128 ? MAX(4 * capacity, 6) : 2 * capacity;
}

void lens_intervals_grow(LensIntervals *intervals);

static inline void lens_intervals_append(LensIntervals *intervals, LensTime start, LensTime end,
                                         guint32 state) {
    if (G_UNLIKELY(intervals->count == intervals->capacity))
        lens_intervals_grow(intervals);
    intervals->start[intervals->count] = start;
    intervals->end[intervals->count] = end;
    intervals->state[intervals->count++] = state;
}

/* Gives back the spare capacity. */
void lens_intervals_trim(LensIntervals *intervals);
void lens_intervals_clear(LensIntervals *intervals);

/* The intervals that touch `range` are those from *first up to, but not including, *last. */
void lens_intervals_find(const LensIntervals *intervals, LensTimeRange range, gsize *first,
                         gsize *last);
