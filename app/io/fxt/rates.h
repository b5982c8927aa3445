/* The variables that starpu_fxt_tool derives: GFlop/s from tasks, bandwidths from transfers. */
#pragma once

#include "model/trace.h"

/* Adds them to a finished trace that came from raw files. */
void lens_fxt_add_rates(LensTrace *trace);
