/* The options of `perfmodel`, its opinions on a model, and its figures. */
#include "analysis/model-measure.h"
#include "tests/support/models.h"

/* The GPUs start to win at 2048 bytes, half way between the first two sizes on a log scale. */
static const char *const gemm = "device 1 1 1\n1024 200 2 20\n4096 200 2 20\n16384 200 2 20\n"
                                "device 1 0 1\n1024 200 2 20\n4096 200 2 20\n16384 200 2 20\n"
                                "device 0 0 1\n1024 100 5 20\n4096 800 10 20\n16384 1600 10 20\n"
                                "impl\n4096 400 10 20\n"
                                "device 0 0 4\n16384 3200 10 20\n";

static guint count_rows(TestRun *run) {
    g_autoptr(TestTable) table = test_take_table(run);
    return table->n_rows;
}

static void test_architectures(void) {
    static const struct {
        const char *option, *value;
        guint n_rows;
    } cases[] = {
        {"-a", "cpu", 5},    {"-a", "cpu:1", 4},        {"-a", "cpu:4", 1},       {"-a", "CUDA", 6},
        {"-a", "cuda_1", 3}, {"-a", "impl1", 1},        {"-a", "cuda0_impl0", 3}, {"-c", "0", 3},
        {"-c", "2", 4},      {"-a", "cuda_0,cpu:4", 4},
    };
    test_model_write("gemm.node", gemm);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpuint(
            count_rows(test_cli("perfmodel", "gemm.node", cases[i].option, cases[i].value)), ==,
            cases[i].n_rows);
    test_assert_fails(test_cli("perfmodel", "gemm.node", "-a", "opencl"), 2, "cuda1_impl0");
    test_assert_fails(test_cli("perfmodel", "gemm.node", "-c", "4"), 2, "no such");

    g_autoptr(TestTable) combinations = test_cli_table("perfmodel", "-lc", "gemm.node");
    g_assert_cmpuint(combinations->n_rows, ==, 4);
    g_assert_cmpstr(test_cell(combinations, 0, "devid"), ==, "1");
    g_assert_cmpstr(test_cell(combinations, 3, "cores"), ==, "4");
}

static void test_measures(void) {
    test_model_write("time.node", "device 0 0 1\n1000 500 15 10\n2000 900 9 10\n");
    test_model_write("joules.node",
                     "device 1 0 1\n1000 9 0 10\ndevice 0 0 1\n1000 0.05 0.002 10\n");
    g_autoptr(TestTable) speed = test_cli_table("perfmodel", "time.node", "-f");
    g_assert_cmpfloat(test_number(speed, 0, "mean_gflops"), ==, 0.004);
    g_assert_cmpfloat(test_number(speed, 0, "deviation_gflops"), ==, 0.00012);
    g_autoptr(TestTable) energy = test_cli_table("perfmodel", "joules.node", "-e");
    g_assert_cmpfloat(test_number(energy, 1, "mean_j"), ==, 0.05);
    g_autoptr(TestTable) efficiency = test_cli_table("perfmodel", "joules.node", "-e", "-f");
    g_assert_cmpfloat(test_number(efficiency, 1, "mean_gflops_per_w"), ==, 4e-5);

    g_autoptr(TestTable) power = test_cli_table("perfmodel", "-se", "time.node", "joules.node");
    g_assert_cmpuint(power->n_rows, ==, 2);
    g_assert_cmpfloat(test_number(power, 0, "mean_w"), ==, 100);
    g_assert_cmpfloat(test_number(power, 0, "deviation_w"), ==, 5);
    g_assert_cmpstr(test_cell(power, 1, "mean_w"), ==, "");
    test_assert_fails(test_cli("perfmodel", "-se", "time.node"), 2, "energy-model");
}

static void test_regressions(void) {
    test_model_write("fit.node", "device 0 0 1\nfit 2e-7 1.5 10 100 1000\n"
                                 "impl\nfit 1 1 10 100 1000\ncurve 3 2 -40\n"
                                 "impl\nfit 1 1 9 100 1000\n"
                                 "impl\nfit 1 1 50 900 1000\n");
    g_autoptr(TestTable) fits = test_cli_table("perfmodel", "fit.node", "--fits");
    g_assert_cmpuint(fits->n_rows, ==, 2);
    g_assert_cmpfloat(test_number(fits, 0, "alpha"), ==, 2e-10);
    g_assert_cmpfloat(test_number(fits, 0, "beta"), ==, 1.5);
    g_assert_cmpstr(test_cell(fits, 1, "formula"), ==, "0.003 × size^2 − 0.04");

    g_autoptr(TestTable) terms =
        test_cli_table("perfmodel", test_fixture("models/multiple.node"), "--terms");
    g_assert_cmpuint(terms->n_rows, ==, 3);
    g_assert_cmpfloat(test_number(terms, test_find_row(terms, "term", "M^2*N"), "coefficient"), ==,
                      0.00025);
}

static TestRun *on_path(const char *variables, const char *arguments) {
    return test_shell("env -i HOME=\"$PWD/home\" XDG_DATA_DIRS=\"$PWD/share\" STARPU_HOSTNAME=a %s "
                      "\"$CLI\" perfmodel %s",
                      variables, arguments);
}

static void test_search_path(void) {
    static const struct {
        const char *variables, *symbol;
        double mean_ms;
    } cases[] = {
        {"", "k", 1},
        {"", "k.b", 2},
        {"", "k.absent", 1},
        {"STARPU_HOSTNAME=b", "k", 2},
        {"STARPU_MPI_HOSTNAMES='b a'", "k", 2},
        {"STARPU_HOME=other", "k", 3},
        {"STARPU_HOME=other XDG_CACHE_HOME=home", "k", 1},
        {"STARPU_PERF_MODEL_DIR=other/.starpu/sampling", "k", 3},
        {"STARPU_PERF_MODEL_PATH=x:y,other/.starpu/sampling", "k", 1},
        {"HOME=x STARPU_PERF_MODEL_PATH=x:y,other/.starpu/sampling", "k", 3},
        {"HOME=x", "k", 4},
    };
    g_assert_cmpuint(count_rows(on_path("", "-l")), ==, 0);
    test_write("home/.starpu/sampling/codelets/45/crashed.a", "");
    g_assert_cmpuint(count_rows(on_path("", "-l")), ==, 0);

    test_model_write("home/.starpu/sampling/codelets/45/k.a", "device 0 0 1\n8 1000 0 10\n");
    test_model_write("home/.starpu/sampling/codelets/45/k.b", "device 0 0 1\n8 2000 0 10\n");
    test_model_write("other/.starpu/sampling/codelets/45/k.a", "device 0 0 1\n8 3000 0 10\n");
    test_model_write("share/starpu/perfmodels/sampling/codelets/45/k.a",
                     "device 0 0 1\n8 4000 0 10\n");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("-s ", cases[i].symbol, NULL);
        g_autoptr(TestTable) table = test_take_table(on_path(cases[i].variables, arguments));
        g_assert_cmpuint(table->n_rows, ==, 1);
        g_assert_cmpfloat(test_number(table, 0, "mean_ms"), ==, cases[i].mean_ms);
    }
    g_assert_cmpuint(count_rows(on_path("", "-l")), ==, 3);
    g_assert_cmpuint(count_rows(on_path("", "-l --search 'K .b'")), ==, 1);
    g_assert_cmpuint(count_rows(on_path("", "-s k.a -s k.b")), ==, 2);
    g_assert_cmpuint(count_rows(on_path("", "-s 'k.*'")), ==, 3);
    test_assert_fails(on_path("STARPU_HOSTNAME=c", "-s k"), 1, "k.b");
    test_assert_fails(on_path("", "-s absent"), 1, "home/.starpu/sampling/codelets");
    test_assert_fails(on_path("", ""), 2, "-s");
    g_autofree char *folders = test_take_output(on_path("", "-d"));
    test_assert_contains(folders, "home/.starpu/sampling/codelets/45,yes");
}

static void test_speedups(void) {
    test_model_write("gemm.node", gemm);
    g_autoptr(TestTable) sizes =
        test_cli_table("perfmodel", "gemm.node", "--speedups", "-a", "cuda_0");
    g_assert_cmpfloat(test_number(sizes, 1, "speedup"), ==, 2);
    g_assert_cmpstr(test_cell(sizes, 1, "reference"), ==, "cpu0_impl1");

    g_autoptr(TestTable) table = test_cli_table("perfmodel", "gemm.node", "--crossovers");
    g_assert_cmpstr(test_cell(table, 0, "wins"), ==, "above");
    g_assert_cmpfloat(test_number(table, 0, "crossover_bytes"), ==, 2048);
    g_assert_cmpfloat(test_number(table, 0, "max_speedup"), ==, 8);
    g_assert_cmpstr(test_cell(table, 2, "wins"), ==, "always");
    g_assert_cmpstr(test_cell(table, 3, "wins"), ==, "never");

    /* 100 × size^0.5 meets size at 10,000, and 0.001 × size^2 meets it at 1,000. */
    test_model_write("laws.node", "device 0 0 1\nfit 1 1 10 100 100000\n"
                                  "device 1 0 1\nfit 100 0.5 10 300 900000\n"
                                  "device 2 0 1\nfit 0.001 2 10 300 900000\n");
    g_autoptr(TestTable) laws = test_cli_table("perfmodel", "laws.node", "--crossovers");
    g_assert_cmpfloat(test_number(laws, 0, "crossover_bytes"), ==, 10000);
    g_assert_cmpstr(test_cell(laws, 1, "wins"), ==, "below");
    g_assert_cmpfloat(test_number(laws, 1, "crossover_bytes"), ==, 1000);
}

static void test_faults(void) {
    static const char *const cases[][3] = {
        {"device 0 0 1\n8 100 1 9\n16 100 1 10\n", "few-samples", "9"},
        {"device 0 0 1\n8 100 60 10\n", "large-deviation", "0.6"},
        {"device 0 0 1\nfit 1 1 20 100 400\n100 100 1 5\n400 100 1 5\n", "bad-regression", "4"},
        {"device 0 0 1\nfit 1 1 7 100 400\n", "no-regression", "7"},
        {"device 1 0 1\n8 100 1 10\ndevice 1 1 1\n8 150 1 10\ndevice 2 0 1\n8 900 1 10\n",
         "devices-disagree", "1.5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestTable) table =
            test_cli_table("perfmodel", test_model_write("faulty.node", cases[i][0]), "--faults");
        g_assert_cmpuint(table->n_rows, ==, 1);
        g_assert_cmpstr(test_cell(table, 0, "kind"), ==, cases[i][1]);
        g_assert_cmpstr(test_cell(table, 0, "amount"), ==, cases[i][2]);
    }
    test_model_write("gemm.node", gemm);
    g_assert_cmpuint(count_rows(test_cli("perfmodel", "gemm.node", "--faults")), ==, 0);
}

static void test_shared_size(void) {
    test_model_write("twice.node", "device 0 0 1\n0 5 0 10\n8 1000 0 30 1\n8 5000 0 10 2\n");
    g_assert_cmpuint(count_rows(test_cli("perfmodel", "twice.node")), ==, 3);
    test_assert_succeeds(test_cli("perfmodel", "twice.node", "-o", "twice.data"));
    g_autofree char *data = test_read("twice.data");
    g_assert_cmpstr(data, ==, "8               \t2.000000e+00   \t1.732051e+00   \n");
}

/* Pooling entries gives the mean and the deviation of all their samples. */
static void test_pool_against_samples(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(45);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LensModelEntry));
        double count = 0, sum = 0, squares = 0;
        for (int e = g_rand_int_range(random, 1, 6); e > 0; e--) {
            LensModelEntry entry = {.size_bytes = 8,
                                    .samples = g_rand_int_range(random, e == 1, 4)};
            double own_squares = 0, n = (double)MAX(entry.samples, 1);
            for (gint64 s = 0; s < entry.samples; s++) {
                double sample = g_rand_int_range(random, 1, 100);
                entry.mean += sample / n;
                own_squares += sample * sample;
            }
            entry.deviation = sqrt(fabs(own_squares / n - entry.mean * entry.mean));
            g_array_append_val(entries, entry);
            count += (double)entry.samples;
            sum += entry.mean * n;
            squares += own_squares;
        }
        guint index = 0;
        LensMeasured pooled = lens_measure_pool(LENS_MEASURE_ENERGY,
                                                &(LensModelArch){.entries = entries}, NULL, &index);
        g_assert_cmpuint(index, ==, entries->len);
        g_assert_cmpfloat_with_epsilon(pooled.value, sum / count, 1e-9);
        g_assert_cmpfloat_with_epsilon(pow(pooled.deviation, 2),
                                       squares / count - pow(sum / count, 2), 1e-6);
    }
}

/* Every task of these runs has a model, so the points are the tasks at their true durations. */
static void assert_points_are_tasks(const char *models, const char *trace) {
    g_autoptr(TestTable) points = test_cli_table("perfmodel", models, "--points", "-i", trace);
    g_autoptr(TestTable) tasks = test_cli_table("tasks", trace);
    g_assert_cmpfloat(points->n_rows, ==, test_sum_column(tasks, "count"));
    g_assert_cmpfloat_with_epsilon(test_sum_column(points, "time_ms"),
                                   test_sum_column(tasks, "total_ms"), 1e-3);
}

static void test_points(void) {
    const char *models = test_sample("models");
    const char *trace = test_sample("models-trace.xz");
    assert_points_are_tasks(models, trace);
    test_assert_succeeds(test_cli("perfmodel", models, "-s", "scale_history", "-a", "impl1", "-i",
                                  trace, "--points", "-o", "points.data"));
    g_autofree char *data = test_read("points.data");
    g_assert_true(
        g_regex_match_simple("\\A(cpu0_impl0\t\\d+\\.0{6}\t\\d+\\.\\d{6}\n)+\\z", data, 0, 0));

    /* The trace does not say which implementation ran, so the nearest one predicts. */
    test_model_write("scale_history.two",
                     "device 0 0 1\nfit 1e9 0 10 1 9999999\nimpl\nfit 7 0 10 1 9999999\n");
    g_autoptr(TestTable) two =
        test_cli_table("perfmodel", "scale_history.two", "--points", "-i", trace);
    g_assert_cmpfloat(test_number(two, 0, "predicted_ms"), ==, 0.007);

    test_assert_warns(
        test_cli("perfmodel", test_model_write("gemm.node", gemm), "--points", "-i", trace),
        "no task of");
    test_assert_fails(test_cli("perfmodel", "gemm.node", "--points"), 2, "-i");
}

static void test_corpus_points(void) {
    if (!test_corpus("perfmodels"))
        return;
    const char *models = test_corpus("perfmodels/starpu-1.4");
    assert_points_are_tasks(models, test_corpus("starpu/models-1.4/prof_file_user_0"));
    assert_points_are_tasks(models, test_corpus("starpu/models-1.4/tasks.rec"));
    assert_points_are_tasks(models, test_corpus("starpu/cholesky-1.4/prof_file_user_0"));
    assert_points_are_tasks(test_corpus("perfmodels/starpu-1.3"),
                            test_corpus("starpu/models-1.3/prof_file_user_0"));
}

static char *figure_text_dup(const char *arguments) {
    return test_take_figure(test_shell("\"$CLI\" perfmodel %s -o figure.pdf", arguments));
}

static void test_figures(void) {
    test_model_write("hosts/gemm.secret", gemm);
    test_model_write("hosts/gemm.other", "device 0 0 1\nfit 2 1.5 10 100 1000\n");
    g_autofree char *one = figure_text_dup("hosts/gemm.secret --speedups");
    test_assert_contains(one, "Model for codelet gemm");
    test_assert_contains(one, "Time (ms)");
    test_assert_contains(one, "(4 cores)");
    test_assert_contains(one, "Speed-up");
    g_assert_null(strstr(one, "secret"));

    g_autofree char *both = figure_text_dup("hosts -s gemm");
    test_assert_contains(both, "secret cuda0_impl0");
    test_assert_contains(both, "0.002 × size^1.5");
    g_autofree char *empty = figure_text_dup("hosts/gemm.other -f");
    test_assert_contains(empty, "no flop counts");

    test_model_write("zeros.node", "device 0 0 1\n0 5 1 10\n1024 0 0 10\n4096 8 1 10\n");
    g_autofree char *zeros = figure_text_dup("zeros.node");
    test_assert_contains(zeros, "2 entries are left out");
    g_assert_null(strstr(one, "left out"));
    test_model_write("sleep.node", "device 0 0 1\n0 5 1 10\n");
    g_autofree char *sizeless = figure_text_dup("sleep.node");
    test_assert_contains(sizeless, "no size");

    test_model_write("wild.node", "device 0 0 1\nfit 1e300 1e300 10 0 9000000000000000000\n"
                                  "impl\n0 inf nan 10\n1 -1 1e308 10\n9e18 1e308 1e308 10\n"
                                  "device 1 0 1\nfit 1e-300 -5 10 0 9223372036854775807\n");
    g_autofree char *wild = figure_text_dup("wild.node --speedups --table faults -o faults.csv");
    test_assert_contains_all(wild, "Model for codelet wild", "left out");
}

static void test_hosts_only_when_asked(void) {
    test_model_write("pair/gemm.alpha", gemm);
    test_model_write("pair/gemm.alpha2", gemm);
    static const char *const unasked[] = {"perfmodel pair", "perfmodel pair/* --no-hosts",
                                          "report pair/*"};
    for (gsize i = 0; i < G_N_ELEMENTS(unasked); i++) {
        g_autofree char *text =
            test_take_figure(test_shell("\"$CLI\" %s -o figure.pdf", unasked[i]));
        test_assert_contains(text, "host 2 cuda0_impl0");
        g_assert_null(strstr(text, "alpha"));
    }
    g_autofree char *asked = figure_text_dup("pair/*");
    test_assert_contains(asked, "alpha2 cuda0_impl0");
}

/* The figure shows only the first of so many. */
static void test_summary_of_many(void) {
    for (int i = 0; i < 5; i++) {
        g_autofree char *name = g_strdup_printf("many/a%d.secret", i);
        test_model_write(name, "device 0 0 1\n1024 100 5 20\n");
    }
    test_model_write("many/last.secret", "device 0 0 1\n1024 100 5 2\n2048 200 5 20\n"
                                         "device 1 0 1\n1024 10 1 20\n2048 10 1 20\n"
                                         "device 1 1 1\n1024 10 1 20\n2048 10 1 20\n");
    g_autofree char *text = test_cli_ok("diagnose", "many", "--format", "csv");
    test_assert_contains(text, "last: On cpu0_impl0 the history has fewer than 10 samples");
    test_assert_contains(
        text, "Each of the 2 cuda devices beats cpu0_impl0 at every size, by 10 to 20 times");
    g_assert_null(strstr(text, "secret"));
}

static void test_dotted_hosts(void) {
    test_model_write("site/a/gemm.alpha.lab.example", gemm);
    test_model_write("site/b/gemm.beta.lab.example", gemm);
    test_write("site/a/u.log", "time,cpu.idle\n2020-05-25 14:00:00,10\n2020-05-25 14:00:01,20\n");
    static const char *const commands[] = {"perfmodel site", "report site",
                                           "perfmodel site/a/gemm*", "report site/a/gemm*"};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *text = test_take_output(test_shell(
            "\"$CLI\" %s -o out.pdf && pdftotext out.pdf - && pdfinfo out.pdf", commands[i]));
        test_assert_contains(text, i < 2 ? "variant 2 cuda0_impl0" : "gemm");
        g_assert_null(strstr(text, "alpha"));
        g_assert_null(strstr(text, ".lab"));
    }
    g_autoptr(TestTable) both = test_cli_table("perfmodel", "site", "-s", "gemm");
    g_assert_cmpstr(test_cell(both, both->n_rows - 1, "model"), ==, "gemm.beta.lab.example");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/perfmodel/architectures", test_architectures);
    g_test_add_func("/perfmodel/measures", test_measures);
    g_test_add_func("/perfmodel/regressions", test_regressions);
    g_test_add_func("/perfmodel/search-path", test_search_path);
    g_test_add_func("/perfmodel/speedups", test_speedups);
    g_test_add_func("/perfmodel/faults", test_faults);
    g_test_add_func("/perfmodel/shared-size", test_shared_size);
    g_test_add_func("/perfmodel/pool-against-samples", test_pool_against_samples);
    g_test_add_func("/perfmodel/figures", test_figures);
    g_test_add_func("/perfmodel/points", test_points);
    g_test_add_func("/perfmodel/corpus-points", test_corpus_points);
    g_test_add_func("/perfmodel/hosts-only-when-asked", test_hosts_only_when_asked);
    g_test_add_func("/perfmodel/summary-of-many", test_summary_of_many);
    g_test_add_func("/perfmodel/dotted-hosts", test_dotted_hosts);
    return g_test_run();
}
