#include "cli/command.h"
#include "cli/starpu-compat.h"

static const LensParam params[] = {
    {"starpu-compat", 0, LENS_PARAM_FLAG, NULL,
     N_("Count and print exactly as starpu_paje_state_stats.R does")},
    {0},
};

static gboolean prepare(LensInvocation *invocation, GError **error) {
    const LensParams *values = invocation->params;
    const char *range = lens_params_get(values, "range");
    const gboolean names_range = range && !strchr(range, ':');
    if (!lens_params_has(values, "starpu-compat")) {
        invocation->detail = names_range ? LENS_DETAIL_USUAL : LENS_DETAIL_STATES;
        return TRUE;
    }
    if (lens_params_get_choice(values, "by") != 0 || lens_params_has(values, "types") ||
        lens_params_has(values, "table") || lens_params_has(values, "order-by") || names_range)
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("--starpu-compat takes only what the R script does: -n, and -r with two "
                           "numbers"));
    return TRUE;
}

static gboolean write_states(const LensInvocation *invocation, const LensResult *result,
                             LensOutputFormat format, FILE *file, GError **error) {
    if (!lens_params_has(invocation->params, "starpu-compat") || lens_output_is_figure(format))
        return lens_result_write(result, invocation->params, format, file, error);
    if (format == LENS_OUTPUT_JSON)
        return lens_fail(error, LENS_ERROR_USAGE, _("--starpu-compat writes only CSV"));
    return lens_starpu_compat_write(result->runs, invocation->params, file, error);
}

const LensCommand lens_command_states = {
    .analysis = &lens_analysis_states, .params = params, .prepare = prepare, .write = write_states};
