/* The bounds, the breakdown and the replay, against slow and obvious versions on random runs. */
#include <glpk.h>

#include "analysis/area-bound.h"
#include "analysis/critical-path.h"
#include "analysis/diagnosis/breakdown.h"
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/outliers.h"
#include "tests/support/diagnosing.h"

#define N_RUNS 150

static double sometimes(GRand *random, double most) {
    return g_rand_int_range(random, 0, 3) ? 0 : g_rand_double_range(random, 0, most);
}

/* Any mixture of causes. */
static TestSimulation random_run(GRand *random) {
    TestSimulation run = {g_rand_int(random),  .task_ms = 1,  .gpu_speedup = 6,
                          .outlier_factor = 9, .stall_ms = 4, .slowness = 3};
    run.n_cpus = g_rand_int_range(random, 1, 6);
    run.n_gpus = (guint)sometimes(random, 3);
    run.n_ranks = (guint)sometimes(random, 4);
    run.n_chains = g_rand_int_range(random, 1, 20);
    run.n_tasks = g_rand_int_range(random, 1, 150);
    run.stencil = g_rand_boolean(random);
    run.policy = g_rand_boolean(random) ? TEST_POLICY_EAGER : TEST_POLICY_PINNED;
    run.n_slow = (guint)sometimes(random, 2);
    run.barrier_every = (guint)sometimes(random, 30);
    double *amounts[] = {&run.jitter,      &run.fetch_ms,  &run.message_ms,
                         &run.overhead_ms, &run.submit_ms, &run.skew};
    for (gsize i = 0; i < G_N_ELEMENTS(amounts); i++)
        *amounts[i] = sometimes(random, 0.9);
    run.outlier_share = sometimes(random, 0.1);
    run.stall_share = sometimes(random, 0.1);
    return run;
}

static LensTimeRange random_range(GRand *random, const LensTrace *trace) {
    LensTime start = (LensTime)g_rand_double_range(random, 0, (double)trace->span.end / 2);
    return g_rand_boolean(random) ? LENS_ALL_TIME
                                  : (LensTimeRange){start, start + trace->span.end / 2};
}

static LensTime weight_of(const LensTrace *trace, guint32 index, LensTimeRange range) {
    const LensTask *task = lens_trace_task(trace, index);
    gboolean counts =
        task->worker != LENS_NONE && task->start >= range.start && task->start <= range.end;
    return counts ? task->end - task->start : 0;
}

static LensTime relax_until_stable(const LensTrace *trace, LensTimeRange range) {
    g_autofree LensTime *before = g_new0(LensTime, trace->tasks->len);
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (guint i = 0; i < trace->dependencies->len; i++) {
            LensDependency edge = g_array_index(trace->dependencies, LensDependency, i);
            LensTime length = before[edge.before] + weight_of(trace, edge.before, range);
            changed |= length > before[edge.after];
            before[edge.after] = MAX(before[edge.after], length);
        }
    }
    LensTime longest = 0;
    for (guint32 i = 0; i < trace->tasks->len; i++)
        longest = MAX(longest, before[i] + weight_of(trace, i, range));
    return longest;
}

static void test_critical_path(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < N_RUNS; i++) {
        TestSimulation run = random_run(random);
        g_autoptr(LensTrace) trace = test_simulate(&run);
        for (guint k = 0; k < trace->tasks->len; k++)
            if (g_rand_double(random) < 0.3)
                g_array_index(trace->tasks, LensTask, k).worker = LENS_NONE;
        LensTimeRange range = random_range(random, trace);
        LensTime length, sum = 0;
        g_autoptr(GArray) path = lens_critical_path_new(trace, range, &length);
        g_assert_cmpint(length, ==, relax_until_stable(trace, range));
        for (guint k = 0; k < path->len; k++)
            sum += weight_of(trace, g_array_index(path, guint32, k), range);
        g_assert_cmpint(sum, ==, length);
    }
}

/* Cycles, and edges that the clock contradicts, must not lift a bound above the makespan. */
static void test_wrong_dependencies(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint i = 0; i < N_RUNS; i++) {
        TestSimulation run = random_run(random);
        g_autoptr(LensTrace) trace = test_simulate(&run);
        for (guint k = 0; k < 3 * run.n_tasks; k++) {
            LensDependency edge = {g_rand_int(random) % run.n_tasks,
                                   g_rand_int(random) % run.n_tasks};
            g_array_append_val(trace->dependencies, edge);
            if (k % 9 == 8 && edge.after)
                g_array_index(trace->tasks, LensTask, edge.after).worker = LENS_NONE;
        }
        g_autoptr(LensDiagnosis) diagnosis =
            lens_diagnosis_new(trace, LENS_ALL_TIME, LENS_EVIDENCE_RECORDED);
        lens_diagnosis_attribute(diagnosis, NULL, 0);
        g_assert_cmpfloat(diagnosis->critical_path_ms, <=, diagnosis->makespan_ms);
        g_assert_cmpfloat(diagnosis->remaining_ms, <=, diagnosis->makespan_ms);
    }
}

/* One variable for each type on each kind, and a last one for the makespan. */
static double solve_whole_program(const LensWorkload *workload) {
    int n_kinds = (int)workload->n_kinds, n_types = (int)workload->types->len;
    glp_prob *program = glp_create_prob();
    glp_add_rows(program, n_kinds + n_types);
    int rows[LENS_MAX_KINDS + 1] = {0};
    double capacity[LENS_MAX_KINDS + 1] = {0};
    for (int kind = 0; kind < n_kinds; kind++) {
        glp_set_row_bnds(program, kind + 1, GLP_UP, 0, 0);
        rows[kind + 1] = kind + 1;
        capacity[kind + 1] = -(double)workload->n_workers[kind];
        for (int type = 0; type < n_types; type++) {
            double cost = lens_workload_cost_ms(workload, type, kind),
                   count = lens_workload_type(workload, type)->count;
            glp_set_row_bnds(program, n_kinds + type + 1, GLP_FX, count, count);
            if (isinf(cost))
                continue;
            int column = glp_add_cols(program, 1);
            glp_set_col_bnds(program, column, GLP_LO, 0, 0);
            glp_set_mat_col(program, column, 2, (int[]){0, kind + 1, n_kinds + type + 1},
                            (double[]){0, cost, 1});
        }
    }
    int makespan = glp_add_cols(program, 1);
    glp_set_col_bnds(program, makespan, GLP_LO, 0, 0);
    glp_set_obj_coef(program, makespan, 1);
    glp_set_mat_col(program, makespan, n_kinds, rows, capacity);
    glp_term_out(GLP_OFF);
    g_assert_cmpint(glp_simplex(program, NULL), ==, 0);
    double optimum = glp_get_obj_val(program);
    glp_delete_prob(program);
    glp_free_env();
    return optimum;
}

static void test_area_bound(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint i = 0; i < N_RUNS; i++) {
        g_autoptr(LensWorkload) workload = g_new0(LensWorkload, 1);
        guint n_types = g_rand_int_range(random, 1, 60);
        workload->n_kinds = g_rand_int_range(random, 1, 6);
        workload->types = g_array_new(FALSE, FALSE, sizeof(LensTaskType));
        workload->mean_ms = g_new(double, (gsize)n_types * workload->n_kinds);
        for (guint kind = 0; kind < workload->n_kinds; kind++)
            workload->n_workers[kind] = g_rand_int_range(random, 1, 40);
        for (guint type = 0; type < n_types; type++) {
            g_array_append_vals(workload->types,
                                &(LensTaskType){"", 0, g_rand_int_range(random, 1, 1000)}, 1);
            for (guint kind = 0; kind < workload->n_kinds; kind++)
                workload->mean_ms[lens_workload_cell(workload, type, kind)] =
                    kind == type % workload->n_kinds || g_rand_boolean(random)
                        ? exp(g_rand_double_range(random, -4, 4))
                        : NAN;
        }
        double expected = solve_whole_program(workload);
        g_assert_cmpfloat_with_epsilon(lens_area_bound_ms(workload, NULL), expected,
                                       1e-6 * expected);
    }
}

static void test_outliers(void) {
    TestSimulation run = test_healthy_run(4, 4);
    g_autoptr(LensTrace) steady = test_simulate(&run);
    g_autoptr(GArray) none = lens_outliers_new(steady, LENS_ALL_TIME);
    g_assert_cmpuint(none->len, ==, 0);

    run.outlier_share = 0.05;
    run.outlier_factor = 2;
    g_autoptr(LensTrace) trace = test_simulate(&run);
    g_autoptr(GArray) outliers = lens_outliers_new(trace, LENS_ALL_TIME);
    guint n_long = 0;
    for (guint32 i = 0; i < trace->tasks->len; i++)
        n_long += weight_of(trace, i, LENS_ALL_TIME) > 3000000;
    g_assert_cmpuint(n_long, >, 0);
    g_assert_cmpuint(outliers->len, ==, n_long);

    /* With a size of their own, the long ones are their own like. */
    for (guint i = 0; i < outliers->len; i++)
        g_array_index(trace->tasks, LensTask, g_array_index(outliers, guint32, i)).size_bytes++;
    g_autoptr(GArray) explained = lens_outliers_new(trace, LENS_ALL_TIME);
    g_assert_cmpuint(explained->len, ==, 0);
}

static void check_sums(const LensShares *breakdown) {
    double span_ms = lens_shares_span_ms(breakdown);
    for (guint32 row = 0; row < breakdown->n_rows; row++) {
        double sum_ms = 0;
        for (LensPart part = 0; part < LENS_N_PARTS; part++)
            sum_ms += lens_shares_row_ms(breakdown, row, part);
        g_assert_cmpfloat_with_epsilon(sum_ms, span_ms, 1e-8);
    }
    double over_time_ms[LENS_N_PARTS] = {0};
    for (guint32 cell = 0; cell < breakdown->n_cells; cell++) {
        double n_rows = 0;
        for (LensPart part = 0; part < LENS_N_PARTS; part++) {
            n_rows += lens_shares_cells(breakdown, part)[cell];
            over_time_ms[part] +=
                lens_shares_cells(breakdown, part)[cell] * span_ms / breakdown->n_cells;
        }
        g_assert_cmpfloat_with_epsilon(n_rows, breakdown->n_rows, 1e-8);
    }
    for (LensPart part = 0; part < LENS_N_PARTS; part++)
        g_assert_cmpfloat_with_epsilon(over_time_ms[part], breakdown->total_ms[part], 1e-7);
}

static void test_sums(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    guint n_checked = 0;
    for (guint i = 0; i < 3 * N_RUNS; i++) {
        TestSimulation run = random_run(random);
        run.record = i % 3;
        g_autoptr(LensTrace) trace = test_simulate(&run);
        g_autoptr(LensDiagnosis) diagnosis =
            lens_diagnosis_new(trace, random_range(random, trace), LENS_EVIDENCE_RECORDED);
        if (!diagnosis)
            continue;
        g_autoptr(LensShares) breakdown =
            lens_breakdown_new(diagnosis->history, diagnosis->set->span, 17);
        check_sums(breakdown);
        lens_diagnosis_attribute(diagnosis, NULL, 0);
        double sum_ms = diagnosis->remaining_ms;
        for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++) {
            g_assert_cmpfloat(lens_diagnosis_lost_ms(diagnosis, loss), >=, 0);
            sum_ms += lens_diagnosis_lost_ms(diagnosis, loss);
        }
        g_assert_cmpfloat_with_epsilon(sum_ms, diagnosis->makespan_ms, 1e-8);
        g_assert_cmpfloat(lens_area_bound_ms(diagnosis->set->workload, NULL), <=,
                          diagnosis->makespan_ms + 1e-8);
        n_checked++;
    }
    g_assert_cmpuint(n_checked, >, 2 * N_RUNS);
}

static LensPart part_at(const LensTrace *trace, guint32 worker, LensTime time) {
    gsize first, last;
    const LensIntervals *states = lens_trace_lane(trace, worker)->levels;
    lens_intervals_find(states, (LensTimeRange){time, time}, &first, &last);
    if (lens_trace_state(trace, lens_intervals_state(states, last - 1))->class == LENS_CLASS_TASK)
        return LENS_PART_TASKS;
    LensPart part = LENS_PART_UNSUBMITTED;
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->submit <= time && time < task->start)
            part = MIN(part, task->ready <= time ? LENS_PART_READY : LENS_PART_BLOCKED);
    }
    return part;
}

static void test_reasons_for_idling(void) {
    const guint n_samples = 1000;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint i = 0; i < 40; i++) {
        TestSimulation run = random_run(random);
        run.overhead_ms = run.fetch_ms = run.message_ms = run.stall_share = 0;
        g_autoptr(LensTrace) trace = test_simulate(&run);
        LensTimeRange span;
        lens_trace_task_span(trace, &span);
        g_autoptr(LensShares) breakdown = lens_breakdown_new_of_trace(trace, span, 1);
        guint32 worker = g_rand_int(random) % trace->workers->len;
        double share[LENS_N_PARTS] = {0};
        for (guint k = 0; k < n_samples; k++)
            share[part_at(trace, worker, span.start + (span.end - span.start) * k / n_samples)] +=
                1.0 / n_samples;
        for (LensPart part = 0; part < LENS_N_PARTS; part++)
            g_assert_cmpfloat_with_epsilon(lens_shares_row_ms(breakdown, worker, part) /
                                               lens_shares_span_ms(breakdown),
                                           share[part], 0.02);
    }
}

/* Returns how many tasks it takes to come from callbacks. */
static guint32 check_replay(const LensTrace *trace, LensTimeRange range) {
    g_autoptr(LensDiagnosis) diagnosis = lens_diagnosis_new(trace, range, LENS_EVIDENCE_RECORDED);
    if (!diagnosis)
        return 0;
    g_autoptr(LensPlan) plan = lens_plan_new(diagnosis->history, diagnosis->set, diagnosis->speeds);
    LensReplay replay = {LENS_SCHEDULER_AS_RUN, LENS_CAUSE_NONE};
    lens_replay_all(plan, &replay, 1);
    g_assert_cmpfloat_with_epsilon(replay.makespan_ms, diagnosis->makespan_ms, 1e-6);
    return plan->n_callbacks;
}

/* With nothing removed, the model is the run. */
static void test_replay_is_exact(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (guint i = 0; i < N_RUNS; i++) {
        TestSimulation run = random_run(random);
        run.record = i % 2;
        g_autoptr(LensTrace) trace = test_simulate(&run);
        check_replay(trace, random_range(random, trace));
    }
}

/* Tasks are submitted as they become ready, while the application waits for all tasks or for one.
 */
static void test_replay_of_callbacks(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    guint32 n_callbacks = 0;
    for (guint i = 0; i < N_RUNS; i++) {
        TestSimulation run = random_run(random);
        run.barrier_every = 25;
        g_autoptr(LensTrace) trace = test_simulate(&run);
        for (guint k = 0; k < trace->tasks->len; k++)
            g_array_index(trace->tasks, LensTask, k).submit = lens_trace_task(trace, k)->ready;
        for (guint k = 0; i % 2 && k < trace->states->len; k++) {
            LensState *state = &g_array_index(trace->states, LensState, k);
            if (g_str_equal(lens_trace_name(trace, state->name), "Waiting all tasks"))
                state->name = lens_names_intern(trace->names, lens_text("Waiting task"));
        }
        n_callbacks += check_replay(trace, random_range(random, trace));
    }
    g_assert_cmpuint(n_callbacks, >, N_RUNS);
}

static void check_text(const LensResult *result) {
    for (guint i = 0; i < result->findings->len; i++) {
        const char *text = g_array_index(result->findings, LensFinding, i).text;
        if (g_regex_match_simple("\\b(nan|inf|null)\\b|–| -[0-9]| 0 (tasks|times|of the)", text, 0,
                                 0))
            g_test_fail_printf("%s", text);
    }
}

/* Whatever the mixture, every sentence has its numbers, and the causes add up. */
static void test_any_mixture(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (guint i = 0; i < 2 * N_RUNS; i++) {
        TestSimulation a = random_run(random), b = random_run(random);
        a.record = i % 3;
        g_autoptr(LensResult) diagnosed = test_diagnose(&a, i % 2 ? NULL : "3:12");
        check_text(diagnosed);
        g_autoptr(LensResult) compared = test_compare(&a, &b, 1 + i % 4);
        check_text(compared);
        double sum_ms = 0;
        for (guint k = 0; k < compared->findings->len; k++) {
            double ms = g_array_index(compared->findings, LensFinding, k).lost_ms;
            sum_ms += isnan(ms) ? 0 : ms;
        }
        g_assert_cmpfloat_with_epsilon(sum_ms, test_fact(compared, "difference_ms"), 1e-5);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/bounds/critical-path", test_critical_path);
    g_test_add_func("/bounds/wrong-dependencies", test_wrong_dependencies);
    g_test_add_func("/bounds/area", test_area_bound);
    g_test_add_func("/bounds/outliers", test_outliers);
    g_test_add_func("/bounds/sums", test_sums);
    g_test_add_func("/bounds/reasons-for-idling", test_reasons_for_idling);
    g_test_add_func("/bounds/replay-is-exact", test_replay_is_exact);
    g_test_add_func("/bounds/replay-of-callbacks", test_replay_of_callbacks);
    g_test_add_func("/bounds/any-mixture", test_any_mixture);
    return g_test_run();
}
