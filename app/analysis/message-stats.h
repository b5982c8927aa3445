/* The messages between each pair of ends: a StarPU run's MPI ranks, or the containers that the
 * links of any other trace join. */
#pragma once

#include "model/trace.h"

/* A latency runs from the send's posting to the end of the receive. */
typedef struct {
    guint32 source, destination; /* ends */
    gint64 count;
    gint64 n_early; /* those that seem to arrive before they leave, since clocks differ */
    double bytes;   /* NaN if none has a size */
    double mean_ms, median_ms, p95_ms, min_ms, max_ms;
} LensMessagePair;

typedef struct {
    guint32 n_ends;
    GPtrArray *names;   /* of the ends, in natural order; NULL if they are ranks */
    GArray *pairs;      /* LensMessagePair, by source and destination */
    guint n_structural; /* links that were left out, since they only say what is connected */
} LensMessages;

/* Of the messages that are sent in `range`. The ends are those of the whole trace. */
LensMessages *lens_messages_new(const LensTrace *trace, LensTimeRange range);
void lens_messages_free(LensMessages *messages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensMessages, lens_messages_free)
