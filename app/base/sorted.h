/* Sorted reals: sorting them, their quantiles, and searching them. */
#pragma once

#include "base/common.h"

/* Sorts in linear time. `values` holds no NaN. */
void lens_sort_reals(double *values, gsize n);

/* The quantile `q` (0 to 1) of sorted values, interpolated as R's default does. NaN if n is 0. */
double lens_quantile(const double *sorted, gsize n, double q);

/* An outlier among sorted durations lies above this: both Q3 + 1.5 IQR and 1.2 times the median. */
double lens_outlier_fence(const double *sorted, gsize n);

/* How many sorted values are below `limit`. */
gsize lens_sorted_count_below(const double *sorted, gsize n, double limit);
