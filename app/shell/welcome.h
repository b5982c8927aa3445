/* The empty window, and the samples and recent files that it and the Open menu offer. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *lens_welcome_new(void);

/* Replaces the items of `menu`. */
void lens_menu_list_samples(GMenu *menu);
void lens_menu_list_recent(GMenu *menu);
