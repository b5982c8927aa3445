/* The ranks of a run: grouping them, aligning their clocks and pairing their messages. */
#include "tests/support.h"
#include "tests/support/fxt-writer.h"

#define MS G_GINT64_CONSTANT(1000000)

typedef struct {
    TestStarpu version;
    int world_size;
    gint64 key;
    gboolean drifts;     /* the clocks of ranks other than 0 run twice as fast */
    gboolean any_source; /* receives do not name their sender */
} Ring;

/* Counting from the first barrier, rank r works from 10 r to 10 r + 4 ms, and then sends to the
 * next rank, where the message arrives 2 ms later. Rank r reaches that barrier after r + 1 ms. */
static void write_rank(Ring ring, int rank, const char *path) {
    gint64 barrier = (rank + 1) * MS, ms = ring.drifts && rank > 0 ? 2 * MS : MS;
    gint64 turn = barrier + 10 * rank * ms;
    TestFxt fxt = {ring.version, .origin_ns = 1000 * MS * (7 - rank % 5)};
    test_fxt_open(&fxt, path);
    test_fxt_start_worker(&fxt, 0, FALSE, 0);
    test_fxt_start_mpi(&fxt, rank, ring.world_size);
    fxt.now_ns = barrier;
    test_fxt_barrier(&fxt, rank, ring.world_size, ring.key);

    TestTask task = {2, "work"};
    test_fxt_submit(&fxt, &task);
    test_fxt_depend(&fxt, 1, 2);
    test_fxt_depend(&fxt, 2, 3);
    if (rank > 0) {
        fxt.now_ns = turn - 4 * ms;
        test_fxt_receive(&fxt, ring.any_source ? -1 : rank - 1, 7, 1);
    }
    test_fxt_run_task(&fxt, &task, turn, turn + 4 * ms);
    if (rank + 1 < ring.world_size)
        test_fxt_send(&fxt, rank + 1, 7, 1000 + rank, 3);
    fxt.now_ns = barrier + 10 * ring.world_size * ms;
    test_fxt_barrier(&fxt, rank, ring.world_size, ring.key);
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_close(&fxt);
}

static void write_ring(Ring ring, const char *folder) {
    g_mkdir_with_parents(folder, 0777);
    for (int rank = 0; rank < ring.world_size; rank++) {
        g_autofree char *path = g_strdup_printf("%s/%d", folder, rank);
        write_rank(ring, rank, path);
    }
}

static void assert_ring_of_three(const char *folder, double first_start_ms) {
    g_autoptr(TestTable) pairs = test_take_table(test_quiet(test_cli("messages", folder)));
    g_assert_cmpuint(pairs->n_rows, ==, 2);
    for (guint i = 0; i < 2; i++) {
        g_assert_cmpfloat(test_number(pairs, i, "source"), ==, i);
        g_assert_cmpfloat(test_number(pairs, i, "destination"), ==, i + 1);
        g_assert_cmpfloat(test_number(pairs, i, "bytes"), ==, 1000 + i);
        g_assert_cmpfloat(test_number(pairs, i, "mean_latency_ms"), ==, 2);
    }
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "--each", folder);
    g_assert_cmpstr(test_cell(tasks, 2, "job"), ==, "2_2");
    g_assert_cmpstr(test_cell(tasks, 2, "worker"), ==, "2_CPU0");
    for (guint i = 0; i < 3; i++)
        g_assert_cmpfloat(test_number(tasks, i, "start_ms"), ==, first_start_ms + 10 * i);

    /* The lanes move with the tasks. */
    g_autofree char *dump = test_cli_ok("dump", folder);
    for (guint i = 0; i < 3; i++) {
        double start_ms = first_start_ms + 10 * i;
        g_autofree char *row = g_strdup_printf(
            "%u_CPU0, Worker State, %f, %f, 4.000000, 0.000000, work", i, start_ms, start_ms + 4);
        test_assert_contains(dump, row);
    }
}

static void test_every_version(void) {
    for (TestStarpu version = TEST_STARPU_1_2; version <= TEST_STARPU_DEV; version++) {
        write_ring((Ring){version, 3, 99}, "ring");
        assert_ring_of_three("ring", 3);
        /* Only the messages join the three tasks. */
        g_autoptr(JsonObject) object = test_cli_object("diagnose", "ring");
        g_assert_cmpfloat(test_json_number(object, "critical_path_ms"), ==, 12);
    }
}

static void test_any_source(void) {
    write_ring((Ring){TEST_STARPU_1_4, 3, 99, .any_source = TRUE}, "any");
    assert_ring_of_three("any", 3);
}

/* Between the barriers, every clock is stretched to the one that counted most. */
static void test_drift(void) {
    write_ring((Ring){TEST_STARPU_1_4, 3, 99, .drifts = TRUE}, "drift");
    g_autoptr(TestTable) tasks = test_cli_table("tasks", "--each", "drift");
    for (guint i = 0; i < 3; i++) {
        g_assert_cmpfloat(test_number(tasks, i, "start_ms"), ==, 3 + 20 * i);
        g_assert_cmpfloat(test_number(tasks, i, "duration_ms"), ==, 8);
    }
}

static void test_order_and_threads(void) {
    write_ring((Ring){TEST_STARPU_1_4, 12, 5}, "wide");
    g_autofree char *wanted = test_cli_ok("dump", "wide");
    test_assert_contains(wanted, "03_CPU0");
    g_autofree char *found =
        test_take_output(test_shell("RUNLENS_THREADS=1 \"$CLI\" dump $(ls -r wide/*)"));
    g_assert_cmpstr(found, ==, wanted);
}

static guint count_runs(TestRun *run) {
    g_autoptr(TestTable) files = test_take_table(run);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->n_rows; i++)
        g_hash_table_add(names, (char *)test_cell(files, i, "run"));
    return g_hash_table_size(names);
}

static void test_different_runs(void) {
    write_ring((Ring){TEST_STARPU_1_4, 2, 1}, "a");
    write_ring((Ring){TEST_STARPU_1_4, 2, 2}, "b");
    write_ring((Ring){TEST_STARPU_1_4, 2, 1}, "copy");
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "plain_0");
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "plain_1");
    g_assert_cmpuint(count_runs(test_cli("info", "a/1", "a/0")), ==, 1);
    g_assert_cmpuint(count_runs(test_cli("info", "a/0", "b/0", "a/1", "b/1")), ==, 2);
    g_assert_cmpuint(count_runs(test_cli("info", "a/0", "a/1", "copy/0", "copy/1")), ==, 2);
    g_assert_cmpuint(count_runs(test_cli("info", "plain_0", "plain_1")), ==, 2);
    test_assert_fails(test_cli("tasks", "a/0", "b/1"), 2, "run");
}

static void test_missing_ranks(void) {
    write_ring((Ring){TEST_STARPU_1_4, 6, 3}, "six");
    g_autoptr(TestRun) some = test_warned(test_cli("messages", "six/0", "six/1", "six/4"),
                                          "ranks 2-3, 5 of this run's 6 are missing");
    test_assert_contains(some->out, "\n0,1,1,1000,2.000000");
    g_autoptr(TestRun) one =
        test_warned(test_cli("tasks", "--by", "rank", "six/4"), "ranks 0-3, 5 ");
    test_assert_contains(one->out, "\n4,work,1,4.000000");
}

static void test_broken_rank(void) {
    write_ring((Ring){TEST_STARPU_1_4, 3, 3}, "broken");
    test_assert_succeeds(test_shell("truncate -s 100 broken/1"));
    g_autoptr(TestRun) run = test_cli("tasks", "broken");
    test_assert_contains(run->out, "work,2,8.000000");
    test_assert_contains(run->err, "rank 1 of this run's 3 is missing");
    test_assert_contains(run->err, "inside its header");
}

/* Without its second barrier, no rank's is used. */
static void test_killed_rank(void) {
    write_ring((Ring){TEST_STARPU_1_4, 3, 3}, "killed");
    test_assert_succeeds(test_shell("truncate -s -100 killed/2"));
    g_autoptr(TestRun) run = test_cli("tasks", "killed");
    test_assert_contains(run->out, "work,3,12.000000");
    test_assert_contains(run->err, "cut short");
}

static void test_range_and_matrix(void) {
    write_ring((Ring){TEST_STARPU_1_4, 3, 3}, "ring");
    g_autoptr(TestTable) late = test_cli_table("messages", "-r", "10:", "ring");
    g_assert_cmpuint(late->n_rows, ==, 1);
    g_assert_cmpstr(test_cell(late, 0, "source"), ==, "1");

    g_autofree char *text = test_cli_figure("messages", "ring", "--cells", "latency");
    test_assert_contains(text, "Sending rank");
    test_assert_contains(text, "Mean latency");

    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "plain");
    test_assert_warns(test_cli("messages", "plain", "-o", "none.png"), "no MPI messages");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/fxt-mpi/every-version", test_every_version);
    g_test_add_func("/fxt-mpi/any-source", test_any_source);
    g_test_add_func("/fxt-mpi/drift", test_drift);
    g_test_add_func("/fxt-mpi/order-and-threads", test_order_and_threads);
    g_test_add_func("/fxt-mpi/different-runs", test_different_runs);
    g_test_add_func("/fxt-mpi/missing-ranks", test_missing_ranks);
    g_test_add_func("/fxt-mpi/broken-rank", test_broken_rank);
    g_test_add_func("/fxt-mpi/killed-rank", test_killed_rank);
    g_test_add_func("/fxt-mpi/range-and-matrix", test_range_and_matrix);
    return g_test_run();
}
