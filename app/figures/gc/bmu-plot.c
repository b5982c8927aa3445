/* The curves on a logarithmic axis of window sizes, over a strip of the pauses in time. */
#include "figures/gc/bmu.h"
#include "figures/gc/events.h"
#include "widgets/plot/marks.h"

/* Shares of a row of the strip. */
#define LOWEST_MARK 0.1
#define HIGHEST_MARK 0.88

#define WINDOW_SHADE 0.45
#define MAX_NOTES 3

typedef struct {
    const LensRequest *request;
    const GArray *choices;
    const LensGcAxis *time;
    LensFigure *figure;
    LensPanel *curves, *strip;
    LensAxis *rows;
    LensTable *pause_details, *stall_details; /* or NULL */
    gsize n_pauses, n_stalls;                 /* drawn so far */
    double longest_us;
    LensSeries *worst;
} Plot;

static void add_curve(const Plot *plot, const LensGcChoice *choice, const GArray *points,
                      const LensSeries *series, gboolean is_mmu, gboolean with_stalls) {
    g_autoptr(LensTable) details = lens_table_new("points", "");
    lens_table_add_text_column(details, "curve", _("Curve"));
    lens_table_add_fixed_column(details, "window", _("Window (ms)"), 3);
    lens_table_add_real_column(details, "bmu", _("BMU"), 4);
    lens_table_add_real_column(details, "mmu", _("MMU"), 4);
    LensJump *jump = lens_jump_set(lens_jump_new(NULL), "worst", "{window}");
    lens_table_set_jump(details, lens_jump_set(jump, "stalls", with_stalls ? "" : NULL));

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
        lens_table_add_text(details, choice->label);
        lens_table_add_int(details, point->worst.size_us);
        lens_table_add_real(details, point->bounded);
        lens_table_add_real(details, point->minimum);
    }
    lens_panel_add_line(plot->curves, series, &(LensPoints){x, y, .n = n, .details = details});
}

/* Its area shows the time lost, since both sides of a mark follow the duration. */
static double mark_top(const Plot *plot, guint row, gint64 duration_us) {
    double share = plot->longest_us > 0 ? MIN((double)duration_us / plot->longest_us, 1) : 0;
    return row + 1 - (LOWEST_MARK + (HIGHEST_MARK - LOWEST_MARK) * share);
}

static LensBoxes new_marks(const Plot *plot, gsize n, guint row, double **x0, double **x1,
                           double **top) {
    double *bottom = lens_figure_alloc(plot->figure, n);
    for (gsize i = 0; i < n; i++)
        bottom[i] = row + 1;
    *x0 = lens_figure_alloc(plot->figure, n);
    *x1 = lens_figure_alloc(plot->figure, n);
    *top = lens_figure_alloc(plot->figure, n);
    return (LensBoxes){*x0, *x1, *top, bottom, n};
}

static guint add_row(const Plot *plot, const char *label, double total_ms) {
    g_autofree char *note = lens_duration_dup(total_ms);
    return lens_axis_add_row(plot->rows, &(LensRow){label, isnan(total_ms) ? _("unknown") : note});
}

static void add_worst(const Plot *plot, const LensGcCurves *curves, guint row, guint n_rows) {
    gsize n = curves->worst ? curves->worst->len : 0;
    double *x0, *x1, *top;
    LensBoxes boxes = new_marks(plot, n, row + n_rows - 1, &x0, &x1, &top);
    double *shade = lens_figure_alloc(plot->figure, n);
    boxes.shade = shade;
    for (gsize i = 0; i < n; i++) {
        shade[i] = WINDOW_SHADE;
        LensWindow window = g_array_index(curves->worst, LensWindow, i);
        x0[i] = lens_gc_axis_place(plot->time, curves->choice, window.start_us);
        x1[i] = lens_gc_axis_place(plot->time, curves->choice, window.start_us + window.size_us);
        top[i] = row;
    }
    if (n > 0)
        lens_panel_add_boxes(plot->strip, plot->worst, &boxes);
}

static void add_pauses(Plot *plot, const LensGcCurves *curves, const LensSeries *series) {
    const LensGcChoice *choice = curves->choice;
    double total_us = 0;
    for (guint i = 0; i < choice->pauses.n; i++)
        total_us +=
            (double)g_array_index(choice->stream->pauses, LensPause, choice->pauses.first + i)
                .duration_us;
    guint row = add_row(plot, plot->choices->len > 1 ? choice->label : _("Pauses"),
                        lens_gc_choice_hides_pauses(choice) ? NAN : total_us / 1e3);
    add_worst(plot, curves, row, 1 + (choice->stalls.n > 0));

    double *x0, *x1, *top;
    LensBoxes boxes = new_marks(plot, choice->pauses.n, row, &x0, &x1, &top);
    for (guint i = 0; i < choice->pauses.n; i++) {
        const LensPause *pause =
            &g_array_index(choice->stream->pauses, LensPause, choice->pauses.first + i);
        x0[i] = lens_gc_axis_place(plot->time, choice, pause->start_us);
        x1[i] = lens_gc_axis_place(plot->time, choice, pause->start_us + pause->duration_us);
        top[i] = mark_top(plot, row, pause->duration_us);
    }
    boxes.details = plot->pause_details;
    boxes.first_detail = plot->n_pauses;
    plot->n_pauses += boxes.n;
    lens_panel_add_boxes(plot->strip, series, &boxes);
    if (boxes.n == 0)
        lens_panel_add_message(plot->strip, row, _("no pauses logged"));
}

static gboolean is_paced(const LensGcChoice *choice) {
    return choice->process->collector == LENS_COLLECTOR_SHENANDOAH;
}

static void add_stalls(Plot *plot, const LensGcChoice *choice, const LensSeries *series) {
    const GArray *stalls = choice->process->stalls;
    g_autofree char *own =
        g_strdup_printf(is_paced(choice) ? _("%s, pacing") : _("%s, stalls"), choice->label);
    const char *label = plot->choices->len > 1 ? own : is_paced(choice) ? _("Pacing") : _("Stalls");
    guint row = add_row(plot, label, lens_stall_stats(stalls, choice->stalls).total_ms);

    double *x0, *x1, *top;
    LensBoxes boxes = new_marks(plot, choice->stalls.n, row, &x0, &x1, &top);
    for (guint i = 0; i < choice->stalls.n; i++) {
        const LensStall *stall = &g_array_index(stalls, LensStall, choice->stalls.first + i);
        x0[i] = lens_gc_axis_place(plot->time, choice, stall->end_us - stall->one_thread_us);
        x1[i] = lens_gc_axis_place(plot->time, choice, stall->end_us);
        top[i] = mark_top(plot, row, stall->one_thread_us);
    }
    boxes.details = plot->stall_details;
    boxes.first_detail = plot->n_stalls;
    plot->n_stalls += boxes.n;
    lens_panel_add_boxes(plot->strip, series, &boxes);
}

static void add_choice(Plot *plot, const LensGcCurves *curves) {
    const LensGcChoice *choice = curves->choice;
    gboolean alone = plot->choices->len == 1, stalls = choice->stalls.n > 0;
    const char *name = !alone ? choice->label : stalls ? _("BMU, pauses alone") : _("BMU");
    LensSeries *series = lens_figure_add_series(
        plot->figure,
        &(LensSeriesSpec){name,
                          !alone && lens_gc_explain_no_stalls(choice) ? _("stalls unknown") : NULL,
                          .glyph = LENS_GLYPH_MARKED_LINE});
    if (choice->stream->pauses->len > 0)
        add_curve(plot, choice, curves->paused.points, series, FALSE, FALSE);
    add_pauses(plot, curves, series);

    if (lens_params_has(plot->request->params, "mmu") && choice->stream->pauses->len > 0) {
        g_autofree char *own = g_strdup_printf(_("%s, MMU"), choice->label);
        LensSeriesSpec spec = {alone ? _("MMU") : own, .like = series, .dashed = TRUE};
        add_curve(plot, choice, curves->paused.points, lens_figure_add_series(plot->figure, &spec),
                  TRUE, FALSE);
    }
    if (stalls) {
        g_autofree char *own =
            g_strdup_printf(is_paced(choice) ? _("%s, with pacing") : _("%s, with stalls"),
                            alone ? _("BMU") : choice->label);
        /* In an overlay it shares its log's colour, and markers would hide its dashes. */
        LensSeriesSpec spec = {own, .glyph = alone ? LENS_GLYPH_MARKED_LINE : LENS_GLYPH_LINE,
                               .color = LENS_COLOR_RED, .like = alone ? NULL : series,
                               .dashed = TRUE};
        series = lens_figure_add_series(plot->figure, &spec);
        add_curve(plot, choice, curves->stalled.points, series, FALSE, TRUE);
        add_stalls(plot, choice, series);
    }
}

static void add_notes(const Plot *plot) {
    g_autoptr(GHashTable) notes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plot->choices->len && g_hash_table_size(notes) < MAX_NOTES; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(plot->choices, i);
        const char *note = lens_gc_explain_no_pauses(choice);
        if (!note)
            note = lens_gc_explain_no_stalls(choice);
        if (!note && choice->stalls.n > 0 && is_paced(choice))
            note =
                _("The curve with pacing is an estimate: the log gives only a sum for each cycle.");
        if (note && g_hash_table_add(notes, (gpointer)note))
            lens_figure_add_note(plot->figure, note);
    }
}

/* Returns the number of rows that the strip needs. */
static guint survey(Plot *plot, LensSpan *windows_ms) {
    guint n_rows = 0;
    *windows_ms = (LensSpan){1, 10};
    for (guint i = 0; i < plot->choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(plot->choices, i);
        const LensStall *stall = lens_stall_stats(choice->process->stalls, choice->stalls).longest;
        if (stall)
            plot->longest_us = MAX(plot->longest_us, (double)stall->one_thread_us);
        for (guint j = 0; j < choice->pauses.n; j++) {
            const LensPause *pause =
                &g_array_index(choice->stream->pauses, LensPause, choice->pauses.first + j);
            plot->longest_us = MAX(plot->longest_us, (double)pause->duration_us);
        }
        double length_ms = (double)(choice->logged_us.end - choice->logged_us.start) / 1e3;
        windows_ms->to = MAX(windows_ms->to, 1.1 * length_ms);
        n_rows += 1 + (stall != NULL);
    }
    return n_rows;
}

LensFigure *lens_bmu_figure_new(const LensRequest *request, const GArray *choices,
                                const LensGcCurves *curves, const LensGcAxis *time_axis) {
    g_autofree char *title = lens_gc_title_dup(choices, _("Bounded mutator utilization"));
    gboolean hovers = (request->want & LENS_WANT_ALL_TABLES) != 0;
    g_autoptr(LensTable) pause_details = hovers ? lens_gc_pause_table_new(choices) : NULL;
    g_autoptr(LensTable) stall_details = hovers ? lens_gc_stall_table_new(choices) : NULL;
    LensFigure *figure = lens_figure_new(title);
    Plot plot = {request,
                 choices,
                 time_axis,
                 figure,
                 .pause_details = pause_details,
                 .stall_details = stall_details};

    LensAxisSpec windows = {_("Window size"), "ms", LENS_SCALE_LOG, .range_name = "x-range"};
    guint n_rows = survey(&plot, &windows.extent);
    LensAxisSpec utilization = {_("Mutator utilization"), .range_name = "y-range",
                                .extent = {0, 1}};
    plot.curves = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &windows),
                                        lens_figure_add_axis(figure, &utilization), 1);
    plot.rows = lens_figure_add_axis(figure, &(LensAxisSpec){.scale = LENS_SCALE_ROWS});
    plot.strip = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &time_axis->spec),
                                       plot.rows, MIN(0.12 + 0.08 * n_rows, 0.9));
    lens_figure_set_aspect(figure, n_rows > 12 ? 0.8 : n_rows > 3 ? 1.25 : 1.45);
    add_notes(&plot);

    if (lens_params_has(request->params, "worst")) {
        double *at = lens_figure_alloc(figure, 1);
        *at = lens_params_get_real(request->params, "worst");
        g_autofree char *size = lens_duration_dup(*at);
        plot.worst =
            lens_figure_add_series(figure, &(LensSeriesSpec){_("Worst windows"), size,
                                                             LENS_GLYPH_FILL, LENS_COLOR_YELLOW});
        lens_panel_add_rules(plot.curves, plot.worst, &(LensRules){at, 1});
    }
    for (guint i = 0; i < choices->len; i++)
        add_choice(&plot, &curves[i]);
    return figure;
}
