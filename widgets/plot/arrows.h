/* Arrows between the rows of a panel. Where they crowd, an even sample is drawn, and says so. */
#pragma once

#include "widgets/plot/layer.h"

#define LENS_MAX_ARROW_SERIES 8

typedef struct {
    double from_x, to_x;
    guint32 from_row, to_row;
    guint32 series;
    guint32 id; /* for the owner */
} LensArrow;

/* What the layer draws. Embed this as the first member of a struct that has more to describe. */
typedef struct LensArrows LensArrows;
struct LensArrows {
    GArray *arrows; /* LensArrow; the layer is fastest if they are about in order of x */
    const LensSeries *series[LENS_MAX_ARROW_SERIES];
    gboolean bold;
    /* The text to show when hovering; may be NULL. */
    char *(*describe)(const LensArrows *arrows, guint32 id);
};

/* Takes `arrows`, which was allocated with g_malloc, and its array. */
void lens_panel_add_arrows(LensPanel *panel, LensArrows *arrows);
