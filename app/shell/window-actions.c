#include "figures/registry.h"
#include "shell/application.h"
#include "shell/settings.h"
#include "shell/window-private.h"

LENS_ACTION(set_page) {
    LensWindow *self = window;
    const LensAnalysis *analysis = lens_analysis_for_page(g_variant_get_string(value, NULL));
    if (!analysis)
        return;
    self->page_is_set =
        lens_workspace_count(self->workspace) == 0 || lens_opener_get_load(self->opener);
    lens_window_update_layout(self);
    lens_window_show(self, analysis, NULL);
}

static void turn_page(LensWindow *self, int by) {
    int count = gtk_notebook_get_n_pages(self->tabs);
    gtk_notebook_set_current_page(self->tabs,
                                  (gtk_notebook_get_current_page(self->tabs) + by + count) % count);
    lens_page_focus_figure(self->page);
}

LENS_ACTION(next_page) {
    turn_page(window, 1);
}

LENS_ACTION(previous_page) {
    turn_page(window, -1);
}

static void apply_waiting_range(LensWindow *self) {
    if (!self->waiting_range || lens_opener_get_load(self->opener))
        return;
    g_autoptr(LensJump) jump = g_steal_pointer(&self->waiting_range);
    lens_tab_change(lens_window_get_tab(self), jump, LENS_CHANGE_ZOOM);
}

LENS_ACTION(set_range) {
    LensSpan span;
    g_variant_get(value, "(dd)", &span.from, &span.to);
    if (!(span.from < span.to || (span.to == -1 && !isnan(span.from))))
        return;
    g_autoptr(LensJump) jump = lens_jump_set_span(lens_jump_new(NULL), "x-range", span);
    LensWindow *self = window;
    g_clear_pointer(&self->waiting_range, lens_jump_free);
    self->waiting_range = g_steal_pointer(&jump);
    apply_waiting_range(self);
}

LENS_ACTION(zoom_in) {
    lens_page_step(LENS_WINDOW(window)->page, LENS_STEP_IN);
}

LENS_ACTION(zoom_out) {
    lens_page_step(LENS_WINDOW(window)->page, LENS_STEP_OUT);
}

LENS_ACTION(pan_left) {
    lens_page_step(LENS_WINDOW(window)->page, LENS_STEP_LEFT);
}

LENS_ACTION(pan_right) {
    lens_page_step(LENS_WINDOW(window)->page, LENS_STEP_RIGHT);
}

LENS_ACTION(show_all) {
    lens_page_show_all(LENS_WINDOW(window)->page);
}

LENS_ACTION(zoom_back) {
    lens_tab_go_back(lens_window_get_tab(window));
}

LENS_ACTION(clear_marks) {
    LensWindow *self = window;
    if (lens_opener_get_load(self->opener))
        lens_opener_cancel(self->opener);
    else if (gtk_widget_get_visible(GTK_WIDGET(self->messages)))
        gtk_widget_hide(GTK_WIDGET(self->messages));
    else
        lens_tab_clear_marks(lens_window_get_tab(self));
}

LENS_ACTION(reset) {
    lens_tab_reset(lens_window_get_tab(window));
}

LENS_ACTION(press) {
    lens_tab_press(lens_window_get_tab(window), g_variant_get_string(value, NULL));
}

LENS_ACTION(find) {
    LensWindow *self = window;
    LensOpenRun *owner = lens_tab_get_owner(lens_window_get_tab(self));
    if (!lens_page_start_search(self->page) && owner && lens_open_run_has(owner, LENS_DATA_TRACE)) {
        lens_window_show(self, &lens_analysis_timeline, owner);
        lens_page_start_search(self->page);
    }
}

LENS_ACTION(focus_figure) {
    lens_page_focus_figure(LENS_WINDOW(window)->page);
}

LENS_ACTION(open_menu) {
    gtk_button_clicked(GTK_BUTTON(LENS_WINDOW(window)->menu_button));
}

LENS_ACTION(show_shortcuts) {
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(LENS_RESOURCES "/shortcuts.ui");
    GtkWindow *shortcuts = GTK_WINDOW(gtk_builder_get_object(builder, "shortcuts"));
    gtk_window_set_transient_for(shortcuts, window);
    gtk_window_present(shortcuts);
}

/* For states that only report. */
LENS_ACTION(refuse_change) {
}

void lens_window_add_view_actions(LensWindow *self) {
    static const GActionEntry entries[] = {
        {"page", NULL, "s", "'summary'", set_page},
        {"range", NULL, "(dd)", "(0.0, 0.0)", set_range},
        {"busy", refuse_change, NULL, "false", refuse_change},
        {"export-status", refuse_change, NULL, "'done'", refuse_change},
        {"next-page", next_page},
        {"previous-page", previous_page},
        {"zoom-in", zoom_in},
        {"zoom-out", zoom_out},
        {"pan-left", pan_left},
        {"pan-right", pan_right},
        {"show-all", show_all},
        {"zoom-back", zoom_back},
        {"clear-marks", clear_marks},
        {"reset", reset},
        {"press", press, "s"},
        {"find", find},
        {"focus-figure", focus_figure},
        {"menu", open_menu},
        {"shortcuts", show_shortcuts},
    };
    static const char *const settings[] = {"show-runs", "show-details"};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_swapped(self->opener, "changed", G_CALLBACK(apply_waiting_range), self);
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(GAction) action = g_settings_create_action(lens_settings_get(), settings[i]);
        g_action_map_add_action(G_ACTION_MAP(self), action);
    }
}

void lens_window_update_actions(LensWindow *self) {
    LensTab *tab = lens_window_get_tab(self);
    const LensResult *result = lens_tab_get_result(tab);
    LensOpenRun *current = lens_workspace_find_current(self->workspace, LENS_DATA_ANY);
    LensSpan range = lens_page_get_range(self->page);
    gboolean is_loading = lens_opener_get_load(self->opener) != NULL;
    gboolean has_figure = result && result->figure, has_table = result && result->tables->len > 0;
    const struct {
        const char *name;
        gboolean enabled;
    } actions[] = {
        {"cancel", is_loading},
        {"close-run", current != NULL},
        {"reload", current && lens_open_run_can_be_read_again(current)},
        {"save-report", current != NULL},
        {"save-figure", has_figure},
        {"copy-figure", has_figure},
        {"copy-command", has_figure || has_table},
        {"save-table", has_table},
        {"copy-table", has_table},
        {"zoom-back", lens_tab_can_go_back(tab)},
    };
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        g_simple_action_set_enabled(lens_window_get_action(self, actions[i].name),
                                    actions[i].enabled);

    if (isnan(range.from))
        range = (LensSpan){0, 0};
    g_simple_action_set_state(lens_window_get_action(self, "range"),
                              g_variant_new("(dd)", range.from, range.to));
    g_simple_action_set_state(lens_window_get_action(self, "page"),
                              g_variant_new_string(lens_tab_get_analysis(tab)->page));
    g_simple_action_set_state(lens_window_get_action(self, "busy"),
                              g_variant_new_boolean(is_loading || lens_tab_is_busy(tab)));
}
