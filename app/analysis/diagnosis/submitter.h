/* The thread that submits a rank's tasks: when it waited for them, and when it was in the runtime.
 */
#pragma once

#include "model/trace.h"

typedef struct {
    LensTime start, end;
    gint32 rank;
    gboolean for_all; /* every task submitted so far, rather than one */
} LensPause;

typedef struct {
    guint32 lane;                   /* LENS_NONE if the trace does not show the thread */
    gboolean alone;                 /* no other thread of the application does much */
    guint32 first_pause, end_pause; /* in LensSubmitters' pauses */
    LensTime *runtime_before;       /* each of the lane's outermost states; made on first use */
} LensSubmitter;

typedef struct {
    const LensTrace *trace;
    LensSubmitter *of_rank;
    GArray *pauses; /* LensPause, by rank and time; those of one rank do not overlap */
} LensSubmitters;

LensSubmitters *lens_submitters_new(const LensTrace *trace);
void lens_submitters_free(LensSubmitters *submitters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensSubmitters, lens_submitters_free)

/* The first pause of `rank` that ends after `time`, or its end_pause. */
guint32 lens_submitters_find_pause(const LensSubmitters *submitters, gint32 rank, LensTime time);

/* The ticks that the thread had spent in the runtime by `time`. */
LensTime lens_submitters_runtime_until(LensSubmitters *submitters, gint32 rank, LensTime time);
