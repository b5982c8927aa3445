/* Intervals as columns: 17 bytes each, or up to 20 with very many states. They are in time order
 * and never overlap, though they may touch or have no length. */
#pragma once

#include "base/common.h"

typedef struct LensPyramid LensPyramid;

/* Zeroed, it is empty. */
typedef struct {
    LensTime *start;
    LensTime *end;
    gsize count, capacity;
    guint8 is_seamless;   /* see lens_intervals_share_columns */
    guint8 has_repeats;   /* see lens_intervals_is_repeat */
    guint8 extra_bytes;   /* private, like all below: of a state, beyond the first */
    guint32 extra_mask;   /* the bits of those bytes */
    guint8 *states;       /* little-endian, and as narrow as their values allow */
    LensPyramid *pyramid; /* the drawing index, built on first use */
} LensIntervals;

static inline guint8 *lens_intervals_locate_state(const LensIntervals *intervals, gsize index) {
    return intervals->states + index * (intervals->extra_bytes + 1U);
}

static inline gboolean lens_intervals_state_fits(const LensIntervals *intervals, guint32 state) {
    return state <= (intervals->extra_mask | 0xff);
}

static inline guint32 lens_intervals_state(const LensIntervals *intervals, gsize index) {
    guint32 bytes;
    memcpy(&bytes, lens_intervals_locate_state(intervals, index), sizeof bytes);
    return GUINT32_FROM_LE(bytes) & (intervals->extra_mask | 0xff);
}

/* Whether an interval is the empty first half of a state that was set twice at one instant, where
 * `has_repeats` says that such a pair is one visit. It is kept, but it does not count. */
static inline gboolean lens_intervals_is_repeat(const LensIntervals *intervals, gsize index) {
    const gsize next = index + 1;
    /* No short cuts: empty intervals come too irregularly for a branch. */
    return intervals->has_repeats && next < intervals->count &&
           (intervals->start[next] == intervals->start[index]) &
               (lens_intervals_state(intervals, next) == lens_intervals_state(intervals, index));
}

void lens_intervals_set_state(LensIntervals *intervals, gsize index, guint32 state);

/* Replaces each state by its entry in `map`. */
void lens_intervals_map_states(LensIntervals *intervals, const guint32 *map);

/* Makes room for one more interval, of that state. */
void lens_intervals_make_room(LensIntervals *intervals, guint32 state);

static inline void lens_intervals_append(LensIntervals *intervals, LensTime start, LensTime end,
                                         guint32 state) {
    if (G_UNLIKELY(intervals->count == intervals->capacity ||
                   !lens_intervals_state_fits(intervals, state)))
        lens_intervals_make_room(intervals, state);
    const gsize index = intervals->count++;
    intervals->start[index] = start;
    intervals->end[index] = end;
    state = GUINT32_TO_LE(state);
    memcpy(lens_intervals_locate_state(intervals, index), &state, sizeof state);
}

/* While each interval ends as the next starts, the `end` column can be the `start` column read one
 * place further on, which saves 8 bytes. The first asks that of empty intervals. The second must
 * come before the first gap, or before times are changed column by column. */
void lens_intervals_share_columns(LensIntervals *intervals);
void lens_intervals_part_columns(LensIntervals *intervals);

/* Gives back the spare capacity. */
void lens_intervals_trim(LensIntervals *intervals);
void lens_intervals_clear(LensIntervals *intervals);

/* The intervals that touch `range` are those from *first up to, but not including, *last. */
void lens_intervals_find(const LensIntervals *intervals, LensTimeRange range, gsize *first,
                         gsize *last);
