#include "widgets/gesture.h"

#define BOX_THRESHOLD_PX 24 /* a hand that drags sideways wanders by less */

const LensFrame *lens_gesture_get_frame(const LensLayout *layout, guint index) {
    return layout && index < lens_layout_count_frames(layout) ? lens_layout_get_frame(layout, index)
                                                              : NULL;
}

guint lens_gesture_find_frame(const LensLayout *layout, double y) {
    const LensFrame *frame;
    for (guint i = 0; (frame = lens_gesture_get_frame(layout, i)); i++)
        if (y >= frame->area.y - LENS_DRAG_THRESHOLD_PX &&
            y <= frame->area.y + frame->area.height + LENS_DRAG_THRESHOLD_PX)
            return i;
    return LENS_NONE;
}

/* Ticks and labels are below their frame, so the nearest frame above wins over any below. */
guint lens_gesture_find_frame_nearby(const LensLayout *layout, double y) {
    guint found = LENS_NONE;
    const LensFrame *frame;
    for (guint i = 0; (frame = lens_gesture_get_frame(layout, i)); i++)
        if (i == 0 || frame->area.y <= y)
            found = i;
    return found;
}

const LensMapping *lens_gesture_find_axis(const LensLayout *layout, const char *range_name) {
    const LensFrame *frame;
    for (guint i = 0; (frame = lens_gesture_get_frame(layout, i)); i++) {
        if (g_strcmp0(frame->x.spec->range_name, range_name) == 0)
            return &frame->x;
        if (g_strcmp0(frame->y.spec->range_name, range_name) == 0)
            return &frame->y;
    }
    return NULL;
}

static gboolean zooms_y(const LensFrame *frame) {
    return frame->y.spec->range_name && !lens_frame_has_rows(frame) &&
           (frame->x.spec->scale == LENS_SCALE_LOG || !frame->x.spec->range_name);
}

static void add_range(LensJump *jump, const LensMapping *mapping, LensSpan span) {
    gboolean moves = span.from != mapping->visible.from || span.to != mapping->visible.to;
    if (mapping->spec->range_name && moves)
        lens_jump_set_span(jump, mapping->spec->range_name, span);
}

LensJump *lens_gesture_pan_new(const LensFrame *frame, double dx, double dy) {
    LensJump *jump = lens_jump_new(NULL);
    if (dx != 0)
        add_range(jump, &frame->x, lens_zoom_pan(&frame->x, dx));
    if (dy != 0 && zooms_y(frame))
        add_range(jump, &frame->y, lens_zoom_pan(&frame->y, dy));
    return jump;
}

LensJump *lens_gesture_wheel_new(const LensFrame *frame, double x, double y, double turns) {
    LensJump *jump = lens_jump_new(NULL);
    double factor = lens_zoom_wheel_factor(turns);
    add_range(jump, &frame->x, lens_zoom_about(&frame->x, x, factor));
    /* Zooming out always undoes a box, but zooming in leaves a linear y axis whole. */
    if (zooms_y(frame) && (turns > 0 || frame->y.spec->scale == LENS_SCALE_LOG))
        add_range(jump, &frame->y, lens_zoom_about(&frame->y, y, factor));
    return jump;
}

LensJump *lens_gesture_step_new(const LensLayout *layout, LensStep step) {
    const LensMapping *axis = lens_gesture_find_axis(layout, "x-range");
    const LensFrame *frame;
    for (guint i = 0; !axis && (frame = lens_gesture_get_frame(layout, i)); i++)
        axis = frame->x.spec->range_name ? &frame->x : NULL;
    LensJump *jump = lens_jump_new(NULL);
    if (axis)
        add_range(jump, axis, lens_zoom_step(axis, step));
    for (guint i = 0; step == LENS_STEP_OUT && (frame = lens_gesture_get_frame(layout, i)); i++)
        if (&frame->x == axis && zooms_y(frame))
            add_range(jump, &frame->y, lens_zoom_step(&frame->y, step));
    return jump;
}

/* Drags */

static gboolean drags_x(const LensDrag *drag, const LensFrame *frame) {
    return frame->x.spec->range_name && fabs(drag->x - drag->start_x) >= LENS_DRAG_THRESHOLD_PX;
}

static gboolean drags_y(const LensDrag *drag, const LensFrame *frame) {
    return !drag->selects && !drag->is_x_only && zooms_y(frame) &&
           (fabs(drag->y - drag->start_y) >= BOX_THRESHOLD_PX || !frame->x.spec->range_name);
}

gboolean lens_drag_has_effect(const LensDrag *drag, const LensFrame *frame) {
    return frame->x.spec->range_name || (zooms_y(frame) && !drag->is_x_only);
}

LensJump *lens_drag_jump_new(const LensDrag *drag, const LensFrame *frame) {
    LensJump *jump = lens_jump_new(NULL);
    LensSpan across = lens_zoom_between(&frame->x, drag->start_x, drag->x);
    if (drags_x(drag, frame) && drag->selects)
        lens_jump_set_span(jump, "selection", across);
    else if (drags_x(drag, frame))
        add_range(jump, &frame->x, across);
    if (drags_y(drag, frame))
        add_range(jump, &frame->y, lens_zoom_between(&frame->y, drag->start_y, drag->y));
    return jump;
}

char *lens_drag_length_dup(const LensDrag *drag, const LensFrame *frame) {
    if (!drags_x(drag, frame) || frame->x.spec->scale == LENS_SCALE_LOG)
        return NULL;
    LensSpan span = lens_zoom_between(&frame->x, drag->start_x, drag->x);
    double length = span.to - span.from;
    g_autofree char *number = lens_zoom_value_dup(length, 100 * length);
    return g_strjoin(" ", number, frame->x.spec->unit, NULL);
}

static void draw_band(const LensDrag *drag, const LensFrame *frame, gboolean is_box, cairo_t *cr) {
    LensRect area = frame->area, band = area;
    if (drags_x(drag, frame) || !is_box) {
        band.x = CLAMP(drag->start_x, area.x, area.x + area.width);
        band.width = CLAMP(drag->x, area.x, area.x + area.width) - band.x;
    }
    if (is_box) {
        band.y = drag->start_y;
        band.height = CLAMP(drag->y, area.y, area.y + area.height) - band.y;
    }
    LensRgb color = drag->selects ? frame->theme->ink : frame->theme->accent;
    cairo_rectangle(cr, floor(band.x) + 0.5, floor(band.y) + 0.5, round(band.width),
                    round(band.height));
    lens_cairo_set_rgba(cr, color, 0.2);
    cairo_fill_preserve(cr);
    lens_cairo_set_rgb(cr, color);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void lens_drag_draw(const LensDrag *drag, const LensLayout *layout, const LensFrame *dragged,
                    cairo_t *cr) {
    gboolean is_box = drags_y(drag, dragged);
    draw_band(drag, dragged, is_box, cr);
    const LensFrame *frame;
    for (guint i = 0; !is_box && (frame = lens_gesture_get_frame(layout, i)); i++)
        if (frame != dragged && frame->x.axis == dragged->x.axis)
            draw_band(drag, frame, FALSE, cr);
}
