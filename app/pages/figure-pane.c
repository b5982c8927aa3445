#include "pages/figure-pane.h"

#include "pages/notice.h"
#include "pages/release.h"
#include "widgets/parts.h"

struct _LensFigurePane {
    GtkOverlay parent;
    LensTab *tab;
    LensPlotView *plot;
    GtkWidget *scrollbar;
    LensResult *result; /* lends the plot its figure */
    GtkWidget *notice;
    char *error;
    GtkWidget *menu;
};

G_DEFINE_TYPE(LensFigurePane, lens_figure_pane, GTK_TYPE_OVERLAY)

static void describe(LensFigurePane *self, const LensResult *result) {
    AtkObject *accessible = gtk_widget_get_accessible(GTK_WIDGET(self->plot));
    const LensAnalysis *analysis = lens_tab_get_analysis(self->tab);
    const char *title = result->figure ? lens_figure_get_title(result->figure) : NULL;
    lens_widget_set_accessible_name(GTK_WIDGET(self->plot), title ? title : _(analysis->title));
    g_autoptr(GString) text = g_string_new(_(analysis->summary));
    for (guint i = 0; i < result->facts->len; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        g_string_append(text, "; ");
        g_string_append_printf(text, _("%s: %s"), fact->label, fact->text);
    }
    g_autofree char *printable = lens_printable_dup(text->str);
    atk_object_set_description(accessible, printable);
}

static void update_notice(LensFigurePane *self, const GError *error) {
    if (g_strcmp0(error ? error->message : NULL, self->error) == 0)
        return;
    g_clear_pointer(&self->notice, gtk_widget_destroy);
    g_clear_pointer(&self->error, g_free);
    if (!error)
        return;
    self->error = g_strdup(error->message);
    self->notice = lens_notice_error_new(error->message);
    gtk_overlay_add_overlay(GTK_OVERLAY(self), self->notice);
}

void lens_figure_pane_update(LensFigurePane *self) {
    LensResult *result = lens_tab_get_result(self->tab);
    const LensParams *params = lens_tab_get_params(self->tab);
    lens_canvas_show(LENS_CANVAS(self->plot), result ? result->figure : NULL,
                     lens_tab_view_new(self->tab));
    lens_plot_view_set_selectable(self->plot, params && lens_params_find(params, "selection"));
    update_notice(self, lens_tab_get_error(self->tab));
    gtk_widget_set_visible(GTK_WIDGET(self), !result || result->figure);
    if (result == self->result)
        return;
    g_clear_pointer(&self->result, lens_release_result);
    if (result) {
        self->result = lens_result_ref(result);
        describe(self, result);
    }
}

LensPlotView *lens_figure_pane_get_plot(LensFigurePane *self) {
    return self->plot;
}

static GtkMenu *get_menu(LensFigurePane *self) {
    if (!self->menu) {
        GtkApplication *application = GTK_APPLICATION(g_application_get_default());
        GMenu *model = gtk_application_get_menu_by_id(application, "figure-menu");
        self->menu = gtk_menu_new_from_model(G_MENU_MODEL(model));
        gtk_menu_attach_to_widget(GTK_MENU(self->menu), GTK_WIDGET(self->plot), NULL);
    }
    return GTK_MENU(self->menu);
}

static gboolean on_button_press(LensFigurePane *self, GdkEvent *event) {
    if (!gdk_event_triggers_context_menu(event))
        return GDK_EVENT_PROPAGATE;
    gtk_menu_popup_at_pointer(get_menu(self), event);
    return GDK_EVENT_STOP;
}

static gboolean on_menu_key(LensFigurePane *self) {
    gtk_menu_popup_at_widget(get_menu(self), GTK_WIDGET(self->plot), GDK_GRAVITY_CENTER,
                             GDK_GRAVITY_NORTH_WEST, NULL);
    return GDK_EVENT_STOP;
}

static void on_rows_changed(LensFigurePane *self, GtkAdjustment *rows) {
    gtk_widget_set_visible(self->scrollbar, gtk_adjustment_get_upper(rows) > 0);
}

LensFigurePane *lens_figure_pane_new(LensTab *tab) {
    LensFigurePane *self = g_object_new(LENS_TYPE_FIGURE_PANE, "visible", TRUE, NULL);
    self->tab = tab;
    self->plot = g_object_new(LENS_TYPE_PLOT_VIEW, "visible", TRUE, "expand", TRUE, NULL);
    GtkWidget *row = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL);
    gtk_container_add(GTK_CONTAINER(row), GTK_WIDGET(self->plot));
    gtk_container_add(GTK_CONTAINER(self), row);
    g_signal_connect_swapped(self->plot, "chosen", G_CALLBACK(lens_tab_follow), tab);
    g_signal_connect_swapped(self->plot, "button-press-event", G_CALLBACK(on_button_press), self);
    g_signal_connect_swapped(self->plot, "popup-menu", G_CALLBACK(on_menu_key), self);

    GtkAdjustment *rows = lens_plot_view_get_rows(self->plot);
    self->scrollbar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, rows);
    lens_widget_set_accessible_name(self->scrollbar, _("Rows of the figure"));
    gtk_container_add(GTK_CONTAINER(row), self->scrollbar);
    g_signal_connect_object(rows, "changed", G_CALLBACK(on_rows_changed), self, G_CONNECT_SWAPPED);
    return self;
}

static void finalize(GObject *object) {
    LensFigurePane *self = LENS_FIGURE_PANE(object);
    g_clear_pointer(&self->result, lens_release_result);
    g_free(self->error);
    G_OBJECT_CLASS(lens_figure_pane_parent_class)->finalize(object);
}

static void lens_figure_pane_class_init(LensFigurePaneClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void lens_figure_pane_init(G_GNUC_UNUSED LensFigurePane *self) {
}
