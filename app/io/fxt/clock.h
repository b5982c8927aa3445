/* From one rank's clock to its run's, on which all ranks leave a barrier at the same time. */
#pragma once

#include "io/fxt/process.h"

/* The offset is constant outside the two barriers and linear between them. */
typedef struct {
    LensTime barriers[2], offsets[2];
    double drift; /* of the offset, for each nanosecond between them */
} LensFxtClock;

/* One for each process, to free with g_free. With several, each has passed a barrier. */
LensFxtClock *lens_fxt_clocks_new(LensFxtProcess *const *processes, guint n_processes);

/* Keeps the order of times, and LENS_NO_TIME. */
static inline void lens_fxt_clock_apply(const LensFxtClock *clock, LensTime *time) {
    if (*time <= clock->barriers[0])
        *time += *time == LENS_NO_TIME ? 0 : clock->offsets[0];
    else if (*time >= clock->barriers[1])
        *time += clock->offsets[1];
    else {
        double drift = (double)(*time - clock->barriers[0]) * clock->drift;
        *time += clock->offsets[0] + (LensTime)(drift + copysign(0.5, drift));
    }
}
