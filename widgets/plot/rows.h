/* An axis of rows: its labels at the left of the panel, and its notes at the right. */
#pragma once

#include "widgets/plot/layer.h"

/* The height that a row needs to be read comfortably, in font sizes. */
#define LENS_ROW_PITCH 1.45

/* Narrows the frame's visible rows to those at the view's scroll position, if it scrolls. */
void lens_rows_scroll(LensFrame *frame);

/* The widths that labels and notes want. They do not change with scrolling. */
void lens_rows_measure(const LensFrame *frame, double *labels_width, double *notes_width);

void lens_rows_draw(const LensFrame *frame, cairo_t *cr, double labels_width, double notes_width);

/* The label at a position. */
gboolean lens_rows_hit(const LensFrame *frame, double labels_width, double x, double y,
                       LensHit *hit);
