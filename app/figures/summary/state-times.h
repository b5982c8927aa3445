/* States by name, so that those of several traces can be set side by side. */
#pragma once

#include "model/trace.h"

typedef struct {
    const char *name; /* belongs to a trace */
    LensStateClass class;
    double time_ms[2]; /* on either side */
    guint32 index;     /* in `states` */
} LensNamedState;

typedef struct {
    GPtrArray *states; /* LensNamedState */
    GHashTable *by_name;
} LensStateTimes;

LensStateTimes *lens_state_times_new(void);
void lens_state_times_free(LensStateTimes *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensStateTimes, lens_state_times_free)

/* Adds `weight` times the time for which each state was the innermost on `lanes`. */
void lens_state_times_add(LensStateTimes *times, guint side, double weight, const LensTrace *trace,
                          const GArray *lanes, LensTimeRange range);

/* Tasks first, and otherwise the longest first. */
void lens_state_times_sort(LensStateTimes *times);

static inline const LensNamedState *lens_state_times_get(const LensStateTimes *times, guint index) {
    return g_ptr_array_index(times->states, index);
}

/* For each state of a trace, its index here; those from `n_named` up to `n_shown` all get
 * `n_named`, and the rest LENS_NONE. */
guint32 *lens_state_times_parts_new(const LensStateTimes *times, const LensTrace *trace,
                                    guint32 n_named, guint32 n_shown);
