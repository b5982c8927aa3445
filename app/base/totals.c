#include "base/totals.h"

#include "base/pyramid.h"

/* The piece that holds interval `index`, if it has totals. */
static const LensPiece *find_summed_piece(const LensPyramid *pyramid, gsize index) {
    const LensPiece *piece = pyramid ? &pyramid->pieces[index / LENS_PIECE_INTERVALS] : NULL;
    return piece && piece->n_totals > 0 ? piece : NULL;
}

static inline double add_total(LensPieceTotal part, const guint8 *counted, LensTotal *totals) {
    if (totals)
        lens_total_add(&totals[part.state],
                       (LensTotal){part.count, (double)part.total, part.min, part.max});
    return (double)(part.total * (!counted || counted[part.state]));
}

double lens_intervals_sum(const LensIntervals *intervals, LensTimeRange range,
                          const guint8 *counted, LensTotal *totals) {
    const LensPyramid *pyramid = lens_pyramid_get(intervals);
    gsize i, last;
    lens_intervals_find(intervals, range, &i, &last);
    double sum = 0;
    while (i < last) {
        const LensPiece *piece = find_summed_piece(pyramid, i);
        if (piece && piece->span.start >= range.start && piece->span.end <= range.end) {
            for (guint k = 0; k < piece->n_totals; k++)
                sum += add_total(piece->totals[k], counted, totals);
            i = piece->last;
            continue;
        }
        gsize stop = MIN(last, (i / LENS_PIECE_INTERVALS + 1) * LENS_PIECE_INTERVALS);
        for (; i < stop; i++) {
            LensTime length =
                MIN(intervals->end[i], range.end) - MAX(intervals->start[i], range.start);
            sum += add_total((LensPieceTotal){lens_intervals_state(intervals, i),
                                              !lens_intervals_is_repeat(intervals, i), length,
                                              length, length},
                             counted, totals);
        }
    }
    return sum;
}

static gboolean holds_any(const LensPiece *piece, const guint8 *wanted) {
    for (guint i = 0; i < piece->n_totals; i++) {
        if (wanted[piece->totals[i].state])
            return TRUE;
    }
    return FALSE;
}

gboolean lens_intervals_seek(const LensIntervals *intervals, const guint8 *wanted,
                             gboolean backward, gsize *index) {
    const LensPyramid *pyramid = lens_pyramid_get(intervals);
    /* Stepping back from 0 wraps past the count, which ends the loop too. */
    gsize step = backward ? G_MAXSIZE : 1;
    for (gsize i = *index - (backward ? 1 : 0); i < intervals->count; i += step) {
        if (wanted[lens_intervals_state(intervals, i)]) {
            *index = i;
            return TRUE;
        }
        if (i % LENS_PIECE_INTERVALS != (backward ? LENS_PIECE_INTERVALS - 1 : 0))
            continue;
        const LensPiece *piece = find_summed_piece(pyramid, i);
        if (piece && !holds_any(piece, wanted))
            i = backward ? piece->first : piece->last - 1;
    }
    return FALSE;
}
