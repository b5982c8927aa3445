/* When each task was submitted, when it became ready, and what it waited for in between.
 *
 * A raw trace records all three. A Paje file has the scheduler's counters and no dependencies, so
 * they are rebuilt from what it does show. */
#pragma once

#include "model/trace.h"

/* From the best to the worst. */
typedef enum {
    LENS_EVIDENCE_RECORDED, /* the trace has its dependencies */
    LENS_EVIDENCE_INFERRED, /* each task waits for the one whose end made it ready */
    LENS_EVIDENCE_NONE,     /* nothing tells why a worker was idle */
} LensEvidence;

typedef struct {
    LensEvidence evidence;
    gboolean has_submissions;
    LensTime *submit, *ready; /* for each task of the trace that ran; LENS_NO_TIME if unknown */
    GArray *dependencies;     /* LensDependency */
} LensReleases;

/* Known times are in order: submit, ready, start. What the trace has beyond `at_best` is ignored.
 */
LensReleases *lens_releases_new(const LensTrace *trace, LensEvidence at_best);
void lens_releases_free(LensReleases *releases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensReleases, lens_releases_free)
