/* The shortest makespan if tasks were shared ideally between the kinds of worker. */
#pragma once

#include "model/trace.h"

/* In ticks, for the tasks that start in `range`; NaN if there are none. */
double lens_area_bound(const LensTrace *trace, LensTimeRange range);
