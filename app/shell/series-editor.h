/* A row for each entry of a figure's legend, to rename and recolour it.
 *
 * Signal: "edited" () */
#pragma once

#include <gtk/gtk.h>

#include "figures/params.h"
#include "widgets/plot/render.h"

#define LENS_TYPE_SERIES_EDITOR (lens_series_editor_get_type())
G_DECLARE_FINAL_TYPE(LensSeriesEditor, lens_series_editor, LENS, SERIES_EDITOR, GtkBox)

/* Edits "label" and "color" in `params`, which it borrows. */
void lens_series_editor_fill(LensSeriesEditor *self, const LensFigure *figure, LensParams *params);
