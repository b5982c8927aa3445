/* A typed table, filled cell by cell and read-only afterwards. A cell takes 8 bytes. */
#pragma once

#include "base/jump.h"
#include "base/number.h"

typedef enum {
    LENS_COLUMN_TEXT,
    LENS_COLUMN_INT,  /* a count of 10^-digits, printed exactly */
    LENS_COLUMN_REAL, /* printed with `digits` decimals, or in full if digits is LENS_ALL_DIGITS */
} LensColumnType;

#define LENS_ALL_DIGITS (-1)

typedef struct {
    const char *name;  /* for scripts: lower case, with its unit, never translated */
    const char *title; /* for people, translated, with its unit; NULL keeps it for jumps alone */
    LensColumnType type;
    int digits;
} LensColumn;

typedef struct LensTable LensTable;

/* `name` is what --table picks it by; `title` is translated. */
LensTable *lens_table_new(const char *name, const char *title);
LensTable *lens_table_ref(LensTable *table);
void lens_table_unref(LensTable *table);

/* All columns come before the first cell. The strings are copied. */
void lens_table_add_column(LensTable *table, const char *name, const char *title,
                           LensColumnType type, int digits);
void lens_table_add_text_column(LensTable *table, const char *name, const char *title);
void lens_table_add_int_column(LensTable *table, const char *name, const char *title);
void lens_table_add_real_column(LensTable *table, const char *name, const char *title, int digits);

/* Its cells are integers that count 10^-digits. */
void lens_table_add_fixed_column(LensTable *table, const char *name, const char *title, int digits);

/* Each fills the next cell, row by row. NULL and non-finite reals are missing values. */
void lens_table_add_text(LensTable *table, const char *text);
void lens_table_add_int(LensTable *table, gint64 value);
void lens_table_add_real(LensTable *table, double value);
void lens_table_add_missing(LensTable *table);

/* Makes the last row stand out in the window. */
void lens_table_flag_row(LensTable *table);

/* Where a chosen row leads. Takes `jump`; "{name}" in its values and run stands for that column. */
void lens_table_set_jump(LensTable *table, LensJump *jump);

const char *lens_table_get_name(const LensTable *table);
const char *lens_table_get_title(const LensTable *table);
guint lens_table_count_columns(const LensTable *table);
gsize lens_table_count_rows(const LensTable *table);
const LensColumn *lens_table_get_column(const LensTable *table, guint column);
guint lens_table_find_column(const LensTable *table, const char *name); /* or LENS_NONE */
gboolean lens_table_is_flagged(const LensTable *table, gsize row);

/* The cell as text, in `buffer` or in the table; NULL if it is missing. */
const char *lens_table_get_text(const LensTable *table, gsize row, guint column,
                                char buffer[LENS_NUMBER_SIZE]);

/* NaN if it is missing or text. */
double lens_table_get_real(const LensTable *table, gsize row, guint column);

/* The row's jump, or NULL if the table has none or a cell that it needs is missing. */
LensJump *lens_table_jump_new(const LensTable *table, gsize row);

/* One "title: value" line for each cell that is present. */
char *lens_table_describe_row(const LensTable *table, gsize row);

/* Row numbers sorted stably by a column: text in natural order, missing values last. */
guint32 *lens_table_order_new(const LensTable *table, guint column, gboolean descending);

/* A copy with its rows in that order, and with no flags or jump. */
LensTable *lens_table_new_sorted(const LensTable *table, guint column, gboolean descending);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTable, lens_table_unref)
