#include "base/ordering.h"
#include "figures/summary/parts.h"
#include "figures/summary/phrases.h"
#include "model/perfmodel-match.h"

/* A model is off when its median error is this factor, either way. */
#define MISMATCH 1.5
#define MAX_MISMATCHES 5

/* Workers busy for less than this share of the run are mostly unused. */
#define MOSTLY_UNUSED 0.25

static void note(LensResult *result, const char *text) {
    lens_result_add_finding(result, LENS_FINDING_NOTE, NULL, "%s", text);
}

/* A kind of worker that sat idle and never tried the run's main type of task. */
static void note_untried_kinds(const LensDiagnosis *diagnosis, LensResult *result) {
    const LensTaskSet *set = diagnosis->set;
    const LensWorkload *workload = diagnosis->known;
    g_autofree double *type_ms = g_new0(double, workload->types->len);
    double kind_ms[LENS_MAX_KINDS] = {0};
    guint32 main_type = 0;
    for (guint32 i = 0; i < set->n; i++) {
        kind_ms[lens_task_set_kind(set, i)] += set->duration_ms[i];
        type_ms[set->type[i]] += set->duration_ms[i];
        main_type = type_ms[set->type[i]] > type_ms[main_type] ? set->type[i] : main_type;
    }
    const char *name = lens_workload_type(workload, main_type)->name;
    g_autoptr(GPtrArray) strings = lens_strings_new();
    for (guint kind = 0; kind < workload->n_kinds; kind++) {
        double capacity_ms = diagnosis->makespan_ms * workload->n_workers[kind];
        gboolean is_tried = FALSE;
        for (guint32 type = 0; type < workload->types->len; type++)
            is_tried |= lens_workload_type(workload, type)->name == name &&
                        isfinite(lens_workload_cost_ms(workload, type, kind));
        if (!is_tried && kind_ms[kind] < MOSTLY_UNUSED * capacity_ms)
            note(result,
                 lens_say(strings,
                          _("%s workers ran tasks for %s of the time and never ran %s, so the "
                            "trace cannot tell whether they would have helped with it."),
                          workload->kinds[kind],
                          lens_say_share(strings, kind_ms[kind], capacity_ms), name));
    }
}

static gboolean has_peers(const LensWorkload *workload) {
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        if (workload->n_workers[kind] > 1)
            return TRUE;
    return FALSE;
}

static gboolean has_runtime_states(const LensTrace *trace) {
    for (guint i = 0; i < trace->states->len; i++)
        if (lens_trace_state(trace, i)->class == LENS_CLASS_RUNTIME)
            return TRUE;
    return FALSE;
}

static void note_contradictions(const LensDiagnosis *diagnosis, LensResult *result) {
    guint n = diagnosis->graph->n_contradicted;
    if (n > 0 && diagnosis->history->evidence == LENS_EVIDENCE_RECORDED)
        lens_result_add_finding(
            result, LENS_FINDING_NOTE, NULL,
            ngettext("%u dependency is ignored, because it closes a cycle or its task started "
                     "before the one that it waits for.",
                     "%u dependencies are ignored, because they close a cycle or their tasks "
                     "started before those that they wait for.",
                     n),
            n);
    n = diagnosis->history->n_overlapping;
    if (n > 0)
        lens_result_add_finding(
            result, LENS_FINDING_NOTE, NULL,
            ngettext("%u task overlaps an earlier one on its worker. The bounds and the estimates "
                     "take a worker to run one task at a time.",
                     "%u tasks overlap earlier ones on their workers. The bounds and the estimates "
                     "take a worker to run one task at a time.",
                     n),
            n);
}

void lens_note_missing_evidence(const LensDiagnosis *diagnosis, LensResult *result) {
    const LensHistory *history = diagnosis->history;
    if (history->evidence == LENS_EVIDENCE_INFERRED)
        note(result,
             _("This file records no dependencies, so there is no critical path. Each task is "
               "taken to have waited only for the one that ended just before it became ready, "
               "which makes the estimates rougher than those from the raw trace (prof_file_…)."));
    else if (history->evidence == LENS_EVIDENCE_NONE)
        note(result,
             _("This file records neither dependencies nor when tasks became ready, so there is "
               "no critical path, and dependencies, slow submission and imbalance cannot be "
               "told apart."));
    else if (!history->has_submissions)
        note(result,
             _("This trace does not record when tasks were submitted, so slow submission would "
               "show as another cause."));
    if (!has_runtime_states(diagnosis->trace))
        note(result, _("This file records nothing between the tasks, so waits for data or for MPI "
                       "messages cannot be told from other delays."));
    if (!diagnosis->speeds->repeated)
        note(result, _("Few tasks share a type, a size and a kind of worker, so outliers and slow "
                       "workers may go unseen."));
    else if (!diagnosis->speeds->comparable && has_peers(diagnosis->set->workload))
        note(result,
             _("No two workers ran tasks of the same type and size, so a slow worker would go "
               "unseen."));
    note_untried_kinds(diagnosis, result);
    note_contradictions(diagnosis, result);
}

/* The tasks that one model predicts, by kind of worker. */
typedef struct {
    GArray *ratios[LENS_MAX_KINDS]; /* double: measured over predicted */
} Errors;

static void errors_free(gpointer data) {
    Errors *errors = data;
    for (guint kind = 0; kind < LENS_MAX_KINDS; kind++)
        g_clear_pointer(&errors->ratios[kind], g_array_unref);
    g_free(errors);
}

static GHashTable *by_model_new(const GPtrArray *models, const LensTaskSet *set) {
    GHashTable *by_model = g_hash_table_new_full(NULL, NULL, NULL, errors_free);
    g_autoptr(LensModelMatcher) matcher = lens_model_matcher_new(models, set->trace);
    for (guint32 i = 0; i < set->n; i++) {
        const LensTask *task = lens_trace_task(set->trace, set->task[i]);
        double ratio = set->duration_ms[i] / lens_model_matcher_predict_ms(matcher, task);
        if (!isfinite(ratio) || ratio <= 0)
            continue;
        const LensPerfModel *model = lens_model_matcher_find(matcher, task).model;
        Errors *errors = g_hash_table_lookup(by_model, model);
        if (!errors) {
            errors = g_new0(Errors, 1);
            g_hash_table_insert(by_model, (gpointer)model, errors);
        }
        GArray **ratios = &errors->ratios[lens_task_set_kind(set, i)];
        if (!*ratios)
            *ratios = g_array_new(FALSE, FALSE, sizeof(double));
        g_array_append_val(*ratios, ratio);
    }
    return by_model;
}

static gboolean note_mismatch(const LensPerfModel *model, GArray *ratios, const LensTaskSet *set,
                              guint kind, LensResult *result) {
    double ratio = lens_select_quantile(&g_array_index(ratios, double, 0), ratios->len, 0.5);
    if (ratio < MISMATCH && ratio > 1 / MISMATCH)
        return FALSE;
    g_autoptr(GPtrArray) strings = lens_strings_new();
    LensFinding *finding = lens_result_add_finding(
        result, "model-mismatch", lens_jump_set(lens_jump_new("perfmodel"), "symbol", model->name),
        _("On %s, the median %s task took %s times what its model predicts. A scheduler that "
          "relies on the model is misled: calibrate it again with STARPU_CALIBRATE=2."),
        set->workload->kinds[kind], model->stem, lens_say_ratio(strings, ratio));
    finding->subject = g_strdup(model->stem);
    finding->range = (LensSpan){lens_trace_to_ms(set->trace, set->span.start),
                                lens_trace_to_ms(set->trace, set->span.end)};
    return TRUE;
}

static void add_models(GPtrArray *models, const GPtrArray *runs) {
    for (guint i = 0; runs && i < runs->len; i++) {
        const LensRun *run = g_ptr_array_index(runs, i);
        if (run->models)
            g_ptr_array_extend(models, run->models, NULL, NULL);
    }
}

void lens_note_model_mismatches(const LensRequest *request, const LensTaskSet *set,
                                LensResult *result) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    add_models(models, request->companions);
    add_models(models, request->runs);
    if (!models->len)
        return;
    g_autoptr(GHashTable) by_model = by_model_new(models, set);
    guint n_found = 0;
    for (guint i = 0; i < models->len && n_found < MAX_MISMATCHES; i++) {
        const Errors *errors = g_hash_table_lookup(by_model, models->pdata[i]);
        for (guint kind = 0; errors && kind < LENS_MAX_KINDS; kind++)
            if (errors->ratios[kind])
                n_found += note_mismatch(models->pdata[i], errors->ratios[kind], set, kind, result);
    }
    if (!g_hash_table_size(by_model))
        note(result, _("The models given predict none of the tasks that ran."));
    else if (!n_found)
        note(result, _("Where the models make a prediction, the median task is within a factor of "
                       "1.5 of it."));
}
