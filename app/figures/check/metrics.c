#include "figures/check/metrics.h"

#include "figures/gc/choice.h"
#include "figures/registry.h"

struct LensMeter {
    const LensRequest *request;
    GPtrArray *runs;
    LensProblems *warnings;
    GHashTable *results; /* an analysis's name, or a metric that has its own, to a LensResult */
};

const LensMetric *lens_metrics(void) {
    static const LensMetric metrics[] = {
        {"makespan_ms", &lens_analysis_diagnose, LENS_BOUND_MAX},
        {"efficiency", &lens_analysis_diagnose, LENS_BOUND_MIN},
        {"gflops", &lens_analysis_diagnose, LENS_BOUND_MIN},
        {"span_ms", &lens_analysis_diagnose, LENS_BOUND_MAX},
        {"work_ms", &lens_analysis_diagnose},
        {"critical_path_ms", &lens_analysis_diagnose},
        {"area_bound_ms", &lens_analysis_diagnose},
        {"lost_ms", &lens_analysis_diagnose},
        {"workers", &lens_analysis_diagnose},
        {"tasks", &lens_analysis_diagnose},
        {"mean_task_ms", &lens_analysis_tasks},
        {"max_task_ms", &lens_analysis_tasks},
        {"total_ms:", &lens_analysis_tasks},
        {"total:", &lens_analysis_states},
        {"count:", &lens_analysis_states},
        {"mean:", &lens_analysis_states},
        {"max:", &lens_analysis_states},
        {"messages", &lens_analysis_messages},
        {"message_bytes", &lens_analysis_messages},
        {"mean_latency_ms", &lens_analysis_messages},
        {"max_latency_ms", &lens_analysis_messages},
        {"executing_percent", &lens_analysis_activity},
        {"sleeping_percent", &lens_analysis_activity},
        {"overhead_percent", &lens_analysis_activity},
        {"max_pause_ms", &lens_analysis_pauses, LENS_BOUND_MAX},
        {"total_pause_ms", &lens_analysis_pauses, LENS_BOUND_MAX},
        {"stall_ms", &lens_analysis_pauses, LENS_BOUND_MAX},
        {"throughput_percent", &lens_analysis_pauses, LENS_BOUND_MIN},
        {"pause_count", &lens_analysis_pauses},
        {"mean_pause_ms", &lens_analysis_pauses},
        {"p50_pause_ms", &lens_analysis_pauses},
        {"p90_pause_ms", &lens_analysis_pauses},
        {"p99_pause_ms", &lens_analysis_pauses},
        {"p999_pause_ms", &lens_analysis_pauses},
        {"allocation_mib_per_s", &lens_analysis_pauses},
        {"promotion_mib_per_s", &lens_analysis_pauses},
        {"peak_heap_mib", &lens_analysis_pauses},
        {"bmu:", &lens_analysis_bmu},
        {"bounded_mutator_utilization:", &lens_analysis_bmu},
        {"median_cycle_ms", &lens_analysis_usage, LENS_BOUND_MAX},
        {"cycles", &lens_analysis_usage},
        {"duration_ms", &lens_analysis_usage},
        {"cpu_percent", &lens_analysis_usage},
        {"gpu_percent", &lens_analysis_usage},
        {"model_faults", &lens_analysis_perfmodel, LENS_BOUND_MAX},
        {"max_speedup", &lens_analysis_perfmodel},
        {0},
    };
    return metrics;
}

const LensMetric *lens_metric_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LensMetric *metric = lens_metrics(); metric->key; metric++) {
        gboolean has_argument = g_str_has_suffix(metric->key, ":");
        gsize length = strlen(metric->key);
        if (g_ascii_strncasecmp(name, metric->key, length) == 0 &&
            (name[length] != '\0') == has_argument)
            return metric;
        const char *argument = metric->analysis == &lens_analysis_bmu     ? "MS"
                               : metric->analysis == &lens_analysis_tasks ? "TASK"
                                                                          : "STATE";
        g_string_append_printf(known, "%s%s%s", known->len ? ", " : "", metric->key,
                               has_argument ? argument : "");
    }
    lens_fail(error, LENS_ERROR_USAGE, _("there is no metric “%s”; there are %s"), name,
              known->str);
    return NULL;
}

LensMeter *lens_meter_new(const LensRequest *request, LensRun *run, LensProblems *warnings) {
    LensMeter *meter = g_new(LensMeter, 1);
    *meter = (LensMeter){
        request, lens_runs_new(), warnings,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)lens_result_unref)};
    g_ptr_array_add(meter->runs, lens_run_ref(run));
    return meter;
}

void lens_meter_free(LensMeter *meter) {
    g_ptr_array_unref(meter->runs);
    g_hash_table_unref(meter->results);
    g_free(meter);
}

static gboolean is_loss(const LensMetric *metric) {
    return g_str_equal(metric->key, "lost_ms");
}

static LensWant find_want(const LensMetric *metric) {
    const LensAnalysis *analysis = metric->analysis;
    /* The diagnosis always has its facts, and takes much longer to find the causes. */
    if (analysis == &lens_analysis_diagnose)
        return is_loss(metric) ? LENS_WANT_SUMMARY : 0;
    gboolean reads_table = analysis == &lens_analysis_states || analysis == &lens_analysis_tasks ||
                           analysis->needs == LENS_DATA_GC;
    return LENS_WANT_SUMMARY | (reads_table ? LENS_WANT_TABLE : 0);
}

static gboolean range_misses_log(const LensRequest *request) {
    LensSpan range_ms = lens_params_get_span(request->params, "range");
    g_autoptr(GArray) choices = lens_gc_choices_new(request, FALSE, NULL);
    if (!choices || choices->len == 0)
        return FALSE;
    const LensGcChoice *choice = lens_gc_choice_at(choices, 0);
    LensTimeRange logged_us = choice->logged_us;
    /* A log may go on after its last collection. */
    gboolean is_in_tail =
        logged_us.start < choice->process->last_us && range_ms.to * 1e3 > (double)logged_us.start;
    return !lens_gc_choice_is_timed(choice) || (logged_us.start == logged_us.end && !is_in_tail);
}

/* Whether the range holds none of the run's time, where counts and totals would pass as zero.
 * activity and usage see to that themselves. */
static gboolean range_misses_run(const LensRequest *request) {
    const LensRun *run = lens_request_get_run(request, 0);
    LensTimeRange range;
    if (request->analysis->needs == LENS_DATA_GC)
        return range_misses_log(request);
    if (request->analysis->range_kind < LENS_RANGE_TIME || !run->trace)
        return lens_run_get_data(run) == LENS_DATA_MODELS;
    return lens_request_get_time_range(request, run->trace, &range, NULL) &&
           lens_range_misses_trace(range, run->trace);
}

/* A run that the analysis cannot use gives an empty result. */
static LensResult *analyse(const LensMeter *meter, const LensMetric *metric, const char *window,
                           GError **error) {
    const LensAnalysis *analysis = metric->analysis;
    static const char *const shared[] = {"range", "stream", "stalls"};
    LensData needs = analysis == &lens_analysis_diagnose ? LENS_DATA_TRACE : analysis->needs;
    if (!(lens_run_get_data(meter->runs->pdata[0]) & needs))
        return lens_result_new();
    g_autoptr(LensJump) settings = lens_jump_set(lens_jump_new(NULL), "worst", window);
    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++)
        lens_jump_set(settings, shared[i], lens_params_get(meter->request->params, shared[i]));
    g_autoptr(LensParams) params = lens_analysis_params_new(analysis);
    if (!lens_params_apply(params, settings, error))
        return NULL;

    LensRequest request = {analysis, meter->runs, .params = params, .want = find_want(metric),
                           .cancellable = meter->request->cancellable};
    if (lens_params_has(meter->request->params, "range") && range_misses_run(&request)) {
        lens_problems_add_each(meter->warnings, _("%s: the range holds none of this run's time"),
                               lens_request_get_run(&request, 0)->name);
        return lens_result_new();
    }
    g_autoptr(GError) failure = NULL;
    LensResult *result = lens_analysis_run(&request, &failure);
    if (result) {
        for (guint i = 0; i < lens_problems_count(result->problems); i++)
            lens_problems_add_each(meter->warnings, "%s",
                                   lens_problems_get(result->problems, i)->message);
    } else if (g_error_matches(failure, LENS_ERROR, LENS_ERROR_INPUT) ||
               (analysis == &lens_analysis_usage &&
                g_error_matches(failure, LENS_ERROR, LENS_ERROR_USAGE))) {
        /* The only option that usage can object to here is a range outside the log. */
        lens_problems_add_each(meter->warnings, "%s", failure->message);
        result = lens_result_new();
    } else {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return result;
}

/* The largest value in a column, among the rows whose column `where` holds `text`. */
static double read_table(const LensResult *result, const char *name, const char *where,
                         const char *text) {
    const LensTable *table = result->tables->len > 0 ? result->tables->pdata[0] : NULL;
    guint column = table ? lens_table_find_column(table, name) : LENS_NONE;
    double value = NAN;
    for (gsize row = 0; column != LENS_NONE && row < lens_table_count_rows(table); row++) {
        char buffer[LENS_NUMBER_SIZE];
        const char *cell =
            lens_table_get_text(table, row, lens_table_find_column(table, where), buffer);
        if (g_strcmp0(cell, text) == 0)
            value = fmax(value, lens_table_get_real(table, row, column));
    }
    return value;
}

/* The time at stake in the largest finding; a run without tasks has no such findings. */
static double read_largest_loss(const LensResult *result) {
    const LensFact *makespan = lens_result_find_fact(result, "makespan_ms");
    if (!makespan || isnan(makespan->value))
        return NAN;
    double lost_ms = 0;
    for (guint i = 0; i < result->findings->len; i++)
        lost_ms = fmax(lost_ms, g_array_index(result->findings, LensFinding, i).lost_ms);
    return lost_ms;
}

static double read_result(const LensMeter *meter, const LensMetric *metric, const char *argument,
                          const LensResult *result) {
    if (*argument && metric->analysis != &lens_analysis_bmu) {
        g_autofree char *column = g_strndup(metric->key, strlen(metric->key) - 1);
        return read_table(result, column,
                          metric->analysis == &lens_analysis_tasks ? "task" : "state", argument);
    }
    if (is_loss(metric))
        return read_largest_loss(result);
    for (guint i = 0; i < result->facts->len; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        if (*argument ? g_str_has_prefix(fact->key, "bmu:") : g_str_equal(fact->key, metric->key))
            return fact->value;
    }

    /* The table has more than the headlines; but its zeros say nothing if no pause was recorded. */
    if (metric->analysis != &lens_analysis_pauses || !lens_result_find_fact(result, "pause_count"))
        return NAN;
    const char *stream = lens_params_get(meter->request->params, "stream");
    return stream ? read_table(result, metric->key, "stream", stream)
                  : read_table(result, metric->key, "default", "yes");
}

gboolean lens_meter_read(LensMeter *meter, const char *name, double *value, GError **error) {
    const LensMetric *metric = lens_metric_find(name, error);
    if (!metric)
        return FALSE;
    const char *argument = name + strlen(metric->key);
    gboolean has_window = metric->analysis == &lens_analysis_bmu;
    double window_ms;
    if (has_window && !(lens_parse_real(lens_text(argument), &window_ms) && window_ms > 0))
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("“%s” has no window size; expected one in ms, as in bmu:100"), name);

    const char *key = has_window || is_loss(metric) ? name : metric->analysis->name;
    LensResult *result = g_hash_table_lookup(meter->results, key);
    if (!result) {
        if (!(result = analyse(meter, metric, has_window ? argument : NULL, error)))
            return FALSE;
        g_hash_table_insert(meter->results, g_strdup(key), result);
    }
    *value = read_result(meter, metric, argument, result);
    return TRUE;
}
