/* The time of some rows, such as workers, split into parts: overall, per row and over time. */
#pragma once

#include "model/trace.h"

typedef struct {
    LensTimeRange span;
    double tick_ms;
    guint32 n_rows, n_parts, n_cells;
    double *total_ms; /* by part */
    double *row_ms;   /* by row, then part; in ticks while adding, which add up exactly */
    double *cells;    /* by part, then equal slice of the span: the mean number of rows in it */

    double cells_per_tick;
    double *steps; /* while adding: changes in the number of rows that fill whole cells */
} LensShares;

LensShares *lens_shares_new(const LensTrace *trace, LensTimeRange span, guint32 n_rows,
                            guint32 n_parts, guint32 n_cells);
void lens_shares_free(LensShares *shares);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensShares, lens_shares_free)

/* The two halves of lens_shares_add, for time that is known to lie inside the span. */
static inline void lens_shares_add_to_cells(LensShares *shares, guint32 part, LensTime start,
                                            LensTime end, double n_rows) {
    double from = (double)(start - shares->span.start) * shares->cells_per_tick;
    double to = (double)(end - shares->span.start) * shares->cells_per_tick;
    guint32 first = MIN((guint32)from, shares->n_cells - 1);
    guint32 last = MIN((guint32)to, shares->n_cells - 1);
    gsize base = (gsize)part * shares->n_cells;
    shares->cells[base + first] -= (from - first) * n_rows;
    shares->cells[base + last] += (to - last) * n_rows;
    shares->steps[base + first] += n_rows;
    shares->steps[base + last] -= n_rows;
}

static inline void lens_shares_add_to_row(LensShares *shares, guint32 row, guint32 part,
                                          LensTime ticks) {
    shares->row_ms[(gsize)row * shares->n_parts + part] += (double)ticks;
}

/* Counts what lies inside the span, in constant time. */
static inline void lens_shares_add(LensShares *shares, guint32 row, guint32 part, LensTime start,
                                   LensTime end) {
    start = MAX(start, shares->span.start);
    end = MIN(end, shares->span.end);
    if (start >= end)
        return;
    lens_shares_add_to_row(shares, row, part, end - start);
    lens_shares_add_to_cells(shares, part, start, end, 1);
}

/* Makes `total_ms`, `row_ms` and `cells` valid. */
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
