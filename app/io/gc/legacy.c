/* The logs of Java 8 and earlier. A record is one outer bracket, which may hold others and may span
 * lines. Its stamp marks its start:
 *
 *   0.096: [GC (Allocation Failure) [PSYoungGen: 5120K->496K(5632K)] 5120K->...(...), 0.002 secs]
 */
#include "io/gc/jvm-words.h"
#include "io/gc/pacing.h"

#define DATE_BYTES (sizeof "2020-05-25T14:03:10.100+0200" - 1)
#define MAX_HEADING_BYTES 160

/* An old generation below this share of the heap can be rounded away. */
#define ROUNDING_SHARE 0.05f

static const char young_kind[] = "Young", full_kind[] = "Full", remark_kind[] = "Remark";

static gboolean ends_in_date(LensText text) {
    if (text.length < DATE_BYTES)
        return FALSE;
    const char *date = lens_scan_end(text) - DATE_BYTES;
    return date[4] == '-' && date[10] == 'T' && (date[23] == '+' || date[23] == '-');
}

/* Takes "date: uptime: #id: ", each part optional, off the end of `text`. */
static LensGcStamp take_stamp(LensText *text) {
    LensGcStamp stamp = {LENS_GC_CLOCK_NONE};
    while (lens_scan_ends(*text, ": ")) {
        LensText rest = {text->data, text->length - strlen(": ")};
        gboolean has_decimals =
            rest.length > 4 && lens_scan_is_one_of(rest.data[rest.length - 4], ".,");
        gint64 us;
        if (ends_in_date(rest)) {
            rest.length -= DATE_BYTES;
            stamp.date = (LensText){lens_scan_end(rest), DATE_BYTES};
        } else if (!lens_scan_last_time(&rest, LENS_GC_SECONDS, &us)) {
            break;
        } else if (!lens_scan_ends(rest, "#")) {
            if (!has_decimals || stamp.clock != LENS_GC_CLOCK_NONE)
                break;
            stamp.clock = LENS_GC_CLOCK_UPTIME;
            stamp.us = us;
        } else {
            rest.length--;
        }
        *text = rest;
    }
    if (stamp.clock == LENS_GC_CLOCK_NONE)
        lens_gc_stamp_from_date(&stamp);
    return stamp;
}

static LensGcTrack *get_track(LensGcReader *reader, LensText prefix) {
    return lens_gc_reader_get(reader, LENS_RUNTIME_JVM_LEGACY, lens_text("gc"),
                              lens_gc_find_sender(prefix));
}

/* Finds the process and the time of what follows `before`. */
static gint64 locate(LensGcReader *reader, LensText before) {
    LensGcStamp stamp = take_stamp(&before);
    LensGcTrack *track = get_track(reader, before);
    if (lens_gc_track_is_reset(track, &stamp))
        track = lens_gc_reader_restart(reader, track);
    reader->legacy.track = track;
    return lens_gc_reader_stamp(reader, track, &stamp, before);
}

/* The kind of pause that opens with `text`, which follows a bracket; NULL if none does. */
static const char *take_kind(LensText *text) {
    if (lens_scan_take(text, "Full GC"))
        return full_kind;
    if (lens_scan_take(text, "ParNew "))
        return lens_scan_at_digit(*text) ? young_kind : NULL;
    if (!lens_scan_take(text, "GC"))
        return NULL;
    if (lens_scan_take(text, " remark"))
        return remark_kind;
    if (lens_scan_take(text, " cleanup"))
        return "Cleanup";
    if (lens_scan_take(text, " pause") || lens_scan_take(text, "--"))
        return young_kind;
    LensText rest = *text;
    lens_scan_blanks(&rest);
    return rest.length == 0 || lens_scan_at_digit(rest) || lens_scan_is_one_of(rest.data[0], "([")
               ? young_kind
               : NULL;
}

/* Reads the groups in parentheses that follow the kind. */
static void read_heading(LensGcReader *reader, LensText text) {
    LensLegacyState *state = &reader->legacy;
    LensText group;
    text.length = MIN(text.length, MAX_HEADING_BYTES);
    for (lens_scan_blanks(&text); lens_scan_group(&text, &group); lens_scan_blanks(&text)) {
        if (lens_text_is(group, "mixed") || lens_text_is(group, "partial"))
            state->kind = "Young (Mixed)";
        else if (lens_text_is(group, "initial-mark"))
            state->kind = "Young (Concurrent Start)";
        else if (lens_text_is(group, "CMS Initial Mark"))
            state->kind = "Initial Mark";
        else if (lens_text_is(group, "CMS Final Remark"))
            state->kind = remark_kind;
        else if (lens_text_is(group, "young"))
            lens_jvm_note_collector(state->track->process, LENS_COLLECTOR_G1);
        else if (state->pause.cause == 0)
            state->pause.cause = lens_gc_reader_name(reader, group);
    }
}

static void open_record(LensGcReader *reader, LensText before, const char *kind, LensText rest) {
    LensLegacyState *state = &reader->legacy;
    state->pause = (LensPause){.start_us = locate(reader, before)};
    state->kind = kind;
    state->line = reader->line_number;
    state->heap = (LensHeapSample){0, LENS_HEAP_UNKNOWN, LENS_HEAP_UNKNOWN, LENS_HEAP_UNKNOWN};
    state->depth = 1;
    state->parts[1] = &state->heap.all;
    state->track->process->logs_collections = TRUE;
    read_heading(reader, rest);
}

/* With dates alone and no header, an old generation that is empty again is the only sign of a
 * restart. It shows once the pause has been recorded, which then moves to the new process. */
static void notice_restart(LensGcReader *reader) {
    LensLegacyState *state = &reader->legacy;
    LensGcProcess *old = state->track->process;
    if (state->heap.old.before != 0 || old->heap->len == 0 || old->pauses->len < 2 ||
        !(g_array_index(old->heap, LensHeapSample, old->heap->len - 1).old.after >
          ROUNDING_SHARE * state->heap.all.before))
        return;
    g_array_set_size(old->pauses, old->pauses->len - 1);
    old->last_us = g_array_index(old->pauses, LensPause, old->pauses->len - 1).start_us;

    state->track = lens_gc_reader_restart(reader, state->track);
    LensGcProcess *process = state->track->process;
    LensGcStamp stamp = {old->clock, old->origin_us + state->pause.start_us};
    state->pause.start_us = lens_gc_reader_stamp(reader, state->track, &stamp, lens_text(""));
    if (old->clock == LENS_GC_CLOCK_FIRST_LINE && old->wall_us != LENS_NO_TIME)
        process->wall_us = old->wall_us + (process->origin_us - old->origin_us);
    process->logs_collections = TRUE;
    g_array_append_val(process->pauses, state->pause);
}

static void add_heap(LensGcReader *reader) {
    LensLegacyState *state = &reader->legacy;
    LensHeapSample *heap = &state->heap;
    heap->is_minor = state->kind == young_kind;
    if (isnan(heap->old.before))
        heap->old = (LensHeapChange){heap->all.before - heap->young.before,
                                     heap->all.after - heap->young.after, NAN};
    notice_restart(reader);
    LensGcProcess *process = state->track->process;
    heap->time_us = state->pause.start_us + state->pause.duration_us;
    /* Only before its first collection is a process's old generation empty. */
    process->saw_start |= process->pauses->len == 1 && heap->old.before == 0;

    /* G1 may give the sizes twice, the second time in more detail. */
    guint n = process->heap->len;
    if (n > 0 && g_array_index(process->heap, LensHeapSample, n - 1).time_us == heap->time_us &&
        process->clock != LENS_GC_CLOCK_NONE)
        g_array_set_size(process->heap, n - 1);
    g_array_append_val(process->heap, *heap);
}

/* `before` ends at a closing bracket. FALSE if no duration precedes it: then it is a stray one. */
static gboolean close_record(LensGcReader *reader, LensText before) {
    LensLegacyState *state = &reader->legacy;
    if (!lens_scan_ends(before, " secs"))
        return FALSE;
    before.length -= strlen(" secs");
    if (!lens_scan_last_time(&before, LENS_GC_SECONDS, &state->pause.duration_us))
        return FALSE;

    /* A young collection that fails goes on to collect the old generation. */
    if (state->kind == young_kind && !isnan(state->heap.old.before))
        state->kind = full_kind;
    state->pause.kind = lens_gc_reader_name(reader, lens_text(state->kind));
    g_array_append_val(state->track->process->pauses, state->pause);
    if (!isnan(state->heap.all.before))
        add_heap(reader);
    state->depth = 0;
    return TRUE;
}

static void open_inner(LensLegacyState *state, LensText text) {
    if (lens_scan_starts(text, "1 CMS-initial-mark"))
        state->kind = "Initial Mark";
    else if (lens_scan_starts(text, "YG occupancy"))
        state->kind = remark_kind;
    LensGeneration generation = lens_jvm_take_generation(&text, state->track->process);
    if (++state->depth < LENS_LEGACY_DEPTH)
        state->parts[state->depth] = generation == LENS_GENERATION_YOUNG ? &state->heap.young
                                     : generation == LENS_GENERATION_OLD ? &state->heap.old
                                                                         : NULL;
}

/* Follows the open record through `text`, and takes what belongs to it. */
static void follow_record(LensGcReader *reader, LensText *text) {
    LensLegacyState *state = &reader->legacy;
    const char *at = text->data, *end = lens_scan_end(*text);
    for (; at < end && state->depth > 0; at++) {
        LensText rest = lens_scan_between(at + 1, end);
        if (*at == '[' && !lens_scan_starts(rest, "0x")) {
            open_inner(state, rest);
        } else if (*at == ']' && state->depth > 1) {
            state->depth--;
        } else if (*at == ']') {
            close_record(reader, lens_scan_between(text->data, at));
        } else if (*at == '-' && lens_scan_starts(rest, ">") && state->depth < LENS_LEGACY_DEPTH &&
                   state->parts[state->depth]) {
            LensText sizes = lens_scan_between(lens_scan_find_change_start(*text, at), end);
            lens_scan_change(&sizes, state->parts[state->depth]);
        }
    }
    *text = lens_scan_between(at, end);
}

/* G1's "Eden: 6M(6M)->0B(5M) Survivors: 0B->1M Heap: 6M(48M)->1M(48M)", after its record. */
static void read_g1_sizes(LensGcReader *reader, LensText text) {
    LensLegacyState *state = &reader->legacy;
    LensHeapChange eden, survivors;
    if (!state->track || !lens_scan_change(&text, &eden) ||
        !lens_scan_take(&text, " Survivors: ") || !lens_scan_change(&text, &survivors) ||
        !lens_scan_take(&text, " Heap: ") || !lens_scan_change(&text, &state->heap.all))
        return;
    state->heap.young =
        (LensHeapChange){eden.before + survivors.before, eden.after + survivors.after, NAN};
    state->heap.old = LENS_HEAP_UNKNOWN;
    add_heap(reader);
}

/* Shenandoah's "Pause Final Mark 13G->9G(18G), 2.288 ms]". */
static gboolean read_shenandoah(LensGcReader *reader, LensText before, LensText text) {
    text.length = MIN(text.length, MAX_HEADING_BYTES);
    const char *end = lens_scan_find(text, " ms]");
    LensText description = lens_scan_between(text.data, end ? end : text.data);
    gint64 duration_us;
    if (!lens_scan_last_time(&description, LENS_GC_MILLISECONDS, &duration_us) ||
        !lens_scan_ends(description, ", "))
        return FALSE;
    description.length -= strlen(", ");

    LensLegacyState *state = &reader->legacy;
    state->pause = (LensPause){locate(reader, before), duration_us};
    state->heap = (LensHeapSample){0, LENS_HEAP_UNKNOWN, LENS_HEAP_UNKNOWN, LENS_HEAP_UNKNOWN};
    state->kind = NULL;
    const char *arrow = lens_scan_find(description, "->");
    if (arrow) {
        LensText sizes = lens_scan_from(text, lens_scan_find_change_start(description, arrow));
        description = lens_text_strip(lens_scan_between(text.data, sizes.data));
        if (lens_scan_change(&sizes, &state->heap.all))
            add_heap(reader);
    }
    LensGcProcess *process = state->track->process;
    lens_jvm_note_collector(process, LENS_COLLECTOR_SHENANDOAH);
    process->logs_collections = TRUE;
    if (lens_scan_starts(description, "Pause ")) {
        state->pause.kind = lens_jvm_label_pause(reader, description).kind;
        g_array_append_val(process->pauses, state->pause);
    }
    return TRUE;
}

void lens_gc_abandon_legacy(LensGcReader *reader) {
    if (reader->legacy.depth > 0)
        lens_problems_add(reader->problems, reader->legacy.line,
                          _("a pause is left out because its record never ends"));
    reader->legacy.depth = 0;
}

/* Whether a line goes on with the open record, as the program's own output does not. */
static gboolean continues_record(LensGcReader *reader, LensText line) {
    LensText rest = line;
    /* A remark may hold a young collection; no other record holds one. */
    while (reader->legacy.kind != remark_kind && lens_scan_past(&rest, "[")) {
        if (take_kind(&rest)) {
            lens_gc_abandon_legacy(reader);
            return FALSE;
        }
    }
    return lens_scan_find(line, "secs]") || lens_scan_find(line, "K->") ||
           lens_scan_find(line, ": [");
}

/* These lines have no stamp, but follow the last record of a cycle at once. */
static gboolean read_pacing(LensGcReader *reader, LensText line) {
    LensGcTrack *track = reader->legacy.track;
    if (!track || track->process->collector != LENS_COLLECTOR_SHENANDOAH)
        return FALSE;
    if (lens_scan_find(line, LENS_PACING_STATISTICS))
        track->process->logs_stalls = TRUE;
    else if (lens_scan_find(line, LENS_PACING_HEADING))
        lens_pacing_open(track);
    else if (lens_pacing_read(track, line))
        lens_pacing_close(reader, track, MAX(track->process->last_us, 0));
    else
        return FALSE;
    return TRUE;
}

/* The lines that are not records. */
static LensLineKind read_other(LensGcReader *reader, LensText line) {
    LensLegacyState *state = &reader->legacy;
    const char *place = lens_scan_find(line, LENS_JVM_STOPPED);
    LensPause pause = {0};
    if (place && lens_gc_scan_stopped(lens_scan_from(line, place), &pause.duration_us)) {
        /* This line alone is stamped at the end of what it reports. */
        pause.start_us = locate(reader, lens_scan_between(line.data, place)) - pause.duration_us;
        g_array_append_val(state->track->process->safepoints, pause);
        return LENS_LINE_WHOLE;
    }
    if (read_pacing(reader, line))
        return LENS_LINE_KNOWN;
    if (lens_scan_find(line, "GC log file created")) {
        state->rotated = TRUE;
        return LENS_LINE_KNOWN;
    }
    if (!(place = lens_scan_find(line, "CommandLine flags: -")))
        return LENS_LINE_FOREIGN;

    LensGcTrack *track = get_track(reader, lens_scan_between(line.data, place));
    if (!state->rotated && (track->process->saw_start || track->process->last_us != LENS_NO_TIME))
        track = lens_gc_reader_restart(reader, track);
    track->process->saw_start |= !state->rotated;
    state->rotated = FALSE;
    for (LensText rest = line; lens_scan_past(&rest, "+Use");) {
        const char *end = lens_scan_find(rest, " ");
        LensText flag = end ? lens_scan_between(rest.data, end) : rest;
        if (lens_scan_ends(flag, "GC"))
            lens_jvm_note_collector(track->process, lens_jvm_find_collector(flag));
        lens_scan_advance(&rest, flag.length);
    }
    return LENS_LINE_KNOWN;
}

LensLineKind lens_gc_read_legacy(LensGcReader *reader, LensText line) {
    LensLegacyState *state = &reader->legacy;
    LensLineKind result = LENS_LINE_FOREIGN;
    LensText rest = line;
    if (state->depth > 0 && continues_record(reader, line)) {
        follow_record(reader, &rest);
        result = LENS_LINE_WHOLE;
    }

    for (const char *from = rest.data; state->depth == 0 && lens_scan_past(&rest, "[");) {
        LensText before = lens_scan_between(from, rest.data - 1), inside = rest;
        const char *kind = take_kind(&inside);
        if (kind) {
            open_record(reader, before, kind, inside);
            rest = inside;
            follow_record(reader, &rest);
        } else if (lens_scan_take(&rest, "Eden: ")) {
            read_g1_sizes(reader, rest);
        } else if (!((lens_scan_starts(rest, "Pause ") ||
                      lens_scan_starts(rest, "Concurrent cleanup")) &&
                     read_shenandoah(reader, before, rest))) {
            continue;
        }
        from = rest.data;
        result = LENS_LINE_WHOLE;
    }
    if (result != LENS_LINE_FOREIGN)
        return state->depth == 0 && lens_scan_ends(line, "]") ? result : LENS_LINE_KNOWN;
    if (state->track && (lens_scan_ends(line, "]") && !lens_scan_ends(line, " ]")))
        return LENS_LINE_WHOLE;
    return read_other(reader, line);
}
