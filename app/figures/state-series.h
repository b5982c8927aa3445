/* How a trace's states look, which is the same in every figure. */
#pragma once

#include "model/trace.h"
#include "widgets/plot/figure.h"

/* A filled series: tasks and states of unknown meaning in strong colours, the runtime's own muted,
 * idle time faint. It borrows its name from the trace. */
LensSeriesSpec lens_state_series_spec(const LensTrace *trace, guint32 state);

/* The same for a task type, or any state known only by its name and class. */
LensSeriesSpec lens_class_series_spec(const char *name, LensStateClass class);

/* Which colour a name gets depends on the others in its figure, since no two may be alike. Call
 * this before adding any series, and every figure of the trace settles that in the same way. */
void lens_reserve_state_colors(LensFigure *figure, const LensTrace *trace);
