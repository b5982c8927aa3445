#include "shell/export-job.h"

#include "export/output.h"
#include "export/report.h"
#include "pages/release.h"

void lens_export_job_clear(LensExportJob *job) {
    g_clear_pointer(&job->query, lens_query_unref);
    lens_release_runs(job->open);
    g_free(job->path);
    g_clear_error(&job->error);
    g_clear_object(&job->image);
    g_free(job->text);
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

static void copy(LensExportJob *job) {
    char *data = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&data, &size);
    gboolean written = memory && write_to(job, memory, &job->error);
    gboolean closed = memory && fclose(memory) == 0;
    if (!closed && !job->error) {
        lens_fail(&job->error, LENS_ERROR_OUTPUT, _("there is not enough memory for a copy"));
    } else if (written && job->format == LENS_OUTPUT_PNG) {
        g_autoptr(GInputStream) stream =
            g_memory_input_stream_new_from_data(data, (gssize)size, NULL);
        job->image = gdk_pixbuf_new_from_stream(stream, NULL, &job->error);
    } else if (written) {
        job->text = g_utf8_make_valid(data, (gssize)size);
    }
    free(data);
}

void lens_export_job_run(LensExportJob *job) {
    if (!job->path) {
        copy(job);
        return;
    }
    g_autoptr(LensOutput) output = lens_output_open(job->path, job->open, &job->error);
    if (output && write_to(job, output->file, &job->error))
        lens_output_commit(output, &job->error);
}
