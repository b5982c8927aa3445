/* Each cause is planted in the simulator at several strengths and worker counts. It must lead, and
 * its time must be within 20 % of what the simulator gains without it. */
#include "tests/support/diagnosing.h"

#define N_STRENGTHS 3

static const guint worker_counts[] = {2, 4, 7, 16};

/* Changes `bad`, and `good` wherever it must have the same shape. Both start healthy. */
typedef void Plant(TestSimulation *bad, TestSimulation *good, guint strength);

typedef struct {
    const char *name, *kind;
    Plant *plant;
    const char *says;
} Case;

static void slow_workers(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->n_slow = MAX(1, bad->n_cpus / 3);
    bad->slowness = (double[]){1.6, 3, 8}[strength];
}

static void slow_pinned_worker(TestSimulation *bad, TestSimulation *good, guint strength) {
    bad->policy = good->policy = TEST_POLICY_PINNED;
    bad->n_slow = 1;
    bad->slowness = (double[]){1.3, 2, 5}[strength];
}

/* The application submits later because it waits for the slow worker, not of its own accord. */
static void slow_worker_between_barriers(TestSimulation *bad, TestSimulation *good,
                                         guint strength) {
    bad->barrier_every = good->barrier_every = bad->n_cpus;
    bad->n_slow = 1;
    bad->slowness = (double[]){1.5, 2.5, 5}[strength];
}

static void slow_rank(TestSimulation *bad, TestSimulation *good, guint strength) {
    bad->n_ranks = good->n_ranks = 3;
    bad->n_chains = good->n_chains *= 3;
    bad->n_tasks = good->n_tasks *= 3;
    bad->n_slow = bad->n_cpus;
    bad->slowness = (double[]){1.4, 2, 4}[strength];
}

static void outliers(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->outlier_share = (double[]){0.1, 0.05, 0.04}[strength];
    bad->outlier_factor = (double[]){4, 12, 40}[strength];
}

static void outliers_in_stencil(TestSimulation *bad, TestSimulation *good, guint strength) {
    bad->stencil = good->stencil = TRUE;
    outliers(bad, good, strength);
}

static void fetches(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->fetch_ms = (double[]){0.4, 2, 10}[strength];
}

static void messages(TestSimulation *bad, TestSimulation *good, guint strength) {
    good->n_ranks = good->n_cpus;
    good->n_cpus = 1;
    good->n_chains = good->n_ranks;
    good->stencil = TRUE;
    *bad = *good;
    bad->message_ms = (double[]){0.7, 3, 12}[strength];
}

static void small_tasks(TestSimulation *bad, TestSimulation *good, guint strength) {
    bad->task_ms = good->task_ms = (double[]){0.04, 0.01, 0.002}[strength];
    bad->overhead_ms = 0.01;
    good->overhead_ms = 0;
}

static void stalls(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->stall_share = 0.06;
    bad->stall_ms = (double[]){8, 20, 60}[strength];
}

static void skewed_workers(TestSimulation *bad, TestSimulation *good, guint strength) {
    bad->policy = good->policy = TEST_POLICY_PINNED;
    bad->skew = (double[]){0.25, 0.5, 1}[strength];
}

static void skewed_ranks(TestSimulation *bad, TestSimulation *good, guint strength) {
    good->n_ranks = good->n_cpus;
    good->n_cpus = 1;
    *bad = *good;
    bad->skew = (double[]){0.25, 0.5, 0.75}[strength];
}

static void placement(TestSimulation *bad, TestSimulation *good, guint strength) {
    good->n_gpus = MAX(1, good->n_cpus / 3);
    good->n_cpus -= good->n_gpus;
    good->gpu_speedup = (double[]){4, 10, 30}[strength];
    *bad = *good;
    good->policy = TEST_POLICY_SUITED;
}

static void slow_submission(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good,
                            guint strength) {
    bad->submit_ms = bad->task_ms / bad->n_cpus * (double[]){1.3, 2.5, 10}[strength];
}

static void barriers(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->barrier_every = (guint[]){bad->n_cpus + 1, bad->n_cpus / 2, 1}[strength];
}

static void few_chains(TestSimulation *bad, G_GNUC_UNUSED TestSimulation *good, guint strength) {
    bad->n_chains = (guint[]){bad->n_cpus * 3 / 4, bad->n_cpus / 2, 1}[strength];
}

static const Case cases[] = {
    {"slow-workers", "slow-worker", slow_workers, "was slow"},
    {"slow-pinned-worker", "slow-worker", slow_pinned_worker, "was slow"},
    {"slow-worker-between-barriers", "slow-worker", slow_worker_between_barriers, "was slow"},
    {"slow-rank", "slow-worker", slow_rank, "slow too"},
    {"outliers", "outliers", outliers, "against a usual"},
    {"outliers-in-stencil", "outliers", outliers_in_stencil, "against a usual"},
    {"fetches", "transfers", fetches, "for the data of their tasks"},
    {"messages", "transfers", messages, "MPI messages"},
    {"small-tasks", "small-tasks", small_tasks, "small for the runtime"},
    {"stalls", "other", stalls, "started late"},
    {"skewed-workers", "imbalance", skewed_workers, "CPU0 ran tasks for"},
    {"skewed-ranks", "imbalance", skewed_ranks, "workers of rank 0 ran"},
    {"placement", "placement", placement, "dense tasks ran on CPU"},
    {"slow-submission", "slow-submission", slow_submission, "more slowly"},
    {"barriers", "slow-submission", barriers, "to wait for tasks"},
    {"few-chains", "dependencies", few_chains, "waited for one another"},
};

static void check_leads(const Case *planted, const LensResult *result, double gain_ms,
                        const char *where) {
    const LensFinding *first = test_first_cause(result);
    if (!first || !g_str_equal(first->kind, planted->kind) ||
        fabs(first->lost_ms - gain_ms) > 0.2 * gain_ms)
        g_test_fail_printf("%s: expected %.3f ms, found %s with %.3f ms", where, gain_ms,
                           first ? first->kind : "nothing", first ? first->lost_ms : 0);
    else
        test_assert_contains(first->text, planted->says);
}

static void test_planted(gconstpointer data) {
    const Case *planted = data;
    for (gsize i = 0; i < G_N_ELEMENTS(worker_counts); i++) {
        for (guint strength = 0; strength < N_STRENGTHS; strength++) {
            TestSimulation good = test_healthy_run(worker_counts[i], 10 * i + strength), bad = good;
            planted->plant(&bad, &good, strength);
            double gain_ms = test_simulate_makespan_ms(&bad) - test_simulate_makespan_ms(&good);
            g_autofree char *where =
                g_strdup_printf("%u workers, strength %u", worker_counts[i], strength);
            g_autoptr(LensResult) raw = test_diagnose(&bad, NULL);
            check_leads(planted, raw, gain_ms, where);
            g_autofree char *where_compared = g_strconcat(where, ", compared", NULL);
            g_autoptr(LensResult) compared = test_compare(&good, &bad, 1);
            check_leads(planted, compared, gain_ms, where_compared);
            bad.record = TEST_RECORD_COUNTERS;
            g_autofree char *where_paje = g_strconcat(where, ", without dependencies", NULL);
            g_autoptr(LensResult) paje = test_diagnose(&bad, NULL);
            check_leads(planted, paje, gain_ms, where_paje);
        }
    }
}

/* Noise, however wide, is neither a slow worker nor anything else. */
static void test_healthy(void) {
    for (guint32 seed = 0; seed < 60; seed++) {
        TestSimulation run = test_healthy_run(1 + seed % 20, seed);
        run.jitter = (double[]){0, 0.1, 0.5, 0.9}[seed / 15];
        run.stencil = seed % 2;
        run.record = seed % 3;
        g_autoptr(LensResult) result = test_diagnose(&run, NULL);
        test_assert_contains(g_array_index(result->findings, LensFinding, 0).text, "healthy");
        for (guint i = 0; i < result->findings->len; i++)
            g_assert_cmpstr(g_array_index(result->findings, LensFinding, i).kind, !=,
                            "slow-worker");
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/planted/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_planted);
    }
    g_test_add_func("/planted/healthy", test_healthy);
    return g_test_run();
}
