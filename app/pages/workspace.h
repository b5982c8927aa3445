/* The runs that are open in a window, in the order they were opened, and which one is current.
 *
 * Signal: "changed" () */
#pragma once

#include "pages/open-run.h"

#define LENS_TYPE_WORKSPACE (lens_workspace_get_type())
G_DECLARE_FINAL_TYPE(LensWorkspace, lens_workspace, LENS, WORKSPACE, GObject)

LensWorkspace *lens_workspace_new(void);

guint lens_workspace_count(LensWorkspace *self);
LensOpenRun *lens_workspace_get(LensWorkspace *self, guint index);
gboolean lens_workspace_contains(LensWorkspace *self, LensOpenRun *open);

/* As lens_open_runs_list_runs. */
GPtrArray *lens_workspace_list_runs(LensWorkspace *self);

/* No two open runs have the same. */
const char *lens_workspace_get_name(LensWorkspace *self, LensOpenRun *open);

/* Among the runs that have any of `needs`, the one that was current last; or NULL. */
LensOpenRun *lens_workspace_find_current(LensWorkspace *self, LensData needs);
void lens_workspace_set_current(LensWorkspace *self, LensOpenRun *open);

/* Adds freshly read LensRuns. Each takes the place of the open runs that it shares a file with, so
 * this also reloads and joins. Returns the first, or NULL if `runs` is empty. */
LensOpenRun *lens_workspace_adopt(LensWorkspace *self, const GPtrArray *runs,
                                  const LensParams *options);

void lens_workspace_close(LensWorkspace *self, LensOpenRun *open);
