#include "io/gc/pacing.h"

#include "io/gc/jvm-words.h"

void lens_pacing_open(LensGcTrack *track) {
    lens_jvm_note_collector(track->process, LENS_COLLECTOR_SHENANDOAH);
    track->process->logs_collections = track->process->logs_stalls = TRUE;
    track->pacing = (LensPacingState){.is_open = TRUE};
}

gboolean lens_pacing_read(LensGcTrack *track, LensText line) {
    LensPacingState *state = &track->pacing;
    const char *middle = state->is_open ? lens_scan_find(line, " of ") : NULL;
    if (!middle)
        return FALSE;
    LensText before = lens_scan_between(line.data, middle);
    LensText rest = lens_scan_from(line, middle + strlen(" of "));
    lens_scan_blanks(&rest);
    if (!lens_scan_last_time(&before, LENS_GC_MILLISECONDS, &state->paced_us) ||
        !lens_scan_time(&rest, LENS_GC_MILLISECONDS, &state->period_us) ||
        !lens_scan_take(&rest, " ms ("))
        return FALSE;
    if (lens_scan_ends(rest, "<total>"))
        return TRUE;
    state->most_paced_us = MAX(state->most_paced_us, state->paced_us);
    return FALSE;
}

void lens_pacing_close(LensGcReader *reader, LensGcTrack *track, gint64 end_us) {
    LensPacingState *state = &track->pacing;
    gint64 one_thread_us = state->most_paced_us > 0 ? state->most_paced_us : state->paced_us;
    LensStall stall = {
        .start_us = end_us - state->period_us,
        .end_us = end_us,
        .total_us = state->paced_us,
        .one_thread_us = MIN(one_thread_us, state->period_us),
        .kind = lens_gc_reader_name(reader, lens_text("Pacing")),
        .is_pacing = TRUE,
    };
    if (state->paced_us > 0)
        g_array_append_val(track->process->stalls, stall);
    state->is_open = FALSE;
}
