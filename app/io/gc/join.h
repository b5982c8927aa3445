/* Putting together the parts of a process that rotation has cut apart. */
#pragma once

#include "model/gc-log.h"

/* Joins the parts that lie in one log, in whatever order, then finishes it. */
void lens_gc_log_stitch(LensGcLog *log);

/* Merges the runs whose logs continue one another. */
void lens_gc_join_runs(const GPtrArray *runs);
