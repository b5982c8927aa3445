/* What the handlers of the event codes share. Each file of them exports a table of rules. */
#pragma once

#include "io/fxt/lane-writer.h"
#include "io/fxt/process.h"
#include "io/jobs.h"
#include "model/trace-builder.h"

typedef struct LensFxtDecoder LensFxtDecoder;

typedef struct {
    guint16 code;
    guint8 min_params; /* a record with fewer is skipped */
    void (*handle)(LensFxtDecoder *decoder);
    guint8 param;               /* which parameter names the thread, worker or node */
    char state[4];              /* the abbreviation that it sets or pushes */
    LensStarpuVersion versions; /* 0 for all */
    gboolean is_detail;         /* no state depends on it */
} LensFxtRule;

/* Each ends with a zeroed rule. */
extern const LensFxtRule lens_fxt_worker_rules[];
extern const LensFxtRule lens_fxt_state_rules[];
extern const LensFxtRule lens_fxt_task_rules[];
extern const LensFxtRule lens_fxt_data_rules[];
extern const LensFxtRule lens_fxt_marker_rules[];
extern const LensFxtRule lens_fxt_mpi_rules[];

/* A container that has states. */
typedef struct LensFxtTrack LensFxtTrack;
struct LensFxtTrack {
    guint32 container;
    LensRole role;
    guint32 type;    /* the name of its state type */
    guint32 lane;    /* LENS_NONE until its first state */
    guint32 n_open;  /* states */
    gboolean ended;  /* of a thread, and so of its workers */
    gboolean sync;   /* a thread that runs its tasks itself, as a CPU's does */
    gint64 tid;      /* of a thread */
    guint32 running; /* a worker's task, or LENS_NONE */
    guint32 memory;  /* a memory manager's variable */
    LensFxtTrack *thread, *first_worker;
};

struct LensFxtDecoder {
    LensFxtReader reader;
    LensFxtProcess *process;
    LensTrace *trace;
    LensStarpuVersion version;
    GError *error; /* a limit was passed */

    /* The record being handled. */
    LensFxtRecord record;
    const LensFxtRule *rule;
    LensTime now;
    guint64 origin_ns;

    gboolean states_only; /* the load wants no more */
    gboolean wants_marks; /* the events, the counters and the names of links */
    gboolean paused;      /* recording is, so workers get no states */
    guint32 program;
    guint32 ready, submitted; /* variables */
    gint64 n_ready, n_submitted, n_steals;
    gboolean counts_ready, counts_submitted; /* they are wanted, or may stand in for tasks' times */
    LensTimeRange profiling_status;          /* stands in for the marks when there are none */

    LensLaneWriter lanes;
    guint32 n_lanes;
    GPtrArray *tracks;
    LensIdMap threads, users, workers, nodes, contexts; /* to `tracks` */
    LensIdMap devices;                                  /* to their counts of workers */
    LensFxtTrack *mpi_thread;
    LensIdMap abbreviations, states; /* to the trace's states */
    guint32 color_task, color;       /* the latest that a task was given */

    LensJobs jobs;
    LensIdMap tag_tasks, tag_waits; /* to a task; to the latest of `waits` */
    GArray *waits;                  /* LensFxtTagWait */
    LensIdMap transfers;            /* to the trace's links */
};

typedef struct {
    gint64 tag, prerequisite;
    guint32 earlier; /* the previous wait of the same tag, or LENS_NONE */
    gboolean resolved;
} LensFxtTagWait;

static inline gint64 lens_fxt_param(const LensFxtDecoder *decoder, guint index) {
    return lens_fxt_record_param(&decoder->record, index);
}

/* A size or an address, which a 32-bit writer must not have its sign extended in. */
static inline gint64 lens_fxt_unsigned(const LensFxtDecoder *decoder, guint index) {
    return lens_fxt_param(decoder, index) &
           (decoder->reader.word_bytes == 4 ? G_MAXUINT32 : G_MAXINT64);
}

static inline LensText lens_fxt_text(LensFxtDecoder *decoder, guint index) {
    return lens_fxt_reader_text(&decoder->reader, &decoder->record, index);
}

static inline guint32 lens_fxt_name(LensFxtDecoder *decoder, const char *name) {
    return lens_names_intern(decoder->trace->names, lens_text(name));
}

/* NULL if `map` has no such id. */
static inline LensFxtTrack *lens_fxt_find_track(const LensFxtDecoder *decoder, const LensIdMap *map,
                                                gint64 id) {
    guint32 index = lens_id_map_get(map, id);
    return index == LENS_NONE ? NULL : g_ptr_array_index(decoder->tracks, index);
}

#define lens_fxt_warn(decoder, ...) lens_input_warn((decoder)->reader.input, 0, __VA_ARGS__)

/* decoder.c */
void lens_fxt_refuse(LensFxtDecoder *decoder, const char *limit_name, gint64 limit);
/* Whether the load wants what only the timeline and `dump` show. */
gboolean lens_fxt_wants_marks(const LensInput *input);
/* A raw time on the trace's clock. */
LensTime lens_fxt_time(const LensFxtDecoder *decoder, guint64 raw_ns);
/* A name that is only ever printed: `prefix`, then the number. */
guint32 lens_fxt_number_name(LensTrace *trace, const char *prefix, gint64 number);

/* workers.c. The getters create what does not exist yet. */
void lens_fxt_add_program(LensFxtDecoder *decoder);
LensFxtTrack *lens_fxt_get_node(LensFxtDecoder *decoder, gint64 node);
LensFxtTrack *lens_fxt_get_user_thread(LensFxtDecoder *decoder, gint64 tid);
LensFxtTrack *lens_fxt_get_mpi_thread(LensFxtDecoder *decoder);
LensFxtTrack *lens_fxt_get_context(LensFxtDecoder *decoder, LensFxtTrack *worker, guint32 context);
/* NULL, with a warning unless the id is negative, if that worker never started. */
LensFxtTrack *lens_fxt_find_worker(LensFxtDecoder *decoder, gint64 id);
gboolean lens_fxt_was_shut_down(const LensFxtDecoder *decoder);

/* states.c. A NULL track takes no states. */
LensFxtTrack *lens_fxt_track_of_thread(LensFxtTrack *thread);
void lens_fxt_set_state(LensFxtDecoder *decoder, LensFxtTrack *track, const char *abbreviation);
void lens_fxt_set_task_state(LensFxtDecoder *decoder, LensFxtTrack *track, guint32 name,
                             LensStateClass class, gint32 rgb);
void lens_fxt_push_state(LensFxtDecoder *decoder, LensFxtTrack *track, const char *abbreviation);
void lens_fxt_pop_state(LensFxtDecoder *decoder, LensFxtTrack *track);

/* markers.c */
void lens_fxt_add_event(LensFxtDecoder *decoder, guint32 container, const char *type,
                        guint32 value);
#define LENS_FXT_PROGRAM_EVENT "program event type"

/* Each deals with what is left open at the end of the file. */
void lens_fxt_finish_tasks(LensFxtDecoder *decoder);
void lens_fxt_finish_transfers(LensFxtDecoder *decoder);
