/* What a gesture means on a laid-out figure: which frame it acts on, and the ranges that it asks
 * for. A layout may be NULL, and a jump that changes nothing has no settings. */
#pragma once

#include "widgets/plot/render.h"
#include "widgets/zoom.h"

/* A pointer that has moved less has clicked. */
#define LENS_DRAG_THRESHOLD_PX 4

/* NULL past the last one. */
const LensFrame *lens_gesture_get_frame(const LensLayout *layout, guint index);

/* The frame at a height, or LENS_NONE; and the one that a height outside them all belongs to. */
guint lens_gesture_find_frame(const LensLayout *layout, double y);
guint lens_gesture_find_frame_nearby(const LensLayout *layout, double y);

/* The axis with this range name, or NULL. */
const LensMapping *lens_gesture_find_axis(const LensLayout *layout, const char *range_name);

static inline gboolean lens_frame_has_rows(const LensFrame *frame) {
    return frame->y.spec->scale == LENS_SCALE_ROWS;
}

LensJump *lens_gesture_pan_new(const LensFrame *frame, double dx, double dy);
LensJump *lens_gesture_wheel_new(const LensFrame *frame, double x, double y, double turns);
LensJump *lens_gesture_step_new(const LensLayout *layout, LensStep step);

/* A drag that marks out a range of x, or a box. */
typedef struct {
    double start_x, start_y, x, y;
    gboolean is_x_only; /* it began above or below its frame */
    gboolean selects;   /* it sets "selection", and does not zoom */
} LensDrag;

gboolean lens_drag_has_effect(const LensDrag *drag, const LensFrame *frame);
LensJump *lens_drag_jump_new(const LensDrag *drag, const LensFrame *frame);

/* The length of its range with the unit, or NULL if that would mean nothing. */
char *lens_drag_length_dup(const LensDrag *drag, const LensFrame *frame);

/* On `dragged`, and on the frames of `layout` that share its x axis. */
void lens_drag_draw(const LensDrag *drag, const LensLayout *layout, const LensFrame *dragged,
                    cairo_t *cr);
