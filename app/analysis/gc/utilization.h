/* Mutator utilization: the share of a window of time in which the program could run. */
#pragma once

#include "model/gc-log.h"

/* The union of a stream's pauses within a run, with its running total. */
typedef struct {
    LensTimeRange run;
    gsize n;
    gint64 *begin, *end; /* disjoint and in order */
    gint64 *before;      /* n + 1 totals of the intervals before each */
} LensStops;

/* Either array may be NULL. Stalls count while any thread is stalled, and pacing is spread evenly
 * over its period. */
LensStops *lens_stops_new(const GArray *pauses, const GArray *stalls, LensTimeRange run);
void lens_stops_free(LensStops *stops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensStops, lens_stops_free)

/* The stopped time between the run's start and `time_us`. */
gint64 lens_stops_until(const LensStops *stops, gint64 time_us);

typedef struct {
    gint64 start_us, size_us, stopped_us;
} LensWindow;

static inline double lens_window_get_utilization(LensWindow window) {
    return 1.0 - (double)window.stopped_us / (double)window.size_us;
}

/* Up to `count` windows of one size, as LensWindow: the worst, then the worst that overlaps none
 * before it, and so on while they hold any stopped time. */
GArray *lens_stops_find_worst(const LensStops *stops, gint64 size_us, guint count);

typedef struct {
    LensWindow worst;
    double minimum; /* MMU: of the worst window of this size */
    double bounded; /* BMU: the lowest MMU at this size or a larger one */
} LensCurvePoint;

/* LensCurvePoint from the run's length down to 1 ms, each size nine tenths of the one before. It
 * takes at most one pass over the stops for each, on all cores. */
GArray *lens_stops_curve_new(const LensStops *stops);

/* The BMU at any size, given the curve. NaN if the run is shorter. */
double lens_stops_get_bmu(const LensStops *stops, const GArray *curve, gint64 size_us);
