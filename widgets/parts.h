/* Short ways to make common widgets. All come visible, and a style class may be NULL. */
#pragma once

#include <gtk/gtk.h>

#include "base/common.h"

GtkWidget *lens_box_new(GtkOrientation orientation, int spacing, const char *style_class);

/* Aligned to the start. `text` is plain, and may hold any bytes. */
GtkWidget *lens_label_new(const char *text, const char *style_class);
GtkWidget *lens_paragraph_new(const char *text, const char *style_class); /* it wraps */
void lens_label_set_text(GtkWidget *label, const char *text);

GtkWidget *lens_icon_new(const char *icon);

/* `name` is its tooltip and its accessible name. */
GtkWidget *lens_icon_button_new(const char *icon, const char *name);
GtkWidget *lens_action_button_new(const char *icon, const char *name, const char *action);

void lens_widget_add_class(GtkWidget *widget, const char *style_class);
void lens_widget_set_class(GtkWidget *widget, const char *style_class, gboolean has);
void lens_widget_set_accessible_name(GtkWidget *widget, const char *name);
void lens_container_clear(GtkWidget *container);
