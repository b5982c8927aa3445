/* One raw file, decoded: what one StarPU process did, on its own clock. */
#pragma once

#include "io/fxt/version.h"

/* One end of an MPI message. */
typedef struct {
    LensTime time;
    gint64 tag, bytes;
    gint32 source, destination;
    guint32 task; /* that it follows or releases, or LENS_NONE */
} LensFxtMessageEnd;

typedef struct {
    LensInput *input;
    LensStarpuVersion version;
    LensTrace *trace; /* not finished; time 0 is the file's first record */
    LensTime end;

    gint32 rank, world_size; /* 0 and 0 without MPI */
    gint64 run_key;          /* the same in all files of a run, if there is a barrier */
    guint n_barriers;
    LensTime barriers[2];
    guint32 mpi_thread;       /* container, or LENS_NONE */
    GArray *sends, *receives; /* LensFxtMessageEnd */
} LensFxtProcess;

/* Container 1 of every trace here: the parent of each rank's program. */
#define LENS_FXT_ROOT 1

/* An empty trace of StarPU's, with that container. */
LensTrace *lens_fxt_trace_new(void);

/* With `threaded`, other cores read ahead and fill the lanes. */
LensFxtProcess *lens_fxt_process_read(LensInput *input, gboolean threaded, GError **error);
void lens_fxt_process_free(LensFxtProcess *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensFxtProcess, lens_fxt_process_free)

/* The finished trace of one run, with the clocks aligned. `processes` are in the order of their
 * ranks and give up their traces. */
LensTrace *lens_fxt_merge(LensFxtProcess *const *processes, guint n_processes);

/* Adds the links and dependencies of the messages, once each process's times, tasks and
 * `mpi_thread` are those of `trace`. */
void lens_fxt_add_messages(LensTrace *trace, LensFxtProcess *const *processes, guint n_processes);
