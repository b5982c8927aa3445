/* The strip above the tabs that share a run's time range. */
#pragma once

#include "model/trace.h"
#include "widgets/plot/figure.h"

/* A bare figure of how busy the whole trace is over time. Its "x-range" axis is in the trace's
 * unit. It may take a pass over the data, so the window builds it on a thread. */
LensFigure *lens_overview_new(const LensTrace *trace);
