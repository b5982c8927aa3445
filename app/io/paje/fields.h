/* The fields of Paje events that mean something here, by any of their names. */
#pragma once

#include "base/common.h"

typedef enum {
    LENS_FIELD_TIME,
    LENS_FIELD_ALIAS,
    LENS_FIELD_TYPE,
    LENS_FIELD_CONTAINER,
    LENS_FIELD_NAME,
    LENS_FIELD_VALUE,
    LENS_FIELD_KEY,
    LENS_FIELD_ENDPOINT,
    LENS_FIELD_COLOR,
    LENS_FIELD_SIZE, /* from here on, the details of a StarPU task */
    LENS_FIELD_FOOTPRINT,
    LENS_FIELD_JOB,
    LENS_FIELD_PRIORITY,
    LENS_FIELD_GFLOP,
    LENS_FIELD_ITERATION,
    LENS_FIELD_SUBITERATION,
    LENS_N_FIELDS,
} LensField;

/* In any letter case. LENS_N_FIELDS for a field of the producer's own. */
LensField lens_field_find(LensText name);
const char *lens_field_name(LensField field);
