#include "base/table.h"

#include <stdio.h>

#include "base/names.h"

#define MISSING G_MININT64

/* A table with more texts than this has a column of distinct ones, which an index only slows. */
#define MAX_INTERNED 16384

/* Text is an id in `names`. A missing real is NaN, and anything else that is missing is MISSING. */
typedef union {
    gint64 integer;
    double real;
} Cell;

struct LensTable {
    gint references;
    LensNames *names;
    const char *name, *title;
    GArray *columns; /* LensColumn */
    Cell *cells;     /* row by row */
    gsize n_cells, capacity;
    guint next_column;
    GHashTable *flagged; /* a set of rows */
    LensJump *jump;
};

static const char *keep(LensTable *table, const char *text) {
    if (!text)
        return NULL;
    return lens_names_get(table->names, lens_names_append(table->names, lens_text(text)));
}

LensTable *lens_table_new(const char *name, const char *title) {
    LensTable *table = g_new0(LensTable, 1);
    table->references = 1;
    table->names = lens_names_new();
    table->name = keep(table, name);
    table->title = keep(table, title);
    table->columns = g_array_new(FALSE, FALSE, sizeof(LensColumn));
    table->flagged = g_hash_table_new(NULL, NULL);
    return table;
}

LensTable *lens_table_ref(LensTable *table) {
    g_atomic_int_inc(&table->references);
    return table;
}

void lens_table_unref(LensTable *table) {
    if (!g_atomic_int_dec_and_test(&table->references))
        return;
    lens_names_free(table->names);
    g_array_unref(table->columns);
    g_hash_table_unref(table->flagged);
    g_clear_pointer(&table->jump, lens_jump_free);
    g_free(table->cells);
    g_free(table);
}

void lens_table_add_column(LensTable *table, const char *name, const char *title,
                           LensColumnType type, int digits) {
    g_assert(table->n_cells == 0);
    LensColumn column = {keep(table, name), keep(table, title), type, digits};
    g_array_append_val(table->columns, column);
}

void lens_table_add_text_column(LensTable *table, const char *name, const char *title) {
    lens_table_add_column(table, name, title, LENS_COLUMN_TEXT, 0);
}

void lens_table_add_int_column(LensTable *table, const char *name, const char *title) {
    lens_table_add_column(table, name, title, LENS_COLUMN_INT, 0);
}

void lens_table_add_real_column(LensTable *table, const char *name, const char *title, int digits) {
    lens_table_add_column(table, name, title, LENS_COLUMN_REAL, digits);
}

void lens_table_add_fixed_column(LensTable *table, const char *name, const char *title,
                                 int digits) {
    lens_table_add_column(table, name, title, LENS_COLUMN_INT, digits);
}

static void add_cell(LensTable *table, LensColumnType type, Cell cell) {
    g_assert(lens_table_get_column(table, table->next_column)->type == type);
    if (table->n_cells == table->capacity) {
        table->capacity = MAX(2 * table->capacity, 64);
        table->cells = g_renew(Cell, table->cells, table->capacity);
    }
    table->cells[table->n_cells++] = cell;
    if (++table->next_column == table->columns->len)
        table->next_column = 0;
}

static guint32 find_id(LensNames *names, LensText text) {
    if (lens_names_count(names) < MAX_INTERNED)
        return lens_names_intern(names, text);
    guint32 id = lens_names_find(names, text);
    return id != LENS_NONE ? id : lens_names_append(names, text);
}

void lens_table_add_text(LensTable *table, const char *text) {
    gint64 id = text ? (gint64)find_id(table->names, lens_text(text)) : MISSING;
    add_cell(table, LENS_COLUMN_TEXT, (Cell){.integer = id});
}

void lens_table_add_int(LensTable *table, gint64 value) {
    add_cell(table, LENS_COLUMN_INT, (Cell){.integer = value});
}

void lens_table_add_real(LensTable *table, double value) {
    add_cell(table, LENS_COLUMN_REAL, (Cell){.real = isfinite(value) ? value : NAN});
}

void lens_table_add_missing(LensTable *table) {
    LensColumnType type = lens_table_get_column(table, table->next_column)->type;
    add_cell(table, type, type == LENS_COLUMN_REAL ? (Cell){.real = NAN} : (Cell){MISSING});
}

void lens_table_flag_row(LensTable *table) {
    g_hash_table_add(table->flagged, GSIZE_TO_POINTER((table->n_cells - 1) / table->columns->len));
}

gboolean lens_table_is_flagged(const LensTable *table, gsize row) {
    return g_hash_table_contains(table->flagged, GSIZE_TO_POINTER(row));
}

void lens_table_set_jump(LensTable *table, LensJump *jump) {
    g_clear_pointer(&table->jump, lens_jump_free);
    table->jump = jump;
}

const char *lens_table_get_name(const LensTable *table) {
    return table->name;
}

const char *lens_table_get_title(const LensTable *table) {
    return table->title;
}

guint lens_table_count_columns(const LensTable *table) {
    return table->columns->len;
}

gsize lens_table_count_rows(const LensTable *table) {
    return table->n_cells == 0 ? 0 : table->n_cells / table->columns->len;
}

const LensColumn *lens_table_get_column(const LensTable *table, guint column) {
    return &g_array_index(table->columns, LensColumn, column);
}

guint lens_table_find_column(const LensTable *table, const char *name) {
    for (guint i = 0; i < table->columns->len; i++) {
        if (g_str_equal(lens_table_get_column(table, i)->name, name))
            return i;
    }
    return LENS_NONE;
}

static Cell get_cell(const LensTable *table, gsize row, guint column) {
    return table->cells[row * table->columns->len + column];
}

static void format_real(char buffer[LENS_NUMBER_SIZE], double value, int digits) {
    double scaled = digits >= 0 ? value * (double)lens_power_of_ten(digits) : INFINITY;
    if (fabs(scaled) < 1e18)
        lens_format_fixed(buffer, llrint(scaled), digits);
    else
        lens_format_real(buffer, value);
}

const char *lens_table_get_text(const LensTable *table, gsize row, guint column,
                                char buffer[LENS_NUMBER_SIZE]) {
    const LensColumn *spec = lens_table_get_column(table, column);
    Cell cell = get_cell(table, row, column);
    if (spec->type == LENS_COLUMN_REAL ? isnan(cell.real) : cell.integer == MISSING)
        return NULL;
    if (spec->type == LENS_COLUMN_TEXT)
        return lens_names_get(table->names, cell.integer);
    if (spec->type == LENS_COLUMN_INT)
        lens_format_fixed(buffer, cell.integer, spec->digits);
    else
        format_real(buffer, cell.real, spec->digits);
    return buffer;
}

double lens_table_get_real(const LensTable *table, gsize row, guint column) {
    const LensColumn *spec = lens_table_get_column(table, column);
    Cell cell = get_cell(table, row, column);
    if (spec->type == LENS_COLUMN_REAL)
        return cell.real;
    if (spec->type == LENS_COLUMN_TEXT || cell.integer == MISSING)
        return NAN;
    return (double)cell.integer / (double)lens_power_of_ten(spec->digits);
}

/* Replaces each "{column}" of *pattern with the row's cell. FALSE if one is missing. */
static gboolean fill_in(const LensTable *table, gsize row, char **pattern) {
    if (!*pattern)
        return TRUE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *p = *pattern; *p; p++) {
        const char *close = *p == '{' ? strchr(p, '}') : NULL;
        g_autofree char *name = close ? g_strndup(p + 1, close - p - 1) : NULL;
        guint column = name ? lens_table_find_column(table, name) : LENS_NONE;
        if (column == LENS_NONE) {
            g_string_append_c(text, *p);
            continue;
        }
        char buffer[LENS_NUMBER_SIZE];
        const char *cell = lens_table_get_text(table, row, column, buffer);
        if (!cell)
            return FALSE;
        g_string_append(text, cell);
        p = close;
    }
    g_free(*pattern);
    *pattern = g_strdup(text->str);
    return TRUE;
}

LensJump *lens_table_jump_new(const LensTable *table, gsize row) {
    if (!table->jump)
        return NULL;
    g_autoptr(LensJump) jump = lens_jump_copy(table->jump);
    for (guint i = 0; i < jump->settings->len; i++) {
        if (!fill_in(table, row, &g_array_index(jump->settings, LensSetting, i).value))
            return NULL;
    }
    return fill_in(table, row, &jump->run) ? g_steal_pointer(&jump) : NULL;
}

char *lens_table_describe_row(const LensTable *table, gsize row) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        char buffer[LENS_NUMBER_SIZE];
        const char *title = lens_table_get_column(table, i)->title;
        const char *cell = lens_table_get_text(table, row, i, buffer);
        if (title && cell && *cell) {
            g_autofree char *printable = lens_printable_dup(cell);
            g_string_append(text, text->len ? "\n" : "");
            g_string_append_printf(text, _("%s: %s"), title, printable);
        }
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    union {
        const char *text; /* NULL if missing */
        double real;      /* NaN if missing */
    };
    guint32 row;
} Key;

static int compare_texts(gconstpointer first, gconstpointer second, gpointer direction) {
    const char *a = ((const Key *)first)->text;
    const char *b = ((const Key *)second)->text;
    if (a == b || !a || !b)
        return !a - !b;
    return *(int *)direction * lens_natural_compare(a, b);
}

static int compare_reals(gconstpointer first, gconstpointer second, gpointer direction) {
    double a = ((const Key *)first)->real;
    double b = ((const Key *)second)->real;
    if (isnan(a) || isnan(b))
        return !!isnan(a) - !!isnan(b);
    return *(int *)direction * ((a > b) - (a < b));
}

guint32 *lens_table_order_new(const LensTable *table, guint column, gboolean descending) {
    gsize n = lens_table_count_rows(table);
    gboolean is_text = lens_table_get_column(table, column)->type == LENS_COLUMN_TEXT;
    g_autofree Key *keys = g_new(Key, n + 1);
    for (gsize row = 0; row < n; row++) {
        char unused[LENS_NUMBER_SIZE];
        keys[row].row = row;
        if (is_text)
            keys[row].text = lens_table_get_text(table, row, column, unused);
        else
            keys[row].real = lens_table_get_real(table, row, column);
    }
    int direction = descending ? -1 : 1;
    g_qsort_with_data(keys, n, sizeof(Key), is_text ? compare_texts : compare_reals, &direction);
    guint32 *order = g_new(guint32, n + 1);
    for (gsize i = 0; i < n; i++)
        order[i] = keys[i].row;
    return order;
}

LensTable *lens_table_new_sorted(const LensTable *table, guint column, gboolean descending) {
    LensTable *sorted = lens_table_new(table->name, table->title);
    for (guint i = 0; i < table->columns->len; i++) {
        const LensColumn *spec = lens_table_get_column(table, i);
        lens_table_add_column(sorted, spec->name, spec->title, spec->type, spec->digits);
    }
    g_autofree guint32 *order = lens_table_order_new(table, column, descending);
    gsize n_rows = lens_table_count_rows(table);
    for (gsize row = 0; row < n_rows; row++) {
        for (guint i = 0; i < table->columns->len; i++) {
            char unused[LENS_NUMBER_SIZE];
            LensColumnType type = lens_table_get_column(table, i)->type;
            if (type == LENS_COLUMN_TEXT)
                lens_table_add_text(sorted, lens_table_get_text(table, order[row], i, unused));
            else
                add_cell(sorted, type, get_cell(table, order[row], i));
        }
    }
    return sorted;
}
