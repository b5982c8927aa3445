#include "shell/export-job.h"

#include "export/output.h"
#include "export/report.h"

void lens_export_job_free(LensExportJob *job) {
    g_clear_pointer(&job->query, lens_query_unref);
    g_clear_pointer(&job->bytes, g_bytes_unref);
    g_ptr_array_unref(job->open);
    g_free(job->path);
    g_free(job);
}

static gboolean write_to(const LensExportJob *job, FILE *file, GError **error) {
    if (!job->query) {
        g_autoptr(GPtrArray) runs = lens_runs_new_named_together(job->open);
        return lens_report_write(runs, NULL, file, error);
    }
    gboolean is_figure = lens_output_is_figure(job->format);
    g_autoptr(LensResult) result = lens_query_run(
        job->query, is_figure ? LENS_WANT_FIGURE : LENS_WANT_TABLE, !is_figure, NULL, error);
    return result && lens_result_write(result, job->query->params, job->format, file, error);
}

gboolean lens_export_job_run(LensExportJob *job, GError **error) {
    if (job->path) {
        g_autoptr(LensOutput) output = lens_output_open(job->path, job->open, error);
        return output && write_to(job, output->file, error) && lens_output_commit(output, error);
    }
    char *data = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&data, &size);
    if (!memory)
        return lens_fail(error, LENS_ERROR_OUTPUT, _("there is not enough memory for a copy"));
    gboolean written = write_to(job, memory, error);
    fclose(memory);
    job->bytes = g_bytes_new_with_free_func(data, size, free, data);
    return written;
}
