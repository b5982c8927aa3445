#include "cli/summary.h"

#include "figures/summary/asides.h"
#include "io/table-writer.h"

#define LINE_COLUMNS 80
#define INDENT "    "

/* Nine decimals keep every nanosecond and drop what rounding has added. */
static void add_value(JsonBuilder *builder, double value) {
    if (fabs(value) < 1e6)
        value = round(value * 1e9) / 1e9;
    if (!isfinite(value))
        json_builder_add_null_value(builder);
    else if (value == trunc(value) && fabs(value) < 1e15)
        json_builder_add_int_value(builder, (gint64)value);
    else
        json_builder_add_double_value(builder, value);
}

void lens_json_add_number(JsonBuilder *builder, const char *name, double value) {
    json_builder_set_member_name(builder, name);
    add_value(builder, value);
}

static void add_string(JsonBuilder *builder, const char *text) {
    g_autofree char *printable = text ? lens_printable_dup(text) : NULL;
    if (printable)
        json_builder_add_string_value(builder, printable);
    else
        json_builder_add_null_value(builder);
}

void lens_json_add_table(JsonBuilder *builder, const LensResult *result, const char *name) {
    const LensTable *table = lens_result_find_table(result, name);
    if (!table)
        return;
    json_builder_begin_array(json_builder_set_member_name(builder, name));
    for (gsize row = 0; row < lens_table_count_rows(table); row++) {
        json_builder_begin_object(builder);
        for (guint i = 0; i < lens_table_count_columns(table); i++) {
            const LensColumn *column = lens_table_get_column(table, i);
            char buffer[LENS_NUMBER_SIZE];
            json_builder_set_member_name(builder, column->name);
            if (column->type == LENS_COLUMN_TEXT)
                add_string(builder, lens_table_get_text(table, row, i, buffer));
            else
                add_value(builder, lens_table_get_real(table, row, i));
        }
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

static void add_finding(JsonBuilder *builder, const LensSummaryShape *shape,
                        const LensFinding *finding) {
    json_builder_begin_object(builder);
    add_string(json_builder_set_member_name(builder, "kind"), finding->kind);
    lens_json_add_number(builder, shape->time, finding->lost_ms);
    add_string(json_builder_set_member_name(builder, "subject"), finding->subject);
    json_builder_set_member_name(builder, "range");
    if (isnan(finding->range.from)) {
        json_builder_add_null_value(builder);
    } else {
        json_builder_begin_array(builder);
        add_value(builder, finding->range.from);
        add_value(builder, finding->range.to);
        json_builder_end_array(builder);
    }
    add_string(json_builder_set_member_name(builder, "text"), finding->text);
    json_builder_end_object(builder);
}

static void write_json(const LensSummaryShape *shape, const LensResult *result, FILE *file) {
    JsonBuilder *builder = json_builder_begin_object(json_builder_new());
    for (guint i = 0; i < result->facts->len; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        lens_json_add_number(builder, fact->key, fact->value);
    }
    json_builder_begin_array(json_builder_set_member_name(builder, shape->list));
    for (guint i = 0; i < result->findings->len; i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        if (!lens_finding_is_aside(finding))
            add_finding(builder, shape, finding);
    }
    json_builder_end_array(builder);
    json_builder_begin_array(json_builder_set_member_name(builder, "notes"));
    for (guint i = 0; i < result->findings->len; i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        if (lens_finding_is_aside(finding))
            add_string(builder, finding->text);
    }
    json_builder_end_array(builder);
    shape->add_members(builder, result);
    lens_json_write(json_builder_end_object(builder), file);
}

static void write_paragraph(const char *indent, const char *text, FILE *file) {
    g_autofree char *printable = lens_printable_dup(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    glong column = 0;
    for (char **word = words; *word; word++) {
        glong width = g_utf8_strlen(*word, -1);
        if (column && column + 1 + width + (glong)strlen(indent) > LINE_COLUMNS) {
            fputc('\n', file);
            column = 0;
        }
        fprintf(file, "%s%s", column ? " " : indent, *word);
        column += width + (column > 0);
    }
    fputc('\n', file);
}

static void write_text(const LensResult *result, FILE *file) {
    glong widest = 0;
    for (guint i = 0; i < result->facts->len; i++)
        widest = MAX(widest, g_utf8_strlen(g_array_index(result->facts, LensFact, i).label, -1));
    for (guint i = 0; i < result->facts->len; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        g_autofree char *text = lens_printable_dup(fact->text);
        fprintf(file, "%s%*s  %s\n", fact->label, (int)(widest - g_utf8_strlen(fact->label, -1)),
                "", text);
    }
    for (guint i = 0, number = 0; i < result->findings->len; i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        g_autofree char *time = lens_duration_dup(finding->lost_ms);
        fputc('\n', file);
        if (!isnan(finding->lost_ms))
            fprintf(file, "%u. %s: %s\n", ++number, g_dpgettext2(NULL, "cause", finding->kind),
                    time);
        write_paragraph(isnan(finding->lost_ms) ? "" : INDENT, finding->text, file);
    }
}

gboolean lens_summary_write(const LensSummaryShape *shape, const LensInvocation *invocation,
                            const LensResult *result, LensOutputFormat format, FILE *file,
                            GError **error) {
    if (lens_params_has(invocation->params, "table") ||
        lens_params_has(invocation->params, "order-by") ||
        (format != LENS_OUTPUT_JSON && format != LENS_OUTPUT_TEXT))
        return lens_result_write(result, invocation->params, format, file, error);
    if (format == LENS_OUTPUT_JSON)
        write_json(shape, result, file);
    else
        write_text(result, file);
    return TRUE;
}
