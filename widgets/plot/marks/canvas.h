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

/* A square of `size` pixels around a position. */
static inline void lens_canvas_dot(const LensCanvas *canvas, double x, double y, int size,
                                   LensRgb color) {
    int left = (int)(x * canvas->scale) - canvas->left - size / 2,
        top = (int)(y * canvas->scale) - canvas->top - size / 2;
    int right = MIN(left + size, canvas->width), bottom = MIN(top + size, canvas->height);
    for (int row = MAX(top, 0); row < bottom; row++) {
        guint32 *pixels = canvas->pixels + row * canvas->stride;
        for (int column = MAX(left, 0); column < right; column++)
            pixels[column] = 0xff000000 | color;
    }
}

/* Paints it and frees it. */
void lens_canvas_finish(LensCanvas *canvas, cairo_t *cr);
