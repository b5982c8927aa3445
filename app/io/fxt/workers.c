/* The containers: the program, its memory nodes, its threads and its workers. */
#include "io/fxt/decoder.h"

static guint32 G_GNUC_PRINTF(5, 6)
    add_container(LensFxtDecoder *decoder, guint32 parent, LensRole role, const char *type,
                  const char *format, ...) {
    char name[96];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return lens_trace_add_container(decoder->trace, lens_fxt_name(decoder, name),
                                    lens_fxt_name(decoder, type), parent, role, decoder->now);
}

/* `map` may be NULL. */
static LensFxtTrack *add_track(LensFxtDecoder *decoder, LensIdMap *map, gint64 id,
                               guint32 container, const char *state_type) {
    LensFxtTrack *track = g_new(LensFxtTrack, 1);
    *track = (LensFxtTrack){.container = container,
                            .role = lens_trace_container(decoder->trace, container)->role,
                            .type = lens_fxt_name(decoder, state_type),
                            .lane = LENS_NONE,
                            .tid = id,
                            .running = LENS_NONE};
    if (map)
        lens_id_map_set(map, id, decoder->tracks->len);
    g_ptr_array_add(decoder->tracks, track);
    return track;
}

static guint32 add_variable(LensFxtDecoder *decoder, guint32 container, const char *name,
                            LensVariableRole role) {
    guint32 variable =
        lens_trace_add_variable(decoder->trace, container, lens_fxt_name(decoder, name), role);
    lens_trace_set_variable(decoder->trace, variable, decoder->now, 0);
    return variable;
}

void lens_fxt_add_program(LensFxtDecoder *decoder) {
    decoder->program =
        add_container(decoder, LENS_FXT_ROOT, LENS_ROLE_PROGRAM, "Program", "program");
    guint32 scheduler =
        add_container(decoder, decoder->program, LENS_ROLE_OTHER, "Scheduler State", "scheduler");
    decoder->submitted = add_variable(decoder, scheduler, "Number of Submitted Uncompleted Tasks",
                                      LENS_VARIABLE_SUBMITTED);
    decoder->ready = add_variable(decoder, scheduler, "Number of Ready Tasks", LENS_VARIABLE_READY);
}

LensFxtTrack *lens_fxt_get_node(LensFxtDecoder *decoder, gint64 node) {
    LensFxtTrack *track = lens_fxt_find_track(decoder, &decoder->nodes, (gint32)node);
    if (track)
        return track;
    guint32 parent = add_container(decoder, decoder->program, LENS_ROLE_MEMORY_NODE, "Memory Node",
                                   "MEMNODE%d", (gint32)node);
    guint32 manager = add_container(decoder, parent, LENS_ROLE_MEMORY_MANAGER, "Memory Manager",
                                    "MEMMANAGER%d", (gint32)node);
    track = add_track(decoder, &decoder->nodes, (gint32)node, manager, "Memory Node State");
    track->memory = add_variable(decoder, manager, "Used (MB)", LENS_VARIABLE_MEMORY);
    return track;
}

LensFxtTrack *lens_fxt_get_user_thread(LensFxtDecoder *decoder, gint64 tid) {
    LensFxtTrack *track = lens_fxt_find_track(decoder, &decoder->users, tid);
    if (track)
        return track;
    guint32 container = add_container(decoder, decoder->program, LENS_ROLE_USER_THREAD,
                                      "User Thread", "UserThread%" G_GINT64_FORMAT, tid);
    return add_track(decoder, &decoder->users, tid, container, "User Thread State");
}

LensFxtTrack *lens_fxt_get_mpi_thread(LensFxtDecoder *decoder) {
    if (!decoder->mpi_thread) {
        guint32 container = add_container(decoder, decoder->program, LENS_ROLE_MPI_THREAD,
                                          "MPI Communication Thread", "mpict");
        /* StarPU's converter has it there from the start. */
        g_array_index(decoder->trace->containers, LensContainer, container).start = 0;
        decoder->process->mpi_thread = container;
        decoder->mpi_thread = add_track(decoder, NULL, -1, container, "Communication Thread State");
    }
    return decoder->mpi_thread;
}

LensFxtTrack *lens_fxt_get_context(LensFxtDecoder *decoder, LensFxtTrack *worker, guint32 context) {
    gint64 id = lens_id_pair(worker->container, context);
    LensFxtTrack *track = lens_fxt_find_track(decoder, &decoder->contexts, id);
    if (!track) {
        g_autofree char *type = g_strdup_printf("InCtx%u", context);
        track = add_track(decoder, &decoder->contexts, id, worker->container, type);
        track->thread = worker->thread;
    }
    return track;
}

LensFxtTrack *lens_fxt_find_worker(LensFxtDecoder *decoder, gint64 id) {
    LensFxtTrack *worker = lens_fxt_find_track(decoder, &decoder->workers, (gint32)id);
    if (!worker && (gint32)id >= 0)
        lens_fxt_warn(decoder, _("skipped an event of worker %d, which never started"), (gint32)id);
    return worker;
}

gboolean lens_fxt_was_shut_down(const LensFxtDecoder *decoder) {
    for (guint i = 0; i < decoder->tracks->len; i++) {
        const LensFxtTrack *track = g_ptr_array_index(decoder->tracks, i);
        if (track->role == LENS_ROLE_THREAD && !track->ended)
            return FALSE;
    }
    return TRUE;
}

static const char *kind_name(LensStarpuVersion version, gint64 kind) {
    static const char *const names[][9] = {
        {"APPS", "CPU", "CUDA", "OPENCL", "mic", "scc", "mpi_ms"},
        {"CPU", "CUDA", "OpenCL", NULL, "FPGA", "MPI_MS", "TCPIP_MS", "HIP", "SYCL"},
        {"CPU", "CUDA", "OpenCL", NULL, "FPGA", "MPI_SC", "TCPIP_SC", "HIP", "SYCL"},
    };
    guint row = version & LENS_STARPU_UP_TO_1_3 ? 0 : version == LENS_STARPU_DEV ? 2 : 1;
    const char *name = kind >= 0x100 && kind <= 0x108 ? names[row][kind - 0x100] : NULL;
    return name ? name : "Device";
}

static LensFxtTrack *get_driver_thread(LensFxtDecoder *decoder) {
    gint64 tid = lens_fxt_param(decoder, 6);
    LensFxtTrack *thread = lens_fxt_find_track(decoder, &decoder->threads, tid);
    if (thread && !thread->ended)
        return thread;
    guint32 manager = lens_fxt_get_node(decoder, lens_fxt_param(decoder, 3))->container;
    guint32 container =
        add_container(decoder, lens_trace_container(decoder->trace, manager)->parent,
                      LENS_ROLE_THREAD, "Thread", "T%d", (gint32)lens_fxt_param(decoder, 4));
    thread = add_track(decoder, &decoder->threads, tid, container, "Thread State");
    thread->sync = lens_fxt_param(decoder, 5) != 0;
    return thread;
}

static guint32 add_worker_container(LensFxtDecoder *decoder, guint32 parent, const char *kind) {
    gint32 device = (gint32)lens_fxt_param(decoder, 2);
    if (!g_str_equal(kind, "CUDA"))
        return add_container(decoder, parent, LENS_ROLE_WORKER, "Worker", "%s%d", kind, device);
    guint32 stream = lens_id_map_get(&decoder->devices, device) + 1;
    lens_id_map_set(&decoder->devices, device, stream);
    return add_container(decoder, parent, LENS_ROLE_WORKER, "Worker", "CUDA%d_%u", device, stream);
}

static void start_worker(LensFxtDecoder *decoder) {
    gint32 id = (gint32)lens_fxt_param(decoder, 1);
    if (id < 0 || lens_fxt_find_track(decoder, &decoder->workers, id)) {
        lens_fxt_warn(decoder, _("skipped the start of worker %d: its id is negative or taken"),
                      id);
        return;
    }
    const char *kind = kind_name(decoder->version, lens_fxt_param(decoder, 0));
    LensFxtTrack *thread = get_driver_thread(decoder);
    guint32 container = add_worker_container(decoder, thread->container, kind);
    lens_trace_add_worker(decoder->trace, container, id, lens_fxt_name(decoder, kind));

    LensFxtTrack *worker = add_track(decoder, &decoder->workers, id, container, "Worker State");
    worker->thread = thread;
    if (!thread->first_worker)
        thread->first_worker = worker;
    lens_fxt_set_state(decoder, lens_fxt_track_of_thread(thread), "In");
}

static void end_initialising(LensFxtDecoder *decoder) {
    LensFxtTrack *thread =
        lens_fxt_find_track(decoder, &decoder->threads, lens_fxt_param(decoder, 0));
    lens_fxt_set_state(decoder, lens_fxt_track_of_thread(thread), "B");
    if (decoder->record.n_params > 1)
        lens_fxt_set_state(decoder, lens_fxt_find_worker(decoder, lens_fxt_param(decoder, 1)), "I");
}

static void end_thread(LensFxtDecoder *decoder) {
    LensFxtTrack *thread =
        lens_fxt_find_track(decoder, &decoder->threads, lens_fxt_param(decoder, 1));
    if (thread) {
        thread->ended = TRUE;
        lens_trace_end_container(decoder->trace, thread->container, decoder->now);
    }
}

static void add_node(LensFxtDecoder *decoder) {
    lens_fxt_get_node(decoder, lens_fxt_param(decoder, 0));
}

static void steal_work(LensFxtDecoder *decoder) {
    const LensFxtTrack *thief = lens_fxt_find_worker(decoder, lens_fxt_param(decoder, 0));
    const LensFxtTrack *victim = lens_fxt_find_worker(decoder, lens_fxt_param(decoder, 1));
    if (!thief || !victim)
        return;
    LensLink link = {.start = decoder->now,
                     .end = decoder->now,
                     .bytes = -1,
                     .container = decoder->program,
                     .from = victim->container,
                     .to = thief->container,
                     .type = lens_fxt_name(decoder, "Work steal"),
                     .value = lens_fxt_name(decoder, "0"),
                     .key = lens_fxt_number_name(decoder->trace, "steal_", decoder->n_steals++)};
    g_array_append_val(decoder->trace->links, link);
}

const LensFxtRule lens_fxt_worker_rules[] = {
    {0x5100, 7, start_worker}, {0x5101, 1, end_initialising}, {0x5117, 2, end_thread},
    {0x5122, 1, add_node},     {0x5115, 2, steal_work},       {0},
};
