/* A line reduced to what its pixels can show: at most four points for each column. */
#pragma once

#include "widgets/plot/marks/support.h"

typedef struct {
    double x, y; /* a position; y is NaN between two pieces */
} LensVertex;

/* An array of LensVertex, from left to right, all close enough to the frame for Cairo. */
GArray *lens_curve_new(const LensPoints *points, const LensTree *tree, const LensFrame *frame);

/* The same through the mean of the points in each narrow strip of the frame. */
GArray *lens_curve_new_mean(const LensPoints *points, const LensTree *tree, const LensFrame *frame);

/* How far it goes up and down, in widths of the frame. */
double lens_curve_get_swing(const GArray *curve, const LensFrame *frame);

/* Strokes it in the current colour, without dashes, on a frame that is not a vector file's. */
void lens_curve_shade(const GArray *curve, const LensFrame *frame, cairo_t *cr, double width);

/* Whether it swings so much that columns look the same as a stroke, and cost far less. */
gboolean lens_curve_is_noisy(const GArray *curve, const LensFrame *frame);

/* Adds each piece to the path. With a `base` that is not NaN, closes it down to that y. */
void lens_curve_add_path(const GArray *curve, const LensFrame *frame, cairo_t *cr, double base);

/* For each pixel column of the frame, the y positions that the curve passes through. */
typedef struct {
    double first_px;
    gsize n;
    LensSpan spans[]; /* from > to where there is nothing */
} LensColumns;

/* Free it with g_free. */
LensColumns *lens_columns_new(const GArray *curve, const LensFrame *frame);

/* Fills them in the current colour, as a pen `thickness` wide would. */
void lens_columns_fill(const LensColumns *columns, const LensFrame *frame, cairo_t *cr,
                       double thickness);
