/* The two sides of a comparison, each one run or several repeats of it. */
#pragma once

#include "analysis/diagnosis/comparison.h"
#include "analysis/diagnosis/shares.h"
#include "figures/analysis.h"
#include "figures/summary/state-times.h"

typedef struct {
    const LensRun *run;
    LensTimeRange span; /* of its tasks, or of the whole trace if either side has none */
    double length_ms;

    /* Of the middle runs alone, and only if they have tasks. */
    LensDiagnosis *diagnosis;
    LensShares *breakdown;
} LensComparedRun;

typedef struct {
    char *name;   /* its run, or its first run and the number of repeats */
    GArray *runs; /* LensComparedRun, the shortest first */
    LensRepeats lengths;

    /* The median is the mean of these two, which are one run if there is an odd number. */
    LensComparedRun *middle[2];
} LensSide;

static inline guint lens_side_count_middle(const LensSide *side) {
    return side->middle[0] == side->middle[1] ? 1 : 2;
}

typedef struct {
    LensSide sides[2];
    gboolean has_tasks;
    double difference_ms;            /* between the medians: the second minus the first */
    double causes_ms[LENS_N_LOSSES]; /* they add up to it */
    LensStateTimes *states;          /* of the middle runs */
} LensSides;

LensSides *lens_sides_new(const LensRequest *request, GError **error);
void lens_sides_free(LensSides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensSides, lens_sides_free)

/* The other parts of the `compare` analysis, one file each. */
void lens_sides_add_findings(const LensSides *sides, LensResult *result);
LensFigure *lens_sides_figure_new(const LensSides *sides);
