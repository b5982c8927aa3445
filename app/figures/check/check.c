/* Limits on a run's figures, given outright or as a tolerance against a baseline. */
#include "base/sorted.h"
#include "figures/check/metrics.h"
#include "figures/registry.h"

typedef struct {
    LensResult *result;
    LensTable *table;
    LensMeter *meter;
    GPtrArray *baselines; /* LensMeter */
    double tolerance;     /* as a share */
    gboolean used_baseline;
} Check;

static void check_clear(Check *check) {
    g_clear_pointer(&check->meter, lens_meter_free);
    g_clear_pointer(&check->baselines, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* What is compared is what is printed, so a limit copied from the table holds. */
static double tidy(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", value), NULL);
}

static gboolean judge(Check *check, const char *name, LensBound bound, double limit,
                      double baseline, GError **error) {
    double value;
    if (!lens_meter_read(check->meter, name, &value, error))
        return FALSE;
    value = tidy(value);
    limit = tidy(limit);
    gboolean passed = bound == LENS_BOUND_MAX ? value <= limit : value >= limit;
    if (isnan(value))
        lens_problems_add_each(check->result->problems,
                               _("%s cannot be measured in this run, so its limit fails"), name);
    else if (isnan(limit))
        lens_problems_add_each(check->result->problems,
                               _("%s cannot be measured in the baseline, so its limit fails"),
                               name);

    lens_table_add_text(check->table, name);
    lens_table_add_real(check->table, value);
    lens_table_add_real(check->table, limit);
    lens_table_add_text(check->table, passed ? "pass" : "fail");
    lens_table_add_text(check->table, bound == LENS_BOUND_MAX ? "max" : "min");
    lens_table_add_real(check->table, tidy(baseline));
    check->result->failed |= !passed;
    return TRUE;
}

/* The median over the baseline's runs that have the metric. */
static gboolean read_baseline(const Check *check, const char *name, double *median,
                              GError **error) {
    g_autofree double *values = g_new(double, check->baselines->len);
    gsize n = 0;
    for (guint i = 0; i < check->baselines->len; i++) {
        if (!lens_meter_read(check->baselines->pdata[i], name, &values[n], error))
            return FALSE;
        n += !isnan(values[n]);
    }
    lens_sort_reals(values, n);
    *median = lens_quantile(values, n, 0.5);
    return TRUE;
}

static gboolean judge_against(Check *check, const char *name, LensBound bound, double baseline,
                              GError **error) {
    double margin = fabs(baseline) * check->tolerance;
    check->used_baseline = TRUE;
    return judge(check, name, bound, baseline + (bound == LENS_BOUND_MAX ? margin : -margin),
                 baseline, error);
}

/* "METRIC=VALUE", or "METRIC" for a limit from the baseline. */
static gboolean apply_limit(Check *check, const char *text, LensBound bound, GError **error) {
    const char *equals = strrchr(text, '=');
    g_autofree char *name = g_strstrip(equals ? g_strndup(text, equals - text) : g_strdup(text));
    double limit;
    if (!lens_metric_find(name, error))
        return FALSE;
    if (!equals && check->baselines->len > 0)
        return read_baseline(check, name, &limit, error) &&
               judge_against(check, name, bound, limit, error);
    if (!equals || !lens_parse_real(lens_text_strip(lens_text(equals + 1)), &limit) ||
        !isfinite(limit))
        return lens_fail(
            error, LENS_ERROR_USAGE,
            _("“%s” is not a limit; expected METRIC=NUMBER, or METRIC with --baseline"), text);
    return judge(check, name, bound, limit, NAN, error);
}

static gboolean apply_usual_limits(Check *check, GError **error) {
    for (const LensMetric *metric = lens_metrics(); metric->key; metric++) {
        double baseline;
        if (metric->against_baseline == LENS_BOUND_NONE)
            continue;
        if (!read_baseline(check, metric->key, &baseline, error) ||
            (!isnan(baseline) &&
             !judge_against(check, metric->key, metric->against_baseline, baseline, error)))
            return FALSE;
    }
    return check->used_baseline ||
           lens_fail(error, LENS_ERROR_USAGE,
                     _("the baseline has none of the usual metrics; name one, as in --max "
                       "total:STATE"));
}

static gboolean read_tolerance(const LensRequest *request, double *share, GError **error) {
    if (!request->companions && lens_params_has(request->params, "tolerance"))
        return lens_fail(error, LENS_ERROR_USAGE, _("--tolerance needs a --baseline"));
    const char *given = lens_params_get(request->params, "tolerance");
    LensText text = {given, strlen(given) - g_str_has_suffix(given, "%")};
    double percent;
    if (!lens_parse_real(lens_text_strip(text), &percent) || !isfinite(percent) || percent < 0)
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("“%s” is not a tolerance; expected a percentage of 0 or more"), given);
    *share = percent / 100;
    return TRUE;
}

static LensTable *add_table(LensResult *result) {
    LensTable *table = lens_result_add_table(result, "checks", _("Checks"));
    lens_table_add_text_column(table, "metric", _("Metric"));
    lens_table_add_real_column(table, "value", _("Value"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "limit", _("Limit"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "result", _("Result"));
    lens_table_add_text_column(table, "bound", _("Bound"));
    lens_table_add_real_column(table, "baseline", _("Baseline"), LENS_ALL_DIGITS);
    return table;
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_auto(Check) check = {
        result,
        add_table(result),
        lens_meter_new(request, lens_request_get_run(request, 0), result->problems),
        g_ptr_array_new_with_free_func((GDestroyNotify)lens_meter_free),
    };
    if (!read_tolerance(request, &check.tolerance, error))
        return FALSE;
    for (guint i = 0; request->companions && i < request->companions->len; i++)
        g_ptr_array_add(check.baselines,
                        lens_meter_new(request, request->companions->pdata[i], result->problems));

    for (LensBound bound = LENS_BOUND_MAX; bound <= LENS_BOUND_MIN; bound++) {
        const char *const *limits =
            lens_params_get_list(request->params, bound == LENS_BOUND_MAX ? "max" : "min");
        for (; *limits; limits++) {
            if (!apply_limit(&check, *limits, bound, error))
                return FALSE;
        }
    }
    if (check.baselines->len > 0 && !check.used_baseline && !apply_usual_limits(&check, error))
        return FALSE;
    return lens_table_count_rows(check.table) > 0 ||
           lens_fail(error, LENS_ERROR_USAGE,
                     _("there is nothing to check; give --max, --min or --baseline"));
}

static const LensParam params[] = {
    {"max", 0, LENS_PARAM_LIST, NULL,
     N_("Fail above this value; with no value, above the baseline's"), "METRIC=VALUE"},
    {"min", 0, LENS_PARAM_LIST, NULL,
     N_("Fail below this value; with no value, below the baseline's"), "METRIC=VALUE"},
    {"tolerance", 0, LENS_PARAM_TEXT, NULL,
     N_("How much worse than the baseline still passes (5 by default)"), "PERCENT", "5"},
    {"range", 'r', LENS_PARAM_TEXT, NULL, N_("Measure this time range alone"), "A:B"},
    {"stream", 0, LENS_PARAM_TEXT, NULL, N_("The stream of a GC log"), "NAME"},
    {"stalls", 0, LENS_PARAM_FLAG, NULL, N_("Count stalls and pacing as pauses in bmu:MS")},
    {0},
};

const LensAnalysis lens_analysis_check = {
    .name = "check",
    .title = N_("Check"),
    .summary = N_("Test a run against limits or a baseline, and exit 3 if it fails"),
    .inputs = "INPUT",
    .example = "g1.log --max max_pause_ms=500 --min bmu:1000=0.1",
    .needs = LENS_DATA_ANY,
    .params = params,
    .companion = {"baseline", 0, NULL, N_("A run to compare with; of several, the median counts"),
                  LENS_DATA_ANY},
    .compute = compute,
};
