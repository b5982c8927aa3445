/* Where the workers' time went, over time, as a panel of another figure. */
#pragma once

#include "analysis/diagnosis/worker-time.h"
#include "widgets/plot/figure.h"

/* Adds its own y axis and series. `x` is in the trace's unit. */
void lens_breakdown_add_panel(LensFigure *figure, LensAxis *x, const LensTrace *trace,
                              LensTimeRange range, double weight);

/* A part's name and colour, the same in every figure. */
LensSeriesSpec lens_part_series_spec(LensPart part);

/* Its name for scripts, such as "idle_nothing_ready". */
const char *lens_part_key(LensPart part);
