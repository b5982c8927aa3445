/* The types of task in a run, its kinds of worker, and how long each type takes on each kind. */
#pragma once

#include "base/common.h"

/* StarPU has nine kinds. Those of a trace with more than this are merged into the last. */
#define LENS_MAX_KINDS 16

/* Tasks of one name and size. */
typedef struct {
    const char *name;
    gint64 size_bytes;
    double count; /* of tasks */
} LensTaskType;

/* Its strings belong to the traces. */
typedef struct {
    guint n_kinds;
    const char *kinds[LENS_MAX_KINDS];
    guint32 n_workers[LENS_MAX_KINDS];
    GArray *types;   /* LensTaskType */
    double *mean_ms; /* by type, then kind; NaN where a type was never seen on a kind */
} LensWorkload;

void lens_workload_free(LensWorkload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensWorkload, lens_workload_free)

static inline const LensTaskType *lens_workload_type(const LensWorkload *workload, guint32 type) {
    return &g_array_index(workload->types, LensTaskType, type);
}

/* The index of a type on a kind in `mean_ms`, and in any array laid out like it. */
static inline gsize lens_workload_cell(const LensWorkload *workload, guint32 type, guint kind) {
    return (gsize)type * workload->n_kinds + kind;
}

/* Infinite unless the type was seen on this kind and there is such a worker. */
static inline double lens_workload_cost_ms(const LensWorkload *workload, guint32 type, guint kind) {
    double mean = workload->mean_ms[lens_workload_cell(workload, type, kind)];
    return workload->n_workers[kind] && !isnan(mean) ? mean : INFINITY;
}

/* The kind on which a type costs least, each cost multiplied by its kind's price if any is given.
 */
guint lens_workload_best_kind(const LensWorkload *workload, guint32 type, const double *prices);

/* The index of a kind, which is added if it is new. Only before `mean_ms` is laid out. */
guint lens_workload_add_kind(LensWorkload *workload, const char *name);

typedef enum {
    LENS_BORROW_UNSEEN_SPEEDS,
    LENS_BORROW_SPEEDS,
    LENS_BORROW_SPEEDS_AND_WORKERS,
} LensBorrow;

/* The tasks of `own` with what `other`, if any, knows. Types and kinds keep their indices. */
LensWorkload *lens_workload_borrow(const LensWorkload *own, const LensWorkload *other,
                                   LensBorrow what);
