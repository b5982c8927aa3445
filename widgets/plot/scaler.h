/* A mapping prepared for many values. */
#pragma once

#include "widgets/plot/layer.h"

/* Positions stop here, so that sums and differences of them stay finite. */
#define LENS_FAR 1e15

typedef struct {
    double origin, factor, start;
    gboolean is_log;
} LensScaler;

LensScaler lens_scaler(const LensMapping *mapping);

/* NaN stays NaN. On a logarithmic axis, what is not positive lies far beyond the low end. */
static inline double lens_scale(const LensScaler *scaler, double value) {
    if (scaler->is_log)
        value = value <= 0 ? -INFINITY : log(value);
    double position = scaler->start + (value - scaler->origin) * scaler->factor;
    return CLAMP(position, -LENS_FAR, LENS_FAR);
}

static inline gboolean lens_value_shows(double value, gboolean is_log) {
    return isfinite(value) && (value > 0 || !is_log);
}
