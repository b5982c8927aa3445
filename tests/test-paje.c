/* The Paje reader, on traces as other producers and people write them. */
#include "tests/support/paje.h"

static TestTable *states_of(const char *body) {
    return test_cli_table("states", test_write_paje("t.trace", body));
}

/* Asserts that the trace is read with this warning, or with none for NULL; returns its dump. */
static char *dump_of(const char *body, const char *warning) {
    TestRun *run = test_cli("dump", "-l", "1", test_write_paje("t.trace", body));
    return test_take_output(warning ? test_warned(run, warning) : test_quiet(run));
}

static void assert_dump_has(const char *body, const char *warning, const char *rows) {
    g_autofree char *dump = dump_of(body, warning);
    test_assert_contains(dump, rows);
}

/* A definition has no time, and is the first line that a reader meets. */
static void test_untimed_first_line(void) {
    const char *trace =
        "%EventDef PajeDefineContainerType 0\n% Name string\n% Type string\n%EndEventDef\n"
        "%EventDef PajeCreateContainer 1\n% Time date\n% Name string\n% Type string\n% Container "
        "string\n%EndEventDef\n"
        "0 Host 0\n1 2,5 a Host 0\n";
    g_autofree char *dump = test_cli_ok("dump", "-l", "1", test_write("t.trace", trace));
    test_assert_contains(dump, "Container, 0, Host, 2.5, 2.5, 0, a");
}

static void test_nesting(void) {
    assert_dump_has("10 1 a S x\n11 2 a S y\n11 3 a S z\n12 4 a S\n10 5 a S y\n11 6 a S z\n"
                    "13 7 a S\n11 8 a S z\n17 9 b E end\n",
                    NULL,
                    "State, alpha, State, 1.0, 5.0, 4.0, 0.0, x\n"
                    "State, alpha, State, 2.0, 5.0, 3.0, 1.0, y\n"
                    "State, alpha, State, 3.0, 4.0, 1.0, 2.0, z\n"
                    "State, alpha, State, 5.0, 7.0, 2.0, 0.0, y\n"
                    "State, alpha, State, 6.0, 7.0, 1.0, 1.0, z\n"
                    "State, alpha, State, 8.0, 9.0, 1.0, 0.0, z\n");
}

static void test_spellings(void) {
    g_autoptr(TestTable) table =
        states_of("5 r S \"long run\" \"1 0 0\"\n"
                  "10 1e0 a S r\n  10\t\t2.  alpha   State \"long run\"  # a comment\r\n\n"
                  "# 10 2.5 a S never\n10 +30E-1 \"a\" S été\n10 .4e1 a S \"\"\n10 5 a S #1\n"
                  "7 6.0000000004 P alpha\n");
    test_assert_state(table, "long run", 2, 2);
    test_assert_state(table, "été", 1, 1);
    test_assert_state(table, "", 1, 1);
    test_assert_state(table, "#1", 1, 1);
    g_assert_cmpuint(table->n_rows, ==, 4);
}

static void test_own_header(void) {
    test_write("old.trace",
               "\xef\xbb\xbf$ cat old.trace\n"
               "% eventdef pajedefinecontainertype C\n% Name string\n% ContainerType string\n"
               "%EndEventDef\n%EventDef PajeDefineStateType 2000\n% Name string\n"
               "% ContainerType string\n%EndEventDef\n%EventDef PajeCreateContainer 7\n"
               "% Name string\n% Type string\n% Container string\n% Time date\n%EndEventDef\n"
               "%EventDef PajeSetState 1\n% Value string\n% Time date\n% Type string\n"
               "% Container string\n% Extra int\n%EndEventDef\n"
               "C Rank 0\n2000 Phase Rank\n7 r0 Rank 0 0\n1 solve 1 Phase r0 9\n1 io 3 Phase r0\n"
               "%EventDef PajeSetState 1\n% Time date\n% Container string\n% Type string\n"
               "% Value string\n%EndEventDef\n1 7 r0 Phase solve\n1 8 r0 Phase io\n");
    g_autoptr(TestTable) table = test_cli_table("states", "old.trace");
    test_assert_state(table, "solve", 2, 3);
    test_assert_state(table, "io", 2, 4);
    g_assert_cmpstr(test_cell(table, 0, "unit"), ==, "s");
}

static void test_unsorted(void) {
    g_autofree char *sorted = dump_of("6 0 c P a gamma\n10 1 c S x\n11 2 c S y\n12 3 c S\n"
                                      "14 1 a V 5\n15 2 a V 2\n16 3 a V 1\n18 1 0 L m a k\n"
                                      "19 2 0 L m c k\n7 4 P c\n17 5 a E e\n",
                                      NULL);
    g_autofree char *reversed = dump_of("17 5 a E e\n7 4 P c\n19 2 0 L m c k\n18 1 0 L m a k\n"
                                        "16 3 a V 1\n15 2 a V 2\n14 1 a V 5\n12 3 c S\n"
                                        "11 2 c S y\n10 1 c S x\n6 0 c P a gamma\n",
                                        NULL);
    g_assert_cmpstr(reversed, ==, sorted);
    test_assert_contains(sorted, "Container, alpha, Process, 0, 4, 4, gamma\n");
    test_assert_contains(sorted, "Variable, alpha, Variable, 3.0, 5.0, 2.0, 6.0\n");
    g_autofree char *piped = test_take_output(test_shell("cat t.trace | \"$CLI\" dump -l 1 -"));
    g_assert_cmpstr(piped, ==, sorted);
}

static void test_decimal_commas(void) {
    g_autofree char *points = dump_of("10 0.5 a S x,y\n14 1.5 a V 2.5\n7 3.0 P a\n", NULL);
    g_autofree char *commas = dump_of("10 0,5 a S x,y\n14 1,5 a V 2,5\n7 3,0 P a\n", NULL);
    g_assert_cmpstr(commas, ==, points);
}

static void test_rows_as_printed(void) {
    test_write("rows.csv", "Event, Container, Variable, Value, Start, Value\n"
                           "State, Container, Type, Start, End, Duration, Imbrication, Value\n"
                           "Event, a, Mark, 0.5, tick\n"
                           "State, a, Call, 0, 1, 1, 0, main\n"
                           "State, a, Call, 1, 3, 2, 0, sort<int, less>(a, b)\n"
                           "State, a, Call, 3, 6, 3, 0, a<b, 4096\n");
    g_autoptr(TestRun) run = test_quiet(test_cli("dump", "-l", "1", "rows.csv"));
    test_assert_contains(run->out, "Event, a, Mark, 0.5, tick\n");
    g_autoptr(TestTable) table = test_cli_table("states", "rows.csv");
    test_assert_state(table, "sort<int, less>(a, b)", 1, 2);
    test_assert_state(table, "a<b", 1, 3);
}

static void test_containers(void) {
    assert_dump_has("7 2 P a\n6 1 a P 0 again\n10 1 a S x\n", "created again before its end",
                    "State, again, State, 1.0, 2.0, 1.0, 0.0, x\n");
    assert_dump_has("6 1 c P a child\n10 1 c S x\n7 2 P a\n10 3 c S late\n", "after that container",
                    "State, child, State, 1.0, 2.0, 1.0, 0.0, x\n");
    assert_dump_has("10 1 a S x\n10 5 a S late\n7 2 P a\n", "after that container",
                    "State, alpha, State, 1.0, 2.0, 1.0, 0.0, x\n");
    assert_dump_has("10 1 ghost S x\n10 2 a S y\n", "“ghost” is used but never created",
                    "State, ghost, State, 1.0, 2.0, 1.0, 0.0, x\n");
    assert_dump_has("7 1 P a\n6 2 a P 0 again\n10 2 a S x\n10 3 b S y\n", NULL,
                    "State, again, State, 2.0, 3.0, 1.0, 0.0, x\n");
    assert_dump_has("6 0 0 P 0 zero\n6 0 1 P 0 one\n", NULL, "Container, 0, Process, 0, 0, 0, one");
    assert_dump_has("6 0 c P d one\n6 0 d P c two\n", NULL, ", two\n");

    g_autoptr(TestTable) namesakes =
        states_of("6 0 c P 0 alpha\n10 0 a S x\n10 1 c S x\n7 4 P b\n");
    test_assert_state(namesakes, "x", 2, 7);
}

static void test_links(void) {
    assert_dump_has("18 2 0 L m a k\n19 1 0 L m b k\n18 3 0 L n b k\n19 4 0 L n a k\n", NULL,
                    "Link, 0, Link, 2.0, 1.0, -1.0, m, alpha, beta, k\n"
                    "Link, 0, Link, 3.0, 4.0, 1.0, n, beta, alpha, k\n");
    assert_dump_has("18 1 0 L m a k\n18 2 0 L m a k\n19 3 0 L m b k\n19 4 0 L m b j\n",
                    "only one end (2 times)",
                    "0\nLink, 0, Link, 1.0, 3.0, 2.0, m, alpha, beta, k\nC");
    assert_dump_has(
        "18 1 0 L m a k\n18 2 0 L n b k\n18 3 0 L o a k\n19 5 0 L m b k\n19 7 0 L m a k\n"
        "19 9 0 L m b k\n19 11 0 L p a k\n19 13 0 L q b k\n18 10 0 L p b k\n18 12 0 L q a k\n",
        NULL,
        "Link, 0, Link, 1.0, 5.0, 4.0, m, alpha, beta, k\n"
        "Link, 0, Link, 2.0, 7.0, 5.0, n, beta, alpha, k\n"
        "Link, 0, Link, 3.0, 9.0, 6.0, o, alpha, beta, k\n"
        "Link, 0, Link, 10.0, 11.0, 1.0, p, beta, alpha, k\n"
        "Link, 0, Link, 12.0, 13.0, 1.0, q, alpha, beta, k\n");
}

static void test_damage(void) {
    const char *row = "State, alpha, State, 1.0, 3.0, 2.0, 0.0, work\n";
    static const char *const cases[][2] = {
        {"12 0 a S\n", "no state is open"},       {"99 2 a S x\n", "a %EventDef defines"},
        {"10 soon a S x\n", "expected a time"},   {"10 nan a S x\n", "expected a time"},
        {"10 1e300 a S x\n", "expected a time"},  {"10 2 a\n", "every field"},
        {"10 2 a S \"open\n", "a closing quote"}, {"14 2 a V much\n", "expected a number"},
        {"14 2 a V inf\n", "not finite"},         {"10 2 b New x\n", "without a definition"},
        {"6 2 a P 0 alpha\n", "created twice"},   {"10 2 b S two words\n", "no quotes"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body = g_strconcat("10 1 a S work\n", cases[i][0], "12 3 a S\n", NULL);
        assert_dump_has(body, cases[i][1], row);
    }
}

static void test_cut(void) {
    const char *whole = "10 1 a S work\n10 3 a S rest\n10 9 a S work";
    for (gsize length = strlen("10 1 a S work\n10 3 a S rest\n1"); whole[length]; length++) {
        g_autofree char *body = g_strndup(whole, length);
        assert_dump_has(body, "cut short", "3.0, 3.0, 0.0, 0.0, rest\n");
    }
    assert_dump_has(whole, NULL, "9.0, 9.0, 0.0, 0.0, work\n");
}

static void test_refusals(void) {
    test_write("bad.trace", "%EventDef PajeSetState 1\n% Time date\n%EndEventDef\n");
    test_assert_fails(test_cli("states", "bad.trace"), 1, "bad.trace:3: expected a field named");
    g_autofree char *header = test_paje_header_dup();
    test_assert_fails(test_cli("states", test_write("bad.trace", header)), 1, "ends before");
    test_assert_fails(test_cli("states", test_write_paje("bad.trace", "x\ny\nz\n")), 1,
                      "found “x”");

    test_write("bad.trace", "%EventDef PajeTraceFile 1\n%EndEventDef\n");
    test_assert_fails(
        test_shell("(cat bad.trace; head -c 17000000 /dev/zero | tr '\\0' x) | \"$CLI\" states -"),
        1, ":3: past the limit");

    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i <= 10000; i++)
        g_string_append(deep, "11 1 a S x\n");
    test_assert_fails(test_cli("states", test_write_paje("bad.trace", deep->str)), 1, "nesting");
}

static void test_extreme_times(void) {
    g_autoptr(TestTable) fine = states_of("10 1700000000.000000001 a S x\n"
                                          "10 1700000000.000000004 a S y\n");
    test_assert_state(fine, "x", 1, 3e-9);
    g_autoptr(TestTable) coarse =
        states_of("10 5 a S x\n10 2 a S w\n10 1700000000000000000 a S y\n10 -7 b S z\n12 1 b S\n");
    test_assert_state(coarse, "w", 1, 3);
    test_assert_state(coarse, "x", 1, 1700000000000000000.0);
    test_assert_state(coarse, "z", 1, 8);
}

static void test_starpu_tasks(void) {
    test_write_starpu_paje("s.trace",
                           "17 0.5 p pu 7\n17 0.75 p prog_event start_profiling\n10 0 w0 WS Sl\n"
                           "5 my task WS my task \"1 0 0\"\n10 1 w0 WS \"my task\"\n"
                           "20 1 w0 WS \"my task\" 4096 00ff 7 18446744073709551613 2.5 3\n"
                           "10 2 w0 WS B\n10 2 w0 WS B\n10 3 w0 WS B\n20 3 w0 WS B 8 1 9 0 0 -1\n"
                           "10 5 w0 WS B\n17 5.5 p prog_event stop_profiling\n7 6 T t0\n");
    g_autoptr(TestTable) states = test_cli_table("states", "s.trace");
    g_assert_cmpstr(test_cell(states, 0, "unit"), ==, "ms");
    test_assert_state(states, "my task", 1, 1);
    test_assert_state(states, "B", 1, 2);
    test_assert_state(states, "Overhead", 2, 2);
    test_assert_state(states, "Sleeping", 1, 1);
    g_autoptr(TestTable) profiled = test_cli_table("states", "-r", "profiled", "s.trace");
    test_assert_state(profiled, "Sleeping", 1, 0.25);
    test_assert_state(profiled, "Overhead", 2, 1.5);

    g_autoptr(TestTable) tasks = test_cli_table("tasks", "--each", "s.trace");
    g_assert_cmpuint(tasks->n_rows, ==, 2);
    guint row = test_find_row(tasks, "task", "my task");
    g_assert_cmpstr(test_cell(tasks, row, "job"), ==, "7");
    g_assert_cmpfloat(test_number(tasks, row, "size_bytes"), ==, 4096);
    g_assert_cmpfloat(test_number(tasks, row, "priority"), ==, -3);
    g_assert_cmpfloat(test_number(tasks, row, "ready_ms"), ==, 0.5);
    g_assert_cmpfloat(test_number(tasks, row, "iteration"), ==, 3);
}

static void test_starpu_padded_ranks(void) {
    test_write_starpu_paje("s.trace",
                           "6 0 03_mpict MPICt p 03_mpict\n6 0 11_mpict MPICt p 11_mpict\n"
                           "18 1 0 MPIL 512 3_mpict k\n19 2 0 MPIL 512 11_mpict k\n");
    g_autoptr(TestTable) table = test_cli_table("messages", "s.trace");
    g_assert_cmpstr(test_cell(table, 0, "source"), ==, "3");
    g_assert_cmpstr(test_cell(table, 0, "destination"), ==, "11");
    g_assert_cmpstr(test_cell(table, 0, "bytes"), ==, "512");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/paje/untimed-first-line", test_untimed_first_line);
    g_test_add_func("/paje/nesting", test_nesting);
    g_test_add_func("/paje/spellings", test_spellings);
    g_test_add_func("/paje/own-header", test_own_header);
    g_test_add_func("/paje/unsorted", test_unsorted);
    g_test_add_func("/paje/decimal-commas", test_decimal_commas);
    g_test_add_func("/paje/rows-as-printed", test_rows_as_printed);
    g_test_add_func("/paje/containers", test_containers);
    g_test_add_func("/paje/links", test_links);
    g_test_add_func("/paje/damage", test_damage);
    g_test_add_func("/paje/cut", test_cut);
    g_test_add_func("/paje/refusals", test_refusals);
    g_test_add_func("/paje/extreme-times", test_extreme_times);
    g_test_add_func("/paje/starpu-tasks", test_starpu_tasks);
    g_test_add_func("/paje/starpu-padded-ranks", test_starpu_padded_ranks);
    return g_test_run();
}
