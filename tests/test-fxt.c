/* Raw traces of every version, whole and broken, written for the purpose. */
#include "tests/support.h"
#include "tests/support/fxt-writer.h"

#define MS G_GINT64_CONSTANT(1000000)

static void assert_output(char *output, const char *part) {
    test_assert_contains(output, part);
    g_free(output);
}

static void test_versions(void) {
    static const char *const names[] = {"1.2", "1.2", "1.3", "1.3", "1.4", "dev"};
    for (TestStarpu version = TEST_STARPU_1_2_0; version <= TEST_STARPU_DEV; version++) {
        test_fxt_write_small_run((TestFxt){version, .origin_ns = 123456789 * MS}, "raw");
        g_autofree char *contents =
            g_strdup_printf("StarPU %s, 2 workers, 3 tasks", names[version]);
        assert_output(test_cli_ok("info", "raw"), contents);

        g_autoptr(TestTable) tasks =
            test_take_table(test_quiet(test_cli("tasks", "--each", "raw")));
        gboolean oldest = version == TEST_STARPU_1_2_0;
        const char *const wanted[][4] = {
            {"task", "potrf", "gemm_big", "unknown"},
            {"symbol", "model_potrf", "gemm_big", ""},
            {"worker", "CPU0", "CUDA0_0", "CPU0"},
            {"submit_ms", "0.500000", "0.500000", "0.500000"},
            {"ready_ms", oldest ? "" : "0.500000", oldest ? "" : "3.000000",
             oldest ? "" : "4.500000"},
            {"start_ms", "1.000000", "4.000000", "5.000000"},
            {"end_ms", "3.000000", "4.500000", "6.000000"},
            {"size_bytes", "3000000000", "2048", "0"},
            {"gflop", oldest ? "" : "0.004000", oldest ? "" : "0.009000", ""},
            {"priority", version <= TEST_STARPU_1_2 ? "0" : "-2", "0", "0"},
            {"iteration", oldest ? "" : "0", oldest ? "" : "1", ""},
            {"footprint", "f00dcafe", "f00dcafe", "f00dcafe"},
            {"depends_on", "", "1", ""},
        };
        g_assert_cmpuint(tasks->n_rows, ==, 3);
        for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++)
            for (guint row = 0; row < 3; row++)
                g_assert_cmpstr(test_cell(tasks, row, wanted[i][0]), ==, wanted[i][row + 1]);
    }
}

static void test_rates(void) {
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "raw");
    g_autofree char *dump = test_cli_ok("dump", "-l", "1", "raw");
    test_assert_contains(dump, "Variable, CPU0, GFlop/s, 1.0, 3.0, 2.0, 2.0\n");
    test_assert_contains(dump, "Variable, scheduler, Total GFlop/s, 3.0, 4.0, 1.0, 0.0\n"
                               "Variable, scheduler, Total GFlop/s, 4.0, 4.5, 0.5, 18.0\n");

    TestFxt fxt = {TEST_STARPU_1_4};
    test_fxt_open(&fxt, "raw");
    test_fxt_start_worker(&fxt, 0, TRUE, 0);
    for (gint64 step = 0; step < 4; step++) {
        fxt.now_ns = (step + 1) * 1000000;
        test_fxt(&fxt, step < 2 ? 0x5133 : 0x5134, 0, 1, 6000, step % 2, 0, 0);
    }
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_close(&fxt);
    g_autofree char *copies = test_cli_ok("dump", "-l", "1", "raw");
    test_assert_contains(copies, "MEMMANAGER0, Bandwidth Out (MB/s), 1.0, 2.0, 1.0, 3.0\n");
    test_assert_contains(copies, "MEMMANAGER1, Bandwidth In (MB/s), 2.0, 3.0, 1.0, 6.0\n");
}

static void test_override(void) {
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_3}, "raw");
    g_autoptr(TestRun) wrong = test_cli("tasks", "--by=kind", "--starpu-version=1.4", "raw");
    test_assert_contains(wrong->out, "OpenCL");
    test_assert_contains(wrong->err, "looks like 1.3");
    g_autoptr(TestRun) right = test_cli("tasks", "--by=kind", "--starpu-version=1.3", "raw");
    test_assert_contains(right->out, "CUDA,gemm_big");
    g_assert_cmpstr(right->err, ==, "");
}

static void test_too_old(void) {
    for (guint n = 4; n <= 5; n++) {
        TestFxt fxt = {0};
        test_fxt_open(&fxt, "raw");
        test_fxt_record(&fxt, 0x5100, NULL, (const gint64[]){0x101, 0, 0, 0, 0}, n);
        test_fxt_close(&fxt);
        test_assert_fails(test_cli("states", "raw"), 1, n == 4 ? "StarPU 1.0" : "StarPU 1.1");
        test_assert_fails(test_cli("states", "raw"), 1, "starpu_fxt_tool -i");
    }
}

/* Only the first task tells 1.3's CUDA from 1.4's OpenCL, and here it comes megabytes in. */
static void test_late_evidence_in_a_pipe(void) {
    TestFxt fxt = {TEST_STARPU_1_3};
    test_fxt_open(&fxt, "raw");
    test_fxt_start_worker(&fxt, 0, TRUE, 0);
    for (gint64 job = 1; job < 20000; job++)
        test_fxt_submit(&fxt, &(TestTask){job});
    test_fxt_run_task(&fxt, &(TestTask){1, "late"}, MS, 2 * MS);
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_close(&fxt);
    assert_output(test_take_output(test_shell("gzip < raw | \"$CLI\" tasks --by kind -")),
                  "CUDA,late,1,1.000000");
}

static void test_undecided(void) {
    TestFxt fxt = {TEST_STARPU_1_3};
    test_fxt_open(&fxt, "raw");
    test_fxt_start_worker(&fxt, 0, TRUE, 0);
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_close(&fxt);
    test_assert_warns(test_cli("states", "raw"), "1.4 is assumed");
}

static TestFxt start_run(TestStarpu version, int n_cpus) {
    TestFxt fxt = {version};
    test_fxt_open(&fxt, "raw");
    for (int i = 0; i < n_cpus; i++)
        test_fxt_start_worker(&fxt, i, FALSE, i);
    return fxt;
}

static void end_run(TestFxt *fxt, int n_workers, gint64 end_ns) {
    fxt->now_ns = end_ns;
    for (int i = 0; i < n_workers; i++)
        test_fxt_stop_worker(fxt, i);
    test_fxt_close(fxt);
}

static void test_no_op(void) {
    TestFxt fxt = start_run(TEST_STARPU_DEV, 1);
    test_fxt(&fxt, 0x5102, 1, 0, 0, 0, TEST_WORKER_TID(0), 1);
    test_fxt(&fxt, 0x5103, 1, 0, 0, 0, TEST_WORKER_TID(0), 1);
    test_fxt_run_task(&fxt, &(TestTask){2, "real"}, MS, 2 * MS);
    end_run(&fxt, 1, 3 * MS);
    assert_output(test_cli_ok("info", "raw"), "StarPU dev, 1 worker, 1 task");
}

/* A callback nests in the worker's state from 1.4 on, and replaces it before. */
static void test_callbacks(void) {
    for (TestStarpu version = TEST_STARPU_1_3; version <= TEST_STARPU_1_4; version++) {
        TestFxt fxt = start_run(version, 1);
        fxt.now_ns = MS;
        test_fxt(&fxt, 0x5123, 1, TEST_WORKER_TID(0));
        fxt.now_ns = 3 * MS;
        test_fxt(&fxt, 0x5124, 1, TEST_WORKER_TID(0));
        end_run(&fxt, 1, 7 * MS);
        g_autoptr(TestTable) states = test_cli_table("states", "raw");
        g_assert_cmpfloat(test_number(states, test_find_row(states, "state", "Callback"), "total"),
                          ==, 2);
        g_assert_cmpfloat(test_number(states, test_find_row(states, "state", "Idle"), "total"), ==,
                          version == TEST_STARPU_1_4 ? 7 : 1);
    }
}

static void test_context_and_marks(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 1);
    test_fxt_run_task(&fxt, &(TestTask){1, "before", .context = 2}, MS, 2 * MS);
    test_fxt(&fxt, 0x513a, 1, TEST_MAIN_TID);
    test_fxt_run_task(&fxt, &(TestTask){2, "inside", .context = 2}, 3 * MS, 4 * MS);
    test_fxt(&fxt, 0x513a, 0, TEST_MAIN_TID);
    test_fxt(&fxt, 0x5139, 42, TEST_MAIN_TID);
    test_fxt_text(&fxt, 0x513d, "hello", TEST_WORKER_TID(0));
    end_run(&fxt, 1, 5 * MS);

    assert_output(test_cli_ok("states", "raw"), "InCtx2,before,1,2.0");
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "-r", "profiled", "raw");
    g_assert_cmpuint(tasks->n_rows, ==, 1);
    g_assert_cmpstr(test_cell(tasks, 0, "task"), ==, "inside");
    g_autofree char *dump = test_cli_ok("dump", "raw");
    test_assert_contains(dump, "Event, UserThread1000, user event type, 4.000000, 42");
    test_assert_contains(dump, "Event, T0, thread event type, 4.000000, hello");
}

static void test_profiling_resumed(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 1);
    test_fxt_run_task(&fxt, &(TestTask){1, "before"}, MS, 2 * MS);
    test_fxt(&fxt, 0x513a, 1, TEST_MAIN_TID);
    test_fxt_run_task(&fxt, &(TestTask){2, "inside"}, 4 * MS, 5 * MS);
    test_fxt(&fxt, 0x513a, 0, TEST_MAIN_TID);
    test_fxt(&fxt, 0x513a, 1, TEST_MAIN_TID);
    test_fxt_run_task(&fxt, &(TestTask){3, "inside"}, 10 * MS, 11 * MS);
    end_run(&fxt, 1, 30 * MS);
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "-r", "profiled", "raw");
    g_assert_cmpuint(tasks->n_rows, ==, 1);
    g_assert_cmpfloat(test_number(tasks, 0, "count"), ==, 2);
}

/* They overlap and end out of order, and one never ends. */
static void test_transfers(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_3, 1);
    for (gint64 id = 1; id <= 3; id++) {
        fxt.now_ns = id * MS;
        test_fxt(&fxt, 0x5133, 0, 1, 1000 * id, id, id - 1, 0);
    }
    test_fxt(&fxt, 0x512a, 1, 3 << 20, TEST_MAIN_TID);
    for (gint64 id = 1; id <= 2; id++) {
        fxt.now_ns = (3 + id) * MS;
        test_fxt(&fxt, 0x5134, 0, 1, 1000 * id, id, 0);
    }
    end_run(&fxt, 1, 9 * MS);
    g_autoptr(TestRun) run = test_cli("dump", "raw");
    test_assert_contains(run->out, "data Fetch, 1.000000, 4.000000, 3.000000, 1000, MEMMANAGER0, "
                                   "MEMMANAGER1");
    test_assert_contains(run->out, "data PreFetch, 2.000000, 5.000000, 3.000000, 2000, ");
    test_assert_contains(run->out, "Used (MB), 3.000000, 9.000000, 6.000000, 3.000000");
    test_assert_contains(run->err, "transfer with only one end");
}

static void assert_critical_path(double wanted_ms) {
    g_autoptr(JsonObject) object = test_cli_object("diagnose", "raw");
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "critical_path_ms"), wanted_ms, 1e-9);
}

/* Two rounds use the same two tags, declared before their tasks exist. */
static void test_tags(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 1);
    for (gint64 job = 1; job <= 4; job++) {
        gint64 tag = 2 - job % 2;
        if (tag == 1)
            test_fxt(&fxt, 0x5112, 2, 1);
        test_fxt(&fxt, 0x5111, tag, job);
        test_fxt_run_task(&fxt, &(TestTask){job, "step"}, job * MS, (job + 1) * MS);
        test_fxt(&fxt, 0x5126, tag, TEST_WORKER_TID(0), 0);
    }
    end_run(&fxt, 1, 6 * MS);
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "--each", "raw");
    const char *const wanted[] = {"", "1", "", "3"};
    for (guint i = 0; i < G_N_ELEMENTS(wanted); i++)
        g_assert_cmpstr(test_cell(tasks, i, "depends_on"), ==, wanted[i]);
}

/* Job 1 is not done until job 2, which runs beside it, is. So job 3 waits for the longer. */
static void test_end_dependency(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 2);
    test_fxt_depend(&fxt, 1, 3);
    test_fxt(&fxt, 0x5188, 2, 1);
    test_fxt_run_task(&fxt, &(TestTask){1, "parent"}, MS, 3 * MS);
    test_fxt_run_task(&fxt, &(TestTask){2, "child", .worker = 1}, 2 * MS, 7 * MS);
    test_fxt_run_task(&fxt, &(TestTask){3, "next"}, 7 * MS, 8 * MS);
    end_run(&fxt, 2, 9 * MS);
    assert_critical_path(5 + 1);
}

/* Job 2 runs on two workers at once, and job 3 runs twice. */
static void test_parallel_and_repeated(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 2);
    test_fxt_depend(&fxt, 1, 2);
    test_fxt_depend(&fxt, 2, 3);
    test_fxt_run_task(&fxt, &(TestTask){1, "first"}, MS, 2 * MS);
    const TestTask members[] = {{2, "wide", .worker = 0}, {2, "wide", .worker = 1}};
    test_fxt_start_task(&fxt, &members[0]);
    test_fxt_start_task(&fxt, &members[1]);
    for (int i = 0; i < 2; i++) {
        fxt.now_ns = (4 + i) * MS;
        test_fxt_end_task(&fxt, &members[i]);
    }
    test_fxt_run_task(&fxt, &(TestTask){3, "again"}, 5 * MS, 6 * MS);
    test_fxt_run_task(&fxt, &(TestTask){3, "again"}, 6 * MS, 7 * MS);
    end_run(&fxt, 2, 9 * MS);

    assert_output(test_cli_ok("tasks", "raw"), "wide,2,5.000000");
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "--each", "raw");
    g_assert_cmpstr(test_cell(tasks, test_find_row(tasks, "job", "2"), "depends_on"), ==, "1");
    g_assert_cmpstr(test_cell(tasks, test_find_row(tasks, "job", "3"), "depends_on"), ==, "2");
    assert_critical_path(1 + 3 + 1 + 1);
}

static GBytes *small_run_new(long *events_at) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 0);
    *events_at = fxt.events_at;
    test_fxt_close(&fxt);
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "raw");
    char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents("raw", &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static void test_cut_anywhere(void) {
    long events_at = 0;
    g_autoptr(GBytes) whole = small_run_new(&events_at);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(whole, &size);
    guint most_rows = 0;
    for (gsize length = 40; length < size; length += 37) {
        TestRun *run = test_cli("tasks", test_write_bytes("cut", bytes, length));
        test_assert_contains(run->err, (long)length < events_at + 16 ? "header" : "cut short");
        if (run->status != 0) {
            g_assert_cmpuint(most_rows, ==, 0);
            test_assert_fails(run, 1, "cut");
            continue;
        }
        g_autoptr(TestTable) tasks = test_take_table(run);
        g_assert_cmpuint(tasks->n_rows, >=, most_rows);
        most_rows = tasks->n_rows;
    }
    g_assert_cmpuint(most_rows, ==, 3);
}

static void assert_read_with_warning(const char *bytes, gsize size, const char *warning) {
    g_autoptr(TestRun) run = test_cli("tasks", test_write_bytes("odd", bytes, size));
    test_assert_contains(run->out, "unknown,1,1.000000");
    test_assert_contains(run->err, warning);
}

static void test_odd_endings(void) {
    long events_at = 0;
    g_autoptr(GBytes) whole = small_run_new(&events_at);
    gsize size = g_bytes_get_size(whole);
    g_autofree char *bytes = g_malloc0(size + 4096);
    memcpy(bytes, g_bytes_get_data(whole, NULL), size);

    assert_read_with_warning(bytes, size + 4096, "follows the end");
    memset(bytes + events_at, 0, 8);
    assert_read_with_warning(bytes, size, "never closed");
    assert_read_with_warning(bytes, size + 4096, "damaged");
    bytes[events_at + 9] = 1;
    test_assert_fails(test_cli("tasks", test_write_bytes("odd", bytes, size)), 1, "kernel trace");
}

static void test_killed(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 1);
    test_fxt_run_task(&fxt, &(TestTask){1, "work"}, MS, 2 * MS);
    test_fxt_start_task(&fxt, &(TestTask){2, "work"});
    test_fxt_close(&fxt);
    g_autoptr(TestRun) run = test_cli("tasks", "raw");
    test_assert_contains(run->out, "work,1,1.000000");
    test_assert_contains(run->err, "killed");
    test_assert_contains(run->err, "whose end was not recorded");
}

/* Large enough for other threads to read ahead and to fill the lanes. */
static void test_threads(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 3);
    for (int job = 1; job <= 20000; job++) {
        test_fxt_run_task(&fxt, &(TestTask){job, "work", .worker = job % 3}, job * MS,
                          job * MS + job);
        test_fxt(&fxt, job % 2 ? 0x516e : 0x516f, TEST_MAIN_TID);
    }
    end_run(&fxt, 3, 30000 * MS);
    g_autofree char *alone = test_take_output(test_shell("RUNLENS_THREADS=1 \"$CLI\" dump raw"));
    g_autofree char *helped = test_take_output(test_shell("RUNLENS_THREADS=4 \"$CLI\" dump raw"));
    g_assert_true(g_str_equal(alone, helped));
    assert_output(test_cli_ok("states", "raw"), "work,20000,200.010000");
}

static void test_nesting_limit(void) {
    TestFxt fxt = start_run(TEST_STARPU_1_4, 1);
    for (int i = 0; i < 100000; i++)
        test_fxt(&fxt, 0x516e, TEST_MAIN_TID);
    end_run(&fxt, 1, MS);
    test_assert_fails(test_cli("states", "raw"), 1, "limit on the nesting of states");
}

/* Known codes with any parameters at any times: nothing may crash, hang or overflow. */
static void test_random_records(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const gint64 values[] = {0, 0, 1, 1, 2, 3, -1, TEST_WORKER_TID(0), G_MAXINT64, G_MININT64};
    for (TestStarpu version = TEST_STARPU_1_2_0; version <= TEST_STARPU_DEV; version++) {
        TestFxt fxt = start_run(version, 2);
        test_fxt_run_task(&fxt, &(TestTask){1, "work"}, MS, 2 * MS);
        for (int i = 0; i < 20000; i++) {
            gint64 params[9];
            for (gsize k = 0; k < G_N_ELEMENTS(params); k++)
                params[k] = values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))];
            fxt.now_ns = i % 5000 == 4999 ? values[8 + i / 5000 % 2] : g_rand_int(random);
            guint code = i % 8 ? g_rand_int_range(random, 0x5100, 0x518c)
                               : g_rand_int_range(random, 0x5204, 0x5221);
            test_fxt_record(&fxt, code, NULL, params, g_rand_int_range(random, 0, 10));
        }
        test_fxt_close(&fxt);
        assert_output(test_cli_ok("tasks", "--each", "raw"), "job,");
        assert_output(test_cli_ok("states", "raw"), "work");
        test_assert_succeeds(test_cli("tasks", "raw", "-o", "tasks.png"));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/fxt/versions", test_versions);
    g_test_add_func("/fxt/rates", test_rates);
    g_test_add_func("/fxt/override", test_override);
    g_test_add_func("/fxt/too-old", test_too_old);
    g_test_add_func("/fxt/late-evidence-in-a-pipe", test_late_evidence_in_a_pipe);
    g_test_add_func("/fxt/undecided", test_undecided);
    g_test_add_func("/fxt/no-op", test_no_op);
    g_test_add_func("/fxt/callbacks", test_callbacks);
    g_test_add_func("/fxt/context-and-marks", test_context_and_marks);
    g_test_add_func("/fxt/profiling-resumed", test_profiling_resumed);
    g_test_add_func("/fxt/transfers", test_transfers);
    g_test_add_func("/fxt/tags", test_tags);
    g_test_add_func("/fxt/end-dependency", test_end_dependency);
    g_test_add_func("/fxt/parallel-and-repeated", test_parallel_and_repeated);
    g_test_add_func("/fxt/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/fxt/odd-endings", test_odd_endings);
    g_test_add_func("/fxt/killed", test_killed);
    g_test_add_func("/fxt/threads", test_threads);
    g_test_add_func("/fxt/nesting-limit", test_nesting_limit);
    g_test_add_func("/fxt/random-records", test_random_records);
    return g_test_run();
}
