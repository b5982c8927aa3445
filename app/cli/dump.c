#include "io/paje/dump.h"

#include "cli/command.h"

static const LensParam params[] = {
    {"float-precision", 'l', LENS_PARAM_INT, NULL, N_("Decimals of times and values"), "N",
     G_STRINGIFY(LENS_DUMP_DECIMALS)},
    {"exact", 0, LENS_PARAM_FLAG, NULL,
     N_("Keep the digits of variables, and the last links, that pj_dump loses")},
    {0},
};

static const LensAnalysis analysis = {
    .name = "dump",
    .summary = N_("The whole trace as the rows that pj_dump prints"),
    .inputs = "INPUT",
    .example = "paje.trace.xz -o rows.csv",
    .missing = N_("It needs a Paje trace or StarPU's raw prof_file."),
    .needs = LENS_DATA_TRACE,
    .range_kind = LENS_RANGE_TIME,
    .params = params,
};

static gboolean prepare(LensInvocation *invocation, GError **error) {
    invocation->detail = LENS_DETAIL_RATES;
    gint64 decimals = lens_params_get_int(invocation->params, "float-precision");
    if (decimals < 0 || decimals > LENS_DUMP_MAX_DECIMALS)
        return lens_fail(error, LENS_ERROR_USAGE, _("--float-precision must be from 0 to %d"),
                         LENS_DUMP_MAX_DECIMALS);
    gboolean only_csv = invocation->format != LENS_OUTPUT_JSON;
    for (guint i = 0; i < invocation->outputs->len; i++) {
        LensOutputFormat format;
        if (!lens_output_format_for_path(invocation->outputs->pdata[i], &format, error))
            return FALSE;
        only_csv &= format == LENS_OUTPUT_CSV || format == LENS_OUTPUT_TEXT;
    }
    return only_csv || lens_fail(error, LENS_ERROR_USAGE, _("dump writes only CSV rows"));
}

static gboolean write_rows(const LensInvocation *invocation, const LensResult *result,
                           LensOutputFormat format G_GNUC_UNUSED, FILE *file, GError **error) {
    const LensRequest request = {&analysis, result->runs, NULL, invocation->params};
    const LensTrace *trace = lens_request_get_run(&request, 0)->trace;
    LensDumpOptions options = {.decimals =
                                   (int)lens_params_get_int(request.params, "float-precision"),
                               .exact = lens_params_has(request.params, "exact")};
    if (!lens_request_get_time_range(&request, trace, &options.range, error))
        return FALSE;
    const guint n_left_out = lens_dump_write(trace, options, file);
    if (n_left_out > 0)
        lens_cli_say(
            ngettext(
                "like pj_dump, left out %u link at the trace's last instant; --exact keeps it",
                "like pj_dump, left out %u links at the trace's last instant; --exact keeps them",
                n_left_out),
            n_left_out);
    return TRUE;
}

const LensCommand lens_command_dump = {
    .analysis = &analysis, .prepare = prepare, .write = write_rows};
