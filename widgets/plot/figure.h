/* A figure: panels one above the other, each with two axes and layers of marks, and one legend.
 *
 * One thread builds it, and it never changes afterwards. What a user can change is in LensView.
 * Strings are copied, and are plain text that may hold any bytes. Arrays are borrowed. */
#pragma once

#include "base/table.h"
#include "widgets/plot/color.h"
#include "widgets/plot/view.h"

typedef struct LensFigure LensFigure;
typedef struct LensAxis LensAxis;
typedef struct LensPanel LensPanel;
typedef struct LensSeries LensSeries;

LensFigure *lens_figure_new(const char *title);
void lens_figure_free(LensFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensFigure, lens_figure_free)

/* Width over height when no size is given; rows make it taller if they need to. Default 1.6. */
void lens_figure_set_aspect(LensFigure *figure, double aspect);

/* No title, legend, axes or margins: the panels fill the whole area. */
void lens_figure_set_bare(LensFigure *figure);

/* A line of small text under the title, such as a formula or a caveat. */
void lens_figure_add_note(LensFigure *figure, const char *text);

/* Zeroed reals that last as long as the figure. */
double *lens_figure_alloc(LensFigure *figure, gsize n);

/* Takes an array from g_malloc, to last as long. */
void lens_figure_keep(LensFigure *figure, double *block);

typedef enum {
    LENS_SCALE_LINEAR,
    LENS_SCALE_LOG,
    LENS_SCALE_ROWS, /* y only: labelled rows from the top down; row i covers i to i + 1 */
} LensScale;

typedef enum {
    LENS_TICKS_NUMBER,
    LENS_TICKS_WHOLE, /* whole numbers only */
    LENS_TICKS_BYTES, /* 4 KiB, 1 MiB */
    LENS_TICKS_CLOCK, /* time of day: the values are seconds after `clock_origin_us` */
} LensTicks;

typedef struct {
    const char *label; /* without the unit */
    const char *unit;  /* shown as "label (unit)" and in tooltips; may be NULL */
    LensScale scale;
    LensTicks ticks;
    const char *range_name; /* its key in LensView, such as "x-range"; NULL if it cannot zoom */
    LensSpan extent;        /* all there is to see; left zeroed, it fits the layers */
    LensSpan initial;       /* shown when the view has no range for it; left zeroed, the extent */
    gboolean from_zero;     /* a fitted extent includes 0 */
    gint64 clock_origin_us; /* as LensDate's local_us */
    LensSpan reveal;        /* rows that a screen scrolls to when they change; left zeroed, none */
} LensAxisSpec;

/* Neighbouring panels that share an x axis show its ticks once, under the last of them. */
LensAxis *lens_figure_add_axis(LensFigure *figure, const LensAxisSpec *spec);

typedef enum {
    LENS_EXPANDER_NONE,
    LENS_EXPANDER_OPEN,
    LENS_EXPANDER_CLOSED,
} LensExpander;

typedef struct {
    const char *label;
    const char *note; /* at the right of the row, such as "87 %"; may be NULL */
    guint indent;
    LensExpander expander;
    LensJump *jump; /* taken; where a click on the label leads; may be NULL */
} LensRow;

/* Returns the row's number. Rows that do not fit scroll on a screen. In a file they all show: they
 * shrink, and their labels thin out. */
guint lens_axis_add_row(LensAxis *axis, const LensRow *row);

gboolean lens_figure_has_rows(const LensFigure *figure);

/* Panels share the height in proportion to `weight`. */
LensPanel *lens_figure_add_panel(LensFigure *figure, LensAxis *x, LensAxis *y, double weight);

typedef enum {
    LENS_GLYPH_LINE,
    LENS_GLYPH_MARKED_LINE,
    LENS_GLYPH_MARKER,
    LENS_GLYPH_FILL,
    LENS_GLYPH_RULE, /* an upright line */
} LensGlyph;

typedef struct {
    const char *name; /* in the legend, and for --hide, --label and --color */
    const char *note; /* follows the name in the legend, such as "41 %"; may be NULL */
    LensGlyph glyph;
    LensColor color;
    LensRgb rgb;
    const LensSeries *like; /* takes this series' colour and marker instead */
    gboolean dashed;
    gboolean unlisted;   /* has no legend entry */
    gboolean slight;     /* has none on a screen, unless it is hidden */
    gboolean pale;       /* recedes behind its like: a paler colour and smaller markers */
    const char *heading; /* starts a line of the legend with this text, if there is room */
} LensSeriesSpec;

/* Whether a series has this name; or, with `any_label`, a row or an axis. */
gboolean lens_figure_has_name(const LensFigure *figure, const char *name, gboolean any_label);

/* The legend lists series in this order, as many as fit. Layers may share one. */
LensSeries *lens_figure_add_series(LensFigure *figure, const LensSeriesSpec *spec);
