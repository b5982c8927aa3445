/* `diagnose` on the command line. */
#include "export/save.h"
#include "figures/registry.h"
#include "tests/support/diagnosing.h"
#include "tests/support/fxt-writer.h"
#include "tests/support/paje.h"

typedef struct {
    const char *folder;
    int workers, tasks;
    double makespan_ms, work_ms, critical_path_ms;
    const char *kind, *subject; /* of the first finding */
} Expected;

static const Expected corpus[] = {
    {"starpu/cholesky-1.4", 4, 220, 200.667, 158.298, 38.661, "other"},
    {"starpu/lu-1.3", 3, 204, 89.462, 226.844, 48.253, "outliers"},
    {"starpu/gpu-dmdas", 24, 560, 235.955, 595.037, 136.320, "transfers"},
    {"starpu/gpu-lws", 24, 560, 715.677, 8653.775, 683.497, "placement", "GEMM"},
    {"planted/healthy", 4, 160, 131.494, 515.379, 33.606},
    {"planted/one-chain", 4, 100, 295.948, 292.086, 292.086, "dependencies"},
    {"planted/slow-worker", 4, 160, 163.731, 637.566, 49.846, "slow-worker", "CPU2"},
    {"planted/slow-submission", 4, 128, 282.659, 269.980, 17.075, "slow-submission"},
    {"planted/tiny-tasks", 1, 600, 15.225, 1.566, 0.110, "small-tasks"},
};

static void check_consistent(JsonObject *object) {
    double makespan_ms = test_json_number(object, "makespan_ms"), previous_ms = INFINITY;
    double sum_ms = test_json_number(object, "remaining_ms");
    g_assert_cmpfloat(test_json_number(object, "area_bound_ms"), <=, makespan_ms);
    g_assert_cmpfloat(test_json_number(object, "critical_path_ms"), <=, makespan_ms);
    for (guint i = 0; i < test_json_count(object, "findings"); i++) {
        JsonObject *finding = test_json_item(object, "findings", i);
        JsonArray *range = json_object_get_array_member(finding, "range");
        g_assert_cmpfloat(test_json_number(finding, "lost_ms"), <=, previous_ms);
        sum_ms += previous_ms = test_json_number(finding, "lost_ms");
        g_assert_nonnull(test_json_text(finding, "subject"));
        g_assert_cmpfloat(json_array_get_double_element(range, 0), <,
                          json_array_get_double_element(range, 1));
    }
    g_assert_cmpfloat_with_epsilon(sum_ms, makespan_ms, 1e-6);
    sum_ms = 0;
    for (guint i = 0; i < test_json_count(object, "breakdown"); i++)
        sum_ms += test_json_number(test_json_item(object, "breakdown", i), "time_ms");
    g_assert_cmpfloat_with_epsilon(sum_ms, makespan_ms * test_json_number(object, "workers"), 1e-4);
}

static void check_expected(const Expected *expected, const char *path, gboolean is_raw) {
    g_autoptr(JsonObject) object = test_cli_object("diagnose", path);
    g_assert_cmpint(json_object_get_int_member(object, "workers"), ==, expected->workers);
    g_assert_cmpint(json_object_get_int_member(object, "tasks"), ==, expected->tasks);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "makespan_ms"), expected->makespan_ms,
                                   1e-3);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "work_ms"), expected->work_ms, 1e-3);
    g_assert_cmpfloat_with_epsilon(
        test_json_number(test_json_item(object, "breakdown", 0), "time_ms"), expected->work_ms,
        1e-3);
    if (is_raw)
        g_assert_cmpfloat_with_epsilon(test_json_number(object, "critical_path_ms"),
                                       expected->critical_path_ms, 1e-3);
    else
        g_assert_true(json_object_get_null_member(object, "critical_path_ms"));
    check_consistent(object);

    JsonObject *first = test_json_item(object, "findings", 0);
    if (expected->kind) {
        g_assert_cmpstr(test_json_text(first, "kind"), ==, expected->kind);
    } else {
        g_assert_cmpfloat(test_json_number(first, "lost_ms"), <, expected->makespan_ms / 10);
        test_assert_contains(
            json_array_get_string_element(json_object_get_array_member(object, "notes"), 0),
            "healthy");
    }
    if (expected->subject)
        g_assert_cmpstr(test_json_text(first, "subject"), ==, expected->subject);
}

static void test_corpus_runs(void) {
    for (gsize i = 0; test_corpus("starpu") && i < G_N_ELEMENTS(corpus); i++) {
        check_expected(&corpus[i], test_corpus("%s", corpus[i].folder), TRUE);
        check_expected(&corpus[i], test_corpus("%s/paje.trace", corpus[i].folder), FALSE);
    }
}

static void test_corpus_others(void) {
    if (!test_corpus("starpu"))
        return;
    g_autoptr(JsonObject) mpi = test_cli_object("diagnose", test_corpus("starpu/mpi-1.4"));
    g_assert_cmpfloat_with_epsilon(test_json_number(mpi, "critical_path_ms"), 42.7, 0.05);
    check_consistent(mpi);
    g_autoptr(JsonObject) paje =
        test_cli_object("diagnose", test_corpus("starpu/mpi-1.4/paje.trace"));
    g_assert_cmpstr(test_json_text(test_json_item(mpi, "findings", 0), "kind"), ==, "transfers");
    for (guint i = 0; i < 3; i++) {
        JsonObject *raw = test_json_item(mpi, "findings", i);
        JsonObject *inferred = test_json_item(paje, "findings", i);
        g_assert_cmpstr(test_json_text(inferred, "subject"), ==, test_json_text(raw, "subject"));
        g_assert_cmpfloat_with_epsilon(
            test_json_number(inferred, "lost_ms") / test_json_number(raw, "lost_ms"), 1, 0.05);
    }
    test_assert_contains(test_json_text(test_json_item(mpi, "findings", 1), "text"),
                         "of the delay in “");
    static const char *const others[] = {"killed", "gpu-large", "models-1.3",
                                         "models-1.0/paje.trace"};
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(JsonObject) object =
            test_cli_object("diagnose", test_corpus("starpu/%s", others[i]));
        check_consistent(object);
    }
}

/* Jobs 1 and 2 form a chain of 2 + 0.5 ms; job 3 takes 1 ms, on the CPU as job 1 does. */
static void test_small_run(void) {
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4}, "small");
    g_autoptr(JsonObject) object = test_cli_object("diagnose", "small");
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "makespan_ms"), 5, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "work_ms"), 3.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "critical_path_ms"), 2.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "area_bound_ms"), 3, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "efficiency"), 0.6, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(object, "gflops"), 2.6, 1e-9);
    check_consistent(object);

    g_autoptr(JsonObject) part = test_cli_object("diagnose", "small", "-r", "3.5:5");
    g_assert_cmpint(json_object_get_int_member(part, "tasks"), ==, 2);
    g_assert_cmpfloat_with_epsilon(test_json_number(part, "makespan_ms"), 2, 1e-9);
    g_assert_cmpfloat_with_epsilon(test_json_number(part, "critical_path_ms"), 1, 1e-9);

    g_autofree char *empty = test_cli_ok("diagnose", "small", "-r", "6.2:6.9", "--format", "text");
    test_assert_contains(empty, "No task starts in this range");
}

/* No GEMM runs on a GPU in this range, but earlier ones did. */
static void test_range_knows_the_run(void) {
    g_autoptr(JsonObject) object =
        test_cli_object("diagnose", test_sample("cholesky-lws"), "-r", "600:700");
    check_consistent(object);
    JsonObject *first = test_json_item(object, "findings", 0);
    g_assert_cmpstr(test_json_text(first, "kind"), ==, "placement");
    test_assert_contains(test_json_text(first, "text"), "part of the run");
}

static void test_efficiency_is_explained(void) {
    g_autofree char *mixed = test_cli_ok("diagnose", test_sample("cholesky-lws"));
    test_assert_contains(mixed, "for 50 % of the time, yet the efficiency is 11 %");
    g_autofree char *alike = test_cli_ok("diagnose", test_sample("mpi"));
    g_assert_null(strstr(alike, "efficiency"));
}

static void test_outputs(void) {
    const char *run = test_sample("cholesky-lws");
    g_autoptr(TestTable) table = test_cli_table("diagnose", run);
    g_assert_cmpstr(test_cell(table, 0, "kind"), ==, "placement");
    g_autofree char *text = test_cli_ok("diagnose", run, "--format", "text");
    g_assert_true(g_regex_match_simple("^Makespan +716 ms\n", text, 0, 0));
    test_assert_contains(text, "\n1. placement: ");
    g_autoptr(TestTable) workers = test_cli_table("diagnose", run, "--table", "workers");
    g_assert_cmpuint(workers->n_rows, ==, 24);
    g_assert_cmpfloat(test_number(workers, 0, "waiting_for_data_ms"), >, 0);

    g_autofree char *page = test_cli_figure("diagnose", run, "--lanes", "CUDA*");
    test_assert_contains(page, "Idle, nothing ready");
    test_assert_contains(page, "CUDA3_0");
    g_assert_null(strstr(page, "CPU1"));

    g_autofree char *one =
        test_take_output(test_shell("RUNLENS_THREADS=1 \"$CLI\" diagnose '%s' --format json", run));
    g_autofree char *many =
        test_take_output(test_shell("RUNLENS_THREADS=5 \"$CLI\" diagnose '%s' --format json", run));
    g_assert_cmpstr(one, ==, many);
    test_assert_fails(test_cli("diagnose", run, test_sample("mpi")), 2, "one run");
}

static void test_foreign_trace(void) {
    test_write_paje("ranks.trace", "6 0 r1 P 0 rank1\n6 0 r0 P 0 rank0\n"
                                   "11 0 r0 S compute\n11 0 r1 S compute\n11 2 r1 S MPI_Wait\n"
                                   "12 8 r1 S\n12 10 r1 S\n12 10 r0 S\n");
    g_autoptr(JsonObject) object = test_cli_object("diagnose", "ranks.trace");
    g_assert_true(json_object_get_null_member(object, "makespan_ms"));
    g_assert_cmpuint(test_json_count(object, "findings"), ==, 0);
    g_assert_cmpfloat(test_json_number(test_json_item(object, "breakdown", 0), "time_ms"), ==,
                      14000);
    g_assert_cmpfloat(test_json_number(test_json_item(object, "breakdown", 1), "time_ms"), ==,
                      6000);
    g_autofree char *table = test_cli_ok("diagnose", "ranks.trace");
    test_assert_contains(table, "compute: 14 s, which is 70 %");
    test_assert_contains(table, "100 % of the time on rank0 and 40 % on rank1");
    test_assert_contains(table, "No time is charged");
    g_autofree char *page = test_cli_figure("diagnose", "ranks.trace");
    g_assert_true(g_regex_match_simple("rank0.*rank1", page, G_REGEX_DOTALL, 0));
}

#define TASK(job, waits, worker, start, end)                                                       \
    "Name: T\nJobId: " #job "\nDependsOn: " waits "\nWorkerId: " #worker "\nMemoryNode: 0\n"       \
    "SubmitTime: 0\nStartTime: " #start "\nEndTime: " #end "\nMPIRank: -1\n\n"

static void test_contradictions(void) {
    test_write("cycle/tasks.rec",
               TASK(1, "3", 0, 1, 2) TASK(2, "1 2", 1, 2, 3) TASK(3, "2", 0, 3, 4));
    g_autoptr(JsonObject) cycle = test_cli_object("diagnose", "cycle");
    g_assert_cmpfloat(test_json_number(cycle, "critical_path_ms"), ==, 3);
    g_autofree char *ignored = test_cli_ok("diagnose", "cycle");
    test_assert_contains(ignored, "ignored, because");

    test_write("overlap/tasks.rec", TASK(1, "9", 0, 1, 6) TASK(2, "9", 0, 2, 7));
    g_autofree char *overlap = test_cli_ok("diagnose", "overlap");
    test_assert_contains(overlap, "1 task overlaps an earlier one");
    g_assert_null(strstr(overlap, "ignored"));
    g_assert_null(strstr(overlap, "Workers ran tasks for"));

    test_write("instant/tasks.rec", TASK(1, "9", 0, 1, 1));
    g_autofree char *compared = test_cli_ok("compare", "instant", "cycle", "--format", "text");
    test_assert_contains(compared, "∞ %");
}

/* The command leaves out the scheduler's counters only where the tasks have their own times. */
static void test_counted_submissions(void) {
    TestFxt fxt = {TEST_STARPU_1_4};
    test_fxt_open(&fxt, "counted");
    test_fxt_start_worker(&fxt, 0, FALSE, 0);
    for (gint64 job = 1; job <= 5; job++) {
        fxt.now_ns = job * 10000000;
        test_fxt(&fxt, 0x5106, 0, TEST_MAIN_TID);
        test_fxt_run_task(&fxt, &(TestTask){job, "late", "late"}, fxt.now_ns, fxt.now_ns + 1000000);
    }
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_close(&fxt);
    g_autoptr(JsonObject) object = test_cli_object("diagnose", "counted");
    JsonObject *first = test_json_item(object, "findings", 0);
    g_assert_cmpstr(test_json_text(first, "kind"), ==, "slow-submission");
    g_assert_cmpfloat_with_epsilon(test_json_number(first, "lost_ms"), 36, 0.01);
}

static void test_lanes(void) {
    const char *run = test_sample("cholesky-lws");
    test_assert_warns(test_cli("diagnose", run, "--lanes", "GPU*", "-o", "none.png"),
                      "no lane matches");
    test_assert_warns(test_cli("tasks", run, "--lanes", "GPU*", "-o", "none.png"),
                      "no task or group matches");
    test_assert_succeeds(
        test_quiet(test_cli("diagnose", run, "--lanes", "cuda*", "-o", "some.png")));
}

/* Each gets the facts and the figure of its own analysis. */
static void test_other_inputs(void) {
    static const struct {
        const char *sample, *key;
        double value;
        const char *title;
    } cases[] = {
        {"g1.log", "max_pause_ms", 195.151, "Bounded mutator utilization"},
        {"faststat.log", "duration_ms", 68321, "Resource usage"},
        {"activity.data", "end_s", 0.691431, "Worker activity"},
        {"models", "models", 3, "Performance models"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonObject) object = test_cli_object("diagnose", test_sample(cases[i].sample));
        g_assert_cmpfloat_with_epsilon(test_json_number(object, cases[i].key), cases[i].value,
                                       1e-6);
        g_assert_false(json_object_has_member(object, "critical_path_ms"));
        g_autofree char *page = test_cli_figure("diagnose", test_sample(cases[i].sample));
        test_assert_contains(page, cases[i].title);
    }
}

static void test_model_mismatch(void) {
    const char *trace = test_sample("models-trace.xz");
    g_autofree char *model = test_read(test_sample("models/sort_nonlinear.node"));
    /* Under another's name, a model predicts the wrong kernel. */
    test_write("wrong/scale_history.node", model);
    g_autoptr(TestTable) table = test_cli_table("diagnose", trace, "--models", "wrong");
    guint row = test_find_row(table, "kind", "model-mismatch");
    g_assert_cmpstr(test_cell(table, row, "subject"), ==, "scale_history");
    g_assert_cmpstr(test_cell(table, row, "lost_ms"), ==, "");

    g_autofree char *unrelated =
        test_cli_ok("diagnose", test_sample("cholesky-lws"), "--models", "wrong");
    test_assert_contains(unrelated, "predict none of the tasks");
}

/* The timeline knows every setting of a finding's jump. */
static void test_jumps(void) {
    TestSimulation run = test_healthy_run(4, 1);
    run.n_slow = 1;
    run.slowness = 4;
    run.fetch_ms = 0.2;
    run.barrier_every = 50;
    g_autoptr(LensResult) result = test_diagnose(&run, NULL);
    g_assert_cmpuint(result->findings->len, >=, 3);
    for (guint i = result->findings->len; i-- > 0;) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_timeline);
        g_assert_cmpstr(finding->jump->page, ==, "timeline");
        for (guint k = 0; k < finding->jump->settings->len; k++)
            g_assert_nonnull(lens_params_find(
                params, g_array_index(finding->jump->settings, LensSetting, k).name));
        g_assert_true(lens_params_apply(params, finding->jump, NULL));
        g_assert_cmpfloat(lens_params_get_span(params, "range").to, ==, finding->range.to);
        g_assert_cmpint(lens_params_lists(params, "lanes", "CPU3"), ==, i == 0);
        g_autoptr(LensResult) shown = lens_analysis_run(
            &(LensRequest){&lens_analysis_timeline, result->runs, NULL, params, LENS_WANT_FIGURE},
            NULL);
        g_assert_nonnull(shown);
    }
}

static char *figure_text_dup(const LensResult *result) {
    g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_diagnose);
    LensOutputFormat format;
    g_assert_true(lens_output_format_for_path("result.pdf", &format, NULL));
    FILE *file = fopen("result.pdf", "w");
    g_assert_true(lens_result_write(result, params, format, file, NULL));
    fclose(file);
    return test_pdf_text("result.pdf");
}

static void test_many_workers(void) {
    TestSimulation run = test_healthy_run(100, 1);
    run.n_tasks = 400;
    g_autoptr(LensResult) result = test_diagnose(&run, NULL);
    g_autofree char *page = figure_text_dup(result);
    test_assert_contains(page, "CPU96 – CPU99");
}

/* A task of no length makes a run of no length, where every share is 0 / 0. */
static void test_no_length(void) {
    TestSimulation run = {.n_cpus = 2, .n_chains = 1, .n_tasks = 1};
    g_autoptr(LensResult) result = test_diagnose(&run, NULL);
    g_assert_cmpfloat(test_fact(result, "makespan_ms"), ==, 0);
    g_assert_true(isnan(test_fact(result, "efficiency")));
    g_assert_null(test_first_cause(result));
    g_autoptr(LensResult) compared = test_compare(&run, &run, 2);
    g_assert_null(test_first_cause(compared));
    g_autofree char *alone = figure_text_dup(result), *both = figure_text_dup(compared);
    test_assert_contains(alone, "CPU1");
    test_assert_contains_all(both, "before", "after");
    g_assert_true(!strstr(alone, "nan") && !strstr(both, "nan"));
}

static void test_lacking_evidence(void) {
    TestSimulation run = test_healthy_run(4, 1);
    run.n_chains = 1;
    run.record = TEST_RECORD_STATES;
    g_autoptr(LensResult) blind = test_diagnose(&run, NULL);
    g_assert_cmpstr(test_first_cause(blind)->kind, ==, "other");
    test_assert_contains(test_first_cause(blind)->text, "does not say");
    g_assert_true(isnan(test_fact(blind, "critical_path_ms")));

    run = test_healthy_run(8, 1);
    run.n_tasks = 3;
    g_autoptr(LensResult) few = test_diagnose(&run, NULL);
    test_assert_contains(test_first_cause(few)->text, "does not divide evenly among 8 workers");
    test_assert_contains(g_array_index(few->findings, LensFinding, few->findings->len - 1).text,
                         "may go unseen");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/diagnose/corpus-runs", test_corpus_runs);
    g_test_add_func("/diagnose/corpus-others", test_corpus_others);
    g_test_add_func("/diagnose/small-run", test_small_run);
    g_test_add_func("/diagnose/range-knows-the-run", test_range_knows_the_run);
    g_test_add_func("/diagnose/efficiency-is-explained", test_efficiency_is_explained);
    g_test_add_func("/diagnose/outputs", test_outputs);
    g_test_add_func("/diagnose/foreign-trace", test_foreign_trace);
    g_test_add_func("/diagnose/other-inputs", test_other_inputs);
    g_test_add_func("/diagnose/model-mismatch", test_model_mismatch);
    g_test_add_func("/diagnose/jumps", test_jumps);
    g_test_add_func("/diagnose/lacking-evidence", test_lacking_evidence);
    g_test_add_func("/diagnose/many-workers", test_many_workers);
    g_test_add_func("/diagnose/no-length", test_no_length);
    g_test_add_func("/diagnose/contradictions", test_contradictions);
    g_test_add_func("/diagnose/counted-submissions", test_counted_submissions);
    g_test_add_func("/diagnose/lanes", test_lanes);
    return g_test_run();
}
