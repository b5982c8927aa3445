/* Usage logs as spreadsheets, other locales and other clocks leave them. */
#include "tests/support.h"

#define SERIES "time_s,cpu_percent,gpu_percent\n0.000,98.00,\n1.000,97.00,\n2.000,96.00,\n"

static void assert_series(const char *faststat, const char *kvsp, const char *expected) {
    g_autofree char *out =
        test_cli_ok("usage", test_write("f.log", faststat), test_write("k.log", kvsp));
    g_assert_cmpstr(out, ==, expected);
}

/* Four samples a second apart, and cycles that start at the second and the fourth. */
static void assert_stamps(const char *const samples[4], const char *start, const char *end) {
    g_autofree char *faststat = g_strdup_printf("time;cpu.idle\n%s;1\n%s;2\n%s;3\n%s;4\n",
                                                samples[0], samples[1], samples[2], samples[3]);
    g_autofree char *kvsp = g_strdup_printf("%s;start;1\n%s;start;2\n", start, end);
    assert_series(faststat, kvsp, SERIES);
}

static void test_date_spellings(void) {
    static const char *const spellings[] = {
        "2020-05-25t14:03:1#z",          "2020-05-25 14:03:1# CEST",
        "2020-05-25 14:03:1# UTC+2",     "2020-05-25 14:03:1# +0900 JST",
        "Mon May 25 14:03:1# UTC 2020",  "Mon 25 May 2020 02:03:1# PM CEST",
        "Monday, May 25, 2020 14:03:1#", "25/May/2020:14:03:1# +0000",
        "14:03:1# 25/05/2020",           "5/25/20, 2:03:1#\u202fPM",
        "25/05/2020 2:03:1# p.m.",       "2020年5月25日 14:03:1#",
        "2020. 05. 25. 14:03:1#",        "25 May 20 14:03:1#",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_auto(GStrv) stamps = g_new0(char *, 5);
        for (int s = 0; s < 4; s++)
            stamps[s] = g_strdelimit(g_strdup(spellings[i]), "#", (char)('0' + s));
        assert_stamps((const char *const *)stamps, "2020-05-25 14:03:11", "2020-05-25 14:03:13");
    }
}

static void test_unknown_dates(void) {
    test_assert_fails(test_cli("info", test_write("k.log", "03:10.0,start,1\n03:11.0,end,1\n")), 1,
                      "k.log:1: expected a row such as");
    test_assert_fails(
        test_cli("info", test_write("f.log", "time,cpu.idle\n25 mai 2020 14h03m,1\n")), 1,
        "f.log:2: expected a time");
    test_write("f.log", "time,cpu.idle\n2020-01-02 23:59:59,1\n01/03/2020 00:00:00,1\n");
    test_assert_fails(test_cli("info", "--date-order", "mdy", "f.log"), 1, "another order");
}

static void test_zones(void) {
    const char *const paris[] = {"2020-10-25T02:59:58+02:00", "2020-10-25T02:59:59+02:00",
                                 "2020-10-25T02:00:00+01:00", "2020-10-25T02:00:01+01:00"};
    const char *const utc[] = {"2020-10-25T00:59:58Z", "2020-10-25T00:59:59Z",
                               "2020-10-25T01:00:00Z", "2020-10-25T01:00:01Z"};
    const char *const chatham[] = {"2020-04-05 03:44:58", "2020-04-05 03:44:59",
                                   "2020-04-05 02:45:00", "2020-04-05 02:45:01"};
    assert_stamps(paris, paris[1], paris[3]);
    assert_stamps(paris, utc[1], utc[3]);
    assert_stamps(utc, paris[1], paris[3]);
    assert_stamps(paris, "2020-10-25 02:59:59", "2020-10-25 02:00:01");
    assert_stamps(chatham, chatham[1], chatham[3]);

    /* Where the zone stays the same, an hour without samples is just that. */
    test_write("f.log", "time,cpu.idle\n2020-03-29T01:59:57Z,1\n2020-03-29T01:59:58Z,1\n"
                        "2020-03-29T01:59:59Z,1\n2020-03-29T03:00:00Z,1\n");
    g_autoptr(TestTable) table = test_cli_table("usage", "f.log");
    g_assert_cmpfloat(test_number(table, 3, "time_s"), ==, 3603);
}

#define ROWS                                                                                       \
    "2020-05-25 14:00:00,1\n2020-05-25 14:00:01,2\n2020-05-25 14:00:02,3\n2020-05-25 14:00:03,4\n"
#define CYCLES "2020-05-25 14:00:01,start,1\n2020-05-25 14:00:03,start,2\n"

static void test_headers_and_strays(void) {
    assert_series("time,cpu.user,cpu.temp\n2020-05-25 14:00:01,98.00,60\n"
                  "2020-05-25 14:00:02,97.00,60\n2020-05-25 14:00:03,96.00,60\n",
                  CYCLES, SERIES);
    assert_series("# Timestamp,CPU.idle (%)\n" ROWS, CYCLES, SERIES);
    assert_series("time,cpu.idle\n" ROWS "stopped, as asked, by a signal\n",
                  "Time,Start,Cycle\n" CYCLES "Time,Start,Cycle\nfinished, end\n", SERIES);
    assert_series("\"time,cpu.idle\"\n\"2020-05-25 14:00:01,2\"\n\"2020-05-25 14:00:02,3\"\n"
                  "\"2020-05-25 14:00:03,4\"\n",
                  "\"2020-05-25 14:00:01,start,1\"\n\"2020-05-25 14:00:03,start,2\"\n", SERIES);
}

static void test_other_columns(void) {
    test_write("f.log", ",time,cpu.idle,Load (1 min),note\n0,2020-05-25 14:00:00,1,0.5,cold\n"
                        "1,2020-05-25 14:00:01,250,?,warm\n");
    g_autoptr(TestRun) run = test_cli("usage", "--panel", "load", "f.log");
    g_autoptr(TestTable) table = test_table_parse(run->out);
    g_assert_cmpstr(test_cell(table, 0, "load"), ==, "0.5");
    g_assert_cmpstr(test_cell(table, 1, "load"), ==, "");
    test_assert_contains(run->err, "cpu.idle is a percentage, but one of its values is 250");
    test_assert_fails(test_cli("usage", "--panel", "note", "f.log"), 2, "note");
}

static void test_date_order(void) {
    const char *kvsp = "2020-01-02 23:59:58,start,1\n2020-01-03 00:00:09,start,2\n";
    test_write("k.log", kvsp);
    test_write("f.log", "time,cpu.idle\n01/02/2020 23:59:59,1\n01/03/2020 00:00:01,2\n");
    test_assert_fails(test_cli("usage", "f.log", "k.log"), 1, "f.log:2: this date is ambiguous");
    g_autofree char *out = test_cli_ok("usage", "--date-order", "mdy", "f.log", "k.log");
    g_assert_cmpstr(out, ==, "time_s,cpu_percent,gpu_percent\n1.000,99.00,\n3.000,98.00,\n");
    assert_series("time,cpu.idle\n01/12/2020 23:59:59,1\n01/13/2020 00:00:01,2\n",
                  "2020-01-12 23:59:58,start,1\n2020-01-13 00:00:09,start,2\n", out);
}

static void test_clock_changes(void) {
    static const char *const stamps[][4] = {
        {"2020-12-31 23:59:58", "2020-12-31 23:59:59", "2021-01-01 00:00:00",
         "2021-01-01 00:00:01"},
        {"2020-03-29 01:59:58", "2020-03-29 01:59:59", "2020-03-29 03:00:00",
         "2020-03-29 03:00:01"},
        {"2020-10-25 02:59:58", "2020-10-25 02:59:59", "2020-10-25 02:00:00",
         "2020-10-25 02:00:01"},
    };
    g_setenv("TZ", "America/New_York", TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(stamps); i++) {
        const char *const *at = stamps[i];
        g_autofree char *faststat =
            g_strdup_printf("time,cpu.idle\n%s,1\n%s,2\n%s,3\n%s,4\n", at[0], at[1], at[2], at[3]);
        g_autofree char *kvsp = g_strdup_printf("%s,start,1\n%s,start,2\n", at[1], at[3]);
        g_autofree char *late = g_strdup_printf("%s,start,1\n%s,start,2\n", at[2], at[3]);
        assert_series(faststat, kvsp, SERIES);
        assert_series(faststat, late,
                      "time_s,cpu_percent,gpu_percent\n0.000,97.00,\n1.000,96.00,\n");
    }
    g_unsetenv("TZ");
}

static void test_many_blocks(void) {
    g_autoptr(GString) log = g_string_new("time,cpu.idle\n");
    for (int i = 0; i < 86400; i++)
        g_string_append_printf(log, "2020-05-25 %02d:%02d:%02d.000,%d\n%s", i / 3600, i / 60 % 60,
                               i % 60, i % 100, i % 1000 ? "" : "time,cpu.idle\n");
    test_write("f.log", log->str);
    for (int threads = 1; threads <= 3; threads += 2) {
        g_autoptr(TestTable) table =
            test_take_table(test_shell("RUNLENS_THREADS=%d \"$CLI\" usage f.log", threads));
        g_assert_cmpuint(table->n_rows, ==, 86400);
        for (guint i = 0; i < table->n_rows; i++) {
            g_assert_cmpfloat(test_number(table, i, "time_s"), ==, i);
            g_assert_cmpfloat(test_number(table, i, "cpu_percent"), ==, 100 - i % 100);
        }
    }
}

/* Plain rows take a faster way than quoted ones. */
static void test_plain_like_quoted(void) {
    static const char *const odd[] = {"",    "7.", "1e1", "-0", " 8", "12.3456789012345",
                                      "007", "n/a"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) plain = g_string_new("time,cpu.idle,nvml.usage,nvml.power\n");
    g_autoptr(GString) quoted = g_string_new(plain->str);
    for (int i = 0; i < 3000; i++) {
        g_string_append_printf(plain, "2020-05-25 14:%02d:%02d", i / 60, i % 60);
        g_string_append_printf(quoted, "\"2020-05-25 14:%02d:%02d\"", i / 60, i % 60);
        for (int c = 0; c < 3; c++) {
            char cell[32];
            g_snprintf(cell, sizeof cell, "%.*f", g_rand_int_range(random, 0, 2 + i / 1000),
                       g_rand_double_range(random, 0, 100));
            guint choice = g_rand_int_range(random, 0, 200);
            const char *text = choice < G_N_ELEMENTS(odd) ? odd[choice] : cell;
            g_string_append_printf(plain, ",%s%s", text, c == 2 ? "\n" : "");
            g_string_append_printf(quoted, ",%s%s", text, c == 2 ? "\n" : "");
        }
    }
    g_autofree char *fast =
        test_cli_ok("usage", "--panel", "nvml.power", test_write("p.log", plain->str));
    g_autofree char *slow =
        test_cli_ok("usage", "--panel", "nvml.power", test_write("q.log", quoted->str));
    test_assert_contains(fast, "gpu_percent,nvml.power\n");
    g_assert_cmpstr(fast, ==, slow);
}

static void test_cut_in_last_number(void) {
    g_autoptr(GString) log = g_string_new("time,cpu.idle");
    for (int i = 0; i < 20; i++)
        g_string_append_printf(log, "\n2020-05-25 14:00:%02d,95.50", i);
    g_autoptr(TestTable) whole = test_cli_table("usage", test_write("f.log", log->str));
    g_assert_cmpuint(whole->n_rows, ==, 20);
    g_autoptr(TestRun) cut = test_cli("usage", test_write_bytes("f.log", log->str, log->len - 4));
    g_autoptr(TestTable) table = test_table_parse(cut->out);
    test_assert_contains(cut->err, "f.log:21: the last line is cut short");
    g_assert_cmpuint(table->n_rows, ==, 19);
    test_write_bytes("f.log", log->str, log->len - 3);
    test_assert_warns(test_cli("usage", "f.log"), "f.log:21: the last line is cut short");

    /* Whole numbers may have any length. */
    g_string_replace(log, ".50", "", 0);
    g_autoptr(TestTable) shorter =
        test_cli_table("usage", test_write_bytes("f.log", log->str, log->len - 1));
    g_assert_cmpuint(shorter->n_rows, ==, 20);
}

static void test_mark_in_another_log(void) {
    g_autofree char *gc = test_read(test_fixture("gc/g1.log"));
    g_autofree char *mixed = g_strconcat("2020-05-25 14:00:00,start,1\n", gc, NULL);
    g_autoptr(TestTable) table = test_cli_table("pauses", test_write("gc.log", mixed));
    g_assert_cmpstr(test_cell(table, 0, "pause_count"), ==, "5");
}

static void test_short_year_first(void) {
    static const char *const days[][3] = {
        {"20/05/25", "20/05/26", "2020-05-25"}, {"23-12-31", "24-01-01", "2023-12-31"},
        {"20.05.25", "20.05.26", "2020-05-25"}, {"20-May-25", "20-May-26", "2020-05-25"},
        {"12/05/25", "12/05/26", "2012-05-25"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(days); i++) {
        g_autofree char *log = g_strdup_printf("time,cpu.idle\n%s 23:59:59,1\n%s 00:00:00,2\n",
                                               days[i][0], days[i][1]);
        test_assert_fails(test_cli("usage", test_write("f.log", log)), 1,
                          "f.log:2: this date is ambiguous");
        g_autoptr(TestTable) table = test_cli_table("usage", "--date-order", "ymd", "f.log");
        g_assert_cmpfloat(test_number(table, 1, "time_s"), ==, 1);
        g_autofree char *info = test_cli_ok("info", "--date-order", "ymd", "f.log");
        test_assert_contains(info, days[i][2]);
    }
    test_write("k.log", "20/05/25 23:59:59,start,1\n20/05/26 00:00:00,start,2\n");
    test_assert_fails(test_cli("info", "k.log"), 1, "ambiguous");
    test_write("f.log", "time,cpu.idle\n200525 23:59:59,1\n");
    test_assert_fails(test_cli("info", "f.log"), 1, "expected a time");

    /* The next day proves that the year is last. One day alone proves nothing. */
    test_write("f.log", "time,cpu.idle\n25/05/20 23:59:59,1\n26/05/20 00:00:00,2\n");
    g_autoptr(TestRun) proven = test_cli("usage", "f.log");
    test_assert_contains(proven->out, "\n1.000,");
    g_assert_cmpstr(proven->err, ==, "");
    g_autoptr(TestRun) assumed =
        test_cli("info", test_write("f.log", "time,cpu.idle\n25/05/20 23:59:59,1\n"));
    test_assert_contains(assumed->out, "2020-05-25");
    test_assert_contains(assumed->err, "--date-order ymd");
}

static void test_split_stamps(void) {
    test_write("k.log", "2020-05-25 14:00:01,250,start,1\n2020-05-25 14:00:03,000,start,2\n");
    g_autoptr(TestTable) table =
        test_cli_table("usage", "--cycles", test_write("f.log", "time,cpu.idle\n" ROWS), "k.log");
    g_assert_cmpfloat(test_number(table, 0, "duration_s"), ==, 1.75);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/usage-read/date-spellings", test_date_spellings);
    g_test_add_func("/usage-read/unknown-dates", test_unknown_dates);
    g_test_add_func("/usage-read/zones", test_zones);
    g_test_add_func("/usage-read/headers-and-strays", test_headers_and_strays);
    g_test_add_func("/usage-read/other-columns", test_other_columns);
    g_test_add_func("/usage-read/date-order", test_date_order);
    g_test_add_func("/usage-read/clock-changes", test_clock_changes);
    g_test_add_func("/usage-read/many-blocks", test_many_blocks);
    g_test_add_func("/usage-read/plain-like-quoted", test_plain_like_quoted);
    g_test_add_func("/usage-read/cut-in-last-number", test_cut_in_last_number);
    g_test_add_func("/usage-read/mark-in-another-log", test_mark_in_another_log);
    g_test_add_func("/usage-read/short-year-first", test_short_year_first);
    g_test_add_func("/usage-read/split-stamps", test_split_stamps);
    return g_test_run();
}
