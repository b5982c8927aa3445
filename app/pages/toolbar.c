#include "pages/toolbar.h"

#include "figures/registry.h"
#include "pages/param-control.h"
#include "pages/run-chooser.h"
#include "widgets/parts.h"
#include "widgets/wrap-box.h"

#define FEW_CONTROLS 3 /* they all show, with no menu of more */

struct _LensToolbar {
    GtkBox parent;
    LensTab *tab;
    const LensAnalysis *analysis; /* that the controls were made for */
    GtkWidget *row;
    GPtrArray *controls; /* LensParamControl */
    GPtrArray *choosers; /* LensRunChooser */
    GtkWidget *views, *buttons;
    char *button_labels;
};

G_DEFINE_TYPE(LensToolbar, lens_toolbar, GTK_TYPE_BOX)

static void add(LensToolbar *self, GtkWidget *widget) {
    gtk_container_add(GTK_CONTAINER(self->row), widget);
}

static void on_view_toggled(LensToolbar *self, GtkToggleButton *button) {
    g_autoptr(GtkToggleButton) kept = g_object_ref(button); /* the change makes a new toolbar */
    if (gtk_toggle_button_get_active(kept))
        lens_tab_set_analysis(self->tab, g_object_get_data(G_OBJECT(kept), "analysis"));
}

static void add_views(LensToolbar *self) {
    GtkWidget *views = self->views =
        lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, GTK_STYLE_CLASS_LINKED);
    guint count = 0;
    for (const LensAnalysis *const *each = lens_analyses(); *each; each++) {
        if (g_strcmp0((*each)->page, self->analysis->page) != 0)
            continue;
        GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _((*each)->title),
                                         "active", *each == self->analysis, "tooltip-text",
                                         _((*each)->summary), "visible", TRUE, NULL);
        g_object_set_data(G_OBJECT(button), "analysis", (gpointer)*each);
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_view_toggled), self);
        gtk_container_add(GTK_CONTAINER(views), button);
        count++;
    }
    gtk_widget_set_visible(views, count > 1);
    add(self, views);
}

static void update_views(LensToolbar *self) {
    g_autoptr(GList) buttons = gtk_container_get_children(GTK_CONTAINER(self->views));
    for (GList *each = buttons; each; each = each->next)
        gtk_widget_set_sensitive(
            each->data,
            lens_tab_has_runs_for(self->tab, g_object_get_data(each->data, "analysis")));
}

static void add_chooser(LensToolbar *self, LensPart part) {
    LensRunChooser *chooser = lens_run_chooser_new(self->tab, part);
    g_ptr_array_add(self->choosers, chooser);
    add(self, GTK_WIDGET(chooser));
}

static gboolean has_control(LensToolbar *self, const LensParam *spec) {
    gboolean has_fields =
        lens_analysis_shares_time(self->analysis) && g_str_equal(spec->name, "range");
    return spec->label && !has_fields;
}

static void add_controls(LensToolbar *self) {
    const LensParams *params = lens_tab_get_params(self->tab);
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    GtkWidget *more = lens_box_new(GTK_ORIENTATION_VERTICAL, 8, "popover-content");
    gboolean has_more = FALSE;
    guint count = 0;
    for (guint i = 0; i < lens_params_count(params); i++)
        count += has_control(self, lens_params_get_spec(params, i));
    for (guint i = 0; i < lens_params_count(params); i++) {
        const LensParam *spec = lens_params_get_spec(params, i);
        if (!has_control(self, spec))
            continue;
        gboolean is_tucked = spec->secondary && count > FEW_CONTROLS;
        LensParamControl *control =
            lens_param_control_new(self->tab, spec, is_tucked ? labels : NULL);
        g_ptr_array_add(self->controls, control);
        gtk_container_add(GTK_CONTAINER(is_tucked ? more : self->row), GTK_WIDGET(control));
        has_more |= is_tucked;
        if (g_str_equal(spec->name, "find"))
            gtk_box_reorder_child(GTK_BOX(self->row), self->buttons, -1);
    }
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", more, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "popover", popover, "visible", has_more,
                                     "tooltip-text", _("More options"), NULL);
    gtk_button_set_image(GTK_BUTTON(button), lens_icon_new("view-more-symbolic"));
    lens_widget_set_accessible_name(button, _("More options"));
    add(self, button);
}

static void add_action(LensToolbar *self, const char *label, const char *action) {
    add(self, g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "visible", TRUE,
                           NULL));
}

static void rebuild(LensToolbar *self) {
    self->analysis = lens_tab_get_analysis(self->tab);
    g_ptr_array_set_size(self->controls, 0);
    g_ptr_array_set_size(self->choosers, 0);
    g_clear_pointer(&self->button_labels, g_free);
    lens_container_clear(self->row);

    add_views(self);
    if (self->analysis->many_runs)
        add_chooser(self, LENS_PART_MAIN);
    if (self->analysis->companion.name)
        add_chooser(self, LENS_PART_COMPANION);
    self->buttons = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, GTK_STYLE_CLASS_LINKED);
    add(self, self->buttons);
    add_controls(self);
    if (!lens_params_find(lens_tab_get_params(self->tab), "find"))
        gtk_box_reorder_child(GTK_BOX(self->row), self->buttons, -1);
    if (self->analysis == &lens_analysis_perfmodel)
        add_action(self, _("Check with StarPU"), "win.check-models");
}

static void on_button_clicked(LensToolbar *self, GtkButton *button) {
    lens_tab_press(self->tab, gtk_widget_get_name(GTK_WIDGET(button)));
}

static GtkWidget *button_new(const LensButton *button) {
    if (g_str_equal(button->id, "next"))
        return lens_icon_button_new("go-down-symbolic", button->label);
    if (g_str_equal(button->id, "previous"))
        return lens_icon_button_new("go-up-symbolic", button->label);
    if (g_str_equal(button->id, "zoom-selection"))
        return lens_icon_button_new("zoom-in-symbolic", button->label);
    g_autofree char *label = lens_printable_dup(button->label);
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "visible", TRUE, NULL);
}

/* Buttons that are the same stay, or one could vanish between a press and its release. */
static void update_buttons(LensToolbar *self, const LensResult *result) {
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < result->buttons->len; i++)
        g_string_append_printf(labels, "%s\n", g_array_index(result->buttons, LensButton, i).label);
    if (g_strcmp0(labels->str, self->button_labels) == 0)
        return;
    g_free(self->button_labels);
    self->button_labels = g_strdup(labels->str);
    lens_container_clear(self->buttons);
    for (guint i = 0; i < result->buttons->len; i++) {
        const LensButton *spec = &g_array_index(result->buttons, LensButton, i);
        /* The marks under the figure do the clearing. */
        if (g_str_has_prefix(spec->id, "clear-"))
            continue;
        GtkWidget *button = button_new(spec);
        gtk_widget_set_name(button, spec->id);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_button_clicked), self);
        gtk_container_add(GTK_CONTAINER(self->buttons), button);
    }
}

void lens_toolbar_update(LensToolbar *self) {
    if (self->analysis != lens_tab_get_analysis(self->tab))
        rebuild(self);
    update_views(self);
    for (guint i = 0; i < self->choosers->len; i++)
        lens_run_chooser_update(self->choosers->pdata[i]);
    for (guint i = 0; i < self->controls->len; i++)
        lens_param_control_update(self->controls->pdata[i]);
    if (lens_tab_get_result(self->tab))
        update_buttons(self, lens_tab_get_result(self->tab));
    g_autoptr(GList) buttons = gtk_container_get_children(GTK_CONTAINER(self->buttons));
    gtk_widget_set_visible(self->buttons, buttons != NULL);

    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(self->row));
    gboolean has_any = FALSE;
    for (GList *each = children; each; each = each->next)
        has_any |= gtk_widget_get_visible(each->data);
    gtk_widget_set_visible(GTK_WIDGET(self), has_any);
}

gboolean lens_toolbar_start_search(LensToolbar *self) {
    for (guint i = 0; i < self->controls->len; i++)
        if (gtk_widget_get_parent(self->controls->pdata[i]) == self->row &&
            lens_param_control_start_search(self->controls->pdata[i]))
            return TRUE;
    return FALSE;
}

LensToolbar *lens_toolbar_new(LensTab *tab) {
    LensToolbar *self =
        g_object_new(LENS_TYPE_TOOLBAR, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->tab = tab;
    return self;
}

static void finalize(GObject *object) {
    LensToolbar *self = LENS_TOOLBAR(object);
    g_ptr_array_unref(self->controls);
    g_ptr_array_unref(self->choosers);
    g_free(self->button_labels);
    G_OBJECT_CLASS(lens_toolbar_parent_class)->finalize(object);
}

static void lens_toolbar_class_init(LensToolbarClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void lens_toolbar_init(LensToolbar *self) {
    self->controls = g_ptr_array_new();
    self->choosers = g_ptr_array_new();
    self->row = g_object_new(LENS_TYPE_WRAP_BOX, "spacing", 8, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(self), self->row);
    lens_widget_add_class(GTK_WIDGET(self), "controls");
}
