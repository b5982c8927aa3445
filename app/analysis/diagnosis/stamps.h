/* What last happened on a rank by a given time. */
#pragma once

#include "model/trace.h"

typedef struct {
    LensTime time;
    gint32 rank;
    guint32 item; /* a task or a link of the trace */
} LensStamp;

/* Each returns LensStamp, by rank and time. */
GArray *lens_stamps_of_task_ends(const LensTrace *trace);
GArray *lens_stamps_of_arrivals(const LensTrace *trace);   /* of MPI messages, at their receivers */
GArray *lens_stamps_of_deliveries(const LensTrace *trace); /* the same, at their senders */
GArray *lens_stamps_of_departures(const LensTrace *trace); /* their starts, at their senders */

/* How many stamps are of a lower rank, or of this one and no later than `until`. */
guint lens_stamps_count(const GArray *stamps, gint32 rank, LensTime until);

/* The last stamp of `rank` after `after` and no later than `until`, or NULL. */
const LensStamp *lens_stamps_find(const GArray *stamps, gint32 rank, LensTime after,
                                  LensTime until);
