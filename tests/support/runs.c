#include "tests/support/runs.h"

GPtrArray *test_runs_load(const char *const *paths) {
    g_autoptr(GPtrArray) errors = lens_errors_new();
    GPtrArray *runs = lens_load_runs(paths, &(LensLoad){0}, errors);
    g_assert_cmpuint(errors->len, ==, 0);
    return runs;
}

GPtrArray *test_runs_add(GPtrArray *runs, const char *name, LensTrace *trace) {
    g_autoptr(LensSource) source = lens_source_new(name);
    LensRun *run = lens_run_new(source);
    g_free(run->name);
    run->name = g_strdup(name);
    run->trace = trace;
    g_ptr_array_add(runs, run);
    return runs;
}
