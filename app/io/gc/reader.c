#include "io/gc/reader.h"

#include "io/date.h"
#include "io/lines.h"

/* A stamp this far behind is a new process's. So is a smaller step, if it halves the clock. */
#define RESET_US (2 * (gint64)G_USEC_PER_SEC)
#define SMALL_RESET_US 50000

void lens_gc_reader_init(LensGcReader *reader, LensProblems *problems) {
    *reader = (LensGcReader){
        .log = lens_gc_log_new(),
        .problems = problems,
        .keys = lens_names_new(),
        .key = g_string_new(NULL),
        .newest = g_ptr_array_new(),
        .tracks = g_ptr_array_new_with_free_func(g_free),
        .descriptions = lens_names_new(),
        .labels = g_array_new(FALSE, TRUE, sizeof(LensPauseLabel)),
    };
    g_array_set_size(reader->labels, 1);
}

void lens_gc_reader_clear(LensGcReader *reader) {
    lens_gc_log_free(reader->log);
    lens_names_free(reader->keys);
    g_string_free(reader->key, TRUE);
    g_ptr_array_unref(reader->newest);
    g_ptr_array_unref(reader->tracks);
    lens_names_free(reader->descriptions);
    g_array_unref(reader->labels);
}

LensText lens_gc_find_sender(LensText prefix) {
    LensText rest = prefix, word;
    if (prefix.length == 0)
        return prefix;

    /* journald and syslog: "May 25 14:03:10 host java[4711]: " */
    while (lens_scan_past(&rest, "[")) {
        const char *start = rest.data;
        gint64 pid;
        if (lens_scan_count(&rest, &pid) && lens_scan_starts(rest, "]:"))
            return lens_scan_between(start, rest.data);
    }

    /* kubectl: "[pod/web-1/app] "; Compose: "web-1  | " */
    rest = prefix;
    if (lens_text_next_word(&rest, &word) && !lens_scan_at_digit(word)) {
        lens_scan_blanks(&rest);
        if (lens_scan_starts(word, "[pod/") || lens_scan_starts(rest, "|"))
            return word;
    }
    return (LensText){prefix.data, 0};
}

static LensText make_key(LensGcReader *reader, LensRuntime runtime, LensText name,
                         LensText sender) {
    GString *key = g_string_set_size(reader->key, name.length + sender.length + 1);
    memcpy(key->str, name.data, name.length);
    key->str[name.length] = (char)(runtime + 1);
    memcpy(key->str + name.length + 1, sender.data, sender.length);
    return (LensText){key->str, key->len};
}

static LensGcTrack *add_track(LensGcReader *reader, guint32 key, LensGcProcess *process) {
    if (key >= reader->newest->len)
        g_ptr_array_set_size(reader->newest, (int)key + 1);
    LensGcTrack *track = g_new(LensGcTrack, 1);
    *track = (LensGcTrack){
        .process = process,
        .earlier = reader->newest->pdata[key],
        .key = key,
        .unified = {.generations_id = -1, .region_mib = NAN, .capacity_mib = NAN},
    };
    reader->newest->pdata[key] = track;
    g_ptr_array_add(reader->tracks, track);
    g_ptr_array_add(reader->log->processes, process);
    return track;
}

LensGcTrack *lens_gc_reader_find(LensGcReader *reader, LensRuntime runtime, LensText name,
                                 LensText sender) {
    guint32 key = lens_names_find(reader->keys, make_key(reader, runtime, name, sender));
    return key == LENS_NONE ? NULL : reader->newest->pdata[key];
}

LensGcTrack *lens_gc_reader_get(LensGcReader *reader, LensRuntime runtime, LensText name,
                                LensText sender) {
    guint32 key = lens_names_intern(reader->keys, make_key(reader, runtime, name, sender));
    if (key < reader->newest->len)
        return reader->newest->pdata[key];
    return add_track(reader, key, lens_gc_process_new(runtime, name, sender));
}

LensGcTrack *lens_gc_reader_restart(LensGcReader *reader, const LensGcTrack *track) {
    const LensGcProcess *old = track->process;
    return add_track(
        reader, track->key,
        lens_gc_process_new(old->runtime, lens_text(old->name), lens_text(old->sender)));
}

gboolean lens_gc_track_is_reset(const LensGcTrack *track, const LensGcStamp *stamp) {
    const LensGcProcess *process = track->process;
    if (process->last_us == LENS_NO_TIME || stamp->clock == LENS_GC_CLOCK_NONE)
        return FALSE;
    if (stamp->clock != process->clock)
        return TRUE;
    gint64 back_us = process->last_us - (stamp->us - process->origin_us);
    return back_us > RESET_US || (back_us > SMALL_RESET_US && back_us > process->last_us / 2);
}

static gint64 to_utc(const LensDate *date) {
    return date->local_us - date->zone.offset_s * G_TIME_SPAN_SECOND;
}

static void note_date(LensGcProcess *process, const LensGcStamp *stamp, LensText prefix,
                      gint64 time_us) {
    LensDate date;
    LensText word;
    if (stamp->date.length > 0 && lens_date_parse(stamp->date, &date)) {
        process->wall_us = date.local_us - time_us;
        process->utc_us = to_utc(&date) - time_us;
    } else if (lens_text_next_word(&prefix, &word) && lens_date_parse(word, &date)) {
        process->wall_us = date.local_us - time_us;
    }
}

gint64 lens_gc_reader_stamp(LensGcReader *reader, LensGcTrack *track, const LensGcStamp *stamp,
                            LensText prefix) {
    LensGcProcess *process = track->process;
    if (stamp->clock == LENS_GC_CLOCK_NONE && process->clock != LENS_GC_CLOCK_NONE) {
        /* Other output has come between the stamp and its record. */
        lens_problems_add(reader->problems, reader->line_number,
                          _("a record has no time stamp, and takes that of the one before it"));
        return process->last_us;
    }
    if (process->first_us == LENS_NO_TIME) {
        process->clock = stamp->clock;
        if (stamp->clock == LENS_GC_CLOCK_FIRST_LINE)
            process->origin_us = stamp->us;
        process->first_us = process->last_us = stamp->us - process->origin_us;
        if (stamp->clock != LENS_GC_CLOCK_NONE)
            note_date(process, stamp, prefix, process->first_us);
    }
    gint64 time_us = stamp->us - process->origin_us;
    process->last_us = MAX(process->last_us, time_us);
    return time_us;
}

void lens_gc_track_count(LensGcTrack *track, gint64 count, gint64 first) {
    LensGcProcess *process = track->process;
    if (process->first_count < 0) {
        process->first_count = count;
        process->saw_start |= count <= first;
    }
    process->last_count = MAX(process->last_count, count);
    process->logs_collections = TRUE;
}

gboolean lens_gc_stamp_from_date(LensGcStamp *stamp) {
    LensDate date;
    if (stamp->date.length == 0 || !lens_date_parse(stamp->date, &date))
        return FALSE;
    stamp->clock = LENS_GC_CLOCK_FIRST_LINE;
    stamp->us = to_utc(&date);
    return TRUE;
}

LensLineKind lens_gc_reader_skip_damaged(LensGcReader *reader) {
    lens_problems_add(reader->problems, reader->line_number,
                      _("a pause is left out because its record is cut short or damaged"));
    return LENS_LINE_KNOWN;
}

void lens_gc_reader_drop_stub(LensGcReader *reader) {
    GPtrArray *processes = reader->log->processes;
    if (processes->len < 2)
        return;
    const LensGcProcess *first = processes->pdata[0], *second = processes->pdata[1];
    guint n_pauses = first->pauses->len + first->safepoints->len;
    if (first->clock != LENS_GC_CLOCK_NONE || first->first_us == LENS_NO_TIME || n_pauses > 1 ||
        second->clock == LENS_GC_CLOCK_NONE)
        return;
    if (n_pauses > 0)
        lens_problems_add(reader->problems, 1,
                          _("the first pause is left out because its time stamp is cut off"));
    g_ptr_array_remove_index(processes, 0);
}

gboolean lens_gc_scan_stopped(LensText message, gint64 *duration_us) {
    return lens_scan_take(&message, LENS_JVM_STOPPED) &&
           lens_scan_time(&message, LENS_GC_SECONDS, duration_us) &&
           lens_scan_starts(message, " seconds");
}
