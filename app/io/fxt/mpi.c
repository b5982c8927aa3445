/* The MPI thread: its states, its barriers and its ends of the messages. */
#include "io/fxt/decoder.h"

static void set_state(LensFxtDecoder *decoder) {
    lens_fxt_set_state(decoder, lens_fxt_get_mpi_thread(decoder), decoder->rule->state);
}

static void push_state(LensFxtDecoder *decoder) {
    lens_fxt_push_state(decoder, lens_fxt_get_mpi_thread(decoder), decoder->rule->state);
}

static void pop_state(LensFxtDecoder *decoder) {
    lens_fxt_pop_state(decoder, lens_fxt_get_mpi_thread(decoder));
}

static gboolean read_rank(LensFxtDecoder *decoder) {
    gint64 rank = lens_fxt_param(decoder, 0), world_size = lens_fxt_param(decoder, 1);
    if (rank < 0 || rank >= world_size) {
        lens_fxt_warn(decoder, _("skipped an MPI event whose rank is outside its run"));
        return FALSE;
    }
    if (world_size > LENS_MAX_RANKS) {
        lens_fxt_refuse(decoder, _("the number of MPI ranks"), LENS_MAX_RANKS);
        return FALSE;
    }
    decoder->process->rank = (gint32)rank;
    decoder->process->world_size = (gint32)world_size;
    return TRUE;
}

static void start_thread(LensFxtDecoder *decoder) {
    if (decoder->process->n_barriers == 0)
        read_rank(decoder);
    lens_fxt_get_mpi_thread(decoder)->tid = lens_fxt_param(decoder, 2);
    set_state(decoder);
}

static void stop_thread(LensFxtDecoder *decoder) {
    LensFxtTrack *thread = lens_fxt_get_mpi_thread(decoder);
    thread->ended = TRUE;
    lens_trace_end_container(decoder->trace, thread->container, decoder->now);
}

static void pass_barrier(LensFxtDecoder *decoder) {
    LensFxtProcess *process = decoder->process;
    if (process->n_barriers == 0) {
        if (!read_rank(decoder))
            return;
        process->run_key = lens_fxt_param(decoder, 2);
    }
    gboolean is_new = (decoder->version & LENS_STARPU_FROM_1_4) != 0;
    /* A synchronised clock gives a better time than the record's, if 64 bits hold it. */
    gint64 synchronised = is_new && decoder->record.n_params >= 5 && decoder->reader.word_bytes == 8
                              ? lens_fxt_param(decoder, 3)
                              : 0;
    if (process->n_barriers < (is_new ? 2U : 1U))
        process->barriers[process->n_barriers++] =
            synchronised ? lens_fxt_time(decoder, (guint64)synchronised) : decoder->now;

    g_autofree char *text = g_strdup_printf("end of MPI_Barrier, rank %d", process->rank);
    lens_fxt_add_event(decoder, decoder->program, LENS_FXT_PROGRAM_EVENT,
                       lens_fxt_name(decoder, text));
}

/* The job's parameter is never the last, which is a thread or a handle. */
static guint32 find_task(LensFxtDecoder *decoder, guint index) {
    gint64 job = index + 1 < decoder->record.n_params ? lens_fxt_param(decoder, index) : -1;
    return job < 0 ? LENS_NONE : lens_jobs_get(&decoder->jobs, 0, job);
}

static void post_send(LensFxtDecoder *decoder) {
    set_state(decoder);
    if (decoder->states_only)
        return;
    guint first = decoder->record.n_params >= 7 ? 1 : 0; /* 1.4 puts a type in front */
    LensFxtMessageEnd send = {.time = decoder->now,
                              .destination = (gint32)lens_fxt_param(decoder, first),
                              .tag = lens_fxt_param(decoder, first + 1),
                              .bytes = lens_fxt_unsigned(decoder, first + 2),
                              .task = find_task(decoder, first + 3)};
    g_array_append_val(decoder->process->sends, send);
}

static void finish_receive(LensFxtDecoder *decoder) {
    lens_fxt_get_mpi_thread(decoder);
    if (decoder->states_only)
        return;
    LensFxtMessageEnd receive = {.time = decoder->now,
                                 .source = (gint32)lens_fxt_param(decoder, 0),
                                 .tag = lens_fxt_param(decoder, 1),
                                 .task = find_task(decoder, decoder->record.n_params >= 6 ? 3 : 2)};
    g_array_append_val(decoder->process->receives, receive);
}

const LensFxtRule lens_fxt_mpi_rules[] = {
    {0x5201, 3, start_thread, 0, "Sl"},
    {0x5202, 0, stop_thread},
    {0x5203, 3, pass_barrier},
    {0x5204, 0, set_state, 0, "SdS"},
    {0x5205, 3, post_send, 0, "P"},
    {0x5206, 0, set_state, 0, "RvS"},
    {0x5207, 0, set_state, 0, "P"},
    {0x5208, 0, set_state, 0, "SdC"},
    {0x5209, 0, set_state, 0, "P"},
    {0x5211, 0, set_state, 0, "P"},
    {0x5213, 0, set_state, 0, "P"},
    {0x5215, 0, set_state, 0, "P"},
    {0x521b, 2, finish_receive},
    {0x521d, 0, push_state, 0, "TD"},
    {0x521e, 0, pop_state},
    {0x521f, 0, push_state, 0, "MT"},
    {0x5220, 0, pop_state},

    {0x520a, 0, set_state, 0, "RvC", LENS_STARPU_FROM_1_3},
    {0x520b, 0, set_state, 0, "P", LENS_STARPU_FROM_1_3},
    {0x520c, 0, set_state, 0, "Sl", LENS_STARPU_FROM_1_3},
    {0x520d, 0, set_state, 0, "Pl", LENS_STARPU_FROM_1_3},
    {0x520e, 0, set_state, 0, "DT", LENS_STARPU_FROM_1_3},
    {0x520f, 0, set_state, 0, "P", LENS_STARPU_FROM_1_3},
    {0x5210, 0, set_state, 0, "UT", LENS_STARPU_FROM_1_3},
    {0x5212, 0, set_state, 0, "UW", LENS_STARPU_FROM_1_3},
    {0x5214, 0, set_state, 0, "Pl", LENS_STARPU_FROM_1_3},
    {0x5216, 0, set_state, 0, "Dr", LENS_STARPU_FROM_1_3},
    {0x5217, 0, set_state, 0, "Pl", LENS_STARPU_FROM_1_3},

    {0x5210, 0, set_state, 0, "RvC", LENS_STARPU_1_2},
    {0x5212, 0, set_state, 0, "Sl", LENS_STARPU_1_2},
    {0x5214, 0, set_state, 0, "DT", LENS_STARPU_1_2},
    {0x5216, 0, set_state, 0, "UT", LENS_STARPU_1_2},
    {0x5217, 0, set_state, 0, "P", LENS_STARPU_1_2},
    {0x5218, 0, set_state, 0, "UW", LENS_STARPU_1_2},
    {0x5219, 0, set_state, 0, "P", LENS_STARPU_1_2},
    {0},
};
