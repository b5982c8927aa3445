/* Pairs the sends of a run with its receives. */
#include "base/ordering.h"
#include "base/parallel.h"
#include "io/fxt/decoder.h"

/* What halves are sorted by, in this order. */
typedef enum {
    KEY_RANKS, /* the destination, then the source + 1, which is 0 for any */
    KEY_TAG,
    KEY_TIME,
    N_KEYS,
} Key;

typedef struct {
    guint64 keys[N_KEYS];
    const LensFxtMessageEnd *end;
    const LensFxtProcess *process;
} Half;

/* The sends, or the receives. */
typedef struct {
    Half *halves;
    guint32 *unpaired, n_unpaired;
} Side;

typedef struct {
    const Half *send, *receive;
} Message;

typedef struct {
    LensLoop loop;
    Side sides[2];
    Message *messages;
    guint32 n_messages;
} Pairing;

static Side collect(LensFxtProcess *const *processes, guint n_processes, gboolean sent) {
    gsize n = 0;
    for (guint i = 0; i < n_processes; i++)
        n += (sent ? processes[i]->sends : processes[i]->receives)->len;
    Side side = {g_new(Half, n), g_new(guint32, n)};
    for (guint i = 0; i < n_processes; i++) {
        const GArray *ends = sent ? processes[i]->sends : processes[i]->receives;
        for (guint k = 0; k < ends->len; k++, side.n_unpaired++) {
            const LensFxtMessageEnd *end = &g_array_index(ends, LensFxtMessageEnd, k);
            guint32 source = (guint32)MAX(sent ? processes[i]->rank : end->source, -1) + 1;
            guint64 destination = (guint32)(sent ? end->destination : processes[i]->rank);
            side.halves[side.n_unpaired] = (Half){
                {destination << 32 | source, lens_time_key(end->tag), lens_time_key(end->time)},
                end,
                processes[i]};
            side.unpaired[side.n_unpaired] = side.n_unpaired;
        }
    }
    return side;
}

static void sort_from_key(const Half *halves, guint32 *order, guint64 *keys, guint32 n, Key key) {
    for (guint32 i = 0; i < n; i++)
        keys[i] = halves[order[i]].keys[key];
    lens_order_by_keys(order, keys, n);
    for (guint32 first = 0, end = 0; key + 1 < N_KEYS && first < n; first = end) {
        while (end < n && keys[end] == keys[first])
            end++;
        if (end - first > 1)
            sort_from_key(halves, order + first, keys + first, end - first, key + 1);
    }
}

static void sort_side(LensLoop *loop, guint index) {
    const Side *side = &((Pairing *)loop)->sides[index];
    g_autofree guint64 *keys = g_new(guint64, side->n_unpaired);
    if (side->n_unpaired > 1)
        sort_from_key(side->halves, side->unpaired, keys, side->n_unpaired, KEY_RANKS);
}

static int compare_channels(const Half *a, const Half *b) {
    Key key = a->keys[KEY_RANKS] != b->keys[KEY_RANKS] ? KEY_RANKS : KEY_TAG;
    return (a->keys[key] > b->keys[key]) - (a->keys[key] < b->keys[key]);
}

/* MPI delivers the messages of one source, destination and tag in order. */
static void pair_up(Pairing *pairing) {
    lens_parallel_for(&pairing->loop, 2);
    Side *sends = &pairing->sides[0], *receives = &pairing->sides[1];
    guint32 n_sends = sends->n_unpaired, n_receives = receives->n_unpaired;
    sends->n_unpaired = receives->n_unpaired = 0;
    for (guint32 s = 0, r = 0; s < n_sends || r < n_receives;) {
        int order = s == n_sends      ? 1
                    : r == n_receives ? -1
                                      : compare_channels(&sends->halves[sends->unpaired[s]],
                                                         &receives->halves[receives->unpaired[r]]);
        if (order == 0)
            pairing->messages[pairing->n_messages++] = (Message){
                &sends->halves[sends->unpaired[s++]], &receives->halves[receives->unpaired[r++]]};
        else if (order < 0)
            sends->unpaired[sends->n_unpaired++] = sends->unpaired[s++];
        else
            receives->unpaired[receives->n_unpaired++] = receives->unpaired[r++];
    }
}

static void add_dependencies(LensTrace *trace, const Message *messages, guint32 n) {
    guint length = trace->dependencies->len;
    g_array_set_size(trace->dependencies, length + n);
    for (guint32 i = 0; i < n; i++) {
        LensDependency edge = {messages[i].send->end->task, messages[i].receive->end->task};
        if (edge.before != LENS_NONE && edge.after != LENS_NONE && edge.before != edge.after)
            g_array_index(trace->dependencies, LensDependency, length++) = edge;
    }
    g_array_set_size(trace->dependencies, length);
}

/* By start, which spares the trace a slower sort. */
static void add_links(LensTrace *trace, const Message *messages, guint32 n, gboolean with_names) {
    g_autofree guint32 *order = g_new(guint32, n);
    g_autofree guint64 *keys = g_new(guint64, n);
    for (guint32 i = 0; i < n; i++) {
        order[i] = i;
        keys[i] = messages[i].send->keys[KEY_TIME];
    }
    lens_order_by_keys(order, keys, n);

    guint32 type = n ? lens_names_intern(trace->names, lens_text("MPI communication")) : 0;
    guint first = trace->links->len;
    g_array_set_size(trace->links, first + n);
    for (guint32 i = 0; i < n; i++) {
        const Half *send = messages[order[i]].send, *receive = messages[order[i]].receive;
        LensLink *link = &g_array_index(trace->links, LensLink, first + i);
        *link = (LensLink){.start = send->end->time,
                           .end = receive->end->time,
                           .bytes = send->end->bytes,
                           .container = LENS_FXT_ROOT,
                           .from = send->process->mpi_thread,
                           .to = receive->process->mpi_thread,
                           .type = type,
                           .kind = LENS_LINK_MESSAGE};
        if (with_names) {
            link->value = lens_fxt_number_name(trace, "", link->bytes);
            link->key = lens_fxt_number_name(trace, "mpicom_", order[i]);
        }
    }
}

void lens_fxt_add_messages(LensTrace *trace, LensFxtProcess *const *processes, guint n_processes) {
    Pairing pairing = {
        {sort_side},
        {collect(processes, n_processes, TRUE), collect(processes, n_processes, FALSE)}};
    Side *sends = &pairing.sides[0];
    g_autofree Message *messages = pairing.messages = g_new(Message, sends->n_unpaired);
    pair_up(&pairing);
    /* What remains may have been received from any source. */
    for (guint32 i = 0; i < sends->n_unpaired; i++)
        sends->halves[sends->unpaired[i]].keys[KEY_RANKS] &= ~(guint64)G_MAXUINT32;
    pair_up(&pairing);

    add_dependencies(trace, messages, pairing.n_messages);
    add_links(trace, messages, pairing.n_messages, lens_fxt_wants_marks(processes[0]->input));
    for (Side *side = pairing.sides; side < pairing.sides + 2; side++) {
        for (guint32 i = 0; i < side->n_unpaired; i++)
            lens_input_warn(side->halves[side->unpaired[i]].process->input, 0,
                            _("left out an MPI message with only one end recorded"));
        g_free(side->halves);
        g_free(side->unpaired);
    }
}
