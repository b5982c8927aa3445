/* Seeded figures with one kind of layer each, for the plot engine's tests and timings. */
#pragma once

#include "widgets/plot/marks.h"
#include "widgets/plot/render.h"

typedef enum {
    TEST_SCENE_LINE,
    TEST_SCENE_STEPS,
    TEST_SCENE_SCATTER,
    TEST_SCENE_BAND,
    TEST_SCENE_STACK,
    TEST_SCENE_BOXES,
    TEST_SCENE_RULES,
    TEST_SCENE_ROWS,
    TEST_N_SCENES,
} TestScene;

extern const char *const test_scene_names[TEST_N_SCENES];

/* `x` has n + 1 values and `y` has n; the figure borrows both. */
LensFigure *test_scene_new_from(TestScene scene, const double *x, const double *y, gsize n,
                                LensScale scale);

/* n items on an x axis from 0 to n: a noisy wave with a few spikes. */
LensFigure *test_scene_new(TestScene scene, gsize n);

/* Draws on a new RGB24 surface. Cairo must end with no error. */
cairo_surface_t *test_layout_paint(const LensLayout *layout, int width, int height);
