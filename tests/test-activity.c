/* The activity command, on samples and on traces. */
#include "analysis/activity.h"
#include "model/trace-builder.h"
#include "tests/support.h"

#define HEADER "rank,worker,name,executing_percent,sleeping_percent,overhead_percent"

static const char three_workers[] = "name\t10\tCUDA 0\n"
                                    "name\t1\tCPU 0\n"
                                    "name\t2\tCPU 1\n"
                                    "cnt_submitted\t10.000\t1\n"
                                    "cnt_ready\t11.000\t1\n"
                                    "1\t200.000\t100.000\t80.000\t10.000\n"
                                    "10\t300.000\t200.000\t150.000\t120.000\n"
                                    "cnt_ready\t350.000\t0\n"
                                    "1\t500.000\t300.000\t60.000\t150.000\n";

static void assert_shares(const TestTable *table, guint row, double executing, double sleeping) {
    g_assert_cmpfloat_with_epsilon(test_number(table, row, "executing_percent"), executing, 1e-3);
    g_assert_cmpfloat_with_epsilon(test_number(table, row, "sleeping_percent"), sleeping, 1e-3);
    g_assert_cmpfloat_with_epsilon(test_number(table, row, "overhead_percent"),
                                   100 - executing - sleeping, 1e-3);
}

static void test_samples(void) {
    g_autoptr(TestRun) run = test_cli("activity", test_write("a.data", three_workers));
    g_assert_cmpstr(run->err, ==, "START 0.100000000 END 0.500000000\n");
    g_assert_true(g_str_has_prefix(run->out, HEADER));
    g_autoptr(TestTable) table = test_table_parse(run->out);
    g_assert_cmpuint(table->n_rows, ==, 3);
    assert_shares(table, 0, 35, 40);
    g_assert_cmpstr(test_cell(table, 1, "name"), ==, "CPU 1");
    g_assert_cmpstr(test_cell(table, 1, "executing_percent"), ==, "");
    g_assert_cmpstr(test_cell(table, 2, "worker"), ==, "10");
    assert_shares(table, 2, 75, 25);

    g_autoptr(TestTable) some = test_cli_table("activity", "a.data", "--lanes", "cuda*,CPU 1");
    g_assert_cmpuint(some->n_rows, ==, 2);
}

static void test_ranges(void) {
    test_write("a.data", three_workers);
    static const char *const spellings[][2] = {
        {"0.15", "0.25"}, {"-r", "150:250"}, {"--x-range", "0.15:0.25"}};
    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(TestTable) table =
            test_cli_table("activity", "a.data", spellings[i][0], spellings[i][1]);
        assert_shares(table, 0, 50, 30);
    }
    g_autoptr(TestTable) open = test_cli_table("activity", "a.data", "0.35");
    assert_shares(open, 0, 20, 50);
    g_assert_cmpstr(test_cell(open, 2, "executing_percent"), ==, "");
    test_assert_fails(test_cli("activity", "a.data", "2", "1"), 2, "END must be later");
    test_assert_fails(test_cli("activity", "a.data", "1", "2", "-r", "1:2"), 2, "either");
    test_assert_fails(test_cli("activity", "a.data", "-r", "tasks"), 1, "“tasks”");
    test_assert_fails(test_cli("activity", "a.data", "-r", "profiled"), 1, "no profiling marks");
    test_assert_warns(test_cli("activity", "a.data", "7", "8"), "outside the run");
}

static void test_profiling_marks(void) {
    static const struct {
        const char *marks, *range;
    } cases[] = {
        {"set_profiling\t150\t1\nset_profiling\t160\t0\n"
         "set_profiling\t170\t1\nset_profiling\t250\t0\n",
         "START 0.150000000 END 0.250000000\n"},
        {"set_profiling\t150\t1\n", "START 0.150000000 END 0.500000000\n"},
        {"set_profiling\t120\t0\nset_profiling\t150\t1\n", "START 0.150000000 END 0.500000000\n"},
        {"set_profiling\t400\t0\n", "START 0.100000000 END 0.400000000\n"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(three_workers, cases[i].marks, NULL);
        g_autoptr(TestRun) run =
            test_cli("activity", test_write("a.data", text), "-o", "a.csv", "-o", "a.png");
        g_assert_cmpstr(run->err, ==, cases[i].range);
    }
}

static void test_ranks_stay_apart(void) {
    test_write(
        "a.data",
        "name\t0\tCPU 0\ncnt_ready\t1\t1\n0\t100\t100\t10\t0\n"
        "name\t1\tCPU 1\nname\t0\tCPU 0\ncnt_ready\t2\t2\n0\t90\t90\t45\t0\n1\t80\t80\t20\t0\n");
    g_autoptr(TestTable) table = test_cli_table("activity", "a.data");
    g_assert_cmpuint(table->n_rows, ==, 3);
    for (guint row = 0; row < 3; row++) {
        g_assert_cmpfloat(test_number(table, row, "rank"), ==, row > 0);
        assert_shares(table, row, (const double[]){10, 50, 25}[row], 0);
    }
    g_autofree char *text = test_cli_figure("activity", "a.data");
    test_assert_contains(text, "1_CPU 0");
    test_assert_contains(text, "rank 1");
}

/* The converter goes on counting from where the rank before stopped. */
static void test_counts_restart_with_each_rank(void) {
    test_write("a.data", "name\t0\tCPU 0\ncnt_ready\t1\t500\n"
                         "name\t0\tCPU 0\ncnt_ready\t2\t501\ncnt_ready\t3\t502\n");
    g_autofree char *text = test_cli_figure("activity", "a.data", "--lanes", "1_*");
    test_assert_contains(text, "rank 1");
    g_assert_null(strstr(text, "\n100\n"));
    g_autofree char *first = test_cli_figure("activity", "a.data", "--lanes", "0_*");
    test_assert_contains(first, "\n100\n");
}

static void test_counts_add_up(void) {
    static const LensTaskCount ranks[] = {{1, 0, 5}, {4, 0, -2}, {2, 1, 1}, {3, 1, 7}};
    static const gint32 sums[] = {5, 6, 12, 7};
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(LensTaskCount));
    g_array_append_vals(counts, ranks, G_N_ELEMENTS(ranks));
    g_autoptr(GArray) all = lens_task_counts_sum_new(counts, LENS_SPAN_ALL);
    for (guint i = 0; i < G_N_ELEMENTS(sums); i++)
        g_assert_cmpint(g_array_index(all, LensTaskCount, i).tasks, ==, sums[i]);

    guint n;
    g_assert_cmpint(lens_task_counts_find(counts, 1, (LensSpan){2.5, 2.6}, &n)->tasks, ==, 1);
    g_assert_cmpuint(n, ==, 1);
    g_assert_cmpint(lens_task_counts_find(counts, 1, (LensSpan){0, 3}, &n)->tasks, ==, 1);
    g_assert_cmpuint(n, ==, 2);
    g_assert_null(lens_task_counts_find(counts, 1, (LensSpan){0, 1.5}, &n));
}

static void test_files_as_they_arrive(void) {
    g_autofree char *clean = test_cli_ok("activity", test_write("a.data", three_workers));
    g_autoptr(GString) text = g_string_new(three_workers);
    g_string_replace(text, "\t", "  ", 0);
    g_string_replace(text, "name", "NAME", 0);
    g_string_truncate(text, text->len - 1);
    g_string_replace(text, "\n", " \r\n\r\n", 0);
    g_string_prepend(text, "\xef\xbb\xbf$ cat activity.data\r\n4 workers\r\n");
    g_autofree char *messy = test_cli_ok("activity", test_write("b.data", text->str));
    g_assert_cmpstr(messy, ==, clean);

    static const char *const cuts[] = {"1\t600.0", "1\t600.000\t100.000\t50.000\t4", "cnt_re"};
    for (guint i = 0; i < G_N_ELEMENTS(cuts); i++) {
        g_autofree char *cut = g_strconcat(three_workers, cuts[i], NULL);
        g_autoptr(TestRun) run = test_cli("activity", test_write("c.data", cut));
        g_assert_cmpstr(run->out, ==, clean);
        test_assert_contains(run->err, "c.data:10: the file is cut short");
    }
    static const char *const wrong[] = {"1\t600\tnan\t1\t1\n", "1\t1e300\t1\t1\t1\n",
                                        "cnt_ready\t1\n", "name\t-1\tx\n"};
    for (guint i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autofree char *bad = g_strconcat(three_workers, wrong[i], NULL);
        test_assert_fails(test_cli("activity", test_write("d.data", bad)), 1,
                          "d.data:10: expected");
    }
}

static void test_figure(void) {
    g_autofree char *text = test_cli_figure("activity", test_write("a.data", three_workers));
    test_assert_contains_all(text, "a.data", "CPU 0", "CUDA 0", "no data", "35 %", "Time (s)",
                             "Executing", "Sleeping", "Overhead", "Submitted", "Ready");

    g_autoptr(GString) many = g_string_new(NULL);
    for (guint i = 0; i < 200; i++)
        g_string_append_printf(many, "name\t%u\tCPU %u.\n%u\t100\t100\t50\t25\n", i, i, i);
    g_autofree char *labels = test_cli_figure("activity", test_write("many.data", many->str));
    for (guint i = 0; i < 200; i++) {
        g_autofree char *label = g_strdup_printf("CPU %u.", i);
        test_assert_contains(labels, label);
    }
    g_autofree char *bare =
        test_cli_figure("activity", test_write("bare.data", "name\t0\tCPU 0\n"));
    test_assert_contains_all(bare, "CPU 0", "no data");
}

enum {
    TICKS = 600,
    N_CELLS = 6
};

/* Random states on a lane; `classes` gets the class at each tick. */
static void add_random_lane(LensTrace *trace, guint32 container, GRand *random,
                            LensStateClass *classes) {
    guint32 lane = lens_trace_add_lane(trace, container, 0);
    for (LensTime time = 0; time < TICKS;) {
        guint32 state = g_rand_int_range(random, 0, 3);
        lens_trace_set_state(trace, lane, time, state);
        for (int length = g_rand_int_range(random, 0, 60); length > 0 && time < TICKS; length--)
            classes[time++] = lens_trace_state(trace, state)->class;
    }
}

static void test_states_against_a_scan(void) {
    static const LensStateClass kinds[] = {LENS_CLASS_TASK, LENS_CLASS_IDLE, LENS_CLASS_RUNTIME};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint round = 0; round < 200; round++) {
        g_autoptr(LensTrace) trace = lens_trace_new(0, 1);
        for (guint32 i = 0; i < G_N_ELEMENTS(kinds); i++)
            lens_trace_add_state(trace, (LensState){0, 0, kinds[i], -1});
        guint32 thread = lens_trace_add_container(trace, 0, 0, 0, LENS_ROLE_THREAD, 0);
        guint32 worker = lens_trace_add_container(trace, 0, 0, thread, LENS_ROLE_WORKER, 0);
        lens_trace_add_worker(trace, worker, 0, 0);
        LensStateClass own[TICKS], driver[TICKS];
        add_random_lane(trace, worker, random, own);
        if (round % 2)
            add_random_lane(trace, thread, random, driver);
        lens_trace_finish(trace, TICKS);

        LensTime start = g_rand_int_range(random, 0, 200), step = g_rand_int_range(random, 1, 60);
        double expected[LENS_N_ACTIVITIES][N_CELLS] = {0}, found[LENS_N_ACTIVITIES][N_CELLS] = {0};
        for (LensTime t = start; t < start + step * N_CELLS; t++) {
            gboolean asleep = (round % 2 ? driver : own)[t] == LENS_CLASS_IDLE;
            LensActivityKind kind = own[t] == LENS_CLASS_TASK ? LENS_ACTIVITY_EXECUTING
                                    : asleep                  ? LENS_ACTIVITY_SLEEPING
                                                              : LENS_ACTIVITY_OVERHEAD;
            expected[kind][(t - start) / step]++;
        }
        LensActivityTotals totals = lens_activity_sum_states(
            trace, lens_trace_worker(trace, 0), (LensTimeRange){start, start + step * N_CELLS},
            &(LensActivityCells){N_CELLS, NULL, {found[0], found[1], found[2]}});
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++) {
            double sum = 0;
            for (guint cell = 0; cell < N_CELLS; cell++) {
                sum += expected[kind][cell];
                g_assert_cmpfloat_with_epsilon(found[kind][cell], 100 * expected[kind][cell] / step,
                                               1e-4);
            }
            g_assert_cmpfloat(totals.ms[kind], ==, sum);
        }
    }
}

/* Over the whole trace, the workers execute for as long as the tasks last. */
static void test_corpus_traces(void) {
    static const char *const runs[] = {"cholesky-1.4", "gpu-dmdas",  "gpu-lws",
                                       "lu-1.3",       "models-1.4", "mpi-1.4"};
    for (guint i = 0; i < G_N_ELEMENTS(runs); i++) {
        const char *folder = test_corpus("starpu/%s", runs[i]);
        if (!folder)
            return;
        g_autoptr(TestTable) tasks =
            test_table_read(test_corpus("starpu/%s/expected/tasks.csv", runs[i]));
        g_autoptr(TestTable) exact = test_cli_table("activity", folder, "-r", "0:");
        g_assert_cmpfloat_with_epsilon(test_sum_column(exact, "executing_ms"),
                                       test_sum_column(tasks, "total_ms"), 0.01);
        g_autoptr(TestTable) sampled =
            test_cli_table("activity", test_corpus("starpu/%s/activity.data", runs[i]));
        g_assert_cmpuint(sampled->n_rows, ==, exact->n_rows);
        g_assert_cmpfloat(test_sum_column(sampled, "rank"), ==, test_sum_column(exact, "rank"));
    }
}

/* One of StarPU's own samples, from the raw trace that it was made from. */
static void test_corpus_sample_from_states(void) {
    const char *folder = test_corpus("starpu/gpu-dmdas");
    if (!folder)
        return;
    g_autoptr(TestTable) table =
        test_cli_table("activity", folder, "-r", "80.310410:190.727417", "--lanes", "CPU0");
    g_assert_cmpfloat_with_epsilon(test_number(table, 0, "executing_ms"), 29.516108, 0.01);
    g_assert_cmpfloat_with_epsilon(test_number(table, 0, "sleeping_ms"), 75.835244, 0.01);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/activity/samples", test_samples);
    g_test_add_func("/activity/ranges", test_ranges);
    g_test_add_func("/activity/profiling-marks", test_profiling_marks);
    g_test_add_func("/activity/ranks-stay-apart", test_ranks_stay_apart);
    g_test_add_func("/activity/counts-restart-with-each-rank", test_counts_restart_with_each_rank);
    g_test_add_func("/activity/counts-add-up", test_counts_add_up);
    g_test_add_func("/activity/files-as-they-arrive", test_files_as_they_arrive);
    g_test_add_func("/activity/figure", test_figure);
    g_test_add_func("/activity/states-against-a-scan", test_states_against_a_scan);
    g_test_add_func("/activity/corpus/traces", test_corpus_traces);
    g_test_add_func("/activity/corpus/sample-from-states", test_corpus_sample_from_states);
    return g_test_run();
}
