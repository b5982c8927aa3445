#include "io/fxt/decoder.h"

#include "base/number.h"

/* StarPU's codes and FxT's own differ in their low bits, so one small table holds both. */
#define N_SLOTS 0x400
/* 36 years, which leaves room to add and subtract times. */
#define MAX_TIME_NS ((gint64)1 << 60)

void lens_fxt_refuse(LensFxtDecoder *decoder, const char *limit_name, gint64 limit) {
    if (!decoder->error)
        lens_input_refuse(decoder->reader.input, 0, &decoder->error, limit_name, limit);
}

LensTime lens_fxt_time(const LensFxtDecoder *decoder, guint64 raw_ns) {
    return CLAMP((gint64)(raw_ns - decoder->origin_ns), 0, MAX_TIME_NS);
}

guint32 lens_fxt_number_name(LensTrace *trace, const char *prefix, gint64 number) {
    char text[16 + LENS_NUMBER_SIZE];
    gsize length = g_strlcpy(text, prefix, 16);
    length += lens_format_fixed(text + length, number, 0);
    return lens_names_append(trace->names, (LensText){text, length});
}

gboolean lens_fxt_wants_marks(const LensInput *input) {
    LensDetail detail = lens_input_get_load(input)->detail;
    return detail != LENS_DETAIL_STATES && detail != LENS_DETAIL_TASKS;
}

LensTrace *lens_fxt_trace_new(void) {
    LensTrace *trace = lens_trace_new(6, 1);
    trace->is_starpu = TRUE;
    trace->has_dependencies = TRUE;
    guint32 name = lens_names_intern(trace->names, lens_text("root"));
    guint32 type = lens_names_intern(trace->names, lens_text("MPI Program"));
    lens_trace_add_container(trace, name, type, 0, LENS_ROLE_OTHER, 0);
    return trace;
}

void lens_fxt_process_free(LensFxtProcess *process) {
    g_clear_pointer(&process->trace, lens_trace_free);
    g_array_unref(process->sends);
    g_array_unref(process->receives);
    g_free(process);
}

static void clear_decoder(LensFxtDecoder *decoder) {
    LensIdMap *maps[] = {&decoder->threads,       &decoder->users,    &decoder->workers,
                         &decoder->nodes,         &decoder->contexts, &decoder->devices,
                         &decoder->abbreviations, &decoder->states,   &decoder->tag_tasks,
                         &decoder->tag_waits,     &decoder->transfers};
    for (gsize i = 0; i < G_N_ELEMENTS(maps); i++)
        lens_id_map_clear(maps[i]);
    lens_fxt_reader_clear(&decoder->reader);
    lens_jobs_clear(&decoder->jobs);
    g_ptr_array_unref(decoder->tracks);
    g_array_unref(decoder->waits);
    g_clear_error(&decoder->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensFxtDecoder, clear_decoder)

static void index_rules(const LensFxtRule *slots[N_SLOTS], LensStarpuVersion version) {
    const LensFxtRule *tables[] = {lens_fxt_worker_rules, lens_fxt_state_rules,
                                   lens_fxt_task_rules,   lens_fxt_data_rules,
                                   lens_fxt_marker_rules, lens_fxt_mpi_rules};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const LensFxtRule *rule = tables[i]; rule->handle; rule++)
            if (rule->versions == 0 || (rule->versions & version)) {
                g_assert(slots[rule->code % N_SLOTS] == NULL);
                slots[rule->code % N_SLOTS] = rule;
            }
}

static void decode_buffer(LensFxtDecoder *decoder, const LensFxtRule *const slots[N_SLOTS]) {
    LensFxtRecord *record = &decoder->record;
    while (lens_fxt_reader_next(&decoder->reader, record)) {
        const LensFxtRule *rule = slots[record->code % N_SLOTS];
        if (!rule || rule->code != record->code)
            continue;
        if (G_UNLIKELY(record->n_params < rule->min_params)) {
            lens_fxt_warn(decoder, _("skipped an event with code 0x%x, which lacks parameters"),
                          rule->code);
            continue;
        }
        decoder->rule = rule;
        decoder->now = lens_fxt_time(decoder, record->time_ns);
        decoder->process->end = MAX(decoder->process->end, decoder->now);
        if (!(rule->is_detail & decoder->states_only))
            rule->handle(decoder);
    }
}

static void decode(LensFxtDecoder *decoder, gboolean threaded) {
    const LensFxtRule *slots[N_SLOTS] = {0};
    index_rules(slots, decoder->version);
    if (lens_fxt_reader_next(&decoder->reader, &decoder->record))
        decoder->origin_ns = decoder->record.time_ns;
    lens_fxt_reader_restart(&decoder->reader);

    lens_fxt_add_program(decoder);
    lens_lane_writer_init(&decoder->lanes, decoder->trace, threaded);
    do {
        decode_buffer(decoder, slots);
        if (decoder->trace->containers->len + decoder->contexts.count > LENS_MAX_CONTAINERS)
            lens_fxt_refuse(decoder, _("the number of containers"), LENS_MAX_CONTAINERS);
        if (lens_names_count(decoder->trace->names) > LENS_MAX_LINKS_AND_EVENTS)
            lens_fxt_refuse(decoder, _("the number of links and events"),
                            LENS_MAX_LINKS_AND_EVENTS);
        if (lens_names_count_distinct(decoder->trace->names) > LENS_MAX_NAMES)
            lens_fxt_refuse(decoder, _("the number of distinct names"), LENS_MAX_NAMES);
    } while (!decoder->error && lens_fxt_reader_fill(&decoder->reader));
    lens_lane_writer_finish(&decoder->lanes);
}

static gboolean finish(LensFxtDecoder *decoder, GError **error) {
    gboolean cut = FALSE;
    if (decoder->error) {
        g_propagate_error(error, g_steal_pointer(&decoder->error));
        return FALSE;
    }
    if (!lens_fxt_reader_finish(&decoder->reader, &cut, error))
        return FALSE;
    if (decoder->tracks->len == 0 && decoder->trace->tasks->len == 0)
        return lens_input_fail(decoder->reader.input, 0, error,
                               cut ? _("the FxT trace is cut short before StarPU's first event")
                                   : _("the FxT trace has no events of StarPU's"));
    if (!cut && !lens_fxt_was_shut_down(decoder))
        lens_fxt_warn(decoder, _("the trace stops before StarPU shut down: the program was killed "
                                 "or is still running; everything up to there is read"));

    lens_fxt_finish_tasks(decoder);
    lens_fxt_finish_transfers(decoder);
    LensTimeRange *profiled = &decoder->trace->profiled;
    if (profiled->start == LENS_NO_TIME && profiled->end == LENS_NO_TIME)
        *profiled = decoder->profiling_status;
    decoder->process->version = decoder->version;
    return TRUE;
}

LensFxtProcess *lens_fxt_process_read(LensInput *input, gboolean threaded, GError **error) {
    g_autoptr(LensFxtProcess) process = g_new(LensFxtProcess, 1);
    *process = (LensFxtProcess){
        .input = input,
        .trace = lens_fxt_trace_new(),
        .mpi_thread = LENS_NONE,
        .sends = g_array_new(FALSE, FALSE, sizeof(LensFxtMessageEnd)),
        .receives = g_array_new(FALSE, FALSE, sizeof(LensFxtMessageEnd)),
    };
    g_auto(LensFxtDecoder) decoder = {
        .process = process,
        .trace = process->trace,
        .profiling_status = {LENS_NO_TIME, LENS_NO_TIME},
        .tracks = g_ptr_array_new_with_free_func(g_free),
        .states_only = lens_input_get_load(input)->detail == LENS_DETAIL_STATES,
        .wants_marks = lens_fxt_wants_marks(input),
        .counts_ready = TRUE,
        .counts_submitted = TRUE,
        .color_task = LENS_NONE,
        .jobs = {.trace = process->trace},
        .waits = g_array_new(FALSE, FALSE, sizeof(LensFxtTagWait)),
    };
    if (!lens_fxt_reader_open(&decoder.reader, input, threaded, error) ||
        !lens_fxt_detect_version(&decoder.reader, &decoder.version, error))
        return NULL;
    decode(&decoder, threaded);
    return finish(&decoder, error) ? g_steal_pointer(&process) : NULL;
}
