/* The list of open runs.
 *
 * Signals: "run-chosen" (LensOpenRun *open), "warnings-wanted" (LensOpenRun *open) */
#pragma once

#include <gtk/gtk.h>

#include "pages/workspace.h"

#define LENS_TYPE_RUN_LIST (lens_run_list_get_type())
G_DECLARE_FINAL_TYPE(LensRunList, lens_run_list, LENS, RUN_LIST, GtkListBox)

GtkWidget *lens_run_list_new(LensWorkspace *workspace);
