/* Data: its registration, its transfers between memory nodes, and the memory that it takes. */
#include "io/fxt/decoder.h"

static void mark_handle(LensFxtDecoder *decoder, const char *type) {
    if (!decoder->wants_marks)
        return;
    char address[20];
    gint length = g_snprintf(address, sizeof address, "%" G_GINT64_MODIFIER "x",
                             (guint64)lens_fxt_unsigned(decoder, 0));
    lens_fxt_add_event(decoder, decoder->program, type,
                       lens_names_append(decoder->trace->names, (LensText){address, length}));
}

static void register_data(LensFxtDecoder *decoder) {
    mark_handle(decoder, "data registration");
}

static void unregister_data(LensFxtDecoder *decoder) {
    mark_handle(decoder, "data unregistration");
}

static void set_memory(LensFxtDecoder *decoder) {
    const LensFxtTrack *node = lens_fxt_get_node(decoder, lens_fxt_param(decoder, 0));
    lens_trace_set_variable(decoder->trace, node->memory, decoder->now,
                            (double)lens_fxt_unsigned(decoder, 1) / (1 << 20));
}

static const char *transfer_type(const LensFxtDecoder *decoder) {
    static const char *const types[] = {"Intra-node data Fetch", "Intra-node data TaskPreFetch",
                                        "Intra-node data PreFetch", "Intra-node data IdleFetch"};
    guint32 kind = decoder->record.n_params > 4 ? (guint32)lens_fxt_param(decoder, 4) : 0;
    if (kind > 0 && (decoder->version & LENS_STARPU_UP_TO_1_3))
        kind++; /* 1.4 put the task prefetch in between */
    return types[MIN(kind, G_N_ELEMENTS(types) - 1)];
}

static void start_copy(LensFxtDecoder *decoder) {
    const LensFxtTrack *source = lens_fxt_get_node(decoder, lens_fxt_param(decoder, 0));
    LensFxtTrack *destination = lens_fxt_get_node(decoder, lens_fxt_param(decoder, 1));
    lens_fxt_push_state(decoder, destination, "Co");
    if (decoder->states_only)
        return;

    gint64 bytes = lens_fxt_unsigned(decoder, 2), id = lens_fxt_param(decoder, 3);
    LensLink link = {.start = decoder->now,
                     .end = LENS_NO_TIME,
                     .bytes = bytes,
                     .container = decoder->program,
                     .from = source->container,
                     .to = destination->container,
                     .type = lens_fxt_name(decoder, transfer_type(decoder)),
                     .kind = LENS_LINK_TRANSFER};
    if (decoder->wants_marks) {
        link.value = lens_fxt_number_name(decoder->trace, "", bytes);
        link.key = lens_fxt_number_name(decoder->trace, "com_", id);
    }
    lens_id_map_set(&decoder->transfers, id, decoder->trace->links->len);
    g_array_append_val(decoder->trace->links, link);
}

static void warn_of_half(LensFxtDecoder *decoder) {
    lens_fxt_warn(decoder, _("left out a transfer with only one end recorded"));
}

static void end_copy(LensFxtDecoder *decoder) {
    lens_fxt_pop_state(decoder, lens_fxt_get_node(decoder, lens_fxt_param(decoder, 1)));
    if (decoder->states_only)
        return;
    GArray *links = decoder->trace->links;
    guint32 index = lens_id_map_get(&decoder->transfers, lens_fxt_param(decoder, 3));
    if (index != LENS_NONE && g_array_index(links, LensLink, index).end == LENS_NO_TIME)
        g_array_index(links, LensLink, index).end = decoder->now;
    else
        warn_of_half(decoder);
}

void lens_fxt_finish_transfers(LensFxtDecoder *decoder) {
    GArray *links = decoder->trace->links;
    guint n_kept = 0;
    for (guint i = 0; i < links->len; i++) {
        if (g_array_index(links, LensLink, i).end == LENS_NO_TIME)
            warn_of_half(decoder);
        else
            g_array_index(links, LensLink, n_kept++) = g_array_index(links, LensLink, i);
    }
    g_array_set_size(links, n_kept);
}

const LensFxtRule lens_fxt_data_rules[] = {
    {0x517c, 1, register_data, .is_detail = TRUE},
    {0x511f, 1, unregister_data, .is_detail = TRUE},
    {0x512a, 2, set_memory},
    {0x5133, 4, start_copy},
    {0x5134, 4, end_copy},
    {0},
};
