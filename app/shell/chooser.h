/* The dialog that asks for files. It fits the screen, and takes a path as fast as it is typed. */
#pragma once

#include "shell/window.h"

/* `paths` holds at least one. */
typedef void (*LensChosen)(LensWindow *window, GtkFileChooser *chooser, const char *const *paths);

/* Not yet shown. It starts in the folder of the last opening or saving, and destroys itself once it
 * is answered. */
GtkFileChooser *lens_chooser_new(LensWindow *window, const char *title, GtkFileChooserAction action,
                                 LensChosen chosen);
