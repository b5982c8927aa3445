/* What is being read, how far it has got, and Cancel. It shows only for loads that take a while. */
#pragma once

#include <gtk/gtk.h>

#include "shell/opener.h"

#define LENS_TYPE_PROGRESS_BAR (lens_progress_bar_get_type())
G_DECLARE_FINAL_TYPE(LensProgressBar, lens_progress_bar, LENS, PROGRESS_BAR, GtkBox)

GtkWidget *lens_progress_bar_new(LensOpener *opener);

/* "name", or "name and 3 more". */
char *lens_paths_title_dup(const char *const *paths);
