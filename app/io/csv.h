/* The one CSV front: it settles the separator, and splits rows as spreadsheets write them. */
#pragma once

#include "io/lines.h"

typedef struct LensCsv LensCsv;

/* The separator (comma, semicolon, tab or bar) is the one that splits most of the first lines of
 * `sample`, such as an input's head without its title. */
LensCsv *lens_csv_new(LensText sample);
LensCsv *lens_csv_copy(const LensCsv *csv); /* each thread needs its own */
void lens_csv_free(LensCsv *csv);

/* Splits one line. Fields lose their quotes and padding, empty ones at the end are dropped, and so
 * an empty row has none. They last until the next call, and no longer than the line. */
const LensText *lens_csv_split(LensCsv *csv, LensText line, guint *n_fields);

/* As lens_parse_real and lens_parse_fixed, but they also take a decimal comma, grouped thousands
 * and a trailing percent sign. */
gboolean lens_csv_parse_real(const LensCsv *csv, LensText field, double *value);
gboolean lens_csv_parse_fixed(const LensCsv *csv, LensText field, int digits, gint64 *value);

/* How a row that a program wrote is read in one pass, with no splitting. */
typedef struct {
    char separator, decimal_mark;
} LensCsvStyle;

LensCsvStyle lens_csv_get_style(const LensCsv *csv);

/* Reads a few digits around a decimal mark, as lens_csv_parse_real would, and returns the byte that
 * follows them; NULL if `p` starts with anything else. The text must end in a line end. */
static inline const char *lens_csv_scan_plain_real(LensCsvStyle style, const char *p, double *value,
                                                   int *decimals) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *start = p;
    guint64 mantissa = 0;
    for (; (guchar)(*p - '0') < 10; p++)
        mantissa = mantissa * 10 + (*p - '0');
    if (p == start)
        return NULL;
    const char *fraction = p += *p == style.decimal_mark;
    for (; (guchar)(*p - '0') < 10; p++)
        mantissa = mantissa * 10 + (*p - '0');
    if ((gsize)(p - start) >= G_N_ELEMENTS(powers))
        return NULL;
    *decimals = (int)(p - fraction);
    *value = (double)(gint64)mantissa / powers[*decimals];
    return p;
}

/* Whether a field is this word, in any letter case. */
gboolean lens_csv_field_is(LensText field, const char *word);

gboolean lens_csv_field_has_digit(LensText field);

/* Takes off `head` what precedes the first line that passes `test` with any separator; FALSE if no
 * early line does. Only lines that hold `word`, in any letter case, are split: every file goes past
 * every format, and most are not CSV. */
gboolean lens_csv_skip_title(LensText *head, const char *word,
                             gboolean (*test)(LensCsv *csv, LensText line));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensCsv, lens_csv_free)
