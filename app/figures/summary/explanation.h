/* One kind of loss in one run, put into words, with the way to its evidence. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/shares.h"
#include "base/jump.h"

typedef struct {
    const LensDiagnosis *diagnosis;
    const LensShares *breakdown;

    const char *subject; /* the worker, task type or link concerned */
    const char *what;    /* whole sentences */
    const char *advice;
    LensTimeRange range;
    LensJump *jump; /* to the timeline */

    GPtrArray *strings; /* owns all that were formatted */
} LensExplanation;

/* `loss` must have cost the run some time. */
LensExplanation *lens_explanation_new(const LensDiagnosis *diagnosis, const LensShares *breakdown,
                                      LensLoss loss);
void lens_explanation_free(LensExplanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensExplanation, lens_explanation_free)

LensSpan lens_explanation_range_ms(const LensExplanation *explanation);
