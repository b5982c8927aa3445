/* Putting timed records in order. */
#pragma once

#include "base/common.h"

/* Sorts stably an array of structs whose first member is a LensTime. It merges the stretches that
 * are in order already, so a nearly sorted or reversed array costs little more than one pass. */
void lens_sort_by_time(GArray *records);
