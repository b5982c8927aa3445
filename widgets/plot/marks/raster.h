/* Pixels for marks too dense to be shapes. Each is opaque or clear, which every format can hold. */
#pragma once

#include "widgets/plot/marks/tree.h"

typedef struct {
    cairo_surface_t *surface;
    guint32 *pixels;
    int left, top, width, height; /* in the frame's pixels */
    gsize stride;                 /* in pixels */
    double scale;
} LensRaster;

/* Covers the part of `bounds` that is inside the frame. */
LensRaster lens_raster(const LensFrame *frame, LensBounds bounds);

/* Fills the pixels whose centres lie in `at`. */
void lens_raster_fill(const LensRaster *raster, LensBounds at, LensRgb color);

/* A square of `size` pixels around a position. */
static inline void lens_raster_dot(const LensRaster *raster, double x, double y, int size,
                                   LensRgb color) {
    int left = (int)(x * raster->scale) - raster->left - size / 2,
        top = (int)(y * raster->scale) - raster->top - size / 2;
    int right = MIN(left + size, raster->width), bottom = MIN(top + size, raster->height);
    for (int row = MAX(top, 0); row < bottom; row++) {
        guint32 *pixels = raster->pixels + row * raster->stride;
        for (int column = MAX(left, 0); column < right; column++)
            pixels[column] = 0xff000000 | color;
    }
}

/* Paints it and frees it. */
void lens_raster_finish(LensRaster *raster, cairo_t *cr);
