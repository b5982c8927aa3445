/* A run that is open in the window. It keeps its view state when its files are read again.
 *
 * Signal: "overview-ready" () */
#pragma once

#include "pages/view-state.h"

#define LENS_TYPE_OPEN_RUN (lens_open_run_get_type())
G_DECLARE_FINAL_TYPE(LensOpenRun, lens_open_run, LENS, OPEN_RUN, GObject)

LensOpenRun *lens_open_run_new(void);

/* Adds a reference. `options` are those that it was read with. */
void lens_open_run_set_run(LensOpenRun *self, LensRun *run, const LensParams *options);

LensRun *lens_open_run_get_run(LensOpenRun *self);
const LensParams *lens_open_run_get_options(LensOpenRun *self);
LensViewState *lens_open_run_get_state(LensOpenRun *self);
gboolean lens_open_run_has(LensOpenRun *self, LensData any_of);

/* A result whose figure is the overview of the run's trace. NULL until the first one is ready;
 * asking is what has it made. */
LensResult *lens_open_run_get_overview(LensOpenRun *self);
