/* The control for one parameter of a tab: a check box, a drop-down list or a field. A field offers
 * the values that the tab's result lists for it. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_PARAM_CONTROL (lens_param_control_get_type())
G_DECLARE_FINAL_TYPE(LensParamControl, lens_param_control, LENS, PARAM_CONTROL, GtkBox)

/* Its label joins `labels` if that is not NULL. */
LensParamControl *lens_param_control_new(LensTab *tab, const LensParam *spec, GtkSizeGroup *labels);

/* Shows the tab's state. The tab is not empty. */
void lens_param_control_update(LensParamControl *self);

/* Gives it the keyboard, if it is a search field. */
gboolean lens_param_control_start_search(LensParamControl *self);
