/* What the files of the tasks.rec format share. */
#pragma once

#include "io/format.h"

/* All that the records tell of a worker. */
typedef struct {
    gint32 rank, id, node;
} LensRecWorker;

/* Gives a trace that has only tasks its containers and lanes, and finishes it. The tasks' workers
 * are indices into `workers`. Returns how many tasks ran. */
guint lens_tasks_rec_lay_out(LensTrace *trace, const GArray *workers);

/* Completes each Paje trace with the tasks.rec of its folder. */
void lens_tasks_rec_join(const GPtrArray *runs);
