/* GODEBUG=gctrace=1:
 *
 *   gc 1 @0.014s 2%: 0.20+4.1+0.009 ms clock, 0.40+0.73/0.26/0.10+0.018 ms cpu, 3->4->1 MB, ...
 *
 * The stamp is the cycle's start. The first and the last phase stop the world. */
#include "io/gc/reader.h"

#define MAX_PHASES 5 /* in Go 1.5; three ever since */

/* Where "gc N @" begins. */
static const char *find_opening(LensText line, gint64 *count, LensText *rest) {
    for (*rest = line; lens_scan_past(rest, "gc ");) {
        const char *start = rest->data - strlen("gc ");
        lens_scan_take(rest, "#");
        if (lens_scan_count(rest, count) && lens_scan_take(rest, " @"))
            return start;
    }
    return NULL;
}

static void read_heap(LensGcProcess *process, LensText rest, gint64 time_us) {
    gint64 at_start, at_end, live, goal;
    if (!lens_scan_past(&rest, "cpu, ") || !lens_scan_count(&rest, &at_start) ||
        !lens_scan_take(&rest, "->") || !lens_scan_count(&rest, &at_end) ||
        !lens_scan_take(&rest, "->") || !lens_scan_count(&rest, &live) ||
        !lens_scan_take(&rest, " MB, "))
        return;
    gboolean has_goal = lens_scan_count(&rest, &goal) && lens_scan_starts(rest, " MB goal");
    LensHeapSample sample = {time_us,
                             {(float)at_end, (float)live, has_goal ? (float)goal : NAN},
                             LENS_HEAP_UNKNOWN,
                             LENS_HEAP_UNKNOWN};
    g_array_append_val(process->heap, sample);
}

LensLineKind lens_gc_read_go(LensGcReader *reader, LensText line) {
    LensText rest;
    gint64 count, phases_us[MAX_PHASES];
    LensGcStamp stamp = {LENS_GC_CLOCK_UPTIME};
    const char *start = find_opening(line, &count, &rest);
    if (!start || !lens_scan_time(&rest, LENS_GC_SECONDS, &stamp.us) ||
        !lens_scan_take(&rest, "s "))
        return LENS_LINE_FOREIGN;

    guint n = 0;
    if (lens_scan_past(&rest, ": ")) {
        while (n < MAX_PHASES && (n == 0 || lens_scan_take(&rest, "+")) &&
               lens_scan_time(&rest, LENS_GC_MILLISECONDS, &phases_us[n]))
            n++;
    }
    if (n < 3 || !lens_scan_take(&rest, " ms clock"))
        return lens_gc_reader_skip_damaged(reader);

    LensText prefix = lens_scan_between(line.data, start);
    LensGcTrack *track =
        lens_gc_reader_get(reader, LENS_RUNTIME_GO, lens_text("gc"), lens_gc_find_sender(prefix));
    if (count <= track->process->last_count || lens_gc_track_is_reset(track, &stamp))
        track = lens_gc_reader_restart(reader, track);
    lens_gc_track_count(track, count, 1);

    gboolean forced = lens_scan_ends(line, "(forced)");
    guint32 cause = forced ? lens_gc_reader_name(reader, lens_text("forced")) : 0;
    gint64 start_us = lens_gc_reader_stamp(reader, track, &stamp, prefix), last_us = start_us;
    for (guint i = 0; i + 1 < n; i++)
        last_us += phases_us[i];
    LensPause pauses[] = {
        {start_us, phases_us[0], lens_gc_reader_name(reader, lens_text("Sweep termination")),
         cause},
        {last_us, phases_us[n - 1], lens_gc_reader_name(reader, lens_text("Mark termination")),
         cause},
    };
    g_array_append_vals(track->process->pauses, pauses, G_N_ELEMENTS(pauses));
    read_heap(track->process, rest, last_us + phases_us[n - 1]);
    return forced || lens_scan_ends(line, " P") ? LENS_LINE_WHOLE : LENS_LINE_KNOWN;
}
