/* The panels that plot an amount per second: flops and bytes. */
#include "figures/timeline/panels.h"

/* Rates are averaged over cells: fine ones in the range, and coarse ones on both sides of it for
 * what a zoom shows before the next result. */
#define FINE_CELLS 240
#define COARSE_CELLS 60
#define N_CELLS (FINE_CELLS + 2 * COARSE_CELLS)
#define MAX_PARTS 12

/* Amounts spread evenly over their time, as a stack of rates per second. */
typedef struct {
    double *edges;
    guint n_parts;
    const LensSeries *series[MAX_PARTS];
    double *amounts[MAX_PARTS];            /* in the cells where something starts or ends */
    double slopes[MAX_PARTS][N_CELLS + 1]; /* how the rate of the cells between them changes */
} Rates;

static Rates *rates_new(LensTimeline *timeline) {
    Rates *rates = g_new0(Rates, 1);
    LensSpan all = lens_timeline_to_span(timeline->trace, timeline->trace->span);
    LensSpan view = lens_timeline_to_span(timeline->trace, timeline->range);
    double *edges = rates->edges = lens_figure_alloc(timeline->figure, N_CELLS + 1);
    for (guint i = 0; i < COARSE_CELLS; i++) {
        double away = (double)(COARSE_CELLS - i) / COARSE_CELLS;
        edges[i] = view.from - MAX(view.from - all.from, 0) * away;
        edges[N_CELLS - i] = view.to + MAX(all.to - view.to, 0) * away;
    }
    for (guint i = 0; i <= FINE_CELLS; i++)
        edges[COARSE_CELLS + i] = MIN(view.from + (view.to - view.from) * i / FINE_CELLS, view.to);
    return rates;
}

static guint add_part(LensTimeline *timeline, Rates *rates, const LensSeries *series) {
    rates->series[rates->n_parts] = series;
    rates->amounts[rates->n_parts] = lens_figure_alloc(timeline->figure, N_CELLS);
    return rates->n_parts++;
}

static guint find_cell(const Rates *rates, double x) {
    guint low = 0;
    for (guint n = N_CELLS; n > 1; n -= n / 2)
        low += rates->edges[low + n / 2] <= x ? n / 2 : 0;
    return low;
}

static void add_amount(Rates *rates, guint part, LensSpan span, double amount) {
    guint first = find_cell(rates, span.from), last = find_cell(rates, span.to);
    if (last <= first) {
        rates->amounts[part][first] += amount;
        return;
    }
    double rate = amount / (span.to - span.from);
    rates->amounts[part][first] += rate * (rates->edges[first + 1] - span.from);
    rates->amounts[part][last] += rate * (span.to - rates->edges[last]);
    rates->slopes[part][first + 1] += rate;
    rates->slopes[part][last] -= rate;
}

static void draw_rates(LensTimeline *timeline, Rates *rates, LensAxisSpec y, double weight) {
    double units_per_second = 1000 / timeline->trace->unit_ms;
    for (guint part = 0; part < rates->n_parts; part++) {
        double rate = 0, *values = rates->amounts[part];
        for (guint i = 0; i < N_CELLS; i++) {
            double width = rates->edges[i + 1] - rates->edges[i];
            rate += rates->slopes[part][i];
            values[i] = width > 0 ? MAX(rate + values[i] / width, 0) * units_per_second : 0;
        }
    }
    LensStack stack = {rates->edges, N_CELLS, rates->n_parts, rates->series,
                       (const double *const *)rates->amounts};
    lens_panel_add_stack(lens_timeline_add_plot(timeline, y, weight), &stack);
}

static gboolean counts_flops(const LensTask *task) {
    return task->worker != LENS_NONE && task->flops > 0 && isfinite(task->flops);
}

gboolean lens_timeline_has_gflops(const LensTrace *trace) {
    for (guint i = 0; i < trace->tasks->len; i++) {
        if (counts_flops(lens_trace_task(trace, i)))
            return TRUE;
    }
    return FALSE;
}

guint lens_timeline_add_gflops(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    g_autofree Rates *rates = rates_new(timeline);
    guint other = LENS_NONE;
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (!counts_flops(task))
            continue;
        const LensSeries *series =
            g_hash_table_lookup(timeline->strong_series, GUINT_TO_POINTER(task->name));
        guint part = 0;
        while (part < rates->n_parts && rates->series[part] != series)
            part++;
        if (part == rates->n_parts && series && part < MAX_PARTS - 1)
            add_part(timeline, rates, series);
        else if (part == rates->n_parts && other != LENS_NONE)
            part = other;
        else if (part == rates->n_parts)
            other =
                add_part(timeline, rates,
                         lens_timeline_add_plot_series(timeline, _("Other tasks"), LENS_GLYPH_FILL,
                                                       LENS_COLOR_GREY, FALSE));
        add_amount(rates, part,
                   lens_timeline_to_span(trace, (LensTimeRange){task->start, task->end}),
                   task->flops / 1e9);
    }
    draw_rates(timeline, rates, (LensAxisSpec){.label = "GFlop/s"}, weight);
    return 1;
}

gboolean lens_timeline_has_transfers(const LensTrace *trace) {
    for (guint i = 0; i < trace->links->len; i++) {
        if (lens_trace_link(trace, i)->bytes > 0)
            return TRUE;
    }
    return FALSE;
}

guint lens_timeline_add_transfers(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    g_autofree Rates *rates = rates_new(timeline);
    guint parts[] = {LENS_NONE, LENS_NONE};
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        gboolean is_message = link->kind == LENS_LINK_MESSAGE;
        if (link->bytes <= 0)
            continue;
        if (parts[is_message] == LENS_NONE)
            parts[is_message] = add_part(
                timeline, rates,
                lens_timeline_add_plot_series(
                    timeline, is_message ? _("MPI messages") : _("Data transfers"), LENS_GLYPH_FILL,
                    is_message ? LENS_COLOR_INK : LENS_COLOR_GREY, FALSE));
        LensTimeRange times = {MIN(link->start, link->end), MAX(link->start, link->end)};
        add_amount(rates, parts[is_message], lens_timeline_to_span(trace, times),
                   (double)link->bytes / 1e6);
    }
    draw_rates(timeline, rates, (LensAxisSpec){_("Transfers"), _("MB/s")}, weight);
    return 1;
}
