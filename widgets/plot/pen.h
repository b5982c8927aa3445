/* Strokes, markers and hairlines, sized to suit the frame's font. */
#pragma once

#include "widgets/plot/layer.h"

enum {
    LENS_N_MARKERS = 7,
    LENS_N_DASHES = 5
};

double lens_pen_line_width(const LensFrame *frame);
double lens_pen_marker_radius(const LensFrame *frame);

/* The width of axes and grid lines: whole pixels on a raster. */
double lens_pen_hairline(const LensFrame *frame);

/* Sets the colour, width and dash of the series' line. */
void lens_pen_set_line(const LensFrame *frame, cairo_t *cr, const LensSeries *series);

/* Adds the outline of the series' marker to the path. */
void lens_pen_add_marker(cairo_t *cr, const LensSeries *series, double x, double y, double radius);

/* Adds a sharp horizontal or vertical hairline to the path, to be filled. */
void lens_pen_add_hairline(const LensFrame *frame, cairo_t *cr, double x0, double y0, double x1,
                           double y1);

/* Clips to the frame's area, and at least `margin` around it. */
void lens_pen_clip(const LensFrame *frame, cairo_t *cr, double margin);

static inline gboolean lens_rect_contains(LensRect rect, double x, double y) {
    return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

static inline void lens_cairo_add_rect(cairo_t *cr, LensRect rect) {
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
}
