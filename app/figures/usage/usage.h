/* What the parts of the Usage analysis share. */
#pragma once

#include "analysis/cycles.h"
#include "figures/analysis.h"

/* The part of a run that --from and --to choose. */
typedef struct {
    const LensCycleUsage *usage;
    guint first, last; /* cycles, both included; meaningless if there are none */
    LensSpan samples;  /* from the first's start to the last's start */
    LensSpan shown;    /* the same, but through the last cycle unless --to is given */
} LensUsageChoice;

/* A table of the chosen cycles, whose rows zoom to them. */
LensTable *lens_usage_cycles_table_new(const LensUsageChoice *choice);

LensFigure *lens_usage_figure_new(const LensRequest *request, const LensUsageChoice *choice,
                                  GError **error);
