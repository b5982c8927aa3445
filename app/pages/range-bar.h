/* The bar under a figure: what clicks have set, each with a way to clear it, and the exact range.
 */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_RANGE_BAR (lens_range_bar_get_type())
G_DECLARE_FINAL_TYPE(LensRangeBar, lens_range_bar, LENS, RANGE_BAR, GtkBox)

/* The x range of a tab, as in win.range. */
typedef struct {
    LensSpan span;    /* NaN if it has none */
    const char *unit; /* may be NULL */
    gboolean is_logarithmic;
    gboolean has_axis; /* the figure shows it */
} LensShownRange;

LensRangeBar *lens_range_bar_new(LensTab *tab);

/* The tab is not empty. */
void lens_range_bar_update(LensRangeBar *self, const LensShownRange *range);
