#include "analysis/diagnosis/stamps.h"

#include "analysis/ordering.h"

static GArray *sort_new(const GArray *stamps) {
    g_autofree guint32 *order = g_new(guint32, stamps->len);
    g_autofree guint64 *keys = g_new(guint64, stamps->len);
    for (guint i = 0; i < stamps->len; i++) {
        order[i] = i;
        keys[i] = lens_time_key(g_array_index(stamps, LensStamp, i).time);
    }
    lens_order_by_keys(order, keys, stamps->len);
    for (guint i = 0; i < stamps->len; i++)
        keys[i] = g_array_index(stamps, LensStamp, order[i]).rank;
    lens_order_by_keys(order, keys, stamps->len);

    GArray *sorted = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(LensStamp)), stamps->len);
    for (guint i = 0; i < stamps->len; i++)
        g_array_index(sorted, LensStamp, i) = g_array_index(stamps, LensStamp, order[i]);
    return sorted;
}

GArray *lens_stamps_of_task_ends(const LensTrace *trace) {
    g_autoptr(GArray) stamps =
        g_array_sized_new(FALSE, FALSE, sizeof(LensStamp), trace->tasks->len);
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        LensStamp stamp = {task->end, task->rank, i};
        if (task->worker != LENS_NONE)
            g_array_append_val(stamps, stamp);
    }
    return sort_new(stamps);
}

static GArray *of_messages(const LensTrace *trace, gboolean at_sender, gboolean at_start) {
    g_autoptr(GArray) stamps = g_array_new(FALSE, FALSE, sizeof(LensStamp));
    for (guint32 i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        if (link->kind != LENS_LINK_MESSAGE)
            continue;
        gint32 rank = lens_trace_container(trace, at_sender ? link->from : link->to)->rank;
        LensStamp stamp = {at_start ? link->start : link->end, rank, i};
        g_array_append_val(stamps, stamp);
    }
    return sort_new(stamps);
}

GArray *lens_stamps_of_arrivals(const LensTrace *trace) {
    return of_messages(trace, FALSE, FALSE);
}

GArray *lens_stamps_of_deliveries(const LensTrace *trace) {
    return of_messages(trace, TRUE, FALSE);
}

GArray *lens_stamps_of_departures(const LensTrace *trace) {
    return of_messages(trace, TRUE, TRUE);
}

guint lens_stamps_count(const GArray *stamps, gint32 rank, LensTime until) {
    guint low = 0;
    /* With no branch, since none could be predicted. */
    for (guint n = stamps->len; n > 0; n /= 2) {
        const LensStamp *stamp = &g_array_index(stamps, LensStamp, low + n / 2);
        guint is_before = (stamp->rank < rank) | ((stamp->rank == rank) & (stamp->time <= until));
        low += is_before * (n - n / 2);
    }
    return low;
}

const LensStamp *lens_stamps_find(const GArray *stamps, gint32 rank, LensTime after,
                                  LensTime until) {
    guint n = lens_stamps_count(stamps, rank, until);
    const LensStamp *last = n ? &g_array_index(stamps, LensStamp, n - 1) : NULL;
    return last && last->rank == rank && last->time > after ? last : NULL;
}
