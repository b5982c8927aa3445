#include "figures/analysis.h"

#include <locale.h>

#include "base/number.h"
#include "figures/view-params.h"

static const LensParam range_params[] = {
    {"range", 'r', LENS_PARAM_TIME, NULL,
     N_("Time range in the trace's unit (ms for StarPU), or “tasks” or “profiled”"), "A:B"},
    {0},
};

static const LensParam table_params[] = {
    {"table", 0, LENS_PARAM_TEXT, NULL, N_("Write another of the tab's tables"), "NAME"},
    {"order-by", 0, LENS_PARAM_TEXT, NULL,
     N_("Order the rows by this column; -COLUMN for the largest first"), "COLUMN"},
    {0},
};

LensParams *lens_analysis_params_new(const LensAnalysis *analysis) {
    LensParams *params = lens_params_new();
    lens_params_declare(params, analysis->params);
    if (analysis->range_kind >= LENS_RANGE_TIME)
        lens_params_declare(params, range_params);
    if (analysis->compute)
        lens_params_declare(params, table_params);
    if (analysis->has_figure)
        lens_params_declare(params, lens_view_params);
    return params;
}

static gboolean keep_runs(const GPtrArray *runs, LensData needs, const char *wanted,
                          LensResult *result, GError **error) {
    for (guint i = 0; runs && i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!(lens_run_get_data(run) & needs))
            return lens_fail(error, LENS_ERROR_INPUT, _("%s is not the right kind of file. %s"),
                             run->name, wanted ? _(wanted) : "");
        g_ptr_array_add(result->runs, lens_run_ref(run));
    }
    return TRUE;
}

static gboolean fail_on_run_count(const LensRequest *request, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(request->runs->len, 4); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               lens_request_get_run(request, i)->name);
    return lens_fail(error, LENS_ERROR_USAGE, _("%s takes one run, but these are %u: %s%s"),
                     request->analysis->name, request->runs->len, names->str,
                     request->runs->len > 4 ? ", …" : "");
}

LensResult *lens_analysis_run(const LensRequest *request, GError **error) {
    const LensAnalysis *analysis = request->analysis;
    g_autoptr(LensResult) result = lens_result_new();
    if (!keep_runs(request->runs, analysis->needs, analysis->missing, result, error) ||
        !keep_runs(request->companions, analysis->companion.needs, analysis->companion.help, result,
                   error))
        return NULL;
    if (request->runs->len > 1 && !analysis->many_runs && !fail_on_run_count(request, error))
        return NULL;

    LensRequest whole = *request;
    if ((whole.want & LENS_WANT_TABLE) && lens_params_has(request->params, "table"))
        whole.want |= LENS_WANT_ALL_TABLES;
    if (whole.want & LENS_WANT_ALL_TABLES)
        whole.want |= LENS_WANT_TABLE;
    locale_t english = request->for_scripts ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    locale_t usual = uselocale(english);
    gboolean computed = !analysis->compute || analysis->compute(&whole, result, error);
    uselocale(usual);
    if (english)
        freelocale(english);
    return computed ? g_steal_pointer(&result) : NULL;
}

gboolean lens_request_has_time_range(const LensRequest *request) {
    return lens_params_has(request->params, "range") || lens_params_has(request->params, "x-range");
}

static gboolean get_profiled_range(const LensTrace *trace, LensTimeRange *range, GError **error) {
    LensTimeRange marked = trace->profiled;
    if (marked.start == LENS_NO_TIME && marked.end == LENS_NO_TIME)
        return lens_fail(error, LENS_ERROR_INPUT,
                         _("this trace has no profiling marks, so it has no “profiled” range"));
    range->start = marked.start != LENS_NO_TIME ? marked.start : trace->span.start;
    range->end = marked.end > range->start ? marked.end : trace->span.end;
    return TRUE;
}

gboolean lens_request_get_time_range(const LensRequest *request, const LensTrace *trace,
                                     LensTimeRange *range, GError **error) {
    const char *name = lens_params_get(request->params, "range");
    if (name && g_ascii_strcasecmp(name, "tasks") == 0)
        return lens_trace_task_span(trace, range) ||
               lens_fail(error, LENS_ERROR_INPUT,
                         _("this trace has no tasks, so it has no “tasks” range"));
    if (name && g_ascii_strcasecmp(name, "profiled") == 0)
        return get_profiled_range(trace, range, error);

    const char *given = name ? "range" : "x-range";
    int digits = trace->digits;
    if (!name && request->analysis->range_kind == LENS_RANGE_TIME_SECONDS)
        digits += (int)lround(log10(1000 / trace->unit_ms));
    *range = lens_params_get_ticks(request->params, given, digits);
    /* An open end never turns the range round, even if the other lies outside the trace. */
    LensSpan span = lens_params_get_span(request->params, given);
    if (isinf(span.from))
        range->start = MIN(trace->span.start, range->end);
    if (isinf(span.to))
        range->end = MAX(trace->span.end, range->start);
    return TRUE;
}

gboolean lens_range_misses_trace(LensTimeRange range, const LensTrace *trace) {
    return range.start > trace->span.end || range.end < trace->span.start;
}

void lens_result_warn_if_outside(LensResult *result, const LensTrace *trace, LensTimeRange range) {
    if (!lens_range_misses_trace(range, trace))
        return;
    char start[LENS_NUMBER_SIZE], end[LENS_NUMBER_SIZE];
    lens_format_real(start, lens_trace_to_unit(trace, trace->span.start));
    lens_format_real(end, lens_trace_to_unit(trace, trace->span.end));
    lens_problems_add(result->problems, 0,
                      _("the range is outside the trace, which lasts from %s to %s %s"), start, end,
                      lens_trace_unit_name(trace));
}
