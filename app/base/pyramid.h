/* An index over intervals, for drawing and summing at a cost that does not follow their number.
 *
 * The intervals are cut into pieces of equal count, so a burst gets as fine an index as a quiet
 * stretch. A piece has its exact totals per state, and levels of cells aligned on multiples of a
 * power of two ticks, each level twice as coarse as the one before. A cell names the states that
 * fill most of it and the rarest ones, with their shares.
 *
 * It takes less than 4 bytes an interval. base/columns.h and base/totals.h query it. */
#pragma once

#include "base/intervals.h"

#define LENS_PIECE_INTERVALS 4096
#define LENS_CELL_COMMON_STATES 5
#define LENS_CELL_RARE_STATES 3
#define LENS_CELL_STATES (LENS_CELL_COMMON_STATES + LENS_CELL_RARE_STATES)

/* A state in the high bits, and its share of the cell, from 0 to LENS_SLOT_FULL, in the low. */
typedef guint32 LensSlot;
#define LENS_SLOT_BITS 6
#define LENS_SLOT_FULL ((1U << LENS_SLOT_BITS) - 1)
#define LENS_SLOT_EMPTY G_MAXUINT32

typedef struct {
    guint32 state, count;
    LensTime total, min, max;
} LensPieceTotal;

typedef struct {
    gsize first, last;  /* its intervals; `last` is not one of them */
    LensTimeRange span; /* its cells are clipped to this */
    LensPieceTotal *totals;
    guint n_totals;  /* 0 if it has too many states for totals to pay */
    guint n_slots;   /* in each cell; the empty ones come last */
    int shift;       /* the finest cells are 2^shift ticks wide */
    int n_levels;    /* 0 if it is too short for cells to pay */
    LensSlot *slots; /* level by level, from the finest */
} LensPiece;

struct LensPyramid {
    gsize n_pieces;
    LensPiece pieces[];
};

/* How many cells of 2^shift ticks the piece touches. */
static inline guint64 lens_piece_count_cells(const LensPiece *piece, int shift) {
    return (guint64)(piece->span.end >> shift) - (guint64)(piece->span.start >> shift) + 1;
}

/* The ticks that cell number `cell`, counted from time 0, shares with the piece. */
static inline LensTimeRange lens_piece_clip_cell(const LensPiece *piece, int shift, gint64 cell) {
    gint64 width = (gint64)1 << shift;
    return (LensTimeRange){cell > piece->span.start >> shift ? cell * width : piece->span.start,
                           cell < piece->span.end >> shift ? (cell + 1) * width : piece->span.end};
}

/* Builds the index on first use, from any thread. NULL if the intervals are too few to need one. */
const LensPyramid *lens_pyramid_get(const LensIntervals *intervals);

/* Builds the missing indexes of many LensIntervals, on all cores. */
void lens_pyramids_prepare(const GPtrArray *all);

void lens_pyramid_free(LensPyramid *pyramid);

/* The bytes that it takes. */
gsize lens_pyramid_measure(const LensPyramid *pyramid);
