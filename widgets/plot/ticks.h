/* Where an axis has ticks, and how its values are written. */
#pragma once

#include "widgets/plot/layer.h"

enum {
    LENS_MAX_TICKS = 128
};

typedef struct {
    double value;
    char label[LENS_NUMBER_SIZE]; /* empty for a minor tick */
} LensTick;

typedef struct {
    LensTick ticks[LENS_MAX_TICKS]; /* increasing, and all in the visible range */
    guint count;
    char suffix[LENS_NUMBER_SIZE + 8]; /* ends the axis's label: what the ticks leave out */
} LensTickSet;

/* With no more than about `most` labels. */
void lens_ticks_choose(LensTickSet *set, const LensMapping *mapping, guint most);

/* A value with its unit, as exact as the visible range calls for. */
char *lens_mapping_describe(const LensMapping *mapping, double value);
