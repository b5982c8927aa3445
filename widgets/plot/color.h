/* Colours that colour-blind readers can tell apart, on light and on dark paper. */
#pragma once

#include "base/common.h"

/* 0xRRGGBB, always opaque. */
typedef guint32 LensRgb;

/* What a series asks for. The theme turns it into a LensRgb. */
typedef enum {
    LENS_COLOR_NEXT,  /* the figure's next palette colour, with its own dash and marker */
    LENS_COLOR_NAMED, /* strong, from the name; a figure's first 12 names never share one */
    LENS_COLOR_MUTED, /* greyish, from the name alone: a runtime state */
    LENS_COLOR_FAINT, /* barely off the paper: idle time, a band behind a line */
    LENS_COLOR_GREY,
    LENS_COLOR_INK, /* that of the text */
    LENS_COLOR_BLUE,
    LENS_COLOR_ORANGE,
    LENS_COLOR_GREEN,
    LENS_COLOR_RED,
    LENS_COLOR_PURPLE,
    LENS_COLOR_SKY,
    LENS_COLOR_YELLOW,
    LENS_COLOR_RGB, /* the series' `rgb` */
} LensColor;

typedef struct {
    LensRgb paper, ink, soft_ink, grid, accent;
} LensTheme;

const LensTheme *lens_theme_get(gboolean dark);

/* `amount` of 0 gives `a`, and 1 gives `b`. */
LensRgb lens_rgb_mix(LensRgb a, LensRgb b, double amount);

/* Black or white, whichever reads better on `background`. */
LensRgb lens_rgb_contrast(LensRgb background);

/* "#rgb", "#rrggbb" or a CSS name. */
gboolean lens_rgb_parse(const char *text, LensRgb *rgb);
