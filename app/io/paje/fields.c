#include "io/paje/fields.h"

#include "io/csv.h"

/* Today's name, then those of older versions of the format. */
static const char *const names[LENS_N_FIELDS][4] = {
    [LENS_FIELD_TIME] = {"Time"},
    [LENS_FIELD_ALIAS] = {"Alias", "NewType", "NewContainer", "NewValue"},
    [LENS_FIELD_TYPE] = {"Type", "ContainerType", "EntityType", "NewContainerType"},
    [LENS_FIELD_CONTAINER] = {"Container"},
    [LENS_FIELD_NAME] = {"Name", "NewName"},
    [LENS_FIELD_VALUE] = {"Value"},
    [LENS_FIELD_KEY] = {"Key"},
    [LENS_FIELD_ENDPOINT] = {"StartContainer", "EndContainer", "SourceContainer", "DestContainer"},
    [LENS_FIELD_COLOR] = {"Color"},
    [LENS_FIELD_SIZE] = {"Size"},
    [LENS_FIELD_FOOTPRINT] = {"Footprint"},
    [LENS_FIELD_JOB] = {"JobId"},
    [LENS_FIELD_PRIORITY] = {"Priority"},
    [LENS_FIELD_GFLOP] = {"GFlop"},
    [LENS_FIELD_ITERATION] = {"Iteration"},
    [LENS_FIELD_SUBITERATION] = {"Subiteration"},
};

LensField lens_field_find(LensText name) {
    for (LensField field = 0; field < LENS_N_FIELDS; field++)
        for (gsize i = 0; i < G_N_ELEMENTS(names[field]) && names[field][i]; i++)
            if (lens_csv_field_is(name, names[field][i]))
                return field;
    return LENS_N_FIELDS;
}

const char *lens_field_name(LensField field) {
    return names[field][0];
}
