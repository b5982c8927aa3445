/* A tab's figure with its scroll bar and context menu, or the reason why there is none. */
#pragma once

#include "pages/tab.h"
#include "widgets/plot-view.h"

#define LENS_TYPE_FIGURE_PANE (lens_figure_pane_get_type())
G_DECLARE_FINAL_TYPE(LensFigurePane, lens_figure_pane, LENS, FIGURE_PANE, GtkOverlay)

LensFigurePane *lens_figure_pane_new(LensTab *tab);
LensPlotView *lens_figure_pane_get_plot(LensFigurePane *self);

/* Shows the tab's present figure under its present view. */
void lens_figure_pane_update(LensFigurePane *self);
