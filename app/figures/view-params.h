/* The parameters that every figure takes. lens_view_new_from_params reads them. */
#pragma once

#include "figures/params.h"

extern const LensParam lens_view_params[];
