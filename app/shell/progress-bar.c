#include "shell/progress-bar.h"

#include "widgets/parts.h"
#include "workspace/loader.h"

#define TICK_MS 150

struct _LensProgressBar {
    GtkBox parent;
    LensOpener *opener;
    GtkWidget *label;
    GtkProgressBar *bar;
    guint timer;
};

G_DEFINE_TYPE(LensProgressBar, lens_progress_bar, GTK_TYPE_BOX)

char *lens_paths_title_dup(const char *const *paths) {
    g_autofree char *name = g_filename_display_basename(paths[0]);
    guint more = g_strv_length((GStrv)paths) - 1;
    if (more == 0)
        return g_steal_pointer(&name);
    return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", more), name, more);
}

static gboolean tick(LensProgressBar *self) {
    LensWindowLoad *load = lens_opener_get_load(self->opener);
    g_autofree char *title = lens_paths_title_dup((const char *const *)load->paths);
    g_autofree char *text = g_strdup_printf(_("Reading %s…"), title);
    lens_label_set_text(self->label, text);
    double fraction = lens_load_get_progress(&load->load);
    if (fraction > 0 && fraction < 1)
        gtk_progress_bar_set_fraction(self->bar, fraction);
    else
        gtk_progress_bar_pulse(self->bar);
    gtk_widget_show(GTK_WIDGET(self));
    return G_SOURCE_CONTINUE;
}

static void on_changed(LensProgressBar *self) {
    if (!lens_opener_get_load(self->opener)) {
        g_clear_handle_id(&self->timer, g_source_remove);
        gtk_widget_hide(GTK_WIDGET(self));
    } else if (!self->timer) {
        self->timer = g_timeout_add(TICK_MS, G_SOURCE_FUNC(tick), self);
    }
}

GtkWidget *lens_progress_bar_new(LensOpener *opener) {
    LensProgressBar *self = g_object_new(LENS_TYPE_PROGRESS_BAR, "spacing", 12, NULL);
    self->opener = opener;
    g_signal_connect_swapped(opener, "changed", G_CALLBACK(on_changed), self);
    on_changed(self);
    return GTK_WIDGET(self);
}

static void destroy(GtkWidget *widget) {
    LensProgressBar *self = LENS_PROGRESS_BAR(widget);
    g_signal_handlers_disconnect_by_data(self->opener, self);
    g_clear_handle_id(&self->timer, g_source_remove);
    GTK_WIDGET_CLASS(lens_progress_bar_parent_class)->destroy(widget);
}

static void lens_progress_bar_class_init(LensProgressBarClass *class) {
    GTK_WIDGET_CLASS(class)->destroy = destroy;
}

static void lens_progress_bar_init(LensProgressBar *self) {
    self->label = lens_label_new("", NULL);
    gtk_label_set_ellipsize(GTK_LABEL(self->label), PANGO_ELLIPSIZE_MIDDLE);
    self->bar =
        g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, "visible", TRUE, NULL);
    lens_widget_set_accessible_name(GTK_WIDGET(self->bar), _("Progress of the reading"));
    gtk_container_add(GTK_CONTAINER(self), self->label);
    gtk_box_pack_start(GTK_BOX(self), GTK_WIDGET(self->bar), TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(self),
                      g_object_new(GTK_TYPE_BUTTON, "label", _("Cancel"), "action-name",
                                   "win.cancel", "visible", TRUE, NULL));
    lens_widget_add_class(GTK_WIDGET(self), "progress-bar");
}
