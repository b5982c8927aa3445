/* The Usage analysis: its parameters, tables and summary. */

#include "figures/usage/usage.h"

#include "figures/registry.h"

static const LensParam params[] = {
    {"from", 'f', LENS_PARAM_INT, N_("From"),
     N_("First cycle, by position from 0; negative counts from the end"), "N", "0"},
    {"to", 't', LENS_PARAM_INT, N_("To"),
     N_("Stop at this cycle's start, by position from 0; negative counts from the end"), "N", "-1"},
    {"cycles", 0, LENS_PARAM_FLAG, NULL, N_("One row per cycle, with what limits it")},
    {"fold", 0, LENS_PARAM_FLAG, N_("Fold cycles"),
     N_("Lay the cycles over one another, as a median with a band")},
    {"panel", 0, LENS_PARAM_LIST, N_("Panels"),
     N_("Also plot these columns of the log, such as nvml.power"), "COLUMNS"},
    {"wall-clock", 0, LENS_PARAM_FLAG, N_("Time of day"), N_("Label the axis with the time of day"),
     .secondary = TRUE},
    {"phase-range", 0, LENS_PARAM_SPAN, NULL, N_("Visible part of the folded cycle, in seconds"),
     "A:B"},
    {0},
};

static gboolean find_cycle(const LensParams *given, const char *name, guint n_cycles, guint *index,
                           GError **error) {
    gint64 position = lens_params_get_int(given, name);
    if (position < -(gint64)n_cycles || position >= n_cycles)
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("--%s %lld is out of range: the log's cycles are at positions 0 to %u, "
                           "or -%u to -1 from the end"),
                         name, (long long)position, n_cycles - 1, n_cycles);
    *index = position < 0 ? n_cycles + position : position;
    return TRUE;
}

static gboolean choose(const LensParams *given, LensUsageChoice *choice, GError **error) {
    const LensCycleUsage *usage = choice->usage;
    if (usage->cycles->len == 0) {
        choice->samples = choice->shown = (LensSpan){0, usage->time_s[usage->n - 1]};
        const char *const needing[] = {"from", "to", "cycles", "fold"};
        for (gsize i = 0; i < G_N_ELEMENTS(needing); i++) {
            if (lens_params_has(given, needing[i]))
                return lens_fail(error, LENS_ERROR_USAGE,
                                 _("--%s needs the kvsp log too, which says when cycles start"),
                                 needing[i]);
        }
        return TRUE;
    }
    if (!find_cycle(given, "from", usage->cycles->len, &choice->first, error) ||
        !find_cycle(given, "to", usage->cycles->len, &choice->last, error))
        return FALSE;
    if (choice->first > choice->last)
        return lens_fail(error, LENS_ERROR_USAGE, _("--from names a later cycle than --to"));
    const LensCycle *last = lens_cycle_usage_get(usage, choice->last);
    choice->samples =
        (LensSpan){lens_cycle_usage_get(usage, choice->first)->start_s, last->start_s};
    choice->shown = choice->samples;
    if (!lens_params_has(given, "to") || choice->first == choice->last)
        choice->shown.to = last->end_s;
    return TRUE;
}

static void add_samples_table(LensResult *result, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    LensTable *table = lens_result_add_table(result, "samples", _("Samples"));
    lens_table_add_column(table, "time_s", _("Time (s)"), LENS_COLUMN_REAL, usage->time_digits);
    lens_table_add_column(table, "cpu_percent", _("CPU (%)"), LENS_COLUMN_REAL, usage->cpu_digits);
    lens_table_add_column(table, "gpu_percent", _("GPU (%)"), LENS_COLUMN_REAL, usage->gpu_digits);
    gsize last = lens_cycle_usage_count_before(usage, choice->samples.to, TRUE);
    for (gsize i = lens_cycle_usage_count_before(usage, choice->samples.from, FALSE); i < last;
         i++) {
        lens_table_add_real(table, usage->time_s[i]);
        lens_table_add_real(table, usage->cpu ? usage->cpu[i] : NAN);
        lens_table_add_real(table, usage->gpu ? usage->gpu[i] : NAN);
    }
}

/* A cycle with a little of its neighbours. */
static LensSpan around(const LensCycle *cycle) {
    double margin = MAX(0.05 * (cycle->end_s - cycle->start_s), 0.001);
    return (LensSpan){cycle->start_s - margin, cycle->end_s + margin};
}

LensTable *lens_usage_cycles_table_new(const LensUsageChoice *choice) {
    int digits = choice->usage->time_digits;
    LensTable *table = lens_table_new("cycles", _("Cycles"));
    lens_table_add_column(table, "cycle", _("Cycle"), LENS_COLUMN_INT, 0);
    lens_table_add_column(table, "start_s", _("Start (s)"), LENS_COLUMN_REAL, digits);
    lens_table_add_column(table, "duration_s", _("Duration (s)"), LENS_COLUMN_REAL, digits);
    lens_table_add_column(table, "cpu_percent", _("Mean CPU (%)"), LENS_COLUMN_REAL, 2);
    lens_table_add_column(table, "gpu_percent", _("Mean GPU (%)"), LENS_COLUMN_REAL, 2);
    lens_table_add_column(table, "bound", _("Bound"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "slow", _("Slow"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "from", NULL, LENS_COLUMN_REAL, 3);
    lens_table_add_column(table, "to", NULL, LENS_COLUMN_REAL, 3);
    lens_table_set_jump(table, lens_jump_set(lens_jump_set(lens_jump_new("usage"), "fold", NULL),
                                             "x-range", "{from}:{to}"));
    for (guint i = choice->first; i <= choice->last; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(choice->usage, i);
        lens_table_add_int(table, cycle->number);
        lens_table_add_real(table, cycle->start_s);
        lens_table_add_real(table, cycle->unfinished ? NAN : cycle->end_s - cycle->start_s);
        lens_table_add_real(table, cycle->cpu);
        lens_table_add_real(table, cycle->gpu);
        lens_table_add_text(table, cycle->bound);
        lens_table_add_text(table, cycle->slow ? "yes" : "no");
        lens_table_add_real(table, around(cycle).from);
        lens_table_add_real(table, around(cycle).to);
        if (cycle->slow)
            lens_table_flag_row(table);
    }
    return table;
}

static void report_bound(LensResult *result, const LensUsageChoice *choice) {
    const struct {
        const char *bound, *format;
    } verdicts[] = {
        {"cpu", _("The CPU limits %u of %u cycles: faster or more cores would shorten them.")},
        {"gpu", _("The GPU limits %u of %u cycles: a faster or further GPU would shorten them.")},
        {"both",
         _("The CPU and the GPU are both busy in %u of %u cycles: the machine is well used.")},
        {"neither",
         _("Neither the CPU nor the GPU is kept busy in %u of %u cycles. Fold the cycles "
           "to see whether they take turns or both wait.")},
    };
    guint counts[G_N_ELEMENTS(verdicts)] = {0};
    gsize best = 0;
    for (gsize v = 0; v < G_N_ELEMENTS(verdicts); v++) {
        for (guint i = choice->first; i <= choice->last; i++)
            counts[v] +=
                g_strcmp0(lens_cycle_usage_get(choice->usage, i)->bound, verdicts[v].bound) == 0;
        best = counts[v] > counts[best] ? v : best;
    }
    if (counts[best] > 0)
        lens_result_add_finding(result, "bound", lens_jump_set(lens_jump_new("usage"), "fold", ""),
                                verdicts[best].format, counts[best],
                                choice->last - choice->first + 1)
            ->subject = g_strdup(verdicts[best].bound);
}

static void report_slow_cycles(LensResult *result, const LensUsageChoice *choice) {
    const LensCycle *worst = NULL;
    guint n_slow = 0;
    double lost_s = 0;
    for (guint i = choice->first; i <= choice->last; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(choice->usage, i);
        if (!cycle->slow)
            continue;
        n_slow++;
        lost_s += cycle->end_s - cycle->start_s - choice->usage->median_s;
        if (!worst || cycle->end_s - cycle->start_s > worst->end_s - worst->start_s)
            worst = cycle;
    }
    if (!worst)
        return;
    g_autofree char *lost = lens_duration_dup(1000 * lost_s);
    g_autofree char *longest = lens_duration_dup(1000 * (worst->end_s - worst->start_s));
    LensJump *jump = lens_jump_set(lens_jump_new("usage"), "fold", NULL);
    LensFinding *finding = lens_result_add_finding(
        result, "slow-cycles", lens_jump_set_span(jump, "x-range", around(worst)),
        ngettext("%u unusually slow cycle cost %s: cycle %lld, which took %s.",
                 "%u unusually slow cycles cost %s. The worst is cycle %lld, which took %s.",
                 n_slow),
        n_slow, lost, (long long)worst->number, longest);
    finding->lost_ms = 1000 * lost_s;
    finding->range = (LensSpan){1000 * worst->start_s, 1000 * worst->end_s};
}

static void summarise(LensResult *result, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    gsize first = lens_cycle_usage_count_before(usage, choice->shown.from, FALSE);
    gsize last = lens_cycle_usage_count_before(usage, choice->shown.to, TRUE);
    double cpu = lens_mean_of_samples(usage->cpu, first, last);
    double gpu = lens_mean_of_samples(usage->gpu, first, last);
    lens_result_add_duration(result, "duration_ms", _("Duration"),
                             1000 * (choice->shown.to - choice->shown.from));
    if (!isnan(cpu))
        lens_result_add_fact(result, "cpu_percent", _("Mean CPU"), cpu, "%.0f %%", cpu);
    if (!isnan(gpu))
        lens_result_add_fact(result, "gpu_percent", _("Mean GPU"), gpu, "%.0f %%", gpu);
    if (usage->cycles->len == 0)
        return;
    guint n_cycles = choice->last - choice->first + 1;
    lens_result_add_fact(result, "cycles", _("Cycles"), n_cycles, "%u", n_cycles);
    lens_result_add_duration(result, "median_cycle_ms", _("Median cycle"), 1000 * usage->median_s);
    report_slow_cycles(result, choice);
    report_bound(result, choice);
}

static void add_tables(const LensRequest *request, LensResult *result,
                       const LensUsageChoice *choice) {
    gboolean cycles_first = lens_params_has(request->params, "cycles");
    gboolean all = request->want & LENS_WANT_ALL_TABLES;
    if (all || !cycles_first)
        add_samples_table(result, choice);
    if ((all || cycles_first) && choice->usage->cycles->len > 0)
        g_ptr_array_insert(result->tables, cycles_first ? 0 : -1,
                           lens_usage_cycles_table_new(choice));
    const GArray *columns = choice->usage->usage->columns;
    for (guint i = 0; all && i < columns->len; i++)
        lens_result_add_offer(result, "panel", g_array_index(columns, LensUsageColumn, i).name);
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    const LensRun *run = lens_request_get_run(request, 0);
    if (!run->usage)
        return lens_fail(error, LENS_ERROR_INPUT,
                         _("%s says only when cycles start: open its faststat log with it"),
                         run->name);
    g_autoptr(LensCycleUsage) usage = lens_cycle_usage_new(run->usage, run->cycles, error);
    LensUsageChoice choice = {usage};
    if (!usage || !choose(request->params, &choice, error))
        return FALSE;
    if (request->want & LENS_WANT_TABLE)
        add_tables(request, result, &choice);
    if (request->want & LENS_WANT_SUMMARY)
        summarise(result, &choice);
    return !(request->want & LENS_WANT_FIGURE) ||
           (result->figure = lens_usage_figure_new(request, &choice, error));
}

const LensAnalysis lens_analysis_usage = {
    .name = "usage",
    .page = "usage",
    .title = N_("Usage"),
    .summary = N_("Plot CPU and GPU usage over time, and say what limits each cycle"),
    .inputs = "FASTSTAT [KVSP]",
    .example = "-f 7 -t 10 faststat.log kvsp.log -o usage.pdf",
    .missing = N_("Usage needs a faststat log, and its kvsp log for the cycles. Run “faststat > "
                  "faststat.log” beside the program."),
    .needs = LENS_DATA_USAGE | LENS_DATA_CYCLES,
    .has_figure = TRUE,
    .params = params,
    .compute = compute,
};
