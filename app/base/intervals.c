#include "base/intervals.h"

#include "base/pyramid.h"

static void resize(LensIntervals *intervals, gsize capacity) {
    intervals->start = g_renew(LensTime, intervals->start, capacity);
    intervals->end = g_renew(LensTime, intervals->end, capacity);
    intervals->state = g_renew(guint32, intervals->state, capacity);
    intervals->capacity = capacity;
}

void lens_intervals_grow(LensIntervals *intervals) {
    resize(intervals, lens_intervals_next_capacity(intervals->capacity));
}

void lens_intervals_trim(LensIntervals *intervals) {
    resize(intervals, intervals->count);
}

void lens_intervals_clear(LensIntervals *intervals) {
    resize(intervals, 0);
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
