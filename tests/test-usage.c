/* The usage command: its samples, cycles and figures. */
#include "tests/support.h"

/* Three cycles of 2 s, sampled twice each: CPU-bound, GPU-bound, both. */
#define HEADER "time,cpu.idle,nvml.usage,nvml.power\n"
#define ROWS                                                                                       \
    "2020-05-25 14:00:00.500,10.00,5,40\n2020-05-25 14:00:01.500,20.00,15,40\n"                    \
    "2020-05-25 14:00:02.500,90.00,80,200\n2020-05-25 14:00:03.500,80.00,100,210\n"                \
    "2020-05-25 14:00:04.500,5.50,90,220\n2020-05-25 14:00:05.500,4.50,90,220\n"
#define CYCLES                                                                                     \
    "2020-05-25 14:00:00.000,start,7\n2020-05-25 14:00:01.900,end,7\n"                             \
    "2020-05-25 14:00:02.000,start,8\n2020-05-25 14:00:04.000,start,9\n"                           \
    "2020-05-25 14:00:06.000,end,9\n"
#define SERIES                                                                                     \
    "time_s,cpu_percent,gpu_percent\n0.500,90.00,5.00\n1.500,80.00,15.00\n2.500,10.00,80.00\n"     \
    "3.500,20.00,100.00\n"

static void assert_series(const char *faststat, const char *kvsp) {
    g_autofree char *out =
        test_cli_ok("usage", test_write("f.log", faststat), test_write("k.log", kvsp));
    g_assert_cmpstr(out, ==, SERIES);
}

static void test_corpus_series(void) {
    if (!test_corpus("usage"))
        return;
    g_autofree char *all = test_read(test_corpus("usage/expected/all.csv"));
    g_autofree char *part = test_read(test_corpus("usage/expected/from-7-to-10.csv"));
    const int layouts[] = {14, 15, 24};
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        const char *faststat = test_corpus("usage/gpu-%d-columns/faststat.log", layouts[i]);
        const char *kvsp = test_corpus("usage/gpu-%d-columns/kvsp.log", layouts[i]);
        g_autofree char *whole = test_cli_ok("usage", faststat, kvsp);
        g_autofree char *chosen = test_cli_ok("usage", "-f", "7", "-t", "10", kvsp, faststat);
        g_autofree char *from_end = test_cli_ok("usage", "-f7", "-t", "-10", kvsp, faststat);
        g_assert_cmpstr(whole, ==, all);
        g_assert_cmpstr(chosen, ==, part);
        g_assert_cmpstr(from_end, ==, part);
        g_autoptr(TestTable) cycles = test_cli_table("usage", "--cycles", faststat, kvsp);
        g_assert_cmpuint(cycles->n_rows, ==, 20);
        for (guint row = 0; row < cycles->n_rows; row++)
            g_assert_cmpstr(test_cell(cycles, row, "bound"), ==, row == 11 ? "cpu" : "gpu");
    }
}

static void test_cycles(void) {
    assert_series(HEADER ROWS, CYCLES);
    g_autofree char *out = test_cli_ok("usage", "--cycles", "f.log", "k.log");
    g_assert_cmpstr(out, ==,
                    "cycle,start_s,duration_s,cpu_percent,gpu_percent,bound,slow\n"
                    "7,0.000,1.900,85.00,10.00,cpu,no\n8,2.000,2.000,15.00,90.00,gpu,no\n"
                    "9,4.000,2.000,95.00,90.00,both,no\n");
    test_assert_fails(test_cli("usage", "-f", "3", "f.log", "k.log"), 2, "positions 0 to 2");
    test_assert_fails(test_cli("usage", "-f2", "-t1", "f.log", "k.log"), 2, "later cycle");
    test_assert_fails(test_cli("usage", "--cycles", "f.log"), 2, "kvsp");
    test_assert_fails(test_cli("usage", "k.log"), 1, "faststat");
}

static void test_slow_and_killed(void) {
    g_autoptr(GString) kvsp = g_string_new(NULL);
    const char *const starts[] = {"0.0", "0.5", "1.0", "1.5", "2.0", "4.0", "4.5"};
    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
        g_string_append_printf(kvsp, "2020-05-25 14:00:0%s,start,%zu\n", starts[i], i + 1);
    g_autoptr(TestTable) table = test_cli_table(
        "usage", "--cycles", test_write("f.log", HEADER ROWS), test_write("k.log", kvsp->str));
    g_assert_cmpuint(table->n_rows, ==, 7);
    g_assert_cmpuint(test_find_row(table, "slow", "yes"), ==, 4);
    g_assert_cmpstr(test_cell(table, 0, "bound"), ==, "");
    g_assert_cmpstr(test_cell(table, 6, "duration_s"), ==, "");
    g_assert_cmpfloat(test_number(table, 6, "cpu_percent"), ==, 95);
}

static void test_gaps_and_missing_columns(void) {
    test_write("f.log", "time,cpu.user,cpu.sys\n2020-05-25 14:00:00,10,2.125\n"
                        "2020-05-25 14:00:01,,1\n2020-05-25 14:00:02,30,1\n");
    g_autofree char *out = test_cli_ok("usage", "f.log");
    g_assert_cmpstr(out, ==,
                    "time_s,cpu_percent,gpu_percent\n0.000,12.125,\n1.000,,\n2.000,31.000,\n");
    g_autofree char *text = test_cli_figure("usage", "f.log");
    test_assert_contains(text, "CPU");
    g_assert_null(strstr(text, "GPU"));
}

static void test_spreadsheet(void) {
    assert_series("\xef\xbb\xbfRun 12, second try\r\n;;\r\n"
                  "\"NVML.Usage\";\"Time\"; CPU.Idle ;mem.total\r\n"
                  "5;25.05.2020 14:00:00,500;10,00;16.313.696\r\n;;\r\n"
                  "15 %;25.05.2020 14:00:01,500;\"20,00\";16 313 696\r\n"
                  "nvml.usage;time;cpu.idle;mem.total\r\n"
                  "80;25.05.2020 14:00:02,500;90;\r\n100;25.05.2020 14:00:03,500;80;1",
                  "5/25/2020 2:00:00 PM\tSTART\t7\r5/25/2020 2:00:04 PM\tStart\t8\r");
}

static void test_bad_input(void) {
    test_write("k.log", "2020-05-26 14:00:00.000,start,1\n");
    g_autoptr(TestRun) apart = test_cli("usage", test_write("f.log", HEADER ROWS), "k.log");
    g_assert_cmpint(apart->status, ==, 1);
    test_assert_contains(apart->err, "2020-05-25 14:00:00.500 to 2020-05-25 14:00:05.500");
    test_assert_contains(apart->err, "2020-05-26 14:00:00.000");
    test_assert_fails(
        test_cli("usage", test_write("f.log", HEADER ROWS "2020-05-25 14:00:06,x,1,1\n")), 1,
        "f.log:8: expected a number for cpu.idle");
    test_assert_fails(test_cli("usage", test_write("f.log", HEADER "2020-02-30 14:00:06,1,1,1\n")),
                      1, "f.log:2: expected a time");
    test_assert_fails(test_cli("usage", test_write("f.log", HEADER)), 1, "expected samples");

    g_autoptr(TestRun) cut =
        test_cli("usage", test_write("f.log", HEADER ROWS "2020-05-25 14:00:06,1"));
    g_autoptr(TestTable) table = test_table_parse(cut->out);
    test_assert_contains(cut->err, "f.log:8: the last line is cut short");
    g_assert_cmpuint(table->n_rows, ==, 6);
}

static void test_folded_table_and_verdict(void) {
    g_autoptr(TestTable) table = test_cli_table("usage", "--fold", test_write("f.log", HEADER ROWS),
                                                test_write("k.log", CYCLES));
    g_assert_cmpfloat(test_number(table, 0, "cpu_percent"), ==, 90);
    g_assert_cmpfloat(test_number(table, 0, "cpu_q1_percent"), ==, 50);
    g_assert_cmpfloat(test_number(table, table->n_rows - 1, "time_s"), ==, 2);
    g_assert_cmpfloat(test_number(table, table->n_rows - 1, "gpu_percent"), ==, 90);
    g_autofree char *verdict = test_cli_ok("diagnose", "--format", "text", "f.log");
    test_assert_contains(verdict, "both kept busy");
}

static void test_range(void) {
    g_autofree char *out = test_cli_ok("usage", "-r", "3:5", test_write("f.log", HEADER ROWS),
                                       test_write("k.log", CYCLES));
    g_assert_cmpstr(out, ==,
                    "time_s,cpu_percent,gpu_percent\n3.500,20.00,100.00\n4.500,94.50,90.00\n");
    g_autoptr(TestTable) checked =
        test_cli_table("check", "f.log", "k.log", "-r", ":2", "--max", "gpu_percent=10", "--max",
                       "median_cycle_ms=1900");
    g_assert_cmpfloat(test_number(checked, 0, "value"), ==, 10);
    g_assert_cmpfloat(test_number(checked, 1, "value"), ==, 1900);
    test_assert_fails(test_cli("usage", "f.log", "-r", "60:-1"), 2, "none of the log");
}

static void test_partly_sampled(void) {
    test_write("f.log", HEADER ROWS);
    test_assert_succeeds(
        test_quiet(test_cli("usage", "--cycles", "f.log", test_write("k.log", CYCLES))));
    test_write("k.log", CYCLES "2020-05-25 14:00:06,start,10\n2020-05-25 14:00:20,end,10\n");
    g_autoptr(TestRun) run = test_warned(test_cli("diagnose", "--format", "text", "f.log", "k.log"),
                                         "miss part or all of 1 of the 4 cycles");
    test_assert_contains(run->out, "of 3 cycles");
}

static void test_further_kvsp_columns(void) {
    test_write("k.log", "0,2020-05-25 14:00:00,start,7,120\n1,2020-05-25 14:00:01,end,7,121\n");
    g_autoptr(TestTable) table =
        test_cli_table("usage", "--cycles", test_write("f.log", HEADER ROWS), "k.log");
    g_assert_cmpstr(test_cell(table, 0, "cycle"), ==, "7");
    g_assert_cmpstr(test_cell(table, 0, "duration_s"), ==, "1.000");
}

static void test_figures(void) {
    test_write("f.log", HEADER ROWS);
    test_write("k.log", CYCLES);
    test_assert_succeeds(test_cli("usage", "k.log", "f.log", "-o", "u.png"));
    TestImage image = test_png_inspect("u.png");
    g_assert_cmpfloat_with_epsilon((double)image.width / image.height, 4, 0.02);
    g_autofree char *text =
        test_cli_figure("usage", "k.log", "f.log", "--fold", "--panel", "nvml.power");
    test_assert_contains(text, "f.log, k.log");
    test_assert_contains(text, "Cycles 7 to 9");
    test_assert_contains(text, "(W)");
    test_assert_fails(test_cli("usage", "f.log", "--panel", "fan"), 2, "nvml.power");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/usage/corpus", test_corpus_series);
    g_test_add_func("/usage/cycles", test_cycles);
    g_test_add_func("/usage/slow-and-killed", test_slow_and_killed);
    g_test_add_func("/usage/gaps-and-missing-columns", test_gaps_and_missing_columns);
    g_test_add_func("/usage/spreadsheet", test_spreadsheet);
    g_test_add_func("/usage/bad-input", test_bad_input);
    g_test_add_func("/usage/folded-table-and-verdict", test_folded_table_and_verdict);
    g_test_add_func("/usage/range", test_range);
    g_test_add_func("/usage/partly-sampled", test_partly_sampled);
    g_test_add_func("/usage/further-kvsp-columns", test_further_kvsp_columns);
    g_test_add_func("/usage/figures", test_figures);
    return g_test_run();
}
