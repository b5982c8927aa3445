#include "cli/summary.h"

static void add_members(JsonBuilder *builder, const LensResult *result) {
    const LensFact *noise = lens_result_find_fact(result, "noise_ms");
    json_builder_set_member_name(builder, "within_noise");
    if (noise)
        json_builder_add_boolean_value(
            builder, fabs(lens_result_find_fact(result, "difference_ms")->value) <= noise->value);
    else
        json_builder_add_null_value(builder);
    lens_json_add_table(builder, result, "tasks");
    lens_json_add_table(builder, result, "states");
    lens_json_add_table(builder, result, "runs");
}

static gboolean write_comparison(const LensInvocation *invocation, const LensResult *result,
                                 LensOutputFormat format, FILE *file, GError **error) {
    static const LensSummaryShape shape = {"causes", "difference_ms", add_members};
    return lens_summary_write(&shape, invocation, result, format, file, error);
}

/* Two paths are two sides, even if they name one run, or files that would be grouped into one. */
static gboolean prepare(LensInvocation *invocation, G_GNUC_UNUSED GError **error) {
    if (invocation->inputs->len == 2 && invocation->companions->len == 0)
        g_ptr_array_add(invocation->companions, g_ptr_array_steal_index(invocation->inputs, 1));
    return TRUE;
}

const LensCommand lens_command_compare = {&lens_analysis_compare, .detail = LENS_DETAIL_TASKS,
                                          .prepare = prepare, .write = write_comparison};
