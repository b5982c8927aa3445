#include "pages/run-chooser.h"

#include "widgets/parts.h"
#include "widgets/picker.h"

struct _LensRunChooser {
    GtkBox parent;
    LensTab *tab;
    LensPart part;
    GtkWidget *summary;
    LensPicker *picker;
};

G_DEFINE_TYPE(LensRunChooser, lens_run_chooser, GTK_TYPE_BOX)

static GPtrArray *list_suitable(LensRunChooser *self) {
    return lens_run_choice_list_suitable(lens_tab_get_choice(self->tab),
                                         lens_tab_get_analysis(self->tab), self->part);
}

static void on_picked(LensRunChooser *self, guint index) {
    g_autoptr(GPtrArray) suitable = list_suitable(self);
    lens_tab_toggle_run(self->tab, self->part, suitable->pdata[index]);
}

void lens_run_chooser_update(LensRunChooser *self) {
    LensWorkspace *workspace = lens_tab_get_workspace(self->tab);
    g_autoptr(GPtrArray) suitable = list_suitable(self);
    g_autoptr(GPtrArray) chosen = lens_run_choice_list(
        lens_tab_get_choice(self->tab), lens_tab_get_analysis(self->tab), self->part);
    g_autofree const char **names = g_new0(const char *, suitable->len + 1);
    g_autofree gboolean *ticks = g_new0(gboolean, suitable->len + 1);
    for (guint i = 0; i < suitable->len; i++) {
        names[i] = lens_workspace_get_name(workspace, suitable->pdata[i]);
        ticks[i] = g_ptr_array_find(chosen, suitable->pdata[i], NULL);
    }
    lens_picker_set_items(self->picker, names, ticks);

    g_autofree char *count =
        g_strdup_printf(ngettext("%u run", "%u runs", chosen->len), chosen->len);
    lens_label_set_text(self->summary, chosen->len == 0 ? _("None")
                                       : chosen->len == 1
                                           ? lens_workspace_get_name(workspace, chosen->pdata[0])
                                           : count);
    gtk_widget_set_visible(GTK_WIDGET(self), suitable->len > (self->part == LENS_PART_MAIN));
}

LensRunChooser *lens_run_chooser_new(LensTab *tab, LensPart part) {
    const LensAnalysis *analysis = lens_tab_get_analysis(tab);
    const char *title = part == LENS_PART_COMPANION          ? _(analysis->companion.label)
                        : lens_analysis_has_rivals(analysis) ? _("Compare")
                                                             : _("Show");
    LensRunChooser *self = g_object_new(LENS_TYPE_RUN_CHOOSER, "spacing", 6, NULL);
    self->tab = tab;
    self->part = part;
    self->picker = g_object_new(LENS_TYPE_PICKER, NULL);
    self->summary = lens_label_new("", NULL);
    g_object_set(self->summary, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 22, NULL);

    GtkWidget *face = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL);
    gtk_container_add(GTK_CONTAINER(face), self->summary);
    gtk_container_add(GTK_CONTAINER(face), lens_icon_new("pan-down-symbolic"));
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "popover", self->picker, "visible", TRUE,
                                     "tooltip-text", _("Choose among the open runs"), NULL);
    gtk_widget_destroy(gtk_bin_get_child(GTK_BIN(button)));
    gtk_container_add(GTK_CONTAINER(button), face);
    lens_widget_set_accessible_name(button, title);
    gtk_container_add(GTK_CONTAINER(self), lens_label_new(title, "dim-label"));
    gtk_container_add(GTK_CONTAINER(self), button);
    g_signal_connect_swapped(self->picker, "picked", G_CALLBACK(on_picked), self);
    return self;
}

static void lens_run_chooser_class_init(G_GNUC_UNUSED LensRunChooserClass *class) {
}

static void lens_run_chooser_init(G_GNUC_UNUSED LensRunChooser *self) {
}
