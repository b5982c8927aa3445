/* A figure as its file would hold it, scaled to fit. It is drawn on a thread, since a file shows
 * all rows, however many. */
#pragma once

#include <gtk/gtk.h>

#include "widgets/plot/render.h"

#define LENS_TYPE_PREVIEW (lens_preview_get_type())
G_DECLARE_FINAL_TYPE(LensPreview, lens_preview, LENS, PREVIEW, GtkDrawingArea)

/* Takes `view`. `figure` must last until the preview's toplevel is finalized. */
void lens_preview_show(LensPreview *self, const LensFigure *figure, LensView *view);
