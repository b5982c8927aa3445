#include "io/table-writer.h"

#include <csv.h>

/* Columns with no title serve jumps alone. */
static GArray *list_columns(const LensTable *table) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < lens_table_count_columns(table); i++) {
        if (lens_table_get_column(table, i)->title)
            g_array_append_val(columns, i);
    }
    return columns;
}

static gboolean is_text(const LensTable *table, guint column) {
    return lens_table_get_column(table, column)->type == LENS_COLUMN_TEXT;
}

/* Whether text needs no quoting or escaping in any format. */
static gboolean is_plain(const char *text) {
    const char *p = text;
    while (g_ascii_isalnum(*p) || *p == '_' || *p == '.' || (p > text && (*p == '-' || *p == ' ')))
        p++;
    return !*p && (p == text || p[-1] != ' ');
}

static void write_csv_text(const char *text, FILE *file) {
    if (is_plain(text)) {
        fputs_unlocked(text, file);
        return;
    }
    g_autofree char *printable = lens_printable_dup(text);
    double number = 0;
    const char *first = printable + strspn(printable, " ");
    /* A spreadsheet runs a cell that opens with one of these, quoted or not. */
    gboolean is_formula = *first && strchr("=+-@", *first) && first[1] &&
                          !lens_parse_real(lens_text(printable), &number);
    g_autofree char *cell = g_strconcat(is_formula ? "'" : "", printable, NULL);
    if (strpbrk(cell, ",;\"") || *cell == ' ' || g_str_has_suffix(cell, " "))
        csv_fwrite(file, cell, strlen(cell));
    else
        fputs_unlocked(cell, file);
}

void lens_table_write_csv(const LensTable *table, FILE *file) {
    g_autoptr(GArray) columns = list_columns(table);
    for (guint i = 0; i < columns->len; i++) {
        write_csv_text(lens_table_get_column(table, g_array_index(columns, guint, i))->name, file);
        putc_unlocked(i + 1 < columns->len ? ',' : '\n', file);
    }
    gsize n_rows = lens_table_count_rows(table);
    for (gsize row = 0; row < n_rows && !ferror_unlocked(file); row++) {
        for (guint i = 0; i < columns->len; i++) {
            char buffer[LENS_NUMBER_SIZE];
            guint column = g_array_index(columns, guint, i);
            const char *cell = lens_table_get_text(table, row, column, buffer);
            if (cell && is_text(table, column))
                write_csv_text(cell, file);
            else if (cell)
                fputs_unlocked(cell, file);
            putc_unlocked(i + 1 < columns->len ? ',' : '\n', file);
        }
    }
}

static char *json_string_dup(const char *text) {
    if (is_plain(text))
        return g_strconcat("\"", text, "\"", NULL);
    g_autofree char *printable = lens_printable_dup(text);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), printable);
    return json_to_string(node, FALSE);
}

/* Rows are streamed: a tree of a million objects would take seconds, and json-glib would print 0.1
 * as 0.10000000000000001. */
void lens_table_write_json(const LensTable *table, FILE *file) {
    g_autoptr(GArray) columns = list_columns(table);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < columns->len; i++) {
        const LensColumn *spec = lens_table_get_column(table, g_array_index(columns, guint, i));
        g_autofree char *key = json_string_dup(spec->name);
        g_ptr_array_add(keys, g_strconcat(i ? ", " : "", key, ": ", NULL));
    }
    gsize n_rows = lens_table_count_rows(table);
    putc_unlocked('[', file);
    for (gsize row = 0; row < n_rows && !ferror_unlocked(file); row++) {
        fputs_unlocked(row ? ",\n  {" : "\n  {", file);
        for (guint i = 0; i < columns->len; i++) {
            char buffer[LENS_NUMBER_SIZE];
            guint column = g_array_index(columns, guint, i);
            const char *cell = lens_table_get_text(table, row, column, buffer);
            g_autofree char *quoted = cell && is_text(table, column) ? json_string_dup(cell) : NULL;
            fputs_unlocked(g_ptr_array_index(keys, i), file);
            fputs_unlocked(quoted ? quoted : cell ? cell : "null", file);
        }
        putc_unlocked('}', file);
    }
    fputs_unlocked(n_rows ? "\n]\n" : "]\n", file);
}

/* As json-glib prints, but with reals in their shortest form. */
static void write_node(JsonNode *node, int depth, FILE *file) {
    if (JSON_NODE_HOLDS_VALUE(node) && json_node_get_value_type(node) == G_TYPE_DOUBLE) {
        char buffer[LENS_NUMBER_SIZE];
        lens_format_real(buffer, json_node_get_double(node));
        fputs(isfinite(json_node_get_double(node)) ? buffer : "null", file);
        return;
    }
    if (!JSON_NODE_HOLDS_OBJECT(node) && !JSON_NODE_HOLDS_ARRAY(node)) {
        g_autofree char *text = json_to_string(node, FALSE);
        fputs(text, file);
        return;
    }
    JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
    g_autoptr(GList) items = object ? json_object_get_members(object)
                                    : json_array_get_elements(json_node_get_array(node));
    putc(object ? '{' : '[', file);
    for (const GList *item = items; item; item = item->next) {
        g_autofree char *key = object ? json_string_dup(item->data) : NULL;
        fprintf(file, "\n%*s%s%s", 2 * depth + 2, "", key ? key : "", key ? ": " : "");
        write_node(object ? json_object_get_member(object, item->data) : item->data, depth + 1,
                   file);
        fprintf(file, item->next ? "," : "\n%*s", 2 * depth, "");
    }
    putc(object ? '}' : ']', file);
}

void lens_json_write(JsonBuilder *builder, FILE *file) {
    g_autoptr(JsonNode) root = json_builder_get_root(builder);
    write_node(root, 0, file);
    putc('\n', file);
    g_object_unref(builder);
}

/* Line 0 is the header. Sets `width` to the terminal cells that the text takes. */
static char *aligned_cell_dup(const LensTable *table, gsize line, guint column, int *width) {
    char buffer[LENS_NUMBER_SIZE];
    const char *cell = line == 0 ? lens_table_get_column(table, column)->name
                                 : lens_table_get_text(table, line - 1, column, buffer);
    if (!cell || is_plain(cell)) {
        *width = cell ? strlen(cell) : 0;
        return g_strdup(cell ? cell : "");
    }
    char *printable = lens_printable_dup(cell);
    *width = 0;
    for (const char *p = printable; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        *width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return printable;
}

void lens_table_write_aligned(const LensTable *table, FILE *file) {
    g_autoptr(GArray) columns = list_columns(table);
    g_autofree int *widths = g_new0(int, columns->len + 1);
    gsize n_lines = lens_table_count_rows(table) + 1;
    for (gsize line = 0; line < n_lines; line++) {
        for (guint i = 0; i < columns->len; i++) {
            int width = 0;
            g_free(aligned_cell_dup(table, line, g_array_index(columns, guint, i), &width));
            widths[i] = MAX(widths[i], MIN(width, 200));
        }
    }
    for (gsize line = 0; line < n_lines && !ferror_unlocked(file); line++) {
        int owed = 0; /* blanks wait for text to follow, so that no line ends in them */
        for (guint i = 0; i < columns->len; i++) {
            int width = 0;
            guint column = g_array_index(columns, guint, i);
            g_autofree char *cell = aligned_cell_dup(table, line, column, &width);
            int padding = MAX(widths[i] - width, 0);
            owed += is_text(table, column) ? 0 : padding;
            if (*cell) {
                fprintf(file, "%*s%s", owed, "", cell);
                owed = 0;
            }
            owed += 2 + (is_text(table, column) ? padding : 0);
        }
        putc_unlocked('\n', file);
    }
}
