/* Tasks that took far longer than others of their type, size and kind of worker. */
#pragma once

#include "model/trace.h"

/* The tasks that start in `range` and lie above both Q3 + 1.5 IQR and 1.2 times the median of their
 * like, as guint32 indices. */
GArray *lens_outliers_new(const LensTrace *trace, LensTimeRange range);
