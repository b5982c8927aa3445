#include "figures/summary/explainers.h"

static void (*const explainers[LENS_N_CAUSES])(LensExplanation *self) = {
    [LENS_CAUSE_SLOW_WORKERS] = lens_explain_slow_workers,
    [LENS_CAUSE_OUTLIERS] = lens_explain_outliers,
    [LENS_CAUSE_FETCHES] = lens_explain_fetches,
    [LENS_CAUSE_MESSAGES] = lens_explain_messages,
    [LENS_CAUSE_STALLS] = lens_explain_stalls,
    [LENS_CAUSE_OVERHEAD] = lens_explain_overhead,
    [LENS_CAUSE_UNEXPLAINED] = lens_explain_unexplained,
    [LENS_CAUSE_BACKLOG] = lens_explain_backlog,
    [LENS_CAUSE_RANKS] = lens_explain_ranks,
    [LENS_CAUSE_KINDS] = lens_explain_kinds,
    [LENS_CAUSE_PLACEMENT] = lens_explain_placement,
    [LENS_CAUSE_PACE] = lens_explain_pace,
    [LENS_CAUSE_PAUSES] = lens_explain_pauses,
    [LENS_CAUSE_DEPENDENCIES] = lens_explain_dependencies,
    [LENS_CAUSE_GRAIN] = lens_explain_grain,
};

/* A jump starts from a plain timeline, whatever the last one turned on. */
static void reset_others(LensJump *jump) {
    static const char *const names[] = {"lanes",  "highlight", "critical-path",
                                        "bounds", "outliers",  "panel",
                                        "task",   "find",      "durations"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        gboolean is_set = FALSE;
        for (guint k = 0; k < jump->settings->len; k++)
            is_set |= g_str_equal(g_array_index(jump->settings, LensSetting, k).name, names[i]);
        if (!is_set)
            lens_jump_set(jump, names[i], NULL);
    }
}

LensExplanation *lens_explanation_new(const LensDiagnosis *diagnosis, const LensShares *breakdown,
                                      LensLoss loss) {
    LensExplanation *self = g_new(LensExplanation, 1);
    *self = (LensExplanation){diagnosis, breakdown, .range = diagnosis->set->span,
                              .jump = lens_jump_new("timeline"), .strings = lens_strings_new()};
    explainers[lens_diagnosis_main_cause(diagnosis, loss)](self);
    lens_jump_set_span(self->jump, "range",
                       (LensSpan){lens_trace_to_unit(diagnosis->trace, self->range.start),
                                  lens_trace_to_unit(diagnosis->trace, self->range.end)});
    reset_others(self->jump);
    return self;
}

void lens_explanation_free(LensExplanation *explanation) {
    g_clear_pointer(&explanation->jump, lens_jump_free);
    g_ptr_array_unref(explanation->strings);
    g_free(explanation);
}

LensSpan lens_explanation_range_ms(const LensExplanation *explanation) {
    const LensTrace *trace = explanation->diagnosis->trace;
    return (LensSpan){lens_trace_to_ms(trace, explanation->range.start),
                      lens_trace_to_ms(trace, explanation->range.end)};
}

const char *lens_explain_share(LensExplanation *self, LensPart part) {
    return lens_say_share(self->strings, self->breakdown->total_ms[part],
                          self->diagnosis->makespan_ms * self->breakdown->n_rows);
}

const char *lens_explain_heaviest_type(const LensExplanation *self, const double *weights,
                                       double *sum) {
    const LensTrace *trace = self->diagnosis->trace;
    g_autofree double *of_name = g_new0(double, lens_names_count(trace->names));
    guint32 heaviest = lens_explain_task(self, 0)->name;
    for (guint32 i = 0; i < self->diagnosis->set->n; i++) {
        if (weights[i] <= 0)
            continue;
        guint32 name = lens_explain_task(self, i)->name;
        of_name[name] += weights[i];
        heaviest = of_name[name] > of_name[heaviest] ? name : heaviest;
    }
    if (sum)
        *sum = of_name[heaviest];
    return lens_trace_name(trace, heaviest);
}

void lens_explain_focus(LensExplanation *self, LensTime start, LensTime end) {
    LensTimeRange span = self->diagnosis->set->span;
    start = CLAMP(start, span.start, span.end);
    end = CLAMP(end, start, span.end);
    if (start < end)
        self->range = (LensTimeRange){start - MIN(end - start, start - span.start),
                                      end + MIN(end - start, span.end - end)};
}

void lens_explain_focus_part(LensExplanation *self, LensPart part) {
    LensTimeRange stretch = lens_shares_find_stretch(self->breakdown, part);
    if (stretch.start < stretch.end)
        self->range = stretch;
    lens_jump_set(self->jump, "panel", "breakdown");
}
