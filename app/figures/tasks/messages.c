/* The messages analysis: what each rank, or each container of a Paje trace, sent to each other. */
#include "analysis/message-stats.h"
#include "figures/lane-filter.h"
#include "figures/registry.h"
#include "widgets/plot/marks.h"

/* In the order of the choices of --cells. */
typedef enum {
    CELLS_BYTES,
    CELLS_COUNT,
    CELLS_LATENCY,
} Cells;

static void add_end(LensTable *table, const LensMessages *messages, guint32 end) {
    if (messages->names)
        lens_table_add_text(table, g_ptr_array_index(messages->names, end));
    else
        lens_table_add_int(table, end);
}

static LensTable *add_pair_table(LensResult *result, const LensMessages *messages) {
    const GArray *pairs = messages->pairs;
    LensTable *table =
        lens_result_add_table(result, "pairs", messages->names ? _("Pairs") : _("Pairs of ranks"));
    if (messages->names) {
        lens_table_add_text_column(table, "source", _("Sender"));
        lens_table_add_text_column(table, "destination", _("Receiver"));
    } else {
        lens_table_add_int_column(table, "source", _("From rank"));
        lens_table_add_int_column(table, "destination", _("To rank"));
    }
    lens_table_add_int_column(table, "count", _("Messages"));
    lens_table_add_real_column(table, "bytes", _("Bytes"), 0);
    lens_table_add_real_column(table, "mean_latency_ms", _("Mean latency (ms)"), 6);
    lens_table_add_real_column(table, "median_latency_ms", _("Median (ms)"), 6);
    lens_table_add_real_column(table, "p95_latency_ms", _("95th percentile (ms)"), 6);
    lens_table_add_real_column(table, "min_latency_ms", _("Shortest (ms)"), 6);
    lens_table_add_real_column(table, "max_latency_ms", _("Longest (ms)"), 6);
    lens_table_add_int_column(table, "negative_latencies", _("Negative"));
    for (guint i = 0; i < pairs->len; i++) {
        const LensMessagePair *pair = &g_array_index(pairs, LensMessagePair, i);
        add_end(table, messages, pair->source);
        add_end(table, messages, pair->destination);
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
    return isnan(bytes) ? g_strdup("–")
                        : g_format_size_full((guint64)MIN(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);
}

/* NaN if there are messages, but none has a size. */
static double sum_bytes(const GArray *pairs) {
    double bytes = pairs->len ? NAN : 0;
    for (guint i = 0; i < pairs->len; i++)
        if (!isnan(g_array_index(pairs, LensMessagePair, i).bytes))
            bytes = fmax(bytes, 0) + g_array_index(pairs, LensMessagePair, i).bytes;
    return bytes;
}

static void add_summary(LensResult *result, const GArray *pairs) {
    double count = 0, total_ms = 0, longest_ms = NAN, n_early = 0, earliest_ms = 0;
    for (guint i = 0; i < pairs->len; i++) {
        const LensMessagePair *pair = &g_array_index(pairs, LensMessagePair, i);
        count += (double)pair->count;
        total_ms += pair->mean_ms * (double)pair->count;
        longest_ms = fmax(longest_ms, pair->max_ms);
        n_early += (double)pair->n_early;
        earliest_ms = MIN(earliest_ms, pair->min_ms);
    }
    double bytes = sum_bytes(pairs);
    g_autofree char *size = size_dup(bytes);
    lens_result_add_count(result, "messages", "Message", "Messages", (guint)count);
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

static double cell_value(const LensMessagePair *pair, Cells cells) {
    return cells == CELLS_BYTES   ? pair->bytes
           : cells == CELLS_COUNT ? (double)pair->count
                                  : pair->mean_ms;
}

static char *cell_text_dup(double value, Cells cells) {
    return cells == CELLS_BYTES   ? size_dup(value)
           : cells == CELLS_COUNT ? g_strdup_printf("%.0f", value)
                                  : lens_duration_dup(value);
}

/* `middles` has the y of each receiver, or NaN for one that is not shown. */
static void add_cells(LensFigure *figure, LensPanel *panel, const GArray *pairs, Cells cells,
                      const double *middles, LensTable *details) {
    gsize n = pairs->len;
    double *x0 = lens_figure_alloc(figure, 5 * n);
    double *x1 = x0 + n, *y0 = x1 + n, *y1 = y0 + n, *shade = y1 + n, most = 0;
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < n; i++) {
        const LensMessagePair *pair = &g_array_index(pairs, LensMessagePair, i);
        x0[i] = pair->source - 0.5;
        x1[i] = pair->source + 0.5;
        y0[i] = middles[pair->destination] - 0.5;
        y1[i] = middles[pair->destination] + 0.5;
        shade[i] = cell_value(pair, cells);
        most = isnan(y0[i]) ? most : fmax(most, shade[i]);
        g_ptr_array_add(labels, cell_text_dup(shade[i], cells));
    }
    /* A pair that sent anything must differ from one that did not. */
    for (gsize i = 0; i < n; i++)
        shade[i] = 0.1 + 0.9 * (most > 0 ? fmin(fmax(shade[i], 0) / most, 1) : 0);

    const char *names[] = {_("Bytes sent"), _("Messages"), _("Mean latency")};
    g_autofree char *most_text = cell_text_dup(most, cells);
    g_autofree char *note = g_strdup_printf(_("(full colour: %s)"), most_text);
    LensSeriesSpec spec = {names[cells], note, LENS_GLYPH_FILL, LENS_COLOR_BLUE};
    LensBoxes boxes = {x0, x1, y0, y1, n, shade, (const char *const *)labels->pdata, details};
    lens_panel_add_boxes(panel, lens_figure_add_series(figure, &spec), &boxes);
}

static LensAxis *add_rank_axis(LensFigure *figure, const LensMessages *messages, double *middles) {
    for (guint32 end = 0; end < messages->n_ends; end++)
        middles[end] = end;
    return lens_figure_add_axis(
        figure, &(LensAxisSpec){_("Receiving rank"), .ticks = LENS_TICKS_WHOLE,
                                .range_name = "y-range", .extent = {-0.5, messages->n_ends - 0.5}});
}

/* Each row's note is the number that its container has among the senders. */
static LensAxis *add_name_axis(LensFigure *figure, const LensMessages *messages,
                               const LensParams *params, double *middles, LensResult *result) {
    LensAxis *axis =
        lens_figure_add_axis(figure, &(LensAxisSpec){_("Receiver"), .scale = LENS_SCALE_ROWS});
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(params);
    gboolean has_row = FALSE;
    for (guint32 end = 0; end < messages->n_ends; end++) {
        char number[LENS_NUMBER_SIZE];
        lens_format_fixed(number, end, 0);
        LensRow row = {g_ptr_array_index(messages->names, end), number};
        gboolean is_shown = lens_lane_filter_keeps(filter, row.label);
        middles[end] = is_shown ? lens_axis_add_row(axis, &row) + 0.5 : NAN;
        has_row |= is_shown;
    }
    if (filter && !has_row)
        lens_problems_add(result->problems, 0, _("no lane matches --lanes"));
    return axis;
}

static void add_matrix(const LensRequest *request, const LensMessages *messages, LensTable *details,
                       LensResult *result) {
    g_autofree char *title =
        g_strdup_printf(messages->names ? _("Messages in %s") : _("MPI messages in %s"),
                        lens_request_get_run(request, 0)->name);
    LensFigure *figure = result->figure = lens_figure_new(title);
    lens_figure_set_aspect(figure, 1.15);
    LensAxisSpec x = {messages->names ? _("Sender, by the number beside its row")
                                      : _("Sending rank"),
                      .ticks = LENS_TICKS_WHOLE, .range_name = "senders",
                      .extent = {-0.5, MAX(messages->n_ends, 1) - 0.5}};
    LensAxis *x_axis = lens_figure_add_axis(figure, &x);
    g_autofree double *middles = g_new(double, messages->n_ends);
    LensAxis *y_axis = messages->names
                           ? add_name_axis(figure, messages, request->params, middles, result)
                           : add_rank_axis(figure, messages, middles);
    LensPanel *panel = lens_figure_add_panel(figure, x_axis, y_axis, 1);
    Cells cells = (Cells)lens_params_get_choice(request->params, "cells");
    if (cells == CELLS_BYTES && isnan(sum_bytes(messages->pairs))) {
        cells = CELLS_COUNT;
        lens_figure_add_note(figure, _("The trace records no sizes."));
    }
    if (messages->pairs->len > 0)
        add_cells(figure, panel, messages->pairs, cells, middles, details);
    else
        lens_panel_add_message(panel, LENS_NONE, _("No messages"));
}

static void warn_of_absence(const LensRequest *request, const LensMessages *messages,
                            LensProblems *problems) {
    if (messages->n_structural > 0)
        lens_problems_add(problems, 0,
                          ngettext("%u link describes the platform, and is not a message",
                                   "%u links describe the platform, and are not messages",
                                   messages->n_structural),
                          messages->n_structural);
    if (messages->pairs->len > 0)
        return;
    if (lens_request_has_time_range(request))
        lens_problems_add(problems, 0, _("no message is sent in this range"));
    else if (messages->names)
        lens_problems_add(problems, 0, _("this trace has no messages"));
    else
        lens_problems_add(problems, 0,
                          _("this trace has no MPI messages; they need the raw files of both "
                            "ranks, or a Paje file made from them"));
}

static gboolean compute_messages(const LensRequest *request, LensResult *result, GError **error) {
    const LensTrace *trace = lens_request_get_run(request, 0)->trace;
    LensTimeRange range;
    if (!lens_request_get_time_range(request, trace, &range, error))
        return FALSE;
    g_autoptr(LensMessages) messages = lens_messages_new(trace, range);
    warn_of_absence(request, messages, result->problems);
    LensTable *table = add_pair_table(result, messages);
    if (request->want & LENS_WANT_SUMMARY)
        add_summary(result, messages->pairs);
    if (request->want & LENS_WANT_FIGURE)
        add_matrix(request, messages, table, result);
    return TRUE;
}

static const LensChoice cell_choices[] = {
    {"bytes", N_("Bytes")}, {"count", N_("Messages")}, {"latency", N_("Mean latency")}, {0}};

static const LensParam message_params[] = {
    {"cells", 0, LENS_PARAM_CHOICE, N_("Show"), N_("What the cells of the matrix show"),
     "bytes|count|latency", "bytes", cell_choices},
    {"senders", 0, LENS_PARAM_SPAN, NULL, N_("Senders that the matrix shows, by number"), "A:B"},
    {0},
};

const LensAnalysis lens_analysis_messages = {
    .name = "messages",
    .page = "tasks",
    .title = N_("Messages"),
    .summary = N_("Count the messages, bytes and latencies between each pair of ranks"),
    .inputs = "INPUT",
    .example = "mpi -o matrix.pdf",
    .missing = N_("Open the raw traces of a StarPU-MPI run, one prof_file_* for each rank, or "
                  "their folder; or a Paje trace that has links."),
    .needs = LENS_DATA_WORKERS | LENS_DATA_LINKS,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .params = message_params,
    .compute = compute_messages,
};
