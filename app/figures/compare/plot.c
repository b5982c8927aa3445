#include "analysis/diagnosis/state-shares.h"
#include "figures/compare/sides.h"
#include "figures/state-series.h"
#include "figures/summary/phrases.h"
#include "figures/summary/shares-figure.h"
#include "widgets/plot/marks.h"

#define MAX_NAMED 10

/* A cause below this share of the largest would have no bar to see. */
#define WORTH_A_BAR 1e-3

/* More than the pixels, since zooming computes nothing. */
#define N_CELLS 8000

typedef struct {
    const LensSides *sides;
    LensFigure *figure;
    guint32 n_named, n_shown;
    const LensSeries *series[MAX_NAMED + 1];
    const LensSeries *end;
} Plot;

static void add_series(Plot *plot) {
    const LensStateTimes *states = plot->sides->states;
    while (plot->n_shown < states->states->len &&
           (!plot->sides->has_tasks ||
            lens_state_times_get(states, plot->n_shown)->class == LENS_CLASS_TASK))
        plot->n_shown++;
    plot->n_named = MIN(plot->n_shown, MAX_NAMED);
    for (guint32 i = 0; i < plot->n_named; i++) {
        const LensNamedState *state = lens_state_times_get(states, i);
        LensSeriesSpec spec = lens_class_series_spec(state->name, state->class);
        plot->series[i] = lens_figure_add_series(plot->figure, &spec);
    }
    if (plot->n_shown > plot->n_named)
        plot->series[plot->n_named] = lens_figure_add_series(
            plot->figure,
            &(LensSeriesSpec){_("Others"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREY});
    plot->end = lens_figure_add_series(
        plot->figure, &(LensSeriesSpec){_("End of a run"), .glyph = LENS_GLYPH_RULE,
                                        .color = LENS_COLOR_INK, .dashed = TRUE});
}

/* The middle run over time, and where every repeat ended. */
static void add_side(Plot *plot, LensAxis *x, guint index, const GArray *lanes, guint n_lanes) {
    const LensSide *side = &plot->sides->sides[index];
    const LensComparedRun *shown = side->middle[0];
    const LensTrace *trace = shown->run->trace;
    g_autofree guint32 *parts =
        lens_state_times_parts_new(plot->sides->states, trace, plot->n_named, plot->n_shown);
    g_autoptr(LensShares) shares =
        lens_shares_new(trace, shown->span, lanes->len, plot->n_named + 1, N_CELLS);
    lens_shares_add_states(shares, trace, lanes, parts);
    lens_shares_finish(shares);

    g_autofree char *label = g_strdup_printf(
        plot->sides->has_tasks ? _("Busy workers in %s") : _("Lanes in %s"), index ? "B" : "A");
    LensAxisSpec y = {label, .ticks = LENS_TICKS_WHOLE, .extent = {0, MAX(n_lanes, 1)}};
    LensPanel *panel =
        lens_figure_add_panel(plot->figure, x, lens_figure_add_axis(plot->figure, &y), 6);
    if (shown->length_ms > 0)
        lens_shares_add_stack(plot->figure, panel, shares, plot->series, 0, 1);
    double *ends = lens_figure_alloc(plot->figure, side->runs->len);
    for (guint i = 0; i < side->runs->len; i++)
        ends[i] = g_array_index(side->runs, LensComparedRun, i).length_ms;
    lens_panel_add_rules(panel, plot->end, &(LensRules){ends, side->runs->len});
}

static void add_causes(Plot *plot) {
    const double *causes_ms = plot->sides->causes_ms;
    LensLoss ranked[LENS_N_LOSSES];
    lens_losses_rank(causes_ms, ranked);
    LensAxis *y = lens_figure_add_axis(plot->figure, &(LensAxisSpec){.scale = LENS_SCALE_ROWS});
    g_autoptr(GPtrArray) strings = lens_strings_new();
    guint n = 0;
    for (;
         n < LENS_N_LOSSES && fabs(causes_ms[ranked[n]]) > WORTH_A_BAR * fabs(causes_ms[ranked[0]]);
         n++) {
        double ms = causes_ms[ranked[n]];
        lens_axis_add_row(
            y, &(LensRow){lens_loss_label(ranked[n]), lens_say(strings, "%s%s", ms > 0 ? "+" : "−",
                                                               lens_say_ms(strings, fabs(ms)))});
    }
    LensAxisSpec x = {_("What each cause adds to B's makespan"), "ms", .from_zero = TRUE};
    LensPanel *panel = lens_figure_add_panel(plot->figure, lens_figure_add_axis(plot->figure, &x),
                                             y, MAX(n * 0.9, 1.5));
    const LensSeries *series = lens_figure_add_series(
        plot->figure, &(LensSeriesSpec){_("Cause"), .glyph = LENS_GLYPH_FILL,
                                        .color = LENS_COLOR_GREY, .unlisted = TRUE});
    double *left = lens_figure_alloc(plot->figure, n), *right = lens_figure_alloc(plot->figure, n);
    double *top = lens_figure_alloc(plot->figure, n), *bottom = lens_figure_alloc(plot->figure, n);
    for (guint i = 0; i < n; i++) {
        left[i] = fmin(0, causes_ms[ranked[i]]);
        right[i] = fmax(0, causes_ms[ranked[i]]);
        top[i] = i + 0.15;
        bottom[i] = i + 0.85;
    }
    lens_panel_add_boxes(panel, series, &(LensBoxes){left, right, top, bottom, n});
}

LensFigure *lens_sides_figure_new(const LensSides *sides) {
    const LensSide *a = &sides->sides[0], *b = &sides->sides[1];
    g_autofree char *title = g_strdup_printf(_("%s (A) against %s (B)"), a->name, b->name);
    /* A title is copied into a PDF's metadata, which is no place for a folder's name. */
    gboolean has_folder = strchr(a->name, '/') || strchr(b->name, '/');
    Plot plot = {sides, lens_figure_new(has_folder ? _("Run A against run B") : title)};
    if (has_folder)
        lens_figure_add_note(plot.figure, title);
    lens_figure_set_aspect(plot.figure, 1.3);
    for (guint side = 0; side < 2; side++)
        lens_reserve_state_colors(plot.figure, sides->sides[side].middle[0]->run->trace);
    add_series(&plot);
    LensAxisSpec time = {
        sides->has_tasks ? _("Time from the first task") : _("Time from the start"), "ms",
        .range_name = "x-range", .extent = {0, 1.01 * fmax(a->lengths.most, b->lengths.most)}};
    LensAxis *x = lens_figure_add_axis(plot.figure, &time);
    g_autoptr(GArray) lanes_a = lens_main_lanes_new(a->middle[0]->run->trace);
    g_autoptr(GArray) lanes_b = lens_main_lanes_new(b->middle[0]->run->trace);
    add_side(&plot, x, 0, lanes_a, MAX(lanes_a->len, lanes_b->len));
    add_side(&plot, x, 1, lanes_b, MAX(lanes_a->len, lanes_b->len));
    gboolean has_causes = FALSE;
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++)
        has_causes |= sides->causes_ms[loss] != 0;
    if (sides->has_tasks && has_causes)
        add_causes(&plot);
    return plot.figure;
}
