/* Runs for tests that call an analysis as the window does. */
#pragma once

#include "workspace/loader.h"

/* `paths` ends with NULL, and all must load. */
GPtrArray *test_runs_load(const char *const *paths);

/* Takes `trace`, and returns `runs`. */
GPtrArray *test_runs_add(GPtrArray *runs, const char *name, LensTrace *trace);
