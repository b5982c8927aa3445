/* The shortest makespan if tasks were shared ideally between the kinds of worker. */
#pragma once

#include "analysis/workload.h"
#include "model/trace.h"

/* In ticks, for the tasks that start in `range`; NaN if there are none. */
double lens_area_bound(const LensTrace *trace, LensTimeRange range);

/* The bound of a workload, in time linear in its types. `prices`, unless NULL, receives what a
 * millisecond of each kind is worth at the optimum: a type belongs where it costs least by them. */
double lens_area_bound_ms(const LensWorkload *workload, double prices[LENS_MAX_KINDS]);
