#include "widgets/toast.h"

#include "widgets/parts.h"

#define SHOWN_MS 2500

struct _LensToast {
    GtkLabel parent;
    guint timer;
};

G_DEFINE_TYPE(LensToast, lens_toast, GTK_TYPE_LABEL)

static gboolean expire(LensToast *self) {
    self->timer = 0;
    gtk_widget_hide(GTK_WIDGET(self));
    return G_SOURCE_REMOVE;
}

void lens_toast_show(LensToast *self, const char *text) {
    lens_label_set_text(GTK_WIDGET(self), text);
    gtk_widget_show(GTK_WIDGET(self));
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add(SHOWN_MS, G_SOURCE_FUNC(expire), self);
}

static void destroy(GtkWidget *widget) {
    g_clear_handle_id(&LENS_TOAST(widget)->timer, g_source_remove);
    GTK_WIDGET_CLASS(lens_toast_parent_class)->destroy(widget);
}

static void lens_toast_class_init(LensToastClass *class) {
    GTK_WIDGET_CLASS(class)->destroy = destroy;
}

static void lens_toast_init(LensToast *self) {
    lens_widget_add_class(GTK_WIDGET(self), "toast");
    gtk_label_set_ellipsize(GTK_LABEL(self), PANGO_ELLIPSIZE_MIDDLE);
}
