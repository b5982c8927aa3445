#include "pages/tab.h"

#include "figures/registry.h"
#include "pages/computation.h"

#define NARROWEST_TICKS 4

struct _LensTab {
    GObject parent;
    LensWorkspace *workspace;
    const LensAnalysis *analysis;
    LensRunChoice *choice;
    gboolean active;

    GPtrArray *parts[LENS_N_PARTS]; /* LensOpenRun */
    LensOpenRun *owner;             /* one of the main part */
    LensComputation *computation;
};

G_DEFINE_TYPE(LensTab, lens_tab, G_TYPE_OBJECT)

static guint changed_signal, refused_signal, left_signal;

const LensAnalysis *lens_analysis_for_page(const char *name) {
    const LensAnalysis *named = NULL;
    for (const LensAnalysis *const *each = lens_analyses(); *each; each++) {
        if (g_strcmp0((*each)->page, name) == 0)
            return *each;
        if ((*each)->page && g_str_equal((*each)->name, name))
            named = *each;
    }
    return named;
}

static void emit_changed(LensTab *self) {
    g_signal_emit(self, changed_signal, 0);
}

static LensViewState *get_state(LensTab *self) {
    return lens_open_run_get_state(self->owner);
}

static const LensTrace *get_trace(LensTab *self) {
    return lens_open_run_get_run(self->owner)->trace;
}

static LensOpenRun *choose_owner(LensTab *self) {
    GPtrArray *runs = self->parts[LENS_PART_MAIN];
    g_autoptr(GPtrArray) suitable =
        lens_run_choice_list_suitable(self->choice, self->analysis, LENS_PART_MAIN);
    if (runs->len == 0 || (lens_analysis_has_rivals(self->analysis) && suitable->len < 2))
        return NULL;
    LensOpenRun *current = lens_workspace_find_current(self->workspace, self->analysis->needs);
    gboolean follows_current =
        lens_analysis_shares_time(self->analysis) && g_ptr_array_find(runs, current, NULL);
    return follows_current ? current : runs->pdata[0];
}

gboolean lens_tab_has_runs_for(LensTab *self, const LensAnalysis *analysis) {
    return lens_workspace_find_current(self->workspace, analysis->needs) != NULL;
}

/* With no run for its analysis, the page turns to the first of its others that has one. */
static const LensAnalysis *choose_analysis(LensTab *self) {
    if (lens_tab_has_runs_for(self, self->analysis))
        return self->analysis;
    for (const LensAnalysis *const *each = lens_analyses(); *each; each++)
        if (g_strcmp0((*each)->page, self->analysis->page) == 0 &&
            lens_tab_has_runs_for(self, *each))
            return *each;
    return lens_analysis_for_page(self->analysis->page);
}

static void refresh(LensTab *self) {
    const LensAnalysis *before = self->analysis;
    self->analysis = choose_analysis(self);
    g_autoptr(LensOpenRun) previous = self->owner ? g_object_ref(self->owner) : NULL;
    for (guint part = 0; part < LENS_N_PARTS; part++) {
        g_clear_pointer(&self->parts[part], g_ptr_array_unref);
        self->parts[part] = lens_run_choice_list(self->choice, self->analysis, part);
    }
    self->owner = choose_owner(self);
    if (self->owner != previous || self->analysis != before)
        lens_computation_clear(self->computation);
    if (self->owner && self->active) {
        g_autoptr(LensQuery) query = lens_tab_query_new(self);
        lens_computation_ask(self->computation, query);
    }
    emit_changed(self);
}

static gboolean is_open(LensTab *self, const LensRun *run) {
    for (guint i = 0; i < lens_workspace_count(self->workspace); i++)
        if (lens_open_run_get_run(lens_workspace_get(self->workspace, i)) == run)
            return TRUE;
    return FALSE;
}

static gboolean are_open(LensTab *self, const GPtrArray *runs) {
    gboolean all = TRUE;
    for (guint i = 0; all && i < runs->len; i++)
        all = is_open(self, runs->pdata[i]);
    return all;
}

static void on_workspace_changed(LensTab *self) {
    const LensQuery *asked = lens_computation_get_query(self->computation);
    /* A tab that nobody looks at must not keep the memory of a run that is gone. */
    if (asked && !self->active &&
        !(are_open(self, asked->runs) && are_open(self, asked->companions)))
        lens_computation_clear(self->computation);
    lens_run_choice_prune(self->choice);
    refresh(self);
}

LensTab *lens_tab_new(LensWorkspace *workspace, const LensAnalysis *analysis) {
    LensTab *self = g_object_new(LENS_TYPE_TAB, NULL);
    self->workspace = g_object_ref(workspace);
    self->analysis = analysis;
    self->choice = lens_run_choice_new(workspace);
    self->computation = lens_computation_new();
    g_signal_connect_object(workspace, "changed", G_CALLBACK(on_workspace_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->computation, "finished", G_CALLBACK(emit_changed), self,
                            G_CONNECT_SWAPPED);
    refresh(self);
    return self;
}

void lens_tab_set_active(LensTab *self, gboolean active) {
    self->active = active;
    refresh(self);
}

LensWorkspace *lens_tab_get_workspace(LensTab *self) {
    return self->workspace;
}

const LensAnalysis *lens_tab_get_analysis(LensTab *self) {
    return self->analysis;
}

void lens_tab_set_analysis(LensTab *self, const LensAnalysis *analysis) {
    if (analysis == self->analysis || !lens_tab_has_runs_for(self, analysis))
        return;
    self->analysis = analysis;
    lens_computation_clear(self->computation);
    refresh(self);
}

const LensRunChoice *lens_tab_get_choice(LensTab *self) {
    return self->choice;
}

void lens_tab_toggle_run(LensTab *self, LensPart part, LensOpenRun *open) {
    lens_run_choice_toggle(self->choice, self->analysis, part, open);
    refresh(self);
}

LensOpenRun *lens_tab_get_owner(LensTab *self) {
    return self->owner;
}

const LensParams *lens_tab_get_params(LensTab *self) {
    return self->owner ? lens_view_state_get_params(get_state(self), self->analysis) : NULL;
}

LensQuery *lens_tab_query_new(LensTab *self) {
    if (!self->owner)
        return NULL;
    return lens_query_new(self->analysis, self->parts[LENS_PART_MAIN],
                          self->parts[LENS_PART_COMPANION], lens_tab_get_params(self));
}

gboolean lens_tab_is_busy(LensTab *self) {
    return lens_computation_is_busy(self->computation);
}

LensResult *lens_tab_get_result(LensTab *self) {
    return lens_computation_get_result(self->computation);
}

const GError *lens_tab_get_error(LensTab *self) {
    return lens_computation_get_error(self->computation);
}

/* Time */

gboolean lens_tab_shares_time(LensTab *self) {
    return self->owner && lens_analysis_shares_time(self->analysis) &&
           (get_trace(self) || self->analysis->range_kind == LENS_RANGE_TIME_SECONDS);
}

double lens_tab_get_time_scale(LensTab *self) {
    if (self->analysis->range_kind != LENS_RANGE_TIME_SECONDS)
        return 1;
    return (get_trace(self) ? get_trace(self)->unit_ms : 1) / 1000;
}

LensSpan lens_tab_get_time_span(LensTab *self) {
    LensRequest request = {.analysis = self->analysis, .params = lens_tab_get_params(self)};
    const char *text = lens_params_get(request.params, "range");
    const LensTrace *trace = get_trace(self);
    LensTimeRange named;
    if (text && !strchr(text, ':') && trace &&
        lens_request_get_time_range(&request, trace, &named, NULL))
        return (LensSpan){lens_trace_to_unit(trace, named.start),
                          lens_trace_to_unit(trace, named.end)};
    return lens_params_get_span(request.params, "range");
}

LensView *lens_tab_view_new(LensTab *self) {
    const LensParams *params = lens_tab_get_params(self);
    LensView *view = params ? lens_view_new_from_params(params, NULL) : NULL;
    if (!view)
        return lens_view_new();
    if (lens_tab_shares_time(self) && lens_params_has(params, "range")) {
        LensSpan span = lens_tab_get_time_span(self);
        double scale = lens_tab_get_time_scale(self);
        lens_view_set_range(view, "x-range", (LensSpan){span.from * scale, span.to * scale});
    }
    return view;
}

/* Undoes the last bits of a change of unit, so that 0.07 s is 70 ms. */
static double to_trace_unit(double value, double scale) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return scale == 1
               ? value
               : g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value / scale), NULL);
}

/* Spells "x-range" as the shared "range". FALSE if that is finer than the trace's clock. */
static gboolean move_to_shared_range(LensTab *self, LensJump *jump) {
    for (guint i = 0; i < jump->settings->len; i++) {
        LensSetting *setting = &g_array_index(jump->settings, LensSetting, i);
        g_autoptr(LensParams) reader = lens_params_copy(lens_tab_get_params(self));
        if (!g_str_equal(setting->name, "x-range") ||
            !lens_params_set(reader, "x-range", setting->value, NULL))
            continue;
        g_free(setting->name);
        setting->name = g_strdup("range");
        if (!setting->value)
            continue;
        LensSpan span = lens_params_get_span(reader, "x-range");
        double scale = lens_tab_get_time_scale(self);
        span = (LensSpan){to_trace_unit(span.from, scale), to_trace_unit(span.to, scale)};
        g_free(setting->value);
        setting->value = lens_span_dup(span);
        const LensTrace *trace = get_trace(self);
        if (trace && span.to - span.from < lens_trace_to_unit(trace, NARROWEST_TICKS))
            return FALSE;
    }
    return TRUE;
}

/* Changes */

static gboolean apply(LensTab *self, const LensJump *jump, LensChange change,
                      const LensAnalysis *spared) {
    if (!self->owner)
        return FALSE;
    g_autoptr(LensJump) here = lens_jump_copy(jump);
    if (lens_tab_shares_time(self) && !move_to_shared_range(self, here))
        return FALSE;
    g_autoptr(GError) error = NULL;
    if (!lens_view_state_apply(get_state(self), self->analysis, here, change, spared, &error)) {
        g_signal_emit(self, refused_signal, 0, error->message);
        return FALSE;
    }
    refresh(self);
    return TRUE;
}

gboolean lens_tab_change(LensTab *self, const LensJump *jump, LensChange change) {
    return apply(self, jump, change, NULL);
}

gboolean lens_tab_set(LensTab *self, const char *name, const char *value) {
    g_autoptr(LensJump) jump = lens_jump_set(lens_jump_new(NULL), name, value);
    return lens_tab_change(self, jump, LENS_CHANGE_CONTROL);
}

LensOpenRun *lens_tab_find_run(LensTab *self, const char *name) {
    const LensResult *result = lens_tab_get_result(self);
    for (guint i = 0; name && result && i < result->runs->len; i++) {
        const LensRun *alias = result->runs->pdata[i];
        for (guint o = 0;
             g_str_equal(alias->name, name) && o < lens_workspace_count(self->workspace); o++) {
            LensOpenRun *open = lens_workspace_get(self->workspace, o);
            if (lens_open_run_get_run(open) == alias->original)
                return open;
        }
    }
    return self->owner;
}

void lens_tab_follow(LensTab *self, const LensJump *jump) {
    /* The jump may belong to a result that does not outlive the change. */
    g_autoptr(LensJump) copy = lens_jump_copy(jump);
    if (!copy->page || (lens_analysis_for_page(copy->page) == self->analysis &&
                        lens_tab_find_run(self, copy->run) == self->owner))
        lens_tab_change(self, copy, LENS_CHANGE_CHOICE);
    else
        g_signal_emit(self, left_signal, 0, copy);
}

void lens_tab_receive(LensTab *self, const LensJump *jump, const LensAnalysis *origin) {
    /* The findings stay as they are while the user visits their evidence, one after the other. */
    apply(self, jump, LENS_CHANGE_ARRIVAL, origin == &lens_analysis_diagnose ? origin : NULL);
}

void lens_tab_press(LensTab *self, const char *id) {
    const LensResult *result = lens_tab_get_result(self);
    for (guint i = 0; result && i < result->buttons->len; i++) {
        const LensButton *button = &g_array_index(result->buttons, LensButton, i);
        if (button->jump && g_str_equal(button->id, id)) {
            lens_tab_follow(self, button->jump);
            return;
        }
    }
}

gboolean lens_tab_can_go_back(LensTab *self) {
    return self->owner && lens_view_state_can_go_back(get_state(self), self->analysis);
}

void lens_tab_go_back(LensTab *self) {
    if (self->owner)
        lens_view_state_go_back(get_state(self), self->analysis);
    refresh(self);
}

void lens_tab_clear_marks(LensTab *self) {
    if (!self->owner)
        return;
    g_autoptr(GPtrArray) marks = lens_view_state_list_marks(get_state(self), self->analysis);
    g_autoptr(LensJump) jump = lens_jump_new(NULL);
    for (guint i = 0; i < marks->len; i++)
        lens_jump_set(jump, marks->pdata[i], NULL);
    lens_tab_change(self, jump, LENS_CHANGE_CONTROL);
}

void lens_tab_reset(LensTab *self) {
    const LensParams *params = lens_tab_get_params(self);
    g_autoptr(LensJump) jump = lens_jump_new(NULL);
    for (guint i = 0; params && i < lens_params_count(params); i++)
        lens_jump_set(jump, lens_params_get_spec(params, i)->name, NULL);
    lens_tab_change(self, jump, LENS_CHANGE_CONTROL);
}

static void finalize(GObject *object) {
    LensTab *self = LENS_TAB(object);
    lens_computation_clear(self->computation);
    g_object_unref(self->computation);
    for (guint part = 0; part < LENS_N_PARTS; part++)
        g_ptr_array_unref(self->parts[part]);
    lens_run_choice_free(self->choice);
    g_object_unref(self->workspace);
    G_OBJECT_CLASS(lens_tab_parent_class)->finalize(object);
}

static void lens_tab_class_init(LensTabClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", LENS_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
    refused_signal = g_signal_new("refused", LENS_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_STRING);
    left_signal = g_signal_new("left", LENS_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void lens_tab_init(G_GNUC_UNUSED LensTab *self) {
}
