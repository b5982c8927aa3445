/* The tasks that start in a time range, in order and sorted into types. */
#pragma once

#include "analysis/workload.h"
#include "model/trace.h"

typedef struct {
    const LensTrace *trace;
    LensTimeRange span; /* first start to last end */
    double flops;
    guint32 n;

    /* One value for each member, by start. */
    guint32 *task; /* in the trace */
    guint32 *worker;
    guint32 *type; /* in `workload` */
    double *duration_ms;

    guint8 *kind_of_worker;
    LensWorkload *workload; /* at the measured durations */
} LensTaskSet;

/* NULL if no task starts in `range`. */
LensTaskSet *lens_task_set_new(const LensTrace *trace, LensTimeRange range);
void lens_task_set_free(LensTaskSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTaskSet, lens_task_set_free)

static inline guint lens_task_set_kind(const LensTaskSet *set, guint32 member) {
    return set->kind_of_worker[set->worker[member]];
}

/* The member's type and kind of worker, as lens_workload_cell numbers them. */
static inline gsize lens_task_set_cell(const LensTaskSet *set, guint32 member) {
    return lens_workload_cell(set->workload, set->type[member], lens_task_set_kind(set, member));
}

/* The set's workload if its members took `duration_ms`. */
LensWorkload *lens_task_set_measure(const LensTaskSet *set, const double *duration_ms);

/* The members ordered by type, then kind of worker, then worker. */
guint32 *lens_task_set_group(const LensTaskSet *set);

/* Where the run of tasks alike (one type, one kind) that begins at grouped[first] ends. */
guint32 lens_task_set_group_end(const LensTaskSet *set, const guint32 *grouped, guint32 first);

/* The tasks that ran and start in `range`, as guint32 indices by start. */
GArray *lens_tasks_by_start_new(const LensTrace *trace, LensTimeRange range);

/* For a loop that is at tasks[i]: their order is far from the trace's, which is slow to jump about
 * in. */
static inline void lens_prefetch_task(const LensTrace *trace, const guint32 *tasks, gsize i,
                                      gsize n) {
    const LensTask *ahead = lens_trace_task(trace, tasks[MIN(i + 12, n - 1)]);
    __builtin_prefetch(&ahead->start);
    __builtin_prefetch(&ahead->worker);
}
