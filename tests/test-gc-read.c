/* Reading GC logs as they arrive: prefixed, mixed, cut, rotated and restarted. */
#include "tests/support.h"

static const char *fixture(const char *name) {
    g_autofree char *relative = g_strconcat("gc/", name, NULL);
    return test_fixture(relative);
}

static void assert_same_cells(const TestTable *actual, guint row, const TestTable *expected,
                              guint expected_row, const char *const *columns) {
    for (; *columns; columns++)
        g_assert_cmpstr(test_cell(actual, row, *columns), ==,
                        test_cell(expected, expected_row, *columns));
}

static guint count_rows(const TestTable *table, const char *log) {
    guint count = 0;
    for (guint row = 0; row < table->n_rows; row++)
        count += g_str_equal(test_cell(table, row, "log"), log);
    return count;
}

static void test_fixtures(void) {
    static const char *const columns[] = {"pause_count", "total_pause_ms", "max_pause_ms",
                                          "stall_ms", NULL};
    g_autoptr(TestTable) expected = test_table_read(fixture("expected.csv"));
    for (guint row = 0; row < expected->n_rows; row++) {
        const char *log = test_cell(expected, row, "log");
        const char *stream = test_cell(expected, row, "stream");
        g_test_message("%s, %s", log, stream);
        g_autoptr(TestTable) table = test_cli_table("pauses", fixture(log));
        g_assert_cmpuint(table->n_rows, ==, count_rows(expected, log));
        assert_same_cells(table, test_find_row(table, "stream", stream), expected, row, columns);

        g_autoptr(TestTable) each =
            test_cli_table("pauses", "--each", "--stream", stream, fixture(log));
        g_assert_cmpstr(each->n_rows ? test_cell(each, each->n_rows - 1, "end_ms") : "", ==,
                        test_cell(expected, row, "end_ms"));
    }
}

static void test_corpus_logs(void) {
    static const char *const columns[] = {"default", "pause_count", "total_pause_ms",
                                          "max_pause_ms", NULL};
    const char *summary = test_corpus("gc/expected/summary.csv");
    if (!summary)
        return;
    g_autoptr(TestTable) expected = test_table_read(summary);
    for (guint row = 0; row < expected->n_rows; row++) {
        const char *log = test_cell(expected, row, "log"), *path = test_corpus("gc/%s", log);
        const char *stream = test_cell(expected, row, "stream");
        g_autoptr(TestTable) table = test_cli_table("pauses", path);
        g_assert_cmpuint(table->n_rows, ==, count_rows(expected, log));
        assert_same_cells(table, test_find_row(table, "stream", stream), expected, row, columns);

        const char *curve = test_cell(expected, row, "bmu_file");
        if (!*curve)
            continue;
        g_autofree char *bytes = test_read(test_corpus("gc/expected/%s", curve));
        g_autofree char *printed =
            g_str_equal(test_cell(expected, row, "default"), "yes")
                ? test_take_output(test_cli_argv((const char *const[]){"bmu", NULL}, path))
                : test_cli_ok("bmu", "--stream", stream, path);
        g_assert_cmpstr(printed, ==, bytes);
    }
}

/* Cut in three and given in any order, with or without a journal's prefix, a log is the same. */
static void test_corpus_rotated(void) {
    const char *summary = test_corpus("gc/expected/summary.csv");
    if (!summary)
        return;
    g_autoptr(TestTable) expected = test_table_read(summary);
    for (guint row = 0; row < expected->n_rows; row++) {
        const char *log = test_cell(expected, row, "log");
        if (!g_str_equal(test_cell(expected, row, "default"), "yes") || strstr(log, "overlaps"))
            continue;
        g_test_message("%s", log);
        const char *path = test_corpus("gc/%s", log);
        g_autofree char *bytes =
            test_read(test_corpus("gc/expected/%s", test_cell(expected, row, "bmu_file")));
        g_autofree char *joined = test_take_output(
            test_shell("split -n l/3 '%s' part && \"$CLI\" bmu partab partac partaa", path));
        g_assert_cmpstr(joined, ==, bytes);
        g_autofree char *prefixed = test_take_output(test_shell(
            "sed 's/^/Mar 01 10:00:00 box app[9]: /; s/$/\\r/' '%s' | \"$CLI\" bmu", path));
        g_assert_cmpstr(prefixed, ==, bytes);
    }
}

static void test_corpus_stalls(void) {
    const char *zgc = test_corpus("gc/jvm17-zgc-all.log");
    if (!zgc)
        return;
    g_autoptr(TestTable) table =
        test_cli_table("pauses", zgc, test_corpus("gc/jvm17-shenandoah-all.log"));
    g_assert_cmpstr(test_cell(table, 0, "stall_ms"), ==, "3236.511");
    g_assert_cmpstr(test_cell(table, 1, "stall_ms"), ==, "1335.000");
}

static void cut_g1(const char *lines, const char *name) {
    test_assert_succeeds(test_shell("sed -n %sp '%s' > %s", lines, fixture("g1.log"), name));
}

static void test_rotated_files(void) {
    cut_g1("1,3", "gc.log.0");
    cut_g1("4,7", "gc.log.1");
    cut_g1("8", "gc.log");
    g_autofree char *whole = test_cli_ok("bmu", fixture("g1.log"));
    g_autofree char *joined = test_cli_ok("bmu", "gc.log", "gc.log.0", "gc.log.1");
    g_assert_cmpstr(joined, ==, whole);

    /* The time of a missing file is not free of pauses, and a second run is not a sequel. */
    g_autoptr(TestTable) gap = test_cli_table("pauses", "gc.log.0", "gc.log");
    g_assert_cmpuint(gap->n_rows, ==, 2);
    g_autofree char *apart = test_cli_ok("bmu", "gc.log.0", fixture("g1.log"));
    test_assert_contains(apart, "utilization, log\n200.0, 0.8475, gc.log.0\n");
    test_assert_contains(apart, "\n1000.0, 0.86325, g1.log\n");
}

/* The file in the middle holds the end of one process and the start of the next. */
static void test_restart_between_rotations(void) {
    test_assert_succeeds(
        test_shell("cat '%s' '%s' | split -l 6 - two", fixture("g1.log"), fixture("g1.log")));
    g_autoptr(TestTable) table = test_cli_table("pauses", "twoaa", "twoab", "twoac");
    g_assert_cmpuint(table->n_rows, ==, 2);
    for (guint row = 0; row < table->n_rows; row++)
        g_assert_cmpstr(test_cell(table, row, "total_pause_ms"), ==, "136.750");
}

static void test_later_process_is_no_sequel(void) {
    test_write("a.log", "0.100: [GC [PSYoungGen: 512K->64K(600K)] 512K->64K(900K), 0.001 secs]\n"
                        "0.900: [GC [PSYoungGen: 512K->64K(600K)] 600K->64K(900K), 0.001 secs]\n");
    test_write("b.log", "1.000: [GC [PSYoungGen: 512K->64K(600K)] 512K->64K(900K), 0.001 secs]\n");
    g_autoptr(TestTable) table = test_cli_table("pauses", "a.log", "b.log");
    g_assert_cmpuint(table->n_rows, ==, 2);
}

static void assert_warns(const char *command, const char *path, const char *warning) {
    TestRun *run = test_cli(command, path);
    test_run_free(warning ? test_warned(run, warning) : test_quiet(run));
}

static void test_warnings(void) {
    assert_warns("bmu", fixture("program-output.log"), NULL);
    assert_warns("bmu", fixture("jvm7-cms.log"), NULL);
    assert_warns("bmu", fixture("cut-start.log"), "its first 179.500 ms are unknown");
    assert_warns("bmu", fixture("restart.log"), "gc, gc#2");
    assert_warns("bmu", fixture("zgc-generational.log"), "stalled threads for 80 ms");
    assert_warns("pauses", fixture("shenandoah-plain.log"), "could not have recorded");
    assert_warns("pauses", fixture("zgc-no-pauses.log"), "-Xlog:gc*");
    g_autofree char *header = test_cli_ok("bmu", fixture("zgc-no-pauses.log"));
    g_assert_cmpstr(header, ==, "# window_size_ms, bounded_mutator_utilization\n");
    test_assert_fails(test_cli("bmu", fixture("undecorated.log")), 1, "no time stamps");

    /* Throughput counts only the time that the log covers. */
    g_autoptr(TestTable) table = test_cli_table("pauses", fixture("cut-start.log"));
    g_assert_cmpfloat_with_epsilon(test_number(table, 0, "throughput_percent"),
                                   100 * (1 - 126.75 / 820.5), 1e-3);
}

static void test_cut_off(void) {
    g_autofree char *text = test_read(fixture("g1.log"));
    gsize length = strlen(text);
    assert_warns("pauses", test_write_bytes("whole.log", text, length - 1), NULL);
    assert_warns("pauses", test_write_bytes("cut.log", text, length - 6), "cut.log:8:");
    g_autoptr(TestTable) table = test_cli_table("pauses", "cut.log");
    g_assert_cmpstr(test_cell(table, 0, "total_pause_ms"), ==, "36.750");

    test_write("open.log", "1.000: [GC [ParNew: 8K->1K(9K), 0.009 secs]\n"
                           "2.000: [GC 8K->3K(29K), 0.002 secs]\n");
    assert_warns("pauses", "open.log", "open.log:1: a pause is left out");
}

/* Wherever a cut falls in the first record, the later ones are one stream with a clock. */
static void test_cut_anywhere(void) {
    static const char *const logs[] = {"all-decorators.log", "g1.log", "jvm8-g1-dates-commas.log"};
    for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autofree char *text = test_read(fixture(logs[i]));
        const char *record = g_str_has_prefix(text, "[") ? strchr(text, '\n') + 1 : text;
        guint n_later = record == text ? 3 : 4;
        for (const char *cut = record + 1; cut < strchr(record, '\n'); cut += 5) {
            g_autoptr(TestTable) table = test_cli_table("pauses", test_write("tail.log", cut));
            g_test_message("%.40s", cut);
            g_assert_cmpuint(table->n_rows, ==, 1);
            g_assert_cmpfloat(test_number(table, 0, "pause_count"), >=, n_later);
            g_assert_cmpfloat(test_number(table, 0, "throughput_percent"), >, 80);
        }
    }
}

static void test_late_first_line(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 300000)
        g_string_append(text, "starting yet another service\n");
    test_assert_fails(test_cli("bmu", test_write("chatter.log", text->str)), 1, "chatter.log");
    g_autofree char *log = test_read(fixture("g1.log"));
    g_autoptr(TestTable) table =
        test_cli_table("pauses", test_write("late.log", g_string_append(text, log)->str));
    g_assert_cmpstr(test_cell(table, 0, "pause_count"), ==, "5");

    memset(text->str, 0, text->len - strlen(log));
    g_autoptr(TestTable) holed =
        test_cli_table("pauses", test_write_bytes("hole.log", text->str, text->len));
    g_assert_cmpstr(test_cell(holed, 0, "pause_count"), ==, "5");
}

static void test_kinds_and_sizes(void) {
    static const struct {
        const char *log, *table, *row;
    } cases[] = {
        {"g1.log", "each", "20.500,Young (Concurrent Start),G1 Evacuation Pause\n"},
        {"g1.log", "each", "100.000,Full,System.gc()\n"},
        {"zgc-generational.log", "each", "0.020,Young Mark Start,Allocation Stall\n"},
        {"zgc-generational.log", "each", "0.030,Old Mark End,Warmup\n"},
        {"jvm7-cms.log", "each", "1.000,Initial Mark,\n"},
        {"jvm7-cms.log", "each", "4.000,Remark,\n"},
        {"jvm7-cms.log", "each", "200.000,Full,\n"},
        {"node-workers.log", "each",
         "Mark-Compact (reduce),finalize incremental marking via task\n"},
        {"go-restart.log", "each", "104.200,104.250,0.050,Mark termination,forced\n"},
        {"dart-namesakes.log", "each", "500.000,503.000,3.000,Scavenge,new space\n"},
        {"jvm7-cms.log", "heap", "1010.000,8.000,3.000,29.000,8.000,1.000,0.000,2.000\n"},
        {"jvm11-cms.log", "heap", "210.000,8.000,3.000,29.000,8.000,1.000,0.000,2.000\n"},
        {"jvm8-g1-dates-commas.log", "heap", "6.000,2.000,48.000,6.000,1.000,0.000,1.000\n"},
        {"dart-old-layouts.log", "heap", "252.000,3.000,2.500,7.000,2.000,0.500,1.000,2.000\n"},
        {"jvm8-shenandoah-pacing.log", "stalls", "220.000,420.000,80.000,Pacing\n"},
        {"shenandoah-pacing.log", "stalls", "0.000,200.000,120.000,Pacing\n"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *out =
            test_cli_ok("pauses", fixture(cases[i].log), "--table", cases[i].table);
        test_assert_contains(out, cases[i].row);
    }
}

static void test_decimal_commas(void) {
    const char *const logs[] = {
        test_sample("dart.log"),           test_sample("g1.log"),
        test_sample("shenandoah.log"),     test_fixture("gc/dart-old-layouts.log"),
        test_fixture("gc/jvm7-cms.log"),   test_fixture("gc/node-workers.log"),
        test_fixture("gc/node-pairs.log"), test_fixture("gc/go-restart.log"),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autofree char *points = test_take_output(test_shell("\"$CLI\" pauses - < '%s'", logs[i]));
        g_autofree char *commas = test_take_output(
            test_shell("sed -E 's/([0-9])[.]([0-9])/\\1,\\2/g' '%s' | \"$CLI\" pauses -", logs[i]));
        g_assert_cmpstr(commas, ==, points);
    }
}

static void test_dart_row_widths(void) {
    static const char *const edits[] = {
        "s/),/), 7,/",                     /* a field too many */
        "s/), *[0-9]*,/),/",               /* one too few */
        "s/, */,/g; s/[.]/,/g; s/,]/, ]/", /* decimal commas, and no space to tell them by */
    };
    g_autoptr(TestTable) whole =
        test_cli_table("pauses", "--stream", "main", test_sample("dart.log"));
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(TestRun) run =
            test_shell("sed '/^. main .*), *5,/{%s}' '%s' | \"$CLI\" pauses --stream main -",
                       edits[i], test_sample("dart.log"));
        g_autoptr(TestTable) table = test_table_parse(run->out);
        test_assert_contains(run->err, "a pause is left out");
        g_assert_cmpfloat(test_number(table, 0, "pause_count"), ==,
                          test_number(whole, 0, "pause_count") - 1);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/gc/read/fixtures", test_fixtures);
    g_test_add_func("/gc/read/rotated-files", test_rotated_files);
    g_test_add_func("/gc/read/restart-between-rotations", test_restart_between_rotations);
    g_test_add_func("/gc/read/later-process", test_later_process_is_no_sequel);
    g_test_add_func("/gc/read/warnings", test_warnings);
    g_test_add_func("/gc/read/cut-off", test_cut_off);
    g_test_add_func("/gc/read/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/gc/read/late-first-line", test_late_first_line);
    g_test_add_func("/gc/read/kinds-and-sizes", test_kinds_and_sizes);
    g_test_add_func("/gc/read/corpus", test_corpus_logs);
    g_test_add_func("/gc/read/corpus-stalls", test_corpus_stalls);
    g_test_add_func("/gc/read/corpus-rotated", test_corpus_rotated);
    g_test_add_func("/gc/read/decimal-commas", test_decimal_commas);
    g_test_add_func("/gc/read/dart-row-widths", test_dart_row_widths);
    return g_test_run();
}
