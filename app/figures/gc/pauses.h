/* What the parts of the pauses analysis share. */
#pragma once

#include "figures/gc/choice.h"

LensFigure *lens_pauses_figure_new(const LensRequest *request, const GArray *choices,
                                   const LensGcAxis *time_axis);

/* Findings on every choice, and facts if there is just one. */
void lens_pauses_summarise(const GArray *choices, LensResult *result);
