#include "pages/run-choice.h"

struct LensRunChoice {
    LensWorkspace *workspace;
    GHashTable *ticks[LENS_N_PARTS]; /* LensOpenRun to a boolean, where the user has chosen */
};

LensRunChoice *lens_run_choice_new(LensWorkspace *workspace) {
    LensRunChoice *choice = g_new0(LensRunChoice, 1);
    choice->workspace = workspace;
    for (guint part = 0; part < LENS_N_PARTS; part++)
        choice->ticks[part] = g_hash_table_new_full(NULL, NULL, g_object_unref, NULL);
    return choice;
}

void lens_run_choice_free(LensRunChoice *choice) {
    for (guint part = 0; part < LENS_N_PARTS; part++)
        g_hash_table_unref(choice->ticks[part]);
    g_free(choice);
}

gboolean lens_analysis_has_rivals(const LensAnalysis *analysis) {
    return analysis->companion.name && analysis->companion.needs == analysis->needs;
}

GPtrArray *lens_run_choice_list_suitable(const LensRunChoice *choice, const LensAnalysis *analysis,
                                         LensPart part) {
    LensData needs = part == LENS_PART_MAIN ? analysis->needs : analysis->companion.needs;
    GPtrArray *suitable = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < lens_workspace_count(choice->workspace); i++)
        if (lens_open_run_has(lens_workspace_get(choice->workspace, i), needs))
            g_ptr_array_add(suitable, g_object_ref(lens_workspace_get(choice->workspace, i)));
    return suitable;
}

static gboolean is_ticked(const LensRunChoice *choice, const LensAnalysis *analysis, LensPart part,
                          const GPtrArray *suitable, guint index) {
    LensOpenRun *open = suitable->pdata[index];
    gpointer tick;
    if (part == LENS_PART_MAIN && !analysis->many_runs)
        return open == lens_workspace_find_current(choice->workspace, analysis->needs);
    if (g_hash_table_lookup_extended(choice->ticks[part], open, NULL, &tick))
        return GPOINTER_TO_INT(tick);
    if (!lens_analysis_has_rivals(analysis))
        return part == LENS_PART_MAIN;
    return part == LENS_PART_MAIN ? index == 0 : index > 0 && index == suitable->len - 1;
}

GPtrArray *lens_run_choice_list(const LensRunChoice *choice, const LensAnalysis *analysis,
                                LensPart part) {
    g_autoptr(GPtrArray) suitable = lens_run_choice_list_suitable(choice, analysis, part);
    GPtrArray *chosen = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < suitable->len; i++)
        if (is_ticked(choice, analysis, part, suitable, i))
            g_ptr_array_add(chosen, g_object_ref(suitable->pdata[i]));
    if (part == LENS_PART_MAIN && chosen->len == 0 && suitable->len > 0)
        g_ptr_array_add(chosen, g_object_ref(suitable->pdata[0]));
    return chosen;
}

static void set_tick(LensRunChoice *choice, LensPart part, LensOpenRun *open, gboolean tick) {
    g_hash_table_replace(choice->ticks[part], g_object_ref(open), GINT_TO_POINTER(tick));
}

void lens_run_choice_toggle(LensRunChoice *choice, const LensAnalysis *analysis, LensPart part,
                            LensOpenRun *open) {
    LensPart other = part == LENS_PART_MAIN ? LENS_PART_COMPANION : LENS_PART_MAIN;
    g_autoptr(GPtrArray) here = lens_run_choice_list(choice, analysis, part);
    g_autoptr(GPtrArray) there = lens_run_choice_list(choice, analysis, other);
    gboolean tick = !g_ptr_array_find(here, open, NULL);
    set_tick(choice, part, open, tick);
    if (!tick || !lens_analysis_has_rivals(analysis) || !g_ptr_array_find(there, open, NULL))
        return;
    set_tick(choice, other, open, FALSE);
    /* Taking the only run of the other side swaps the sides. */
    for (guint i = 0; there->len == 1 && i < here->len; i++) {
        set_tick(choice, part, here->pdata[i], FALSE);
        set_tick(choice, other, here->pdata[i], TRUE);
    }
}

static gboolean is_closed(gpointer open, G_GNUC_UNUSED gpointer tick, gpointer workspace) {
    return !lens_workspace_contains(workspace, open);
}

void lens_run_choice_prune(LensRunChoice *choice) {
    for (guint part = 0; part < LENS_N_PARTS; part++)
        g_hash_table_foreach_remove(choice->ticks[part], is_closed, choice->workspace);
}
