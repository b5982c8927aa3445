/* The tasks that start in a time range, in order and sorted into types. */
#pragma once

#include "analysis/lists.h"
#include "analysis/task-order.h"
#include "analysis/workload.h"

typedef struct {
    const LensTrace *trace;
    LensTimeRange span; /* first start to last end */
    double work_ms, flops;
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
/* `order` is not empty. */
LensTaskSet *lens_task_set_new_from_order(const LensTaskOrder *order);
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

/* The members that each worker ran. */
LensLists lens_task_set_by_worker(const LensTaskSet *set);

/* The members of each cell, which are tasks alike. They keep the order of `members`, which has them
 * all, or is NULL for the set's own. */
LensLists lens_task_set_by_cell(const LensTaskSet *set, const guint32 *members);
