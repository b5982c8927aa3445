#include "pages/view-state.h"

#include "figures/registry.h"

#define GLIDE_PAUSE_US (600 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_HISTORY 200

typedef struct {
    LensParams *params;
    GHashTable *marks; /* a set of parameter names, which belong to their specs */
} View;

typedef struct {
    const LensAnalysis *analysis;
    LensJump *undo;
} Zoom;

struct LensViewState {
    GHashTable *views; /* LensAnalysis to View */
    GArray *history;   /* Zoom, the latest last */
    gint64 last_glide_us;
};

static const char *const shared_names[] = {"range", "selection", "hide", NULL};

static void view_free(View *view) {
    lens_params_free(view->params);
    g_hash_table_unref(view->marks);
    g_free(view);
}

static void zoom_clear(Zoom *zoom) {
    lens_jump_free(zoom->undo);
}

LensViewState *lens_view_state_new(void) {
    LensViewState *state = g_new0(LensViewState, 1);
    state->views = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)view_free);
    state->history = g_array_new(FALSE, FALSE, sizeof(Zoom));
    g_array_set_clear_func(state->history, (GDestroyNotify)zoom_clear);
    return state;
}

void lens_view_state_free(LensViewState *state) {
    g_hash_table_unref(state->views);
    g_array_unref(state->history);
    g_free(state);
}

gboolean lens_analysis_shares_time(const LensAnalysis *analysis) {
    return analysis->range_kind == LENS_RANGE_TIME ||
           analysis->range_kind == LENS_RANGE_TIME_SECONDS;
}

static View *get_view(LensViewState *state, const LensAnalysis *analysis) {
    View *view = g_hash_table_lookup(state->views, analysis);
    if (!view) {
        view = g_new(View, 1);
        *view =
            (View){lens_analysis_params_new(analysis), g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(state->views, (gpointer)analysis, view);
    }
    return view;
}

const LensParams *lens_view_state_get_params(LensViewState *state, const LensAnalysis *analysis) {
    return get_view(state, analysis)->params;
}

char *lens_params_text_dup(const LensParams *params, const char *name) {
    if (!lens_params_has(params, name))
        return NULL;
    if (lens_params_find(params, name)->type == LENS_PARAM_LIST)
        return g_strjoinv(", ", (GStrv)lens_params_get_list(params, name));
    return g_strdup(lens_params_get(params, name));
}

void lens_jump_add_value(LensJump *jump, const LensParams *params, const char *name) {
    if (!lens_params_has(params, name))
        lens_jump_set(jump, name, NULL);
    else if (lens_params_find(params, name)->type != LENS_PARAM_LIST)
        lens_jump_set(jump, name, lens_params_get(params, name));
    else
        for (const char *const *value = lens_params_get_list(params, name); *value; value++)
            lens_jump_set(jump, name, *value);
}

static gboolean differs(const LensParams *a, const LensParams *b, const char *name) {
    g_autofree char *in_a = lens_params_text_dup(a, name);
    g_autofree char *in_b = lens_params_text_dup(b, name);
    return g_strcmp0(in_a, in_b) != 0;
}

static const LensSetting *find_setting(const LensJump *jump, const char *name) {
    for (guint i = 0; i < jump->settings->len; i++)
        if (g_str_equal(g_array_index(jump->settings, LensSetting, i).name, name))
            return &g_array_index(jump->settings, LensSetting, i);
    return NULL;
}

static gboolean is_range(const char *name) {
    return g_str_has_suffix(name, "range");
}

static void share(LensViewState *state, const LensAnalysis *analysis, const LensJump *jump,
                  const LensAnalysis *spared) {
    if (!lens_analysis_shares_time(analysis))
        return;
    const LensParams *params = get_view(state, analysis)->params;
    g_autoptr(LensJump) shared = lens_jump_new(NULL);
    for (const char *const *name = shared_names; *name; name++)
        if (find_setting(jump, *name) && lens_params_find(params, *name))
            lens_jump_add_value(shared, params, *name);
    for (const LensAnalysis *const *other = lens_analyses(); *other; other++)
        if (*other != analysis && *other != spared && lens_analysis_shares_time(*other))
            lens_params_apply(get_view(state, *other)->params, shared, NULL);
}

static void remember(LensViewState *state, const LensAnalysis *analysis, const LensParams *before,
                     const LensParams *after, LensChange change) {
    g_autoptr(LensJump) undo = lens_jump_new(NULL);
    for (guint i = 0; i < lens_params_count(after); i++) {
        const char *name = lens_params_get_spec(after, i)->name;
        gboolean moves = change == LENS_CHANGE_ZOOM || change == LENS_CHANGE_GLIDE ||
                         is_range(name) || g_str_equal(name, "task");
        if (moves && differs(before, after, name))
            lens_jump_add_value(undo, before, name);
    }
    if (undo->settings->len == 0)
        return;
    gint64 now_us = g_get_monotonic_time();
    gboolean goes_on =
        change == LENS_CHANGE_GLIDE && now_us - state->last_glide_us < GLIDE_PAUSE_US;
    state->last_glide_us = change == LENS_CHANGE_GLIDE ? now_us : 0;
    if (goes_on)
        return;
    if (state->history->len == LONGEST_HISTORY)
        g_array_remove_index(state->history, 0);
    Zoom zoom = {analysis, g_steal_pointer(&undo)};
    g_array_append_val(state->history, zoom);
}

static void note_marks(View *view, const LensJump *jump, LensChange change) {
    for (guint i = 0; i < jump->settings->len; i++) {
        const LensSetting *setting = &g_array_index(jump->settings, LensSetting, i);
        const LensParam *spec = lens_params_find(view->params, setting->name);
        if (!spec)
            continue;
        if (change >= LENS_CHANGE_CHOICE && !setting->toggle && !is_range(spec->name))
            g_hash_table_add(view->marks, (gpointer)spec->name);
        else
            g_hash_table_remove(view->marks, spec->name);
    }
}

/* What an arrival clears, followed by its own settings. */
static LensJump *arrival_new(const View *view, const LensJump *jump) {
    LensJump *arrival = lens_jump_copy(jump);
    GHashTableIter marks;
    gpointer name;
    g_hash_table_iter_init(&marks, view->marks);
    while (g_hash_table_iter_next(&marks, &name, NULL))
        if (!find_setting(jump, name))
            lens_jump_set(arrival, name, NULL);
    /* The timeline goes to a task only when it has no range. */
    const LensSetting *task = find_setting(jump, "task");
    if (task && task->value && !find_setting(jump, "range"))
        lens_jump_set(arrival, "range", NULL);
    return arrival;
}

gboolean lens_view_state_apply(LensViewState *state, const LensAnalysis *analysis,
                               const LensJump *jump, LensChange change, const LensAnalysis *spared,
                               GError **error) {
    View *view = get_view(state, analysis);
    g_autoptr(LensJump) whole =
        change == LENS_CHANGE_ARRIVAL ? arrival_new(view, jump) : lens_jump_copy(jump);
    g_autoptr(LensParams) after = lens_params_copy(view->params);
    if (!lens_params_apply(after, whole, error))
        return FALSE;
    g_autoptr(LensParams) before = view->params;
    view->params = g_steal_pointer(&after);
    remember(state, analysis, before, view->params, change);
    note_marks(view, whole, change);
    share(state, analysis, whole, spared);
    return TRUE;
}

/* The latest zoom that shows on this analysis, or LENS_NONE. */
static guint find_zoom(const LensViewState *state, const LensAnalysis *analysis) {
    for (guint i = state->history->len; i-- > 0;) {
        const Zoom *zoom = &g_array_index(state->history, Zoom, i);
        if (zoom->analysis == analysis ||
            (lens_analysis_shares_time(analysis) && lens_analysis_shares_time(zoom->analysis) &&
             find_setting(zoom->undo, "range")))
            return i;
    }
    return LENS_NONE;
}

gboolean lens_view_state_can_go_back(const LensViewState *state, const LensAnalysis *analysis) {
    return find_zoom(state, analysis) != LENS_NONE;
}

void lens_view_state_go_back(LensViewState *state, const LensAnalysis *analysis) {
    guint index = find_zoom(state, analysis);
    if (index == LENS_NONE)
        return;
    const Zoom *zoom = &g_array_index(state->history, Zoom, index);
    lens_params_apply(get_view(state, zoom->analysis)->params, zoom->undo, NULL);
    share(state, zoom->analysis, zoom->undo, NULL);
    g_array_remove_index(state->history, index);
    state->last_glide_us = 0;
}

GPtrArray *lens_view_state_list_marks(LensViewState *state, const LensAnalysis *analysis) {
    const View *view = get_view(state, analysis);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < lens_params_count(view->params); i++) {
        const char *name = lens_params_get_spec(view->params, i)->name;
        gboolean is_mark = g_hash_table_contains(view->marks, name) ||
                           (g_strv_contains(shared_names, name) && !is_range(name));
        if (is_mark && lens_params_has(view->params, name))
            g_ptr_array_add(names, (gpointer)name);
    }
    return names;
}
