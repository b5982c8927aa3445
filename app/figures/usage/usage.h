/* What the parts of the Usage analysis share. */
#pragma once

#include "analysis/cycles.h"
#include "figures/analysis.h"

/* The part of a run that --from, --to and --range choose. */
typedef struct {
    const LensCycleUsage *usage;
    guint first, last;        /* cycles, both included; meaningless if there are none */
    LensSpan samples;         /* from the first's start to the last's start */
    LensSpan shown;           /* the same, but through the last cycle unless --to is given */
    double median_s;          /* of these cycles, or NaN */
    const GPtrArray *columns; /* LensUsageColumn, beside CPU and GPU usage */
} LensUsageChoice;

/* A column's values times `scale` are in `unit`, which is marked with N_(), or NULL if unknown. */
typedef struct {
    const char *prefix, *unit;
    double scale;
} LensUsageUnit;

const LensUsageUnit *lens_usage_find_unit(const char *column);

/* The columns that --panel names; the first few if the log has neither CPU nor GPU usage. */
GPtrArray *lens_usage_columns_new(const LensParams *params, const LensCycleUsage *usage,
                                  GError **error);

/* Folded cycles are sampled at this many times, from the start to the end of the median one. */
#define LENS_USAGE_PHASES 101

static inline double lens_usage_get_phase_s(const LensUsageChoice *choice, guint phase) {
    double length_s = choice->median_s > 0 ? choice->median_s : 1;
    return length_s * phase / (LENS_USAGE_PHASES - 1);
}

/* Headline figures, and what limits the run. */
void lens_usage_summarise(LensResult *result, const LensUsageChoice *choice);

/* A cycle with a little of its neighbours, in seconds. */
LensSpan lens_usage_get_surroundings(const LensCycle *cycle);

/* A table of the chosen cycles, whose rows zoom to them. */
LensTable *lens_usage_cycles_table_new(const LensUsageChoice *choice);

/* It borrows the times and the CPU usage of `choice->usage`. */
LensFigure *lens_usage_figure_new(const LensRequest *request, const LensUsageChoice *choice);
