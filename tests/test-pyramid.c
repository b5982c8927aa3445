/* The pyramid's sums, searches and columns against a plain scan. */
#include "base/columns.h"
#include "base/pyramid.h"
#include "base/totals.h"
#include "tests/support.h"
#include "tests/support/random-lanes.h"

#define N_LANES 90
#define MAX_STATES 300
#define N_COLUMNS 200
#define MAX_EXACT_STATES (LENS_CELL_COMMON_STATES + LENS_CELL_RARE_STATES)

typedef void (*Check)(const LensIntervals *intervals, guint n_states, GRand *rand);

static void for_random_lanes(Check check) {
    static const guint state_counts[] = {1, 3, MAX_EXACT_STATES, 20, MAX_STATES};
    static const LensTime starts[] = {0, -5000000, 3600000000000};
    for (guint seed = 0; seed < N_LANES; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        guint n_states = state_counts[seed % G_N_ELEMENTS(state_counts)];
        LensIntervals intervals = {0};
        test_fill_intervals(&intervals, rand, seed % TEST_N_SHAPES,
                            starts[g_rand_int_range(rand, 0, G_N_ELEMENTS(starts))],
                            g_rand_int_range(rand, 1, seed % 4 == 0 ? 700 : 30000), n_states);
        intervals.has_repeats = g_rand_boolean(rand);
        for (guint i = 0; i < 20; i++)
            check(&intervals, n_states, rand);
        g_assert_cmpuint(lens_pyramid_measure(intervals.pyramid), <=, 4 * intervals.count);
        lens_intervals_clear(&intervals);
    }
}

static void check_sum(const LensIntervals *intervals, guint n_states, GRand *rand) {
    LensTimeRange range = test_pick_range(intervals, rand);
    LensTotal fast[MAX_STATES] = {0}, slow[MAX_STATES] = {0};
    guint8 counted[MAX_STATES];
    for (guint i = 0; i < n_states; i++)
        counted[i] = g_rand_boolean(rand);
    double sum = 0;
    for (gsize i = 0; i < intervals->count; i++) {
        LensTime length = MIN(intervals->end[i], range.end) - MAX(intervals->start[i], range.start);
        LensTotal *total = &slow[lens_intervals_state(intervals, i)];
        gboolean is_repeat = intervals->has_repeats && i + 1 < intervals->count &&
                             intervals->start[i + 1] == intervals->start[i] &&
                             total == &slow[lens_intervals_state(intervals, i + 1)];
        if (length < 0 || is_repeat)
            continue;
        total->min = total->count++ == 0 ? length : MIN(total->min, length);
        total->max = MAX(total->max, length);
        total->total += (double)length;
        sum += counted[lens_intervals_state(intervals, i)] ? (double)length : 0;
    }
    g_assert_cmpfloat(lens_intervals_sum(intervals, range, counted, fast), ==, sum);
    g_assert_cmpmem(fast, sizeof fast, slow, sizeof slow);
}

static void test_sums(void) {
    for_random_lanes(check_sum);
}

static void check_seek(const LensIntervals *intervals, guint n_states, GRand *rand) {
    guint8 wanted[MAX_STATES] = {0};
    wanted[g_rand_int_range(rand, 0, (gint32)n_states + 1) % MAX_STATES] = TRUE;
    gsize from = g_rand_int_range(rand, 0, (gint32)intervals->count + 1);
    gssize next = -1, previous = -1;
    for (gsize i = 0; i < intervals->count && next < 0; i++) {
        if (wanted[lens_intervals_state(intervals, i)])
            *(i < from ? &previous : &next) = (gssize)i;
    }
    gsize index = from;
    g_assert_cmpint(lens_intervals_seek(intervals, wanted, FALSE, &index) ? (gssize)index : -1, ==,
                    next);
    index = from;
    g_assert_cmpint(lens_intervals_seek(intervals, wanted, TRUE, &index) ? (gssize)index : -1, ==,
                    previous);
}

static void test_seek(void) {
    for_random_lanes(check_seek);
}

/* The share of each state in each column, or -1 where it is absent. */
typedef struct {
    float share[N_COLUMNS][MAX_STATES];
} Picture;

static Picture *picture_new(void) {
    Picture *picture = g_new(Picture, 1);
    for (guint i = 0; i < N_COLUMNS * MAX_STATES; i++)
        picture->share[i / MAX_STATES][i % MAX_STATES] = -1;
    return picture;
}

static Picture *sample_seeking(const LensIntervals *intervals, const LensGrid *grid,
                               const guint8 *sought) {
    guint16 group_of[MAX_STATES];
    for (guint i = 0; i < MAX_STATES; i++)
        group_of[i] = i;
    g_autoptr(LensLaneColumns) columns = lens_lane_columns_new(grid);
    columns->sought = sought;
    lens_lane_columns_sample(columns, intervals, group_of, MAX_STATES);
    Picture *picture = picture_new();
    int next = 0;
    for (guint i = 0; i < columns->n_stretches; i++) {
        const LensStretch *stretch = &columns->stretches[i];
        g_assert_cmpint(stretch->column, >=, next);
        next = stretch->column + stretch->n_columns;
        g_assert_cmpint(next, <=, N_COLUMNS);
        for (guint p = stretch->first_part; p < stretch->first_part + stretch->n_parts; p++) {
            for (int column = stretch->column; column < next; column++)
                picture->share[column][columns->parts[p].group] = columns->parts[p].share;
        }
    }
    return picture;
}

static Picture *sample(const LensIntervals *intervals, const LensGrid *grid) {
    return sample_seeking(intervals, grid, NULL);
}

static Picture *scan(const LensIntervals *intervals, const LensGrid *grid) {
    Picture *picture = picture_new();
    for (gsize i = 0; i < intervals->count; i++) {
        double x0 = MAX(lens_grid_locate(grid, intervals->start[i]), 0);
        double x1 = MIN(lens_grid_locate(grid, intervals->end[i]), N_COLUMNS);
        for (int column = (int)MIN(x0, N_COLUMNS); column <= x1 && x0 <= x1 && column < N_COLUMNS;
             column++) {
            float *share = &picture->share[column][lens_intervals_state(intervals, i)];
            *share = MAX(*share, 0) + (float)(MIN(x1, column + 1) - MAX(x0, column));
        }
    }
    return picture;
}

static gboolean is_near(const Picture *picture, int column, guint state) {
    for (int i = MAX(column - 2, 0); i <= MIN(column + 2, N_COLUMNS - 1); i++) {
        if (picture->share[i][state] >= 0)
            return TRUE;
    }
    return FALSE;
}

static void check_columns(const LensIntervals *intervals, guint n_states, GRand *rand) {
    LensTimeRange range = test_pick_range(intervals, rand);
    LensGrid grid = lens_grid_make((double)range.start, (double)range.end, N_COLUMNS);
    g_autofree Picture *fast = sample(intervals, &grid), *slow = scan(intervals, &grid);
    gboolean is_exact = n_states <= MAX_EXACT_STATES;
    for (int column = 2; column < N_COLUMNS - 2; column++) {
        float covered = 0;
        for (guint state = 0; state < n_states; state++) {
            covered += MAX(fast->share[column][state], 0);
            if (fast->share[column][state] >= 0)
                g_assert_true(is_near(slow, column, state));
            if (is_exact && slow->share[column][state] >= 0)
                g_assert_true(is_near(fast, column, state));
        }
        g_assert_cmpfloat(covered, <, 1.1);
    }
    /* Rounding moves time between neighbouring columns, but keeps it over the lane. */
    for (guint state = 0; is_exact && state < n_states; state++) {
        double difference = 0;
        for (int column = 0; column < N_COLUMNS; column++)
            difference += MAX(fast->share[column][state], 0) - MAX(slow->share[column][state], 0);
        g_assert_cmpfloat(fabs(difference), <, 0.06 * N_COLUMNS);
    }
}

static void test_columns(void) {
    for_random_lanes(check_columns);
}

/* One tick of one state among a million intervals of twenty others. */
static void test_rare_state_survives(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    const guint32 rare = 77;
    LensIntervals intervals = {0};
    test_fill_intervals(&intervals, rand, TEST_SHAPE_EVEN, 0, 400000, 20);
    LensTime when = intervals.end[intervals.count - 1];
    lens_intervals_append(&intervals, when, when + 1, rare);
    test_fill_intervals(&intervals, rand, TEST_SHAPE_EVEN, when + 1, 600000, 20);
    for (int power = 2; power < 50; power++) {
        double width = ldexp(1.3, power);
        LensGrid grid =
            lens_grid_make((double)when - 0.3 * width, (double)when + 0.7 * width, N_COLUMNS);
        g_autofree Picture *picture = sample(&intervals, &grid);
        g_assert_true(is_near(picture, (int)lens_grid_locate(&grid, when), rare));
    }
    lens_intervals_clear(&intervals);
}

/* Among many states, one that is neither the longest nor the rarest has no slot in most cells. */
static void test_sought_state_survives(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (guint n_states = 20; n_states <= MAX_STATES; n_states += MAX_STATES - 20) {
        LensIntervals intervals = {0};
        test_fill_intervals(&intervals, rand, TEST_SHAPE_EVEN, 0, 100000, n_states);
        LensGrid grid = lens_grid_make(0, (double)intervals.end[intervals.count - 1], N_COLUMNS);
        g_autofree Picture *slow = scan(&intervals, &grid);
        for (guint state = 0; state < 20; state++) {
            guint8 sought[MAX_STATES] = {0};
            sought[state] = TRUE;
            g_autofree Picture *fast = sample_seeking(&intervals, &grid, sought);
            for (int column = 0; column < N_COLUMNS; column++) {
                g_assert_true(slow->share[column][state] < 0 || fast->share[column][state] >= 0);
                g_assert_true(fast->share[column][state] < 0 || is_near(slow, column, state));
            }
        }
        lens_intervals_clear(&intervals);
    }
}

static void test_panning_shifts_columns(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    LensIntervals intervals = {0};
    test_fill_intervals(&intervals, rand, TEST_SHAPE_EVEN, 0, 200000, 5);
    const double column = 123456;
    LensGrid grid = lens_grid_make(100 * column, (100 + N_COLUMNS) * column, N_COLUMNS);
    LensGrid panned = lens_grid_make(107.3 * column, (107.3 + N_COLUMNS) * column, N_COLUMNS);
    g_autofree Picture *before = sample(&intervals, &grid), *after = sample(&intervals, &panned);
    for (int i = 1; i + 8 < N_COLUMNS; i++) {
        for (guint state = 0; state < 5; state++)
            g_assert_cmpfloat_with_epsilon(after->share[i][state], before->share[i + 7][state],
                                           1e-4);
    }
    lens_intervals_clear(&intervals);
}

/* Aligning the grid moves its ends, which must lose nothing. */
static void test_ends_of_the_view(void) {
    for (LensTime start = 0; start < 1000; start += 37) {
        LensIntervals intervals = {0};
        lens_intervals_append(&intervals, start, start, 1);
        lens_intervals_append(&intervals, start, start + 199999, 0);
        lens_intervals_append(&intervals, start + 199999, start + 200000, 2);
        LensGrid grid = lens_grid_make((double)start, (double)start + 200000, N_COLUMNS);
        g_autofree Picture *picture = sample(&intervals, &grid);
        g_assert_cmpfloat(picture->share[0][1], >=, 0);
        g_assert_cmpfloat(picture->share[N_COLUMNS - 1][2], >=, 0);
        g_assert_cmpfloat(picture->share[N_COLUMNS - 1][0], >, 0.9);
        lens_intervals_clear(&intervals);
    }
}

static void test_extreme_times(void) {
    const LensTime far = 4600000000000000000;
    LensIntervals intervals = {0};
    for (LensTime i = -1000; i < 1000; i++)
        lens_intervals_append(&intervals, i * (far / 1000), (i + 1) * (far / 1000), i < 0);
    const LensSpan views[] = {{-1e300, 1e300}, {-4.6e18, -4.5e18}, {4.5e18, 4.6e18}, {1e-9, 2e-9}};
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        LensGrid grid = lens_grid_make(views[i].from, views[i].to, N_COLUMNS);
        g_autofree Picture *picture = sample(&intervals, &grid);
        g_assert_cmpfloat(picture->share[10][views[i].from < 0], >, 0.95);
    }
    g_assert_cmpfloat(lens_intervals_sum(&intervals, (LensTimeRange){-far, far}, NULL, NULL), ==,
                      2.0 * far);
    lens_intervals_clear(&intervals);
}

/* The state column widens, from one byte to four, under what it holds. */
static void test_state_column(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    guint32 expected[2000];
    for (int round = 0; round < 40; round++) {
        LensIntervals intervals = {0};
        if (round % 2)
            lens_intervals_share_columns(&intervals);
        for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
            const guint bits = 1 + (guint)(i * (round % 32) / G_N_ELEMENTS(expected));
            expected[i] = g_rand_int(random) >> (32 - bits);
            lens_intervals_append(&intervals, (LensTime)i, (LensTime)i + 1, expected[i]);
            const gsize earlier = g_rand_int(random) % (i + 1);
            expected[earlier] = g_rand_int(random) >> (32 - bits);
            lens_intervals_set_state(&intervals, earlier, expected[earlier]);
        }
        lens_intervals_trim(&intervals);
        for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
            g_assert_cmpuint(lens_intervals_state(&intervals, i), ==, expected[i]);
            g_assert_cmpint(intervals.start[i], ==, i);
            g_assert_cmpint(intervals.end[i], ==, i + 1);
        }
        lens_intervals_clear(&intervals);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/pyramid/sums", test_sums);
    g_test_add_func("/pyramid/seek", test_seek);
    g_test_add_func("/pyramid/columns", test_columns);
    g_test_add_func("/pyramid/rare-state-survives", test_rare_state_survives);
    g_test_add_func("/pyramid/sought-state-survives", test_sought_state_survives);
    g_test_add_func("/pyramid/panning-shifts-columns", test_panning_shifts_columns);
    g_test_add_func("/pyramid/ends-of-the-view", test_ends_of_the_view);
    g_test_add_func("/pyramid/extreme-times", test_extreme_times);
    g_test_add_func("/pyramid/state-column", test_state_column);
    return g_test_run();
}
