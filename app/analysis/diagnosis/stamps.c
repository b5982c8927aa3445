#include "analysis/diagnosis/stamps.h"

#include "base/ordering.h"

/* Returns the rank of a task or a link, or -1 if it has no such stamp. */
static inline gint32 read_stamp(const LensTrace *trace, LensStampKind kind, guint32 item,
                                LensStamp *stamp) {
    if (kind == LENS_STAMPS_TASK_ENDS) {
        const LensTask *task = lens_trace_task(trace, item);
        *stamp = (LensStamp){task->end, item};
        return task->worker != LENS_NONE ? task->rank : -1;
    }
    const LensLink *link = lens_trace_link(trace, item);
    gint32 sender = lens_trace_container(trace, link->from)->rank;
    gint32 receiver = lens_trace_container(trace, link->to)->rank;
    gboolean at_receiver = kind == LENS_STAMPS_ARRIVALS;
    *stamp = (LensStamp){kind == LENS_STAMPS_DEPARTURES ? link->start : link->end, item,
                         at_receiver ? sender : receiver};
    return link->kind != LENS_LINK_MESSAGE ? -1 : at_receiver ? receiver : sender;
}

LensStamps *lens_stamps_new(const LensTrace *trace, LensStampKind kind) {
    guint32 n_items = kind == LENS_STAMPS_TASK_ENDS ? trace->tasks->len : trace->links->len, n = 0;
    g_autofree guint32 *items = g_new(guint32, n_items);
    g_autofree guint64 *keys = g_new(guint64, n_items);
    guint32 *first = g_new0(guint32, (gsize)trace->n_ranks + 2);
    LensStamp stamp;
    for (guint32 item = 0; item < n_items; item++) {
        gint32 rank = read_stamp(trace, kind, item, &stamp);
        if (rank < 0)
            continue;
        first[rank + 2]++;
        keys[n] = lens_time_key(stamp.time);
        items[n++] = item;
    }
    lens_order_by_keys(items, keys, n);
    for (gint32 rank = 0; rank < trace->n_ranks; rank++)
        first[rank + 2] += first[rank + 1];

    LensStamps *stamps = g_new(LensStamps, 1);
    *stamps = (LensStamps){first, g_new(LensStamp, n)};
    for (guint32 i = 0; i < n; i++) {
        gint32 rank = read_stamp(trace, kind, items[i], &stamp);
        stamps->all[first[rank + 1]++] = stamp;
    }
    return stamps;
}

void lens_stamps_free(LensStamps *stamps) {
    g_free(stamps->first);
    g_free(stamps->all);
    g_free(stamps);
}

guint32 lens_stamps_count(const LensStamps *stamps, gint32 rank, LensTime until) {
    guint32 low = stamps->first[rank];
    /* With no branch, since none could be predicted. */
    for (guint32 n = stamps->first[rank + 1] - low; n > 0; n /= 2)
        low += (stamps->all[low + n / 2].time <= until) * (n - n / 2);
    return low;
}

const LensStamp *lens_stamps_find(const LensStamps *stamps, gint32 rank, LensTime after,
                                  LensTime until) {
    guint32 n = lens_stamps_count(stamps, rank, until);
    return n > stamps->first[rank] && stamps->all[n - 1].time > after ? &stamps->all[n - 1] : NULL;
}
