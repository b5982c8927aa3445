/* What the readers of each runtime's lines share. Any of them may follow a prefix, and may lie
 * between lines of any other kind. */
#pragma once

#include "io/gc/scan.h"

/* When a line was written. */
typedef struct {
    LensGcClock clock; /* LENS_GC_CLOCK_FIRST_LINE for a stamp that does not count from the start */
    gint64 us;
    LensText date; /* the runtime's own; may be empty */
} LensGcStamp;

/* A JVM's unified log spreads one collection over several lines. */
typedef struct {
    gboolean named_collector;
    gboolean counts_from_boot; /* its stamps in nanoseconds are not an uptime */
    gint64 last_young_id;
    gint64 generations_id; /* the collection that the next four describe */
    LensHeapChange young, old;
    gboolean in_regions;
    float region_mib, capacity_mib;
    guint32 minor_cause, major_cause, operation;
} LensUnifiedState;

/* A report of pacing, which has a line for each thread. */
typedef struct {
    gboolean is_open;
    gint64 paced_us, period_us; /* of its latest line */
    gint64 most_paced_us;       /* of any thread */
} LensPacingState;

/* A process while it is being read. */
typedef struct LensGcTrack LensGcTrack;
struct LensGcTrack {
    LensGcProcess *process;
    LensGcTrack *earlier; /* the one before it with the same name and sender */
    guint32 key;
    LensUnifiedState unified;
    LensPacingState pacing;
};

/* A record of Java 8 or earlier, which may span lines. */
#define LENS_LEGACY_DEPTH 8
typedef struct {
    LensGcTrack *track; /* of the latest record; NULL before the first */
    gint64 line;
    guint depth;                              /* of brackets; 0 when no record is open */
    LensHeapChange *parts[LENS_LEGACY_DEPTH]; /* what a size at each depth describes, or NULL */
    LensPause pause;
    const char *kind;
    LensHeapSample heap;
    gboolean rotated; /* the header that follows is a new file's, not a new process's */
} LensLegacyState;

typedef struct {
    guint32 kind, cause;
    gboolean is_young, is_mixed;
    LensCollector collector;
} LensPauseLabel;

typedef struct {
    LensGcLog *log;
    LensProblems *problems;
    gint64 line_number;

    LensNames *keys;
    GString *key;
    GPtrArray *newest; /* LensGcTrack for each key, or NULL */
    GPtrArray *tracks; /* owns them */

    LensNames *descriptions; /* of a JVM's pauses, each parsed once */
    GArray *labels;          /* LensPauseLabel for each */
    LensGcTrack *latest_jvm;
    LensLegacyState legacy;
    gboolean v8_repeats;   /* V8 is out of memory, and prints its last collections again */
    gboolean dart_started; /* the VM's own lines are there, even if no collection is */
    guint dart_values;     /* in a row after its duration, by the latest header; or 0 */
} LensGcReader;

typedef enum {
    LENS_LINE_FOREIGN, /* of no concern to this runtime's reader */
    LENS_LINE_KNOWN,   /* the runtime's, though it may be cut short */
    LENS_LINE_WHOLE,   /* a record, up to its last character */
} LensLineKind;

LensLineKind lens_gc_read_unified(LensGcReader *reader, LensText text);
LensLineKind lens_gc_read_legacy(LensGcReader *reader, LensText line);
LensLineKind lens_gc_read_dart(LensGcReader *reader, LensText line);
LensLineKind lens_gc_read_v8(LensGcReader *reader, LensText line);
LensLineKind lens_gc_read_go(LensGcReader *reader, LensText line);

/* Warns of a record that is still open. */
void lens_gc_abandon_legacy(LensGcReader *reader);

void lens_gc_reader_init(LensGcReader *reader, LensProblems *problems);
void lens_gc_reader_clear(LensGcReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensGcReader, lens_gc_reader_clear)

/* Who wrote a line, by what precedes the runtime's text: a journal's process id or a container's
 * name. Empty if it does not say. */
LensText lens_gc_find_sender(LensText prefix);

/* The newest track with this name and sender: NULL if there is none, or a new one. */
LensGcTrack *lens_gc_reader_find(LensGcReader *reader, LensRuntime runtime, LensText name,
                                 LensText sender);
LensGcTrack *lens_gc_reader_get(LensGcReader *reader, LensRuntime runtime, LensText name,
                                LensText sender);

/* Starts another process in the place of `track`'s. */
LensGcTrack *lens_gc_reader_restart(LensGcReader *reader, const LensGcTrack *track);

/* Whether a stamp is too far back to be of the same process. Threads log a little out of order. */
gboolean lens_gc_track_is_reset(const LensGcTrack *track, const LensGcStamp *stamp);

/* Notes a line's stamp, and returns it on the process's clock. A date at the start of `prefix`
 * stands in for one of the runtime's own. */
gint64 lens_gc_reader_stamp(LensGcReader *reader, LensGcTrack *track, const LensGcStamp *stamp,
                            LensText prefix);

/* Notes the collection counter, which is `first` in a process's first collection. */
void lens_gc_track_count(LensGcTrack *track, gint64 count, gint64 first);

/* Makes a stamp of its date, for a line that has no uptime. */
gboolean lens_gc_stamp_from_date(LensGcStamp *stamp);

static inline guint32 lens_gc_reader_name(LensGcReader *reader, LensText text) {
    return lens_names_intern(reader->log->names, text);
}

/* Warns of a line that opens like a pause but cannot be read. */
LensLineKind lens_gc_reader_skip_damaged(LensGcReader *reader);

/* At the end: a first line that has lost its stamp to a cut is not a process without stamps. */
void lens_gc_reader_drop_stub(LensGcReader *reader);

/* Reads the duration of a JVM's "Total time for which application threads were stopped". */
#define LENS_JVM_STOPPED "Total time for which application threads were stopped: "
gboolean lens_gc_scan_stopped(LensText message, gint64 *duration_us);
