#include "analysis/diagnosis/shares.h"

LensShares *lens_shares_new(const LensTrace *trace, LensTimeRange span, guint32 n_rows,
                            guint32 n_parts, guint32 n_cells) {
    LensShares *shares = g_new(LensShares, 1);
    *shares = (LensShares){
        .span = span,
        .tick_ms = lens_trace_to_ms(trace, 1),
        .n_rows = n_rows,
        .n_parts = n_parts,
        .n_cells = n_cells,
        .total_ms = g_new0(double, n_parts),
        .row_ms = g_new0(double, (gsize)n_rows *n_parts),
        .cells = g_new0(double, (gsize)n_parts *n_cells),
        .cells_per_tick = n_cells / fmax(1, (double)(span.end - span.start)),
        .steps = g_new0(double, (gsize)n_parts *n_cells),
    };
    return shares;
}

void lens_shares_free(LensShares *shares) {
    g_free(shares->total_ms);
    g_free(shares->row_ms);
    g_free(shares->cells);
    g_free(shares->steps);
    g_free(shares);
}

void lens_shares_finish(LensShares *shares) {
    for (guint32 part = 0; part < shares->n_parts; part++) {
        double filled = 0;
        for (gsize i = (gsize)part * shares->n_cells; i < (gsize)(part + 1) * shares->n_cells;
             i++) {
            filled += shares->steps[i];
            shares->cells[i] = fmax(0, shares->cells[i] + filled);
        }
    }
    for (gsize i = 0; i < (gsize)shares->n_rows * shares->n_parts; i++) {
        shares->row_ms[i] *= shares->tick_ms;
        shares->total_ms[i % shares->n_parts] += shares->row_ms[i];
    }
    g_clear_pointer(&shares->steps, g_free);
}

LensTimeRange lens_shares_find_stretch(const LensShares *shares, guint32 part) {
    const double *cells = lens_shares_cells(shares, part);
    double level = 0.7 * shares->total_ms[part] / lens_shares_span_ms(shares);
    double best = 0, sum = 0;
    guint32 from = 0, best_from = 0, best_to = shares->n_cells;
    for (guint32 i = 0; i < shares->n_cells; i++) {
        if (sum <= 0) {
            sum = 0;
            from = i;
        }
        sum += cells[i] - level;
        if (sum > best) {
            best = sum;
            best_from = from;
            best_to = i + 1;
        }
    }
    return (LensTimeRange){lens_shares_cell_start(shares, best_from),
                           lens_shares_cell_start(shares, best_to)};
}

LensTime lens_shares_cell_start(const LensShares *shares, guint32 cell) {
    LensTime length = shares->span.end - shares->span.start;
    return shares->span.start + length / shares->n_cells * cell +
           length % shares->n_cells * cell / shares->n_cells;
}
