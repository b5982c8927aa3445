/* Work that the main loop sends to a thread. It stands in for GTask, whose hand-overs
 * ThreadSanitizer cannot see, and whose pool a few reads that never return would use up. */
#pragma once

#include <stdatomic.h>

#include <glib.h>

/* Embed this as the first member of a struct that holds the work's data. */
typedef struct LensErrand LensErrand;
struct LensErrand {
    void (*run)(LensErrand *errand);    /* on a thread of its own */
    void (*finish)(LensErrand *errand); /* then on the main loop; it frees the struct */
    atomic_bool has_run;
};

/* From any thread. The program does not wait for errands when it ends. */
void lens_errand_start(LensErrand *errand);
