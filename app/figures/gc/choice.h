/* Which streams of which logs a request is about, and what bmu and pauses both say of them. */
#pragma once

#include "analysis/gc/statistics.h"
#include "analysis/gc/utilization.h"
#include "figures/analysis.h"

#define LENS_GC_MISSING                                                                            \
    N_("Open a GC log. Record one with java -Xlog:gc*, dart --verbose_gc, node --trace-gc or "     \
       "GODEBUG=gctrace=1.")

#define LENS_GC_STREAM_PARAM                                                                       \
    {                                                                                              \
        "stream", 0, LENS_PARAM_LIST, N_("Streams"),                                               \
            N_("A stream of each log, such as an isolate or “safepoint”; or “all”"), "NAME"        \
    }
#define LENS_GC_RANGE_PARAM                                                                        \
    {                                                                                              \
        "range", 'r', LENS_PARAM_SPAN, N_("Time (ms)"),                                            \
            N_("Only this part of the run, in ms on the log's clock: to leave out warm-up"), "A:B" \
    }
#define LENS_GC_AXIS_PARAM                                                                         \
    {                                                                                              \
        "axis", 0, LENS_PARAM_CHOICE, N_("Time axis"),                                             \
            N_("The time axis: auto, ms, s, or clock if the log has dates"), "UNIT", "auto",       \
            lens_gc_axis_choices, TRUE                                                             \
    }

extern const LensChoice lens_gc_axis_choices[];

typedef struct {
    const LensRun *run;
    const LensGcStream *stream;
    const LensGcProcess *process;
    char *label; /* tells it from the others chosen */
    gboolean is_default;

    LensTimeRange run_us;    /* the curve's run: to the latest pause's end, within the range */
    LensTimeRange logged_us; /* what the log covers of the range, stalls included */
    LensSlice pauses, stalls, heap;
} LensGcChoice;

/* LensGcChoice for the streams that "stream" names; else for each log's default, or for all. */
GArray *lens_gc_choices_new(const LensRequest *request, gboolean all_by_default, GError **error);

static inline const LensGcChoice *lens_gc_choice_at(const GArray *choices, guint index) {
    return &g_array_index(choices, LensGcChoice, index);
}

static inline const char *lens_gc_choice_name(const LensGcChoice *choice, guint32 id) {
    return lens_names_get(choice->run->gc->names, id);
}

/* Counted from the first in the range. */
static inline const LensPause *lens_gc_choice_pause(const LensGcChoice *choice, guint index) {
    return &g_array_index(choice->stream->pauses, LensPause, choice->pauses.first + index);
}

static inline const LensStall *lens_gc_choice_stall(const LensGcChoice *choice, guint index) {
    return &g_array_index(choice->process->stalls, LensStall, choice->stalls.first + index);
}

static inline const LensHeapSample *lens_gc_choice_heap(const LensGcChoice *choice, guint index) {
    return &g_array_index(choice->process->heap, LensHeapSample, choice->heap.first + index);
}

static inline gboolean lens_gc_choice_is_paced(const LensGcChoice *choice) {
    return choice->process->collector == LENS_COLLECTOR_SHENANDOAH;
}

static inline gboolean lens_gc_choice_is_timed(const LensGcChoice *choice) {
    return choice->process->clock != LENS_GC_CLOCK_NONE;
}

/* Whether the collector paused, but the log's flags left the pauses out. */
gboolean lens_gc_choice_hides_pauses(const LensGcChoice *choice);

/* The share of the logged time that was not paused, nor stalled if `with_stalls`; or NaN. */
double lens_gc_choice_get_throughput(const LensGcChoice *choice, gboolean with_stalls);

/* Warns of what the logs leave out, and offers their streams. */
void lens_gc_add_caveats(const LensRequest *request, const GArray *choices, LensResult *result);

/* Why a log has no pauses, or no word on stalls; NULL if it has. */
const char *lens_gc_explain_no_pauses(const LensGcChoice *choice);
const char *lens_gc_explain_no_stalls(const LensGcChoice *choice);

/* "`what`: the log's name", or `what` alone for several. */
char *lens_gc_title_dup(const GArray *choices, const char *what);

/* A finding on one stream, named if there are several. Takes `text` and `jump`. */
LensFinding *lens_gc_add_finding(LensResult *result, const GArray *choices,
                                 const LensGcChoice *choice, const char *kind, LensJump *jump,
                                 char *text);

/* An axis of time as "axis" asks for it. */
typedef struct {
    LensAxisSpec spec;
    double unit_us;
    gboolean is_clock;
} LensGcAxis;

gboolean lens_gc_axis_init(LensGcAxis *axis, const LensRequest *request, const GArray *choices,
                           const char *range_name, GError **error);
/* NaN on a wall clock, if the log has no dates. */
double lens_gc_axis_place(const LensGcAxis *axis, const LensGcChoice *choice, gint64 time_us);
