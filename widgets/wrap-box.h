/* A row of widgets that wraps as text does. GtkFlowBox would line them up in columns. */
#pragma once

#include <gtk/gtk.h>

#define LENS_TYPE_WRAP_BOX (lens_wrap_box_get_type())
G_DECLARE_FINAL_TYPE(LensWrapBox, lens_wrap_box, LENS, WRAP_BOX, GtkBox)

/* The box's "spacing" separates children; one that is aligned to the end takes what follows it
 * to the end of its line. */
