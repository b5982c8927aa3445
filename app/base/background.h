/* One piece of work at a time, on a thread of its own, while the caller gets on with the next. */
#pragma once

#include <pthread.h>

#include "base/common.h"

/* Embed this, zeroed, as the first member of a struct that holds the work's data. */
typedef struct LensBackground LensBackground;
struct LensBackground {
    void (*run)(LensBackground *background);
    gboolean threaded; /* otherwise the caller does the work, as it starts it */

    pthread_t thread; /* private, like all below; not GLib's, whose locks ThreadSanitizer misses */
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    gboolean has_thread, busy, stopping;
};

/* Calls `run` once. Its data is the thread's until the wait, which must come before a new start. */
void lens_background_start(LensBackground *background);
void lens_background_wait(LensBackground *background);

/* Waits, then ends the thread. */
void lens_background_clear(LensBackground *background);
