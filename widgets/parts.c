#include "widgets/parts.h"

#define LONGEST_LABEL 4000

void lens_widget_set_class(GtkWidget *widget, const char *style_class, gboolean has) {
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    if (has)
        gtk_style_context_add_class(style, style_class);
    else
        gtk_style_context_remove_class(style, style_class);
}

void lens_widget_add_class(GtkWidget *widget, const char *style_class) {
    if (style_class)
        lens_widget_set_class(widget, style_class, TRUE);
}

void lens_widget_set_accessible_name(GtkWidget *widget, const char *name) {
    g_autofree char *printable = lens_printable_dup(name);
    atk_object_set_name(gtk_widget_get_accessible(widget), printable);
}

GtkWidget *lens_box_new(GtkOrientation orientation, int spacing, const char *style_class) {
    GtkWidget *box = gtk_box_new(orientation, spacing);
    lens_widget_add_class(box, style_class);
    gtk_widget_show(box);
    return box;
}

void lens_label_set_text(GtkWidget *label, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_LABEL));
    if (strcmp(valid, gtk_label_get_text(GTK_LABEL(label))) != 0)
        gtk_label_set_text(GTK_LABEL(label), valid);
}

GtkWidget *lens_label_new(const char *text, const char *style_class) {
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "visible", TRUE, NULL);
    lens_label_set_text(label, text);
    lens_widget_add_class(label, style_class);
    return label;
}

GtkWidget *lens_paragraph_new(const char *text, const char *style_class) {
    GtkWidget *label = lens_label_new(text, style_class);
    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 20,
                 "hexpand", TRUE, NULL);
    return label;
}

GtkWidget *lens_icon_new(const char *icon) {
    return g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "icon-size", GTK_ICON_SIZE_BUTTON,
                        "visible", TRUE, NULL);
}

GtkWidget *lens_icon_button_new(const char *icon, const char *name) {
    GtkWidget *button = gtk_button_new_from_icon_name(icon, GTK_ICON_SIZE_BUTTON);
    g_autofree char *printable = lens_printable_dup(name);
    g_object_set(button, "tooltip-text", printable, "focus-on-click", FALSE, "valign",
                 GTK_ALIGN_CENTER, "visible", TRUE, NULL);
    lens_widget_set_accessible_name(button, name);
    return button;
}

GtkWidget *lens_action_button_new(const char *icon, const char *name, const char *action) {
    GtkWidget *button = lens_icon_button_new(icon, name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

void lens_container_clear(GtkWidget *container) {
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(container));
    for (GList *each = children; each; each = each->next)
        gtk_widget_destroy(each->data);
}
