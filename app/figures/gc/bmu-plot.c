/* The curves on a logarithmic axis of window sizes, over a strip of the pauses in time. */
#include "figures/gc/bmu.h"
#include "widgets/plot/marks.h"

#define MAX_NOTES 3

typedef struct {
    const LensRequest *request;
    const GArray *choices;
    LensFigure *figure;
    LensPanel *curves;
} Plot;

/* What hovering says of each point, and where a click leads. */
static LensTable *details_new(gboolean with_stalls) {
    LensTable *details = lens_table_new("points", "");
    lens_table_add_text_column(details, "curve", _("Curve"));
    lens_table_add_fixed_column(details, "window", _("Window (ms)"), 3);
    lens_table_add_real_column(details, "bmu", _("BMU"), 4);
    lens_table_add_real_column(details, "mmu", _("MMU"), 4);
    LensJump *jump = lens_jump_set(lens_jump_new(NULL), "worst", "{window}");
    lens_table_set_jump(details, lens_jump_set(jump, "stalls", with_stalls ? "" : NULL));
    return details;
}

static void add_curve(const Plot *plot, const LensGcChoice *choice, const GArray *points,
                      const LensSeries *series, gboolean is_mmu, gboolean with_stalls) {
    g_autoptr(LensTable) details =
        plot->request->want & LENS_WANT_ALL_TABLES ? details_new(with_stalls) : NULL;
    double *x = lens_figure_alloc(plot->figure, points->len);
    double *y = lens_figure_alloc(plot->figure, points->len);
    gsize n = 0;
    for (guint i = points->len; i-- > 0;) {
        const LensCurvePoint *point = &g_array_index(points, LensCurvePoint, i);
        /* A longer window reaches into the time that a rotated log does not cover. */
        if (point->worst.size_us > choice->logged_us.end - choice->logged_us.start)
            break;
        x[n] = (double)point->worst.size_us / 1e3;
        y[n++] = is_mmu ? point->minimum : point->bounded;
        if (!details)
            continue;
        lens_table_add_text(details, choice->label);
        lens_table_add_int(details, point->worst.size_us);
        lens_table_add_real(details, point->bounded);
        lens_table_add_real(details, point->minimum);
    }
    lens_panel_add_line(plot->curves, series, &(LensPoints){x, y, .n = n, .details = details});
}

static LensGcSeries add_choice(const Plot *plot, const LensGcCurves *curves) {
    const LensGcChoice *choice = curves->choice;
    gboolean alone = plot->choices->len == 1, stalls = choice->stalls.n > 0;
    const char *name = !alone ? choice->label : stalls ? _("BMU, pauses alone") : _("BMU");
    LensSeries *series = lens_figure_add_series(
        plot->figure,
        &(LensSeriesSpec){name,
                          !alone && lens_gc_explain_no_stalls(choice) ? _("stalls unknown") : NULL,
                          .glyph = LENS_GLYPH_MARKED_LINE,
                          .unlisted = alone && choice->stream->pauses->len == 0});
    if (choice->stream->pauses->len > 0)
        add_curve(plot, choice, curves->paused.points, series, FALSE, FALSE);

    if (lens_params_has(plot->request->params, "mmu") && choice->stream->pauses->len > 0) {
        g_autofree char *own = g_strdup_printf(_("%s, MMU"), choice->label);
        LensSeriesSpec spec = {alone ? _("MMU") : own, .like = series, .dashed = TRUE};
        add_curve(plot, choice, curves->paused.points, lens_figure_add_series(plot->figure, &spec),
                  TRUE, FALSE);
    }
    if (!stalls)
        return (LensGcSeries){series};
    g_autofree char *own = g_strdup_printf(lens_gc_choice_is_paced(choice) ? _("%s, with pacing")
                                                                           : _("%s, with stalls"),
                                           alone ? _("BMU") : choice->label);
    /* In an overlay it shares its log's colour, and markers would hide its dashes. */
    LensSeriesSpec spec = {own, .glyph = alone ? LENS_GLYPH_MARKED_LINE : LENS_GLYPH_LINE,
                           .color = LENS_COLOR_RED, .like = alone ? NULL : series, .dashed = TRUE};
    const LensSeries *stalled = lens_figure_add_series(plot->figure, &spec);
    add_curve(plot, choice, curves->stalled.points, stalled, FALSE, TRUE);
    return (LensGcSeries){series, stalled};
}

static void add_notes(const Plot *plot) {
    g_autoptr(GHashTable) notes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plot->choices->len && g_hash_table_size(notes) < MAX_NOTES; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(plot->choices, i);
        const char *note = lens_gc_explain_no_pauses(choice);
        if (!note)
            note = lens_gc_explain_no_stalls(choice);
        if (!note && choice->stalls.n > 0 && lens_gc_choice_is_paced(choice))
            note =
                _("The curve with pacing is an estimate: the log gives only a sum for each cycle.");
        if (note && g_hash_table_add(notes, (gpointer)note))
            lens_figure_add_note(plot->figure, note);
    }
}

static LensSpan find_windows_ms(const GArray *choices) {
    LensSpan windows_ms = {1, 10};
    for (guint i = 0; i < choices->len; i++) {
        LensTimeRange logged = lens_gc_choice_at(choices, i)->logged_us;
        windows_ms.to = MAX(windows_ms.to, 1.1 * (double)(logged.end - logged.start) / 1e3);
    }
    return windows_ms;
}

static const LensSeries *add_worst_size(const Plot *plot) {
    double *at = lens_figure_alloc(plot->figure, 1);
    *at = lens_params_get_real(plot->request->params, "worst");
    g_autofree char *size = lens_duration_dup(*at);
    LensSeriesSpec spec = {_("Worst windows"), size, LENS_GLYPH_FILL, LENS_COLOR_YELLOW};
    const LensSeries *series = lens_figure_add_series(plot->figure, &spec);
    lens_panel_add_rules(plot->curves, series, &(LensRules){at, 1});
    return series;
}

LensFigure *lens_bmu_figure_new(const LensRequest *request, const GArray *choices,
                                const LensGcCurves *curves, const LensGcAxis *time_axis) {
    g_autofree char *title = lens_gc_title_dup(choices, _("Bounded mutator utilization"));
    LensFigure *figure = lens_figure_new(title);
    LensAxisSpec windows = {_("Window size"), "ms", LENS_SCALE_LOG, .range_name = "x-range",
                            .extent = find_windows_ms(choices)};
    LensAxisSpec utilization = {_("Mutator utilization"), .range_name = "y-range",
                                .extent = {0, 1}};
    Plot plot = {request, choices, figure};
    plot.curves = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &windows),
                                        lens_figure_add_axis(figure, &utilization), 1);
    add_notes(&plot);

    const LensSeries *worst =
        lens_params_has(request->params, "worst") ? add_worst_size(&plot) : NULL;
    g_autofree LensGcSeries *series = g_new(LensGcSeries, choices->len);
    for (guint i = 0; i < choices->len; i++)
        series[i] = add_choice(&plot, &curves[i]);
    if (lens_params_has(request->params, "no-strip"))
        return figure;
    guint n_rows = lens_bmu_add_strip(
        figure, &(LensBmuStrip){request, choices, curves, series, worst, time_axis});

    lens_figure_set_aspect(figure, n_rows > 12 ? 0.8 : n_rows > 3 ? 1.25 : 1.45);
    return figure;
}
