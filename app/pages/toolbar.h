/* The controls above a figure, all made from the description of the tab's analysis. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_TOOLBAR (lens_toolbar_get_type())
G_DECLARE_FINAL_TYPE(LensToolbar, lens_toolbar, LENS, TOOLBAR, GtkBox)

LensToolbar *lens_toolbar_new(LensTab *tab);

/* Shows the tab's state. The tab is not empty. */
void lens_toolbar_update(LensToolbar *self);

/* FALSE if it has nothing to search with. */
gboolean lens_toolbar_start_search(LensToolbar *self);
