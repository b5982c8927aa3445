/* Where every worker-millisecond went. */
#pragma once

#include "analysis/diagnosis/history.h"
#include "analysis/diagnosis/shares.h"

/* Rows are the trace's workers and parts are LensPart. Each row adds up to the length of `span`. */
LensShares *lens_breakdown_new(const LensHistory *history, LensTimeRange span, guint32 n_cells);

/* The same, where there is no history yet. */
LensShares *lens_breakdown_new_of_trace(const LensTrace *trace, LensTimeRange span,
                                        guint32 n_cells);
