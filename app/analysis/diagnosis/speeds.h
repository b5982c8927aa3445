/* Splits each task's time into its normal time, its worker's slowness and an outlier's excess. */
#pragma once

#include "analysis/task-set.h"

/* A member lasted (normal_ms + excess_ms) × the slowness of its worker. */
typedef struct {
    double *slowness; /* of each worker: 1, unless it is clearly slower than its like */
    double *normal_ms, *excess_ms;
    gboolean comparable; /* some workers ran tasks alike, so a slow one could be told */
    gboolean repeated;   /* most tasks have enough of their like for an outlier to show */
} LensSpeeds;

LensSpeeds *lens_speeds_new(const LensTaskSet *set);
void lens_speeds_free(LensSpeeds *speeds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensSpeeds, lens_speeds_free)
