/* Scrolls the Summary as a whole: its figure grows rather than scroll its own rows, and the
 * findings stay in sight until the user moves on. */
#pragma once

#include "pages/figure-pane.h"

#define LENS_TYPE_SUMMARY_SCROLLER (lens_summary_scroller_get_type())
G_DECLARE_FINAL_TYPE(LensSummaryScroller, lens_summary_scroller, LENS, SUMMARY_SCROLLER,
                     GtkScrolledWindow)

/* `pane` is somewhere in `column`. */
LensSummaryScroller *lens_summary_scroller_new(GtkWidget *column, LensFigurePane *pane);

/* Back to the top and to the figure's first size, for another run. */
void lens_summary_scroller_rewind(LensSummaryScroller *self);
