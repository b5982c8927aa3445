#include "analysis/message-stats.h"

#include "base/ordering.h"
#include "base/sorted.h"

typedef struct {
    const LensTrace *trace;
    guint8 *takes_time; /* for each name of a link type; NULL in StarPU's traces */
    guint32 *end_of;    /* each container */
} Network;

/* SimGrid describes its platform by types of link that all start and end as the trace starts. */
static guint8 *timed_types_new(const LensTrace *trace) {
    guint8 *takes_time = g_new0(guint8, lens_names_count(trace->names));
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        takes_time[link->type] |= link->start != trace->span.start || link->end != link->start;
    }
    return takes_time;
}

static gboolean is_message(const Network *network, const LensLink *link) {
    return network->takes_time ? network->takes_time[link->type] : link->kind == LENS_LINK_MESSAGE;
}

typedef struct {
    char *name;
    guint32 container;
} End;

static int compare_ends(gconstpointer a, gconstpointer b) {
    return lens_natural_compare(((const End *)a)->name, ((const End *)b)->name);
}

/* Those that share a name, such as the threads of several processes, get their parents' too. */
static GArray *ends_new(const LensTrace *trace, const guint8 *is_end) {
    g_autofree guint32 *n_named = g_new0(guint32, lens_names_count(trace->names));
    for (guint32 i = 0; i < trace->containers->len; i++)
        n_named[lens_trace_container(trace, i)->name] += is_end[i];
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(End));
    for (guint32 i = 0; i < trace->containers->len; i++) {
        if (!is_end[i])
            continue;
        const LensContainer *container = lens_trace_container(trace, i);
        const char *name = lens_trace_name(trace, container->name), *parent = NULL;
        if (n_named[container->name] > 1 && container->parent != LENS_NONE)
            parent = lens_trace_name(trace, lens_trace_container(trace, container->parent)->name);
        End end = {parent ? g_strconcat(parent, "/", name, NULL) : g_strdup(name), i};
        g_array_append_val(ends, end);
    }
    g_array_sort(ends, compare_ends);
    return ends;
}

static void name_ends(LensMessages *messages, Network *network) {
    const LensTrace *trace = network->trace;
    g_autofree guint8 *is_end = g_new0(guint8, trace->containers->len);
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        if (is_message(network, link))
            is_end[link->from] = is_end[link->to] = TRUE;
        else
            messages->n_structural++;
    }
    g_autoptr(GArray) ends = ends_new(trace, is_end);
    messages->n_ends = ends->len;
    messages->names = g_ptr_array_new_full(ends->len, g_free);
    for (guint32 i = 0; i < ends->len; i++) {
        g_ptr_array_add(messages->names, g_array_index(ends, End, i).name);
        network->end_of[g_array_index(ends, End, i).container] = i;
    }
}

static guint64 key_of(const Network *network, guint32 index) {
    const LensLink *link = lens_trace_link(network->trace, index);
    return (guint64)network->end_of[link->from] << 32 | network->end_of[link->to];
}

/* `latencies_ms` has room for the links, which go between the same ends. */
static LensMessagePair measure(const Network *network, const guint32 *links, gsize n,
                               double *latencies_ms) {
    guint64 key = key_of(network, links[0]);
    LensMessagePair pair = {key >> 32, (guint32)key, .bytes = NAN};
    for (gsize i = 0; i < n; i++) {
        const LensLink *link = lens_trace_link(network->trace, links[i]);
        latencies_ms[i] = lens_trace_to_ms(network->trace, link->end - link->start);
        if (link->bytes >= 0)
            pair.bytes = fmax(pair.bytes, 0) + (double)link->bytes;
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

static GArray *pairs_new(const Network *network, LensTimeRange range) {
    const LensTrace *trace = network->trace;
    g_autofree guint32 *links = g_new(guint32, trace->links->len);
    g_autofree guint64 *keys = g_new(guint64, trace->links->len);
    gsize n = 0;
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        if (is_message(network, link) && link->start >= range.start && link->start <= range.end) {
            keys[n] = key_of(network, i);
            links[n++] = i;
        }
    }
    lens_order_by_keys(links, keys, n);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(LensMessagePair));
    g_autofree double *latencies_ms = g_new(double, n);
    for (gsize first = 0, end = 0; first < n; first = end) {
        while (end < n && keys[end] == keys[first])
            end++;
        LensMessagePair pair = measure(network, links + first, end - first, latencies_ms);
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

LensMessages *lens_messages_new(const LensTrace *trace, LensTimeRange range) {
    LensMessages *messages = g_new0(LensMessages, 1);
    g_autofree guint8 *takes_time = trace->is_starpu ? NULL : timed_types_new(trace);
    g_autofree guint32 *end_of = g_new(guint32, trace->containers->len);
    Network network = {trace, takes_time, end_of};
    if (trace->is_starpu) {
        messages->n_ends = trace->n_ranks;
        for (guint32 i = 0; i < trace->containers->len; i++)
            end_of[i] = lens_trace_container(trace, i)->rank;
    } else {
        name_ends(messages, &network);
    }
    messages->pairs = pairs_new(&network, range);
    return messages;
}

void lens_messages_free(LensMessages *messages) {
    g_clear_pointer(&messages->names, g_ptr_array_unref);
    g_array_unref(messages->pairs);
    g_free(messages);
}
