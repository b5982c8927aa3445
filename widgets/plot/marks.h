/* The common layers. They are drawn in the order added, at a cost that follows the pixels, and a
 * value that is not finite, or not positive on a logarithmic axis, is a gap.
 *
 * Where a layer has `details`, row i of that table describes its item i: hovering shows the row,
 * and a click follows its jump. Without them, hovering shows the values. It adds a reference. */
#pragma once

#include "widgets/plot/figure.h"

/* On an axis of rows, draws inside one row, whose bottom and top stand for the ends of `y`. */
typedef struct {
    guint row;
    LensSpan y; /* left zeroed, the layer uses the panel's own y axis */
} LensInRow;

typedef struct {
    const double *x, *y;
    const double *error; /* half the height of an error bar; may be NULL */
    gsize n;
    gboolean steps;  /* each y holds until the next x */
    gboolean filled; /* down to the axis */
    LensInRow in_row;
    LensTable *details;
} LensPoints;

/* `x` never decreases. It has markers if its series' glyph has. Where it is noisy and has several
 * points to a pixel, it shows their means over a pale range from least to greatest. */
void lens_panel_add_line(LensPanel *panel, const LensSeries *series, const LensPoints *points);

/* Markers, in any order. */
void lens_panel_add_scatter(LensPanel *panel, const LensSeries *series, const LensPoints *points);

/* The area between two curves, in a pale shade, under the other layers. */
void lens_panel_add_band(LensPanel *panel, const LensSeries *series, const double *x,
                         const double *low, const double *high, gsize n);

/* Stacked steps: cell i runs from edges[i] to edges[i + 1]. Dense cells are averaged. */
typedef struct {
    const double *edges;
    gsize n_cells;
    guint n_parts;
    const LensSeries *const *series; /* from the bottom up; the list itself is copied */
    const double *const *values;     /* the same; each has n_cells values */
    LensInRow in_row;
    const char *unit; /* for hovering in a row, where no axis gives it; may be NULL */
} LensStack;

void lens_panel_add_stack(LensPanel *panel, const LensStack *stack);

/* Rectangles, each at least a pixel wide: bars, histograms, pauses, boxes. A NULL y0 is the bottom
 * of the axis and a NULL y1 its top; a NULL x0 is its left end. Millions are fine if sorted by x0.
 */
typedef struct {
    const double *x0, *x1, *y0, *y1;
    gsize n;
    const double *shade;       /* from 0, the paper, to 1, the series' colour; may be NULL */
    const char *const *labels; /* inside or beside each, where they fit; copied; may be NULL */
    LensTable *details;
    gsize first_detail; /* the row of item 0 */
} LensBoxes;

void lens_panel_add_boxes(LensPanel *panel, const LensSeries *series, const LensBoxes *boxes);

/* Lines across the panel at sorted positions. They fade when they crowd, then shorten. */
typedef struct {
    const double *at;
    gsize n;
    gboolean horizontal;
    const char *const *labels; /* beside each, where they fit; copied; may be NULL */
    LensTable *details;
} LensRules;

void lens_panel_add_rules(LensPanel *panel, const LensSeries *series, const LensRules *rules);

/* Centred text, such as "no data": in one row, or in the whole panel if `row` is LENS_NONE. */
void lens_panel_add_message(LensPanel *panel, guint row, const char *text);
