/* What each task went through before it started, over a whole trace. */
#pragma once

#include "analysis/diagnosis/releases.h"
#include "analysis/diagnosis/worker-time.h"
#include "analysis/task-graph.h"

/* The times are in this order, and none precedes the first task's start. */
typedef struct {
    LensTime submit;
    LensTime free;    /* it was submitted and its predecessors had ended */
    LensTime arrived; /* the messages that it needed were through */
    LensTime ready;   /* it reached the scheduler */
    LensTime taken;   /* its worker had no earlier task left */
    LensTime end;     /* of a join: when its last predecessor ended */

    /* Ticks between `taken` and its start. The runtime has the rest. */
    LensTime data, idle;

    gint32 sender, receiver; /* ranks, if `arrived` is after `free` */
} LensWait;

typedef struct {
    const LensTrace *trace;
    LensEvidence evidence;
    gboolean has_submissions;
    LensWorkerTime *worker_time;
    LensTaskGraph *graph;
    LensWait *waits; /* for each node of `graph` */
} LensHistory;

/* What the trace has beyond `at_best` is ignored. */
LensHistory *lens_history_new(const LensTrace *trace, LensEvidence at_best);
void lens_history_free(LensHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensHistory, lens_history_free)
