/* bmu prints what verbose_gc_to_bmu.dart does, so that scripts built on it go on working. */
#include "cli/command.h"

/* The shortest digits that read back, ".0" on whole numbers, and an exponent only below 1e-6. */
static void write_as_dart(double value, FILE *file) {
    char text[LENS_NUMBER_SIZE];
    int decimals = 0;
    for (; decimals < DBL_DECIMAL_DIG; decimals++) {
        g_snprintf(text, sizeof text, "%.*e", decimals, value);
        if (g_ascii_strtod(text, NULL) == value)
            break;
    }
    const char *mark = strchr(text, 'e');
    int exponent = (int)g_ascii_strtoll(mark + 1, NULL, 10);
    if (exponent < -6)
        fprintf(file, "%.*se%d", (int)(mark - text), text, exponent);
    else
        fprintf(file, "%.*f", MAX(decimals - exponent, 1), value);
}

/* A name is the user's or the log's: it must not add a column, nor read as a formula. */
static void write_name(const char *name, FILE *file) {
    g_autofree char *printable = lens_printable_dup(name);
    fprintf(file, "%s%s", *printable && strchr("=+-@", *printable) ? "'" : "",
            g_strdelimit(printable, ",\"", '_'));
}

static void write_curve(const LensTable *table, FILE *file) {
    guint n_columns = lens_table_count_columns(table);
    for (guint column = 0; column < n_columns; column++)
        fprintf(file, "%s%s", column ? ", " : "# ", lens_table_get_column(table, column)->name);
    fputc('\n', file);
    for (gsize row = 0; row < lens_table_count_rows(table); row++) {
        for (guint column = 0; column < n_columns; column++) {
            char buffer[LENS_NUMBER_SIZE];
            fputs(column ? ", " : "", file);
            if (lens_table_get_column(table, column)->type == LENS_COLUMN_TEXT)
                write_name(lens_table_get_text(table, row, column, buffer), file);
            else
                write_as_dart(lens_table_get_real(table, row, column), file);
        }
        fputc('\n', file);
    }
}

static gboolean write_result(const LensInvocation *invocation, const LensResult *result,
                             LensOutputFormat format, FILE *file, GError **error) {
    if (file != stdout || invocation->format_given ||
        lens_params_has(invocation->params, "worst") ||
        lens_params_has(invocation->params, "table"))
        return lens_result_write(result, invocation->params, format, file, error);
    g_autoptr(LensTable) curve =
        lens_ordered_table_new(lens_result_find_table(result, "curve"), invocation->params, error);
    if (curve)
        write_curve(curve, file);
    return curve != NULL;
}

const LensCommand lens_command_bmu = {
    .analysis = &lens_analysis_bmu,
    .stdin_input = "-",
    .write = write_result,
};
