/* A selected range of x: a tinted band between two lines, with a label at the top. */
#pragma once

#include "widgets/plot/figure.h"

/* `label` may be NULL. A vector file gets no tint, which would make it an image. */
void lens_panel_add_selection(LensPanel *panel, LensSpan span, const char *label);
