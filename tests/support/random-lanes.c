#include "tests/support/random-lanes.h"

void test_fill_intervals(LensIntervals *intervals, GRand *rand, TestShape shape, LensTime start,
                         gsize count, guint n_states) {
    double scale = 1000;
    for (gsize i = 0; i < count; i++) {
        if (shape == TEST_SHAPE_BURSTS && g_rand_int_range(rand, 0, 700) == 0)
            scale = pow(10, g_rand_double_range(rand, 0, 9));
        if (shape != TEST_SHAPE_EVEN && g_rand_int_range(rand, 0, 4) == 0)
            start += (LensTime)(scale * g_rand_double(rand));
        gboolean instant = shape == TEST_SHAPE_INSTANTS && g_rand_int_range(rand, 0, 10) > 0;
        LensTime end = start + (instant ? 0 : (LensTime)(scale * g_rand_double(rand)));
        lens_intervals_append(intervals, start, end,
                              (guint32)(n_states * pow(g_rand_double(rand), 3)));
        start = end;
    }
}

LensTimeRange test_pick_range(const LensIntervals *intervals, GRand *rand) {
    double all = (double)(intervals->end[intervals->count - 1] - intervals->start[0]) + 2;
    double power = g_rand_boolean(rand) ? g_rand_double(rand) : g_rand_double_range(rand, 0.85, 1);
    LensTime width = (LensTime)pow(2 * all, power);
    LensTime start = intervals->start[g_rand_int_range(rand, 0, (gint32)intervals->count)];
    if (g_rand_boolean(rand))
        start -= (LensTime)((double)width * g_rand_double(rand));
    return (LensTimeRange){start, start + width};
}
