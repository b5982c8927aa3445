/* The Activity tab and command. */
#include "figures/activity/survey.h"
#include "figures/registry.h"

/* A worker stands out when this share of its time is overhead, in percent. */
#define HEAVY_OVERHEAD 25

static const struct {
    const char *percent, *percent_title, *ms, *ms_title, *label;
} columns[LENS_N_ACTIVITIES] = {
    {"executing_percent", N_("Executing (%)"), "executing_ms", N_("Executing (ms)"),
     N_("Executing")},
    {"sleeping_percent", N_("Sleeping (%)"), "sleeping_ms", N_("Sleeping (ms)"), N_("Sleeping")},
    {"overhead_percent", N_("Overhead (%)"), "overhead_ms", N_("Overhead (ms)"), N_("Overhead")},
};

static gboolean has_heavy_overhead(const LensSurveyRow *row) {
    return lens_activity_percent(&row->totals, LENS_ACTIVITY_OVERHEAD) >= HEAVY_OVERHEAD;
}

static void add_table(const LensSurvey *survey, LensResult *result) {
    LensTable *table = lens_result_add_table(result, "workers", _("Workers"));
    lens_table_add_int_column(table, "rank", _("Rank"));
    lens_table_add_int_column(table, "worker", _("Worker"));
    lens_table_add_text_column(table, "name", _("Name"));
    for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
        lens_table_add_real_column(table, columns[kind].percent, _(columns[kind].percent_title), 4);
    for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
        lens_table_add_real_column(table, columns[kind].ms, _(columns[kind].ms_title), 6);
    if (survey->trace)
        lens_table_set_jump(table, lens_survey_jump_new(survey, "{name}"));

    for (guint i = 0; i < survey->rows->len; i++) {
        const LensSurveyRow *row = lens_survey_row(survey, i);
        lens_table_add_int(table, row->rank);
        lens_table_add_int(table, row->id);
        lens_table_add_text(table, row->name);
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
            lens_table_add_real(table, lens_activity_percent(&row->totals, kind));
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
            lens_table_add_real(table, row->totals.known_ms > 0 ? row->totals.ms[kind] : NAN);
        if (has_heavy_overhead(row))
            lens_table_flag_row(table);
    }
}

static void add_facts(const LensSurvey *survey, LensResult *result) {
    LensActivityTotals all = {0};
    for (guint i = 0; i < survey->rows->len; i++) {
        const LensActivityTotals *totals = &lens_survey_row(survey, i)->totals;
        all.known_ms += totals->known_ms;
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
            all.ms[kind] += totals->ms[kind];
    }
    for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++) {
        double percent = lens_activity_percent(&all, kind);
        g_autofree char *text =
            isnan(percent) ? g_strdup(_("no data")) : g_strdup_printf("%.1f %%", percent);
        lens_result_add_fact(result, columns[kind].percent, _(columns[kind].label), percent, "%s",
                             text);
    }
    double start_s = survey->range_ms.from / 1000, end_s = survey->range_ms.to / 1000;
    int decimals = (int)fmin(fmax(3 - floor(log10(end_s - start_s)), 0), 9);
    lens_result_add_fact(result, "start_s", _("From"), start_s, "%.*f s", decimals, start_s);
    lens_result_add_fact(result, "end_s", _("To"), end_s, "%.*f s", decimals, end_s);
}

static void add_findings(const LensSurvey *survey, LensResult *result) {
    const LensSurveyRow *heaviest = NULL, *first_idle = NULL;
    guint unknown = 0, idle = 0, total = survey->rows->len;
    double most = 0;
    for (guint i = 0; i < total; i++) {
        const LensSurveyRow *row = lens_survey_row(survey, i);
        double overhead = lens_activity_percent(&row->totals, LENS_ACTIVITY_OVERHEAD);
        unknown += isnan(overhead) != 0;
        if (lens_activity_percent(&row->totals, LENS_ACTIVITY_EXECUTING) == 0 && idle++ == 0)
            first_idle = row;
        if (has_heavy_overhead(row) && overhead > most) {
            heaviest = row;
            most = overhead;
        }
    }
    if (heaviest)
        lens_result_add_finding(
            result, "worker-overhead", lens_survey_jump_new(survey, heaviest->name),
            _("%s spends %.0f %% of its time neither executing nor sleeping: on scheduling, "
              "on waiting for data, or on starting and stopping."),
            heaviest->label, most)
            ->subject = g_strdup(heaviest->label);
    if (first_idle && idle + unknown < total)
        lens_result_add_finding(result, "unused-workers", NULL,
                                ngettext("%u worker executes no task: %s.",
                                         "%u workers execute no task, among them %s.", idle),
                                idle, first_idle->label)
            ->subject = g_strdup(first_idle->label);
    if (unknown > 0 && !survey->trace)
        lens_result_add_finding(
            result, "no-samples", NULL,
            ngettext("%u worker has no sample in this range. Open the trace itself to see it.",
                     "%u workers have no sample in this range. Open the trace itself to see them.",
                     unknown),
            unknown);
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    if (request->want & LENS_WANT_FIGURE) {
        g_autofree char *title =
            g_strdup_printf(_("Worker activity: %s"), lens_request_get_run(request, 0)->name);
        result->figure = lens_figure_new(title);
    }
    g_auto(LensSurvey) survey = {0};
    if (!lens_survey_take(&survey, request, result->figure, error))
        return FALSE;
    if (survey.rows->len == 0 && lens_params_has(request->params, "lanes"))
        lens_problems_add(result->problems, 0, _("no worker matches --lanes"));
    if (survey.range_ms.from > survey.extent_ms.to || survey.range_ms.to < survey.extent_ms.from)
        lens_problems_add(result->problems, 0,
                          _("the range is outside the run, which lasts from %g s to %g s"),
                          survey.extent_ms.from / 1000, survey.extent_ms.to / 1000);
    if (result->figure)
        lens_survey_draw(&survey, result->figure);
    if (request->want & LENS_WANT_TABLE)
        add_table(&survey, result);
    if (request->want & LENS_WANT_SUMMARY) {
        add_facts(&survey, result);
        add_findings(&survey, result);
    }
    return TRUE;
}

static const LensParam params[] = {
    {"steps", 0, LENS_PARAM_INT, N_("Steps"),
     N_("Average a trace's states over this many equal steps of the range"), "N", "300",
     .secondary = TRUE},
    {0},
};

const LensAnalysis lens_analysis_activity = {
    .name = "activity",
    .page = "activity",
    .title = N_("Activity"),
    .summary = N_("Show when each StarPU worker executes, sleeps or is busy with overhead"),
    .inputs = "INPUT [START END]",
    .example = "activity.data 0.2 0.8 -o activity.pdf",
    .missing =
        N_("Activity needs a StarPU trace, or the activity.data that starpu_fxt_tool writes. "
           "To record a trace, run with STARPU_FXT_TRACE=1 on a StarPU built with FxT."),
    .needs = LENS_DATA_WORKERS | LENS_DATA_ACTIVITY,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME_SECONDS,
    .params = params,
    .compute = compute,
};
