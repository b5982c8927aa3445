/* The runs that are open in a window, in the order they were opened, and which one is current.
 *
 * Signal: "changed" () */
#pragma once

#include "pages/open-run.h"

#define LENS_TYPE_WORKSPACE (lens_workspace_get_type())
G_DECLARE_FINAL_TYPE(LensWorkspace, lens_workspace, LENS, WORKSPACE, GObject)

LensWorkspace *lens_workspace_new(void);

guint lens_workspace_count(LensWorkspace *workspace);
LensOpenRun *lens_workspace_get(LensWorkspace *workspace, guint index);
gboolean lens_workspace_contains(LensWorkspace *workspace, LensOpenRun *open);

/* No two open runs have the same. */
const char *lens_workspace_get_name(LensWorkspace *workspace, LensOpenRun *open);

/* Among the runs that have any of `needs`, the one that was current last; or NULL. */
LensOpenRun *lens_workspace_find_current(LensWorkspace *workspace, LensData needs);
void lens_workspace_set_current(LensWorkspace *workspace, LensOpenRun *open);

/* Adds freshly read LensRuns. Each takes the place of the open runs that it shares a file with, so
 * this also reloads and joins. Returns the first, or NULL if `runs` is empty. */
LensOpenRun *lens_workspace_adopt(LensWorkspace *workspace, const GPtrArray *runs,
                                  const LensParams *options);

void lens_workspace_close(LensWorkspace *workspace, LensOpenRun *open);
