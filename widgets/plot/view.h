/* How a figure is looked at: everything a user can change without computing it again. */
#pragma once

#include "widgets/plot/color.h"

typedef struct {
    GHashTable *ranges; /* an axis's range_name to LensSpan; an open end is the axis's own */
    GHashTable *hidden; /* a set of series names */
    GHashTable *labels; /* the name of a series or row, or an axis's label, to the text to show */
    GHashTable *colors; /* a series name to its LensRgb, through GUINT_TO_POINTER */
    char *title;        /* NULL keeps the figure's, and "" removes it */
    gboolean dark;
    double font_pt; /* 0 suits the size */

    /* For files. With no size, the figure's own applies. */
    double width, height;
    gboolean physical; /* the size is in inches, not pixels */
    double dpi;        /* 0 suits the size and the format */

    /* For screens. */
    gboolean scrolls; /* rows keep a readable height */
    double first_row; /* the scroll position */
} LensView;

/* The tables own their keys and values. */
LensView *lens_view_new(void);
void lens_view_free(LensView *view);
void lens_view_set_range(LensView *view, const char *range_name, LensSpan span);

/* The text to show for a name; "" for NULL. */
const char *lens_view_get_label(const LensView *view, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensView, lens_view_free)
