/* The timeline command. */
#include <glib/gstdio.h>

#include "tests/support.h"

#define TREE test_fixture("timeline/tree.trace")
#define CHOLESKY test_sample("cholesky-dmdas")
#define MPI test_sample("mpi")
#define ALL_PANELS "ready,gflops,transfers,memory,iterations,breakdown"

/* Takes `run`. */
static void assert_column(TestRun *run, const char *column, const char *expected) {
    g_autoptr(TestTable) table = test_take_table(run);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint row = 0; row < table->n_rows; row++)
        g_string_append_printf(cells, "%s%s", row > 0 ? " " : "", test_cell(table, row, column));
    g_assert_cmpstr(cells->str, ==, expected);
}

#define figure_text(...) test_cli_figure("timeline", __VA_ARGS__)

static void test_lane_table(void) {
    assert_column(test_cli("timeline", TREE), "lane", "proc2 proc10 proc1");
    assert_column(test_cli("timeline", TREE), "intervals", "2 2 3");
    assert_column(test_cli("timeline", TREE), "busy", "6.000000000 10.000000000 3.000000003");
    assert_column(test_cli("timeline", TREE, "-r", "3:7"), "busy_percent", "50.000 100.000 50.000");
}

static void test_sorting_and_filtering(void) {
    assert_column(test_cli("timeline", TREE, "--sort", "busy"), "lane", "proc10 proc2 proc1");
    assert_column(test_cli("timeline", TREE, "--sort", "idle"), "lane", "proc1 proc2 proc10");
    assert_column(test_cli("timeline", TREE, "--sort", "trace"), "lane", "proc10 proc2 proc1");
    assert_column(test_cli("timeline", TREE, "--lanes", "PROC1*"), "lane", "proc10 proc1");
    assert_column(test_cli("timeline", TREE, "--lanes", "beta,proc2"), "lane", "proc2 proc1");
    assert_column(test_cli("timeline", CHOLESKY, "--lanes", "CPU10,CPU2,cuda1_?"), "lane",
                  "CUDA1_0 CPU2 CPU10");
    assert_column(test_cli("timeline", CHOLESKY, "--lanes", "MEMMANAGER1"), "lane", "MEMMANAGER1");
    assert_column(test_cli("timeline", MPI, "--lanes", "2_*"), "lane", "2_mpict 2_CPU0");
    test_assert_warns(test_cli("timeline", TREE, "--lanes", "gamma", "-o", "t.png"),
                      "no lane matches");
    test_assert_warns(test_cli("timeline", TREE, "--collapse", "gamma"), "matches --collapse");
}

static void test_selection(void) {
    g_autoptr(TestTable) table =
        test_cli_table("timeline", TREE, "--selection", "2.5:5.5", "--table", "selection");
    g_assert_cmpuint(table->n_rows, ==, 2);
    guint row = test_find_row(table, "state", "compute");
    g_assert_cmpfloat(test_number(table, row, "count"), ==, 3);
    g_assert_cmpfloat(test_number(table, row, "total"), ==, 5);
    g_assert_cmpfloat(test_number(table, row, "min"), ==, 0.5);
    g_assert_cmpfloat(test_number(table, row, "max"), ==, 3);
    g_assert_cmpstr(test_cell(table, row, "share_percent"), ==, "55.556");
    g_autofree char *text = figure_text(TREE, "--selection", "2.5:5.75");
    test_assert_contains(text, "3.25 s");
}

static void test_figure_text(void) {
    g_autofree char *text = figure_text(TREE);
    test_assert_contains_all(text, "Timeline of tree.trace", "Time (s)", "alpha", "proc10",
                             "reduce", "blip", "queue", "Message", "Events", "60 %");
    g_assert_null(strstr(text, "cores"));
    g_autofree char *all = figure_text(TREE, "--show", "all");
    test_assert_contains(all, "cores");
    g_autofree char *plain = figure_text(TREE, "--no-variables");
    g_assert_null(strstr(plain, "queue"));
    g_autofree char *folded = figure_text(TREE, "--collapse", "alpha");
    test_assert_contains(folded, "80 %");
    g_assert_null(strstr(folded, "proc2"));
}

static void test_chosen_task(void) {
    assert_column(test_cli("timeline", CHOLESKY, "--task", "200", "--table", "task"), "job",
                  "200 70 179 185 314");
    assert_column(test_cli("timeline", CHOLESKY, "--task", "200", "--table", "task"), "relation",
                  "chosen predecessor predecessor predecessor successor");
    test_assert_fails(test_cli("timeline", CHOLESKY, "--task", "99999"), 2, "no task");
    test_assert_fails(test_cli("timeline", MPI, "--task", "32"), 2, "0_32");
}

static void test_bounds(void) {
    g_autofree char *text = figure_text(CHOLESKY, "--bounds", "--critical-path", "--outliers");
    test_assert_contains(text, "136 ms");
    test_assert_contains(text, "Area bound");
    test_assert_contains(text, "1 task is an outlier");
    g_autofree char *mpi = figure_text(MPI, "--bounds");
    test_assert_contains(mpi, "42.7 ms");
    test_assert_contains(mpi, "Rank 3");
    test_assert_warns(test_cli("timeline", TREE, "--bounds", "-o", "t.png"), "no tasks");
}

static void test_panels(void) {
    g_autofree char *text = figure_text(CHOLESKY, "--panel", ALL_PANELS);
    test_assert_contains_all(text, "Ready", "Submitted", "GFlop/s", "MB/s", "MiB", "MEMNODE4",
                             "Iteration");
    g_autoptr(TestTable) iterations = test_cli_table("timeline", CHOLESKY, "--table", "iterations");
    g_assert_cmpuint(iterations->n_rows, ==, 14);
    g_assert_cmpfloat(test_number(iterations, 0, "tasks"), ==, 105);
    test_assert_fails(test_cli("timeline", CHOLESKY, "--panel", "ready,flops"), 2, "flops");
    g_autoptr(TestRun) none = test_warned(
        test_cli("timeline", TREE, "--panel", ALL_PANELS, "-o", "t.png"), "no flop counts");
    test_assert_contains(none->err, "no iterations");
}

static void test_thinned_arrows(void) {
    g_autofree char *text = figure_text(test_sample("cholesky-lws"));
    g_assert_true(g_regex_match_simple("1 arrow in [0-9]+ is shown", text, 0, 0));
}

static void test_odd_ranges(void) {
    const char *ranges[] = {"5:5", "1000:2000", "-1e300:1e300", "61.858782:61.858783", "1e18:"};
    for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++) {
        g_autofree char *range = g_strconcat("--range=", ranges[i], NULL);
        test_assert_succeeds(test_cli("timeline", CHOLESKY, range, "--show=all", "--durations=0:1",
                                      "--panel", ALL_PANELS, "--size=400x300", "-o", "t.png"));
        g_assert_cmpint(test_png_inspect("t.png").width, ==, 400);
    }
    test_assert_warns(test_cli("timeline", CHOLESKY, "-r", "1000:2000"),
                      "the range is outside the trace");
}

/* A real cannot hold microseconds since 1970. */
static void test_ranges_are_exact(void) {
    test_write("late.csv", "Container, 0, 0, 1700000000.000000, 1700000000.000010, 0.000010, 0\n"
                           "Container, 0, P, 1700000000.000000, 1700000000.000010, 0.000010, Été\n"
                           "State, Été, S, 1700000000.000000, 1700000000.000010, 0.000010, 0, x\n");
    const char *span = "1700000000.000002:1700000000.000003";
    g_autoptr(TestTable) range =
        test_cli_table("timeline", "late.csv", "-r", span, "--lanes", "éTÉ");
    g_assert_cmpfloat(test_number(range, 0, "busy"), ==, 1e-6);
    g_autoptr(TestTable) selection =
        test_cli_table("timeline", "late.csv", "--selection", span, "--table", "selection");
    g_assert_cmpfloat(test_number(selection, 0, "total"), ==, 1e-6);
    test_assert_warns(test_cli("timeline", "late.csv", "-r", "0:1"),
                      "from 1700000000 to 1700000000.00001 s");
}

static void test_threads_change_nothing(void) {
    test_assert_succeeds(
        test_shell("for n in 1 7; do RUNLENS_THREADS=$n \"$CLI\" timeline '%s' --show all --size "
                   "900x200 -o $n.png || exit; done; cmp 1.png 7.png",
                   CHOLESKY));
}

/* The workers' busy time is the task time, and the states are those of the independent reader. */
static void test_corpus_run(gconstpointer data) {
    const char *run = data, *folder = test_corpus("starpu/%s", run);
    if (!folder)
        return;
    g_autoptr(TestTable) tasks = test_table_read(test_corpus("starpu/%s/expected/tasks.csv", run));
    g_autoptr(TestTable) lanes = test_cli_table("timeline", folder);
    double difference = 0;
    for (guint row = 0; row < tasks->n_rows; row++)
        difference += test_number(tasks, row, "total_ms");
    for (guint row = 0; row < lanes->n_rows; row++) {
        if (g_str_equal(test_cell(lanes, row, "type"), "Worker State"))
            difference -= test_number(lanes, row, "busy");
    }
    g_assert_cmpfloat(fabs(difference), <, 1e-3);
}

static void test_clipped_states(void) {
    const char *trace = test_corpus("starpu/gpu-dmdas/paje.trace");
    if (!trace)
        return;
    g_autoptr(TestTable) expected =
        test_table_read(test_corpus("starpu/gpu-dmdas/expected/states-50.5-to-120.25.csv"));
    g_autoptr(TestTable) states =
        test_cli_table("timeline", trace, "--selection", "50.5:120.25", "--table", "selection");
    guint n = 0;
    for (guint i = 0; i < expected->n_rows; i++) {
        if (!g_str_equal(test_cell(expected, i, "type"), "Worker State"))
            continue;
        guint row = test_find_row(states, "state", test_cell(expected, i, "state"));

        g_assert_cmpfloat_with_epsilon(test_number(states, row, "total"),
                                       test_number(expected, i, "total"), 1e-4);
        n++;
    }
    g_assert_cmpuint(n, ==, states->n_rows);
}

static void test_large_pdf(void) {
    const char *trace = test_corpus("starpu/gpu-large/paje.trace.xz");
    if (!trace)
        return;
    test_assert_succeeds(test_cli("timeline", trace, "-o", "t.pdf"));
    g_autofree char *text = test_pdf_text("t.pdf");
    test_assert_contains(text, "CUDA3_0");
    GStatBuf file;
    g_assert_cmpint(g_stat("t.pdf", &file), ==, 0);
    g_assert_cmpint(file.st_size, <, 2000000);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/timeline/lane-table", test_lane_table);
    g_test_add_func("/timeline/sorting-and-filtering", test_sorting_and_filtering);
    g_test_add_func("/timeline/selection", test_selection);
    g_test_add_func("/timeline/figure-text", test_figure_text);
    g_test_add_func("/timeline/chosen-task", test_chosen_task);
    g_test_add_func("/timeline/bounds", test_bounds);
    g_test_add_func("/timeline/panels", test_panels);
    g_test_add_func("/timeline/thinned-arrows", test_thinned_arrows);
    g_test_add_func("/timeline/odd-ranges", test_odd_ranges);
    g_test_add_func("/timeline/ranges-are-exact", test_ranges_are_exact);
    g_test_add_func("/timeline/threads-change-nothing", test_threads_change_nothing);
    const char *runs[] = {"cholesky-1.4", "lu-1.3", "gpu-dmdas", "gpu-lws", "mpi-1.4"};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *path = g_strconcat("/timeline/corpus/", runs[i], NULL);
        g_test_add_data_func(path, runs[i], test_corpus_run);
    }
    g_test_add_func("/timeline/corpus/clipped-states", test_clipped_states);
    g_test_add_func("/timeline/corpus/large-pdf", test_large_pdf);
    return g_test_run();
}
