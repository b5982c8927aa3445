/* A figure that answers the pointer and the keys. Besides the signals of a canvas it has:
 *   "chosen" (LensJump *jump): a mark, a row label or a legend entry was clicked, or a range was
 *   selected with Shift */
#pragma once

#include "widgets/canvas.h"

#define LENS_TYPE_PLOT_VIEW (lens_plot_view_get_type())
G_DECLARE_FINAL_TYPE(LensPlotView, lens_plot_view, LENS, PLOT_VIEW, LensCanvas)

/* Whether Shift+drag sets "selection". */
void lens_plot_view_set_selectable(LensPlotView *self, gboolean selectable);

/* For a scroll bar beside rows that do not all fit. */
GtkAdjustment *lens_plot_view_get_rows(LensPlotView *self);

/* The axis with this range name, or NULL. It lasts until the canvas changes. */
const LensMapping *lens_plot_view_find_axis(LensPlotView *self, const char *range_name);

/* Adds to `jump` a reset of every axis that can zoom. */
void lens_plot_view_add_resets(LensPlotView *self, LensJump *jump);

/* Gives bars the time axis of widgets/sweep.h. Borrows `overview`, which may be NULL. */
void lens_plot_view_set_overview(LensPlotView *self, const LensFigure *overview, LensSpan shown);
