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

/* For each worker, the times at which it was not idle. Their state is LENS_PART_TASKS,
 * LENS_PART_RUNTIME or LENS_PART_DATA. */
typedef struct {
    guint32 n_workers;
    LensIntervals *busy;
} LensWorkerTime;

LensWorkerTime *lens_worker_time_new(const LensTrace *trace);
void lens_worker_time_free(LensWorkerTime *time);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensWorkerTime, lens_worker_time_free)
