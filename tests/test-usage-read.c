/* Usage logs as spreadsheets, other locales and other clocks leave them. */
#include "tests/support.h"

#define SERIES "time_s,cpu_percent,gpu_percent\n0.000,98.00,\n1.000,97.00,\n2.000,96.00,\n"

static void assert_series(const char *faststat, const char *kvsp) {
    g_autofree char *out =
        test_cli_ok("usage", test_write("f.log", faststat), test_write("k.log", kvsp));
    g_assert_cmpstr(out, ==, SERIES);
}

/* Four samples a second apart, and cycles that start at the second and the fourth. */
static void assert_stamps(const char *const samples[4], const char *start, const char *end) {
    g_autofree char *faststat = g_strdup_printf("time;cpu.idle\n%s;1\n%s;2\n%s;3\n%s;4\n",
                                                samples[0], samples[1], samples[2], samples[3]);
    g_autofree char *kvsp = g_strdup_printf("%s;start;1\n%s;start;2\n", start, end);
    assert_series(faststat, kvsp);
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
                  CYCLES);
    assert_series("# Timestamp,CPU.idle (%)\n" ROWS, CYCLES);
    assert_series("time,cpu.idle\n" ROWS "stopped, as asked, by a signal\n",
                  "Time,Start,Cycle\n" CYCLES "Time,Start,Cycle\nfinished, end\n");
    assert_series("\"time,cpu.idle\"\n\"2020-05-25 14:00:01,2\"\n\"2020-05-25 14:00:02,3\"\n"
                  "\"2020-05-25 14:00:03,4\"\n",
                  "\"2020-05-25 14:00:01,start,1\"\n\"2020-05-25 14:00:03,start,2\"\n");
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

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/usage-read/date-spellings", test_date_spellings);
    g_test_add_func("/usage-read/unknown-dates", test_unknown_dates);
    g_test_add_func("/usage-read/zones", test_zones);
    g_test_add_func("/usage-read/headers-and-strays", test_headers_and_strays);
    g_test_add_func("/usage-read/other-columns", test_other_columns);
    return g_test_run();
}
