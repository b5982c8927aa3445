/* The main window. */
#pragma once

#include <gtk/gtk.h>

#include "shell/opener.h"

#define LENS_TYPE_WINDOW (lens_window_get_type())
G_DECLARE_FINAL_TYPE(LensWindow, lens_window, LENS, WINDOW, GtkApplicationWindow)

/* Borrows `opener` and its workspace. */
GtkWindow *lens_window_new(GtkApplication *application, LensOpener *opener);
