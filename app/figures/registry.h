/* Every analysis. */
#pragma once

#include "figures/analysis.h"

extern const LensAnalysis lens_analysis_diagnose;
extern const LensAnalysis lens_analysis_timeline;
extern const LensAnalysis lens_analysis_activity;
extern const LensAnalysis lens_analysis_states;
extern const LensAnalysis lens_analysis_tasks;
extern const LensAnalysis lens_analysis_messages;
extern const LensAnalysis lens_analysis_perfmodel;
extern const LensAnalysis lens_analysis_bmu;
extern const LensAnalysis lens_analysis_pauses;
extern const LensAnalysis lens_analysis_usage;
extern const LensAnalysis lens_analysis_compare;
extern const LensAnalysis lens_analysis_check;
extern const LensAnalysis lens_analysis_info;

/* In the order of the tabs; ends with NULL. Analyses that share a page are views of one tab, and
 * the first is its default. */
const LensAnalysis *const *lens_analyses(void);

/* The analysis that suits a run best: what opening it shows. */
const LensAnalysis *lens_analysis_for_run(const LensRun *run);
