/* When each task was submitted, when it became ready, and what it waited for in between.
 *
 * A raw trace records all three. A Paje file has the scheduler's counters and no dependencies, so
 * they are rebuilt from what it does show. */
#pragma once

#include "analysis/lists.h"
#include "model/trace.h"

/* From the best to the worst. */
typedef enum {
    LENS_EVIDENCE_RECORDED, /* the trace has its dependencies */
    LENS_EVIDENCE_INFERRED, /* each task waits for the one whose end made it ready */
    LENS_EVIDENCE_NONE,     /* nothing tells why a worker was idle */
} LensEvidence;

typedef struct {
    const LensTrace *trace;
    LensEvidence evidence;
    gboolean has_submissions;
    LensTime *submit, *ready; /* of each task, from the counters; NULL if the task's own hold */
    LensLists predecessors;   /* of each task */
} LensReleases;

/* What the trace has beyond `at_best` is ignored. */
LensReleases *lens_releases_new(const LensTrace *trace, LensEvidence at_best);
void lens_releases_free(LensReleases *releases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensReleases, lens_releases_free)

/* Either may be LENS_NO_TIME. Known times are in order: submit, ready, the task's start. */
typedef struct {
    LensTime submit, ready;
} LensRelease;

/* Of a task that ran. */
static inline LensRelease lens_releases_get(const LensReleases *releases, guint32 index) {
    if (releases->evidence == LENS_EVIDENCE_NONE)
        return (LensRelease){LENS_NO_TIME, LENS_NO_TIME};
    const LensTask *task = lens_trace_task(releases->trace, index);
    LensTime submit = releases->submit ? releases->submit[index] : task->submit;
    LensTime ready = MIN(releases->ready ? releases->ready[index] : task->ready, task->start);
    return (LensRelease){MIN(submit, ready == LENS_NO_TIME ? task->start : ready), ready};
}
