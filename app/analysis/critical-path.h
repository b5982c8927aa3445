/* The longest dependency chain by measured durations, across MPI ranks. */
#pragma once

#include "analysis/task-graph.h"

/* Among the tasks that start in `range`. Returns the tasks that ran along it, as guint32 indices in
 * time order, and their summed time; NULL if the trace records no dependencies. */
GArray *lens_critical_path_new(const LensTrace *trace, LensTimeRange range, LensTime *length);

/* The same in a graph that is already built. `durations`, unless NULL, stands in for the measured
 * ones; it has one for each task in `range`, by start. */
GArray *lens_critical_path_in_graph(const LensTaskGraph *graph, LensTimeRange range,
                                    const LensTime *durations, LensTime *length);
