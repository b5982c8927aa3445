/* Why one run took longer than another. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

/* Splits b's makespan minus a's into causes that add up to it. Both have been attributed, each with
 * the other's speeds. */
void lens_comparison_split(const LensDiagnosis *a, const LensDiagnosis *b,
                           double difference_ms[LENS_N_LOSSES]);

/* The makespans of one side's repeated runs. */
typedef struct {
    guint n;
    double median, least, most;
    double squares; /* the sum of squared distances from the mean */
} LensRepeats;

LensRepeats lens_repeats_describe(const double *values, guint n);

/* The largest difference that noise explains 19 times in 20, by Welch's test. A single run is taken
 * to vary as the other side does. NaN if neither side was repeated. */
double lens_repeats_noise(const LensRepeats *a, const LensRepeats *b);
