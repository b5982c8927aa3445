/* The statistics of StarPU's starpu_paje_state_stats.R, with its quirks, byte for byte. */
#pragma once

#include <stdio.h>

#include "figures/params.h"

/* Reads "names" and "range" from `params`. Fails, as the script does, if no state is left. */
gboolean lens_starpu_compat_write(const GPtrArray *runs, const LensParams *params, FILE *file,
                                  GError **error);
