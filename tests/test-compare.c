/* `compare`. Its causes are planted, with those of `diagnose`, in test-diagnose-planted.c. */
#include "analysis/diagnosis/comparison.h"
#include "tests/support/diagnosing.h"

static void check_leads(const char *a, const char *b, const char *kind, double difference_ms) {
    g_autoptr(JsonObject) object = test_cli_object("compare", a, b);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "difference_ms"), difference_ms, 2e-3);
    g_assert_cmpstr(test_json_text(test_json_item(object, "causes", 0), "kind"), ==, kind);
    double sum_ms = 0, previous_ms = INFINITY;
    for (guint i = 0; i < test_json_count(object, "causes"); i++) {
        JsonObject *cause = test_json_item(object, "causes", i);
        double ms = test_json_number(cause, "difference_ms");
        g_assert_cmpfloat(fabs(ms), <=, fabs(previous_ms));
        if (g_str_equal(test_json_text(cause, "kind"), "other"))
            g_assert_cmpfloat(fabs(ms), <, 0.05 * fabs(difference_ms));
        sum_ms += previous_ms = ms;
    }
    g_assert_cmpfloat_with_epsilon(sum_ms, test_json_number(object, "difference_ms"), 1e-6);
}

static void test_schedulers(void) {
    check_leads(test_sample("cholesky-dmdas"), test_sample("cholesky-lws"), "placement", 479.722);
    check_leads(test_sample("cholesky-lws"), test_sample("cholesky-dmdas"), "placement", -479.722);
}

static void test_corpus_pairs(void) {
    if (!test_corpus("starpu"))
        return;
    check_leads(test_corpus("starpu/gpu-dmdas"), test_corpus("starpu/gpu-lws"), "placement",
                479.722);
    check_leads(test_corpus("starpu/gpu-dmdas/paje.trace"),
                test_corpus("starpu/gpu-lws/paje.trace"), "placement", 479.722);
    check_leads(test_corpus("planted/healthy"), test_corpus("planted/slow-worker"), "slow-worker",
                32.237);
    check_leads(test_corpus("planted/healthy"), test_corpus("planted/one-chain"), "dependencies",
                164.454);
    check_leads(test_corpus("planted/healthy"), test_corpus("planted/slow-submission"),
                "slow-submission", 151.165);
}

static void test_with_itself(void) {
    const char *runs[] = {test_sample("cholesky-lws"), test_sample("mpi"),
                          test_sample("paje.trace.xz")};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(JsonObject) object = test_cli_object("compare", runs[i], runs[i]);
        g_assert_cmpfloat(test_json_number(object, "difference_ms"), ==, 0);
        g_assert_cmpuint(test_json_count(object, "causes"), ==, 0);
    }
}

static void test_unrelated_runs(void) {
    const char *runs[] = {test_sample("cholesky-dmdas"), test_sample("mpi")};
    for (int first = 0; first < 2; first++) {
        g_autoptr(JsonObject) object = test_cli_object("compare", runs[first], runs[!first]);
        double longer_ms = fmax(test_json_number(object, "a_makespan_ms"),
                                test_json_number(object, "b_makespan_ms"));
        g_assert_cmpfloat(
            fabs(test_json_number(test_json_item(object, "causes", 0), "difference_ms")), <,
            longer_ms);
    }
}

static void test_one_graph(void) {
    g_autofree char *causes =
        test_cli_ok("compare", test_sample("cholesky-dmdas"), test_sample("cholesky-lws"));
    test_assert_contains(causes, "\nplacement,");
    g_assert_null(strstr(causes, "\ndependencies,"));
}

/* What one file records and the other does not is no difference between the runs. */
static void test_unlike_files(void) {
    TestSimulation full = test_healthy_run(4, 1);
    full.n_chains = 2;
    full.stencil = TRUE;
    for (TestRecord record = TEST_RECORD_COUNTERS; record <= TEST_RECORD_STATES; record++) {
        TestSimulation poor = full;
        poor.record = record;
        g_autoptr(LensResult) result = test_compare(&full, &poor, 1);
        const LensFinding *cause = test_first_cause(result);
        g_assert_true(!cause || fabs(cause->lost_ms) < 0.01 * test_fact(result, "a_makespan_ms"));
    }
}

static void test_corpus_unlike_files(void) {
    static const char *const runs[] = {"gpu-lws", "mpi-1.4"};
    for (gsize i = 0; test_corpus("starpu") && i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(JsonObject) object =
            test_cli_object("compare", test_corpus("starpu/%s", runs[i]),
                            test_corpus("starpu/%s/paje.trace", runs[i]));
        g_assert_cmpuint(test_json_count(object, "causes"), ==, 0);
    }
}

static void test_outputs(void) {
    const char *a = test_sample("cholesky-dmdas"), *b = test_sample("cholesky-lws");
    g_autoptr(TestTable) tasks = test_cli_table("compare", a, b, "--table", "tasks");
    g_assert_cmpstr(test_cell(tasks, 0, "task"), ==, "GEMM");
    g_assert_cmpstr(test_cell(tasks, 0, "b_count"), ==, "364");
    g_assert_cmpfloat_with_epsilon(test_number(tasks, 0, "difference_ms"), 6087.0037 - 272.2074,
                                   1e-3);
    g_autoptr(TestTable) states = test_cli_table("compare", a, b, "--table", "states");
    g_assert_cmpfloat(
        test_number(states, test_find_row(states, "state", "FetchingInput"), "difference_ms"), >,
        0);
    g_autofree char *text = test_cli_ok("compare", a, b, "--format", "text");
    test_assert_contains(text, "cholesky-lws took 480 ms longer than cholesky-dmdas");
    g_autofree char *page = test_cli_figure("compare", a, b);
    test_assert_contains(page, "GEMM");
    test_assert_contains(page, "placement");

    g_autofree char *small = test_cli_figure("compare", a, b, "--size", "8.5x6cm");
    test_assert_contains(small, "transfers");
    test_assert_contains(small, "imbalance");

    g_autoptr(JsonObject) repeated = test_cli_object("compare", a, test_sample("mpi"), "--with", b);
    g_assert_cmpint(json_object_get_int_member(repeated, "a_runs"), ==, 2);
    g_assert_true(json_object_get_boolean_member(repeated, "within_noise"));
    test_assert_fails(test_cli("compare", a), 2, "two runs");
    test_assert_fails(test_cli("compare", a, b, test_sample("mpi")), 2, "--with");
}

static void check_whole_difference(const TestSimulation *a, const TestSimulation *b,
                                   const char *kind) {
    g_autoptr(LensResult) result = test_compare(a, b, 1);
    double difference_ms = test_fact(result, "difference_ms");
    g_assert_cmpstr(test_first_cause(result)->kind, ==, kind);
    g_assert_cmpfloat_with_epsilon(test_first_cause(result)->lost_ms, difference_ms,
                                   0.2 * fabs(difference_ms));
}

/* Longer or more tasks are more work even along a chain, where they lengthen the critical path. */
static void test_work(void) {
    for (guint n_chains = 1; n_chains <= 16; n_chains *= 4) {
        TestSimulation a = test_healthy_run(4, n_chains);
        a.n_chains = n_chains;
        TestSimulation slower = a, longer = a;
        slower.task_ms *= 1.5;
        longer.n_tasks *= 2;
        check_whole_difference(&a, &slower, "work");
        check_whole_difference(&slower, &a, "work");
        check_whole_difference(&a, &longer, "work");
        check_whole_difference(&longer, &a, "work");
    }
}

static void test_workers(void) {
    TestSimulation a = test_healthy_run(4, 1), more = a, accelerated = a;
    more.n_cpus = 12;
    check_whole_difference(&a, &more, "workers");
    check_whole_difference(&more, &a, "workers");
    accelerated.n_gpus = 4;
    accelerated.gpu_speedup = 1;
    check_whole_difference(&a, &accelerated, "workers");
    check_whole_difference(&accelerated, &a, "workers");
}

static void test_noise(void) {
    TestSimulation a = test_healthy_run(4, 1), alike = test_healthy_run(4, 2), slower = alike;
    slower.task_ms *= 1.05;
    g_autoptr(LensResult) same = test_compare(&a, &alike, 5);
    test_assert_contains(g_array_index(same->findings, LensFinding, 0).text, "within the noise");
    g_autoptr(LensResult) different = test_compare(&a, &slower, 4);
    test_assert_contains(g_array_index(different->findings, LensFinding, 0).text,
                         "exceeds the noise");

    /* Half the width of the interval that R's t.test gives. */
    LensRepeats x = lens_repeats_describe((double[]){10, 12, 11}, 3);
    LensRepeats y = lens_repeats_describe((double[]){14, 13, 17, 15, 16}, 5);
    g_assert_cmpfloat(y.median, ==, 15);
    g_assert_cmpfloat_with_epsilon(lens_repeats_noise(&x, &y), 2.2446, 0.005);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/compare/schedulers", test_schedulers);
    g_test_add_func("/compare/corpus-pairs", test_corpus_pairs);
    g_test_add_func("/compare/with-itself", test_with_itself);
    g_test_add_func("/compare/one-graph", test_one_graph);
    g_test_add_func("/compare/unlike-files", test_unlike_files);
    g_test_add_func("/compare/corpus-unlike-files", test_corpus_unlike_files);
    g_test_add_func("/compare/outputs", test_outputs);
    g_test_add_func("/compare/work", test_work);
    g_test_add_func("/compare/workers", test_workers);
    g_test_add_func("/compare/noise", test_noise);
    g_test_add_func("/compare/unrelated-runs", test_unrelated_runs);
    return g_test_run();
}
