/* The distribution of one state's durations. */
#include "figures/state-series.h"
#include "figures/states/states.h"

#define MAX_BINS 48

/* The ratio of the longest to the shortest duration from which the axis is logarithmic. */
#define WIDE_RATIO 30

typedef struct {
    const LensStates *states;
    const char *name;
    GPtrArray *chosen; /* by run: a gboolean for each state */
    gboolean is_log;
    guint n_bins;
    double edges[MAX_BINS + 1]; /* in the figure's unit */
    gint64 n_instant;           /* the intervals with no length, which no bin holds */
} Histogram;

/* Marks the states, and returns an entry that stands for them, or NULL. */
static const LensStateEntry *choose_states(Histogram *histogram) {
    const LensStates *states = histogram->states;
    const LensStateEntry *found = NULL;
    for (guint run = 0; run < states->request->runs->len; run++)
        g_ptr_array_add(histogram->chosen,
                        g_new0(gboolean, lens_states_trace(states, run)->states->len + 1));
    for (guint i = 0; i < states->entries->len; i++) {
        const LensStateEntry *entry = lens_states_entry(states, i);
        const LensTrace *trace = lens_states_trace(states, entry->run);
        if (strcmp(entry->name, histogram->name) != 0 ||
            lens_trace_is_context(trace, lens_trace_state(trace, entry->state)->type))
            continue;
        gboolean *chosen = histogram->chosen->pdata[entry->run];
        chosen[entry->state] = TRUE;
        found = found ? found : entry;
    }
    return found;
}

static void place_edges(Histogram *histogram) {
    const LensStates *states = histogram->states;
    double low = INFINITY, high = 0, tick = 0;
    for (guint run = 0; run < histogram->chosen->len; run++) {
        LensTimeRange extremes;
        if (!lens_state_durations_find(lens_states_trace(states, run),
                                       histogram->chosen->pdata[run], states->ranges[run],
                                       &extremes))
            continue;
        low = fmin(low, lens_states_to_axis(states, run, (double)extremes.start));
        high = fmax(high, lens_states_to_axis(states, run, (double)extremes.end + 1));
        tick = fmax(tick, lens_states_to_axis(states, run, 1));
    }
    if (high == 0)
        return;
    /* One length alone gets one bin around it, which the axis can show. */
    if (high - low < 1.5 * tick && low > 100 * tick) {
        histogram->n_bins = 1;
        histogram->edges[0] = low * 0.99;
        histogram->edges[1] = low * 1.01;
        return;
    }
    histogram->is_log = high / low >= WIDE_RATIO;
    histogram->n_bins = (guint)fmax(1, fmin(round((high - low) / tick), MAX_BINS));
    for (guint i = 0; i <= histogram->n_bins; i++) {
        double part = (double)i / histogram->n_bins;
        histogram->edges[i] =
            histogram->is_log ? low * pow(high / low, part) : low + (high - low) * part;
    }
}

static void add_columns(const Histogram *histogram, LensTable *table) {
    lens_table_add_text_column(table, "run", _("Run"));
    lens_table_add_text_column(table, "state", _("State"));
    lens_table_add_real_column(table, "from", _("From"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "to", _("To"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "unit", _("Unit"));
    lens_table_add_int_column(table, "count", _("Count"));
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", histogram->name);
    jump->run = g_strdup("{run}");
    lens_table_set_jump(table, lens_jump_set(jump, "durations", "{from}:{to}"));
}

/* Adds the run's bins that are not empty to the table, and describes them as boxes. */
static LensBoxes add_run(Histogram *histogram, guint run, LensTable *table, double *sides) {
    const LensStates *states = histogram->states;
    const LensTrace *trace = lens_states_trace(states, run);
    const guint n_runs = histogram->chosen->len, n_bins = histogram->n_bins;
    LensTime edges[MAX_BINS + 1];
    gint64 counts[MAX_BINS + 2] = {0};
    for (guint i = 0; i <= n_bins; i++)
        edges[i] =
            llround(CLAMP(histogram->edges[i] / lens_states_to_axis(states, run, 1), 1, 9e18));
    lens_state_durations_count(trace, histogram->chosen->pdata[run], states->ranges[run], edges,
                               n_bins + 1, counts);
    histogram->n_instant += counts[0];
    counts[n_bins] += counts[n_bins + 1]; /* where a double cannot tell the last tick apart */

    double *left = sides, *right = sides + MAX_BINS, *top = sides + 2 * MAX_BINS;
    LensBoxes boxes = {
        left, right, NULL, top, .details = table, .first_detail = lens_table_count_rows(table)};
    for (guint i = 0; i < n_bins; i++) {
        if (counts[i + 1] == 0)
            continue;
        lens_table_add_text(table, lens_request_get_run(states->request, run)->name);
        lens_table_add_text(table, histogram->name);
        lens_table_add_real(table, lens_trace_to_unit(trace, edges[i]));
        lens_table_add_real(table, lens_trace_to_unit(trace, edges[i + 1] - 1));
        lens_table_add_text(table, lens_trace_unit_name(trace));
        lens_table_add_int(table, counts[i + 1]);

        /* The runs share each bin's width. */
        double width = (histogram->edges[i + 1] - histogram->edges[i]) * 0.9 / n_runs;
        left[boxes.n] = histogram->edges[i] + width * run;
        right[boxes.n] = left[boxes.n] + width;
        top[boxes.n++] = (double)counts[i + 1];
    }
    return boxes;
}

static LensPanel *add_panel(const Histogram *histogram, LensFigure *figure, double weight) {
    g_autofree char *label = g_strdup_printf(_("Duration of %s"), histogram->name);
    LensAxisSpec x = {.label = label,
                      .unit = lens_trace_unit_name(lens_states_trace(histogram->states, 0)),
                      .scale = histogram->is_log ? LENS_SCALE_LOG : LENS_SCALE_LINEAR,
                      .range_name = "duration-range",
                      .from_zero = histogram->n_bins == 1};
    LensAxisSpec y = {.label = _("Count"), .ticks = LENS_TICKS_WHOLE, .from_zero = TRUE};
    LensPanel *panel = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &x),
                                             lens_figure_add_axis(figure, &y), weight);
    if (histogram->n_bins == 0)
        lens_panel_add_message(panel, LENS_NONE, _("no interval of this state has a length"));
    return panel;
}

void lens_states_add_histogram(const LensStates *states, const char *name, LensTable *table,
                               LensFigure *figure, LensSeries *const *run_series, double weight) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    Histogram histogram = {states, name, chosen};
    const LensStateEntry *entry = choose_states(&histogram);
    place_edges(&histogram);
    add_columns(&histogram, table);
    LensPanel *panel = figure ? add_panel(&histogram, figure, weight) : NULL;

    for (guint run = 0; run < chosen->len && histogram.n_bins > 0; run++) {
        double unused[3 * MAX_BINS];
        LensBoxes boxes =
            add_run(&histogram, run, table,
                    figure ? lens_figure_alloc(figure, G_N_ELEMENTS(unused)) : unused);
        if (!figure)
            continue;
        const LensSeries *series = run_series[run];
        if (!series) {
            LensSeriesSpec spec =
                lens_state_series_spec(lens_states_trace(states, entry->run), entry->state);
            spec.unlisted = TRUE;
            if (chosen->len > 1)
                spec = (LensSeriesSpec){lens_request_get_run(states->request, run)->name,
                                        .glyph = LENS_GLYPH_FILL};
            series = lens_figure_add_series(figure, &spec);
        }
        lens_panel_add_boxes(panel, series, &boxes);
    }
    if (figure && histogram.n_instant > 0) {
        g_autofree char *note = g_strdup_printf(
            ngettext("The histogram leaves out %ld interval with no length",
                     "The histogram leaves out %ld intervals with no length", histogram.n_instant),
            (long)histogram.n_instant);
        lens_figure_add_note(figure, note);
    }
}
