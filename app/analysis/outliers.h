/* Tasks that took far longer than others of their type, size and kind of worker. */
#pragma once

#include "analysis/task-set.h"

/* Among fewer tasks alike, none can lie past the fence. */
#define LENS_MIN_LIKE 4

/* The tasks that start in `range` and lie above both Q3 + 1.5 IQR and 1.2 times the median of their
 * like, as guint32 indices by start. */
GArray *lens_outliers_new(const LensTrace *trace, LensTimeRange range);

/* For each member of `set`, if it took `duration_ms`: how far an outlier lies above the median of
 * its like, and 0 for any other task. `alike` is from lens_task_set_by_cell. */
double *lens_outliers_excess_new(const LensTaskSet *set, const LensLists *alike,
                                 const double *duration_ms);
