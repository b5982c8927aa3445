/* Where a run's time went, and why. */
#include "analysis/diagnosis/state-shares.h"
#include "figures/lane-filter.h"
#include "figures/registry.h"
#include "figures/summary/parts.h"

static void tabulate_findings(const LensResult *result, LensTable *table) {
    lens_table_add_text_column(table, "kind", _("Kind"));
    lens_table_add_real_column(table, "lost_ms", _("Lost (ms)"), 6);
    lens_table_add_text_column(table, "subject", _("Subject"));
    lens_table_add_real_column(table, "start_ms", _("From (ms)"), 6);
    lens_table_add_real_column(table, "end_ms", _("To (ms)"), 6);
    lens_table_add_text_column(table, "text", _("Finding"));
    for (gboolean remarks = FALSE; remarks <= TRUE; remarks++) {
        for (guint i = 0; i < result->findings->len; i++) {
            const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
            if (lens_finding_is_aside(finding) != remarks)
                continue;
            lens_table_add_text(table, finding->kind);
            lens_table_add_real(table, finding->lost_ms);
            lens_table_add_text(table, finding->subject);
            lens_table_add_real(table, finding->range.from);
            lens_table_add_real(table, finding->range.to);
            lens_table_add_text(table, finding->text);
        }
    }
}

/* A run with no trace is summed up by its own analysis, over the same range and lanes. */
static gboolean delegate(const LensRequest *request, LensResult *result, GError **error) {
    const LensAnalysis *analysis = lens_analysis_for_run(lens_request_get_run(request, 0));
    g_autoptr(LensParams) params = lens_analysis_params_new(analysis);
    g_autoptr(LensJump) shared = lens_jump_new(NULL);
    lens_jump_set(shared, "range", lens_params_get(request->params, "range"));
    lens_jump_set(shared, "x-range", lens_params_get(request->params, "x-range"));
    for (const char *const *lane = lens_params_get_list(request->params, "lanes"); *lane; lane++)
        lens_jump_set(shared, "lanes", *lane);
    LensRequest own = *request;
    own.analysis = analysis;
    own.params = params;
    own.companions = NULL;
    own.want = LENS_WANT_SUMMARY | (request->want & LENS_WANT_FIGURE);
    if (!lens_params_apply(params, shared, error) || !analysis->compute(&own, result, error))
        return FALSE;
    for (guint i = 0; i < result->findings->len; i++) {
        LensJump *jump = g_array_index(result->findings, LensFinding, i).jump;
        if (jump && !jump->page)
            jump->page = g_strdup(analysis->page);
    }
    return TRUE;
}

static gboolean has_chosen_lane(const LensTrace *trace, const LensParams *params) {
    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(params);
    g_autoptr(GArray) lanes = lens_main_lanes_new(trace);
    for (guint i = 0; i < lanes->len; i++)
        if (lens_lane_filter_keeps(filter, lens_main_lane_name(trace, lanes, i)))
            return TRUE;
    return FALSE;
}

static gboolean summarise_trace(const LensRequest *request, const LensTrace *trace,
                                LensResult *result, GError **error) {
    LensTimeRange range;
    if (!lens_request_get_time_range(request, trace, &range, error))
        return FALSE;
    if (lens_params_has(request->params, "lanes") && !has_chosen_lane(trace, request->params))
        lens_problems_add(result->problems, 0, _("no lane matches --lanes"));
    g_autoptr(LensDiagnosis) diagnosis = lens_diagnosis_new(trace, range, LENS_EVIDENCE_RECORDED);
    if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
        return FALSE;
    if (diagnosis)
        lens_summarise_tasks(request, diagnosis, result);
    else
        lens_summarise_states(request, range, result);
    return TRUE;
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    const LensTrace *trace = lens_request_get_run(request, 0)->trace;
    LensTable *findings = lens_result_add_table(result, "findings", _("Findings"));
    if (!(trace ? summarise_trace(request, trace, result, error)
                : delegate(request, result, error)))
        return FALSE;
    tabulate_findings(result, findings);
    return TRUE;
}

const LensAnalysis lens_analysis_diagnose = {
    .name = "diagnose",
    .page = "summary",
    .title = N_("Summary"),
    .summary = N_("Say where a run's time went, and what to try"),
    .inputs = "INPUT",
    .example = "cholesky-lws",
    .missing =
        N_("Open a trace, a GC log, a usage log or a performance model. StarPU records a trace "
           "when it is built with FxT and run with STARPU_FXT_TRACE=1."),
    .needs = LENS_DATA_ANY,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .companion = {"models", 'm', N_("Models"),
                  N_("Check these performance models against the tasks that ran"), LENS_DATA_MODELS,
                  TRUE},
    .compute = compute,
};
