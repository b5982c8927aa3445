#include "io/csv.h"

#include <csv.h>

#include "base/number.h"

#define SAMPLE_LINES 200
#define OTHER_SEPARATORS "\t;|" /* than the comma */

struct LensCsv {
    char separator, decimal_mark;
    struct csv_parser parser;
    char *storage; /* the fields of one line, which never need more room than the line */
    gsize capacity, used;
    LensText fields[LENS_MAX_COLUMNS + 1];
    guint n_fields;
};

static LensCsv *csv_new(char separator, char decimal_mark) {
    LensCsv *csv = g_new0(LensCsv, 1);
    csv->separator = separator;
    csv->decimal_mark = decimal_mark;
    csv_init(&csv->parser, 0);
    csv_set_delim(&csv->parser, separator);
    csv_set_blk_size(&csv->parser, 1 << 16);
    return csv;
}

LensCsv *lens_csv_copy(const LensCsv *csv) {
    return csv_new(csv->separator, csv->decimal_mark);
}

LensCsvStyle lens_csv_get_style(const LensCsv *csv) {
    /* Outside quotes, a comma that separates is no decimal mark. */
    return (LensCsvStyle){csv->separator,
                          csv->decimal_mark == csv->separator ? '.' : csv->decimal_mark};
}

void lens_csv_free(LensCsv *csv) {
    csv_free(&csv->parser);
    g_free(csv->storage);
    g_free(csv);
}

static inline void add_field(LensCsv *csv, LensText field) {
    if (G_UNLIKELY(csv->n_fields == G_N_ELEMENTS(csv->fields)))
        return;
    if (field.length > 0 && G_UNLIKELY(field.data[0] <= ' ' || field.data[field.length - 1] <= ' '))
        field = lens_text_strip(field);
    csv->fields[csv->n_fields++] = field;
}

static void add_unquoted_copy(void *data, size_t length, void *context) {
    LensCsv *csv = context;
    if (length > 0)
        memcpy(csv->storage + csv->used, data, length);
    add_field(csv, (LensText){csv->storage + csv->used, length});
    csv->used += length;
}

static void split_quoted(LensCsv *csv, LensText line) {
    if (line.length >= csv->capacity) {
        csv->capacity = 2 * line.length;
        csv->storage = g_realloc(csv->storage, csv->capacity);
    }
    csv->used = 0;
    csv_parse(&csv->parser, line.data, line.length, add_unquoted_copy, NULL, csv);
    csv_fini(&csv->parser, add_unquoted_copy, NULL, csv);
}

/* A line with no quote needs no copy. */
static void split_in_place(LensCsv *csv, LensText line) {
    const char separator = csv->separator;
    const char *start = line.data;
    const char *end = start + line.length;
    for (const char *p = start; p < end; p++) {
        if (*p == separator) {
            add_field(csv, (LensText){start, p - start});
            start = p + 1;
        }
    }
    add_field(csv, (LensText){start, end - start});
}

const LensText *lens_csv_split(LensCsv *csv, LensText line, guint *n_fields) {
    csv->n_fields = 0;
    if (memchr(line.data, '"', line.length)) {
        split_quoted(csv, line);
        /* A spreadsheet that expected another separator keeps a whole row in one cell. */
        if (csv->n_fields == 1) {
            csv->n_fields = 0;
            split_in_place(csv, csv->fields[0]);
        }
    } else {
        split_in_place(csv, line);
    }
    *n_fields = csv->n_fields;
    while (*n_fields > 0 && csv->fields[*n_fields - 1].length == 0)
        --*n_fields;
    return csv->fields;
}

/* How many of the sample's lines the separator splits. */
static gsize count_split_lines(LensText sample, char separator) {
    g_autoptr(LensCsv) csv = csv_new(separator, '.');
    gsize n_split = 0;
    LensText line;
    for (guint i = 0; i < SAMPLE_LINES && lens_text_next_line(&sample, &line); i++) {
        guint n_fields = 0;
        lens_csv_split(csv, line, &n_fields);
        n_split += n_fields > 1;
    }
    return n_split;
}

/* The last point or comma of a number, if it can only be the decimal mark; else 0. */
static char find_sure_decimal_mark(LensText field) {
    const char *end = field.data + field.length;
    const char *last = NULL;
    guint n_points = 0;
    guint n_commas = 0;
    for (const char *p = field.data; p < end; p++) {
        n_points += *p == '.';
        n_commas += *p == ',';
        if (*p == '.' || *p == ',')
            last = p;
        else if (!g_ascii_isdigit(*p) && *p != '-')
            return 0;
    }
    if (!last || (*last == '.' ? n_points : n_commas) > 1)
        return 0;
    gboolean could_group = last + 4 == end && last - field.data <= 3 && *field.data != '0';
    return (n_points > 0 && n_commas > 0) || !could_group ? *last : 0;
}

LensCsv *lens_csv_new(LensText sample) {
    /* Commas come last: they are also decimal marks, so any other that splits as much wins. */
    char separator = ',';
    gsize best = count_split_lines(sample, ',') / 2;
    for (const char *candidate = OTHER_SEPARATORS; *candidate; candidate++) {
        gsize n_split = count_split_lines(sample, *candidate);
        if (n_split > best) {
            best = n_split;
            separator = *candidate;
        }
    }
    LensCsv *csv = csv_new(separator, '.');
    int comma_votes = 0;
    LensText line;
    for (guint i = 0; i < SAMPLE_LINES && lens_text_next_line(&sample, &line); i++) {
        guint n_fields = 0;
        const LensText *fields = lens_csv_split(csv, line, &n_fields);
        for (guint j = 0; j < n_fields; j++) {
            char mark = find_sure_decimal_mark(fields[j]);
            comma_votes += (mark == ',') - (mark == '.');
        }
    }
    if (comma_votes > 0 || (comma_votes == 0 && separator == ';'))
        csv->decimal_mark = ',';
    return csv;
}

/* The length of the thousands mark at `p`, or 0. Three digits, and no more, must follow it. */
static gsize measure_group_mark(const char *p, const char *end, char decimal_mark) {
    const char *const marks[] = {
        decimal_mark == ',' ? "." : ",", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        gsize length = strlen(marks[i]);
        if ((gsize)(end - p) < length + 3 || memcmp(p, marks[i], length) != 0)
            continue;
        const char *digits = p + length;
        if (g_ascii_isdigit(digits[0]) && g_ascii_isdigit(digits[1]) &&
            g_ascii_isdigit(digits[2]) && (digits + 3 == end || !g_ascii_isdigit(digits[3])))
            return length;
    }
    return 0;
}

/* Spells a number as C does. */
static LensText respell(const LensCsv *csv, LensText field, char buffer[LENS_NUMBER_SIZE]) {
    if (field.length > 0 && field.data[field.length - 1] == '%')
        field = lens_text_strip((LensText){field.data, field.length - 1});
    if (field.length >= LENS_NUMBER_SIZE)
        return field;
    char sure_mark = find_sure_decimal_mark(field);
    const char *end = field.data + field.length;
    gsize length = 0;
    for (const char *p = field.data; p < end; p++) {
        gsize mark =
            length ? measure_group_mark(p, end, sure_mark ? sure_mark : csv->decimal_mark) : 0;
        if (mark > 0)
            p += mark - 1;
        else
            buffer[length++] = *p == ',' ? '.' : *p;
    }
    return (LensText){buffer, length};
}

gboolean lens_csv_parse_real(const LensCsv *csv, LensText field, double *value) {
    if (csv->decimal_mark == '.' && lens_parse_real(field, value))
        return TRUE;
    char buffer[LENS_NUMBER_SIZE];
    return lens_parse_real(respell(csv, field, buffer), value);
}

gboolean lens_csv_parse_fixed(const LensCsv *csv, LensText field, int digits, gint64 *value) {
    if (csv->decimal_mark == '.' && lens_parse_fixed(field, digits, value))
        return TRUE;
    char buffer[LENS_NUMBER_SIZE];
    return lens_parse_fixed(respell(csv, field, buffer), digits, value);
}

gboolean lens_csv_field_is(LensText field, const char *word) {
    return field.length == strlen(word) && g_ascii_strncasecmp(field.data, word, field.length) == 0;
}

gboolean lens_csv_field_has_digit(LensText field) {
    for (gsize i = 0; i < field.length; i++) {
        if (g_ascii_isdigit(field.data[i]))
            return TRUE;
    }
    return FALSE;
}

gboolean lens_csv_skip_title(LensText *head, const char *word,
                             gboolean (*test)(LensCsv *csv, LensText line)) {
    g_autoptr(LensCsv) csv = NULL;
    LensText rest = *head, line;
    for (guint i = 0; i < LENS_MAX_TITLE_LINES && lens_text_next_line(&rest, &line); i++) {
        g_autofree char *copy = g_strndup(line.data, line.length);
        if (!strcasestr(copy, word))
            continue;
        csv = csv ? csv : csv_new(',', '.');
        for (const char *separator = "," OTHER_SEPARATORS; *separator; separator++) {
            csv->separator = *separator;
            csv_set_delim(&csv->parser, *separator);
            if (test(csv, line)) {
                *head = (LensText){line.data, head->data + head->length - line.data};
                return TRUE;
            }
        }
    }
    return FALSE;
}
