/* BMU, the worst windows and the pause statistics. */
#include "analysis/gc/utilization.h"
#include "figures/registry.h"
#include "tests/support.h"
#include "tests/support/runs.h"
#include "widgets/plot/render.h"

#define RUN_US 30000

/* Pauses that nest, touch, overlap and begin before time 0. */
static GArray *random_pauses(GRand *rand) {
    GArray *pauses = g_array_new(FALSE, FALSE, sizeof(LensPause));
    int gap = g_rand_int_range(rand, 20, 3000), length = g_rand_int_range(rand, 2, 2 * gap);
    for (gint64 at = -20; (at += g_rand_int_range(rand, 0, gap)) < RUN_US;) {
        LensPause pause = {at, g_rand_int_range(rand, 0, length)};
        g_array_append_val(pauses, pause);
    }
    return pauses;
}

/* before[t] is the number of paused microseconds before t. */
static int *paint(const GArray *pauses) {
    int *before = g_new0(int, RUN_US + 1);
    for (guint i = 0; i < pauses->len; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, i);
        for (gint64 t = MAX(pause->start_us, 0);
             t < MIN(pause->start_us + pause->duration_us, RUN_US); t++)
            before[t + 1] = 1;
    }
    for (int t = 0; t < RUN_US; t++)
        before[t + 1] += before[t];
    return before;
}

/* Tries every position that overlaps none of the first `n_taken` windows. */
static gint64 slow_worst(const int *before, LensTimeRange run, gint64 size, const GArray *taken,
                         guint n_taken) {
    gint64 worst = 0;
    for (gint64 start = run.start; start + size <= run.end; start++) {
        gboolean is_free = TRUE;
        for (guint i = 0; i < n_taken; i++)
            is_free &= ABS(g_array_index(taken, LensWindow, i).start_us - start) >= size;
        if (is_free)
            worst = MAX(worst, before[start + size] - before[start]);
    }
    return worst;
}

static void test_against_brute_force(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    for (int round = 0; round < 60; round++) {
        g_autoptr(GArray) pauses = random_pauses(rand);
        g_autofree int *before = paint(pauses);
        LensTimeRange run = {round % 2 * g_rand_int_range(rand, 0, 9000),
                             RUN_US - g_rand_int_range(rand, 0, 9000)};
        g_autoptr(LensStops) stops = lens_stops_new(pauses, NULL, run);
        g_autoptr(GArray) curve = lens_stops_curve_new(stops);
        g_assert_cmpuint(curve->len, >, 20);
        double bmu = 1;
        for (guint i = 0; i < curve->len; i++) {
            const LensCurvePoint *point = &g_array_index(curve, LensCurvePoint, i);
            gint64 size = point->worst.size_us;
            double mmu = 1 - (double)slow_worst(before, run, size, NULL, 0) / (double)size;
            bmu = MIN(bmu, mmu);
            g_assert_cmpfloat(point->minimum, ==, mmu);
            g_assert_cmpfloat(point->bounded, ==, bmu);
        }

        gint64 size = g_rand_int_range(rand, 1, 6000);
        g_autoptr(GArray) worst = lens_stops_find_worst(stops, size, 10);
        for (guint i = 0; i < worst->len; i++) {
            LensWindow window = g_array_index(worst, LensWindow, i);
            g_assert_true(window.start_us >= run.start && window.start_us + size <= run.end);
            g_assert_cmpint(window.stopped_us, ==,
                            before[window.start_us + size] - before[window.start_us]);
            g_assert_cmpint(window.stopped_us, ==, slow_worst(before, run, size, worst, i));
            for (guint j = 0; j < i; j++)
                g_assert_cmpint(ABS(g_array_index(worst, LensWindow, j).start_us - window.start_us),
                                >=, size);
        }
        if (worst->len < 10)
            g_assert_cmpint(slow_worst(before, run, size, worst, worst->len), ==, 0);
    }
}

static void test_script_format(void) {
    g_autofree char *curve = test_cli_ok("bmu", test_fixture("gc/g1.log"));
    g_assert_true(g_str_has_prefix(curve, "# window_size_ms, bounded_mutator_utilization\n"
                                          "1000.0, 0.86325\n900.0, 0.8591666666666666\n"));
    test_assert_contains(curve, "\n98.474, 0.0\n");

    /* All but a microsecond of these runs is paused. */
    test_write("a.log", "[10.000s] GC(0) Pause Full 9999.999ms\n");
    g_autofree char *tiny = test_cli_ok("bmu", "a.log");
    test_assert_contains(tiny, "\n10000.0, 9.999999994736442e-8\n");
    test_write("b.log", "[0.020s] GC(0) Pause Full 19.999ms\n");
    g_autofree char *small = test_cli_ok("bmu", "b.log");
    test_assert_contains(small, "\n20.0, 0.00004999999999999449\n");
}

static void test_options(void) {
    const char *log = test_fixture("gc/g1.log");
    g_autofree char *late = test_cli_ok("bmu", log, "-r", "500:", "--mmu");
    test_assert_contains(late, ", minimum_mutator_utilization\n500.0, 0.8, 0.8\n");

    g_autoptr(TestTable) worst = test_cli_table("bmu", log, "--worst", "100");
    g_assert_cmpstr(test_cell(worst, 0, "start_ms"), ==, "900.000");
    g_assert_cmpstr(test_cell(worst, 0, "end_ms"), ==, "1000.000");
    g_assert_cmpfloat(test_number(worst, 0, "utilization"), ==, 0);
    g_assert_cmpstr(test_cell(worst, 0, "cause"), ==, "System.gc()");
    g_assert_cmpfloat_with_epsilon(test_number(worst, 1, "utilization"), 0.795, 1e-12);

    g_autofree char *both = test_cli_ok("bmu", test_fixture("gc/jvm11-cms.log"), "--stream", "all");
    test_assert_contains(both, "\n400.0, 0.97, jvm11-cms.log, gc\n");
    test_assert_contains(both, ", jvm11-cms.log, safepoint\n");
    test_assert_fails(test_cli("bmu", log, "--stream", "main"), 2, "g1.log has gc");
    test_assert_fails(test_cli("bmu", log, "--worst", "0"), 2, "above 0");
    test_assert_fails(test_cli("pauses", log, "--axis", "clock"), 1, "has no dates");
}

static void test_stalls_count_once(void) {
    g_autoptr(TestTable) zgc = test_cli_table("bmu", test_fixture("gc/zgc-generational.log"),
                                              "--stalls", "--format", "csv");
    g_assert_cmpfloat_with_epsilon(test_number(zgc, 0, "bounded_mutator_utilization"),
                                   1 - 50.06 / 250, 1e-12);
    g_autoptr(TestTable) paced = test_cli_table("bmu", test_fixture("gc/shenandoah-pacing.log"),
                                                "--stalls", "--format", "csv");
    g_assert_cmpfloat_with_epsilon(test_number(paced, 0, "bounded_mutator_utilization"), 0.5, 1e-3);
}

static void test_statistics(void) {
    const char *log = test_fixture("gc/g1.log");
    g_autoptr(TestTable) all = test_cli_table("pauses", log);
    g_assert_cmpstr(test_cell(all, 0, "throughput_percent"), ==, "86.325");
    g_assert_cmpstr(test_cell(all, 0, "p50_pause_ms"), ==, "10.000");
    g_assert_cmpstr(test_cell(all, 0, "p90_pause_ms"), ==, "68.200");
    g_assert_cmpstr(test_cell(all, 0, "allocation_mib_per_s"), ==, "55.556");
    g_assert_cmpstr(test_cell(all, 0, "peak_heap_mib"), ==, "35.000");

    g_autoptr(TestTable) part = test_cli_table("pauses", log, "-r", "179.5:395");
    g_assert_cmpstr(test_cell(part, 0, "total_pause_ms"), ==, "26.750");
    g_autoptr(TestTable) kinds = test_cli_table("pauses", test_fixture("gc/go-restart.log"), "--by",
                                                "kind", "--stream", "gc");
    g_assert_cmpstr(test_cell(kinds, 0, "kind"), ==, "Sweep termination");
    g_assert_cmpstr(test_cell(kinds, 0, "total_pause_ms"), ==, "0.400");
    g_autoptr(TestTable) dart =
        test_cli_table("pauses", test_fixture("gc/dart-namesakes.log"), "--stream", "main#2");
    g_assert_cmpstr(test_cell(dart, 0, "promotion_mib_per_s"), ==, "50.000");
}

static void assert_says(char *text, const char *part) {
    test_assert_contains(text, part);
    g_free(text);
}

#define FIGURE_SAYS(part, ...) assert_says(test_cli_figure(__VA_ARGS__), part)

static void test_figures(void) {
    const char *zgc = test_fixture("gc/zgc-generational.log"), *g1 = test_fixture("gc/g1.log");
    FIGURE_SAYS("BMU, with stalls", "bmu", zgc);
    FIGURE_SAYS("shenandoah-pacing.log, with pacing", "bmu", g1,
                test_fixture("gc/shenandoah-pacing.log"));
    FIGURE_SAYS("could not have recorded", "bmu", test_fixture("gc/shenandoah-plain.log"));
    FIGURE_SAYS("no pauses logged", "bmu", test_fixture("gc/zgc-no-pauses.log"));
    FIGURE_SAYS("Stalled", "pauses", zgc);
    FIGURE_SAYS("zgc-generational.log, stalls", "pauses", g1, zgc, "--rates");
    FIGURE_SAYS("10:00:00", "pauses", test_fixture("gc/docker-timestamps.log"), "--axis", "clock");
    FIGURE_SAYS("no time stamps", "pauses", test_fixture("gc/undecorated.log"));
}

static void test_strip(void) {
    const char *g1 = test_fixture("gc/g1.log"), *zgc = test_fixture("gc/zgc-generational.log");
    g_autofree char *some = test_cli_figure("bmu", g1, zgc, "--lanes", "zgc*");
    test_assert_contains(some, "zgc-generational.log, stalls");
    g_assert_true(strstr(some, "g1.log") == g_strrstr(some, "g1.log")); /* in the legend alone */

    g_autofree char *none = test_cli_figure("bmu", g1, zgc, "--no-strip", "--worst", "10");
    test_assert_contains(none, "Window size (ms)");
    g_assert_null(strstr(none, "Time ("));
    test_assert_warns(test_cli("bmu", g1, "--lanes", "x", "-o", "x.pdf"), "matches nothing");
    test_assert_warns(test_cli("pauses", g1, "--lanes", "x", "-o", "x.pdf"), "matches nothing");
}

static void test_nothing_is_dropped_silently(void) {
    test_write("zero.log", "[0.100s][info][gc] GC(0) Pause Young (Normal) 10M->2M(64M) 0.000ms\n"
                           "[0.200s][info][gc] GC(1) Pause Young (Normal) 10M->2M(64M) 2.000ms\n");
    FIGURE_SAYS("1 pause logged as 0 ms", "pauses", "zero.log");

    test_write(
        "mixed.log",
        "[2024-03-01T10:00:00.100+0000][0.100s][info][gc] GC(0) Pause Young 10M->2M(64M) 1.000ms\n"
        "[2024-03-01T10:00:00.200+0000][0.200s][info][gc] GC(1) Pause Young 10M->2M(64M) 1.000ms\n"
        "[0.003s][info][gc] Using G1\n"
        "[0.050s][info][gc] GC(0) Pause Young 10M->2M(64M) 2.000ms\n");
    g_autoptr(TestTable) streams =
        test_cli_table("pauses", "mixed.log", "--axis", "clock", "--by", "kind");
    g_assert_cmpuint(streams->n_rows, ==, 2);
}

/* What the window does: a click on the curve lists windows, and a row zooms the strip. */
static void test_from_curve_to_cause(void) {
    g_autoptr(GPtrArray) runs =
        test_runs_load((const char *const[]){test_fixture("gc/g1.log"), NULL});
    g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_bmu);
    LensRequest request = {&lens_analysis_bmu, runs, .params = params, .want = LENS_WANT_ALL};
    g_autoptr(LensResult) curve = lens_analysis_run(&request, NULL);
    g_autoptr(LensView) view = lens_view_new();
    g_autoptr(LensLayout) layout = lens_layout_new(curve->figure, view, 900, 600, 1, FALSE);
    const LensFrame *frame = lens_layout_get_frame(layout, 0);
    g_auto(LensHit) hit = {0};
    g_assert_true(lens_layout_hit(layout, lens_mapping_to_position(&frame->x, 900),
                                  lens_mapping_to_position(&frame->y, 0.859), &hit));
    g_assert_true(lens_params_apply(params, hit.jump, NULL));
    g_assert_cmpfloat(lens_params_get_real(params, "worst"), ==, 900);

    g_autoptr(LensResult) windows = lens_analysis_run(&request, NULL);
    g_autoptr(LensJump) zoom = lens_table_jump_new(lens_result_find_table(windows, "worst"), 0);
    g_assert_true(lens_params_apply(params, zoom, NULL));
    LensSpan strip = lens_params_get_span(params, "strip");
    g_assert_cmpfloat((strip.from + strip.to) / 2, ==, 540);
}

static void test_warnings_name_each_log(void) {
    g_autofree char *log = test_read(test_fixture("gc/shenandoah-plain.log"));
    g_autoptr(TestRun) run =
        test_warned(test_cli("pauses", test_write("one.log", log), test_write("two.log", log)),
                    "one.log: stalls are unknown");
    test_assert_contains(run->err, "two.log: stalls are unknown");
    g_assert_null(strstr(run->err, "times)"));
}

static void test_side_by_side(void) {
    const char *paths[] = {test_sample("g1.log"), test_sample("shenandoah.log"), NULL};
    g_autoptr(GPtrArray) runs = test_runs_load(paths);
    g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_bmu);
    g_autoptr(LensResult) result = lens_analysis_run(
        &(LensRequest){&lens_analysis_bmu, runs, NULL, params, LENS_WANT_SUMMARY}, NULL);
    g_assert_cmpstr(lens_result_find_fact(result, "throughput_percent:g1.log")->text, ==,
                    "Pauses up to 195 ms; throughput 51 %");
    g_assert_cmpstr(lens_result_find_fact(result, "throughput_percent:shenandoah.log")->text, ==,
                    "Pauses up to 2.33 ms; throughput 46 % with stalls");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/gc/brute-force", test_against_brute_force);
    g_test_add_func("/gc/script-format", test_script_format);
    g_test_add_func("/gc/options", test_options);
    g_test_add_func("/gc/stalls-count-once", test_stalls_count_once);
    g_test_add_func("/gc/statistics", test_statistics);
    g_test_add_func("/gc/figures", test_figures);
    g_test_add_func("/gc/strip", test_strip);
    g_test_add_func("/gc/nothing-is-dropped-silently", test_nothing_is_dropped_silently);
    g_test_add_func("/gc/from-curve-to-cause", test_from_curve_to_cause);
    g_test_add_func("/gc/warnings-name-each-log", test_warnings_name_each_log);
    g_test_add_func("/gc/side-by-side", test_side_by_side);
    return g_test_run();
}
