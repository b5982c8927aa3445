/* What a garbage collector's log tells: pauses, stalls and heap sizes, for each process in it.
 * Times are microseconds on the process's own clock, and every kind of event begins with its time.
 */
#pragma once

#include "base/names.h"
#include "model/run.h"

typedef enum {
    LENS_RUNTIME_JVM,        /* unified logging: Java 9 and later */
    LENS_RUNTIME_JVM_LEGACY, /* Java 8 and earlier */
    LENS_RUNTIME_DART,
    LENS_RUNTIME_V8,
    LENS_RUNTIME_GO,
} LensRuntime;

/* Of a JVM. */
typedef enum {
    LENS_COLLECTOR_UNKNOWN,
    LENS_COLLECTOR_SERIAL,
    LENS_COLLECTOR_PARALLEL,
    LENS_COLLECTOR_CMS,
    LENS_COLLECTOR_G1,
    LENS_COLLECTOR_SHENANDOAH,
    LENS_COLLECTOR_Z,
} LensCollector;

typedef enum {
    LENS_GC_CLOCK_NONE,       /* the log has no time stamps: only durations mean anything */
    LENS_GC_CLOCK_UPTIME,     /* 0 is the start of the process */
    LENS_GC_CLOCK_FIRST_LINE, /* 0 is the first stamped line */
} LensGcClock;

/* Every thread is stopped. */
typedef struct {
    gint64 start_us; /* negative where a pause ends sooner after time 0 than it lasts */
    gint64 duration_us;
    guint32 kind, cause; /* in the log's names */
} LensPause;

/* Threads wait for the collector while others run. A stall fills its period. Pacing is reported as
 * a sum for each period, with no word on when in the period it happened. */
typedef struct {
    gint64 start_us, end_us;
    gint64 total_us;      /* summed over threads */
    gint64 one_thread_us; /* of the thread that waited longest; at most the period */
    guint32 kind;
    gboolean is_pacing;
} LensStall;

/* In MiB; NaN where the log does not say. */
typedef struct {
    float before, after, capacity;
} LensHeapChange;

#define LENS_HEAP_UNKNOWN ((LensHeapChange){NAN, NAN, NAN})

typedef struct {
    gint64 time_us;
    LensHeapChange all, young, old;
    gboolean is_minor; /* only the young generation was collected */
} LensHeapSample;

/* Whatever has a clock of its own: a JVM, a Go program, a V8 isolate or a Dart isolate group. */
typedef struct {
    char *name;   /* of its stream of pauses */
    char *sender; /* who wrote it, by the prefix of its lines; may be empty, and is never shown */
    LensRuntime runtime;
    LensCollector collector;

    LensGcClock clock;
    gint64 origin_us;         /* the stamp, as logged, that is time 0 */
    gint64 first_us, last_us; /* the earliest and latest stamps; LENS_NO_TIME if there is none */
    gint64 wall_us;           /* the local date at time 0, or LENS_NO_TIME */
    gint64 utc_us;            /* the same in UTC, if the runtime itself wrote the date */
    gint64 longest_gap_us;    /* between the starts of two successive pauses */
    gboolean is_coarse;       /* stamps are so rough that separate pauses collide */

    gint64 first_count, last_count; /* the runtime's collection counter, or -1 */
    gboolean saw_start;             /* the log holds the start of the process */
    gboolean logs_collections;      /* not only safepoints */
    gboolean logs_stalls;           /* the lines that would report stalls are turned on */

    GArray *pauses, *safepoints; /* LensPause, by start */
    GArray *stalls;              /* LensStall, by start */
    GArray *heap;                /* LensHeapSample, by time */
} LensGcProcess;

/* Pauses that share a timeline. Safepoints enclose the collector's pauses, so they stay apart. */
typedef struct {
    char *name; /* unique in the log: a second process has "gc#2" */
    const LensGcProcess *process;
    const GArray *pauses;
    gint64 end_us; /* of the latest pause */
} LensGcStream;

struct LensGcLog {
    LensNames *names;
    GPtrArray *processes; /* LensGcProcess */
    GArray *streams;      /* LensGcStream; at least one */
    guint default_stream;
};

LensGcProcess *lens_gc_process_new(LensRuntime runtime, LensText name, LensText sender);
void lens_gc_process_free(LensGcProcess *process);

/* Such as "JVM, G1". Not translated. */
const char *lens_gc_process_describe(const LensGcProcess *process);

/* Whether the collector can hold threads up in ways that this log could not have recorded. */
gboolean lens_gc_process_hides_stalls(const LensGcProcess *process);

/* From when the log tells what happened: 0, unless its start is cut off. */
gint64 lens_gc_process_get_logged_from(const LensGcProcess *process);

LensGcLog *lens_gc_log_new(void);
void lens_gc_log_free(LensGcLog *log);

/* Orders the events and lists the streams. Call it again after any change. */
void lens_gc_log_finish(LensGcLog *log);

static inline const LensGcStream *lens_gc_log_get_stream(const LensGcLog *log, guint index) {
    return &g_array_index(log->streams, LensGcStream, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensGcLog, lens_gc_log_free)
