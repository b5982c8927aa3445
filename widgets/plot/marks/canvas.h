/* Pixels for marks too dense to be shapes. Each is opaque or clear, which every format can hold. */
#pragma once

#include "widgets/plot/marks/tree.h"

typedef struct {
    cairo_surface_t *surface;
    guint32 *pixels;
    int left, top, width, height; /* in the frame's pixels */
    gsize stride;                 /* in pixels */
    double scale;
} LensCanvas;

/* Covers the part of `bounds` that is inside the frame. */
LensCanvas lens_canvas(const LensFrame *frame, LensBounds bounds);

/* Fills the pixels whose centres lie in `at`. */
void lens_canvas_fill(const LensCanvas *canvas, LensBounds at, LensRgb color);

/* Paints it and frees it. */
void lens_canvas_finish(LensCanvas *canvas, cairo_t *cr);
