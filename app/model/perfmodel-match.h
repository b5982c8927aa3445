/* Which model, and which of its architectures, describes each task of a trace. */
#pragma once

#include "model/perfmodel.h"

typedef struct LensModelMatcher LensModelMatcher;

/* A trace tells where a task ran, but not with which implementation: it always says the first. */
typedef struct {
    const LensPerfModel *model; /* NULL if none has the task's symbol, or the task never ran */
    const LensModelArch *arch;  /* its implementations on that worker; NULL if it has none */
    guint n_implementations;
    const char *arch_name; /* where the task ran, such as "cuda0_impl0"; NULL with no model */
} LensModelMatch;

/* The duration that the model expects of the task, or NaN. Of several implementations, that is the
 * one nearest to what the task took, so a mismatch is never due to a wrong guess. */
double lens_model_match_predict_ms(const LensModelMatch *match, const LensTrace *trace,
                                   const LensTask *task);

/* Borrows the trace and the LensPerfModels; of two models with one symbol, the first counts.
 * One thread at a time uses it. */
LensModelMatcher *lens_model_matcher_new(const GPtrArray *models, const LensTrace *trace);
void lens_model_matcher_free(LensModelMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensModelMatcher, lens_model_matcher_free)

/* By the task's model symbol, or by its name if it has none. Costs one hash look-up. */
LensModelMatch lens_model_matcher_find(LensModelMatcher *matcher, const LensTask *task);

/* Finds the match, then predicts. */
double lens_model_matcher_predict_ms(LensModelMatcher *matcher, const LensTask *task);
