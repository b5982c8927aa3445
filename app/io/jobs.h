/* StarPU's jobs as a trace's tasks and dependencies, for the readers that meet them in any order.
 */
#pragma once

#include "base/id-map.h"
#include "model/trace.h"

/* g_auto(LensJobs) jobs = {.trace = trace}; */
typedef struct {
    LensTrace *trace;
    guint32 *dense; /* private, like all below: by key, each entry + 1 */
    gsize n_dense;
    LensIdMap sparse;
    GArray *repeats; /* LensDependency: a job's first entry, and a further one */
    GArray *end_dependencies;
    guint room_for_tasks, room_for_dependencies; /* that the trace's arrays are known to have */
} LensJobs;

void lens_jobs_clear(LensJobs *jobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensJobs, lens_jobs_clear)

/* Valid until an entry is added. */
static inline LensTask *lens_jobs_at(const LensJobs *jobs, guint32 entry) {
    return &g_array_index(jobs->trace->tasks, LensTask, entry);
}

/* A task of which nothing is known but its id. */
LensTask lens_task_blank(gint32 rank, gint64 job);

/* The job's first entry in the trace's tasks: `find` may give LENS_NONE, where `get` adds one. */
guint32 lens_jobs_find(const LensJobs *jobs, gint32 rank, gint64 job);
guint32 lens_jobs_get(LensJobs *jobs, gint32 rank, gint64 job);

/* Makes an entry that is already among the tasks known: as its job's first, or as a repeat. */
void lens_jobs_adopt(LensJobs *jobs, guint32 entry);

/* A further entry, which has not run yet, for a job that is parallel or runs again. */
guint32 lens_jobs_repeat(LensJobs *jobs, guint32 first);

/* `after` cannot start, or cannot end, until `before` has ended. Both are first entries. */
void lens_jobs_add_dependency(LensJobs *jobs, guint32 before, guint32 after);
void lens_jobs_add_end_dependency(LensJobs *jobs, guint32 before, guint32 after);

/* Turns repeats and end dependencies into plain dependencies. A job that has them gains entries
 * that never run, for its start and its end, so the count of dependencies stays linear. */
void lens_jobs_finish(LensJobs *jobs);
