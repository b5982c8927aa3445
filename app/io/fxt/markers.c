/* What the application marked, and FxT's own events. */
#include "io/fxt/decoder.h"

void lens_fxt_add_event(LensFxtDecoder *decoder, guint32 container, const char *type,
                        guint32 value) {
    LensEvent event = {decoder->now, container, lens_fxt_name(decoder, type), value};
    g_array_append_val(decoder->trace->events, event);
}

static void mark_program(LensFxtDecoder *decoder, LensText text) {
    lens_fxt_add_event(decoder, decoder->program, LENS_FXT_PROGRAM_EVENT,
                       lens_names_intern(decoder->trace->names, text));
}

static void mark_thread(LensFxtDecoder *decoder, gint64 tid, const char *type, guint32 value) {
    const LensFxtTrack *thread = lens_fxt_find_track(decoder, &decoder->threads, tid);
    if (!thread)
        thread = lens_fxt_get_user_thread(decoder, tid);
    lens_fxt_add_event(decoder, thread->container, type, value);
}

/* From the first "on" to the last "off", or to the end if recording resumes after that. */
static void extend(LensTimeRange *range, gboolean on, LensTime now) {
    range->end = on ? LENS_NO_TIME : now;
    if (on && range->start == LENS_NO_TIME)
        range->start = now;
}

static void add_text(LensFxtDecoder *decoder) {
    LensText text = lens_fxt_text(decoder, 0);
    mark_program(decoder, text);
    gboolean starts = lens_text_is(text, "start_profiling");
    if (starts || lens_text_is(text, "stop_profiling"))
        extend(&decoder->trace->profiled, starts, decoder->now);
}

static void add_thread_text(LensFxtDecoder *decoder) {
    mark_thread(decoder, lens_fxt_param(decoder, 0), "thread event type",
                lens_names_intern(decoder->trace->names, lens_fxt_text(decoder, 1)));
}

static void add_number(LensFxtDecoder *decoder) {
    mark_thread(decoder, lens_fxt_param(decoder, 1), "user event type",
                lens_fxt_number_name(decoder->trace, "", lens_fxt_param(decoder, 0)));
}

static void set_profiling_status(LensFxtDecoder *decoder) {
    extend(&decoder->profiling_status, lens_fxt_param(decoder, 0) != 0, decoder->now);
}

static void set_mask(LensFxtDecoder *decoder) {
    decoder->paused = lens_fxt_param(decoder, 0) == 1;
}

static void start_flush(LensFxtDecoder *decoder) {
    mark_program(decoder, lens_text("fxt_start_flush"));
}

static void stop_flush(LensFxtDecoder *decoder) {
    mark_program(decoder, lens_text("fxt_stop_flush"));
}

const LensFxtRule lens_fxt_marker_rules[] = {
    {0x513c, 0, add_text},
    {0x513d, 1, add_thread_text},
    {0x5139, 2, add_number},
    {0x513a, 1, set_profiling_status},
    {0xffff, 1, set_mask},
    {0xfffe, 1, set_mask},
    {0xfff5, 0, start_flush},
    {0xfff4, 0, stop_flush},
    {0},
};
