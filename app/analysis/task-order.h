/* A trace's tasks in the order in which they started. */
#pragma once

#include "model/trace.h"

typedef struct {
    const LensTrace *trace;
    guint32 n;
    guint32 *tasks; /* of the trace */
} LensTaskOrder;

/* The tasks that ran and start in `range`. */
LensTaskOrder lens_task_order_make(const LensTrace *trace, LensTimeRange range);
void lens_task_order_clear(LensTaskOrder *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensTaskOrder, lens_task_order_clear)

#define LENS_ALL_TIME ((LensTimeRange){G_MININT64, G_MAXINT64})

static inline gboolean lens_task_starts_in(const LensTask *task, LensTimeRange range) {
    return task->worker != LENS_NONE && task->start >= range.start && task->start <= range.end;
}

/* For a loop over the tasks. It asks ahead for those to come, since the trace keeps them in another
 * order and is slow to jump about in. */
static inline const LensTask *lens_task_order_visit(const LensTaskOrder *order, guint32 i) {
    const LensTask *ahead = lens_trace_task(order->trace, order->tasks[MIN(i + 16, order->n - 1)]);
    __builtin_prefetch(&ahead->start);
    __builtin_prefetch(&ahead->worker);
    return lens_trace_task(order->trace, order->tasks[i]);
}

/* The part of `order` that starts in `range`. It borrows the tasks, and must not be cleared. */
LensTaskOrder lens_task_order_narrow(const LensTaskOrder *order, LensTimeRange range);
