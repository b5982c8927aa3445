/* Giving gigabytes back takes long enough to be felt, so it is done on a thread. */
#pragma once

#include "figures/result.h"

/* Each takes a reference, from any thread. */
void lens_release_run(LensRun *run);
void lens_release_runs(GPtrArray *runs);
void lens_release_result(LensResult *result);
