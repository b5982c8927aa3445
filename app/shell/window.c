#include "shell/window-private.h"

#include "figures/registry.h"
#include "shell/application.h"
#include "shell/progress-bar.h"
#include "shell/run-list.h"
#include "shell/settings.h"
#include "shell/welcome.h"
#include "widgets/parts.h"

#define BORDERS_PX 10 /* with no compositor, GTK draws them around the size that is asked for */

G_DEFINE_TYPE(LensWindow, lens_window, GTK_TYPE_APPLICATION_WINDOW)

/* NULL past the last one. */
static LensPage *get_page(LensWindow *self, int index) {
    return LENS_PAGE(gtk_notebook_get_nth_page(self->tabs, index));
}

static const LensAnalysis *get_analysis(LensPage *page) {
    return lens_tab_get_analysis(lens_page_get_tab(page));
}

GSimpleAction *lens_window_get_action(LensWindow *self, const char *name) {
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

void lens_window_update_layout(LensWindow *self) {
    gboolean is_empty = lens_workspace_count(self->workspace) == 0 && !self->page_is_set;
    gboolean welcomes = is_empty && !lens_opener_get_load(self->opener);
    if (welcomes && !self->welcome) {
        self->welcome = lens_welcome_new();
        gtk_container_add(GTK_CONTAINER(self->column), self->welcome);
    } else if (!welcomes) {
        g_clear_pointer(&self->welcome, gtk_widget_destroy);
    }
    gtk_widget_set_visible(self->work, !is_empty);
    lens_window_update_actions(self);
}

static void on_workspace_changed(LensWindow *self) {
    LensPage *page;
    for (int i = 0; (page = get_page(self, i)); i++)
        lens_widget_set_class(gtk_notebook_get_tab_label(self->tabs, GTK_WIDGET(page)), "empty",
                              !lens_tab_get_owner(lens_page_get_tab(page)));
    LensOpenRun *current = lens_workspace_find_current(self->workspace, LENS_DATA_ANY);
    g_autofree char *name =
        lens_printable_dup(current ? lens_workspace_get_name(self->workspace, current) : "");
    g_autofree char *title = g_strconcat(name, current ? " – " : "", "Runlens", NULL);
    gtk_window_set_title(GTK_WINDOW(self), title);
    self->page_is_set &= current != NULL;
    lens_window_update_layout(self);
}

/* Moving between tabs */

/* The list of runs shows the one that the tab is about. */
static void make_shown_run_current(LensWindow *self) {
    LensTab *tab = lens_window_get_tab(self);
    if (lens_tab_get_owner(tab))
        lens_workspace_set_current(
            self->workspace,
            lens_workspace_find_current(self->workspace, lens_tab_get_analysis(tab)->needs));
}

static void on_switch_page(LensWindow *self, LensPage *page) {
    if (page == self->page)
        return;
    LensPage *previous = self->page;
    self->page = page;
    if (previous)
        lens_page_set_active(previous, FALSE);
    make_shown_run_current(self);
    lens_page_set_active(page, TRUE);
    lens_window_update_actions(self);
}

static LensPage *find_page(LensWindow *self, const LensAnalysis *analysis) {
    LensPage *page;
    for (int i = 0; (page = get_page(self, i)); i++)
        if (g_str_equal(get_analysis(page)->page, analysis->page))
            break;
    return page;
}

/* Readies the tab while it is out of sight, so that it computes only what it will show. */
static LensPage *prepare_page(LensWindow *self, const LensAnalysis *analysis, LensOpenRun *open) {
    LensPage *page = find_page(self, analysis);
    if (page != self->page)
        lens_page_set_active(self->page, FALSE);
    if (open)
        lens_workspace_set_current(self->workspace, open);
    lens_tab_set_analysis(lens_page_get_tab(page), analysis);
    return page;
}

static void present_page(LensWindow *self, LensPage *page) {
    gtk_notebook_set_current_page(self->tabs, gtk_notebook_page_num(self->tabs, GTK_WIDGET(page)));
    lens_page_focus_figure(page);
}

void lens_window_show(LensWindow *self, const LensAnalysis *analysis, LensOpenRun *open) {
    present_page(self, prepare_page(self, analysis, open));
}

static void on_left(LensWindow *self, const LensJump *jump, LensTab *origin) {
    const LensAnalysis *from = lens_tab_get_analysis(origin);
    const LensAnalysis *to = lens_analysis_for_page(jump->page);
    if (!to)
        return;
    LensPage *page = prepare_page(self, to, lens_tab_find_run(origin, jump->run));
    lens_tab_receive(lens_page_get_tab(page), jump, from);
    present_page(self, page);
}

static void on_refused(LensWindow *self, const char *message) {
    lens_message_bar_show(self->messages, GTK_MESSAGE_ERROR, message);
}

static void on_tab_changed(LensWindow *self, LensTab *tab) {
    if (self->page && tab == lens_window_get_tab(self))
        lens_window_update_actions(self);
}

static void on_run_chosen(LensWindow *self, LensOpenRun *open) {
    const LensAnalysis *analysis = get_analysis(self->page);
    if (!lens_open_run_has(open, analysis->needs))
        analysis = lens_analysis_for_run(lens_open_run_get_run(open));
    lens_window_show(self, analysis, open);
}

static void on_warnings_wanted(LensWindow *self, LensOpenRun *open) {
    g_autoptr(GString) text = g_string_new(NULL);
    lens_run_describe_problems(lens_open_run_get_run(open), text);
    lens_message_bar_show(self->messages, GTK_MESSAGE_WARNING, text->str);
}

/* Making it */

static void add_pages(LensWindow *self) {
    for (const LensAnalysis *const *each = lens_analyses(); *each; each++) {
        if (!(*each)->page || lens_analysis_for_page((*each)->page) != *each)
            continue;
        LensPage *page = lens_page_new(self->workspace, *each);
        LensTab *tab = lens_page_get_tab(page);
        g_signal_connect_swapped(tab, "left", G_CALLBACK(on_left), self);
        g_signal_connect_swapped(tab, "refused", G_CALLBACK(on_refused), self);
        g_signal_connect_swapped(tab, "changed", G_CALLBACK(on_tab_changed), self);
        GtkWidget *label = gtk_label_new(_((*each)->title));
        gtk_widget_set_tooltip_text(label, _((*each)->summary));
        gtk_notebook_append_page(self->tabs, GTK_WIDGET(page), label);
        g_settings_bind(lens_settings_get(), "show-details", page, "show-details",
                        G_SETTINGS_BIND_GET);
    }
    g_signal_connect_data(self->tabs, "switch-page", G_CALLBACK(on_switch_page), self, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void add_run_list(LensWindow *self) {
    GtkWidget *list = lens_run_list_new(self->workspace);
    g_signal_connect_swapped(list, "run-chosen", G_CALLBACK(on_run_chosen), self);
    g_signal_connect_swapped(list, "warnings-wanted", G_CALLBACK(on_warnings_wanted), self);
    gtk_container_add(GTK_CONTAINER(self->sidebar), list);
    g_settings_bind(lens_settings_get(), "show-runs", self->sidebar, "visible",
                    G_SETTINGS_BIND_GET);
}

/* On a low screen the figure comes first, until the user asks for the tables. */
static void fold_details(void) {
    g_autoptr(GVariant) chosen = g_settings_get_user_value(lens_settings_get(), "show-details");
    if (!chosen)
        g_settings_set_boolean(lens_settings_get(), "show-details", FALSE);
}

static void restore_size(LensWindow *self) {
    int width, height;
    g_settings_get(lens_settings_get(), "window-size", "(ii)", &width, &height);
    gboolean maximized = g_settings_get_boolean(lens_settings_get(), "maximized");
    GdkMonitor *monitor = gdk_display_get_monitor(gdk_display_get_default(), 0);
    if (monitor) {
        GdkRectangle area;
        int title_height;
        gdk_monitor_get_workarea(monitor, &area);
        gtk_widget_get_preferred_height(gtk_window_get_titlebar(GTK_WINDOW(self)), NULL,
                                        &title_height);
        if (area.height < LENS_SHORT_WINDOW_PX)
            fold_details();
        maximized |= height >= area.height;
        width = MIN(width, area.width - BORDERS_PX);
        height = MIN(height, area.height - BORDERS_PX - title_height);
    }
    gtk_window_set_default_size(GTK_WINDOW(self), MAX(width, 1), MAX(height, 1));
    if (maximized)
        gtk_window_maximize(GTK_WINDOW(self));
}

static gboolean configure(GtkWidget *widget, GdkEventConfigure *event) {
    lens_widget_set_class(widget, "short", event->height < LENS_SHORT_WINDOW_PX);
    return GTK_WIDGET_CLASS(lens_window_parent_class)->configure_event(widget, event);
}

static void unmap(GtkWidget *widget) {
    gboolean maximized = gtk_window_is_maximized(GTK_WINDOW(widget));
    int width, height;
    gtk_window_get_size(GTK_WINDOW(widget), &width, &height);
    g_settings_set_boolean(lens_settings_get(), "maximized", maximized);
    if (!maximized)
        g_settings_set(lens_settings_get(), "window-size", "(ii)", width, height);
    GTK_WIDGET_CLASS(lens_window_parent_class)->unmap(widget);
}

GtkWindow *lens_window_new(GtkApplication *application, LensOpener *opener) {
    LensWindow *self = g_object_new(LENS_TYPE_WINDOW, NULL);
    self->opener = opener;
    self->workspace = lens_opener_get_workspace(opener);
    gtk_menu_button_set_menu_model(
        GTK_MENU_BUTTON(self->menu_button),
        G_MENU_MODEL(gtk_application_get_menu_by_id(application, "main-menu")));
    gtk_box_pack_end(GTK_BOX(self->column), lens_progress_bar_new(opener), FALSE, FALSE, 0);
    restore_size(self);
    add_pages(self);
    add_run_list(self);
    lens_window_add_view_actions(self);
    lens_window_add_file_actions(self);
    lens_window_add_export_actions(self);
    lens_window_add_model_actions(self);
    on_switch_page(self, get_page(self, 0));
    g_signal_connect_swapped(self->workspace, "changed", G_CALLBACK(on_workspace_changed), self);
    on_workspace_changed(self);
    /* This puts it on the bus, so its actions are all there when a script first sees it. */
    gtk_window_set_application(GTK_WINDOW(self), application);
    return GTK_WINDOW(self);
}

/* The widget with the focus comes before the shortcuts, so that a field gets its letters, its
 * Backspace and its Ctrl+C. */
static gboolean key_press(GtkWidget *widget, GdkEventKey *event) {
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(widget));
    gboolean is_text = GTK_IS_EDITABLE(focus) || GTK_IS_LABEL(focus);
    gboolean comes_first = is_text || event->keyval == GDK_KEY_Escape;
    if (comes_first && gtk_window_propagate_key_event(GTK_WINDOW(widget), event))
        return GDK_EVENT_STOP;
    return GTK_WIDGET_CLASS(lens_window_parent_class)->key_press_event(widget, event);
}

static void destroy(GtkWidget *widget) {
    LensWindow *self = LENS_WINDOW(widget);
    if (!g_cancellable_is_cancelled(self->closing)) {
        g_cancellable_cancel(self->closing);
        g_signal_handlers_disconnect_by_data(self->tabs, self);
        g_signal_handlers_disconnect_by_data(self->workspace, self);
        g_signal_handlers_disconnect_by_data(self->opener, self);
        LensPage *page;
        for (int i = 0; (page = get_page(self, i)); i++)
            g_signal_handlers_disconnect_by_data(lens_page_get_tab(page), self);
        lens_opener_set_following(self->opener, FALSE);
        lens_opener_cancel(self->opener);
        g_clear_pointer(&self->waiting_range, lens_jump_free);
        g_queue_clear_full(&self->waiting_exports, g_free);
    }
    GTK_WIDGET_CLASS(lens_window_parent_class)->destroy(widget);
}

static void finalize(GObject *object) {
    g_object_unref(LENS_WINDOW(object)->closing);
    G_OBJECT_CLASS(lens_window_parent_class)->finalize(object);
}

static void lens_window_class_init(LensWindowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->destroy = destroy;
    widget_class->unmap = unmap;
    widget_class->configure_event = configure;
    widget_class->key_press_event = key_press;
    g_type_ensure(LENS_TYPE_MESSAGE_BAR);
    g_type_ensure(LENS_TYPE_TOAST);
    gtk_widget_class_set_template_from_resource(widget_class, LENS_RESOURCES "/window.ui");
    gtk_widget_class_bind_template_child(widget_class, LensWindow, column);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, work);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, open_menu_button);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, tabs);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, messages);
    gtk_widget_class_bind_template_child(widget_class, LensWindow, toast);
}

static void lens_window_init(LensWindow *self) {
    self->closing = g_cancellable_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
