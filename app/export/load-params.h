/* The options that change how files are read, for both programs. */
#pragma once

#include "figures/params.h"
#include "io/input.h"

/* Declares those that concern these kinds of data. */
void lens_load_declare_params(LensParams *params, LensData reads);

/* The load borrows its strings from `params`. */
LensLoad lens_load_from_params(const LensParams *params);
