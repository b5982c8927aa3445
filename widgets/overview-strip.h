/* A whole run in one strip, with a window over the part that is shown. Dragging the window or its
 * edges, or dragging out a new one, asks for a new "range". */
#pragma once

#include "widgets/canvas.h"

#define LENS_TYPE_OVERVIEW_STRIP (lens_overview_strip_get_type())
G_DECLARE_FINAL_TYPE(LensOverviewStrip, lens_overview_strip, LENS, OVERVIEW_STRIP, LensCanvas)

/* In the unit of the figure's x axis. */
void lens_overview_strip_set_shown(LensOverviewStrip *self, LensSpan shown);
