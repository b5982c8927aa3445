/* A layout's geometry: layout.c works it out, and draw.c paints it. */
#pragma once

#include "widgets/plot/figure-private.h"
#include "widgets/plot/legend.h"
#include "widgets/plot/text.h"
#include "widgets/plot/ticks.h"

/* In font sizes. */
#define LENS_TICK_LENGTH 0.3
#define LENS_TICK_GAP 0.5 /* from the panel to its ticks' labels */
#define LENS_TICK_SCALE 0.92

typedef struct {
    const LensPanel *panel;
    LensFrame frame;
    gboolean shows_x; /* it is the last of the panels that share its x axis */
    LensTickSet x_ticks, y_ticks;
    char *x_label, *y_label;
    LensFont y_font;
    gboolean y_label_level; /* the panel is too short for it to run along the axis */
    double y_label_width;
    double ticks_width; /* of the y ticks' labels, or of the rows' */
    double notes_width;
} LensPlacement;

struct LensLayout {
    const LensFigure *figure;
    LensFrame page; /* the whole area, and the style that every frame shares */
    double margin;
    const char *title;
    LensFont title_font, note_font;
    guint n_notes;
    LensLegend *legend; /* NULL in a bare figure */
    LensPlacement *placements;
    guint n_placements;
};

/* The height that the panels of rows lack for every row to be read. */
double lens_layout_get_shortfall(const LensLayout *layout);

static inline LensFont lens_tick_font(const LensFrame *frame) {
    return (LensFont){.size = frame->font_size * LENS_TICK_SCALE};
}
