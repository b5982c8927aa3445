/* CPU and GPU usage on the clock of a run's cycles, and what limits each cycle. */
#pragma once

#include "model/cycles.h"

/* A resource limits a cycle when at least half of its samples reach this. */
#define LENS_SATURATED_PERCENT 80.0

typedef struct {
    gint64 number;         /* the log's own */
    double start_s, end_s; /* end_s is the last sample's time if `unfinished` */
    gboolean unfinished;   /* the log stops before it ends */
    gboolean slow;         /* longer than both Q3 + 1.5 IQR and 1.2 times the median */
    gsize first, last;     /* its samples, up to but not including `last` */
    double cpu, gpu;       /* mean percentages, or NaN */
    const char *bound;     /* "cpu", "gpu", "both" or "neither"; NULL if it has no sample */
} LensCycle;

/* Times are seconds since the first cycle's start, or since the first sample without cycles. */
typedef struct {
    const LensUsage *usage;
    gsize n;
    double *time_s;
    double *cpu;       /* percent; NULL if the log has no CPU column */
    const double *gpu; /* the same */
    int time_digits, cpu_digits, gpu_digits;
    gint64 origin_local_us; /* the wall clock at time 0 */
    GArray *cycles;         /* LensCycle, in order; may be empty */
    double median_s;        /* of the finished cycles, or NaN */
} LensCycleUsage;

/* Borrows `usage`; `cycles` may be NULL. Fails if the two logs do not overlap in time. */
LensCycleUsage *lens_cycle_usage_new(const LensUsage *usage, const LensCycles *cycles,
                                     GError **error);
void lens_cycle_usage_free(LensCycleUsage *usage);

static inline const LensCycle *lens_cycle_usage_get(const LensCycleUsage *usage, guint index) {
    return &g_array_index(usage->cycles, LensCycle, index);
}

/* How many samples come before `time_s`, or at it if `inclusive`. */
gsize lens_cycle_usage_count_before(const LensCycleUsage *usage, double time_s, gboolean inclusive);

/* The mean of values[first..last), gaps aside. NaN if there is nothing, or `values` is NULL. */
double lens_mean_of_samples(const double *values, gsize first, gsize last);

/* What limits the samples from `first` up to `last`, named as LensCycle's `bound`. */
const char *lens_cycle_usage_find_bound(const LensCycleUsage *usage, gsize first, gsize last);

/* Of the finished cycles from `first` to `last`, or NaN. */
double lens_cycles_find_median_s(const LensCycleUsage *usage, guint first, guint last);

/* Lays the finished cycles from `first` to `last` over one another, each stretched to the same
 * length. Fills quartiles[0..2] with `n_phases` values each, from a cycle's start to its end. */
void lens_cycles_fold(const LensCycleUsage *usage, const double *values, guint first, guint last,
                      guint n_phases, double *const quartiles[3]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensCycleUsage, lens_cycle_usage_free)
