/* What the files of the Tasks tab share. */
#pragma once

#include "analysis/task-stats.h"
#include "figures/analysis.h"

/* One row for each task that starts in `range`, by start. */
void lens_add_task_list(LensResult *result, const LensTrace *trace, LensTimeRange range,
                        gboolean with_dependencies);

/* One row for each type: a histogram of its durations, over its quartiles. */
LensFigure *lens_task_distribution_new(const LensRun *run, const LensTaskStats *stats,
                                       const LensParams *params, LensProblems *problems);
