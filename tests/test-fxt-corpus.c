/* Raw traces of real runs, against the expected values and against what StarPU made of them. */
#include "tests/support/matching.h"

typedef struct {
    const char *run;
    const char *raw; /* NULL for the folder, which holds one file for each rank */
    const char *suffix;
    gboolean has_records; /* tasks.rec and expected values */
} Case;

#define RAW "prof_file_user_0"
static const Case cases[] = {
    {"starpu/cholesky-1.4", RAW, "", TRUE}, {"starpu/lu-1.3", RAW, "", TRUE},
    {"starpu/gpu-dmdas", RAW, "", TRUE},    {"starpu/gpu-lws", RAW, "", TRUE},
    {"starpu/models-1.3", RAW, "", TRUE},   {"starpu/models-1.4", RAW, "", TRUE},
    {"starpu/mpi-1.4", NULL, "", TRUE},     {"starpu/gpu-large", RAW, ".xz", TRUE},
    {"planted/healthy", RAW, ""},           {"planted/one-chain", RAW, ""},
    {"planted/slow-submission", RAW, ""},   {"planted/slow-worker", RAW, ""},
    {"planted/tiny-tasks", RAW, ""},
};

static const char *file_of(const Case *run, const char *name) {
    return name ? test_corpus("%s/%s%s", run->run, name, run->suffix) : test_corpus("%s", run->run);
}

static void test_expected(gconstpointer data) {
    const Case *run = data;
    const char *raw = file_of(run, run->raw);
    if (!raw)
        return;
    g_autoptr(TestTable) states = test_take_table(test_quiet(test_cli("states", raw)));
    g_autoptr(TestTable) wanted_states =
        test_table_read(test_corpus("%s/expected/states.csv", run->run));
    test_assert_same_states(states, wanted_states);

    g_autoptr(TestTable) tasks = test_take_table(test_quiet(test_cli("tasks", raw)));
    g_autoptr(TestTable) wanted_tasks =
        test_table_read(test_corpus("%s/expected/tasks.csv", run->run));
    test_assert_totals(tasks, wanted_tasks, (const char *[]){"task", NULL}, "total_ms");
}

static void test_like_paje(gconstpointer data) {
    const Case *run = data;
    const char *raw = file_of(run, run->raw);
    if (!raw)
        return;
    g_autoptr(TestTable) found = test_cli_table("states", "--by", "worker", raw);
    g_autoptr(TestTable) wanted =
        test_cli_table("states", "--by", "worker", file_of(run, "paje.trace"));
    test_assert_totals(found, wanted, (const char *[]){"worker", "type", "state", NULL}, "total");
}

/* Row for row, but for what the raw reader leaves out or knows more exactly, and for the count that
 * several threads change a little out of order. */
static void test_same_dump(gconstpointer data) {
    static const char command[] = "\"$CLI\" dump '%s' | grep -v 'GFlop/s\\|Bandwidth\\|MPI "
                                  "communication\\|Submitted Unc' | sort";
    const Case *run = data;
    const char *raw = file_of(run, run->raw);
    if (!raw)
        return;
    g_autofree char *found = test_take_output(test_shell(command, raw));
    g_autofree char *wanted = test_take_output(test_shell(command, file_of(run, "paje.trace")));
    test_assert_contains(wanted, "Worker State");
    g_assert_true(g_str_equal(found, wanted));
}

static void assert_same_tasks(const TestTable *found, const TestTable *wanted,
                              const char *const *texts) {
    static const char *const times[] = {"submit_ms", "start_ms", "end_ms"};
    g_autofree guint *rows = test_match_rows(found, wanted, (const char *[]){"job", NULL});
    for (guint i = 0; i < wanted->n_rows; i++) {
        for (gsize k = 0; k < G_N_ELEMENTS(times); k++)
            g_assert_cmpfloat_with_epsilon(test_number(found, rows[i], times[k]),
                                           test_number(wanted, i, times[k]), 2.5e-6);
        for (const char *const *column = texts; *column; column++)
            g_assert_cmpstr(test_cell(found, rows[i], *column), ==, test_cell(wanted, i, *column));
    }
}

#define RECORDED                                                                                   \
    "task", "symbol", "rank", "worker_id", "priority", "iteration", "subiteration", "gflop",       \
        "footprint", "size_bytes", "depends_on"

static void test_like_records(gconstpointer data) {
    const Case *run = data;
    const char *raw = file_of(run, run->raw);
    if (!raw)
        return;
    const char *records = file_of(run, "tasks.rec");
    g_autoptr(TestTable) found = test_cli_table("tasks", "--each", raw);
    g_autoptr(TestTable) alone = test_take_table(test_quiet(test_cli("tasks", "--each", records)));
    assert_same_tasks(found, alone, (const char *[]){RECORDED, NULL});
    if (*run->suffix)
        return;
    g_autoptr(TestTable) joined =
        test_cli_table("tasks", "--each", file_of(run, "paje.trace"), records);
    assert_same_tasks(found, joined, (const char *[]){RECORDED, "worker", NULL});
}

static void test_clipped(void) {
    const char *raw = test_corpus("starpu/gpu-dmdas/" RAW);
    if (!raw)
        return;
    g_autoptr(TestTable) found = test_cli_table("states", "-r", "50.5:120.25", raw);
    g_autoptr(TestTable) wanted =
        test_table_read(test_corpus("starpu/gpu-dmdas/expected/states-50.5-to-120.25.csv"));
    test_assert_same_states(found, wanted);
}

static void test_killed(void) {
    const char *raw = test_corpus("starpu/killed/" RAW);
    if (!raw)
        return;
    g_autoptr(TestRun) run = test_cli("tasks", raw);
    test_assert_contains(run->out, "update,535,172.983783,");
    test_assert_contains(run->err, "killed");
}

static void test_too_old(void) {
    const char *raw = test_corpus("starpu/models-1.0/" RAW);
    if (!raw)
        return;
    test_assert_fails(test_cli("states", raw), 1, "StarPU 1.0");
    /* Its folder still opens, by the Paje file. */
    g_autoptr(TestTable) found = test_cli_table("states", test_corpus("starpu/models-1.0"));
    g_autoptr(TestTable) wanted =
        test_table_read(test_corpus("starpu/models-1.0/expected/states.csv"));
    test_assert_same_states(found, wanted);
}

static void test_messages(void) {
    const char *folder = test_corpus("starpu/mpi-1.4");
    if (!folder)
        return;
    g_autoptr(TestTable) found = test_cli_table("messages", folder);
    g_autoptr(TestTable) wanted =
        test_cli_table("messages", test_corpus("starpu/mpi-1.4/paje.trace"));
    g_autofree guint *rows = test_match_rows(
        found, wanted, (const char *[]){"source", "destination", "count", "bytes", NULL});
    /* The Paje file has these times as 32-bit floats. */
    for (guint i = 0; i < wanted->n_rows; i++)
        g_assert_cmpfloat_with_epsilon(test_number(found, rows[i], "mean_latency_ms"),
                                       test_number(wanted, i, "mean_latency_ms"), 2e-4);
}

static void add_case(const Case *run, const char *name, GTestDataFunc test) {
    g_autofree char *path = g_strdup_printf("/fxt-corpus/%s/%s", run->run, name);
    g_test_add_data_func(path, run, test);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    for (const Case *run = cases; run < cases + G_N_ELEMENTS(cases); run++) {
        add_case(run, "like-paje", test_like_paje);
        if (run->raw && !*run->suffix) /* aligned clocks may round to the other nanosecond */
            add_case(run, "same-dump", test_same_dump);
        if (run->has_records) {
            add_case(run, "expected", test_expected);
            add_case(run, "like-records", test_like_records);
        }
    }
    g_test_add_func("/fxt-corpus/clipped", test_clipped);
    g_test_add_func("/fxt-corpus/killed", test_killed);
    g_test_add_func("/fxt-corpus/too-old", test_too_old);
    g_test_add_func("/fxt-corpus/messages", test_messages);
    return g_test_run();
}
