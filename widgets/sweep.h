/* The time axis of a figure that has none. Bars that total a time range have nothing to zoom into,
 * so a gesture over them moves that range, and a drag shows the run's overview in their place. */
#pragma once

#include <gtk/gtk.h>

#include "widgets/plot/render.h"

typedef struct {
    const LensFigure *overview; /* borrowed; NULL if there is no time range to move */
    LensSpan shown;
    LensView *view;
    LensLayout *layout;
} LensSweep;

/* Forgets the layout. Call it when the widget or the first two members have changed. */
void lens_sweep_reset(LensSweep *sweep);

/* The overview of the shown range, as wide as `widget`; or NULL. It lasts until the next reset. */
const LensFrame *lens_sweep_get_frame(LensSweep *sweep, GtkWidget *widget, gboolean dark);

/* Covers the widget. The frame must have been asked for. */
void lens_sweep_draw(const LensSweep *sweep, GtkWidget *widget, cairo_t *cr);
