/* From the wall clock of a faststat log to real time. */
#pragma once

#include "io/input.h"
#include "model/usage.h"

/* `elapsed_us` comes in as the stamps that were written, with their `zones`. Finds the changes of
 * clocks, takes them out, and puts the samples in order. */
void lens_usage_settle_clock(LensUsage *usage, const LensZone *zones, const LensInput *input);
