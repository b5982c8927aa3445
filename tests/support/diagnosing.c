#include "tests/support/diagnosing.h"

#include "figures/registry.h"
#include "tests/support/runs.h"

TestSimulation test_healthy_run(guint n_workers, guint32 seed) {
    return (TestSimulation){
        seed,         n_workers,     .n_chains = 4 * n_workers, .n_tasks = 60 * n_workers,
        .task_ms = 2, .jitter = 0.1, .overhead_ms = 0.004};
}

static GPtrArray *runs_new(TestSimulation simulation, const char *name, guint n) {
    GPtrArray *runs = lens_runs_new();
    for (guint i = 0; i < n; i++, simulation.seed += 1000)
        test_runs_add(runs, name, test_simulate(&simulation));
    return runs;
}

static LensResult *analyse(const LensAnalysis *analysis, const GPtrArray *runs,
                           const GPtrArray *with, const char *range) {
    g_autoptr(LensParams) params = lens_analysis_params_new(analysis);
    g_autoptr(GError) error = NULL;
    if (range)
        g_assert_true(lens_params_set(params, "range", range, NULL));
    LensResult *result =
        lens_analysis_run(&(LensRequest){analysis, runs, with, params, LENS_WANT_ALL}, &error);
    g_assert_no_error(error);
    return result;
}

LensResult *test_diagnose(const TestSimulation *simulation, const char *range) {
    g_autoptr(GPtrArray) runs = runs_new(*simulation, "run", 1);
    return analyse(&lens_analysis_diagnose, runs, NULL, range);
}

LensResult *test_compare(const TestSimulation *a, const TestSimulation *b, guint n_repeats) {
    g_autoptr(GPtrArray) runs = runs_new(*a, "before", n_repeats);
    g_autoptr(GPtrArray) with = runs_new(*b, "after", n_repeats);
    return analyse(&lens_analysis_compare, runs, with, NULL);
}

const LensFinding *test_first_cause(const LensResult *result) {
    for (guint i = 0; i < result->findings->len; i++)
        if (!isnan(g_array_index(result->findings, LensFinding, i).lost_ms))
            return &g_array_index(result->findings, LensFinding, i);
    return NULL;
}

double test_fact(const LensResult *result, const char *key) {
    const LensFact *fact = lens_result_find_fact(result, key);
    g_assert_nonnull(fact);
    return fact->value;
}
