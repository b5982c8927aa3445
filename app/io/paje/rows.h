/* The layout of pj_dump's rows: what each kind holds, and in which columns. */
#pragma once

#include "io/csv.h"
#include "io/paje/fields.h"

typedef enum {
    LENS_ROW_CONTAINER,
    LENS_ROW_STATE,
    LENS_ROW_EVENT,
    LENS_ROW_VARIABLE,
    LENS_ROW_LINK,
    LENS_N_ROW_KINDS,
} LensRowKind;

typedef enum {
    LENS_CELL_CONTAINER, /* of a container: its parent */
    LENS_CELL_TYPE,
    LENS_CELL_START,
    LENS_CELL_END,
    LENS_CELL_DURATION,
    LENS_CELL_DEPTH,
    LENS_CELL_VALUE, /* of a container: its name */
    LENS_CELL_FROM,
    LENS_CELL_TO,
    LENS_CELL_KEY,
    LENS_N_CELLS,
} LensCell;

/* Columns count from 1; 0 is for what the rows lack. */
typedef struct {
    guint kind_column; /* with none, every row is a state */
    guint columns[LENS_N_ROW_KINDS][LENS_N_CELLS];
    guint detail_columns[LENS_N_FIELDS]; /* of states, where a header names them */
    gboolean names_further_columns;
    gboolean has_bare_states; /* some have no further column, so a bare comma is part of a name */
} LensRowLayout;

typedef struct {
    LensRowKind kind;
    LensText cells[LENS_N_CELLS]; /* empty where the row lacks one */
    gboolean has_details;         /* it is a StarPU task with pj_dump -u's further fields */
    gboolean has_doubtful_name; /* one word follows it: a further field, or the rest of the name */
    LensText details[LENS_N_FIELDS]; /* from LENS_FIELD_SIZE on */
} LensDumpRow;

typedef enum {
    LENS_LINE_ROW,
    LENS_LINE_SKIPPED, /* empty, or a header, which has changed the layout */
    LENS_LINE_TEXT,    /* too few fields for any row: a title, say */
    LENS_LINE_FOREIGN,
} LensRowLine;

/* pj_dump's own. */
void lens_row_layout_init(LensRowLayout *layout);

/* The row is valid until `csv` splits another line. */
LensRowLine lens_row_parse(LensRowLayout *layout, LensCsv *csv, LensText line, LensDumpRow *row);
