/* The messages analysis: what each MPI rank sent to each other. */
#include "analysis/message-stats.h"
#include "figures/registry.h"
#include "widgets/plot/marks.h"

/* In the order of the choices of --cells. */
typedef enum {
    CELLS_BYTES,
    CELLS_COUNT,
    CELLS_LATENCY,
} Cells;

static LensTable *add_pair_table(LensResult *result, const GArray *pairs) {
    LensTable *table = lens_result_add_table(result, "pairs", _("Pairs of ranks"));
    lens_table_add_int_column(table, "source", _("From rank"));
    lens_table_add_int_column(table, "destination", _("To rank"));
    lens_table_add_int_column(table, "count", _("Messages"));
    lens_table_add_real_column(table, "bytes", _("Bytes"), 0);
    lens_table_add_real_column(table, "mean_latency_ms", _("Mean latency (ms)"), 6);
    lens_table_add_real_column(table, "median_latency_ms", _("Median (ms)"), 6);
    lens_table_add_real_column(table, "p95_latency_ms", _("95th percentile (ms)"), 6);
    lens_table_add_real_column(table, "min_latency_ms", _("Shortest (ms)"), 6);
    lens_table_add_real_column(table, "max_latency_ms", _("Longest (ms)"), 6);
    lens_table_add_int_column(table, "negative_latencies", _("Negative"));
    for (guint i = 0; i < pairs->len; i++) {
        const LensRankPair *pair = &g_array_index(pairs, LensRankPair, i);
        lens_table_add_int(table, pair->source);
        lens_table_add_int(table, pair->destination);
        lens_table_add_int(table, pair->count);
        lens_table_add_real(table, pair->bytes);
        lens_table_add_real(table, pair->mean_ms);
        lens_table_add_real(table, pair->median_ms);
        lens_table_add_real(table, pair->p95_ms);
        lens_table_add_real(table, pair->min_ms);
        lens_table_add_real(table, pair->max_ms);
        lens_table_add_int(table, pair->n_early);
    }
    return table;
}

static char *size_dup(double bytes) {
    return g_format_size_full((guint64)MIN(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);
}

static void add_summary(LensResult *result, const GArray *pairs) {
    double count = 0, bytes = 0, total_ms = 0, longest_ms = NAN, n_early = 0, earliest_ms = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const LensRankPair *pair = &g_array_index(pairs, LensRankPair, i);
        count += (double)pair->count;
        bytes += pair->bytes;
        total_ms += pair->mean_ms * (double)pair->count;
        longest_ms = fmax(longest_ms, pair->max_ms);
        n_early += (double)pair->n_early;
        earliest_ms = MIN(earliest_ms, pair->min_ms);
    }
    g_autofree char *size = size_dup(bytes);
    lens_result_add_fact(result, "messages", _("Messages"), count, "%.0f", count);
    lens_result_add_fact(result, "message_bytes", _("Sent"), bytes, "%s", size);
    lens_result_add_duration(result, "mean_latency_ms", _("Mean latency"),
                             count > 0 ? total_ms / count : NAN);
    lens_result_add_duration(result, "max_latency_ms", _("Longest latency"), longest_ms);
    if (n_early > 0) {
        g_autofree char *skew = lens_duration_dup(-earliest_ms);
        lens_result_add_finding(result, "clock-skew", NULL,
                                _("The ranks' clocks disagree by at least %s: %.0f of the %.0f "
                                  "messages seem to arrive before they are sent. Latencies are no "
                                  "more exact than that."),
                                skew, n_early, count);
    }
}

static double cell_value(const LensRankPair *pair, Cells cells) {
    return cells == CELLS_BYTES   ? pair->bytes
           : cells == CELLS_COUNT ? (double)pair->count
                                  : pair->mean_ms;
}

static char *cell_text_dup(double value, Cells cells) {
    return cells == CELLS_BYTES   ? size_dup(value)
           : cells == CELLS_COUNT ? g_strdup_printf("%.0f", value)
                                  : lens_duration_dup(value);
}

static void add_cells(LensFigure *figure, LensPanel *panel, const GArray *pairs, Cells cells,
                      LensTable *details) {
    gsize n = pairs->len;
    double *x0 = lens_figure_alloc(figure, 5 * n);
    double *x1 = x0 + n, *y0 = x1 + n, *y1 = y0 + n, *shade = y1 + n, most = 0;
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < n; i++) {
        const LensRankPair *pair = &g_array_index(pairs, LensRankPair, i);
        x0[i] = pair->source - 0.5;
        x1[i] = pair->source + 0.5;
        y0[i] = pair->destination - 0.5;
        y1[i] = pair->destination + 0.5;
        shade[i] = cell_value(pair, cells);
        most = MAX(most, shade[i]);
        g_ptr_array_add(labels, cell_text_dup(shade[i], cells));
    }
    /* A pair that sent anything must differ from one that did not. */
    for (gsize i = 0; i < n; i++)
        shade[i] = 0.1 + 0.9 * (most > 0 ? MAX(shade[i], 0) / most : 0);

    const char *names[] = {_("Bytes sent"), _("Messages"), _("Mean latency")};
    g_autofree char *most_text = cell_text_dup(most, cells);
    g_autofree char *note = g_strdup_printf(_("(full colour: %s)"), most_text);
    LensSeriesSpec spec = {names[cells], note, LENS_GLYPH_FILL, LENS_COLOR_BLUE};
    LensBoxes boxes = {x0, x1, y0, y1, n, shade, (const char *const *)labels->pdata, details};
    lens_panel_add_boxes(panel, lens_figure_add_series(figure, &spec), &boxes);
}

static LensFigure *matrix_new(const LensRun *run, const GArray *pairs, Cells cells,
                              LensTable *details) {
    g_autofree char *title = g_strdup_printf(_("MPI messages in %s"), run->name);
    LensFigure *figure = lens_figure_new(title);
    lens_figure_set_aspect(figure, 1.15);
    LensSpan ranks = {-0.5, run->trace->n_ranks - 0.5};
    LensAxisSpec x = {_("Sending rank"), .ticks = LENS_TICKS_WHOLE, .range_name = "senders",
                      .extent = ranks};
    LensAxisSpec y = {_("Receiving rank"), .ticks = LENS_TICKS_WHOLE, .range_name = "y-range",
                      .extent = ranks};
    LensAxis *x_axis = lens_figure_add_axis(figure, &x);
    LensPanel *panel = lens_figure_add_panel(figure, x_axis, lens_figure_add_axis(figure, &y), 1);
    if (pairs->len > 0)
        add_cells(figure, panel, pairs, cells, details);
    else
        lens_panel_add_message(panel, LENS_NONE, _("No MPI messages"));
    return figure;
}

static gboolean compute_messages(const LensRequest *request, LensResult *result, GError **error) {
    const LensRun *run = lens_request_get_run(request, 0);
    LensTimeRange range;
    if (!lens_request_get_time_range(request, run->trace, &range, error))
        return FALSE;
    g_autoptr(GArray) pairs = lens_rank_pairs_new(run->trace, range);
    if (pairs->len == 0)
        lens_problems_add(result->problems, 0,
                          lens_request_has_time_range(request)
                              ? _("No MPI message is sent in this range.")
                              : _("This trace has no MPI messages. They need the raw files of both "
                                  "ranks, or a Paje file made from them."));

    LensTable *table = add_pair_table(result, pairs);
    if (request->want & LENS_WANT_SUMMARY)
        add_summary(result, pairs);
    if (request->want & LENS_WANT_FIGURE)
        result->figure =
            matrix_new(run, pairs, (Cells)lens_params_get_choice(request->params, "cells"), table);
    return TRUE;
}

static const LensChoice cell_choices[] = {
    {"bytes", N_("Bytes")}, {"count", N_("Messages")}, {"latency", N_("Mean latency")}, {0}};

static const LensParam message_params[] = {
    {"cells", 0, LENS_PARAM_CHOICE, N_("Show"), N_("What the cells of the matrix show"),
     "bytes|count|latency", "bytes", cell_choices},
    {"senders", 0, LENS_PARAM_SPAN, NULL, N_("Sending ranks that the matrix shows"), "A:B"},
    {0},
};

const LensAnalysis lens_analysis_messages = {
    .name = "messages",
    .page = "tasks",
    .title = N_("Messages"),
    .summary = N_("Count the MPI messages, bytes and latencies between each pair of ranks"),
    .inputs = "INPUT",
    .example = "mpi -o matrix.pdf",
    .missing = N_("Open the raw traces of a StarPU-MPI run, one prof_file_* for each rank, or "
                  "their folder."),
    .needs = LENS_DATA_WORKERS,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .params = message_params,
    .compute = compute_messages,
};
