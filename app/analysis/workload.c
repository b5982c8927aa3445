#include "analysis/workload.h"

void lens_workload_free(LensWorkload *workload) {
    g_array_unref(workload->types);
    g_free(workload->mean_ms);
    g_free(workload);
}

guint lens_workload_best_kind(const LensWorkload *workload, guint32 type, const double *prices) {
    guint best = 0;
    double least = INFINITY;
    for (guint kind = 0; kind < workload->n_kinds; kind++) {
        double cost = lens_workload_cost_ms(workload, type, kind) * (prices ? prices[kind] : 1);
        if (cost < least) {
            least = cost;
            best = kind;
        }
    }
    return best;
}

guint lens_workload_add_kind(LensWorkload *workload, const char *name) {
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        if (g_str_equal(workload->kinds[kind], name))
            return kind;
    if (workload->n_kinds < LENS_MAX_KINDS)
        workload->kinds[workload->n_kinds++] = name;
    return workload->n_kinds - 1;
}

static guint hash_type(gconstpointer key) {
    const LensTaskType *type = key;
    return g_str_hash(type->name) * 31 + g_int64_hash(&type->size_bytes);
}

static gboolean equal_types(gconstpointer a, gconstpointer b) {
    const LensTaskType *x = a, *y = b;
    return x->size_bytes == y->size_bytes && g_str_equal(x->name, y->name);
}

/* A type that none of the borrowed workers was seen to run keeps its speed on all of them. */
static void keep_runnable(LensWorkload *blend, const LensWorkload *own, guint32 type) {
    if (isfinite(lens_workload_cost_ms(blend, type, lens_workload_best_kind(blend, type, NULL))))
        return;
    double cost = lens_workload_cost_ms(own, type, lens_workload_best_kind(own, type, NULL));
    for (guint kind = 0; kind < blend->n_kinds; kind++)
        blend->mean_ms[lens_workload_cell(blend, type, kind)] = cost;
}

LensWorkload *lens_workload_borrow(const LensWorkload *own, const LensWorkload *other,
                                   LensBorrow what) {
    LensWorkload *blend = g_memdup2(own, sizeof *own);
    g_array_ref(blend->types);
    if (!other) {
        blend->mean_ms = g_memdup2(own->mean_ms, sizeof(double) * own->types->len * own->n_kinds);
        return blend;
    }
    if (what == LENS_BORROW_SPEEDS_AND_WORKERS)
        memset(blend->n_workers, 0, sizeof blend->n_workers);
    guint kind_of_other[LENS_MAX_KINDS];
    for (guint kind = 0; kind < other->n_kinds; kind++) {
        kind_of_other[kind] = lens_workload_add_kind(blend, other->kinds[kind]);
        if (what == LENS_BORROW_SPEEDS_AND_WORKERS)
            blend->n_workers[kind_of_other[kind]] += other->n_workers[kind];
    }

    g_autoptr(GHashTable) known = g_hash_table_new(hash_type, equal_types);
    for (guint32 type = 0; type < other->types->len; type++)
        g_hash_table_add(known, (gpointer)lens_workload_type(other, type));

    blend->mean_ms = g_new(double, (gsize)blend->types->len * blend->n_kinds);
    for (guint32 type = 0; type < own->types->len; type++) {
        double *means = &blend->mean_ms[lens_workload_cell(blend, type, 0)];
        for (guint kind = 0; kind < blend->n_kinds; kind++)
            means[kind] =
                kind < own->n_kinds ? own->mean_ms[lens_workload_cell(own, type, kind)] : NAN;
        const LensTaskType *match = g_hash_table_lookup(known, lens_workload_type(own, type));
        for (guint kind = 0; match && kind < other->n_kinds; kind++) {
            guint32 their_type = match - lens_workload_type(other, 0);
            double theirs = other->mean_ms[lens_workload_cell(other, their_type, kind)];
            double *mine = &means[kind_of_other[kind]];
            if (!isnan(theirs) && (isnan(*mine) || what != LENS_BORROW_UNSEEN_SPEEDS))
                *mine = theirs;
        }
        keep_runnable(blend, own, type);
    }
    return blend;
}
