/* Sorting indices and selecting quantiles, in linear time. */
#pragma once

#include "base/common.h"
#include "base/sorted.h"

/* Sorts `items` stably by keys[i], the key of items[i], and the keys with them. */
void lens_order_by_keys(guint32 *items, guint64 *keys, gsize n);

/* A key that sorts as `time` does. */
static inline guint64 lens_time_key(LensTime time) {
    return (guint64)time ^ (G_GUINT64_CONSTANT(1) << 63);
}

/* The same for a real that is not negative. */
static inline guint64 lens_real_key(double value) {
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* As lens_quantile, of values in any order, which it shuffles. */
double lens_select_quantile(double *values, gsize n, double q);

/* Sorts just enough for lens_quantile to give the median and both quartiles. */
void lens_select_quartiles(double *values, gsize n);
