#include "analysis/message-stats.h"

#include "analysis/ordering.h"
#include "base/id-map.h"
#include "base/number.h"

static LensRankPair pair_of(const LensTrace *trace, guint32 link) {
    return (LensRankPair){lens_trace_container(trace, lens_trace_link(trace, link)->from)->rank,
                          lens_trace_container(trace, lens_trace_link(trace, link)->to)->rank};
}

static guint64 key_of(const LensTrace *trace, guint32 link) {
    LensRankPair pair = pair_of(trace, link);
    return (guint64)lens_id_pair((guint32)pair.source, (guint32)pair.destination);
}

static LensRankPair measure(const LensTrace *trace, const guint32 *links, gsize n) {
    LensRankPair pair = pair_of(trace, links[0]);
    g_autofree double *latencies_ms = g_new(double, n);
    for (gsize i = 0; i < n; i++) {
        const LensLink *link = lens_trace_link(trace, links[i]);
        latencies_ms[i] = lens_trace_to_ms(trace, link->end - link->start);
        pair.bytes += (double)MAX(link->bytes, 0);
        pair.mean_ms += latencies_ms[i];
        pair.n_early += link->end < link->start;
    }
    lens_sort_reals(latencies_ms, n);
    pair.count = (gint64)n;
    pair.mean_ms /= (double)n;
    pair.median_ms = lens_quantile(latencies_ms, n, 0.5);
    pair.p95_ms = lens_quantile(latencies_ms, n, 0.95);
    pair.min_ms = latencies_ms[0];
    pair.max_ms = latencies_ms[n - 1];
    return pair;
}

GArray *lens_rank_pairs_new(const LensTrace *trace, LensTimeRange range) {
    g_autofree guint32 *links = g_new(guint32, trace->links->len);
    g_autofree guint64 *keys = g_new(guint64, trace->links->len);
    gsize n = 0;
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        if (link->kind == LENS_LINK_MESSAGE && link->start >= range.start &&
            link->start <= range.end) {
            keys[n] = key_of(trace, i);
            links[n++] = i;
        }
    }
    lens_order_by_keys(links, keys, n);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(LensRankPair));
    for (gsize first = 0, end = 0; first < n; first = end) {
        while (end < n && key_of(trace, links[end]) == key_of(trace, links[first]))
            end++;
        LensRankPair pair = measure(trace, links + first, end - first);
        g_array_append_val(pairs, pair);
    }
    return pairs;
}
