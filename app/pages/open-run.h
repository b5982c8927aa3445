/* A run that is open in the window. It keeps its view state when its files are read again.
 *
 * Signal: "overview-ready" () */
#pragma once

#include "pages/view-state.h"

#define LENS_TYPE_OPEN_RUN (lens_open_run_get_type())
G_DECLARE_FINAL_TYPE(LensOpenRun, lens_open_run, LENS, OPEN_RUN, GObject)

/* Not if any of it came through a pipe. It looks at the files; an open run remembers the answer. */
gboolean lens_run_can_be_read_again(const LensRun *run);

LensOpenRun *lens_open_run_new(void);

/* Adds a reference. `options` are those that it was read with. */
void lens_open_run_set_run(LensOpenRun *self, LensRun *run, const LensParams *options);

LensRun *lens_open_run_get_run(LensOpenRun *self);
const LensParams *lens_open_run_get_options(LensOpenRun *self);
LensViewState *lens_open_run_get_state(LensOpenRun *self);
gboolean lens_open_run_has(LensOpenRun *self, LensData any_of);
gboolean lens_open_run_can_be_read_again(LensOpenRun *self);

/* A new array, with a reference to the LensRun that each of these LensOpenRuns has now. */
GPtrArray *lens_open_runs_list_runs(const GPtrArray *open);

/* What tells whether its files have changed since they were last read; NULL if that is not known.
 */
const char *lens_open_run_get_stamp(LensOpenRun *self);
void lens_open_run_set_stamp(LensOpenRun *self, const char *stamp);

/* A result whose figure is the overview of the run's trace. NULL until the first one is ready;
 * asking is what has it made. */
LensResult *lens_open_run_get_overview(LensOpenRun *self);
