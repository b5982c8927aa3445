/* The lanes or rows that "lanes" names: globs, whole or parted by commas, in any letter case. */
#pragma once

#include "figures/params.h"

typedef struct LensLaneFilter LensLaneFilter;

/* NULL if the parameter is not set. */
LensLaneFilter *lens_lane_filter_new(const LensParams *params);
void lens_lane_filter_free(LensLaneFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensLaneFilter, lens_lane_filter_free)

/* A NULL filter keeps every name. */
gboolean lens_lane_filter_keeps(const LensLaneFilter *filter, const char *name);
