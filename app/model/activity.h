/* StarPU's activity.data: what each worker did in periods of 75 ms or more, and task counts. */
#pragma once

#include "model/run.h"

/* Totals for the period that ends at `end_ms`. The two times may add up to more than it. */
typedef struct {
    double end_ms, period_ms, executing_ms, sleeping_ms;
} LensActivitySample;

typedef struct {
    gint32 rank, id;
    char *name;      /* such as "CPU 0"; two workers of one GPU share it */
    GArray *samples; /* LensActivitySample, by time; may be empty */
} LensActivityWorker;

/* A count, which holds until the next one of its rank. */
typedef struct {
    double time_ms;
    gint32 rank, tasks;
} LensTaskCount;

struct LensActivity {
    GArray *workers;           /* LensActivityWorker, by rank and id */
    GArray *ready, *submitted; /* LensTaskCount, by rank and time */
    gint32 n_ranks;
    LensSpan profiled_ms; /* the first "on" and the last "off"; NaN where there is none */
    LensSpan sampled_ms;  /* what the samples' periods cover; NaN if there are none */
    LensSpan span_ms;     /* what all lines cover; NaN if none has a time */
};

LensActivity *lens_activity_new(void);
void lens_activity_free(LensActivity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensActivity, lens_activity_free)

/* Puts what a reader has added in order, and works out the spans. */
void lens_activity_finish(LensActivity *activity);

static inline LensActivityWorker *lens_activity_worker(const LensActivity *activity, guint index) {
    return &g_array_index(activity->workers, LensActivityWorker, index);
}
