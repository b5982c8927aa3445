/* What every command does with its options and its outputs. */
#include "tests/support.h"

#define USAGE_LOG "time,cpu.idle\n2020-05-25 14:00:00,10\n2020-05-25 14:00:01,20\n"

static void test_failed_saves(void) {
    test_write("u.csv", USAGE_LOG);
    test_write("out/old.png", "old\n");
    test_assert_fails(test_shell("ulimit -f 1; \"$CLI\" usage u.csv -o out/old.png"), 1, "old.png");
    test_assert_fails(test_shell("ulimit -f 1; \"$CLI\" usage u.csv -o out/new.pdf"), 1, "new.pdf");
    g_autofree char *left = test_take_output(test_shell("ls -A out; cat out/*"));
    g_assert_cmpstr(left, ==, "old.png\nold\n");
    test_assert_fails(test_cli("usage", "u.csv", "-o", "absent/u.png"), 1,
                      "cannot write absent/u.png");
    test_assert_fails(test_shell("\"$CLI\" usage u.csv > /dev/full"), 1, "No space left");
    test_assert_fails(test_shell("\"$CLI\" --help > /dev/full"), 1, "No space left");
    test_assert_fails(test_shell("\"$CLI\" usage --help > /dev/full"), 1, "No space left");
    test_assert_fails(test_shell("ln -s u.csv link.csv; \"$CLI\" usage u.csv -o link.csv"), 1,
                      "one of the inputs");
    test_assert_fails(test_shell("\"$CLI\" usage - -o u.csv < u.csv"), 1, "one of the inputs");
    test_write("both/u.csv", USAGE_LOG);
    test_write("both/activity.data", "name 0 CPU\n0 80 80 1 1\n");
    test_assert_fails(test_cli("activity", "both", "-o", "both/u.csv"), 1, "one of the inputs");
    test_assert_fails(test_cli("perfmodel", "--check", "u.csv", "-o", "u.csv"), 1,
                      "one of the inputs");
    g_autofree char *input = test_read("u.csv");
    g_assert_cmpstr(input, ==, USAGE_LOG);
    g_autoptr(TestRun) closed = test_shell("{ \"$CLI\" dump '%s'; echo $? >&2; } | head -c 1",
                                           test_sample("paje.trace.xz"));
    g_assert_cmpstr(closed->err, ==, "1\n");
}

static void test_row_order(void) {
    g_autoptr(TestTable) table =
        test_cli_table("usage", test_write("u.log", USAGE_LOG), "--order-by", "cpu_percent");
    g_assert_cmpfloat(test_number(table, 0, "time_s"), ==, 1);
    g_autoptr(TestTable) tasks =
        test_cli_table("tasks", test_sample("cholesky-lws"), "--order-by", "-task");
    g_assert_cmpstr(test_cell(tasks, 0, "task"), ==, "TRSM");
    g_assert_cmpstr(test_cell(tasks, 3, "task"), ==, "GEMM");
    test_assert_fails(test_cli("usage", "u.log", "--order-by", "tides"), 2, "no column");
}

static void test_wrong_usage(void) {
    test_write("u.log", USAGE_LOG);
    const char *const cases[][3] = {
        {"--frobnicate", "1", "--frobnicate"}, {"-o", "u.bmp", ".png, .pdf"},
        {"--size", "12", "--size takes"},      {"--size", "99999x99999", "each side"},
        {"--x-range", "5:1", "starts before"}, {"--x-range", "nan:1", "a range such as"},
        {"--color", "CPU=blurple", "--color"}, {"--format", "xml", "csv|json|text"},
        {"--table", "tides", "samples"},       {"--dpi", "0", "--dpi must"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        test_assert_fails(test_cli("usage", "u.log", cases[i][0], cases[i][1]), 2, cases[i][2]);
    test_assert_fails(test_cli("usage"), 2, "no input");
    test_assert_fails(test_cli("frobnicate"), 2, "not a command");
}

static void test_report_hides_paths_and_hosts(void) {
    test_write("private/run/u.log", USAGE_LOG);
    test_write("private/run/gemm.myhost", "# Performance Model Version\n45\nmany\n");
    g_autofree char *text =
        test_take_figure(test_shell("\"$CLI\" report \"$PWD/private/run\" -o figure.pdf"));
    test_assert_contains(text, "gemm:3: not read");
    g_assert_null(strstr(text, "myhost"));
    g_assert_null(strstr(text, "private"));
}

static void test_namesakes(void) {
    g_free(test_take_output(test_shell(
        "mkdir -p top/one/deep top/two/deep && for d in one two; do cp '%s' '%s' top/$d/deep; done",
        test_fixture("gc/g1.log"), test_fixture("timeline/tree.trace"))));
    g_autoptr(TestTable) logs = test_cli_table("pauses", "top");
    g_assert_cmpstr(test_cell(logs, 0, "log"), ==, "one/g1.log");
    g_assert_cmpstr(test_cell(logs, 1, "log"), ==, "two/g1.log");
    static const char *const commands[] = {"report top/*/deep/g1.log",
                                           "compare top/*/deep/tree.trace"};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *text =
            test_take_output(test_shell("\"$CLI\" %s -o n.pdf && pdftotext n.pdf -", commands[i]));
        test_assert_contains(text, "two/");
        g_assert_null(strstr(text, "deep"));
        g_assert_null(strstr(text, "top/"));
        g_autofree char *metadata = test_take_output(test_shell("pdfinfo n.pdf"));
        g_assert_null(strstr(metadata, "two"));
    }
}

static void test_noncharacters(void) {
    const char *name = "a\xef\xbf\xbf\xef\xbf\xbe\xef\xb7\x90\xf4\x8f\xbf\xbfz.log";
    g_autoptr(TestTable) files = test_cli_table("info", test_write(name, USAGE_LOG));
    g_assert_cmpstr(test_cell(files, 0, "run"), ==, "a\ufffd\ufffd\ufffd\ufffdz.log");
    g_free(test_cli_ok("usage", name, "-o", "n.pdf", "-o", "n.eps", "-o", "n.svg"));
    g_free(test_cli_ok("report", name, "-o", "n.pdf"));
}

static void test_links(void) {
    test_write("u.log", USAGE_LOG);
    g_autofree char *expected = test_cli_ok("usage", "u.log");
    g_autofree char *saved = test_take_output(test_shell(
        "mkdir links && ln -s next.csv links/l.csv && ln -s ../real.csv links/next.csv && "
        "\"$CLI\" usage u.log -o links/l.csv && test -L links/l.csv && cat real.csv"));
    g_assert_cmpstr(saved, ==, expected);
    test_assert_fails(test_shell("ln -s loop.csv loop.csv; \"$CLI\" usage u.log -o loop.csv"), 1,
                      "cannot write loop.csv");
}

static void test_widest_image(void) {
    g_free(
        test_cli_ok("usage", test_write("u.log", USAGE_LOG), "--size", "32767x48", "-o", "w.png"));
    g_assert_cmpint(test_png_inspect("w.png").width, ==, 32767);
    test_assert_fails(test_cli("usage", "u.log", "--size", "32768x48"), 2, "each side");
}

static void test_row_order_in_own_formats(void) {
    const char *log = test_sample("g1.log"), *run = test_sample("cholesky-lws");
    g_autofree char *curve = test_cli_ok("bmu", log, "--order-by=-window_size_ms");
    test_assert_contains(curve, "utilization\n6158.0, ");
    g_autoptr(TestTable) files =
        test_cli_table("info", log, test_sample("dart.log"), "--order-by=-run");
    g_assert_cmpstr(test_cell(files, 0, "run"), ==, "g1.log");
    test_assert_fails(test_cli("bmu", log, "--order-by", "tides"), 2, "no column");
    test_assert_fails(test_cli("diagnose", run, "--format", "text", "--order-by", "tides"), 2,
                      "no column");
    test_assert_fails(test_cli("compare", run, run, "--format", "json", "--order-by", "tides"), 2,
                      "no column");
    test_assert_fails(test_cli("states", run, "--starpu-compat", "--order-by", "total"), 2,
                      "takes only");
    test_assert_fails(
        test_cli("perfmodel", test_sample("models"), "-o", "m.data", "--order-by", "arch"), 2,
        "cannot change");
    test_assert_fails(test_cli("bmu", log, "-o", "b.png", "--order-by", "log"), 0, "only a figure");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/outputs/failed-saves", test_failed_saves);
    g_test_add_func("/outputs/row-order", test_row_order);
    g_test_add_func("/outputs/wrong-usage", test_wrong_usage);
    g_test_add_func("/outputs/report-hides-paths-and-hosts", test_report_hides_paths_and_hosts);
    g_test_add_func("/outputs/namesakes", test_namesakes);
    g_test_add_func("/outputs/noncharacters", test_noncharacters);
    g_test_add_func("/outputs/links", test_links);
    g_test_add_func("/outputs/widest-image", test_widest_image);
    g_test_add_func("/outputs/row-order-in-own-formats", test_row_order_in_own_formats);
    return g_test_run();
}
