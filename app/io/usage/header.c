#include "io/usage/header.h"

/* Without a comment's mark before it, or a unit in brackets after it. */
static LensText find_name(LensText field) {
    if (field.length > 0 && field.data[0] == '#')
        field = (LensText){field.data + 1, field.length - 1};
    gsize length = 0;
    while (length < field.length && field.data[length] != '(' && field.data[length] != '[')
        length++;
    return lens_text_strip((LensText){field.data, length});
}

static gboolean names_a_measure(LensText name) {
    const char *const families[] = {"cpu.", "mem.", "nvml."};
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++) {
        gsize length = strlen(families[i]);
        if (name.length > length && g_ascii_strncasecmp(name.data, families[i], length) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The position of the time column, or LENS_NONE if the row is not a header. */
static guint find_time_field(const LensText *fields, guint n_fields) {
    guint time_field = LENS_NONE;
    gboolean has_measure = FALSE;
    for (guint i = n_fields; i-- > 0;) {
        LensText name = find_name(fields[i]);
        if (lens_csv_field_is(name, "time") ||
            (time_field == LENS_NONE &&
             (lens_csv_field_is(name, "timestamp") || lens_csv_field_is(name, "datetime"))))
            time_field = i;
        has_measure = has_measure || names_a_measure(name);
    }
    return has_measure ? time_field : LENS_NONE;
}

gboolean lens_usage_is_header(const LensText *fields, guint n_fields) {
    return find_time_field(fields, n_fields) != LENS_NONE;
}

static gboolean is_header_line(LensCsv *csv, LensText line) {
    guint n_fields = 0;
    const LensText *fields = lens_csv_split(csv, line, &n_fields);
    return lens_usage_is_header(fields, n_fields);
}

gboolean lens_usage_header_find(LensText *head) {
    return lens_csv_skip_title(head, "time", is_header_line);
}

gboolean lens_usage_header_read(LensUsageHeader *header, LensLines *lines, LensCsv *csv,
                                LensUsage *usage, GError **error) {
    const LensText *fields = NULL;
    guint n_fields = 0;
    *header = (LensUsageHeader){g_ptr_array_new_with_free_func(g_free), LENS_NONE};
    for (LensText line; header->time_field == LENS_NONE && lens_lines_next(lines, &line);) {
        fields = lens_csv_split(csv, line, &n_fields);
        header->time_field = find_time_field(fields, n_fields);
    }
    if (header->time_field == LENS_NONE)
        return lens_lines_finish(lines, error) &&
               lens_input_fail(lines->input, 1, error, _("expected a header with a “time” column"));
    if (n_fields > LENS_MAX_COLUMNS)
        return lens_input_refuse(lines->input, lines->number, error, _("the number of columns"),
                                 LENS_MAX_COLUMNS);

    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    header->places = g_new(LensColumnPlace, n_fields);
    for (guint i = 0; i < n_fields; i++) {
        g_ptr_array_add(header->fields, g_strndup(fields[i].data, fields[i].length));
        LensText written = find_name(fields[i]);
        g_autofree char *name = g_ascii_strdown(written.data, (gssize)written.length);
        gboolean is_taken = g_hash_table_contains(taken, name);
        if (is_taken && names_a_measure(written))
            return lens_input_fail(lines->input, lines->number, error,
                                   _("two columns are named “%s”"), name);
        if (is_taken || !*name || i == header->time_field)
            continue;
        g_hash_table_add(taken, name);
        header->places[usage->columns->len] = (LensColumnPlace){i, !names_a_measure(written)};
        g_array_append_vals(usage->columns, &(LensUsageColumn){g_steal_pointer(&name)}, 1);
    }
    return TRUE;
}

void lens_usage_header_clear(LensUsageHeader *header) {
    g_clear_pointer(&header->fields, g_ptr_array_unref);
    g_clear_pointer(&header->places, g_free);
}

gboolean lens_usage_header_is_repeated(const LensUsageHeader *header, const LensText *fields,
                                       guint n_fields) {
    gboolean same = n_fields == header->fields->len;
    for (guint i = 0; same && i < n_fields; i++)
        same = lens_csv_field_is(fields[i], g_ptr_array_index(header->fields, i));
    return same;
}
