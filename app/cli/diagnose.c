#include "cli/summary.h"

static void add_members(JsonBuilder *builder, const LensResult *result) {
    static const char *const keys[] = {"makespan_ms",   "work_ms",   "workers",
                                       "tasks",         "gflops",    "critical_path_ms",
                                       "area_bound_ms", "efficiency"};
    /* A script finds the same keys in every trace, with tasks or without. */
    const LensRun *run = g_ptr_array_index(result->runs, 0);
    for (gsize i = 0; run->trace && i < G_N_ELEMENTS(keys); i++)
        if (!lens_result_find_fact(result, keys[i]))
            lens_json_add_number(builder, keys[i], NAN);

    const LensFact *makespan = lens_result_find_fact(result, "makespan_ms");
    if (makespan) {
        double remaining_ms = makespan->value;
        for (guint i = 0; i < result->findings->len; i++)
            remaining_ms -= fmax(0, g_array_index(result->findings, LensFinding, i).lost_ms);
        lens_json_add_number(builder, "remaining_ms", remaining_ms);
    }
    lens_json_add_table(builder, result, "breakdown");
}

static gboolean write_diagnosis(const LensInvocation *invocation, const LensResult *result,
                                LensOutputFormat format, FILE *file, GError **error) {
    static const LensSummaryShape shape = {"findings", "lost_ms", add_members};
    return lens_summary_write(&shape, invocation, result, format, file, error);
}

const LensCommand lens_command_diagnose = {&lens_analysis_diagnose, .detail = LENS_DETAIL_TASKS,
                                           .write = write_diagnosis};
