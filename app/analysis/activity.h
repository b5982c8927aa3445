/* How each worker's time divides into executing, sleeping and overhead: exactly from a trace's
 * states, or else from the samples of activity.data. Times are in milliseconds. */
#pragma once

#include "model/activity.h"

typedef enum {
    LENS_ACTIVITY_EXECUTING,
    LENS_ACTIVITY_SLEEPING,
    LENS_ACTIVITY_OVERHEAD,
    LENS_N_ACTIVITIES,
} LensActivityKind;

/* Steps in time: cell i runs from edges_s[i] to edges_s[i + 1]. NaN where nothing is known. */
typedef struct {
    gsize n_cells;
    double *edges_s;
    double *percent[LENS_N_ACTIVITIES];
} LensActivityCells;

typedef struct {
    double known_ms; /* the part of the range that the worker's data covers */
    double ms[LENS_N_ACTIVITIES];
} LensActivityTotals;

/* NaN if nothing is known. */
static inline double lens_activity_percent(const LensActivityTotals *totals,
                                           LensActivityKind kind) {
    return totals->known_ms > 0 ? 100 * totals->ms[kind] / totals->known_ms : NAN;
}

/* A sample counts for the part of its period inside the range. */
LensActivityTotals lens_activity_sum_samples(const LensActivityWorker *worker, LensSpan range_ms);

/* One for each sample and each gap. */
gsize lens_activity_count_cells(const LensActivityWorker *worker);

/* Fills arrays that have room for those cells. */
void lens_activity_lay_out_samples(const LensActivityWorker *worker, LensActivityCells *cells);

/* Over the part of the range in which the worker exists, in time linear in its states there. If
 * `cells` is not NULL, also fills its zeroed percentages, with the range cut in equal parts. */
LensActivityTotals lens_activity_sum_states(const LensTrace *trace, const LensWorker *worker,
                                            LensTimeRange range, const LensActivityCells *cells);

/* The ready or the submitted tasks of the run's trace, or else of its samples, as LensTaskCount by
 * rank and time. The array may be the samples' own, so it is read-only. */
GArray *lens_task_counts_ref(const LensTrace *trace, const LensActivity *activity,
                             LensVariableRole role);

/* The `n` counts of a rank that hold in the range: those inside it, and the last one before. */
const LensTaskCount *lens_task_counts_find(const GArray *counts, gint32 rank, LensSpan range_ms,
                                           guint *n);

/* Their sum over the ranks in the range, as rank 0. */
GArray *lens_task_counts_sum_new(const GArray *counts, LensSpan range_ms);
