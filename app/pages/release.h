/* Giving gigabytes back takes long enough to be felt, so it is done on a thread. */
#pragma once

#include "figures/result.h"

/* Each takes a reference. */
void lens_release_run(LensRun *run);
void lens_release_result(LensResult *result);
