#include "io/paje/rows.h"

#include "base/number.h"

#define STATE_COLUMNS 8
#define EVENT_COLUMNS 5
#define MAX_OWN_COLUMNS 64

static const char *const kind_names[] = {"Container", "State", "Event", "Variable", "Link"};

/* pj_dump's name, then those that scripts commonly give the column. */
static const char *const cell_names[LENS_N_CELLS][3] = {
    {"Container", "Parent", "ResourceId"},
    {"Type"},
    {"Start", "Time"},
    {"End"},
    {"Duration"},
    {"Imbrication", "Depth"},
    {"Value", "Name"},
    {"StartContainer", "Origin"},
    {"EndContainer", "Dest"},
    {"Key"},
};

static const guint own_columns[LENS_N_ROW_KINDS][LENS_N_CELLS] = {
    [LENS_ROW_CONTAINER] = {2, 3, 4, 5, 6, 0, 7},      [LENS_ROW_STATE] = {2, 3, 4, 5, 6, 7, 8},
    [LENS_ROW_EVENT] = {2, 3, 4, 0, 0, 0, 5},          [LENS_ROW_VARIABLE] = {2, 3, 4, 5, 6, 0, 7},
    [LENS_ROW_LINK] = {2, 3, 4, 5, 6, 0, 7, 8, 9, 10},
};
static const guint n_own_columns[] = {7, STATE_COLUMNS, EVENT_COLUMNS, 7, 10};

void lens_row_layout_init(LensRowLayout *layout) {
    *layout = (LensRowLayout){.kind_column = 1};
    memcpy(layout->columns, own_columns, sizeof own_columns);
}

static LensRowKind find_kind(LensText word) {
    LensRowKind kind = 0;
    while (kind < LENS_N_ROW_KINDS && !lens_csv_field_is(word, kind_names[kind]))
        kind++;
    return kind;
}

static LensCell find_cell(LensText word) {
    for (LensCell cell = 0; cell < LENS_N_CELLS; cell++)
        for (gsize i = 0; i < G_N_ELEMENTS(cell_names[cell]) && cell_names[cell][i]; i++)
            if (lens_csv_field_is(word, cell_names[cell][i]))
                return cell;
    return LENS_N_CELLS;
}

static gboolean read_header(LensRowLayout *layout, const LensText *fields, guint n_fields) {
    guint columns[LENS_N_CELLS] = {0}, details[LENS_N_FIELDS + 1] = {0}, kind_column = 0;
    LensRowKind kind = find_kind(fields[0]);
    /* A first column named Container is the kind only if another holds the parent. */
    if (kind == LENS_ROW_CONTAINER && (n_fields < 2 || find_cell(fields[1]) != LENS_CELL_CONTAINER))
        kind = LENS_N_ROW_KINDS;
    const gboolean is_own = kind < LENS_N_ROW_KINDS;
    for (guint i = is_own; i < n_fields; i++) {
        LensCell cell = find_cell(fields[i]);
        if (cell < LENS_N_CELLS && !columns[cell])
            columns[cell] = i + 1;
        else if (lens_csv_field_is(fields[i], "Nature") || lens_csv_field_is(fields[i], "State"))
            kind_column = i + 1;
        else
            details[lens_field_find(fields[i])] = i + 1;
    }
    if (!columns[LENS_CELL_CONTAINER] || !columns[LENS_CELL_START] || !columns[LENS_CELL_VALUE])
        return FALSE;
    layout->kind_column = is_own ? 1 : kind_column;
    if (kind == LENS_ROW_EVENT && !columns[LENS_CELL_TYPE])
        return TRUE; /* pj_dump's own header for events is not what it prints */
    kind = is_own ? kind : LENS_ROW_STATE;
    if (kind == LENS_ROW_LINK && !columns[LENS_CELL_KEY])
        columns[LENS_CELL_KEY] = n_fields + 1; /* pj_dump prints it but does not name it */
    memcpy(layout->columns[kind], columns, sizeof columns);
    if (kind == LENS_ROW_STATE) {
        memcpy(layout->detail_columns, details, sizeof layout->detail_columns);
        layout->names_further_columns = n_fields > STATE_COLUMNS;
    }
    return TRUE;
}

static LensText field_at(const LensText *fields, guint n_fields, guint column) {
    return column > 0 && column <= n_fields ? fields[column - 1] : (LensText){"", 0};
}

/* With no header, the number of further fields tells StarPU's version. */
static void read_details(const LensRowLayout *layout, const LensText *fields, guint n_fields,
                         LensDumpRow *row) {
    guint columns[LENS_N_FIELDS] = {0};
    const guint n_further = n_fields - MIN(n_fields, STATE_COLUMNS);
    if (layout->detail_columns[LENS_FIELD_JOB]) {
        memcpy(columns, layout->detail_columns, sizeof columns);
    } else if (n_further >= 5) {
        const gboolean is_1_4 = n_further == 13;
        columns[LENS_FIELD_SIZE] = STATE_COLUMNS + 1;
        columns[LENS_FIELD_FOOTPRINT] = STATE_COLUMNS + 3;
        columns[LENS_FIELD_JOB] = STATE_COLUMNS + 5;
        if (n_further >= 11 && n_further <= 13) {
            columns[LENS_FIELD_PRIORITY] = is_1_4 ? STATE_COLUMNS + 7 : 0;
            columns[LENS_FIELD_GFLOP] = STATE_COLUMNS + 7 + is_1_4;
            columns[LENS_FIELD_ITERATION] = n_fields - 1 - is_1_4;
            columns[LENS_FIELD_SUBITERATION] = n_fields - is_1_4;
        }
    }
    for (LensField field = LENS_FIELD_SIZE; field < LENS_N_FIELDS; field++)
        row->details[field] = field_at(fields, n_fields, columns[field]);
    row->has_details = row->details[LENS_FIELD_JOB].length > 0;
}

/* The bracket that closes the one at `at`: NULL if none does, `at` if that is no bracket. */
static const char *skip_brackets(const char *at, const char *end) {
    gint64 depth = 0;
    for (const char *next = at; next < end; next++) {
        depth += (*next == '(' || *next == '<' || *next == '[') -
                 (*next == ')' || *next == '>' || *next == ']');
        if (depth <= 0)
            return next;
    }
    return NULL;
}

/* pj_dump quotes nothing, but a comma of its own has a space after it, and is not within brackets
 * as in "sort<int, less>". From field `n_tight` on, one with no space parts fields too, as it does
 * where someone has added a column. Returns 0 if the line has more than MAX_OWN_COLUMNS, or quoted
 * ones. */
static guint split_as_pj_dump(LensText line, guint n_tight, LensText *fields) {
    const char *end = line.data + line.length, *start = line.data, *closed = start;
    guint n = 0;
    for (const char *at = start; at <= end; at++) {
        if (at < end && closed && at >= closed)
            closed = skip_brackets(at, end);
        if (at < end && (*at != ',' || (closed && at < closed) ||
                         (n < n_tight && at + 1 < end && at[1] != ' ' && at[1] != ',')))
            continue;
        if (n == MAX_OWN_COLUMNS)
            return 0;
        fields[n] = lens_text_strip((LensText){start, at - start});
        if (fields[n].length > 0 && fields[n].data[0] == '"')
            return 0;
        n++;
        start = at + 1;
    }
    while (n > 0 && fields[n - 1].length == 0)
        n--;
    return n;
}

/* Splits again a row of pj_dump's own that has too many fields, since its names may hold commas.
 * Returns the new count, or 0 if the row is not such a one. */
static guint rejoin_names(const LensRowLayout *layout, LensText line, LensRowKind kind,
                          LensText fields[MAX_OWN_COLUMNS]) {
    const gsize kind_length = strlen(kind_names[kind]);
    if (line.length < kind_length + 2 || memcmp(line.data + kind_length, ", ", 2) != 0)
        return 0;
    guint n = split_as_pj_dump(
        line, layout->has_bare_states ? MAX_OWN_COLUMNS : n_own_columns[kind] - 1, fields);
    /* The time shows where the container's name must end. */
    double time;
    for (; n > n_own_columns[kind] && !lens_parse_real(fields[3], &time); n--) {
        fields[1].length = fields[2].data + fields[2].length - fields[1].data;
        memmove(&fields[2], &fields[3], (n - 3) * sizeof *fields);
    }
    return n;
}

static void pick_cells(const guint *columns, const LensText *fields, guint n_fields,
                       LensDumpRow *row) {
    for (LensCell cell = 0; cell < LENS_N_CELLS; cell++)
        row->cells[cell] = field_at(fields, n_fields, columns[cell]);
}

LensRowLine lens_row_parse(LensRowLayout *layout, LensCsv *csv, LensText line, LensDumpRow *row) {
    guint n_fields;
    const LensText *fields = lens_csv_split(csv, line, &n_fields);
    if (n_fields == 0)
        return LENS_LINE_SKIPPED;
    row->kind = layout->kind_column ? find_kind(field_at(fields, n_fields, layout->kind_column))
                                    : LENS_ROW_STATE;
    const guint *columns = layout->columns[MIN(row->kind, LENS_N_ROW_KINDS - 1)];
    pick_cells(columns, fields, n_fields, row);

    const LensText start = row->cells[LENS_CELL_START];
    if ((row->kind == LENS_N_ROW_KINDS || start.length == 0 || g_ascii_isalpha(start.data[0])) &&
        read_header(layout, fields, n_fields))
        return LENS_LINE_SKIPPED;
    if (row->kind == LENS_N_ROW_KINDS)
        return n_fields < EVENT_COLUMNS ? LENS_LINE_TEXT : LENS_LINE_FOREIGN;

    LensText own[MAX_OWN_COLUMNS];
    const guint n_columns = n_own_columns[row->kind];
    const gboolean is_own_layout =
        layout->kind_column == 1 &&
        memcmp(columns, own_columns[row->kind], sizeof *own_columns) == 0;
    const guint n_own =
        n_fields > n_columns && is_own_layout ? rejoin_names(layout, line, row->kind, own) : 0;
    if (n_own > 0) {
        fields = own;
        n_fields = n_own;
        pick_cells(columns, fields, n_fields, row);
    }
    layout->has_bare_states |= row->kind == LENS_ROW_STATE && n_fields == STATE_COLUMNS;
    row->has_details = row->has_doubtful_name = FALSE;
    if (row->kind == LENS_ROW_STATE && n_fields > STATE_COLUMNS) {
        read_details(layout, fields, n_fields, row);
        row->has_doubtful_name = n_own == STATE_COLUMNS + 1 && !layout->names_further_columns &&
                                 !g_ascii_isdigit(fields[STATE_COLUMNS].data[0]);
    }
    return LENS_LINE_ROW;
}
