/* Usage over time, or folded onto one cycle, over a panel for each further column. */

#include "figures/usage/usage.h"
#include "widgets/plot/marks.h"

/* More than this in view come several to a pixel. */
#define DENSE_SAMPLES 2500

typedef struct {
    LensFigure *figure;
    const LensUsageChoice *choice;
    LensAxis *x;
    const double *times;
    gboolean folded;
} Drawing;

static double *copy_scaled(LensFigure *figure, const double *values, gsize n, double scale) {
    double *copy = lens_figure_alloc(figure, n);
    for (gsize i = 0; i < n; i++)
        copy[i] = scale * values[i];
    return copy;
}

static void add_curve(const Drawing *drawing, LensPanel *panel, const LensSeriesSpec *spec,
                      const double *values, double scale) {
    const LensUsageChoice *choice = drawing->choice;
    const LensSeries *series = lens_figure_add_series(drawing->figure, spec);
    LensPoints points = {drawing->times, values, .n = choice->usage->n};
    if (scale != 1)
        points.y = copy_scaled(drawing->figure, values, points.n, scale);
    if (drawing->folded) {
        double *quartiles[3];
        for (gsize q = 0; q < G_N_ELEMENTS(quartiles); q++)
            quartiles[q] = lens_figure_alloc(drawing->figure, LENS_USAGE_PHASES);
        lens_cycles_fold(choice->usage, points.y, choice->first, choice->last, LENS_USAGE_PHASES,
                         quartiles);
        lens_panel_add_band(panel, series, drawing->times, quartiles[0], quartiles[2],
                            LENS_USAGE_PHASES);
        points = (LensPoints){drawing->times, quartiles[1], .n = LENS_USAGE_PHASES};
    }
    lens_panel_add_line(panel, series, &points);
}

/* The starts of all cycles, and a shade behind the slow ones, for every panel to share. */
typedef struct {
    const LensSeries *start_series, *slow_series;
    LensRules starts;
    LensBoxes slow;
} CycleMarks;

static CycleMarks make_cycle_marks(const Drawing *drawing, LensTable *details) {
    const LensCycleUsage *usage = drawing->choice->usage;
    guint n = usage->cycles->len;
    double *starts = lens_figure_alloc(drawing->figure, n);
    double *slow_starts = lens_figure_alloc(drawing->figure, n);
    double *slow_ends = lens_figure_alloc(drawing->figure, n);
    CycleMarks marks = {.starts = {starts, n, .details = details},
                        .slow = {slow_starts, slow_ends}};
    for (guint i = 0; i < n; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(usage, i);
        starts[i] = slow_starts[marks.slow.n] = cycle->start_s;
        slow_ends[marks.slow.n] = cycle->end_s;
        marks.slow.n += cycle->slow;
    }
    marks.start_series =
        lens_figure_add_series(drawing->figure, &(LensSeriesSpec){_("Cycle start"), NULL,
                                                                  LENS_GLYPH_RULE, LENS_COLOR_INK});
    if (marks.slow.n > 0)
        marks.slow_series = lens_figure_add_series(
            drawing->figure,
            &(LensSeriesSpec){_("Slow cycle"), NULL, LENS_GLYPH_FILL, LENS_COLOR_FAINT});
    return marks;
}

static LensPanel *add_panel(const Drawing *drawing, const CycleMarks *marks, const LensAxisSpec *y,
                            double weight) {
    LensPanel *panel = lens_figure_add_panel(drawing->figure, drawing->x,
                                             lens_figure_add_axis(drawing->figure, y), weight);
    if (marks->slow_series)
        lens_panel_add_boxes(panel, marks->slow_series, &marks->slow);
    if (marks->start_series)
        lens_panel_add_rules(panel, marks->start_series, &marks->starts);
    return panel;
}

static void add_time_axis(Drawing *drawing, gboolean wall_clock) {
    const LensCycleUsage *usage = drawing->choice->usage;
    LensSpan shown = drawing->choice->shown;
    LensAxisSpec spec = {
        .label = usage->cycles->len > 0 ? _("Time since the first cycle") : _("Time"),
        .unit = "s",
        .range_name = "x-range",
        .extent = {MIN(shown.from, usage->time_s[0]), MAX(shown.to, usage->time_s[usage->n - 1])},
        .initial = shown,
    };
    if (wall_clock) {
        spec.label = _("Time of day");
        spec.unit = NULL;
        spec.ticks = LENS_TICKS_CLOCK;
        spec.clock_origin_us = usage->origin_local_us;
    }
    drawing->x = lens_figure_add_axis(drawing->figure, &spec);
    drawing->times = usage->time_s;
    if (lens_cycle_usage_count_before(usage, shown.to, TRUE) -
            lens_cycle_usage_count_before(usage, shown.from, FALSE) >
        DENSE_SAMPLES)
        lens_figure_add_note(drawing->figure,
                             _("Where samples crowd, a line is their mean, and its pale shade "
                               "reaches from the least to the greatest."));
}

static void add_phase_axis(Drawing *drawing) {
    const LensUsageChoice *choice = drawing->choice;
    double length_s = lens_usage_get_phase_s(choice, LENS_USAGE_PHASES - 1);
    drawing->x = lens_figure_add_axis(
        drawing->figure, &(LensAxisSpec){_("Time within the median cycle"), "s",
                                         .range_name = "phase-range", .extent = {0, length_s}});
    double *times = lens_figure_alloc(drawing->figure, LENS_USAGE_PHASES);
    for (guint i = 0; i < LENS_USAGE_PHASES; i++)
        times[i] = lens_usage_get_phase_s(choice, i);
    drawing->times = times;
    g_autofree char *note =
        g_strdup_printf(_("Cycles %lld to %lld, stretched to one length: the median, and a band "
                          "between the quartiles."),
                        (long long)lens_cycle_usage_get(choice->usage, choice->first)->number,
                        (long long)lens_cycle_usage_get(choice->usage, choice->last)->number);
    lens_figure_add_note(drawing->figure, note);
}

static char *title_dup(const LensRun *run) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < run->sources->len; i++) {
        const LensSource *source = g_ptr_array_index(run->sources, i);
        g_autofree char *name = lens_source_name_dup(source);
        if (!source->unused)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    return g_strdup_printf(_("Resource usage: %s"), names->str);
}

LensFigure *lens_usage_figure_new(const LensRequest *request, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    const GPtrArray *columns = choice->columns;
    g_autofree char *title = title_dup(lens_request_get_run(request, 0));
    Drawing drawing = {lens_figure_new(title), choice,
                       .folded = lens_params_has(request->params, "fold")};
    lens_figure_set_aspect(drawing.figure, (drawing.folded ? 2.5 : 4) / (1 + 0.45 * columns->len));
    CycleMarks marks = {0};
    g_autoptr(LensTable) details = NULL;
    if (drawing.folded)
        add_phase_axis(&drawing);
    else
        add_time_axis(&drawing, lens_params_has(request->params, "wall-clock"));
    if (!drawing.folded && usage->cycles->len > 0) {
        if (request->want & LENS_WANT_ALL_TABLES)
            details =
                lens_usage_cycles_table_new(&(LensUsageChoice){usage, 0, usage->cycles->len - 1});
        marks = make_cycle_marks(&drawing, details);
    }

    if (usage->cpu || usage->gpu) {
        LensAxisSpec y = {_("Usage"), "%", .range_name = "y-range", .extent = {0, 102}};
        LensPanel *panel = add_panel(&drawing, &marks, &y, 1);
        if (usage->cpu)
            add_curve(&drawing, panel, &(LensSeriesSpec){"CPU", .color = LENS_COLOR_BLUE},
                      usage->cpu, 1);
        if (usage->gpu)
            add_curve(&drawing, panel,
                      &(LensSeriesSpec){"GPU", .color = LENS_COLOR_ORANGE, .dashed = TRUE},
                      usage->gpu, 1);
    }
    for (guint i = 0; i < columns->len; i++) {
        const LensUsageColumn *column = g_ptr_array_index(columns, i);
        const LensUsageUnit *unit = lens_usage_find_unit(column->name);
        LensPanel *panel =
            add_panel(&drawing, &marks,
                      &(LensAxisSpec){column->name, unit->unit ? _(unit->unit) : NULL}, 0.7);
        add_curve(&drawing, panel,
                  &(LensSeriesSpec){column->name, .color = LENS_COLOR_GREEN, .unlisted = TRUE},
                  column->values, unit->scale);
    }
    return drawing.figure;
}
