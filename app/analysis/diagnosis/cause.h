/* The reasons for which a run takes longer than its tasks need, in the order they are taken away.
 */
#pragma once

typedef enum {
    LENS_CAUSE_NONE,
    LENS_CAUSE_SLOW_WORKERS,
    LENS_CAUSE_OUTLIERS,
    LENS_CAUSE_FETCHES,
    LENS_CAUSE_MESSAGES,
    LENS_CAUSE_STALLS,
    LENS_CAUSE_OVERHEAD,
    LENS_CAUSE_UNEXPLAINED, /* idle time, in a trace that does not say what was ready */
    LENS_CAUSE_BACKLOG,     /* behind some workers, while others of their kind and rank idled */
    LENS_CAUSE_RANKS,       /* the same between ranks */
    LENS_CAUSE_KINDS,       /* the same between kinds of worker */
    LENS_CAUSE_PLACEMENT,   /* on a kind that is bad at the task */
    LENS_CAUSE_PACE,        /* the application's own time between submissions */
    LENS_CAUSE_PAUSES,      /* its waiting for some tasks before it submits others */
    LENS_CAUSE_DEPENDENCIES,
    LENS_CAUSE_GRAIN, /* the tasks do not divide evenly among the workers */
    LENS_N_CAUSES,
} LensCause;
