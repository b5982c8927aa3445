/* Plain text through Pango. Each thread keeps what it has laid out, so a frame shapes only what
 * the one before did not show. */
#pragma once

#include "widgets/plot/layer.h"

#define LENS_FONT_FAMILIES "Liberation Sans,Nimbus Sans,Arial,Helvetica,sans-serif"

/* The distance between lines, in font sizes. */
#define LENS_LINE_HEIGHT 1.25

typedef struct {
    double size;  /* in user units */
    double width; /* longer text wraps, then ends in an ellipsis; 0 for no limit */
    int lines;    /* at most; 0 means 1 */
    gboolean centred;
} LensFont;

typedef struct {
    double width, height;
} LensSize;

/* Any bytes will do: what cannot be shown is replaced. */
LensSize lens_text_measure(const char *text, LensFont font);

/* In the current colour. The point at the shares `anchor_x` and `anchor_y` of the text's box goes
 * to (x, y). */
void lens_text_draw(cairo_t *cr, const char *text, LensFont font, double x, double y,
                    double anchor_x, double anchor_y);
