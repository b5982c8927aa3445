/* The strip under the curves: each stream's pauses and stalls in time, a row for each. */
#include "figures/gc/bmu.h"
#include "figures/gc/events.h"
#include "figures/lane-filter.h"
#include "widgets/plot/marks.h"

/* Shares of a row. */
#define LOWEST_MARK 0.1
#define HIGHEST_MARK 0.88

#define WINDOW_SHADE 0.45

typedef struct {
    const LensGcCurves *curves;
    gboolean of_stalls;
    char *label;
    const LensSeries *series;
    gsize first_detail; /* its first row in the table of all pauses, or of all stalls */
} Row;

typedef struct {
    LensFigure *figure;
    const LensGcAxis *time;
    LensPanel *panel;
    double longest_us;
} Strip;

static void clear_row(gpointer row) {
    g_free(((Row *)row)->label);
}

static char *label_dup(const LensGcChoice *choice, gboolean of_stalls, gboolean alone) {
    gboolean paced = lens_gc_choice_is_paced(choice);
    if (!of_stalls)
        return g_strdup(alone ? _("Pauses") : choice->label);
    if (alone)
        return g_strdup(paced ? _("Pacing") : _("Stalls"));
    return g_strdup_printf(paced ? _("%s, pacing") : _("%s, stalls"), choice->label);
}

/* A log's name keeps its stalls too. */
static GArray *rows_new(const LensBmuStrip *spec) {
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(spec->request->params);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    gsize n_details[2] = {0};
    for (guint i = 0; i < spec->choices->len; i++) {
        const LensGcChoice *choice = spec->curves[i].choice;
        for (gboolean of_stalls = FALSE; of_stalls <= (choice->stalls.n > 0); of_stalls++) {
            Row row = {
                &spec->curves[i], of_stalls, label_dup(choice, of_stalls, spec->choices->len == 1),
                of_stalls ? spec->series[i].stalled : spec->series[i].paused, n_details[of_stalls]};
            n_details[of_stalls] += of_stalls ? choice->stalls.n : choice->pauses.n;
            if (lens_lane_filter_keeps(filter, row.label) ||
                lens_lane_filter_keeps(filter, choice->label))
                g_array_append_val(rows, row);
            else
                g_free(row.label);
        }
    }
    return rows;
}

static guint count_marks(const Row *row) {
    return row->of_stalls ? row->curves->choice->stalls.n : row->curves->choice->pauses.n;
}

/* A stall is drawn as long as it held one thread. */
static LensTimeRange get_mark_us(const Row *row, guint index) {
    const LensGcChoice *choice = row->curves->choice;
    if (row->of_stalls) {
        const LensStall *stall = lens_gc_choice_stall(choice, index);
        return (LensTimeRange){stall->end_us - stall->one_thread_us, stall->end_us};
    }
    const LensPause *pause = lens_gc_choice_pause(choice, index);
    return (LensTimeRange){pause->start_us, pause->start_us + pause->duration_us};
}

static double find_longest_us(const GArray *rows) {
    gint64 longest_us = 1;
    for (guint r = 0; r < rows->len; r++) {
        const Row *row = &g_array_index(rows, Row, r);
        for (guint i = 0; i < count_marks(row); i++) {
            LensTimeRange mark = get_mark_us(row, i);
            longest_us = MAX(longest_us, mark.end - mark.start);
        }
    }
    return (double)longest_us;
}

static char *total_dup(const Row *row) {
    const LensGcChoice *choice = row->curves->choice;
    if (row->of_stalls)
        return lens_duration_dup(
            lens_stall_stats(choice->process->stalls, choice->stalls).total_ms);
    if (lens_gc_choice_hides_pauses(choice))
        return g_strdup(_("unknown"));
    double total_us = 0;
    for (guint i = 0; i < choice->pauses.n; i++)
        total_us += (double)lens_gc_choice_pause(choice, i)->duration_us;
    return lens_duration_dup(total_us / 1e3);
}

static void add_worst(const Strip *strip, const LensGcCurves *curves, guint row,
                      const LensSeries *series) {
    gsize n = curves->worst->len;
    double *x0 = lens_figure_alloc(strip->figure, 5 * n), *x1 = x0 + n;
    double *top = x1 + n, *bottom = top + n, *shade = bottom + n;
    for (gsize i = 0; i < n; i++) {
        LensWindow window = g_array_index(curves->worst, LensWindow, i);
        x0[i] = lens_gc_axis_place(strip->time, curves->choice, window.start_us);
        x1[i] = lens_gc_axis_place(strip->time, curves->choice, window.start_us + window.size_us);
        top[i] = row;
        bottom[i] = row + 1;
        shade[i] = WINDOW_SHADE;
    }
    lens_panel_add_boxes(strip->panel, series, &(LensBoxes){x0, x1, top, bottom, n, shade});
}

/* A mark's area shows the time lost, since both its sides follow the duration. */
static void add_marks(const Strip *strip, const Row *row, guint number, LensTable *details) {
    gsize n = count_marks(row);
    double *x0 = lens_figure_alloc(strip->figure, 4 * n), *x1 = x0 + n;
    double *top = x1 + n, *bottom = top + n;
    for (guint i = 0; i < n; i++) {
        LensTimeRange mark = get_mark_us(row, i);
        double share = (double)(mark.end - mark.start) / strip->longest_us;
        x0[i] = lens_gc_axis_place(strip->time, row->curves->choice, mark.start);
        x1[i] = lens_gc_axis_place(strip->time, row->curves->choice, mark.end);
        bottom[i] = number + 1;
        top[i] = bottom[i] - (LOWEST_MARK + (HIGHEST_MARK - LOWEST_MARK) * share);
    }
    lens_panel_add_boxes(strip->panel, row->series,
                         &(LensBoxes){x0, x1, top, bottom, n, .details = details,
                                      .first_detail = row->first_detail});
    if (n == 0)
        lens_panel_add_message(strip->panel, number, _("no pauses logged"));
}

guint lens_bmu_add_strip(LensFigure *figure, const LensBmuStrip *spec) {
    g_autoptr(GArray) rows = rows_new(spec);
    if (rows->len == 0)
        return 0;
    Strip strip = {figure, spec->time, .longest_us = find_longest_us(rows)};
    LensAxis *axis = lens_figure_add_axis(figure, &(LensAxisSpec){.scale = LENS_SCALE_ROWS});
    strip.panel = lens_figure_add_panel(figure, lens_figure_add_axis(figure, &spec->time->spec),
                                        axis, MIN(0.12 + 0.08 * rows->len, 0.9));
    gboolean hovers = (spec->request->want & LENS_WANT_ALL_TABLES) != 0;
    g_autoptr(LensTable) pauses = hovers ? lens_gc_pause_table_new(spec->choices) : NULL;
    g_autoptr(LensTable) stalls = hovers ? lens_gc_stall_table_new(spec->choices) : NULL;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        g_autofree char *total = total_dup(row);
        lens_axis_add_row(axis, &(LensRow){row->label, total});
        if (row->curves->worst && row->curves->worst->len > 0)
            add_worst(&strip, row->curves, i, spec->worst);
        add_marks(&strip, row, i, row->of_stalls ? stalls : pauses);
    }
    return rows->len;
}
