#include "analysis/task-order.h"

#include "base/ordering.h"

LensTaskOrder lens_task_order_make(const LensTrace *trace, LensTimeRange range) {
    LensTaskOrder order = {trace, 0, g_new(guint32, trace->tasks->len + 1)};
    g_autofree guint64 *keys = g_new(guint64, trace->tasks->len + 1);
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (!lens_task_starts_in(task, range))
            continue;
        /* A task of no length comes before one that starts at the same time. */
        keys[order.n] =
            ((guint64)task->start - (guint64)trace->span.start) * 2 + (task->end > task->start);
        order.tasks[order.n++] = i;
    }
    lens_order_by_keys(order.tasks, keys, order.n);
    return order;
}

void lens_task_order_clear(LensTaskOrder *order) {
    g_clear_pointer(&order->tasks, g_free);
}

LensTaskOrder lens_task_order_narrow(const LensTaskOrder *order, LensTimeRange range) {
    guint32 first = 0, end = order->n;
    while (first < end && lens_task_order_visit(order, first)->start < range.start)
        first++;
    while (first < end && lens_trace_task(order->trace, order->tasks[end - 1])->start > range.end)
        end--;
    return (LensTaskOrder){order->trace, end - first, order->tasks + first};
}
