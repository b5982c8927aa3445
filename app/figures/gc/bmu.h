/* What the parts of the bmu analysis share. */
#pragma once

#include "figures/gc/choice.h"

typedef struct {
    LensStops *stops; /* NULL if there is no such curve */
    GArray *points;   /* LensCurvePoint */
} LensGcCurve;

typedef struct {
    const LensGcChoice *choice;
    LensGcCurve paused;
    LensGcCurve stalled; /* pauses and stalls together; only if there are stalls */
    GArray *worst;       /* LensWindow, or NULL if no size is chosen */
} LensGcCurves;

/* `curves` has one entry for each choice. */
LensFigure *lens_bmu_figure_new(const LensRequest *request, const GArray *choices,
                                const LensGcCurves *curves, const LensGcAxis *time_axis);
