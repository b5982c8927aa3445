/* The parameters that every figure takes. lens_view_new_from_params reads them. */
#pragma once

#include "base/problems.h"
#include "figures/params.h"
#include "widgets/plot/figure.h"

extern const LensParam lens_view_params[];

/* Warns of the names given to --hide, --label and --color that `figure` does not have, and of
 * --lanes if it has no rows. */
void lens_view_params_check_names(const LensParams *params, const LensFigure *figure,
                                  LensProblems *problems);
