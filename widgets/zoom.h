/* Where a gesture takes an axis. Results stay inside its extent, stop short of the precision of a
 * double, and have no more digits than a screen can tell apart. */
#pragma once

#include "widgets/plot/layer.h"

typedef enum {
    LENS_STEP_IN,
    LENS_STEP_OUT,
    LENS_STEP_LEFT,
    LENS_STEP_RIGHT,
} LensStep;

/* What lies between two positions, given in either order. */
LensSpan lens_zoom_between(const LensMapping *mapping, double a, double b);

/* Keeps the value at `position` in place. A `factor` below 1 zooms in. */
LensSpan lens_zoom_about(const LensMapping *mapping, double position, double factor);

/* Moves the picture by `distance`, as a hand would. */
LensSpan lens_zoom_pan(const LensMapping *mapping, double distance);

/* One press of a key. */
LensSpan lens_zoom_step(const LensMapping *mapping, LensStep step);

/* The factor for turns of the wheel, which are positive towards the user. */
double lens_zoom_wheel_factor(double turns);

/* A number for people, with the digits that matter within a range `width` wide. */
char *lens_zoom_value_dup(double value, double width);
