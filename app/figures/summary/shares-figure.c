#include "figures/summary/shares-figure.h"

#include "figures/lane-filter.h"
#include "figures/state-series.h"
#include "figures/summary/phrases.h"
#include "widgets/plot/marks.h"

#define BAR_MARGIN 0.12

/* More rows than the first are merged into about as many bars as the second. */
#define MAX_ROWS 48
#define MERGED_BARS 32

void lens_shares_add_stack(LensFigure *figure, LensPanel *panel, const LensShares *shares,
                           const LensSeries *const *series, double from, double x_per_ms) {
    double *edges = lens_figure_alloc(figure, shares->n_cells + 1);
    for (guint32 i = 0; i <= shares->n_cells; i++)
        edges[i] = from + lens_shares_span_ms(shares) * x_per_ms * i / shares->n_cells;
    g_autofree const LensSeries **shown = g_new(const LensSeries *, shares->n_parts);
    g_autofree const double **values = g_new(const double *, shares->n_parts);
    guint n = 0;
    for (guint32 part = 0; part < shares->n_parts; part++) {
        if (!series[part])
            continue;
        shown[n] = series[part];
        values[n++] = memcpy(lens_figure_alloc(figure, shares->n_cells),
                             lens_shares_cells(shares, part), shares->n_cells * sizeof(double));
    }
    if (n)
        lens_panel_add_stack(panel, &(LensStack){edges, shares->n_cells, n, shown, values});
}

typedef struct {
    const char *label;
    const double *part_ms;
    double whole_ms;
    gint64
        family; /* bars of different ranks, or kinds of worker, are merged only if they must be */
} Bar;

typedef enum {
    BARS_TOTAL,
    BARS_OF_LANES,
    BARS_MERGED,
} BarKind;

static LensTable *details_new(gboolean leads_to_lane) {
    LensTable *details = lens_table_new("shares", _("Shares"));
    lens_table_add_text_column(details, "lane", _("Lane"));
    lens_table_add_text_column(details, "part", _("Part"));
    lens_table_add_real_column(details, "time_ms", _("Time (ms)"), 3);
    lens_table_add_real_column(details, "percent", _("Share (%)"), 1);
    if (leads_to_lane)
        lens_table_set_jump(details, lens_jump_set(lens_jump_new("timeline"), "lanes", "{lane}"));
    return details;
}

static void add_bars(LensFigure *figure, LensPanel *panel, const LensSharesFigure *content,
                     const LensSeries *const *series, const GArray *bars, BarKind kind) {
    double *top = lens_figure_alloc(figure, bars->len),
           *bottom = lens_figure_alloc(figure, bars->len);
    const double *left = lens_figure_alloc(figure, bars->len);
    for (guint32 part = 0; part < content->shares->n_parts; part++) {
        if (!series[part])
            continue;
        g_autoptr(LensTable) details = details_new(kind == BARS_OF_LANES);
        double *right = lens_figure_alloc(figure, bars->len);
        for (guint i = 0; i < bars->len; i++) {
            const Bar *bar = &g_array_index(bars, Bar, i);
            double percent = 100 * bar->part_ms[part] / bar->whole_ms;
            right[i] = left[i] + percent;
            top[i] = i + BAR_MARGIN;
            bottom[i] = i + 1 - BAR_MARGIN;
            lens_table_add_text(details, bar->label);
            lens_table_add_text(details, content->parts[part].name);
            lens_table_add_real(details, bar->part_ms[part]);
            lens_table_add_real(details, percent);
        }
        /* A box is a pixel wide at least, so one for no time must be a gap. */
        double *shown = lens_figure_alloc(figure, bars->len);
        for (guint i = 0; i < bars->len; i++)
            shown[i] = right[i] - left[i] > 0.02 ? right[i] : NAN;
        lens_panel_add_boxes(panel, series[part],
                             &(LensBoxes){left, shown, top, bottom, bars->len, .details = details});
        left = right;
    }
}

static void add_bar_panel(LensFigure *figure, LensAxis *x, const LensSharesFigure *content,
                          const LensSeries *const *series, const GArray *bars, BarKind kind) {
    LensAxis *y = lens_figure_add_axis(figure, &(LensAxisSpec){.scale = LENS_SCALE_ROWS});
    for (guint i = 0; i < bars->len; i++)
        lens_axis_add_row(y, &(LensRow){g_array_index(bars, Bar, i).label});
    double weight = kind == BARS_TOTAL ? 1.6 : CLAMP(bars->len * 0.8, 1, 16);
    add_bars(figure, lens_figure_add_panel(figure, x, y, weight), content, series, bars, kind);
}

static GArray *row_bars_new(const LensSharesFigure *content, const LensParams *params) {
    const LensShares *shares = content->shares;
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(params);
    for (guint32 row = 0; row < shares->n_rows; row++) {
        const LensLane *lane =
            lens_trace_lane(content->trace, g_array_index(content->lanes, guint32, row));
        const LensContainer *container = lens_trace_container(content->trace, lane->container);
        guint32 kind = container->worker == LENS_NONE
                           ? 0
                           : lens_trace_worker(content->trace, container->worker)->kind;
        Bar bar = {lens_trace_name(content->trace, container->name),
                   &shares->row_ms[(gsize)row * shares->n_parts], lens_shares_span_ms(shares),
                   (gint64)container->rank << 32 | kind};
        if (lens_lane_filter_keeps(filter, bar.label))
            g_array_append_val(bars, bar);
    }
    return bars;
}

static void merge_bars(LensFigure *figure, GArray *bars, guint32 n_parts, GPtrArray *strings) {
    Bar *all = &g_array_index(bars, Bar, 0);
    guint n_families = 1, n = 0, size = (bars->len + MERGED_BARS - 1) / MERGED_BARS;
    for (guint i = 1; i < bars->len; i++)
        n_families += all[i].family != all[i - 1].family;
    for (guint first = 0, end; first < bars->len; first = end) {
        double *part_ms = lens_figure_alloc(figure, n_parts);
        Bar merged = {all[first].label, part_ms};
        for (end = first; end < MIN(first + size, bars->len) &&
                          (n_families > MERGED_BARS || all[end].family == all[first].family);
             end++) {
            merged.whole_ms += all[end].whole_ms;
            for (guint32 part = 0; part < n_parts; part++)
                part_ms[part] += all[end].part_ms[part];
        }
        if (end - first > 1)
            merged.label = lens_say(strings, "%s – %s", merged.label, all[end - 1].label);
        all[n++] = merged;
    }
    g_array_set_size(bars, n);
}

static LensSpan to_span(const LensTrace *trace, LensTimeRange range) {
    return (LensSpan){lens_trace_to_unit(trace, range.start), lens_trace_to_unit(trace, range.end)};
}

LensFigure *lens_shares_figure_new(const LensSharesFigure *content, const LensParams *params) {
    const LensShares *shares = content->shares;
    LensFigure *figure = lens_figure_new(content->title);
    lens_reserve_state_colors(figure, content->trace);
    Bar total = {content->all_rows, shares->total_ms, lens_shares_span_ms(shares) * shares->n_rows};
    g_autofree const LensSeries **series = g_new0(const LensSeries *, shares->n_parts);
    for (guint32 part = 0; part < shares->n_parts; part++) {
        if (!(shares->total_ms[part] > 0))
            continue;
        LensSeriesSpec spec = content->parts[part];
        g_autofree char *note =
            g_strdup_printf("%.1f %%", 100 * shares->total_ms[part] / total.whole_ms);
        spec.note = note;
        series[part] = lens_figure_add_series(figure, &spec);
    }

    LensAxis *percent = lens_figure_add_axis(
        figure, &(LensAxisSpec){_("Share of the time"), "%", .extent = {0, 100}});
    g_autoptr(GArray) totals = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(Bar)), total);
    add_bar_panel(figure, percent, content, series, totals, BARS_TOTAL);
    g_autoptr(GArray) bars = row_bars_new(content, params);
    g_autoptr(GPtrArray) strings = lens_strings_new();
    BarKind kind = bars->len > MAX_ROWS ? BARS_MERGED : BARS_OF_LANES;
    if (kind == BARS_MERGED)
        merge_bars(figure, bars, shares->n_parts, strings);
    if (bars->len > 0 && shares->n_rows > 1)
        add_bar_panel(figure, percent, content, series, bars, kind);
    lens_figure_set_aspect(figure, bars->len > 10 ? 1.15 : 1.5);

    LensAxisSpec time = {_("Time"), lens_trace_unit_name(content->trace), .range_name = "x-range",
                         .extent = to_span(content->trace, content->extent),
                         .initial = to_span(content->trace, shares->span)};
    LensAxisSpec count = {content->rows, .ticks = LENS_TICKS_WHOLE,
                          .extent = {0, MAX(shares->n_rows, 1)}};
    LensPanel *panel = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &time),
                                             lens_figure_add_axis(figure, &count), 8);
    if (total.whole_ms > 0)
        lens_shares_add_stack(figure, panel, shares, series, time.initial.from,
                              1 / content->trace->unit_ms);
    else
        lens_panel_add_message(panel, LENS_NONE, _("no data"));
    return figure;
}
