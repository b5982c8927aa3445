#include "io/fxt/clock.h"

/* 52 days. Past that, rounding the drift could put two times out of order. */
#define EXACT_NS ((LensTime)1 << 52)

LensFxtClock *lens_fxt_clocks_new(LensFxtProcess *const *processes, guint n_processes) {
    /* The rank that took longest to reach a barrier keeps its time, so no time turns negative. */
    LensTime shared[2] = {0, 0};
    gboolean has_second = TRUE;
    for (guint i = 0; i < n_processes; i++) {
        const LensFxtProcess *process = processes[i];
        has_second &= process->n_barriers == 2 && process->barriers[1] > process->barriers[0] &&
                      process->barriers[1] < EXACT_NS;
        shared[0] = MAX(shared[0], process->barriers[0]);
        shared[1] = MAX(shared[1], process->barriers[1]);
    }

    LensFxtClock *clocks = g_new0(LensFxtClock, n_processes);
    for (guint i = 0; i < n_processes; i++) {
        LensFxtClock *clock = &clocks[i];
        for (guint k = 0; k < 2; k++) {
            guint used = has_second ? k : 0;
            clock->barriers[k] = processes[i]->barriers[used];
            clock->offsets[k] = shared[used] - clock->barriers[k];
        }
        if (has_second)
            clock->drift = (double)(clock->offsets[1] - clock->offsets[0]) /
                           (double)(clock->barriers[1] - clock->barriers[0]);
    }
    return clocks;
}
