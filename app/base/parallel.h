/* A loop over all cores. */
#pragma once

#include "base/common.h"

/* Embed this as the first member of a struct that holds the loop's data. */
typedef struct LensLoop LensLoop;
struct LensLoop {
    void (*run)(LensLoop *loop, guint index);
};

/* The number of cores, or RUNLENS_THREADS if that is set. */
guint lens_thread_count(void);

/* Calls loop->run for every index below `n` and returns when all are done. Indices are handed out
 * in increasing order, and the calling thread takes its share. */
void lens_parallel_for(LensLoop *loop, guint n);
