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

typedef struct {
    const LensSeries *paused, *stalled; /* the second only if there are stalls */
} LensGcSeries;

typedef struct {
    const LensRequest *request;
    const GArray *choices;
    const LensGcCurves *curves; /* one for each choice */
    const LensGcSeries *series; /* the same */
    const LensSeries *worst;    /* if a size is chosen */
    const LensGcAxis *time;
} LensBmuStrip;

/* Adds a panel of the rows that "lanes" keeps, unless there are none, and returns their number. */
guint lens_bmu_add_strip(LensFigure *figure, const LensBmuStrip *spec);
