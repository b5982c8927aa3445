/* The ways in which a model can mislead a scheduler. */
#pragma once

#include "model/perfmodel.h"

/* The most harmful first. */
typedef enum {
    LENS_FAULT_BAD_REGRESSION,   /* amount: the regression over the entry's mean */
    LENS_FAULT_DEVICES_DISAGREE, /* amount: the entry's mean over that on `other` */
    LENS_FAULT_LARGE_DEVIATION,  /* amount: the entry's deviation over its mean */
    LENS_FAULT_NO_REGRESSION,    /* amount: the samples that it has; there is no entry */
    LENS_FAULT_FEW_SAMPLES,      /* amount: the entry's samples */
} LensFaultKind;

typedef struct {
    LensFaultKind kind;
    const LensModelArch *arch, *other;
    const LensModelEntry *entry; /* the worst one */
    guint n_entries;             /* how many have this fault */
    double amount;
} LensModelFault;

/* LensModelFault, at most one for each kind and architecture, ordered by kind. */
GArray *lens_model_faults_new(const LensPerfModel *model);
