/* report writes a document, where the other commands write a figure or a table. */
#include "export/report.h"
#include "cli/command.h"

static const LensAnalysis report = {
    .name = "report",
    .title = N_("Report"),
    .summary = N_("One PDF with the summary, the findings and every figure that the inputs allow"),
    .inputs = "INPUT... -o FILE.pdf",
    .example = "cholesky-lws -o report.pdf",
    .needs = LENS_DATA_ANY,
    .many_runs = TRUE,
};

static gboolean prepare(LensInvocation *invocation, GError **error) {
    gboolean all_pdf = invocation->outputs->len > 0;
    for (guint i = 0; all_pdf && i < invocation->outputs->len; i++) {
        LensOutputFormat format;
        all_pdf = lens_output_format_for_path(invocation->outputs->pdata[i], &format, NULL) &&
                  format == LENS_OUTPUT_PDF;
    }
    return all_pdf || lens_fail(error, LENS_ERROR_USAGE, _("a report is a PDF; give -o FILE.pdf"));
}

static gboolean write_report(const LensInvocation *invocation G_GNUC_UNUSED,
                             const LensResult *result, LensOutputFormat format G_GNUC_UNUSED,
                             FILE *file, GError **error) {
    return lens_report_write(result->runs, NULL, file, error);
}

const LensCommand lens_command_report = {
    .analysis = &report,
    .prepare = prepare,
    .write = write_report,
};
