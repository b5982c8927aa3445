/* The states and dump commands, and pj_dump's rows as an input. */
#include "tests/support/paje.h"

static const char *const body = "10 0 a S work\n10 4 a S wait\n10 6 a S work\n10 1 b S work\n"
                                "11 2 b S \"a,b\"\n12 3 b S\n14 1 a V 16777217\n17 2 a E tick\n"
                                "18 1 0 L m a k\n19 2 0 L m b k\n7 7 P a\n7 9 P b\n";

static const char *const rows =
    "State, CPU0, Worker State, 1.000000, 1.000000, 0.000000, 0.000000, gemm\n"
    "State, CPU0, Worker State, 1.000000, 3.500000, 2.500001, 0.000000, gemm\n"
    "State, CPU0, Worker State, 3.500000, 4.000000, 0.500000, 0.000000, Sl\n"
    "State, T0, Thread State, 2.000000, 6.000000, 4.000000, 0.000000, Overhead\n"
    "State, T0, Thread State, 3.000000, 4.000000, 1.000000, 0.000000, Overhead\n";

static void test_range_and_names(void) {
    test_write_paje("t.trace", body);
    g_autoptr(TestTable) all = test_cli_table("states", "-n", "All", "t.trace");
    test_assert_state(all, "work", 3, 13);
    g_assert_cmpfloat(test_number(all, 0, "min"), ==, 1);
    g_assert_cmpfloat(test_number(all, 0, "max"), ==, 8);
    g_assert_cmpfloat_with_epsilon(test_number(all, 0, "mean"), 13.0 / 3, 1e-9);

    g_autoptr(TestTable) clipped = test_cli_table("states", "-r", "3.5:6", "t.trace");
    test_assert_state(clipped, "work", 3, 3);
    test_assert_state(clipped, "wait", 1, 2);
    g_assert_cmpuint(clipped->n_rows, ==, 2);

    g_autoptr(TestTable) one =
        test_take_table(test_warned(test_cli("states", "-n", "wait,Work", "t.trace"), "“Work”"));
    g_assert_cmpuint(one->n_rows, ==, 1);

    g_autoptr(TestTable) split = test_cli_table("states", "--by=worker", "-n", "work", "t.trace");
    g_assert_cmpfloat(test_number(split, test_find_row(split, "worker", "alpha"), "total"), ==, 5);
    g_assert_cmpfloat(test_number(split, test_find_row(split, "worker", "beta"), "total"), ==, 8);
}

static void test_several_runs(void) {
    test_write_paje("one.trace", body);
    test_write_paje("two.trace", "10 0 a S work\n10 2 a S sync\n7 3 P a\n");
    g_autoptr(TestTable) table =
        test_cli_table("states", "--table", "side-by-side", "one.trace", "two.trace");
    guint row = test_find_row(table, "state", "work");
    g_assert_cmpfloat(test_number(table, row, "total_one.trace"), ==, 13);
    g_assert_cmpfloat(test_number(table, row, "total_two.trace"), ==, 2);
    g_assert_cmpfloat(test_number(table, test_find_row(table, "state", "sync"), "count_one.trace"),
                      ==, 0);

    g_autofree char *printed = test_cli_ok("states", "-v", "--histogram", "work", "one.trace",
                                           "two.trace", "-o", "both.pdf");
    test_assert_contains(printed, "two.trace,State,sync,1,");
    g_autofree char *text = test_pdf_text("both.pdf");
    test_assert_contains_all(text, "Total time (s)", "Duration of work (s)", "two.trace", "sync");
}

static void test_figures(void) {
    test_write_paje("t.trace", body);
    /* Options, what the figure then says, and what it does not. */
    static const char *const cases[][3] = {
        {"--by=worker --top=1", "Other states", "wait"},
        {"--log", "\n0.5\n", "\n0\n"},
        {"-r 50:60 --histogram work", "no states", "wait"},
        {"--lanes 'w*' --theme dark", "13 s", "a,b"},
        {"--by=kind --histogram work", "Duration of work (s)", "alpha"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            test_take_figure(test_shell("\"$CLI\" states %s t.trace -o figure.pdf", cases[i][0]));
        test_assert_contains(text, cases[i][1]);
        g_assert_null(strstr(text, cases[i][2]));
    }
}

static void test_histogram(void) {
    g_autoptr(GString) steps = g_string_new(NULL);
    for (int i = 0; i < 200; i++)
        g_string_append_printf(steps, "10 %d a S x\n", i * i);
    g_autoptr(TestTable) bins = test_cli_table("states", "--histogram=x", "--table=histogram",
                                               test_write_paje("t.trace", steps->str));
    int total = 0;
    for (guint row = 0; row < bins->n_rows; row++) {
        int expected = 0;
        for (int duration = 1; duration < 2 * 199; duration += 2)
            expected += duration >= test_number(bins, row, "from") &&
                        duration <= test_number(bins, row, "to");
        g_assert_cmpfloat(test_number(bins, row, "count"), ==, expected);
        total += expected;
    }
    g_assert_cmpint(total, ==, 199);
}

static void test_dump(void) {
    g_autofree char *dump = test_cli_ok("dump", test_write_paje("t.trace", body));
    test_assert_contains(dump, "Container, 0, 0, 0, 9, 9, 0\n"
                               "Link, 0, Link, 1.000000, 2.000000, 1.000000, m, alpha, beta, k\n");
    test_assert_contains(
        dump, "Event, alpha, Event, 2.000000, tick\n"
              "Variable, alpha, Variable, 1.000000, 7.000000, 6.000000, 16777216.000000\n");
    g_autofree char *exact = test_cli_ok("dump", "--exact", "-r", "6.5:8", "t.trace");
    test_assert_contains(exact, "16777217.000000\n");
    g_assert_null(strstr(exact, "wait"));
    test_assert_fails(test_cli("dump", "t.trace", "-o", "x.png"), 2, "only CSV");

    /* Whatever dump writes, it reads back. */
    g_autofree char *again = test_cli_ok("dump", test_write("rows.csv", dump));
    g_autofree char *expected = test_sorted_lines_dup(dump), *found = test_sorted_lines_dup(again);
    g_assert_cmpstr(found, ==, expected);
}

static void test_rows_under_a_banner(void) {
    g_autofree char *expected = test_cli_ok("dump", test_write("clean.csv", rows));
    g_autofree char *found = test_take_output(
        test_shell("(yes 'module load; done' | head -300; cat clean.csv) | \"$CLI\" dump -"));
    g_assert_cmpstr(found, ==, expected);
}

/* Both tabs count as one the states that StarPU sets twice at one instant. */
static void test_counts_agree(void) {
    const char *run = test_sample("cholesky-dmdas");
    g_autoptr(TestTable) states = test_cli_table("states", run);
    g_autoptr(TestTable) shown = test_cli_table("timeline", "--table", "states", run);
    const char *const columns[] = {"count", "total", "min", "max"};
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        g_assert_cmpstr(
            test_cell(shown, test_find_state(shown, "Worker State", "Overhead"), columns[i]), ==,
            test_cell(states, test_find_state(states, "Worker State", "Overhead"), columns[i]));
}

static void test_commas_in_rows(void) {
    test_write_paje("t.trace", "6 0 c P 0 \"cpu(0,1)\"\n6 0 d P 0 \"node 1, core 0\"\n"
                               "10 1 c S \"map<int, int>::find\"\n10 2 c S \"map<int, int>::add\"\n"
                               "10 1 d S \"loop [0,10)\"\n10 4 d S gemm,nt\n7 9 P d\n");
    g_autoptr(TestRun) direct = test_shell("\"$CLI\" states --by worker - < t.trace");
    g_autoptr(TestRun) through_rows =
        test_shell("\"$CLI\" dump t.trace | grep ^State | \"$CLI\" states --by worker -");
    test_assert_contains(direct->out, "\"node 1, core 0\",\"loop [0,10)\",1,3.0");
    g_assert_cmpstr(through_rows->out, ==, direct->out);
    test_assert_fails(
        test_cli("states", test_write("w.csv", "State, b, S, 1, 2, 1, 0, Wait, send\n")), 0,
        "what follows “Wait”");
}

/* pj_dump prints a container's times with six digits. */
static void test_rows_since_1970(void) {
    g_autoptr(TestTable) lanes = test_cli_table(
        "timeline", test_write("r.csv", "Container, 0, 0, 0, 1.7e+09, 1.7e+09, 0\n"
                                        "Container, 0, Proc, 1.7e+09, 1.7e+09, 10, a\n"
                                        "State, a, S, 1700003001.0, 1700003004.0, 3.0, 0.0, A\n"
                                        "State, a, S, 1700003005.0, 1700003009.0, 4.0, 0.0, B\n"));
    g_assert_cmpfloat(test_number(lanes, 0, "busy_percent"), ==, 70);
}

static void test_namesakes_by_worker(void) {
    test_write_paje("t.trace", "6 0 x P a main\n6 0 y P b main\n6 0 z P b main\n6 0 w P b alpha\n"
                               "10 1 x S A\n10 2 y S A\n10 4 z S A\n10 8 w S A\n7 9 P b\n");
    g_autoptr(TestTable) table = test_cli_table("states", "--by", "worker", "t.trace");
    const char *const workers[] = {"alpha", "beta/main #2", "beta/main", "alpha/main"};
    const double totals[] = {1, 5, 7, 8};
    for (gsize i = 0; i < G_N_ELEMENTS(workers); i++)
        g_assert_cmpfloat(test_number(table, test_find_row(table, "worker", workers[i]), "total"),
                          ==, totals[i]);
    test_assert_fails(test_cli("states", "-r", "50:60", "t.trace"), 0, "outside the trace");
}

static void test_rows(void) {
    test_write("clean.csv", rows);
    const char *const edits[] = {
        "cat",
        "tac",
        "sed 's/, /;/g; s/\\./,/g; s/$/;;\\r/; 1i Exported on Monday'",
        "sed 's/, /\"\\t\"/g; s/.*/\"&\"/; s/State/STATE/'",
        "sed '1i State, Container, Type, Start, End, Duration, Imbrication, Value'",
        "sed 's/$/, mine, 3/'",
        "sed 's/$/,checked/'",
        "awk -F', ' '{print \"value|END|Start|Type|Container\\n\"$8\"|\"$5\"|\"$4\"|\"$3\"|\"$2}'",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(TestTable) table =
            test_take_table(test_shell("%s < clean.csv | \"$CLI\" states -", edits[i]));
        g_assert_cmpstr(test_cell(table, 0, "unit"), ==, "ms");
        test_assert_state(table, "gemm", 1, 2.5);
        test_assert_state(table, "Sleeping", 1, 0.5);
        test_assert_state(table, "Overhead", 2, 5);
    }
    g_autoptr(TestTable) tasks =
        test_take_table(test_shell("sed '2s/$/, 4096, M, ff, 0, 27, 5, 2, 0.5, 4, 0, 6, -1, -1/' "
                                   "clean.csv | \"$CLI\" tasks --each -"));
    g_assert_cmpstr(test_cell(tasks, 0, "job"), ==, "27");
    g_assert_cmpstr(test_cell(tasks, 0, "iteration"), ==, "6");

    g_autoptr(TestRun) cut =
        test_warned(test_shell("head -c -4 clean.csv | \"$CLI\" states -"), "cut short");
    test_assert_contains(cut->out, "Overhead,1,4.000000");
}

static void test_compat(void) {
    test_write("a.csv", rows);
    test_write("sub/b.csv", "State, x, T, 5.0, 100005.0, 100000.0, 0.0, I\n"
                            "State, y, T, 5.0, 5.00001, 0.00001, 0.0, gemm\n");
    g_autofree char *both = test_cli_ok("states", "--starpu-compat", "a.csv", "sub/b.csv");
    g_assert_cmpstr(both, ==,
                    "\"Value\", \"Events_a.csv\", \"Duration_a.csv\", \"Events_sub/b.csv\", "
                    "\"Duration_sub/b.csv\"\n\"Initializing\", 0, 0, 1, 1e+05\n"
                    "\"Overhead\", 2, 5, 0, 0\n\"Sleeping\", 1, 0.5, 0, 0\n"
                    "\"gemm\", 2, 2.500001, 1, 1e-05\n");
    g_autofree char *shifted = test_cli_ok("states", "--starpu-compat", "-n", "Overhead", "-r",
                                           "1:2", "sub/b.csv", "a.csv");
    g_assert_cmpstr(shifted, ==,
                    "\"Value\", \"Events_a.csv\", \"Duration_a.csv\"\n\"Overhead\", 1, 1\n");
    g_autofree char *listed = test_cli_ok("states", "--starpu-compat", "-n", "All,gemm", "a.csv");
    g_assert_null(strstr(listed, "Overhead"));
    test_assert_fails(test_cli("states", "--starpu-compat", "-r", "-1:5", "a.csv"), 1, "is empty");
    test_assert_fails(test_cli("states", "--starpu-compat", "--by=rank", "a.csv"), 2, "only");

    test_write_starpu_paje("s.trace", "10 1 w0 WS k\n20 1 w0 WS k 8 1 9 0 0 -1\n7 3 T t0\n");
    g_autofree char *twice = test_cli_ok("states", "--starpu-compat", "s.trace");
    test_assert_contains(twice, "\"k\", 2, 2\n");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/states/range-and-names", test_range_and_names);
    g_test_add_func("/states/several-runs", test_several_runs);
    g_test_add_func("/states/figures", test_figures);
    g_test_add_func("/states/histogram", test_histogram);
    g_test_add_func("/states/dump", test_dump);
    g_test_add_func("/states/rows-under-a-banner", test_rows_under_a_banner);
    g_test_add_func("/states/counts-agree", test_counts_agree);
    g_test_add_func("/states/commas-in-rows", test_commas_in_rows);
    g_test_add_func("/states/rows-since-1970", test_rows_since_1970);
    g_test_add_func("/states/namesakes-by-worker", test_namesakes_by_worker);
    g_test_add_func("/states/rows", test_rows);
    g_test_add_func("/states/compat", test_compat);
    return g_test_run();
}
