/* The MPI messages between each pair of ranks. */
#pragma once

#include "model/trace.h"

/* A latency runs from the send's posting to the end of the receive. */
typedef struct {
    gint32 source, destination;
    gint64 count;
    gint64 n_early; /* those that seem to arrive before they leave, since clocks differ */
    double bytes;
    double mean_ms, median_ms, p95_ms, min_ms, max_ms;
} LensRankPair;

/* LensRankPair, by source and destination, for the messages that are sent in `range`. */
GArray *lens_rank_pairs_new(const LensTrace *trace, LensTimeRange range);
