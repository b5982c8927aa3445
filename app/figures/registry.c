#include "figures/registry.h"

const LensAnalysis *const *lens_analyses(void) {
    static const LensAnalysis *const analyses[] = {
        &lens_analysis_diagnose,  &lens_analysis_timeline,
        &lens_analysis_activity,  &lens_analysis_states,
        &lens_analysis_tasks,     &lens_analysis_messages,
        &lens_analysis_perfmodel, &lens_analysis_bmu,
        &lens_analysis_pauses,    &lens_analysis_usage,
        &lens_analysis_compare,   &lens_analysis_check,
        &lens_analysis_info,      NULL,
    };
    return analyses;
}

const LensAnalysis *lens_analysis_for_run(const LensRun *run) {
    if (run->trace)
        return run->trace->tasks->len > 0 ? &lens_analysis_diagnose : &lens_analysis_timeline;
    if (run->activity)
        return &lens_analysis_activity;
    if (run->gc)
        return &lens_analysis_bmu;
    return run->models ? &lens_analysis_perfmodel : &lens_analysis_usage;
}
