/* Seeded random intervals, in shapes that strain an index in different ways. */
#pragma once

#include "base/intervals.h"

typedef enum {
    TEST_SHAPE_EVEN,     /* similar lengths, no gaps */
    TEST_SHAPE_BURSTS,   /* lengths and gaps over nine orders of magnitude */
    TEST_SHAPE_INSTANTS, /* mostly no length, many at one time */
    TEST_N_SHAPES,
} TestShape;

/* Appends `count` intervals from `start` on. Low states are far more frequent than high ones. */
void test_fill_intervals(LensIntervals *intervals, GRand *rand, TestShape shape, LensTime start,
                         gsize count, guint n_states);

/* A range in or around the intervals, of any width from one tick up. */
LensTimeRange test_pick_range(const LensIntervals *intervals, GRand *rand);
