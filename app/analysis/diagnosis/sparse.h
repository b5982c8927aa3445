/* Columns of reals that take no memory while they hold only zeros, and are NULL until then. Most
 * runs meet only a few of the costs that a task can have. */
#pragma once

#include "base/common.h"

static inline double lens_sparse_get(const double *column, gsize index) {
    return column ? column[index] : 0;
}

/* Once for each index below `length`. */
static inline void lens_sparse_set(double **column, gsize length, gsize index, double value) {
    if (value == 0)
        return;
    if (G_UNLIKELY(!*column))
        *column = g_new0(double, length);
    (*column)[index] = value;
}
