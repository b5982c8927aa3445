#include "figures/overview.h"

#include "base/columns.h"
#include "base/pyramid.h"
#include "base/totals.h"
#include "figures/state-series.h"
#include "widgets/plot/marks.h"

#define N_COLUMNS 1024
#define MAX_NAMED 8
/* Groups after the named ones. */
enum {
    GROUP_OTHER = MAX_NAMED,
    GROUP_NOT_BUSY,
    N_GROUPS
};

/* The outermost level of the workers' lanes, or of all lanes if there are no workers. */
static GPtrArray *levels_new(const LensTrace *trace) {
    GPtrArray *levels = g_ptr_array_new();
    guint n = trace->workers->len > 0 ? trace->workers->len : trace->lanes->len;
    for (guint i = 0; i < n; i++) {
        guint32 lane = trace->workers->len > 0 ? lens_trace_worker(trace, i)->lane : i;
        if (lane != LENS_NONE && lens_trace_lane(trace, lane)->n_levels > 0)
            g_ptr_array_add(levels, lens_trace_lane(trace, lane)->levels);
    }
    return levels;
}

/* Gives the busy states with the most time a group each, and returns their number. */
static guint group_states(const LensTrace *trace, const GPtrArray *levels, guint16 *group_of,
                          guint32 named[MAX_NAMED]) {
    g_autofree LensTotal *totals = g_new0(LensTotal, trace->states->len);
    for (guint i = 0; i < levels->len; i++)
        lens_intervals_sum(g_ptr_array_index(levels, i), trace->span, NULL, totals);
    for (guint i = 0; i < trace->states->len; i++) {
        LensStateClass class = lens_trace_state(trace, i)->class;
        gboolean busy =
            trace->workers->len > 0 ? class == LENS_CLASS_TASK : class != LENS_CLASS_IDLE;
        group_of[i] = busy ? GROUP_OTHER : GROUP_NOT_BUSY;
    }
    for (guint n = 0; n < MAX_NAMED; n++) {
        double most = 0;
        for (guint i = 0; i < trace->states->len; i++) {
            if (group_of[i] == GROUP_OTHER && totals[i].total > most) {
                most = totals[i].total;
                named[n] = i;
            }
        }
        if (most == 0)
            return n;
        group_of[named[n]] = n;
    }
    return MAX_NAMED;
}

static void add_shares(const GPtrArray *levels, const LensGrid *grid, const guint16 *group_of,
                       double *const *shares) {
    g_autoptr(LensLaneColumns) columns = lens_lane_columns_new(grid);
    for (guint i = 0; i < levels->len; i++) {
        lens_lane_columns_sample(columns, g_ptr_array_index(levels, i), group_of, N_GROUPS);
        for (guint s = 0; s < columns->n_stretches; s++) {
            const LensStretch *stretch = &columns->stretches[s];
            for (guint p = 0; p < stretch->n_parts; p++) {
                const LensPortion *part = &columns->parts[stretch->first_part + p];
                double share = part->share / (double)levels->len;
                for (int c = 0; c < stretch->n_columns; c++)
                    shares[part->group][stretch->column + c] += share;
            }
        }
    }
}

LensFigure *lens_overview_new(const LensTrace *trace) {
    LensFigure *figure = lens_figure_new(_("Overview"));
    lens_figure_set_bare(figure);
    lens_reserve_state_colors(figure, trace);
    LensSpan span = {lens_trace_to_unit(trace, trace->span.start),
                     lens_trace_to_unit(trace, trace->span.end)};
    LensAxisSpec x = {.label = _("Time"),
                      .unit = lens_trace_unit_name(trace),
                      .range_name = "x-range",
                      .extent = span};
    LensAxisSpec y = {.label = _("Busy"), .from_zero = TRUE};
    LensPanel *panel = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &x),
                                             lens_figure_add_axis(figure, &y), 1);
    g_autoptr(GPtrArray) levels = levels_new(trace);
    if (levels->len == 0 || span.to <= span.from)
        return figure;
    lens_pyramids_prepare(levels);
    g_autofree guint16 *group_of = g_new(guint16, trace->states->len);
    guint32 named[MAX_NAMED];
    guint n_named = group_states(trace, levels, group_of, named);

    double *shares[N_GROUPS], *edges = lens_figure_alloc(figure, N_COLUMNS + 1);
    for (guint i = 0; i < N_GROUPS; i++)
        shares[i] = lens_figure_alloc(figure, N_COLUMNS);
    for (guint i = 0; i <= N_COLUMNS; i++)
        edges[i] = span.from + (span.to - span.from) * i / N_COLUMNS;
    LensGrid grid = lens_grid_make((double)trace->span.start, (double)trace->span.end, N_COLUMNS);
    add_shares(levels, &grid, group_of, shares);

    const LensSeries *series[MAX_NAMED + 1];
    LensSeriesSpec other = {.name = _("Other"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREY};
    for (guint i = 0; i <= n_named; i++) {
        LensSeriesSpec spec = i < n_named ? lens_state_series_spec(trace, named[i]) : other;
        series[i] = lens_figure_add_series(figure, &spec);
    }
    shares[n_named] = shares[GROUP_OTHER];
    lens_panel_add_stack(panel, &(LensStack){.edges = edges,
                                             .n_cells = N_COLUMNS,
                                             .n_parts = n_named + 1,
                                             .series = series,
                                             .values = (const double *const *)shares});
    return figure;
}
