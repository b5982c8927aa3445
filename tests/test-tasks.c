/* The tasks and messages commands, and tasks.rec alone and beside a Paje file. */
#include "tests/support/paje.h"

#define RECORDS_A                                                                                  \
    "Control: WontUse\nJobId: 9\nSubmitTime: 0.100000\nMPIRank: -1\n\n"                            \
    "Name: potrf\nModel: model_potrf\nJobId: 1\nPriority: 18446744073709551614\nWorkerId: 0\n"     \
    "MemoryNode: 0\nEndTime: 2.000000\nFootprint: a1\nGFlop: 0.004000\nIteration: 3 4\n"           \
    "Sizes: 100 24\nMPIRank: -1\n\n"                                                               \
    "Name: _starpu_sync_task\nJobId: 2\nDependsOn: 1\nMPIRank: -1\nEndDependencies: 7, 8\n"
#define RECORDS_B                                                                                  \
    "Name: gemm\nJobId: 3\nDependsOn: 1 2\nWorkerId: 1\nMemoryNode: 1\nSubmitTime: 0.500000\n"     \
    "StartTime: 3.000000\nEndTime: 4.000000\nMPIRank: -1\n\n"                                      \
    "Name: gemm\nJobId: 4\nDependsOn: 3\nWorkerId: 0\nMemoryNode: 0\nSubmitTime: 0.600000\n"       \
    "StartTime: 5.000000\nEndTime: 14.000000\nMPIRank: -1\n\n"
#define RECORDS RECORDS_A RECORDS_B

static void test_records(void) {
    test_write("tasks.rec", RECORDS);
    g_autofree char *each = test_cli_ok("tasks", "--each", "tasks.rec");
    g_assert_cmpstr(strchr(each, '\n') + 1, ==,
                    "1,potrf,Worker0,2.000000,,,0.000000,2.000000,124,0.004000,-2,3,4,model_potrf,"
                    "000000a1,0,0,\n"
                    "3,gemm,Worker1,1.000000,0.500000,,3.000000,4.000000,,,0,,,,00000000,0,1,1 2\n"
                    "4,gemm,Worker0,9.000000,0.600000,,5.000000,14.000000,,,0,,,,00000000,0,0,3\n");
    g_autofree char *states = test_cli_ok("states", "tasks.rec");
    test_assert_contains(states, "Worker State,gemm,2,10.0");
}

static void test_records_as_saved(void) {
    static const char *const filters[] = {
        "sed 's/$/\\r/'",
        "sed G",
        "grep .",
        "sed 's/$/  /'",
        "sed 's/^JobId/JOBID/'",
        "sed '1i user@node:~$ cat tasks.rec'",
        "head -c -2",
    };
    test_write("tasks.rec", RECORDS);
    g_autofree char *wanted = test_cli_ok("tasks", "--each", "tasks.rec");
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autoptr(TestRun) run =
            test_quiet(test_shell("%s < tasks.rec | \"$CLI\" tasks --each -", filters[i]));
        g_assert_cmpstr(run->out, ==, wanted);
    }
}

static void test_broken_records(void) {
    test_write("cut.rec",
               RECORDS "Name: gemm\nJobId: 5\nWorkerId: 0\nStartTime: 15.0\nEndTime: 16");
    g_autoptr(TestRun) cut = test_cli("tasks", "cut.rec");
    test_assert_contains(cut->out, "gemm,2,10.000000");
    test_assert_contains(cut->err, "cut short");
    test_assert_fails(test_cli("tasks", test_write("bad.rec", "JobId: 1\nStartTime: soon\n\n")), 1,
                      "bad.rec:2: expected a valid number after “StartTime:”");
}

static void test_statistics(void) {
    test_write("tasks.rec", RECORDS);
    g_autofree char *all = test_cli_ok("tasks", "tasks.rec");
    g_assert_cmpstr(all, ==,
                    "task,count,total_ms,mean_ms,median_ms,p95_ms,min_ms,max_ms,gflops\n"
                    "gemm,2,10.000000,5.000000,5.000000,8.600000,1.000000,9.000000,\n"
                    "potrf,1,2.000000,2.000000,2.000000,2.000000,2.000000,2.000000,2.000\n");
    g_autofree char *kinds = test_cli_ok("tasks", "--by", "kind", "tasks.rec");
    test_assert_contains(kinds, "\nCPU,gemm,1,9.000000");
    test_assert_contains(kinds, "\nDevice,gemm,1,1.000000");

    /* Both ends count, and a task counts whole. */
    g_autoptr(TestTable) ranged = test_cli_table("tasks", "-r", "3:5", "tasks.rec");
    g_assert_cmpuint(ranged->n_rows, ==, 1);
    g_assert_cmpfloat(test_number(ranged, 0, "total_ms"), ==, 10);
    test_assert_warns(test_cli("tasks", "-r", "6:7", "tasks.rec", "-o", "none.png"),
                      "no task starts in this range");
}

static void test_figure(void) {
    test_write("tasks.rec", RECORDS);
    g_autofree char *text =
        test_cli_figure("tasks", "--by", "worker", "--lanes", "ge*", "tasks.rec");
    test_assert_contains(text, "gemm on Worker1");
    test_assert_contains(text, "Duration (ms)");
    g_assert_null(strstr(text, "potrf"));
}

static void test_beside_paje(void) {
    const char *paje = test_sample("paje.trace.xz");
    test_assert_succeeds(test_shell("mkdir run other && cp '%s' run && cp '%s' other", paje, paje));
    g_autoptr(TestTable) plain = test_cli_table("tasks", "--each", "run");
    g_assert_cmpstr(test_cell(plain, 1, "depends_on"), ==, "");

    g_autoptr(GString) records = g_string_new(NULL);
    for (guint i = 0; i < plain->n_rows; i++)
        g_string_append_printf(records,
                               "Model: symbol\nJobId: %s\nDependsOn: %s\nWorkerId: %s\n"
                               "SubmitTime: 0.001\nStartTime: %s\nEndTime: %s\n\n",
                               test_cell(plain, i, "job"), i ? test_cell(plain, i - 1, "job") : "",
                               test_cell(plain, i, "worker_id"), test_cell(plain, i, "start_ms"),
                               test_cell(plain, i, "end_ms"));
    test_write("run/tasks.rec", records->str);
    g_autoptr(TestTable) joined = test_cli_table("tasks", "--each", "run");
    g_assert_cmpuint(joined->n_rows, ==, plain->n_rows);
    g_assert_cmpstr(test_cell(joined, 1, "task"), ==, test_cell(plain, 1, "task"));
    g_assert_cmpstr(test_cell(joined, 1, "worker"), ==, test_cell(plain, 1, "worker"));
    g_assert_cmpstr(test_cell(joined, 1, "depends_on"), ==, test_cell(plain, 0, "job"));
    g_assert_cmpstr(test_cell(joined, 1, "symbol"), ==, "symbol");
    g_assert_cmpfloat(test_number(joined, 1, "submit_ms"), ==, 0.001);

    test_write("other/tasks.rec", RECORDS);
    test_assert_warns(test_cli("info", "other"), "not those of the Paje file beside them");
}

static void test_links(void) {
    test_write_paje("links.trace", "4 T 0 P P Topology\n18 0 0 T G a t\n19 0 0 T G b t\n"
                                   "18 1 0 L PTP b k1\n19 1.5 0 L PTP a k1\n"
                                   "18 2 0 L PTP a k2\n19 3 0 L PTP b k2\n"
                                   "18 4 0 L PTP a k3\n19 7 0 L PTP b k3\n");
    g_autoptr(TestRun) run =
        test_warned(test_cli("messages", "links.trace"), "1 link describes the platform");
    g_assert_cmpstr(strchr(run->out, '\n') + 1, ==,
                    "alpha,beta,2,,2000.000000,2000.000000,2900.000000,1000.000000,3000.000000,0\n"
                    "beta,alpha,1,,500.000000,500.000000,500.000000,500.000000,500.000000,0\n");
    g_autoptr(TestTable) late = test_cli_table("messages", "-r", "3:", "links.trace");
    g_assert_cmpuint(late->n_rows, ==, 1);
    test_assert_fails(test_cli("check", "links.trace", "--max", "message_bytes=1"), 3,
                      "cannot be measured");

    g_autofree char *page = test_cli_figure("messages", "links.trace", "--lanes", "b*");
    test_assert_contains(page, "records no sizes");
    test_assert_contains(page, "beta");
    g_assert_null(strstr(page, "alpha"));
}

static void test_links_between_namesakes(void) {
    test_write_paje("threads.trace",
                    "0 H P Thread\n4 M 0 H H Message\n6 0 ta H a main\n6 0 tb H b main\n"
                    "%EventDef PajeStartLink 90\n% Time date\n% Container string\n% Type string\n"
                    "% Value string\n% StartContainer string\n% Key string\n% Size int\n"
                    "%EndEventDef\n90 1 0 M PTP tb k 4096\n19 2 0 M PTP ta k\n");
    g_autofree char *table = test_cli_ok("messages", "threads.trace");
    test_assert_contains(table, "\nbeta/main,alpha/main,1,4096,1000.000000,");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/tasks/records", test_records);
    g_test_add_func("/tasks/records-as-saved", test_records_as_saved);
    g_test_add_func("/tasks/broken-records", test_broken_records);
    g_test_add_func("/tasks/statistics", test_statistics);
    g_test_add_func("/tasks/figure", test_figure);
    g_test_add_func("/tasks/beside-paje", test_beside_paje);
    g_test_add_func("/messages/links", test_links);
    g_test_add_func("/messages/namesakes", test_links_between_namesakes);
    return g_test_run();
}
