/* Pairs the sends of a run with its receives. */
#include "io/fxt/decoder.h"

typedef struct {
    LensFxtMessageEnd *end;
    const LensFxtProcess *process;
    gint32 source; /* as far as it counts in this round */
} Half;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_channels(const Half *a, const Half *b) {
    if (a->end->destination != b->end->destination)
        return COMPARE(a->end->destination, b->end->destination);
    return a->source != b->source ? COMPARE(a->source, b->source)
                                  : COMPARE(a->end->tag, b->end->tag);
}

static int compare_halves(gconstpointer a, gconstpointer b) {
    const Half *x = a, *y = b;
    int order = compare_channels(x, y);
    return order != 0 ? order : COMPARE(x->end->time, y->end->time);
}

static void add_message(LensTrace *trace, const Half *send, const Half *receive, gint64 number) {
    LensLink link = {.start = send->end->time,
                     .end = receive->end->time,
                     .bytes = send->end->bytes,
                     .container = LENS_FXT_ROOT,
                     .from = send->process->mpi_thread,
                     .to = receive->process->mpi_thread,
                     .type = lens_names_intern(trace->names, lens_text("MPI communication")),
                     .value = lens_fxt_number_name(trace, "", send->end->bytes),
                     .key = lens_fxt_number_name(trace, "mpicom_", number),
                     .kind = LENS_LINK_MESSAGE};
    g_array_append_val(trace->links, link);
    LensDependency dependency = {send->end->task, receive->end->task};
    if (dependency.before != LENS_NONE && dependency.after != LENS_NONE &&
        dependency.before != dependency.after)
        g_array_append_val(trace->dependencies, dependency);
}

/* MPI delivers the messages of one source, destination and tag in order. Only the halves that
 * found no partner stay in the arrays. */
static void pair_up(LensTrace *trace, GArray *sends, GArray *receives, gint64 *n_messages) {
    g_array_sort(sends, compare_halves);
    g_array_sort(receives, compare_halves);
    guint s = 0, r = 0, n_sends = 0, n_receives = 0;
    while (s < sends->len || r < receives->len) {
        int order = s == sends->len      ? 1
                    : r == receives->len ? -1
                                         : compare_channels(&g_array_index(sends, Half, s),
                                                            &g_array_index(receives, Half, r));
        if (order == 0)
            add_message(trace, &g_array_index(sends, Half, s++),
                        &g_array_index(receives, Half, r++), (*n_messages)++);
        else if (order < 0)
            g_array_index(sends, Half, n_sends++) = g_array_index(sends, Half, s++);
        else
            g_array_index(receives, Half, n_receives++) = g_array_index(receives, Half, r++);
    }
    g_array_set_size(sends, n_sends);
    g_array_set_size(receives, n_receives);
}

static void collect(GArray *halves, const LensFxtProcess *process, GArray *ends, gboolean sent) {
    for (guint i = 0; i < ends->len; i++) {
        LensFxtMessageEnd *end = &g_array_index(ends, LensFxtMessageEnd, i);
        *(sent ? &end->source : &end->destination) = process->rank;
        Half half = {end, process, MAX(end->source, -1)};
        g_array_append_val(halves, half);
    }
}

static void warn_of_halves(const GArray *halves) {
    for (guint i = 0; i < halves->len; i++)
        lens_input_warn(g_array_index(halves, Half, i).process->input, 0,
                        _("left out an MPI message with only one end recorded"));
}

void lens_fxt_add_messages(LensTrace *trace, LensFxtProcess *const *processes, guint n_processes) {
    g_autoptr(GArray) sends = g_array_new(FALSE, FALSE, sizeof(Half));
    g_autoptr(GArray) receives = g_array_new(FALSE, FALSE, sizeof(Half));
    for (guint i = 0; i < n_processes; i++) {
        collect(sends, processes[i], processes[i]->sends, TRUE);
        collect(receives, processes[i], processes[i]->receives, FALSE);
    }
    gint64 n_messages = 0;
    pair_up(trace, sends, receives, &n_messages);

    /* What remains may have been received from any source. */
    for (guint i = 0; i < sends->len; i++)
        g_array_index(sends, Half, i).source = -1;
    pair_up(trace, sends, receives, &n_messages);
    warn_of_halves(sends);
    warn_of_halves(receives);
}
