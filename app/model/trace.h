/* An execution trace, whatever file it came from. Plain data, read-only once built.
 *
 * Members documented as names are ids in `names`, where 0 is the empty string. Other guint32
 * members are indices into the trace's arrays, or LENS_NONE. */
#pragma once

#include "base/intervals.h"
#include "base/names.h"

typedef enum {
    LENS_ROLE_OTHER,
    LENS_ROLE_PROGRAM, /* one per MPI rank */
    LENS_ROLE_MEMORY_NODE,
    LENS_ROLE_MEMORY_MANAGER,
    LENS_ROLE_THREAD, /* drives the workers that are its children */
    LENS_ROLE_WORKER,
    LENS_ROLE_USER_THREAD,
    LENS_ROLE_MPI_THREAD,
} LensRole;

typedef struct {
    guint32 name, type; /* names */
    guint32 parent;     /* comes earlier in the array; LENS_NONE for container 0, the root */
    guint32 last_child, previous_sibling;
    LensRole role;
    gint32 rank;    /* 0 without MPI */
    guint32 worker; /* for LENS_ROLE_WORKER */
    LensTime start, end;
} LensContainer;

typedef enum {
    LENS_CLASS_OTHER,   /* its producer is unknown, so its meaning is too */
    LENS_CLASS_TASK,    /* the body of a task, on its worker */
    LENS_CLASS_RUNTIME, /* the runtime's own work */
    LENS_CLASS_DATA,    /* fetching, pushing or copying data */
    LENS_CLASS_IDLE,
    LENS_CLASS_ECHO, /* repeats a task shown elsewhere: Executing, a scheduling context */
} LensStateClass;

/* One value of one state type. The pair is unique in a trace. */
typedef struct {
    guint32 name, type; /* names, the long ones */
    LensStateClass class;
    gint32 rgb; /* 0xRRGGBB as the trace declares it, or -1 */
} LensState;

/* The states of one type on one container. A pushed state is one level deeper than its parent. */
typedef struct {
    guint32 container;
    guint32 type;     /* name */
    guint32 n_levels; /* at least 1, though it may be empty */
    guint32 n_open;   /* while building */
    LensTime latest;  /* of its last change; LENS_NO_TIME if it had none */
    LensIntervals *levels;
} LensLane;

/* Frees the intervals, and leaves one empty level. */
void lens_lane_empty(LensLane *lane);

typedef struct {
    LensTime time;
    guint32 container;
    guint32 type, value; /* names */
} LensEvent;

typedef enum {
    LENS_VARIABLE_OTHER,
    LENS_VARIABLE_READY,     /* tasks in the scheduler */
    LENS_VARIABLE_SUBMITTED, /* tasks submitted and not yet handed to a worker */
    LENS_VARIABLE_MEMORY,    /* MiB in use on a memory node */
} LensVariableRole;

/* A step function: each value holds until the next time, the last until its container ends. */
typedef struct {
    guint32 container;
    guint32 type; /* name */
    LensVariableRole role;
    gsize count, capacity;
    LensTime *times;
    double *values;
    double *float_sums; /* NULL unless the file adds to it: its values as pj_dump's floats add up */
} LensVariable;

typedef enum {
    LENS_LINK_OTHER,
    LENS_LINK_TRANSFER, /* between memory nodes */
    LENS_LINK_MESSAGE,  /* between MPI ranks */
} LensLinkKind;

typedef struct {
    LensTime start, end; /* clocks differ, so it may end before it starts */
    gint64 bytes;        /* or -1 */
    guint32 container, from, to;
    guint32 type, value, key; /* names */
    LensLinkKind kind;
} LensLink;

typedef struct {
    gint32 rank, id;
    guint32 name, kind; /* names, such as "CUDA0_0" and "CUDA" */
    guint32 container;
    guint32 lane;        /* holds its tasks */
    guint32 thread_lane; /* the runtime states of a device's driver; LENS_NONE for a CPU */
} LensWorker;

/* A job. One that never ran, such as a synchronisation, has no worker, start or end. A parallel
 * task has one entry for each of its workers. An unknown time is LENS_NO_TIME. */
typedef struct {
    gint64 job; /* unique within its rank */
    LensTime submit, ready, start, end;
    gint64 size_bytes;          /* or -1 */
    double flops;               /* or 0 */
    guint32 name, symbol, arch; /* names; arch as in "cuda0_impl0 (Comb1)" */
    guint32 worker;
    guint32 footprint;
    gint32 rank, priority;
    gint32 iteration, subiteration; /* or -1 */
} LensTask;

typedef struct {
    guint32 before, after; /* tasks; of different ranks when an MPI message joins them */
} LensDependency;

/* A State row as pj_dump printed it: rounding may leave its duration a digit off end - start. */
typedef struct {
    LensTime start, duration;
    guint32 value; /* a name */
} LensStateRow;

typedef struct {
    LensNames *names;
    gboolean is_starpu;
    gboolean has_dependencies; /* the source records them, even if this run had none */
    gboolean sets_tasks_once;  /* StarPU's Paje file of it has no zero-length copy of each task */
    int digits;                /* a tick is 10^-digits of the file's unit: 6 for StarPU */
    double unit_ms;            /* that unit in milliseconds: 1 for StarPU, 1000 for seconds */
    LensTimeRange span;
    LensTimeRange profiled; /* what the application marked; LENS_NO_TIME for an end it did not */
    gint32 n_ranks;         /* the highest rank + 1 */

    GArray *containers;   /* LensContainer */
    GArray *states;       /* LensState; intervals hold indices into it */
    GArray *lanes;        /* LensLane */
    GArray *events;       /* LensEvent, by time */
    GArray *variables;    /* LensVariable */
    GArray *links;        /* LensLink, by start */
    GArray *workers;      /* LensWorker, by rank and id; empty unless StarPU wrote the trace */
    GArray *tasks;        /* LensTask, in no set order */
    GArray *dependencies; /* LensDependency */
    GArray *state_rows;   /* LensStateRow; NULL unless the trace was read from such rows */
} LensTrace;

void lens_trace_free(LensTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensTrace, lens_trace_free)

static inline const char *lens_trace_name(const LensTrace *trace, guint32 name) {
    return lens_names_get(trace->names, name);
}

#define LENS_TRACE_GETTER(Type, noun, array)                                                       \
    static inline const Type *lens_trace_##noun(const LensTrace *trace, guint32 index) {           \
        return &g_array_index(trace->array, Type, index);                                          \
    }
LENS_TRACE_GETTER(LensContainer, container, containers)
LENS_TRACE_GETTER(LensState, state, states)
LENS_TRACE_GETTER(LensLane, lane, lanes)
LENS_TRACE_GETTER(LensEvent, event, events)
LENS_TRACE_GETTER(LensVariable, variable, variables)
LENS_TRACE_GETTER(LensLink, link, links)
LENS_TRACE_GETTER(LensWorker, worker, workers)
LENS_TRACE_GETTER(LensTask, task, tasks)

/* Between ticks and the trace's own unit, which -r and its axes use. Saturates. */
double lens_trace_to_unit(const LensTrace *trace, LensTime time);
LensTime lens_trace_from_unit(const LensTrace *trace, double value);
double lens_trace_to_ms(const LensTrace *trace, LensTime time);

/* "s", "ms", "µs" or "ns". */
const char *lens_trace_unit_name(const LensTrace *trace);

/* First task start to last task end. FALSE if no task ran. */
gboolean lens_trace_task_span(const LensTrace *trace, LensTimeRange *span);

/* A task's id as people type it: "12", or "3_12" (rank 3) in an MPI run. */
char *lens_trace_job_dup(const LensTrace *trace, const LensTask *task);

/* Whether a state type, given by its name, is one of StarPU's scheduling contexts. */
gboolean lens_trace_is_context(const LensTrace *trace, guint32 type);
