/* How long the tasks of each type took. */
#pragma once

#include "analysis/grouping.h"

/* The tasks of one name in one group. */
typedef struct {
    guint32 name;      /* in the trace's names */
    const char *group; /* empty if there is no grouping */
    gsize count;
    const double *durations_ms; /* sorted */
    double total_ms;
    double gflops; /* on one worker, over the tasks that have a flop count; NaN if none has */
} LensTypeStats;

typedef struct {
    GArray *types; /* LensTypeStats, by group and then by name, both in natural order */
    gsize count;
    double total_ms;
    LensGrouping *grouping;
    double *durations_ms;
} LensTaskStats;

/* Of the tasks that start in `range`, each counted whole. Linear in the tasks. */
LensTaskStats *lens_task_stats_new(const LensTrace *trace, LensTimeRange range, LensBy by);
void lens_task_stats_free(LensTaskStats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTaskStats, lens_task_stats_free)

double lens_type_stats_quantile(const LensTypeStats *type, double q);
