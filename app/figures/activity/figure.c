/* A stacked row for each worker, over the counts of submitted and ready tasks. */
#include "figures/activity/survey.h"
#include "widgets/plot/marks.h"

/* Up to this many ranks each have their own panel of counts. */
enum {
    MAX_COUNT_PANELS = 4
};

static void add_workers(const LensSurvey *survey, LensFigure *figure, LensAxis *time,
                        double weight) {
    const LensSeriesSpec specs[LENS_N_ACTIVITIES] = {
        {_("Executing"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREEN},
        {_("Sleeping"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_FAINT},
        {_("Overhead"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_ORANGE},
    };
    const LensSeries *series[LENS_N_ACTIVITIES];
    for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
        series[kind] = lens_figure_add_series(figure, &specs[kind]);
    LensAxis *rows = lens_figure_add_axis(
        figure, &(LensAxisSpec){_("Worker's time"), "0–100 %", .scale = LENS_SCALE_ROWS});
    LensPanel *panel = lens_figure_add_panel(figure, time, rows, weight);
    if (survey->rows->len == 0)
        lens_panel_add_message(panel, LENS_NONE, _("no data"));

    for (guint i = 0; i < survey->rows->len; i++) {
        const LensSurveyRow *row = lens_survey_row(survey, i);
        double executing = lens_activity_percent(&row->totals, LENS_ACTIVITY_EXECUTING);
        g_autofree char *note = isnan(executing) ? NULL : g_strdup_printf("%.0f %%", executing);
        lens_axis_add_row(
            rows, &(LensRow){row->label, note, .jump = lens_survey_jump_new(survey, row->name)});
        const LensActivityCells *cells = &row->cells;
        lens_panel_add_stack(panel, &(LensStack){cells->edges_s,
                                                 cells->n_cells,
                                                 LENS_N_ACTIVITIES,
                                                 series,
                                                 (const double *const *)cells->percent,
                                                 {i, {0, 100}},
                                                 "%"});
        if (isnan(executing))
            lens_panel_add_message(panel, i, _("no data"));
    }
}

/* The last count holds to the end of the range. Returns the highest. */
static double add_steps(LensFigure *figure, LensPanel *panel, const LensSeries *series,
                        const GArray *counts, gint32 rank, LensSpan range_ms) {
    g_autoptr(GArray) sums = rank < 0 ? lens_task_counts_sum_new(counts, range_ms) : NULL;
    guint n;
    const LensTaskCount *shown =
        lens_task_counts_find(sums ? sums : counts, MAX(rank, 0), range_ms, &n);
    if (n == 0)
        return 0;
    double *x = lens_figure_alloc(figure, n + 1), *y = lens_figure_alloc(figure, n + 1),
           highest = 0;
    for (guint i = 0; i < n; i++) {
        x[i] = shown[i].time_ms / 1000;
        y[i] = shown[i].tasks;
        highest = MAX(highest, y[i]);
    }
    x[n] = MAX(x[n - 1], range_ms.to / 1000);
    y[n] = y[n - 1];
    lens_panel_add_line(panel, series,
                        &(LensPoints){x, y, .n = n + 1, .steps = TRUE, .filled = TRUE});
    return highest;
}

/* The ranks of the workers shown; if there are too many, one entry of -1 for their sum. */
static GArray *ranks_new(const LensSurvey *survey) {
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(gint32));
    for (guint i = 0; i < survey->rows->len && ranks->len <= MAX_COUNT_PANELS; i++)
        if (i == 0 || lens_survey_row(survey, i)->rank != lens_survey_row(survey, i - 1)->rank)
            g_array_append_val(ranks, lens_survey_row(survey, i)->rank);
    if (ranks->len == 0 || ranks->len > MAX_COUNT_PANELS) {
        g_array_set_size(ranks, 1);
        g_array_index(ranks, gint32, 0) = -1;
    }
    return ranks;
}

static void add_counts(const LensSurvey *survey, LensFigure *figure, LensAxis *time,
                       const GArray *ranks, GArray *const counts[2]) {
    const LensSeries *series[] = {
        lens_figure_add_series(figure, &(LensSeriesSpec){_("Submitted"), .glyph = LENS_GLYPH_FILL,
                                                         .color = LENS_COLOR_SKY}),
        lens_figure_add_series(figure, &(LensSeriesSpec){_("Ready"), .glyph = LENS_GLYPH_FILL,
                                                         .color = LENS_COLOR_BLUE}),
    };
    for (guint i = 0; i < ranks->len; i++) {
        gint32 rank = g_array_index(ranks, gint32, i);
        g_autofree char *label = survey->n_ranks <= 1 ? g_strdup(_("Tasks"))
                                 : rank < 0           ? g_strdup(_("Tasks of all ranks"))
                                            : g_strdup_printf(_("Tasks of rank %d"), rank);
        /* The axis starts below 1, so that a single task has a height. */
        LensAxis *axis = lens_figure_add_axis(
            figure, &(LensAxisSpec){
                        label, NULL, LENS_SCALE_LOG, LENS_TICKS_WHOLE, "y-range", {0.5, INFINITY}});
        LensPanel *panel = lens_figure_add_panel(figure, time, axis, 1);
        double highest = 0;
        for (guint c = 0; c < 2; c++)
            highest = fmax(highest,
                           add_steps(figure, panel, series[c], counts[c], rank, survey->range_ms));
        if (highest == 0)
            lens_panel_add_message(panel, LENS_NONE, _("no task is waiting"));
    }
}

static LensSpan to_seconds(LensSpan span_ms) {
    return (LensSpan){span_ms.from / 1000, span_ms.to / 1000};
}

void lens_survey_draw(const LensSurvey *survey, LensFigure *figure) {
    lens_figure_add_note(
        figure,
        survey->trace
            ? _("From the trace's states. At the right: each worker's share spent executing.")
            : _("From StarPU's samples. At the right: each worker's share spent executing."));
    LensAxis *time =
        lens_figure_add_axis(figure, &(LensAxisSpec){_("Time"), "s", .range_name = "x-range",
                                                     .extent = to_seconds(survey->extent_ms),
                                                     .initial = to_seconds(survey->range_ms)});
    g_autoptr(GArray) ranks = ranks_new(survey);
    g_autoptr(GArray) submitted =
        lens_task_counts_ref(survey->trace, survey->activity, LENS_VARIABLE_SUBMITTED);
    g_autoptr(GArray) ready =
        lens_task_counts_ref(survey->trace, survey->activity, LENS_VARIABLE_READY);
    add_workers(survey, figure, time, CLAMP(survey->rows->len * 0.9, 1.5, 3 + ranks->len));
    if (submitted->len + ready->len > 0)
        add_counts(survey, figure, time, ranks, (GArray *const[]){submitted, ready});
}
