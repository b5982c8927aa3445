/* check and report. */
#include "tests/support.h"

/* Takes `run`. */
static TestTable *take_verdicts(TestRun *run, int status) {
    g_autoptr(TestRun) owned = run;
    g_assert_cmpint(owned->status, ==, status);
    return test_table_parse(owned->out);
}

static void assert_verdict(const TestTable *table, const char *metric, const char *value,
                           const char *result) {
    guint row = test_find_row(table, "metric", metric);
    if (value)
        g_assert_cmpstr(test_cell(table, row, "value"), ==, value);
    g_assert_cmpstr(test_cell(table, row, "result"), ==, result);
}

static void test_limits(void) {
    const char *log = test_fixture("gc/g1.log");
    g_autoptr(TestTable) good =
        take_verdicts(test_cli("check", log, "--max", "max_pause_ms=100", "--max", "stall_ms=0",
                               "--max", "p50_pause_ms=10", "--min", "bmu:200=0.5", "--min",
                               "bounded_mutator_utilization:200=0.5"),
                      0);
    assert_verdict(good, "max_pause_ms", "100", "pass");
    assert_verdict(good, "stall_ms", "0", "pass");
    assert_verdict(good, "p50_pause_ms", "10", "pass");
    assert_verdict(good, "bmu:200", "0.5", "pass");

    g_autoptr(TestTable) bad = take_verdicts(
        test_cli("check", log, "--max", "max_pause_ms=99.9", "--min", "pause_count=5"), 3);
    assert_verdict(bad, "max_pause_ms", "100", "fail");
    assert_verdict(bad, "pause_count", "5", "pass");
    test_assert_succeeds(test_cli("check", log, "-r", ":500", "--max", "max_pause_ms=21"));

    const char *zgc = test_fixture("gc/zgc-generational.log");
    test_assert_succeeds(test_cli("check", zgc, "--min", "bmu:50=0.9"));
    test_table_free(take_verdicts(test_cli("check", zgc, "--min", "bmu:50=0.9", "--stalls"), 3));
}

static void test_unmeasurable_fails(void) {
    static const char *const cases[][2] = {
        {"gc/g1.log", "makespan_ms=1e9"},
        {"gc/g1.log", "total:GEMM=1e9"},
        {"gc/g1.log", "bmu:5000=1"},
        {"gc/shenandoah-plain.log", "stall_ms=1e9"},
        {"gc/zgc-no-pauses.log", "max_pause_ms=1e9"},
        {"gc/zgc-no-pauses.log", "bmu:10=1"},
        {"gc/undecorated.log", "bmu:10=1"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        test_assert_fails(test_cli("check", test_fixture(cases[i][0]), "--max", cases[i][1]), 3,
                          "cannot be measured");
}

static void test_wrong_usage(void) {
    const char *log = test_fixture("gc/g1.log");
    test_assert_fails(test_cli("check", log), 2, "nothing to check");
    test_assert_fails(test_cli("check", log, "--max", "speed=1"), 2, "makespan_ms");
    test_assert_fails(test_cli("check", log, "--max", "stall_ms"), 2, "METRIC=NUMBER");
    test_assert_fails(test_cli("check", log, "--max", "stall_ms=nan"), 2, "METRIC=NUMBER");
    test_assert_fails(test_cli("check", log, "--min", "bmu:x=1"), 2, "window size");
    test_assert_fails(test_cli("check", log, "--tolerance", "5"), 2, "--baseline");
    test_assert_fails(test_cli("check", log, "--baseline", log, "--tolerance=-5"), 2, "percentage");
}

static void test_baseline(void) {
    const char *fast = test_sample("cholesky-dmdas"), *slow = test_sample("cholesky-lws");
    test_assert_succeeds(test_cli("check", fast, "--baseline", fast, "--tolerance", "0"));
    test_assert_succeeds(test_cli("check", fast, "--baseline", slow));
    g_autoptr(TestTable) worse =
        take_verdicts(test_cli("check", slow, "--baseline", fast, "--tolerance", "10%"), 3);
    assert_verdict(worse, "makespan_ms", NULL, "fail");
    assert_verdict(worse, "gflops", NULL, "fail");
    g_assert_cmpfloat_with_epsilon(test_number(worse, 0, "limit"),
                                   1.1 * test_number(worse, 0, "baseline"), 1e-6);

    g_autoptr(TestTable) chosen =
        take_verdicts(test_cli("check", slow, "--baseline", fast, "--max", "count:GEMM"), 0);
    g_assert_cmpuint(chosen->n_rows, ==, 1);
}

static void test_state_total(void) {
    const char *run = test_sample("cholesky-lws");
    g_autoptr(TestTable) states = test_cli_table("states", run);
    g_autoptr(TestTable) checked =
        take_verdicts(test_cli("check", run, "--max", "total:GEMM=1"), 3);
    g_assert_cmpfloat_with_epsilon(
        test_number(checked, 0, "value"),
        test_number(states, test_find_row(states, "state", "GEMM"), "total"), 1e-6);
}

static void test_losses_and_tasks(void) {
    const char *run = test_sample("cholesky-lws");
    g_autoptr(TestTable) findings = test_cli_table("diagnose", run, "--format", "csv");
    g_autoptr(TestTable) tasks = test_cli_table("tasks", run);
    g_autoptr(TestTable) checked =
        take_verdicts(test_cli("check", run, "--max", "lost_ms=1", "--max", "total_ms:GEMM=1"), 3);
    g_assert_cmpfloat_with_epsilon(test_number(checked, 0, "value"),
                                   test_number(findings, 0, "lost_ms"), 1e-5);
    g_assert_cmpfloat_with_epsilon(
        test_number(checked, 1, "value"),
        test_number(tasks, test_find_row(tasks, "task", "GEMM"), "total_ms"), 1e-5);
}

static void test_report(void) {
    g_autofree char *out = test_cli_ok(
        "report", test_sample("cholesky-dmdas"), test_sample("cholesky-lws"), test_sample("g1.log"),
        test_sample("faststat.log"), test_sample("kvsp.log"), test_sample("models"), "-o", "r.pdf");
    g_assert_cmpstr(out, ==, "");
    g_autofree char *text = test_pdf_text("r.pdf");
    static const char *const in_order[] = {
        "Runlens report",         "Makespan", "Page 1",  "Longest pause",
        "Timeline: cholesky-lws", "States",   "Models",  "Bounded mutator utilization",
        "Pauses and heap",        "Usage",    "Compare", "Inputs",
    };
    const char *rest = text;
    for (gsize i = 0; i < G_N_ELEMENTS(in_order); i++) {
        test_assert_contains(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    /* The last column of a wide table, and the tables that are not a command's first. */
    test_assert_contains_all(text, "\nRuntime\n", "\nBy cause\n", "\nBound\n");
    g_assert_null(strstr(text, "resources"));
    g_assert_null(strstr(text, ".node"));
}

static void test_report_is_a_pdf(void) {
    const char *log = test_fixture("gc/g1.log");
    test_assert_fails(test_cli("report", log), 2, "-o FILE.pdf");
    test_assert_fails(test_cli("report", log, "-o", "r.png"), 2, "-o FILE.pdf");
    test_assert_fails(test_cli("report", log, "-o", "missing/r.pdf"), 1, "missing/r.pdf");
}

static void test_range_outside_run(void) {
    static const char *const cases[][2] = {
        {"g1.log", "max_pause_ms=1"},
        {"g1.log", "stall_ms=1"},
        {"g1.log", "bmu:10=1"},
        {"dart.log", "pause_count=1"},
        {"mpi", "messages=1"},
        {"cholesky-lws", "span_ms=1"},
        {"cholesky-lws", "count:GEMM=1"},
        {"activity.data", "sleeping_percent=100"},
        {"faststat.log", "cpu_percent=100"},
        {"models", "model_faults=100"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        test_assert_fails(test_cli("check", test_sample(cases[i][0]), "--max", cases[i][1], "-r",
                                   "100000:200000"),
                          3, "cannot be measured");
    /* A quiet stretch within the log does measure as zero. */
    g_autoptr(TestTable) quiet =
        test_cli_table("check", test_fixture("gc/g1.log"), "--max", "pause_count=0", "-r", "20:30");
    assert_verdict(quiet, "pause_count", "0", "pass");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/check/limits", test_limits);
    g_test_add_func("/check/unmeasurable", test_unmeasurable_fails);
    g_test_add_func("/check/wrong-usage", test_wrong_usage);
    g_test_add_func("/check/baseline", test_baseline);
    g_test_add_func("/check/state-total", test_state_total);
    g_test_add_func("/check/losses-and-tasks", test_losses_and_tasks);
    g_test_add_func("/report/is-a-pdf", test_report_is_a_pdf);
    g_test_add_func("/report/contents", test_report);
    g_test_add_func("/check/range-outside-run", test_range_outside_run);
    return g_test_run();
}
