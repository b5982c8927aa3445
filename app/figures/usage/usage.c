/* The Usage analysis: its parameters and tables. */

#include "figures/usage/usage.h"

#include "figures/registry.h"

static const LensParam params[] = {
    {"from", 'f', LENS_PARAM_INT, N_("First cycle"),
     N_("First cycle, by position from 0; negative counts from the end"), "N", "0"},
    {"to", 't', LENS_PARAM_INT, N_("Last cycle"),
     N_("Stop at this cycle's start, by position from 0; negative counts from the end"), "N", "-1"},
    {"range", 'r', LENS_PARAM_SPAN, NULL,
     N_("Only this time, in seconds, and the cycles that touch it"), "A:B"},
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

static gboolean narrow(const LensParams *given, LensUsageChoice *choice, GError **error) {
    if (!lens_params_has(given, "range"))
        return TRUE;
    const LensCycleUsage *usage = choice->usage;
    LensSpan range = lens_params_get_span(given, "range");
    choice->shown =
        (LensSpan){MAX(choice->shown.from, range.from), MIN(choice->shown.to, range.to)};
    choice->samples = choice->shown;
    if (!(choice->shown.from < choice->shown.to))
        return lens_fail(error, LENS_ERROR_USAGE, _("--range holds none of the log's time"));
    while (choice->first < choice->last &&
           lens_cycle_usage_get(usage, choice->first)->end_s <= range.from)
        choice->first++;
    while (choice->last > choice->first &&
           lens_cycle_usage_get(usage, choice->last)->start_s >= range.to)
        choice->last--;
    return TRUE;
}

static void add_samples_table(LensResult *result, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    LensTable *table = lens_result_add_table(result, "samples", _("Samples"));
    lens_table_add_real_column(table, "time_s", _("Time (s)"), usage->time_digits);
    lens_table_add_real_column(table, "cpu_percent", _("CPU (%)"), usage->cpu_digits);
    lens_table_add_real_column(table, "gpu_percent", _("GPU (%)"), usage->gpu_digits);
    for (guint c = 0; c < choice->columns->len; c++) {
        const LensUsageColumn *column = choice->columns->pdata[c];
        lens_table_add_real_column(table, column->name, column->name, column->digits);
    }
    gsize last = lens_cycle_usage_count_before(usage, choice->samples.to, TRUE);
    for (gsize i = lens_cycle_usage_count_before(usage, choice->samples.from, FALSE); i < last;
         i++) {
        lens_table_add_real(table, usage->time_s[i]);
        lens_table_add_real(table, usage->cpu ? usage->cpu[i] : NAN);
        lens_table_add_real(table, usage->gpu ? usage->gpu[i] : NAN);
        for (guint c = 0; c < choice->columns->len; c++)
            lens_table_add_real(table,
                                ((const LensUsageColumn *)choice->columns->pdata[c])->values[i]);
    }
}

static LensTable *phases_table_new(const LensUsageChoice *choice) {
    const struct {
        const char *name, *title;
    } columns[] = {
        {"cpu_q1_percent", _("CPU, lower quartile (%)")},
        {"cpu_percent", _("Median CPU (%)")},
        {"cpu_q3_percent", _("CPU, upper quartile (%)")},
        {"gpu_q1_percent", _("GPU, lower quartile (%)")},
        {"gpu_percent", _("Median GPU (%)")},
        {"gpu_q3_percent", _("GPU, upper quartile (%)")},
    };
    const double *series[] = {choice->usage->cpu, choice->usage->gpu};
    double folded[G_N_ELEMENTS(columns)][LENS_USAGE_PHASES];
    for (gsize s = 0; s < G_N_ELEMENTS(series); s++) {
        if (series[s])
            lens_cycles_fold(choice->usage, series[s], choice->first, choice->last,
                             LENS_USAGE_PHASES,
                             (double *[]){folded[3 * s], folded[3 * s + 1], folded[3 * s + 2]});
    }

    LensTable *table = lens_table_new("phases", _("Folded cycles"));
    lens_table_add_real_column(table, "time_s", _("Time (s)"), 3);
    for (gsize c = 0; c < G_N_ELEMENTS(columns); c++)
        lens_table_add_real_column(table, columns[c].name, columns[c].title, 2);
    for (guint phase = 0; phase < LENS_USAGE_PHASES; phase++) {
        lens_table_add_real(table, lens_usage_get_phase_s(choice, phase));
        for (gsize c = 0; c < G_N_ELEMENTS(columns); c++)
            lens_table_add_real(table, series[c / 3] ? folded[c][phase] : NAN);
    }
    return table;
}

LensSpan lens_usage_get_surroundings(const LensCycle *cycle) {
    double margin = MAX(0.05 * (cycle->end_s - cycle->start_s), 0.001);
    return (LensSpan){cycle->start_s - margin, cycle->end_s + margin};
}

LensTable *lens_usage_cycles_table_new(const LensUsageChoice *choice) {
    int digits = choice->usage->time_digits;
    LensTable *table = lens_table_new("cycles", _("Cycles"));
    lens_table_add_int_column(table, "cycle", _("Cycle"));
    lens_table_add_real_column(table, "start_s", _("Start (s)"), digits);
    lens_table_add_real_column(table, "duration_s", _("Duration (s)"), digits);
    lens_table_add_real_column(table, "cpu_percent", _("Mean CPU (%)"), 2);
    lens_table_add_real_column(table, "gpu_percent", _("Mean GPU (%)"), 2);
    lens_table_add_text_column(table, "bound", _("Bound"));
    lens_table_add_text_column(table, "slow", _("Slow"));
    lens_table_add_real_column(table, "from", NULL, 3);
    lens_table_add_real_column(table, "to", NULL, 3);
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
        lens_table_add_real(table, lens_usage_get_surroundings(cycle).from);
        lens_table_add_real(table, lens_usage_get_surroundings(cycle).to);
        if (cycle->slow)
            lens_table_flag_row(table);
    }
    return table;
}

/* A cycle's figures come from the samples that it has, which may be few or none. */
static void warn_of_unsampled(LensResult *result, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    double from_s = usage->time_s[0], to_s = usage->time_s[usage->n - 1];
    double slack_s = 2 * (to_s - from_s) / (double)MAX(usage->n - 1, 1);
    guint n = 0;
    for (guint i = choice->first; i <= choice->last && i < usage->cycles->len; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(usage, i);
        n += cycle->start_s < from_s - slack_s || cycle->end_s > to_s + slack_s;
    }
    guint n_cycles = choice->last - choice->first + 1;
    if (n > 0)
        lens_problems_add(
            result->problems, 0,
            ngettext(
                "the samples run from %.3f s to %.3f s, so they miss part or all of %u of %u cycle",
                "the samples run from %.3f s to %.3f s, so they miss part or all of %u of the %u "
                "cycles",
                n_cycles),
            from_s, to_s, n, n_cycles);
}

static void add_tables(const LensRequest *request, LensResult *result,
                       const LensUsageChoice *choice) {
    gboolean cycles_first = lens_params_has(request->params, "cycles");
    gboolean all = request->want & LENS_WANT_ALL_TABLES;
    gboolean folded = lens_params_has(request->params, "fold");
    if (folded && (all || !cycles_first))
        g_ptr_array_add(result->tables, phases_table_new(choice));
    if (all || !(cycles_first || folded))
        add_samples_table(result, choice);
    if (!all && !cycles_first && !folded && !(request->want & LENS_WANT_FIGURE) &&
        choice->usage->cycles->len > 0 && choice->samples.from == choice->samples.to)
        lens_problems_add(result->problems, 0,
                          _("the table stops where the last cycle starts, and that is also the "
                            "first; add -r 0: for its samples"));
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
    g_autoptr(GPtrArray) columns =
        usage ? lens_usage_columns_new(request->params, usage, error) : NULL;
    LensUsageChoice choice = {usage, .columns = columns};
    if (!columns || !choose(request->params, &choice, error) ||
        !narrow(request->params, &choice, error))
        return FALSE;
    choice.median_s =
        usage->cycles->len > 0 ? lens_cycles_find_median_s(usage, choice.first, choice.last) : NAN;
    warn_of_unsampled(result, &choice);
    if (request->want & LENS_WANT_TABLE)
        add_tables(request, result, &choice);
    if (request->want & LENS_WANT_SUMMARY)
        lens_usage_summarise(result, &choice);
    if (request->want & LENS_WANT_FIGURE) {
        result->figure = lens_usage_figure_new(request, &choice);
        lens_figure_keep(result->figure, g_steal_pointer(&usage->time_s));
        lens_figure_keep(result->figure, g_steal_pointer(&usage->cpu));
    }
    return TRUE;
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
