/* A StarPU performance model: what one codelet costs on each architecture. Plain data, read-only
 * once built. Values are the file's own: microseconds, or joules in an energy model. */
#pragma once

#include "model/run.h"

/* StarPU trusts a history entry or a regression from this many samples on. */
#define LENS_CALIBRATED_SAMPLES 10

typedef struct {
    gint64 size_bytes;
    gint64 samples; /* with none, the mean says nothing */
    double flops;   /* of one task; 0 if not given, NaN if the tasks disagreed */
    double mean, deviation;
    guint32 footprint;
} LensModelEntry;

typedef struct {
    char kind[16]; /* "cpu", "cuda", ... */
    gint32 id, cores;
} LensModelDevice;

/* The devices that run a task together: nearly always one. */
typedef struct {
    guint first_device, n_devices;
} LensModelCombination;

typedef enum {
    LENS_FIT_NONE,
    LENS_FIT_POWER_LAW,  /* alpha × size^beta, which StarPU calls linear */
    LENS_FIT_NON_LINEAR, /* a × size^b + c */
    LENS_FIT_MULTIPLE,   /* a sum of terms, which is no function of the size */
} LensFitKind;

typedef struct {
    char *name; /* "intercept", "M^2*N", or "c1" if the file gives none */
    double coefficient;
} LensModelTerm;

/* One implementation on one combination. */
typedef struct {
    char *name; /* as StarPU of that time spells it, without "(CombN)"; not always unique */
    guint combination, implementation;
    GArray *entries; /* LensModelEntry, by size and then footprint */
    GArray *terms;   /* LensModelTerm; NULL without a multiple regression */
    double alpha, beta, a, b, c;
    gint64 fit_samples, min_size_bytes, max_size_bytes;
} LensModelArch;

typedef struct {
    char *name;          /* of the file, without folders or a compression suffix */
    char *symbol, *host; /* its likeliest two parts; the host may be "" */
    char *stem;          /* the name up to its first dot: all that is surely no part of a host's */
    LensSource *source;
    int version;          /* of the format: 42 to 45, or 0 for a file that has none */
    GArray *devices;      /* LensModelDevice */
    GArray *combinations; /* LensModelCombination */
    GArray *archs;        /* LensModelArch, in the file's order; only those that hold something */
} LensPerfModel;

LensPerfModel *lens_perfmodel_new(LensSource *source, int version);
void lens_perfmodel_free(LensPerfModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensPerfModel, lens_perfmodel_free)

/* The name of the model that a file holds. */
char *lens_perfmodel_name_dup(const char *path);

/* What follows the stem and its dot, or "". */
static inline const char *lens_perfmodel_get_tail(const LensPerfModel *model) {
    const char *dot = strchr(model->name, '.');
    return dot ? dot + 1 : "";
}

/* An array that owns models. */
GPtrArray *lens_perfmodels_new(void);

/* Appends an implementation on the last combination. The pointer lasts until the next one. */
LensModelArch *lens_perfmodel_add_arch(LensPerfModel *model, guint implementation);

/* Sorts the entries and drops the architectures that hold nothing. */
void lens_perfmodel_finish(LensPerfModel *model);

static inline const LensModelArch *lens_perfmodel_arch(const LensPerfModel *model, guint index) {
    return &g_array_index(model->archs, LensModelArch, index);
}

static inline const LensModelEntry *lens_model_arch_entry(const LensModelArch *arch, guint index) {
    return &g_array_index(arch->entries, LensModelEntry, index);
}

static inline gboolean lens_model_entry_is_measured(const LensModelEntry *entry) {
    return entry->samples > 0 && entry->mean > 0 && isfinite(entry->mean);
}

const LensModelDevice *lens_perfmodel_get_devices(const LensPerfModel *model, guint combination,
                                                  guint *n_devices);

/* NULL if the architecture combines several devices. */
const LensModelDevice *lens_perfmodel_get_sole_device(const LensPerfModel *model,
                                                      const LensModelArch *arch);

/* The regression that StarPU would use: LENS_FIT_NONE until one is valid. */
LensFitKind lens_model_arch_get_fit(const LensModelArch *arch);

/* The sizes that its entries and its regression cover; NaN if it has none. */
LensSpan lens_model_arch_get_sizes(const LensModelArch *arch);

/* The regression at any size, or NaN if it is no function of the size. */
double lens_model_arch_evaluate(const LensModelArch *arch, double size_bytes);

/* The measured entry with this size and footprint, else one with this size, else NULL. */
const LensModelEntry *lens_model_arch_find_entry(const LensModelArch *arch, gint64 size_bytes,
                                                 guint32 footprint);

/* What the scheduler expects: the regression within the sizes it was fitted on, else the history.
 * NaN if the model does not know. */
double lens_model_arch_predict(const LensModelArch *arch, gint64 size_bytes, guint32 footprint);
