/* The tasks analysis: how many of each type ran, and for how long. */
#include "figures/tasks/tasks.h"

#include "figures/grouping-param.h"
#include "figures/registry.h"

static void add_type_table(LensResult *result, const LensTrace *trace, const LensTaskStats *stats,
                           LensBy by) {
    LensTable *table = lens_result_add_table(result, "types", _("Task types"));
    lens_table_add_group_column(table, by);
    lens_table_add_text_column(table, "task", _("Task"));
    lens_table_add_int_column(table, "count", _("Count"));
    lens_table_add_real_column(table, "total_ms", _("Total (ms)"), 6);
    lens_table_add_real_column(table, "mean_ms", _("Mean (ms)"), 6);
    lens_table_add_real_column(table, "median_ms", _("Median (ms)"), 6);
    lens_table_add_real_column(table, "p95_ms", _("95th percentile (ms)"), 6);
    lens_table_add_real_column(table, "min_ms", _("Shortest (ms)"), 6);
    lens_table_add_real_column(table, "max_ms", _("Longest (ms)"), 6);
    lens_table_add_real_column(table, "gflops", _("GFlop/s"), 3);
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", "{task}");
    lens_table_set_jump(table, lens_jump_set(jump, "durations", NULL));

    for (guint i = 0; i < stats->types->len; i++) {
        const LensTypeStats *type = &g_array_index(stats->types, LensTypeStats, i);
        lens_table_add_group(table, by, type->group);
        lens_table_add_text(table, lens_trace_name(trace, type->name));
        lens_table_add_int(table, (gint64)type->count);
        lens_table_add_real(table, type->total_ms);
        lens_table_add_real(table, type->total_ms / (double)type->count);
        lens_table_add_real(table, lens_type_stats_quantile(type, 0.5));
        lens_table_add_real(table, lens_type_stats_quantile(type, 0.95));
        lens_table_add_real(table, type->durations_ms[0]);
        lens_table_add_real(table, type->durations_ms[type->count - 1]);
        lens_table_add_real(table, type->gflops);
    }
}

static void add_summary(LensResult *result, const LensTaskStats *stats) {
    double longest_ms = NAN;
    for (guint i = 0; i < stats->types->len; i++) {
        const LensTypeStats *type = &g_array_index(stats->types, LensTypeStats, i);
        longest_ms = fmax(longest_ms, type->durations_ms[type->count - 1]);
    }
    lens_result_add_count(result, "tasks", "Task", "Tasks", stats->count);
    lens_result_add_duration(result, "work_ms", _("Task time"), stats->total_ms);
    lens_result_add_duration(result, "mean_task_ms", _("Mean task"),
                             stats->count > 0 ? stats->total_ms / (double)stats->count : NAN);
    lens_result_add_duration(result, "max_task_ms", _("Longest task"), longest_ms);
}

static gboolean compute_tasks(const LensRequest *request, LensResult *result, GError **error) {
    const LensRun *run = lens_request_get_run(request, 0);
    LensTimeRange range;
    if (!lens_request_get_time_range(request, run->trace, &range, error))
        return FALSE;
    LensBy by = lens_params_get_by(request->params);
    g_autoptr(LensTaskStats) stats = lens_task_stats_new(run->trace, range, by);
    if (stats->count == 0)
        lens_problems_add(result->problems, 0,
                          lens_request_has_time_range(request) ? _("no task starts in this range")
                                                               : _("no task ran in this trace"));

    gboolean each = lens_params_has(request->params, "each");
    if (each && (request->want & (LENS_WANT_TABLE | LENS_WANT_ALL_TABLES)))
        lens_add_task_list(result, run->trace, range, TRUE);
    add_type_table(result, run->trace, stats, by);
    if (!each && (request->want & LENS_WANT_ALL_TABLES))
        lens_add_task_list(result, run->trace, range, FALSE);
    if (request->want & LENS_WANT_SUMMARY)
        add_summary(result, stats);
    if (request->want & LENS_WANT_FIGURE)
        result->figure = lens_task_distribution_new(run, stats, request->params, result->problems);
    return TRUE;
}

static const LensChoice scales[] = {
    {"auto", N_("Automatic")}, {"linear", N_("Linear")}, {"log", N_("Logarithmic")}, {0}};

static const LensParam task_params[] = {
    LENS_PARAM_BY,
    {"each", 0, LENS_PARAM_FLAG, NULL, N_("List every task, with what it depends on")},
    {"scale", 0, LENS_PARAM_CHOICE, N_("Scale"), N_("Scale of the figure's durations"),
     "auto|linear|log", "auto", scales},
    {"duration-range", 0, LENS_PARAM_SPAN, NULL, N_("Durations that the figure shows, in ms"),
     "A:B"},
    {0},
};

const LensAnalysis lens_analysis_tasks = {
    .name = "tasks",
    .page = "tasks",
    .title = N_("Tasks"),
    .summary = N_("Count and time a StarPU run's tasks by type, or list them all"),
    .inputs = "INPUT",
    .example = "--by kind cholesky-lws",
    .missing = N_("Open a StarPU trace: a raw prof_file_*, a paje.trace or a tasks.rec. To record "
                  "one, run a StarPU built with FxT under STARPU_FXT_TRACE=1."),
    .needs = LENS_DATA_WORKERS,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .params = task_params,
    .compute = compute_tasks,
};
