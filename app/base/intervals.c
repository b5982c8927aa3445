#include "base/intervals.h"

#include "base/pyramid.h"

/* Room for fewer intervals is not worth giving back. */
#define LEAST_TRIMMED 32

static void resize(LensIntervals *intervals, gsize capacity) {
    intervals->start = g_renew(LensTime, intervals->start, capacity + 1);
    intervals->end =
        intervals->is_seamless ? intervals->start + 1 : g_renew(LensTime, intervals->end, capacity);
    /* Each state is read and written as four bytes, the last one too. */
    intervals->states = g_realloc(intervals->states, capacity * (intervals->extra_bytes + 1U) + 3);
    intervals->capacity = capacity;
}

static inline void put_state(const LensIntervals *intervals, gsize index, guint32 state) {
    guint8 *bytes = lens_intervals_locate_state(intervals, index);
    for (guint i = 0; i <= intervals->extra_bytes; i++)
        bytes[i] = state >> 8 * i;
}

static void widen(LensIntervals *intervals, guint32 state) {
    LensIntervals narrow = *intervals;
    intervals->extra_bytes = (g_bit_storage(state) - 1) / 8;
    intervals->extra_mask = G_MAXUINT32 >> 8 * (3 - intervals->extra_bytes);
    resize(intervals, intervals->capacity);
    narrow.states = intervals->states;
    for (gsize i = intervals->count; i-- > 0;)
        put_state(intervals, i, lens_intervals_state(&narrow, i));
}

void lens_intervals_set_state(LensIntervals *intervals, gsize index, guint32 state) {
    if (!lens_intervals_state_fits(intervals, state))
        widen(intervals, state);
    put_state(intervals, index, state);
}

void lens_intervals_map_states(LensIntervals *intervals, const guint32 *map) {
    for (gsize i = 0; i < intervals->count; i++)
        lens_intervals_set_state(intervals, i, map[lens_intervals_state(intervals, i)]);
}

void lens_intervals_make_room(LensIntervals *intervals, guint32 state) {
    /* The first steps are long, as a trace may have a million columns. */
    const gsize capacity = intervals->capacity;
    if (intervals->count == capacity)
        resize(intervals, capacity < 128 ? MAX(4 * capacity, 6) : 2 * capacity);
    if (!lens_intervals_state_fits(intervals, state))
        widen(intervals, state);
}

void lens_intervals_share_columns(LensIntervals *intervals) {
    g_assert(!intervals->start);
    intervals->is_seamless = TRUE;
}

void lens_intervals_part_columns(LensIntervals *intervals) {
    if (intervals->is_seamless)
        intervals->end = g_memdup2(intervals->end, intervals->capacity * sizeof *intervals->end);
    intervals->is_seamless = FALSE;
}

void lens_intervals_trim(LensIntervals *intervals) {
    if (intervals->capacity - intervals->count >= LEAST_TRIMMED)
        resize(intervals, intervals->count);
}

void lens_intervals_clear(LensIntervals *intervals) {
    if (!intervals->is_seamless)
        g_free(intervals->end);
    g_free(intervals->start);
    g_free(intervals->states);
    lens_pyramid_free(intervals->pyramid);
    *intervals = (LensIntervals){0};
}

/* How many of the sorted `times` are below `limit`, or equal to it if `inclusive`. */
static gsize count_before(const LensTime *times, gsize n, LensTime limit, gboolean inclusive) {
    gsize low = 0;
    while (low < n) {
        gsize middle = low + (n - low) / 2;
        if (times[middle] < limit || (inclusive && times[middle] == limit))
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}

void lens_intervals_find(const LensIntervals *intervals, LensTimeRange range, gsize *first,
                         gsize *last) {
    *first = count_before(intervals->end, intervals->count, range.start, FALSE);
    *last = count_before(intervals->start, intervals->count, range.end, TRUE);
    *last = MAX(*first, *last);
}
