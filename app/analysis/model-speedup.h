/* What a scheduler will make of a model: how each architecture compares with one CPU core. */
#pragma once

#include "model/perfmodel.h"

typedef struct {
    gint64 size_bytes;
    const LensModelArch *reference;
    double reference_value, value; /* in the model's unit */
    double speedup;
} LensSpeedupPoint;

typedef enum {
    LENS_WINS_ALWAYS,
    LENS_WINS_NEVER,
    LENS_WINS_ABOVE, /* at every size above the crossover */
    LENS_WINS_BELOW, /* somewhere below the crossover, and never above */
} LensWins;

typedef struct {
    const LensModelArch *arch;
    GArray *points; /* LensSpeedupPoint, by size; never empty */
    double lowest, highest;
    LensWins wins;
    double crossover_bytes; /* the last size at which the speed-up passes 1, or NaN */
} LensSpeedup;

/* A LensSpeedup for each architecture that shares a size with a single CPU core. The reference is
 * the core's fastest implementation at each size, as the scheduler would choose; the core's own
 * further implementations are compared with its first. */
GArray *lens_model_speedups_new(const LensPerfModel *model);
