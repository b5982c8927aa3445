/* The parts of the `diagnose` analysis, one file each. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/shares.h"
#include "figures/analysis.h"
#include "figures/summary/asides.h"

/* Each adds facts, findings, further tables and the figure. */
void lens_summarise_tasks(const LensRequest *request, LensDiagnosis *diagnosis, LensResult *result);
void lens_summarise_states(const LensRequest *request, LensTimeRange range, LensResult *result);

/* Remarks on what the trace cannot tell. */
void lens_note_missing_evidence(const LensDiagnosis *diagnosis, LensResult *result);

/* A finding for each model, among the request's runs and companions, that mispredicts its tasks. */
void lens_note_model_mismatches(const LensRequest *request, const LensTaskSet *set,
                                LensResult *result);
