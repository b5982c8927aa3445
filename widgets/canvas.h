/* A figure kept as pixels, so that what is drawn over it costs no new drawing. It is the base of
 * the plot view and the overview strip.
 *
 * A canvas changes no state itself. It asks, with these signals, and is then shown the outcome:
 *   "zoomed" (LensJump *jump, gboolean gradual): set these ranges; a gradual zoom is one of many
 *   "show-all" () */
#pragma once

#include <gtk/gtk.h>

#include "widgets/plot/render.h"
#include "widgets/zoom.h"

#define LENS_TYPE_CANVAS (lens_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(LensCanvas, lens_canvas, LENS, CANVAS, GtkDrawingArea)

struct _LensCanvasClass {
    GtkDrawingAreaClass parent_class;

    /* The layout is gone, and anything found in it is out of date. Optional. */
    void (*changed)(LensCanvas *canvas);
    void (*draw_over)(LensCanvas *canvas, cairo_t *cr);
    void (*step)(LensCanvas *canvas, LensStep step);
};

/* Borrows `figure` until the next call, and takes `view`. Both may be NULL. */
void lens_canvas_show(LensCanvas *self, const LensFigure *figure, LensView *view);

/* Makes rows scroll, from this one. */
void lens_canvas_scroll_to(LensCanvas *self, double first_row);

/* NULL if there is no figure. It lasts until the canvas changes. */
const LensLayout *lens_canvas_get_layout(LensCanvas *self);
const LensTheme *lens_canvas_get_theme(LensCanvas *self);

/* Zooms or pans as a key does. */
void lens_canvas_step(LensCanvas *self, LensStep step);

/* For subclasses. */
void lens_canvas_emit_zoomed(LensCanvas *self, const LensJump *jump, gboolean gradual);
void lens_canvas_emit_show_all(LensCanvas *self);
void lens_canvas_set_cursor(LensCanvas *self, const char *name);

/* Turns of the wheel, to the right and towards the user. */
void lens_scroll_get_turns(const GdkEventScroll *event, double *x, double *y);
