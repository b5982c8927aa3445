/* The figure of the Tasks tab. */
#include "base/sorted.h"
#include "figures/grouping-param.h"
#include "figures/lane-filter.h"
#include "figures/state-series.h"
#include "figures/tasks/tasks.h"
#include "widgets/plot/marks.h"

#define MAX_ROWS 200
#define N_BINS 120

/* Where things stand in a row, whose top is 0 and whose bottom is 1. */
#define BASELINE 0.70
#define TALLEST 0.60
#define SHORTEST 0.05 /* so that one task among a million stays visible */
#define SUMMARY 0.84

typedef struct {
    const LensTrace *trace;
    LensFigure *figure;
    LensPanel *panel;
    gboolean logarithmic;
    LensSpan binned;
    double least_ms; /* where a task with no length is drawn */
} Plot;

static int compare_totals(gconstpointer a, gconstpointer b) {
    double x = (*(const LensTypeStats *const *)a)->total_ms;
    double y = (*(const LensTypeStats *const *)b)->total_ms;
    return (x < y) - (x > y);
}

static int compare_names(gconstpointer a, gconstpointer b, gpointer trace) {
    const LensTypeStats *x = *(const LensTypeStats *const *)a,
                        *y = *(const LensTypeStats *const *)b;
    int order =
        lens_natural_compare(lens_trace_name(trace, x->name), lens_trace_name(trace, y->name));
    return order != 0 ? order : (x > y) - (x < y);
}

static char *label_dup(const LensTrace *trace, const LensTypeStats *type, gboolean by_rank) {
    const char *name = lens_trace_name(trace, type->name);
    if (!*type->group)
        return g_strdup(name);
    /* Translators: a task's name, then a rank or a worker. */
    return g_strdup_printf(by_rank ? _("%s on rank %s") : _("%s on %s"), name, type->group);
}

/* The types that --lanes keeps, those of one name together. `n_dropped` is how many more it
 * keeps than there is room for. */
static GPtrArray *choose_rows(const LensTrace *trace, const LensTaskStats *stats,
                              const LensParams *params, guint *n_dropped) {
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(params);
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < stats->types->len; i++) {
        LensTypeStats *type = &g_array_index(stats->types, LensTypeStats, i);
        if (lens_lane_filter_keeps(filter, lens_trace_name(trace, type->name)) ||
            (*type->group && lens_lane_filter_keeps(filter, type->group)))
            g_ptr_array_add(rows, type);
    }
    *n_dropped = MAX(rows->len, MAX_ROWS) - MAX_ROWS;
    g_ptr_array_sort(rows, compare_totals);
    g_ptr_array_set_size(rows, (gint)(rows->len - *n_dropped));
    g_ptr_array_sort_with_data(rows, compare_names, (gpointer)trace);
    return rows;
}

/* Chooses the scale, and returns all there is to see on it. */
static LensSpan settle_scale(Plot *plot, const GPtrArray *rows, const LensParams *params) {
    LensSpan all = {INFINITY, 0};
    for (guint i = 0; i < rows->len; i++) {
        const LensTypeStats *type = g_ptr_array_index(rows, i);
        gsize first = lens_sorted_count_below(type->durations_ms, type->count, G_MINDOUBLE);
        if (first < type->count)
            all = (LensSpan){MIN(all.from, type->durations_ms[first]),
                             MAX(all.to, type->durations_ms[type->count - 1])};
    }
    if (all.to == 0)
        all = (LensSpan){1, 1};
    const char *scale = lens_params_get(params, "scale");
    plot->logarithmic = g_ascii_strcasecmp(scale, "log") == 0 ||
                        (g_ascii_strcasecmp(scale, "auto") == 0 && all.to > 20 * all.from);
    plot->least_ms = plot->logarithmic ? all.from : 0;
    all = plot->logarithmic ? (LensSpan){all.from / 1.25, all.to * 1.25}
                            : (LensSpan){0, all.to * 1.04};

    LensSpan zoom = lens_params_get_span(params, "duration-range");
    zoom = (LensSpan){MAX(zoom.from, all.from), MIN(zoom.to, all.to)};
    plot->binned = zoom.from < zoom.to ? zoom : all;
    return all;
}

static double bin_edge(const Plot *plot, guint bin) {
    double share = (double)bin / N_BINS;
    LensSpan span = plot->binned;
    return plot->logarithmic ? span.from * pow(span.to / span.from, share)
                             : span.from + (span.to - span.from) * share;
}

/* How many of the type's tasks are drawn left of `ms`. */
static gsize count_below(const Plot *plot, const LensTypeStats *type, double ms) {
    return ms > plot->least_ms ? lens_sorted_count_below(type->durations_ms, type->count, ms) : 0;
}

static LensTable *bins_table_new(const LensTrace *trace) {
    LensTable *bins = lens_table_new("bins", _("Bins"));
    lens_table_add_text_column(bins, "task", _("Task"));
    lens_table_add_int_column(bins, "count", _("Count"));
    lens_table_add_real_column(bins, "min_ms", _("Shortest (ms)"), 6);
    lens_table_add_real_column(bins, "max_ms", _("Longest (ms)"), 6);
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", "{task}");
    lens_jump_set(jump, "durations", trace->unit_ms == 1 ? "{min_ms}:{max_ms}" : NULL);
    lens_table_set_jump(bins, jump);
    return bins;
}

static void add_histogram(const Plot *plot, const LensSeries *series, const LensTypeStats *type,
                          guint row) {
    double *x0 = lens_figure_alloc(plot->figure, 4 * N_BINS);
    double *x1 = x0 + N_BINS, *y0 = x1 + N_BINS, *y1 = y0 + N_BINS;
    g_autoptr(LensTable) bins = bins_table_new(plot->trace);
    gsize n = 0, most = 1, first = count_below(plot, type, bin_edge(plot, 0));
    for (guint bin = 0; bin < N_BINS; bin++) {
        gsize end = count_below(plot, type, bin_edge(plot, bin + 1));
        if (end <= first)
            continue;
        x0[n] = bin_edge(plot, bin);
        x1[n] = bin_edge(plot, bin + 1);
        y0[n++] = (double)(end - first);
        most = MAX(most, end - first);
        lens_table_add_text(bins, lens_trace_name(plot->trace, type->name));
        lens_table_add_int(bins, (gint64)(end - first));
        lens_table_add_real(bins, type->durations_ms[first]);
        lens_table_add_real(bins, type->durations_ms[end - 1]);
        first = end;
    }
    for (gsize i = 0; i < n; i++) {
        y0[i] = row + BASELINE - MAX(TALLEST * y0[i] / (double)most, SHORTEST);
        y1[i] = row + BASELINE;
    }
    lens_panel_add_boxes(plot->panel, series, &(LensBoxes){x0, x1, y0, y1, n, .details = bins});
}

static double *quantiles_of(const Plot *plot, const GPtrArray *rows, double q) {
    double *values = lens_figure_alloc(plot->figure, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = MAX(lens_type_stats_quantile(g_ptr_array_index(rows, i), q), plot->least_ms);
    return values;
}

static double *heights_of(const Plot *plot, const GPtrArray *rows, double height) {
    double *values = lens_figure_alloc(plot->figure, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = i + height;
    return values;
}

static LensTable *quantiles_table_new(const Plot *plot, const GPtrArray *rows) {
    static const double shares[] = {0.25, 0.5, 0.75, 0.95};
    LensTable *table = lens_table_new("quantiles", _("Quantiles"));
    lens_table_add_text_column(table, "task", _("Task"));
    lens_table_add_real_column(table, "q1_ms", _("Lower quartile (ms)"), 6);
    lens_table_add_real_column(table, "median_ms", _("Median (ms)"), 6);
    lens_table_add_real_column(table, "q3_ms", _("Upper quartile (ms)"), 6);
    lens_table_add_real_column(table, "p95_ms", _("95th percentile (ms)"), 6);
    for (guint i = 0; i < rows->len; i++) {
        const LensTypeStats *type = g_ptr_array_index(rows, i);
        lens_table_add_text(table, lens_trace_name(plot->trace, type->name));
        for (gsize k = 0; k < G_N_ELEMENTS(shares); k++)
            lens_table_add_real(table, lens_type_stats_quantile(type, shares[k]));
    }
    return table;
}

static void add_quantiles(const Plot *plot, const GPtrArray *rows) {
    g_autoptr(LensTable) details = quantiles_table_new(plot, rows);
    LensSeriesSpec half = {_("Middle half"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREY};
    LensBoxes boxes = {quantiles_of(plot, rows, 0.25),
                       quantiles_of(plot, rows, 0.75),
                       heights_of(plot, rows, SUMMARY - 0.05),
                       heights_of(plot, rows, SUMMARY + 0.05),
                       rows->len,
                       .details = details};
    lens_panel_add_boxes(plot->panel, lens_figure_add_series(plot->figure, &half), &boxes);

    const LensSeriesSpec marks[] = {
        {_("95th percentile"), .glyph = LENS_GLYPH_MARKER, .color = LENS_COLOR_RED},
        {_("Median"), .glyph = LENS_GLYPH_MARKER, .color = LENS_COLOR_INK},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        LensPoints points = {quantiles_of(plot, rows, i == 0 ? 0.95 : 0.5),
                             heights_of(plot, rows, SUMMARY), .n = rows->len, .details = details};
        lens_panel_add_scatter(plot->panel, lens_figure_add_series(plot->figure, &marks[i]),
                               &points);
    }
}

/* They lead the eye from a row's label to a narrow histogram far from it. */
static void add_baselines(const Plot *plot, const GPtrArray *rows) {
    LensSeriesSpec spec = {_("Baseline"), .color = LENS_COLOR_FAINT, .unlisted = TRUE};
    LensRules rules = {heights_of(plot, rows, BASELINE), rows->len, .horizontal = TRUE};
    lens_panel_add_rules(plot->panel, lens_figure_add_series(plot->figure, &spec), &rules);
}

static void add_rows(const Plot *plot, LensAxis *axis, const GPtrArray *rows, gboolean by_rank) {
    const LensSeries *series = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const LensTypeStats *type = g_ptr_array_index(rows, i);
        const char *name = lens_trace_name(plot->trace, type->name);
        if (i == 0 || type->name != ((const LensTypeStats *)rows->pdata[i - 1])->name) {
            LensSeriesSpec spec = lens_class_series_spec(name, LENS_CLASS_TASK);
            series = lens_figure_add_series(plot->figure, &spec);
        }
        g_autofree char *label = label_dup(plot->trace, type, by_rank);
        g_autofree char *note =
            g_strdup_printf(ngettext("%zu task", "%zu tasks", type->count), type->count);
        LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", name);
        LensRow row = {label, note, .jump = lens_jump_set(jump, "durations", NULL)};
        add_histogram(plot, series, type, lens_axis_add_row(axis, &row));
    }
}

LensFigure *lens_task_distribution_new(const LensRun *run, const LensTaskStats *stats,
                                       const LensParams *params, LensProblems *problems) {
    g_autofree char *title = g_strdup_printf(_("Task durations in %s"), run->name);
    Plot plot = {run->trace, lens_figure_new(title)};
    lens_reserve_state_colors(plot.figure, run->trace);
    guint n_dropped = 0;
    g_autoptr(GPtrArray) rows = choose_rows(run->trace, stats, params, &n_dropped);
    if (n_dropped > 0) {
        g_autofree char *note = g_strdup_printf(_("The %u rows with the most time, out of %u"),
                                                rows->len, rows->len + n_dropped);
        lens_figure_add_note(plot.figure, note);
    }

    LensAxisSpec x = {_("Duration"), "ms", .range_name = "duration-range",
                      .extent = settle_scale(&plot, rows, params)};
    x.scale = plot.logarithmic ? LENS_SCALE_LOG : LENS_SCALE_LINEAR;
    LensAxis *y = lens_figure_add_axis(plot.figure,
                                       &(LensAxisSpec){_("Task type"), .scale = LENS_SCALE_ROWS});
    plot.panel = lens_figure_add_panel(plot.figure, lens_figure_add_axis(plot.figure, &x), y, 1);
    if (rows->len == 0 && stats->count > 0)
        lens_problems_add(problems, 0, _("no task or group matches --lanes"));
    if (rows->len == 0) {
        lens_panel_add_message(plot.panel, LENS_NONE,
                               stats->count > 0 ? _("No task type matches the chosen lanes")
                                                : _("No task starts in this range"));
        return plot.figure;
    }
    lens_figure_set_aspect(plot.figure, CLAMP(16.0 / rows->len, 0.5, 1.6));
    add_baselines(&plot, rows);
    add_rows(&plot, y, rows, lens_params_get_by(params) == LENS_BY_RANK);
    add_quantiles(&plot, rows);
    return plot.figure;
}
