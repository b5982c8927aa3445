/* The time of some rows, such as workers, split into parts: overall, per row and over time. */
#pragma once

#include "model/trace.h"

typedef struct {
    LensTimeRange span;
    double tick_ms;
    guint32 n_rows, n_parts, n_cells;
    double *total_ms; /* by part */
    double *row_ms;   /* by row, then part */
    double *cells;    /* by part, then equal slice of the span: the mean number of rows in it */

    double cells_per_tick;
    double *steps; /* while adding: changes in the number of rows that fill whole cells */
} LensShares;

LensShares *lens_shares_new(const LensTrace *trace, LensTimeRange span, guint32 n_rows,
                            guint32 n_parts, guint32 n_cells);
void lens_shares_free(LensShares *shares);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensShares, lens_shares_free)

/* Counts what lies inside the span, in constant time. */
void lens_shares_add(LensShares *shares, guint32 row, guint32 part, LensTime start, LensTime end);

/* The two halves of that, for time that is known to lie inside the span. */
void lens_shares_add_to_cells(LensShares *shares, guint32 part, LensTime start, LensTime end,
                              double n_rows);

static inline void lens_shares_add_to_row(LensShares *shares, guint32 row, guint32 part,
                                          LensTime ticks) {
    shares->row_ms[(gsize)row * shares->n_parts + part] += (double)ticks * shares->tick_ms;
}

/* Makes `total_ms` and `cells` valid. */
void lens_shares_finish(LensShares *shares);

static inline double lens_shares_row_ms(const LensShares *shares, guint32 row, guint32 part) {
    return shares->row_ms[(gsize)row * shares->n_parts + part];
}

static inline const double *lens_shares_cells(const LensShares *shares, guint32 part) {
    return &shares->cells[(gsize)part * shares->n_cells];
}

static inline double lens_shares_span_ms(const LensShares *shares) {
    return (double)(shares->span.end - shares->span.start) * shares->tick_ms;
}

/* Cell n_cells starts where the span ends. */
LensTime lens_shares_cell_start(const LensShares *shares, guint32 cell);

/* The stretch of time in which a part is concentrated: all of it, if it is spread evenly. */
LensTimeRange lens_shares_find_stretch(const LensShares *shares, guint32 part);
