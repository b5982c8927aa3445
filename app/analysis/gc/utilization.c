#include "analysis/gc/utilization.h"

#include "base/parallel.h"

#define WINDOW_STEP 0.9
#define SMALLEST_WINDOW_US 1000

/* Shenandoah delays an allocation by at most this much, unless it is told otherwise. */
#define PACING_DELAY_US 10000
#define MAX_PACING_DELAYS 64

/* Windows are ruled out this many at a time. */
#define BLOCK 32

static int compare_starts(gconstpointer a, gconstpointer b) {
    const LensTimeRange *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

static GArray *place_stalls(const GArray *stalls) {
    GArray *delays = g_array_new(FALSE, FALSE, sizeof(LensTimeRange));
    for (guint i = 0; stalls && i < stalls->len; i++) {
        const LensStall *stall = &g_array_index(stalls, LensStall, i);
        gint64 n = stall->is_pacing
                       ? MIN(stall->one_thread_us / PACING_DELAY_US + 1, MAX_PACING_DELAYS)
                       : 1;
        for (gint64 k = 1; k <= n; k++) {
            gint64 end = stall->start_us + (stall->end_us - stall->start_us) * k / n;
            gint64 length = stall->one_thread_us * k / n - stall->one_thread_us * (k - 1) / n;
            LensTimeRange delay = {end - length, end};
            g_array_append_val(delays, delay);
        }
    }
    g_array_sort(delays, compare_starts);
    return delays;
}

/* Intervals come in the order of their starts. */
static void add_stop(LensStops *stops, gint64 begin, gint64 end) {
    begin = MAX(begin, stops->run.start);
    end = MIN(end, stops->run.end);
    if (begin >= end)
        return;
    if (stops->n > 0 && begin <= stops->end[stops->n - 1]) {
        stops->end[stops->n - 1] = MAX(stops->end[stops->n - 1], end);
    } else {
        stops->begin[stops->n] = begin;
        stops->end[stops->n++] = end;
    }
}

LensStops *lens_stops_new(const GArray *pauses, const GArray *stalls, LensTimeRange run) {
    g_autoptr(GArray) delays = place_stalls(stalls);
    gsize n_pauses = pauses ? pauses->len : 0, most = n_pauses + delays->len;
    LensStops *stops = g_new(LensStops, 1);
    *stops = (LensStops){run, 0, g_new(gint64, most), g_new(gint64, most), g_new(gint64, most + 1)};

    for (gsize i = 0, j = 0; i + j < most;) {
        const LensPause *pause = i < n_pauses ? &g_array_index(pauses, LensPause, i) : NULL;
        const LensTimeRange *delay =
            j < delays->len ? &g_array_index(delays, LensTimeRange, j) : NULL;
        if (pause && (!delay || pause->start_us <= delay->start)) {
            add_stop(stops, pause->start_us, pause->start_us + pause->duration_us);
            i++;
        } else {
            add_stop(stops, delay->start, delay->end);
            j++;
        }
    }
    stops->before[0] = 0;
    for (gsize i = 0; i < stops->n; i++)
        stops->before[i + 1] = stops->before[i] + stops->end[i] - stops->begin[i];
    return stops;
}

void lens_stops_free(LensStops *stops) {
    g_free(stops->begin);
    g_free(stops->end);
    g_free(stops->before);
    g_free(stops);
}

/* How many stops begin before `time_us`, given that at least `low` do. It gallops from there. */
static gsize count_begun(const LensStops *stops, gsize low, gint64 time_us) {
    gsize step = BLOCK;
    for (; low + step <= stops->n && stops->begin[low + step - 1] < time_us; step *= 2)
        low += step;
    for (gsize high = MIN(low + step, stops->n); low < high;) {
        gsize middle = low + (high - low) / 2;
        if (stops->begin[middle] < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline gint64 total_until(const LensStops *stops, gsize n_begun, gint64 time_us) {
    return n_begun == 0 ? 0 : stops->before[n_begun] - MAX(stops->end[n_begun - 1] - time_us, 0);
}

gint64 lens_stops_until(const LensStops *stops, gint64 time_us) {
    return total_until(stops, count_begun(stops, 0, time_us), time_us);
}

static LensWindow measure(const LensStops *stops, gint64 start_us, gint64 size_us) {
    return (LensWindow){start_us, size_us,
                        lens_stops_until(stops, start_us + size_us) -
                            lens_stops_until(stops, start_us)};
}

/* Tries the windows that start with the stops from `first` up to `last`. */
static void scan_block(const LensStops *stops, gsize first, gsize last, gsize n_begun,
                       LensWindow *worst) {
    for (gsize i = first; i < last; i++) {
        gint64 end_us = stops->begin[i] + worst->size_us;
        while (n_begun < stops->n && stops->begin[n_begun] < end_us)
            n_begun++;
        gint64 stopped_us = total_until(stops, n_begun, end_us) - stops->before[i];
        if (stopped_us > worst->stopped_us)
            *worst = (LensWindow){stops->begin[i], worst->size_us, stopped_us};
    }
}

/* A window loses no stopped time by sliding until it starts with a stop or meets an end of `span`,
 * so only those are tried. `span` is at least as long as the window. */
static LensWindow find_worst(const LensStops *stops, LensTimeRange span, gint64 size_us) {
    LensWindow worst = measure(stops, span.start, size_us);
    gsize first = count_begun(stops, 0, span.start);
    gsize last = count_begun(stops, first, span.end - size_us);

    /* No window of a block holds more than lies between its first start and its last end. */
    for (gsize i = first, n_begun = first; i < last && worst.stopped_us < size_us; i += BLOCK) {
        gsize next = MIN(i + BLOCK, last), at_first = n_begun;
        gint64 end_us = stops->begin[next - 1] + size_us;
        n_begun = count_begun(stops, n_begun, end_us);
        if (total_until(stops, n_begun, end_us) - stops->before[i] > worst.stopped_us)
            scan_block(stops, i, next, count_begun(stops, at_first, stops->begin[i] + size_us),
                       &worst);
    }
    LensWindow at_end = measure(stops, span.end - size_us, size_us);
    return at_end.stopped_us > worst.stopped_us ? at_end : worst;
}

/* A stretch of the run that no chosen window touches, with its own worst. */
typedef struct {
    LensTimeRange span;
    LensWindow worst;
} Stretch;

static void add_stretch(GArray *stretches, const LensStops *stops, LensTimeRange span,
                        gint64 size_us) {
    if (span.end - span.start < size_us)
        return;
    Stretch stretch = {span, find_worst(stops, span, size_us)};
    if (stretch.worst.stopped_us > 0)
        g_array_append_val(stretches, stretch);
}

GArray *lens_stops_find_worst(const LensStops *stops, gint64 size_us, guint count) {
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(LensWindow));
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    add_stretch(stretches, stops, stops->run, size_us);
    while (windows->len < count && stretches->len > 0) {
        const Stretch *all = &g_array_index(stretches, Stretch, 0);
        guint best = 0;
        for (guint i = 1; i < stretches->len; i++) {
            gint64 lead = all[i].worst.stopped_us - all[best].worst.stopped_us;
            if (lead > 0 || (lead == 0 && all[i].span.start < all[best].span.start))
                best = i;
        }
        Stretch chosen = all[best];
        g_array_remove_index_fast(stretches, best);
        g_array_append_val(windows, chosen.worst);
        gint64 start_us = chosen.worst.start_us;
        if (windows->len < count) {
            add_stretch(stretches, stops, (LensTimeRange){chosen.span.start, start_us}, size_us);
            add_stretch(stretches, stops, (LensTimeRange){start_us + size_us, chosen.span.end},
                        size_us);
        }
    }
    return windows;
}

typedef struct {
    LensLoop loop;
    const LensStops *stops;
    GArray *curve;
} CurveLoop;

static void find_point(LensLoop *loop, guint index) {
    const CurveLoop *self = (CurveLoop *)loop;
    LensCurvePoint *point = &g_array_index(self->curve, LensCurvePoint, index);
    point->worst = find_worst(self->stops, self->stops->run, point->worst.size_us);
    point->minimum = lens_window_get_utilization(point->worst);
}

GArray *lens_stops_curve_new(const LensStops *stops) {
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(LensCurvePoint));
    for (gint64 size_us = stops->run.end - stops->run.start; size_us > SMALLEST_WINDOW_US;
         size_us = (gint64)floor((double)size_us * WINDOW_STEP)) {
        LensCurvePoint point = {.worst.size_us = size_us};
        g_array_append_val(curve, point);
    }
    CurveLoop loop = {{find_point}, stops, curve};
    lens_parallel_for(&loop.loop, curve->len);

    double lowest = 1;
    for (guint i = 0; i < curve->len; i++) {
        LensCurvePoint *point = &g_array_index(curve, LensCurvePoint, i);
        point->bounded = lowest = MIN(lowest, point->minimum);
    }
    return curve;
}

double lens_stops_get_bmu(const LensStops *stops, const GArray *curve, gint64 size_us) {
    if (size_us > stops->run.end - stops->run.start)
        return NAN;
    double bmu = lens_window_get_utilization(find_worst(stops, stops->run, size_us));
    for (guint i = 0; i < curve->len; i++) {
        const LensCurvePoint *point = &g_array_index(curve, LensCurvePoint, i);
        if (point->worst.size_us >= size_us)
            bmu = MIN(bmu, point->bounded);
    }
    return bmu;
}
