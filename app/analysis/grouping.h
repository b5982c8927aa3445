/* Splitting a table by rank, worker or kind of worker. */
#pragma once

#include "model/trace.h"

/* In the order of the choices of --by. */
typedef enum {
    LENS_BY_NOTHING,
    LENS_BY_RANK,
    LENS_BY_WORKER,
    LENS_BY_KIND,
} LensBy;

typedef struct {
    GPtrArray *labels;     /* the groups' names, in natural order */
    guint32 *of_container; /* each container's group */
} LensGrouping;

/* A container that is not a worker stands for itself by worker, and for its type by kind. */
LensGrouping *lens_grouping_new(const LensTrace *trace, LensBy by);
void lens_grouping_free(LensGrouping *grouping);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensGrouping, lens_grouping_free)
