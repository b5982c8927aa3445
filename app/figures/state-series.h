/* How a trace's states look, which is the same in every figure. */
#pragma once

#include "model/trace.h"
#include "widgets/plot/figure.h"

/* A filled series: tasks and states of unknown meaning in strong colours, the runtime's own muted,
 * idle time faint. It borrows its name from the trace. */
LensSeriesSpec lens_state_series_spec(const LensTrace *trace, guint32 state);

/* The same for a task type, or any state known only by its name and class. */
LensSeriesSpec lens_class_series_spec(const char *name, LensStateClass class);
