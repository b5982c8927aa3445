/* What each pixel column of a lane holds, at a cost that follows the columns. */
#pragma once

#include "base/intervals.h"

#define LENS_MAX_GROUPS 2048

/* Column c starts `offset` + c × `width` ticks after `origin`. */
typedef struct {
    LensTime origin;
    double offset, width;
    int n_columns;
    LensTimeRange range; /* the ticks to show: what the move left out goes into the outer columns */
} LensGrid;

/* About `from` to `to`, in ticks. It is moved by under half a column to start on a multiple of the
 * column's width, so that panning shifts the columns without changing them. */
LensGrid lens_grid_make(double from, double to, int n_columns);

/* In columns. */
static inline double lens_grid_locate(const LensGrid *grid, LensTime time) {
    return ((double)(time - grid->origin) - grid->offset) / grid->width;
}

typedef struct {
    guint group;
    float share; /* of the column's width; a group that is present may have none */
} LensPortion;

/* Neighbouring columns that are alike. */
typedef struct {
    int column, n_columns;
    guint first_part, n_parts; /* by increasing group */
    gssize interval;           /* the one that fills them all, or -1 */
} LensStretch;

/* One thread's space for the columns of one lane after another. */
typedef struct {
    LensStretch *stretches; /* from left to right; empty columns have none */
    guint n_stretches;
    LensPortion *parts;
    guint n_parts, parts_capacity;
    LensGrid grid;
    const guint8
        *sought; /* unless NULL, marks groups: a column that holds any shows one at least */
    float ticks[LENS_MAX_GROUPS];
    guint64 present[LENS_MAX_GROUPS / 64];
} LensLaneColumns;

LensLaneColumns *lens_lane_columns_new(const LensGrid *grid);
void lens_lane_columns_free(LensLaneColumns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensLaneColumns, lens_lane_columns_free)

/* States that look alike count as one: `group_of` maps each to a group below `n_groups`.
 *
 * An interval wider than a column is rounded to whole columns, which keeps its edges sharp.
 * Narrower ones share their column, and may spill into the two on either side. */
void lens_lane_columns_sample(LensLaneColumns *columns, const LensIntervals *intervals,
                              const guint16 *group_of, guint n_groups);
