/* What a model's entries say once the user has told what the model measures: the file does not. */
#pragma once

#include "model/perfmodel.h"

typedef enum {
    LENS_MEASURE_TIME,       /* ms */
    LENS_MEASURE_ENERGY,     /* J */
    LENS_MEASURE_SPEED,      /* GFlop/s, from a time model */
    LENS_MEASURE_EFFICIENCY, /* GFlop/s/W, from an energy model */
    LENS_MEASURE_POWER,      /* W, from a time model and an energy model */
} LensMeasure;

typedef struct {
    double value, deviation; /* NaN if unknown */
} LensMeasured;

/* From the file's unit to the measure's, or NaN for a measure that is not a mere change of unit
 * and so has no regression. */
double lens_measure_get_scale(LensMeasure measure);

/* For power, `energy` is the same architecture in the energy model; it may be NULL. */
LensMeasured lens_measure_entry(LensMeasure measure, const LensModelEntry *entry,
                                const LensModelArch *energy);

/* The architectures of `model` by what identifies them in any model of the same machine. */
GHashTable *lens_model_archs_index_new(const LensPerfModel *model);
const LensModelArch *lens_model_archs_index_find(GHashTable *index, const LensPerfModel *other,
                                                 const LensModelArch *arch);

/* Pools the entries that have the size of entry `*index` into one, as if all their samples had
 * shared a footprint, and moves `*index` past them. */
LensMeasured lens_measure_pool(LensMeasure measure, const LensModelArch *arch,
                               const LensModelArch *energy, guint *index);
