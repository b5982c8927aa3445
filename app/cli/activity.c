/* activity INPUT [START END], as starpu_workers_activity takes it. */
#include "cli/command.h"

/* Takes the last input if it is a number rather than a file. */
static gboolean take_seconds(GPtrArray *inputs, double *seconds) {
    const char *word = inputs->len > 1 ? g_ptr_array_index(inputs, inputs->len - 1) : "";
    double value;
    if (!lens_parse_real(lens_text(word), &value) || !isfinite(value))
        return FALSE;
    /* Two numbers are a range even beside a file named "1"; ranks in folders 0, 1, 2 are not. */
    if (g_file_test(word, G_FILE_TEST_EXISTS) &&
        lens_parse_real(lens_text(g_ptr_array_index(inputs, 0)), &(double){0}))
        return FALSE;
    *seconds = value;
    g_ptr_array_remove_index(inputs, inputs->len - 1);
    return TRUE;
}

static gboolean prepare(LensInvocation *invocation, GError **error) {
    invocation->also_want = LENS_WANT_SUMMARY;
    LensSpan span;
    if (!take_seconds(invocation->inputs, &span.to))
        return TRUE;
    if (!take_seconds(invocation->inputs, &span.from))
        span = (LensSpan){span.to, INFINITY};
    else if (span.to == -1)
        span.to = INFINITY;
    if (span.from >= span.to)
        return lens_fail(error, LENS_ERROR_USAGE, _("END must be later than START"));
    if (lens_params_has(invocation->params, "range") ||
        lens_params_has(invocation->params, "x-range"))
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("give either START and END, or a range option"));
    g_autofree char *range = lens_span_dup(span);
    return lens_params_set(invocation->params, "x-range", range, error);
}

static gboolean write_result(const LensInvocation *invocation, const LensResult *result,
                             LensOutputFormat format, FILE *file, GError **error) {
    static gboolean range_told;
    if (!range_told)
        fprintf(stderr, "START %.9f END %.9f\n", lens_result_find_fact(result, "start_s")->value,
                lens_result_find_fact(result, "end_s")->value);
    range_told = TRUE;
    return lens_result_write(result, invocation->params, format, file, error);
}

const LensCommand lens_command_activity = {
    .analysis = &lens_analysis_activity,
    .prepare = prepare,
    .write = write_result,
};
