/* What last happened on a rank by a given time. */
#pragma once

#include "model/trace.h"

typedef struct {
    LensTime time;
    guint32 item; /* a task or a link of the trace */
    gint32 peer;  /* the rank at a message's other end */
} LensStamp;

typedef struct {
    guint32 *first; /* of each rank in `all`, and then their number */
    LensStamp *all; /* by rank and time */
} LensStamps;

typedef enum {
    LENS_STAMPS_TASK_ENDS,
    LENS_STAMPS_ARRIVALS,   /* of MPI messages, at their receivers */
    LENS_STAMPS_DELIVERIES, /* the same, at their senders */
    LENS_STAMPS_DEPARTURES, /* their starts, at their senders */
} LensStampKind;

LensStamps *lens_stamps_new(const LensTrace *trace, LensStampKind kind);
void lens_stamps_free(LensStamps *stamps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensStamps, lens_stamps_free)

/* How many stamps are of a lower rank, or of this one and no later than `until`. */
guint32 lens_stamps_count(const LensStamps *stamps, gint32 rank, LensTime until);

/* The last stamp of `rank` after `after` and no later than `until`, or NULL. */
const LensStamp *lens_stamps_find(const LensStamps *stamps, gint32 rank, LensTime after,
                                  LensTime until);
