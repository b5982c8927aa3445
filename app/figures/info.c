/* What each file is. */

#include "figures/registry.h"

static void add_source(LensTable *table, const LensRun *run, const LensSource *source) {
    g_autofree char *name = lens_source_name_dup(source);
    gint64 n_warnings = 0;
    for (guint i = 0; i < lens_problems_count(source->problems); i++)
        n_warnings += lens_problems_get(source->problems, i)->count;
    lens_table_add_text(table, run->name);
    lens_table_add_text(table, name);
    lens_table_add_text(table, source->format);
    lens_table_add_real(table, source->span.from);
    lens_table_add_real(table, source->span.to);
    lens_table_add_text(table, source->unit);
    lens_table_add_int(table, n_warnings);
    lens_table_add_text(table, source->contents);
}

static gboolean compute(const LensRequest *request, LensResult *result,
                        G_GNUC_UNUSED GError **error) {
    LensTable *table = lens_result_add_table(result, "files", _("Files"));
    lens_table_add_text_column(table, "run", _("Run"));
    lens_table_add_text_column(table, "file", _("File"));
    lens_table_add_text_column(table, "format", _("Format"));
    lens_table_add_real_column(table, "start", _("Start"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "end", _("End"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "unit", _("Unit"));
    lens_table_add_int_column(table, "warnings", _("Warnings"));
    lens_table_add_text_column(table, "contents", _("Contents"));
    for (guint i = 0; i < request->runs->len; i++) {
        const LensRun *run = lens_request_get_run(request, i);
        for (guint j = 0; j < run->sources->len; j++)
            add_source(table, run, g_ptr_array_index(run->sources, j));
    }
    return TRUE;
}

const LensAnalysis lens_analysis_info = {
    .name = "info",
    .title = N_("Files"),
    .summary = N_("Say what each file is, with its span, its counts and its warnings"),
    .inputs = "INPUT...",
    .example = "cholesky-lws g1.log",
    .needs = LENS_DATA_ANY,
    .many_runs = TRUE,
    .compute = compute,
};
