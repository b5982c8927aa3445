/* The dozens of states that workers go through, reduced to what they mean for a run's time. */
#pragma once

#include "model/trace.h"

typedef enum {
    LENS_PART_TASKS,
    LENS_PART_RUNTIME,
    LENS_PART_DATA,
    LENS_PART_READY,       /* idle while work was ready elsewhere */
    LENS_PART_BLOCKED,     /* idle with nothing ready */
    LENS_PART_UNSUBMITTED, /* idle with nothing submitted */
    LENS_PART_IDLE,        /* for a reason that the trace does not record */
    LENS_N_PARTS,
} LensPart;

/* What each state of a trace means. */
typedef struct {
    const LensTrace *trace;
    guint8 *meanings;
} LensWorkerTime;

LensWorkerTime *lens_worker_time_new(const LensTrace *trace);
void lens_worker_time_free(LensWorkerTime *time);

/* Goes through the stretches in which a worker was not idle, in order. */
typedef struct {
    LensTime start, end; /* G_MAXINT64 after the last */
    LensPart part;       /* LENS_PART_TASKS, LENS_PART_RUNTIME or LENS_PART_DATA */

    gboolean fetching;
    const guint8 *meanings;
    const LensIntervals *states, *driver;
    gsize next, next_of_driver;
} LensBusyWalk;

/* At the worker's first stretch. */
LensBusyWalk lens_busy_walk_make(const LensWorkerTime *time, guint32 worker);
void lens_busy_walk_advance(LensBusyWalk *walk);
