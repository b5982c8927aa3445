/* The figures of a run that `check` can put limits on. They come from the other analyses. */
#pragma once

#include "figures/analysis.h"

typedef enum {
    LENS_BOUND_NONE,
    LENS_BOUND_MAX,
    LENS_BOUND_MIN,
} LensBound;

typedef struct {
    const char *key; /* one that ends in a colon is followed by an argument */
    const LensAnalysis *analysis;
    LensBound against_baseline; /* how it is checked when a baseline comes with no metric */
} LensMetric;

/* Ends with a zeroed entry. */
const LensMetric *lens_metrics(void);

/* An unknown name is a LENS_ERROR_USAGE that lists the known ones. */
const LensMetric *lens_metric_find(const char *name, GError **error);

/* Measures one run, with each analysis computed once. */
typedef struct LensMeter LensMeter;

/* The analyses get those of the request's parameters that they know. Their warnings are added to
 * `warnings`. */
LensMeter *lens_meter_new(const LensRequest *request, LensRun *run, LensProblems *warnings);
void lens_meter_free(LensMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensMeter, lens_meter_free)

/* `value` is NaN if the run does not have it. */
gboolean lens_meter_read(LensMeter *meter, const char *name, double *value, GError **error);
