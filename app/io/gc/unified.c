/* A JVM's unified logging, from Java 9 on. Stamps mark the end of what a line reports:
 *
 *   [0.148s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->2M(48M) 7.308ms */
#include "io/gc/decorators.h"
#include "io/gc/jvm-words.h"
#include "io/gc/pacing.h"

/* A JVM names its collector long before this, so a larger stamp counts from the machine's boot. */
#define LATEST_START_US (20 * (gint64)G_USEC_PER_SEC)

typedef struct {
    LensGcReader *reader;
    LensDecorators decorators;
    gboolean names_collector;
    LensGcTrack *track; /* these are set by `locate` */
    gint64 time_us;
} Line;

static LensGcTrack *find_track(const Line *line) {
    LensGcReader *reader = line->reader;
    const LensDecorators *decorators = &line->decorators;
    LensText name = lens_text("gc"), sender = lens_gc_find_sender(decorators->prefix);
    if (sender.length > 0 || decorators->id.length == 0)
        return lens_gc_reader_get(reader, LENS_RUNTIME_JVM, name, sender);

    /* A lone number may be a thread's. It stands for a process only if one started under it. */
    if (decorators->id_is_pid || line->names_collector)
        return lens_gc_reader_get(reader, LENS_RUNTIME_JVM, name, decorators->id);
    LensGcTrack *track = lens_gc_reader_find(reader, LENS_RUNTIME_JVM, name, decorators->id);
    if (!track)
        track = reader->latest_jvm;
    return track ? track : lens_gc_reader_get(reader, LENS_RUNTIME_JVM, name, sender);
}

/* Finds the line's process, and its time there. `young_id` is -1 unless it is a young pause. */
static LensGcProcess *locate(Line *line, gint64 young_id) {
    LensGcReader *reader = line->reader;
    LensGcTrack *track = find_track(line);
    LensGcStamp stamp = lens_decorators_get_stamp(&line->decorators);
    gboolean from_boot =
        line->decorators.may_be_since_boot &&
        (line->names_collector ? stamp.us > LATEST_START_US : track->unified.counts_from_boot);
    if (from_boot)
        stamp.clock = LENS_GC_CLOCK_FIRST_LINE;

    gboolean is_later = stamp.us - track->process->origin_us != track->process->last_us;
    gboolean starts_again =
        line->names_collector &&
        ((track->unified.named_collector && is_later) || track->process->last_count >= 0);
    if (starts_again || (young_id >= 0 && young_id < track->unified.last_young_id) ||
        lens_gc_track_is_reset(track, &stamp))
        track = lens_gc_reader_restart(reader, track);
    track->unified.counts_from_boot = from_boot;
    track->unified.last_young_id = MAX(track->unified.last_young_id, young_id);

    LensGcProcess *process = track->process;
    gboolean is_first = process->first_us == LENS_NO_TIME;
    line->time_us = lens_gc_reader_stamp(reader, track, &stamp, line->decorators.prefix);
    line->track = reader->latest_jvm = track;
    LensText epoch = line->decorators.epoch;
    gint64 epoch_us;
    if (is_first && stamp.date.length == 0 && epoch.length > 0 &&
        lens_scan_time(&epoch, LENS_GC_MILLISECONDS, &epoch_us))
        process->wall_us = process->utc_us = epoch_us - line->time_us;
    return process;
}

/* Turns G1's counts of regions into sizes. A log whose start is cut off does not give the size of
 * a region, but that is a power of two. */
static void scale_regions(const LensUnifiedState *state, LensHeapSample *sample) {
    float regions = sample->young.before + sample->old.before;
    float mib = !isnan(state->region_mib) ? state->region_mib
                : regions > 0 ? exp2f(fmaxf(0, roundf(log2f(sample->all.before / regions))))
                              : NAN;
    sample->young = (LensHeapChange){sample->young.before * mib, sample->young.after * mib, NAN};
    sample->old = (LensHeapChange){sample->old.before * mib, sample->old.after * mib, NAN};
}

/* Takes the sizes off the end of `text`, and records them. */
static void take_heap(Line *line, LensText *text, gint64 id, gboolean is_minor) {
    const char *arrow = lens_scan_find(*text, "->");
    if (!arrow)
        return;
    const LensUnifiedState *state = &line->track->unified;
    const char *start = lens_scan_find_change_start(*text, arrow);
    LensText sizes = lens_scan_from(*text, start);
    LensHeapSample sample = {line->time_us, .young = LENS_HEAP_UNKNOWN, .old = LENS_HEAP_UNKNOWN,
                             .is_minor = is_minor};
    *text = lens_scan_between(text->data, start);
    if (!lens_scan_change(&sizes, &sample.all))
        return;
    if (isnan(sample.all.capacity))
        sample.all.capacity = state->capacity_mib;
    if (state->generations_id == id) {
        sample.young = state->young;
        sample.old = state->old;
        if (state->in_regions)
            scale_regions(state, &sample);
    }
    g_array_append_val(line->track->process->heap, sample);
}

/* Takes " 7.308ms" off the end of `text`, with whatever another writer has put after it. */
static gboolean take_last_duration(LensText *text, gint64 *duration_us) {
    LensText rest = *text;
    if (lens_scan_ends(rest, "ms"))
        lens_scan_advance(&rest, rest.length - strlen("ms"));
    while (lens_scan_past(&rest, "ms")) {
        LensText before = lens_scan_between(text->data, rest.data - strlen("ms"));
        if (lens_scan_last_time(&before, LENS_GC_MILLISECONDS, duration_us) &&
            lens_scan_ends(before, " ")) {
            *text = before;
            return TRUE;
        }
    }
    return FALSE;
}

/* A JVM that logs to standard output and to standard error writes each line twice. */
static gboolean repeats_last(const LensGcProcess *process, const LensPause *pause) {
    const GArray *pauses = process->pauses;
    const LensPause *last = pauses->len ? &g_array_index(pauses, LensPause, pauses->len - 1) : NULL;
    return last && process->clock != LENS_GC_CLOCK_NONE && last->start_us == pause->start_us &&
           last->duration_us == pause->duration_us && last->kind == pause->kind;
}

static LensLineKind read_pause(Line *line, LensText text, gint64 id) {
    gint64 duration_us;
    /* The line that announces a pause has the same words, but no sizes and no duration. */
    if (!take_last_duration(&text, &duration_us))
        return lens_scan_find(text, "->") ? lens_gc_reader_skip_damaged(line->reader)
                                          : LENS_LINE_KNOWN;

    gboolean is_young = lens_scan_starts(text, "Pause Young");
    LensGcProcess *process = locate(line, is_young ? id : -1);
    gboolean is_known_collection = id <= process->last_count;
    lens_gc_track_count(line->track, id, 0);
    guint n_samples = process->heap->len;
    take_heap(line, &text, id, is_young);
    LensPauseLabel label = lens_jvm_label_pause(line->reader, lens_text_strip(text));
    if (label.is_mixed && process->heap->len > n_samples)
        g_array_index(process->heap, LensHeapSample, n_samples).is_minor = FALSE;
    lens_jvm_note_collector(process, label.collector);

    const LensUnifiedState *state = &line->track->unified;
    if (label.collector == LENS_COLLECTOR_Z)
        label.cause = text.data[0] == 'y' ? state->minor_cause : state->major_cause;
    LensPause pause = {line->time_us - duration_us, duration_us, label.kind, label.cause};
    if (is_known_collection && repeats_last(process, &pause)) {
        g_array_set_size(process->heap, n_samples);
        lens_problems_add(line->reader->problems, line->reader->line_number,
                          _("a pause that is logged twice counts once"));
    } else {
        g_array_append_val(process->pauses, pause);
    }
    return LENS_LINE_WHOLE;
}

/* ZGC's "Garbage Collection (Warmup)", at the cycle's start and, with sizes, at its end. */
static void read_z_cycle(Line *line, LensText text, gint64 id, gboolean is_minor) {
    LensGcProcess *process = locate(line, -1);
    LensUnifiedState *state = &line->track->unified;
    LensText cause;
    lens_gc_track_count(line->track, id, 0);
    lens_jvm_note_collector(process, LENS_COLLECTOR_Z);
    process->logs_stalls |= lens_scan_find(text, "->") != NULL;
    if (lens_scan_group(&text, &cause))
        *(is_minor ? &state->minor_cause : &state->major_cause) =
            lens_gc_reader_name(line->reader, cause);
    take_heap(line, &text, id, FALSE);
}

static LensHeapChange *open_generation(LensUnifiedState *state, gint64 id, gboolean in_regions,
                                       gboolean is_young) {
    if (state->generations_id != id) {
        state->generations_id = id;
        state->young = state->old = in_regions ? (LensHeapChange){0} : LENS_HEAP_UNKNOWN;
    }
    state->in_regions = in_regions;
    return is_young ? &state->young : &state->old;
}

/* "Eden regions: 6->0(5)" or "DefNew: 4992K(5568K)->575K(5568K)" */
static void read_generation(LensGcTrack *track, LensText text, gint64 id) {
    gboolean is_young =
        lens_scan_take(&text, "Eden regions: ") || lens_scan_take(&text, "Survivor regions: ");
    if (is_young || lens_scan_take(&text, "Old regions: ") ||
        lens_scan_take(&text, "Humongous regions: ")) {
        gint64 before, after;
        if (lens_scan_count(&text, &before) && lens_scan_take(&text, "->") &&
            lens_scan_count(&text, &after)) {
            LensHeapChange *regions = open_generation(&track->unified, id, TRUE, is_young);
            regions->before += (float)before;
            regions->after += (float)after;
        }
        return;
    }
    LensHeapChange change;
    LensGeneration generation = lens_jvm_take_generation(&text, track->process);
    if (generation != LENS_GENERATION_NONE && lens_scan_take(&text, ": ") &&
        lens_scan_change(&text, &change))
        *open_generation(&track->unified, id, FALSE, generation == LENS_GENERATION_YOUNG) = change;
}

/* What follows "GC(n) ". */
static LensLineKind read_collection(Line *line, LensText text, gint64 id) {
    LensText phase = text;
    if (phase.length > 3 && phase.data[1] == ':' && phase.data[2] == ' ')
        lens_scan_advance(&phase, strlen("Y: "));
    /* ZGC's details name the parts of a pause as if they were pauses. */
    if (lens_scan_starts(phase, "Pause "))
        return line->decorators.is_detail ? LENS_LINE_KNOWN : read_pause(line, text, id);

    gboolean is_minor = lens_scan_take(&text, "Minor Collection ");
    if (is_minor || lens_scan_take(&text, "Major Collection ") ||
        lens_scan_take(&text, "Garbage Collection ")) {
        read_z_cycle(line, text, id, is_minor);
    } else if (lens_scan_starts(text, "Concurrent cleanup")) {
        locate(line, -1);
        lens_gc_track_count(line->track, id, 0);
        take_heap(line, &text, id, FALSE);
    } else {
        if (!line->reader->latest_jvm) {
            locate(line, -1);
            lens_gc_track_count(line->track, id, 0);
        }
        if (lens_scan_take(&phase, "Max Capacity: "))
            lens_scan_size(&phase, &find_track(line)->unified.capacity_mib);
        else if (lens_scan_find(text, "->"))
            read_generation(find_track(line), text, id);
    }
    return LENS_LINE_KNOWN;
}

static LensLineKind add_safepoint(Line *line, LensText operation, gint64 duration_us) {
    LensGcProcess *process = locate(line, -1);
    LensPause pause = {line->time_us - duration_us, duration_us, line->track->unified.operation};
    if (operation.length > 0)
        pause.kind = lens_gc_reader_name(line->reader, operation);
    if (process->collector == LENS_COLLECTOR_UNKNOWN)
        process->collector = lens_jvm_find_collector(operation);
    g_array_append_val(process->safepoints, pause);
    return LENS_LINE_WHOLE;
}

/* What follows `Safepoint "`. */
static LensLineKind read_safepoint(Line *line, LensText text) {
    const char *quote = lens_scan_find(text, "\", ");
    LensText rest = text;
    gint64 duration_us;
    if (!quote || !lens_scan_past(&rest, "Total: ") ||
        !lens_scan_time(&rest, LENS_GC_NANOSECONDS, &duration_us) || !lens_scan_take(&rest, " ns"))
        return lens_gc_reader_skip_damaged(line->reader);
    return add_safepoint(line, lens_scan_between(text.data, quote), duration_us);
}

/* ZGC's "Allocation Stall (thread) 9.291ms". */
static LensLineKind read_stall(Line *line, LensText text) {
    gint64 duration_us;
    if (!take_last_duration(&text, &duration_us))
        return LENS_LINE_KNOWN;
    LensGcProcess *process = locate(line, -1);
    const char *kind = text.data[0] == 'A' ? "Allocation Stall" : "Relocation Stall";
    LensStall stall = {line->time_us - duration_us, line->time_us, duration_us, duration_us,
                       lens_gc_reader_name(line->reader, lens_text(kind))};
    g_array_append_val(process->stalls, stall);
    lens_jvm_note_collector(process, LENS_COLLECTOR_Z);
    process->logs_collections = process->logs_stalls = TRUE;
    return LENS_LINE_WHOLE;
}

static void read_start(Line *line, LensText name) {
    static const char *const names[] = {"Serial",  "Parallel",   "Concurrent Mark Sweep",
                                        "G1",      "Shenandoah", "The Z Garbage Collector",
                                        "Epsilon", "Epsilon GC"};
    gboolean is_known = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        is_known |= lens_text_is(name, names[i]);
    if (!is_known)
        return;
    LensCollector collector = lens_jvm_find_collector(name);
    line->names_collector = TRUE;
    LensGcProcess *process = locate(line, -1);
    process->collector = collector;
    process->saw_start = process->logs_collections = TRUE;
    process->logs_stalls |= collector == LENS_COLLECTOR_Z;
    line->track->unified.named_collector = TRUE;
}

/* The lines that tell of the process, or of a line still to come. */
static void read_remark(Line *line, LensText text) {
    if (lens_scan_take(&text, "Using ")) {
        read_start(line, text);
    } else if (lens_scan_take(&text, "Entering safepoint region: ")) {
        LensGcProcess *process = locate(line, -1);
        line->track->unified.operation = lens_gc_reader_name(line->reader, text);
        lens_jvm_note_collector(process, lens_jvm_find_collector(text));
    } else if (lens_scan_starts(text, LENS_PACING_HEADING)) {
        locate(line, -1);
        lens_pacing_open(line->track);
    } else if (lens_scan_starts(text, "Min heap equals to max heap") ||
               lens_scan_starts(text, "Heuristics ergonomically") ||
               lens_scan_starts(text, "Initializing The Z")) {
        /* These come before the collector's name, and so may be time 0. */
        if (!line->reader->latest_jvm && !line->decorators.may_be_since_boot &&
            line->decorators.id.length == 0)
            locate(line, -1);
    } else if (!line->reader->latest_jvm) {
        return;
    } else if (lens_scan_starts(text, LENS_PACING_STATISTICS)) {
        find_track(line)->process->logs_stalls = TRUE;
    } else if (lens_scan_take(&text, "Heap Region Size: ") ||
               lens_scan_take(&text, "Heap region size: ")) {
        lens_scan_size(&text, &find_track(line)->unified.region_mib);
    } else {
        lens_scan_blanks(&text);
        if (lens_scan_at_digit(text) && lens_pacing_read(find_track(line), text)) {
            locate(line, -1);
            lens_pacing_close(line->reader, line->track, line->time_us);
        }
    }
}

LensLineKind lens_gc_read_unified(LensGcReader *reader, LensText text) {
    Line line = {reader};
    if (!lens_decorators_find(text, &line.decorators)) {
        /* With the decorators turned off, the durations are still there. */
        const char *start = lens_scan_ends(text, "ms") ? lens_scan_find(text, "GC(") : NULL;
        if (!start)
            return LENS_LINE_FOREIGN;
        line.decorators =
            (LensDecorators){lens_scan_between(text.data, start), lens_scan_from(text, start)};
    }

    LensText message = line.decorators.message, rest = message;
    gint64 number;
    if (lens_scan_take(&rest, "GC(") && lens_scan_count(&rest, &number) &&
        lens_scan_take(&rest, ") "))
        return read_collection(&line, rest, number);
    if (lens_scan_take(&message, "Safepoint \""))
        return read_safepoint(&line, message);
    if (lens_gc_scan_stopped(message, &number))
        return add_safepoint(&line, (LensText){message.data, 0}, number);
    if (lens_scan_starts(message, "Allocation Stall (") ||
        lens_scan_starts(message, "Relocation Stall ("))
        return read_stall(&line, message);
    if (lens_scan_ends(message, "ms") && lens_scan_past(&rest, "GC(") &&
        lens_scan_find(rest, " Pause "))
        return lens_gc_reader_skip_damaged(reader);

    read_remark(&line, message);
    /* A wrapper may put the same brackets before another runtime's line. */
    return line.track || (reader->latest_jvm && line.decorators.is_certain) ? LENS_LINE_KNOWN
                                                                            : LENS_LINE_FOREIGN;
}
