/* Which faststat log each kvsp log belongs to. */
#pragma once

#include "model/run.h"

/* Gives the cycles to the one log that covers them, or else to the only log there is. A log beside
 * them comes before any other. */
void lens_usage_join_runs(const GPtrArray *runs);
