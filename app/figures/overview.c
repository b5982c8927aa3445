#include "figures/overview.h"

#include "base/columns.h"
#include "base/parallel.h"
#include "figures/level-sums.h"
#include "figures/state-series.h"
#include "widgets/plot/marks.h"

/* Each lane costs about as much as the columns, so thousands of lanes get fewer. */
#define MAX_COLUMNS 1024
#define MIN_COLUMNS 256
#define MAX_LANE_COLUMNS 1000000
/* Their number does not follow the threads, so neither does the rounding. */
#define N_BATCHES 8
#define MAX_NAMED 8
/* Groups after the named ones. */
enum {
    GROUP_OTHER = MAX_NAMED,
    GROUP_NOT_BUSY,
    N_GROUPS
};

/* The outermost level of the workers' lanes, or of all lanes if there are no workers. */
static GArray *levels_new(const LensTrace *trace) {
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(LensLevelSum));
    guint n = trace->workers->len > 0 ? trace->workers->len : trace->lanes->len;
    for (guint i = 0; i < n; i++) {
        guint32 lane = trace->workers->len > 0 ? lens_trace_worker(trace, i)->lane : i;
        if (lane != LENS_NONE && lens_trace_lane(trace, lane)->n_levels > 0)
            g_array_append_vals(levels, &(LensLevelSum){lens_trace_lane(trace, lane)->levels}, 1);
    }
    return levels;
}

/* Gives the busy states with the most time a group each, and returns their number. */
static guint group_states(const LensTrace *trace, GArray *levels, guint16 *group_of,
                          guint32 named[MAX_NAMED]) {
    g_autofree LensTotal *totals = g_new0(LensTotal, trace->states->len);
    lens_levels_sum(levels, trace->span, totals, trace->states->len);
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

typedef struct {
    LensLoop loop;
    const GArray *levels;
    const guint16 *group_of;
    LensGrid grid;
    /* By how many lanes a group grows at each column, so that a long stretch costs no more. */
    double rises[N_BATCHES][N_GROUPS][MAX_COLUMNS + 1];
} Sampling;

static void sample_batch(LensLoop *loop, guint batch) {
    Sampling *sampling = (Sampling *)loop;
    g_autoptr(LensLaneColumns) columns = lens_lane_columns_new(&sampling->grid);
    for (guint i = batch; i < sampling->levels->len; i += N_BATCHES) {
        lens_lane_columns_sample(columns,
                                 g_array_index(sampling->levels, LensLevelSum, i).intervals,
                                 sampling->group_of, N_GROUPS);
        for (guint s = 0; s < columns->n_stretches; s++) {
            const LensStretch *stretch = &columns->stretches[s];
            for (guint p = 0; p < stretch->n_parts; p++) {
                const LensPortion *part = &columns->parts[stretch->first_part + p];
                double *rises = sampling->rises[batch][part->group] + stretch->column;
                rises[0] += part->share;
                rises[stretch->n_columns] -= part->share;
            }
        }
    }
}

/* The share of all lanes that is in the group, for each column. */
static const double *find_shares(LensFigure *figure, const Sampling *sampling, guint group) {
    double *shares = lens_figure_alloc(figure, sampling->grid.n_columns), lanes = 0;
    for (int column = 0; column < sampling->grid.n_columns; column++) {
        for (guint batch = 0; batch < N_BATCHES; batch++)
            lanes += sampling->rises[batch][group][column];
        shares[column] = lanes > 1e-9 ? lanes / sampling->levels->len : 0;
    }
    return shares;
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
    g_autoptr(GArray) levels = levels_new(trace);
    if (levels->len == 0 || span.to <= span.from)
        return figure;
    g_autofree guint16 *group_of = g_new(guint16, trace->states->len);
    guint32 named[MAX_NAMED];
    guint n_named = group_states(trace, levels, group_of, named);

    int n_columns = CLAMP(MAX_LANE_COLUMNS / (int)levels->len, MIN_COLUMNS, MAX_COLUMNS);
    g_autofree Sampling *sampling = g_new0(Sampling, 1);
    sampling->loop.run = sample_batch;
    sampling->levels = levels;
    sampling->group_of = group_of;
    sampling->grid = lens_grid_make((double)trace->span.start, (double)trace->span.end, n_columns);
    lens_parallel_for(&sampling->loop, N_BATCHES);

    double *edges = lens_figure_alloc(figure, n_columns + 1);
    for (int i = 0; i <= n_columns; i++)
        edges[i] = span.from + (span.to - span.from) * i / n_columns;
    const double *shares[MAX_NAMED + 1];
    const LensSeries *series[MAX_NAMED + 1];
    LensSeriesSpec other = {.name = _("Other"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREY};
    for (guint i = 0; i <= n_named; i++) {
        LensSeriesSpec spec = i < n_named ? lens_state_series_spec(trace, named[i]) : other;
        series[i] = lens_figure_add_series(figure, &spec);
        shares[i] = find_shares(figure, sampling, i < n_named ? i : GROUP_OTHER);
    }
    lens_panel_add_stack(panel, &(LensStack){edges, n_columns, n_named + 1, series, shares});
    return figure;
}
