/* The legend: as many entries as fit, in columns, then a count of the rest. */
#pragma once

#include "widgets/plot/layer.h"

typedef struct LensLegend LensLegend;

/* Fits it in `room`, centred and at the bottom. `frame` gives the style, and is borrowed. */
LensLegend *lens_legend_new(const LensFigure *figure, const LensFrame *frame, LensRect room);
void lens_legend_free(LensLegend *legend);

double lens_legend_get_height(const LensLegend *legend);
void lens_legend_draw(const LensLegend *legend, cairo_t *cr);

/* The series whose entry is at a position, or NULL. */
const LensSeries *lens_legend_find(const LensLegend *legend, double x, double y);
