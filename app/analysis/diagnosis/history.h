/* What each task went through before it started. */
#pragma once

#include "analysis/diagnosis/releases.h"
#include "analysis/diagnosis/sparse.h"
#include "analysis/diagnosis/worker-time.h"
#include "analysis/task-graph.h"

/* Where a task that has been submitted is until it starts. */
typedef enum {
    LENS_STAGE_READY,
    LENS_STAGE_MESSAGE, /* only an MPI message holds it back */
    LENS_STAGE_BLOCKED, /* anything does */
    LENS_N_STAGES,
} LensStage;

typedef struct {
    guint32 node;
    LensTimeRange when;
    double length_ms;
    gboolean holds_worker; /* else it came before the task was ready */
} LensDelay;

/* A task's wait for a message. */
typedef struct {
    gint32 sender, receiver; /* ranks */
    double waited_ms;
} LensMessageWait;

typedef struct {
    const LensTaskGraph *graph;
    LensEvidence evidence;
    gboolean has_submissions;
    LensWorkerTime *worker_time;

    /* LensTimeRange, in no order: when any task of the whole trace was at each stage. */
    GArray *stages[LENS_N_STAGES];

    /* The rest is of the tasks that start in a range, and of the time since the first did. */
    guint32 first_node, end_node;
    LensTime origin;
    LensTime *submit; /* for each node; no earlier than the trace's first task */
    LensTime last_submit;
    guint32 n_overlapping; /* that start before their worker has ended the one before */

    /* Sparse columns, for each node. Once it was submitted and its predecessors had ended, */
    double *message_ms;  /* it waited for messages */
    double *release_ms;  /* and for the runtime to release it; */
    double *data_ms;     /* then it held a worker while its data came */
    double *overhead_ms; /* and while the runtime prepared it */

    double median_overhead_ms; /* with the release, where a worker was free meanwhile */
    LensDelay longest_delay;   /* among the releases and the overheads */
    GArray *message_waits;     /* LensMessageWait */
} LensHistory;

/* Borrows `graph`, which has the predecessors of `releases`. */
LensHistory *lens_history_new(const LensTaskGraph *graph, const LensReleases *releases,
                              LensTimeRange range);
void lens_history_free(LensHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensHistory, lens_history_free)
