/* Counts, totals and rates of a GC log. An event is in a range if it starts there. */
#pragma once

#include "model/gc-log.h"

/* Of events sorted by time, the ones in a range. An event before time 0 counts as at 0. */
typedef struct {
    guint first, n;
} LensSlice;

LensSlice lens_gc_slice(const GArray *events, LensTimeRange range);

/* From the logged durations. The mean and the percentiles of no pauses are NaN. */
typedef struct {
    guint32 kind, cause;
    guint count;
    double total_ms, mean_ms, p50_ms, p90_ms, p99_ms, p999_ms, max_ms;
    const LensPause *longest; /* or NULL */
} LensPauseStats;

LensPauseStats lens_pause_stats(const GArray *pauses, LensSlice slice);

/* LensPauseStats for each kind, or each kind and cause: the largest total first. */
GArray *lens_pause_groups_new(const GArray *pauses, LensSlice slice, gboolean by_cause);

typedef struct {
    guint count;
    double total_ms;          /* summed over threads */
    const LensStall *longest; /* or NULL */
} LensStallStats;

LensStallStats lens_stall_stats(const GArray *stalls, LensSlice slice);

/* Allocation is how much the heap grew between collections. Promotion is how much collections of
 * the young generation added to the old one. Each is NaN where the log does not say. */
typedef struct {
    double allocation_mib_per_s, promotion_mib_per_s;
    double peak_mib;
} LensHeapStats;

LensHeapStats lens_heap_stats(const GArray *heap, LensSlice slice);
