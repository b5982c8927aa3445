/* Paths to runs, for both programs. */
#pragma once

#include "io/input.h"

/* Reads files and folders and groups them into runs, in the order given. It blocks, so the window
 * calls it on a thread. A file that fails adds a GError to `errors`, and the others still load.
 * Files of a folder that are of no known format are passed over. */
GPtrArray *lens_load_runs(const char *const *paths, LensLoad *load, GPtrArray *errors);

/* An array that owns GErrors. */
GPtrArray *lens_errors_new(void);

/* From 0 to 1, from any thread. */
double lens_load_get_progress(LensLoad *load);

/* The paths that load this run again. */
GStrv lens_run_paths_dup(const LensRun *run);

/* Names for runs: base names, after only those folders that tell namesakes apart. */
GStrv lens_run_names_dup(const GPtrArray *runs);
