/* What every command does with its inputs. */

#include "io/memory.h"
#include "tests/support/paje.h"

#define USAGE_LOG "time,cpu.idle\n2020-05-25 14:00:00,10\n2020-05-25 14:00:01,20\n"

/* One of each text format, with a command that prints what was read. */
static const char *const kinds[][2] = {
    {"paje.trace.xz", "states"},
    {"activity.data", "activity"},
    {"g1.log", "bmu"},
    {"dart.log", "bmu"},
    {"faststat.log", "usage"},
    {"models/scale_history.node", "perfmodel"},
    {"models-trace.xz", "tasks"}, /* not text */
};

static void unpack_sample(const char *name) {
    test_assert_succeeds(test_shell("xz -dcf '%s' > plain", test_sample(name)));
}

static void assert_same_through(gsize kind, const char *expected, const char *filter) {
    g_autofree char *out = test_take_output(
        test_shell("mkdir -p other && (%s) < plain > other/plain && \"$CLI\" %s other/plain",
                   filter, kinds[kind][1]));
    if (!g_str_equal(out, expected))
        g_test_fail_printf("%s differs after %s", kinds[kind][0], filter);
}

static void test_ordinary_variations(void) {
    const char *const packers[] = {"gzip -1", "xz -0", "zstd -q",
                                   "head -c 999 plain | gzip; tail -c +1000 | gzip -1"};
    const char *const editors[] = {
        "sed 's/$/\\r/'",
        "printf '\\357\\273\\277'; cat",
        "sed 's/$/  /;G'",
        "head -c -1",
        "tr '\\n' '\\r'",
        "iconv -f UTF-8 -t UTF-16",
        "echo 'me@box:~$ cat run.log'; echo; cat",
        "tr '\\n' '\\r'; echo",
        "printf 'Title\\n\\357\\273\\277'; cat",
        "sed 's/.*/\\x1b[1;32m&\\x1b(B\\x1b[m/'",
        "printf 'Script started\\n\\033]0;box\\007$ cat x\\r\\n\\033[?2004l\\r'; sed 's/$/\\r/'",
        "seq -f 'module %g loaded; ok' 300; echo 'JobId: 7'; echo 'StartTime: 14:03'; echo 1; cat",
    };
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        unpack_sample(kinds[kind][0]);
        g_autofree char *expected = test_cli_ok(kinds[kind][1], "plain");
        g_assert_cmpstr(strchr(expected, '\n'), !=, "\n"); /* more than a header */
        g_autofree char *piped = test_take_output(
            test_shell("gzip -1 < plain | \"$CLI\" %s - | sed s/stdin/plain/", kinds[kind][1]));
        g_assert_cmpstr(piped, ==, expected);
        for (gsize i = 0; i < G_N_ELEMENTS(packers); i++)
            assert_same_through(kind, expected, packers[i]);
        for (gsize i = 0; i < G_N_ELEMENTS(editors) && kind + 1 < G_N_ELEMENTS(kinds); i++)
            assert_same_through(kind, expected, editors[i]);
    }
}

static void test_locale_and_threads(void) {
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        unpack_sample(kinds[kind][0]);
        const char *const commands[] = {kinds[kind][1], "diagnose --format json", "info"};
        for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
            g_autofree char *expected = test_take_output(
                test_shell("LC_ALL=C RUNLENS_THREADS=1 \"$CLI\" %s plain", commands[i]));
            g_autofree char *french = test_take_output(
                test_shell("%s RUNLENS_THREADS=5 \"$CLI\" %s plain", test_french(), commands[i]));
            g_assert_cmpstr(french, ==, expected);
        }
    }
}

static void test_unusable_inputs(void) {
    test_assert_fails(test_cli("info", "absent.log"), 1, "absent.log: No such file");
    test_assert_fails(test_cli("info", test_write("empty", "")), 1, "empty: the file is empty");
    test_assert_fails(test_cli("info", test_write_bytes("a.out", "\177ELF\0\0\1", 7)), 1,
                      "a.out: binary data");
    test_assert_fails(test_cli("info", test_write("notes", "milk\neggs\n")), 1,
                      "notes:1: text of no known");
    unpack_sample("g1.log");
    test_assert_fails(test_shell("tar czf run.tgz plain && \"$CLI\" pauses run.tgz"), 1,
                      "run.tgz: this is a tar archive");
    test_write("nothing/notes", "milk\n");
    test_assert_fails(test_cli("info", "nothing"), 1, "nothing: this folder holds no");
    test_assert_fails(test_cli("states", test_write("u.log", USAGE_LOG)), 1,
                      "u.log is not the right kind");
    test_assert_fails(
        test_shell("(cat u.log; head -c 20000000 /dev/zero | tr '\\0' 1) | \"$CLI\" usage -"), 1,
        "standard input:4: past the limit on the length of a line");
}

static void test_lines_of_a_capture(void) {
    test_write("typescript", "\033[1m$ faststat\033[0m\r\n\033[?2004l\rtime,cpu.idle\r\n\r\n"
                             "\033[31m2020-05-25 14:00:00,\033[0mlots\r\n");
    test_assert_fails(test_cli("usage", "typescript"), 1,
                      "typescript:4: expected a number for cpu.idle, not “lots”");
}

static void test_memory_limits(void) {
    test_write("root/proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 8000000 kB\n");
    test_write("root/proc/self/status", "Name:\trunlens\nRssAnon:\t  900000 kB\n");
    test_write("root/proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
    test_write("root/sys/fs/cgroup/job/step/memory.max", "max\n");
    g_assert_false(lens_memory_is_short("root"));
    test_write("root/sys/fs/cgroup/job/memory.max", "1000000000\n");
    g_assert_true(lens_memory_is_short("root"));
    test_write("root/sys/fs/cgroup/job/memory.max", "2000000000\n");
    g_assert_false(lens_memory_is_short("root"));
    test_write("root/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000000\n");
    g_assert_true(lens_memory_is_short("root"));
    test_write("small/proc/meminfo", "MemAvailable: 200000 kB\n");
    g_assert_true(lens_memory_is_short("small"));
}

static void test_damaged_compression(void) {
    unpack_sample("paje.trace.xz");
    const char *const packers[] = {"gzip", "xz -0", "xz -0 -T2 --block-size=100000",
                                   "zstd -q --long=31"};
    g_autofree char *whole = test_take_output(test_shell("\"$CLI\" dump plain"));
    g_autoptr(TestRun) padded = test_shell(
        "gzip < plain | dd bs=10240 conv=sync iflag=fullblock status=none | \"$CLI\" dump -");
    g_assert_cmpstr(padded->out, ==, whole);
    g_assert_cmpstr(padded->err, ==, "");
    for (gsize i = 0; i < G_N_ELEMENTS(packers); i++) {
        g_autofree char *joined = test_take_output(test_shell(
            "(head -c 50000 plain | %s; tail -c +50001 plain | %s) > two; \"$CLI\" dump two",
            packers[i], packers[i]));
        g_assert_cmpstr(joined, ==, whole);

        /* A cut file gives all that its own program can recover. */
        g_autofree char *recovered = test_take_output(
            test_shell("%s < plain | head -c -2000 > cut; %s -d < cut > part; \"$CLI\" dump part",
                       packers[i], packers[i]));
        g_autofree char *ours = test_take_output(test_shell("\"$CLI\" dump cut"));
        g_assert_cmpstr(ours, ==, recovered);
        test_assert_warns(test_cli("states", "cut"), "cut: the file is cut short");
        test_assert_fails(test_shell("%s < plain > bad; printf XXXX | dd of=bad bs=1 seek=9000 "
                                     "conv=notrunc status=none; \"$CLI\" states bad",
                                     packers[i]),
                          1, "bad: the file is damaged");
    }
}

static void test_odd_paths_and_names(void) {
    test_write("-a b/é\xff.log", USAGE_LOG);
    test_write("c/é\xff.log", USAGE_LOG);
    test_write("=cmd\033[31m", USAGE_LOG);
    g_autoptr(TestTable) table =
        test_cli_table("info", "--", "-a b/é\xff.log", "c/é\xff.log", "=cmd\033[31m");
    g_assert_cmpstr(test_cell(table, 0, "run"), ==, "'-a b/é\uFFFD.log");
    g_assert_cmpstr(test_cell(table, 1, "run"), ==, "c/é\uFFFD.log");
    g_assert_cmpstr(test_cell(table, 2, "run"), ==, "'=cmd?[31m");
    g_autofree char *json =
        test_cli_ok("info", "--format", "json", test_write("a\"\\.log", USAGE_LOG));
    g_autoptr(JsonNode) rows = test_json_parse(json);
    JsonObject *row = json_array_get_object_element(json_node_get_array(rows), 0);
    g_assert_cmpstr(json_object_get_string_member(row, "run"), ==, "a\"\\.log");
}

static void test_folders(void) {
    const char *samples = test_sample("");
    test_assert_succeeds(test_shell(
        "mkdir run && cd '%s' && cp paje.trace.xz activity.data cholesky-lws/* \"$OLDPWD/run\"",
        samples));
    g_autofree char *from_folder = test_cli_ok("tasks", "run");
    g_autofree char *from_raw = test_cli_ok("tasks", "run/prof_file_user_0.xz");
    g_assert_cmpstr(from_folder, ==, from_raw);
    g_autoptr(TestTable) files = test_cli_table("info", "run/");
    g_assert_cmpuint(files->n_rows, ==, 3);
    g_assert_cmpstr(test_cell(files, 0, "run"), ==, "run");
    test_assert_contains(test_cell(files, test_find_row(files, "format", "paje"), "contents"),
                         "not read");
    test_assert_fails(test_cli("tasks", "run/paje.trace.xz", "run/prof_file_user_0.xz"), 2,
                      "takes one run");
}

static void test_folders_of_other_runs(void) {
    const char *samples = test_sample("");
    const char *const runs[] = {"dmdas", "lws"};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(TestTable) files = test_take_table(
            test_shell("rm -rf run; cp -r '%s/cholesky-%s' run; "
                       "\"$CLI\" dump '%s/cholesky-lws' -o run/rows.csv && \"$CLI\" info run",
                       samples, runs[i], samples));
        const char *contents =
            test_cell(files, test_find_row(files, "file", "rows.csv"), "contents");
        test_assert_contains(contents, g_str_equal(runs[i], "lws") ? "repeats" : "workers");
    }
    test_assert_warns(test_shell("mkdir stale; cp '%s/paje.trace.xz' '%s/models-trace.xz' stale; "
                                 "\"$CLI\" tasks stale",
                                 samples, samples),
                      "paje.trace.xz: not read: the raw trace beside it lacks");
}

static void test_paje_with_its_records(void) {
    test_write_starpu_paje("pair/paje.trace",
                           "10 1 w0 WS k\n20 1 w0 WS k 8 1 9 0 0 -1\n7 3 T t0\n");
    test_write("pair/tasks.rec", "Name: k\nJobId: 9\nWorkerId: 0\nStartTime: 1\nEndTime: 3\n\n");
    g_autoptr(TestTable) table = test_take_table(test_quiet(test_cli("states", "pair")));
    g_assert_cmpuint(table->n_rows, ==, 1);
    test_assert_state(table, "k", 1, 2);
}

static void test_records_cut_before_their_times(void) {
    test_write("tasks.rec", "Name: k\nJobId: 1\nWorkerId: 0\nStartTime: 1\nEndTime: 3\n\n"
                            "Name: k\nJobId: 2\nWorkerId: 0\n");
    g_autoptr(TestRun) run = test_cli("tasks", "tasks.rec");
    g_autoptr(TestTable) table = test_table_parse(run->out);
    g_assert_cmpstr(test_cell(table, 0, "count"), ==, "1");
    test_assert_contains(run->err, "tasks.rec:9: a task whose end was not recorded");
}

static void test_lines_logged_twice(void) {
    unpack_sample("g1.log");
    g_autofree char *expected = test_cli_ok("pauses", "plain");
    g_autoptr(TestRun) run = test_shell("sed -i p plain && \"$CLI\" pauses plain");
    g_assert_cmpstr(run->out, ==, expected);
    test_assert_contains(run->err, "logged twice counts once");
}

static void test_several_files_at_once(void) {
    const char *samples = test_sample("");
    test_assert_fails(test_shell("xz -dc '%s/models-trace.xz' | head -c 40 | tee a > b; "
                                 "\"$CLI\" states a b",
                                 samples),
                      1, "before any event\nrunlens-cli: b: the FxT trace ends");
    g_autoptr(TestTable) models =
        test_take_table(test_shell("\"$CLI\" info '%s'/models/*", samples));
    g_assert_cmpstr(test_cell(models, 0, "run"), ==, "3 models");
}

static void test_damaged_file_in_folder(void) {
    test_write("mixed/u.log", USAGE_LOG);
    test_write("mixed/short.log", "title\ntime,cpu.idle\n");
    test_write("mixed/packed.gz", "\x1f\x8b not what gzip writes");
    g_autoptr(TestRun) run =
        test_warned(test_cli("info", "mixed//"), "short.log:2: not read: expected samples");
    test_assert_contains(run->err, "packed.gz: not read: the file is damaged");
    test_assert_contains(run->out, "\nmixed,");
}

/* Every run has the same times, so only the directories tell which files belong together. */
static void test_many_runs(void) {
    const char *pause = "[%d.0s][info][safepoint] Safepoint \"Cleanup\", Total: %d000000 ns\n";
    for (int i = 1; i <= 100; i++) {
        g_autofree char *cycles = g_strdup_printf("2020-05-25 14:00:00,start,%d\n", i);
        g_autofree char *early = g_strdup_printf(pause, 1, i), *late = g_strdup_printf(pause, 2, i);
        g_autofree char *later = g_strdup_printf(pause, 3, i);
        g_autofree char *first = g_strconcat(early, late, NULL);
        const char *const files[][2] = {
            {"f", USAGE_LOG}, {"k", cycles}, {"gc/0", first}, {"gc/1", later}};
        for (gsize j = 0; j < G_N_ELEMENTS(files); j++) {
            g_autofree char *path = g_strdup_printf("many/%d/%s", i, files[j][0]);
            test_write(path, files[j][1]);
        }
    }
    g_autoptr(TestTable) files = test_cli_table("info", "many");
    g_assert_cmpstr(test_cell(files, 396, "run"), ==, "100/f");
    g_assert_cmpstr(test_cell(files, 397, "run"), ==, "100/f");
    g_autoptr(TestTable) logs = test_cli_table("pauses", "many");
    g_assert_cmpuint(logs->n_rows, ==, 100);
    for (guint i = 0; i < logs->n_rows; i++)
        g_assert_cmpfloat(test_number(logs, i, "total_pause_ms"), ==, 3 * (i + 1));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/files/ordinary-variations", test_ordinary_variations);
    g_test_add_func("/files/locale-and-threads", test_locale_and_threads);
    g_test_add_func("/files/unusable-inputs", test_unusable_inputs);
    g_test_add_func("/files/lines-of-a-capture", test_lines_of_a_capture);
    g_test_add_func("/files/memory-limits", test_memory_limits);
    g_test_add_func("/files/damaged-compression", test_damaged_compression);
    g_test_add_func("/files/odd-paths-and-names", test_odd_paths_and_names);
    g_test_add_func("/files/folders", test_folders);
    g_test_add_func("/files/folders-of-other-runs", test_folders_of_other_runs);
    g_test_add_func("/files/paje-with-its-records", test_paje_with_its_records);
    g_test_add_func("/files/records-cut-before-their-times", test_records_cut_before_their_times);
    g_test_add_func("/files/lines-logged-twice", test_lines_logged_twice);
    g_test_add_func("/files/several-files-at-once", test_several_files_at_once);
    g_test_add_func("/files/damaged-file-in-folder", test_damaged_file_in_folder);
    g_test_add_func("/files/many-runs", test_many_runs);
    return g_test_run();
}
