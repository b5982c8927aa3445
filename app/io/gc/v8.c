/* node --trace-gc:
 *
 *   [6341:0x148a0710]  212 ms: Scavenge 3.9 (4.0) -> 3.8 (5.0) MB, 10.30 / 0.00 ms  (...) cause;
 *
 * or, with --trace-gc-nvp, "pause=10.3 mutator=28.3 gc=s ..." after the same opening.
 *
 * The stamp is the pause's end, and each isolate has a clock of its own. */
#include "io/gc/reader.h"
#include "io/lines.h"

/* A first collection this soon is the process's own first. */
#define START_US 300000

/* Takes "[pid:address]  212 ms: ", and returns where it begins. */
static const char *take_opening(LensText *rest, LensText *name, gint64 *time_us) {
    while (lens_scan_past(rest, "[")) {
        const char *start = rest->data;
        gint64 pid;
        if (!lens_scan_count(rest, &pid) || !lens_scan_take(rest, ":"))
            continue;
        while (rest->length > 0 &&
               (g_ascii_isxdigit(rest->data[0]) || rest->data[0] == 'x' || rest->data[0] == ':'))
            lens_scan_advance(rest, 1);
        *name = lens_scan_between(start, rest->data);
        if (!lens_scan_take(rest, "]"))
            continue;
        lens_scan_blanks(rest);
        if (lens_scan_time(rest, LENS_GC_MILLISECONDS, time_us) && lens_scan_take(rest, " ms: "))
            return start - 1;
    }
    return NULL;
}

/* "3.9 (4.0)" */
static gboolean take_sizes(LensText *rest, float *used, float *capacity) {
    LensDecimal first, second;
    if (!lens_scan_decimal(rest, TRUE, &first) || !lens_scan_take(rest, " (") ||
        !lens_scan_decimal(rest, TRUE, &second) || !lens_scan_take(rest, ")"))
        return FALSE;
    *used = (float)lens_decimal_to_real(first);
    *capacity = (float)lens_decimal_to_real(second);
    return TRUE;
}

/* What follows the remarks in parentheses, up to a semicolon. */
static LensText find_cause(LensText rest) {
    LensText remark;
    do
        lens_scan_blanks(&rest);
    while (lens_scan_group(&rest, &remark));
    if (lens_scan_starts(rest, "("))
        return (LensText){rest.data, 0};
    const char *end = lens_scan_find(rest, ";");
    return end ? lens_scan_between(rest.data, end) : rest;
}

typedef struct {
    LensText kind, cause;
    gint64 duration_us;
    LensHeapChange heap;
} Record;

/* LENS_LINE_WHOLE if it is a collection's, and LENS_LINE_KNOWN if it is any other or is damaged. */
static LensLineKind read_sentence(LensGcReader *reader, LensText rest, Record *record) {
    LensText kind = {rest.data, 0};
    for (; rest.length > 0 && !lens_scan_at_digit(rest); kind.length++)
        lens_scan_advance(&rest, 1);
    LensHeapChange *heap = &record->heap;
    if (!take_sizes(&rest, &heap->before, &heap->capacity) || !lens_scan_take(&rest, " -> "))
        return LENS_LINE_KNOWN;
    if (!take_sizes(&rest, &heap->after, &heap->capacity) || !lens_scan_take(&rest, " MB, ") ||
        (lens_scan_take(&rest, "pooled: ") && !lens_scan_past(&rest, "MB, ")) ||
        !lens_scan_time(&rest, LENS_GC_MILLISECONDS, &record->duration_us) ||
        !lens_scan_past(&rest, " ms"))
        return lens_gc_reader_skip_damaged(reader);
    record->kind = lens_text_strip(kind);
    record->cause = find_cause(rest);
    return LENS_LINE_WHOLE;
}

static float find_mib(LensText pairs, const char *key) {
    gint64 bytes;
    return lens_scan_past(&pairs, key) && lens_scan_count(&pairs, &bytes) &&
                   lens_scan_starts(pairs, " ")
               ? (float)bytes / (1 << 20)
               : NAN;
}

/* The same for what follows "pause=". */
static LensLineKind read_pairs(LensGcReader *reader, LensText rest, Record *record) {
    LensText code;
    if (!lens_scan_time(&rest, LENS_GC_MILLISECONDS, &record->duration_us) ||
        !lens_scan_past(&rest, " gc=") || !lens_text_next_word(&rest, &code) || rest.length == 0)
        return lens_gc_reader_skip_damaged(reader);
    record->kind = lens_text_is(code, "s")    ? lens_text("Scavenge")
                   : lens_text_is(code, "ms") ? lens_text("Mark-sweep")
                   : lens_text_is(code, "mc") ? lens_text("Mark-Compact")
                                              : code;
    record->cause = lens_text("");
    record->heap = (LensHeapChange){find_mib(rest, " total_size_before="),
                                    find_mib(rest, " total_size_after="), NAN};
    return LENS_LINE_WHOLE;
}

LensLineKind lens_gc_read_v8(LensGcReader *reader, LensText line) {
    LensText rest = line, name;
    LensGcStamp stamp = {LENS_GC_CLOCK_UPTIME};
    const char *start = take_opening(&rest, &name, &stamp.us);
    if (!start) {
        if (lens_scan_find(line, "<--- "))
            reader->v8_repeats = lens_scan_ends(line, "Last few GCs --->");
        return LENS_LINE_FOREIGN;
    }
    Record record = {0};
    LensLineKind kind = lens_scan_take(&rest, "pause=") ? read_pairs(reader, rest, &record)
                                                        : read_sentence(reader, rest, &record);
    if (kind != LENS_LINE_WHOLE)
        return kind;

    LensText prefix = lens_scan_between(line.data, start);
    LensGcTrack *track =
        lens_gc_reader_get(reader, LENS_RUNTIME_V8, name, lens_gc_find_sender(prefix));
    if (reader->v8_repeats && stamp.us <= track->process->last_us)
        return LENS_LINE_WHOLE;
    if (stamp.us < track->process->last_us)
        track = lens_gc_reader_restart(reader, track);
    track->process->saw_start |= track->process->pauses->len == 0 && stamp.us < START_US;
    track->process->logs_collections = TRUE;

    LensPause pause = {lens_gc_reader_stamp(reader, track, &stamp, prefix) - record.duration_us,
                       record.duration_us, lens_gc_reader_name(reader, record.kind),
                       lens_gc_reader_name(reader, record.cause)};
    g_array_append_val(track->process->pauses, pause);
    LensHeapSample heap = {stamp.us, .all = record.heap, .young = LENS_HEAP_UNKNOWN,
                           .old = LENS_HEAP_UNKNOWN};
    if (!isnan(heap.all.before + heap.all.after))
        g_array_append_val(track->process->heap, heap);
    return lens_scan_ends(line, ";") ? LENS_LINE_WHOLE : LENS_LINE_KNOWN;
}
