/* A button that picks which open runs play one part in a tab. It hides when there is no choice. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_RUN_CHOOSER (lens_run_chooser_get_type())
G_DECLARE_FINAL_TYPE(LensRunChooser, lens_run_chooser, LENS, RUN_CHOOSER, GtkBox)

LensRunChooser *lens_run_chooser_new(LensTab *tab, LensPart part);
void lens_run_chooser_update(LensRunChooser *self);
