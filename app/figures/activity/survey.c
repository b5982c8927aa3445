#include "figures/activity/survey.h"

#include "base/parallel.h"
#include "figures/lane-filter.h"

/* For all workers together. */
enum {
    MAX_CELLS = 4000000
};

static gboolean find_trace_range(LensSurvey *survey, const LensRequest *request, GError **error) {
    const LensTrace *trace = survey->trace;
    LensTimeRange *range = &survey->range, marked = trace->profiled;
    *range = (LensTimeRange){G_MAXINT64, G_MININT64};
    for (guint i = 0; i < trace->workers->len; i++) {
        const LensContainer *life =
            lens_trace_container(trace, lens_trace_worker(trace, i)->container);
        *range = (LensTimeRange){MIN(range->start, life->start),
                                 MAX(range->end, MAX(life->start, life->end))};
    }
    if (marked.start != LENS_NO_TIME && marked.start < range->end)
        range->start = marked.start;
    if (marked.end > range->start)
        range->end = marked.end;
    if (lens_request_has_time_range(request) &&
        !lens_request_get_time_range(request, trace, range, error))
        return FALSE;
    survey->extent_ms = (LensSpan){lens_trace_to_ms(trace, trace->span.start),
                                   lens_trace_to_ms(trace, trace->span.end)};
    survey->range_ms =
        (LensSpan){lens_trace_to_ms(trace, range->start), lens_trace_to_ms(trace, range->end)};
    return TRUE;
}

static gboolean find_sample_range(LensSurvey *survey, const LensRequest *request, GError **error) {
    const LensActivity *activity = survey->activity;
    LensSpan *range = &survey->range_ms, marked = activity->profiled_ms;
    survey->extent_ms = isnan(activity->span_ms.from) ? (LensSpan){0, 0} : activity->span_ms;
    *range = isnan(activity->sampled_ms.from) ? survey->extent_ms : activity->sampled_ms;
    if (!isnan(marked.from))
        *range =
            (LensSpan){marked.from, range->to > marked.from ? range->to : survey->extent_ms.to};
    if (marked.to > range->from)
        range->to = marked.to;

    const char *name = lens_params_get(request->params, "range");
    if (name && g_ascii_strcasecmp(name, "tasks") == 0)
        return lens_fail(error, LENS_ERROR_INPUT,
                         _("activity.data does not list tasks, so it has no “tasks” range"));
    if (name && g_ascii_strcasecmp(name, "profiled") == 0)
        return !isnan(marked.from) || !isnan(marked.to) ||
               lens_fail(error, LENS_ERROR_INPUT,
                         _("this trace has no profiling marks, so it has no “profiled” range"));
    if (lens_request_has_time_range(request)) {
        /* In nanoseconds, as a trace's range is: an end far outside the run stays printable. */
        const char *given = name ? "range" : "x-range";
        LensSpan wish = lens_params_get_span(request->params, given);
        LensTimeRange ns = lens_params_get_ticks(request->params, given, name ? 6 : 9);
        *range = (LensSpan){(double)ns.start / 1e6, (double)ns.end / 1e6};
        if (isinf(wish.from))
            range->from = fmin(survey->extent_ms.from, range->to);
        if (isinf(wish.to))
            range->to = fmax(survey->extent_ms.to, range->from);
    }
    return TRUE;
}

static LensSurveyRow row_at(const LensSurvey *survey, guint index) {
    if (survey->trace) {
        const LensWorker *worker = lens_trace_worker(survey->trace, index);
        return (LensSurveyRow){index, worker->rank, worker->id,
                               lens_trace_name(survey->trace, worker->name)};
    }
    const LensActivityWorker *worker = lens_activity_worker(survey->activity, index);
    return (LensSurveyRow){index, worker->rank, worker->id, worker->name};
}

/* A trace's names start with their rank, so the samples' labels do too. */
static void add_rows(LensSurvey *survey, const LensParams *params) {
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(params);
    g_autoptr(LensNames) labels = lens_names_new();
    gboolean prefixed = !survey->trace && survey->n_ranks > 1;
    guint count = survey->trace ? survey->trace->workers->len : survey->activity->workers->len;
    for (guint i = 0; i < count; i++) {
        LensSurveyRow row = row_at(survey, i);
        g_autofree char *label =
            prefixed ? g_strdup_printf("%d_%s", row.rank, row.name) : g_strdup(row.name);
        guint32 n_known = lens_names_count(labels);
        gboolean repeated = lens_names_intern(labels, lens_text(label)) < n_known;
        row.label = repeated ? g_strdup_printf("%s (%d)", label, row.id) : g_steal_pointer(&label);
        if (lens_lane_filter_keeps(filter, row.label) || lens_lane_filter_keeps(filter, row.name))
            g_array_append_val(survey->rows, row);
        else
            g_free(row.label);
    }
}

static void make_room(const LensSurvey *survey, gsize n_steps, LensFigure *figure) {
    n_steps = MAX(MIN(n_steps, MAX_CELLS / MAX(survey->rows->len, 1)), 1);
    double *edges = survey->trace ? lens_figure_alloc(figure, n_steps + 1) : NULL;
    LensSpan range = survey->range_ms;
    for (gsize i = 0; edges && i <= n_steps; i++)
        edges[i] = (range.from + (range.to - range.from) * i / n_steps) / 1000;
    for (guint i = 0; i < survey->rows->len; i++) {
        LensSurveyRow *row = lens_survey_row(survey, i);
        gsize n =
            edges ? n_steps
                  : lens_activity_count_cells(lens_activity_worker(survey->activity, row->index));
        row->cells = (LensActivityCells){n, edges ? edges : lens_figure_alloc(figure, n + 1)};
        for (guint kind = 0; kind < LENS_N_ACTIVITIES; kind++)
            row->cells.percent[kind] = lens_figure_alloc(figure, n);
    }
}

typedef struct {
    LensLoop loop;
    const LensSurvey *survey;
    GCancellable *cancellable;
} Measuring;

static void measure(LensLoop *loop, guint index) {
    const Measuring *measuring = (const Measuring *)loop;
    const LensSurvey *survey = measuring->survey;
    LensSurveyRow *row = lens_survey_row(survey, index);
    LensActivityCells *cells = row->cells.edges_s ? &row->cells : NULL;
    if (g_cancellable_is_cancelled(measuring->cancellable))
        return;
    if (survey->trace) {
        row->totals = lens_activity_sum_states(
            survey->trace, lens_trace_worker(survey->trace, row->index), survey->range, cells);
        return;
    }
    const LensActivityWorker *worker = lens_activity_worker(survey->activity, row->index);
    row->totals = lens_activity_sum_samples(worker, survey->range_ms);
    if (cells)
        lens_activity_lay_out_samples(worker, cells);
}

gboolean lens_survey_take(LensSurvey *survey, const LensRequest *request, LensFigure *figure,
                          GError **error) {
    const LensRun *run = lens_request_get_run(request, 0);
    gboolean exact = (lens_run_get_data(run) & LENS_DATA_WORKERS) != 0;
    *survey = (LensSurvey){exact ? run->trace : NULL, run->activity,
                           exact ? run->trace->n_ranks : run->activity->n_ranks,
                           .rows = g_array_new(FALSE, FALSE, sizeof(LensSurveyRow))};
    gint64 n_steps = lens_params_get_int(request->params, "steps");
    if (n_steps < 1 || n_steps > 100000)
        return lens_fail(error, LENS_ERROR_USAGE, _("--%s must be from %g to %g"), "steps", 1.0,
                         1e5);
    if (!(exact ? find_trace_range : find_sample_range)(survey, request, error))
        return FALSE;
    add_rows(survey, request->params);
    if (figure)
        make_room(survey, n_steps, figure);
    Measuring measuring = {{measure}, survey, request->cancellable};
    lens_parallel_for(&measuring.loop, survey->rows->len);
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}

void lens_survey_clear(LensSurvey *survey) {
    for (guint i = 0; survey->rows && i < survey->rows->len; i++)
        g_free(lens_survey_row(survey, i)->label);
    g_clear_pointer(&survey->rows, g_array_unref);
}

LensJump *lens_survey_jump_new(const LensSurvey *survey, const char *name) {
    return survey->trace ? lens_jump_set(lens_jump_new("timeline"), "lanes", name) : NULL;
}
