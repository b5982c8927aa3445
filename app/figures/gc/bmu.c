/* Bounded mutator utilization: for each size of window, the least share of it the program ran. */
#include "figures/gc/bmu.h"

#include "figures/gc/events.h"
#include "figures/gc/pauses.h"
#include "figures/registry.h"

#define WORST_COUNT 10
#define LARGEST_WINDOW_MS 1e14

typedef struct {
    const LensRequest *request;
    GArray *choices;
    LensGcCurves *curves;
    LensGcAxis axis;
} Study;

static void clear_curve(LensGcCurve *curve) {
    g_clear_pointer(&curve->stops, lens_stops_free);
    g_clear_pointer(&curve->points, g_array_unref);
}

static void study_clear(Study *study) {
    for (guint i = 0; study->curves && i < study->choices->len; i++) {
        clear_curve(&study->curves[i].paused);
        clear_curve(&study->curves[i].stalled);
        g_clear_pointer(&study->curves[i].worst, g_array_unref);
    }
    g_free(study->curves);
    g_clear_pointer(&study->choices, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

static gint64 to_window_us(double ms) {
    return MAX((gint64)round(MIN(ms, LARGEST_WINDOW_MS) * 1e3), 1);
}

static LensGcCurve make_curve(const LensGcChoice *choice, const GArray *stalls, LensTimeRange run) {
    LensStops *stops = lens_stops_new(choice->stream->pauses, stalls, run);
    return (LensGcCurve){stops, lens_stops_curve_new(stops)};
}

/* The curve that the tables are about. */
static const LensGcCurve *get_tabled(const Study *study, guint index) {
    const LensGcCurves *curves = &study->curves[index];
    return curves->stalled.stops && lens_params_has(study->request->params, "stalls")
               ? &curves->stalled
               : &curves->paused;
}

static void find_curves(Study *study, guint index, LensProblems *problems) {
    const LensParams *params = study->request->params;
    const LensGcChoice *choice = lens_gc_choice_at(study->choices, index);
    LensGcCurves *curves = &study->curves[index];
    curves->choice = choice;
    curves->paused = make_curve(choice, NULL, choice->run_us);
    if (choice->stalls.n > 0) {
        LensTimeRange run = {choice->run_us.start, choice->logged_us.end};
        curves->stalled = make_curve(choice, choice->process->stalls, run);
        g_autofree char *total =
            lens_duration_dup(lens_stall_stats(choice->process->stalls, choice->stalls).total_ms);
        if (!lens_params_has(params, "stalls") &&
            (study->request->want & (LENS_WANT_TABLE | LENS_WANT_FIGURE)) == LENS_WANT_TABLE)
            lens_problems_add_each(problems,
                                   _("%s: the collector also stalled threads for %s, which these "
                                     "numbers leave out; count that with --stalls"),
                                   choice->run->name, total);
    }
    if (!lens_params_has(params, "worst"))
        return;
    const LensStops *stops = get_tabled(study, index)->stops;
    gint64 size_us = to_window_us(lens_params_get_real(params, "worst"));
    curves->worst = lens_stops_find_worst(stops, size_us, WORST_COUNT);
    if (choice->pauses.n > 0 && size_us > stops->run.end - stops->run.start)
        lens_problems_add_each(problems, _("%s: the run is shorter than the window"),
                               choice->run->name);
}

static gboolean names_streams(const Study *study) {
    return study->choices->len > 1 && lens_params_has(study->request->params, "stream");
}

/* They come last, so that a script finds the numbers where they always were. */
static void add_name_columns(const Study *study, LensTable *table) {
    if (study->choices->len > 1 || study->request->runs->len > 1)
        lens_table_add_text_column(table, "log", _("Log"));
    if (names_streams(study))
        lens_table_add_text_column(table, "stream", _("Stream"));
}

static void add_name_cells(const Study *study, LensTable *table, const LensGcChoice *choice) {
    if (study->choices->len > 1 || study->request->runs->len > 1)
        lens_table_add_text(table, choice->run->name);
    if (names_streams(study))
        lens_table_add_text(table, choice->stream->name);
}

static void add_curve_table(const Study *study, LensResult *result) {
    gboolean with_mmu = lens_params_has(study->request->params, "mmu");
    LensTable *table = lens_result_add_table(result, "curve", _("Curve"));
    lens_table_add_real_column(table, "window_size_ms", _("Window (ms)"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "bounded_mutator_utilization", _("BMU"), LENS_ALL_DIGITS);
    if (with_mmu)
        lens_table_add_real_column(table, "minimum_mutator_utilization", _("MMU"), LENS_ALL_DIGITS);
    add_name_columns(study, table);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "worst", "{window_size_ms}"));

    for (guint i = 0; i < study->choices->len; i++) {
        const GArray *points = get_tabled(study, i)->points;
        for (guint j = 0; j < points->len; j++) {
            const LensCurvePoint *point = &g_array_index(points, LensCurvePoint, j);
            lens_table_add_real(table, (double)point->worst.size_us / 1000);
            lens_table_add_real(table, point->bounded);
            if (with_mmu)
                lens_table_add_real(table, point->minimum);
            add_name_cells(study, table, study->curves[i].choice);
        }
    }
}

static LensSpan place_window(const Study *study, const LensGcChoice *choice, LensWindow window) {
    return (LensSpan){lens_gc_axis_place(&study->axis, choice, window.start_us),
                      lens_gc_axis_place(&study->axis, choice, window.start_us + window.size_us)};
}

/* The longest pause that touches a window, or NULL. */
static const LensPause *find_culprit(const LensGcChoice *choice, LensWindow window) {
    const GArray *pauses = choice->stream->pauses;
    LensSlice slice = lens_gc_slice(
        pauses, (LensTimeRange){window.start_us, window.start_us + window.size_us - 1});
    const LensPause *longest = NULL;
    for (guint i = slice.first - (slice.first > 0); i < slice.first + slice.n; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, i);
        if (pause->start_us + pause->duration_us > window.start_us &&
            (!longest || pause->duration_us > longest->duration_us))
            longest = pause;
    }
    return longest;
}

static void add_worst_table(const Study *study, LensResult *result) {
    LensTable *table = lens_result_add_table(result, "worst", _("Worst windows"));
    lens_table_add_fixed_column(table, "start_ms", _("Start (ms)"), 3);
    lens_table_add_fixed_column(table, "end_ms", _("End (ms)"), 3);
    lens_table_add_real_column(table, "utilization", _("Utilization"), LENS_ALL_DIGITS);
    lens_table_add_fixed_column(table, "longest_pause_ms", _("Longest pause (ms)"), 3);
    lens_table_add_text_column(table, "kind", _("Its kind"));
    lens_table_add_text_column(table, "cause", _("Its cause"));
    add_name_columns(study, table);
    lens_gc_add_zoom_columns(table, "strip");

    for (guint i = 0; i < study->choices->len; i++) {
        const LensGcCurves *curves = &study->curves[i];
        for (guint j = 0; j < curves->worst->len; j++) {
            LensWindow window = g_array_index(curves->worst, LensWindow, j);
            const LensPause *pause = find_culprit(curves->choice, window);
            lens_table_add_int(table, window.start_us);
            lens_table_add_int(table, window.start_us + window.size_us);
            lens_table_add_real(table, lens_window_get_utilization(window));
            if (pause)
                lens_table_add_int(table, pause->duration_us);
            else
                lens_table_add_missing(table);
            lens_table_add_text(table,
                                pause ? lens_gc_choice_name(curves->choice, pause->kind) : NULL);
            lens_table_add_text(table,
                                pause ? lens_gc_choice_name(curves->choice, pause->cause) : NULL);
            add_name_cells(study, table, curves->choice);
            lens_gc_add_zoom_cells(table, place_window(study, curves->choice, window));
        }
    }
}

static void add_bmu_fact(const Study *study, double window_ms, LensResult *result) {
    const LensGcCurves *curves = study->curves;
    const LensGcCurve *curve = get_tabled(study, 0);
    gint64 size_us = to_window_us(window_ms);
    double bmu = lens_stops_get_bmu(curve->stops, curve->points, size_us);
    if (isnan(bmu) || lens_gc_choice_hides_pauses(curves->choice))
        return;
    g_autofree char *key = g_strdup_printf("bmu:%g", window_ms);
    g_autofree char *window = lens_duration_dup(window_ms);
    g_autofree char *label = g_strdup_printf(_("BMU at %s"), window);
    if (curves->stalled.stops && curve != &curves->stalled)
        lens_result_add_fact(
            result, key, label, bmu, _("%.3f, or %.3f with stalls"), bmu,
            lens_stops_get_bmu(curves->stalled.stops, curves->stalled.points, size_us));
    else
        lens_result_add_fact(result, key, label, bmu, "%.3f", bmu);
}

static gboolean is_one_pause(const LensGcChoice *choice, LensWindow window) {
    const LensPause *pause = find_culprit(choice, window);
    return pause && pause->duration_us >= window.stopped_us;
}

/* Tells of the longest window in which the program ran for less than half the time. */
static void add_finding(const Study *study, const LensGcCurves *curves, LensResult *result) {
    gboolean stalled = curves->stalled.stops != NULL;
    const GArray *points = stalled ? curves->stalled.points : curves->paused.points;
    const LensTimeRange logged = curves->choice->logged_us;
    for (guint i = 0; i < points->len; i++) {
        const LensCurvePoint *point = &g_array_index(points, LensCurvePoint, i);
        if (point->minimum >= 0.5 || point->worst.size_us > logged.end - logged.start)
            continue;
        /* The totals already tell of the whole run, and the longest pause of a single one. */
        if (i == 0 || point->minimum == 0 ||
            (!stalled && is_one_pause(curves->choice, point->worst)))
            return;
        LensWindow window = point->worst;
        g_autofree char *size = lens_duration_dup((double)window.size_us / 1e3);
        g_autofree char *start = lens_duration_dup((double)window.start_us / 1e3);
        g_autofree char *worst = g_strdup_printf("%.3f", (double)window.size_us / 1e3);
        LensJump *jump = lens_jump_set(lens_jump_new("bmu"), "worst", worst);
        lens_jump_set(jump, "stalls", stalled ? "" : NULL);
        lens_jump_set_span(jump, "strip",
                           lens_gc_widen(place_window(study, curves->choice, window)));
        char *text = g_strdup_printf(
            stalled ? _("The longest stretch in which pauses and stalls took over half the time "
                        "lasts about %s, from %s on.")
                    : _("The longest stretch in which pauses took over half the time lasts about "
                        "%s, from %s on."),
            size, start);
        LensFinding *finding =
            lens_gc_add_finding(result, study->choices, curves->choice, "worst-window", jump, text);
        finding->range = (LensSpan){(double)window.start_us / 1e3,
                                    (double)(window.start_us + window.size_us) / 1e3};
        return;
    }
}

static void summarise(const Study *study, LensResult *result) {
    lens_pauses_summarise(study->choices, result);
    for (guint i = 0; i < study->choices->len; i++)
        add_finding(study, &study->curves[i], result);
    if (study->choices->len > 1)
        return;
    if (lens_params_has(study->request->params, "worst")) {
        add_bmu_fact(study, lens_params_get_real(study->request->params, "worst"), result);
    } else {
        add_bmu_fact(study, 100, result);
        add_bmu_fact(study, 1000, result);
    }
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_auto(Study) study = {request, lens_gc_choices_new(request, FALSE, error)};
    if (!study.choices || !lens_gc_axis_init(&study.axis, request, study.choices, "strip", error))
        return FALSE;
    gboolean has_worst = lens_params_has(request->params, "worst");
    if (has_worst && !(lens_params_get_real(request->params, "worst") > 0))
        return lens_fail(error, LENS_ERROR_USAGE, _("--worst takes a window size above 0 ms"));

    study.curves = g_new0(LensGcCurves, study.choices->len);
    lens_gc_add_caveats(request, study.choices, result);
    for (guint i = 0; i < study.choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(study.choices, i);
        if (!lens_gc_choice_is_timed(choice) && choice->stream->pauses->len > 0)
            return lens_fail(error, LENS_ERROR_INPUT,
                             _("%s has no time stamps, so it has no curve; “pauses” still counts "
                               "its pauses. Record stamps with -Xlog:gc::uptime, or with "
                               "-XX:+PrintGCTimeStamps before Java 9."),
                             choice->run->name);
        if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
            return FALSE;
        find_curves(&study, i, result->problems);
    }

    if (has_worst && request->want & LENS_WANT_TABLE)
        add_worst_table(&study, result);
    if (request->want & LENS_WANT_TABLE)
        add_curve_table(&study, result);
    if (request->want & LENS_WANT_FIGURE)
        result->figure = lens_bmu_figure_new(request, study.choices, study.curves, &study.axis);
    if (request->want & LENS_WANT_SUMMARY)
        summarise(&study, result);
    return TRUE;
}

static const LensParam params[] = {
    LENS_GC_STREAM_PARAM,
    LENS_GC_RANGE_PARAM,
    {"mmu", 0, LENS_PARAM_FLAG, N_("MMU"), N_("Add the minimum mutator utilization beside BMU")},
    {"stalls", 0, LENS_PARAM_FLAG, N_("Count stalls"),
     N_("Count stalls and pacing as pauses in the tables; the figure always shows both"),
     .secondary = TRUE},
    {"worst", 0, LENS_PARAM_REAL, N_("Window (ms)"),
     N_("List the ten worst separate windows of this size"), "MS"},
    {"strip", 0, LENS_PARAM_SPAN, NULL, N_("The visible part of the strip of pauses"), "A:B"},
    {"no-strip", 0, LENS_PARAM_FLAG, N_("No strip"),
     N_("Leave out the strip of pauses, as for a small figure"), .secondary = TRUE},
    LENS_GC_AXIS_PARAM,
    {0},
};

const LensAnalysis lens_analysis_bmu = {
    .name = "bmu",
    .page = "bmu",
    .title = N_("GC"),
    .summary = N_("Bounded mutator utilization: how long the collector kept the program waiting"),
    .inputs = "[LOG...]",
    .example = "g1.log shenandoah.log -o bmu.pdf",
    .missing = LENS_GC_MISSING,
    .needs = LENS_DATA_GC,
    .many_runs = TRUE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_VIEW,
    .params = params,
    .compute = compute,
};
