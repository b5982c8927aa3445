#include "widgets/overview-strip.h"

#define GRIP_PX 5
#define DRAG_THRESHOLD_PX 3
#define WHEEL_PAN 0.1

typedef enum {
    GRAB_NONE,
    GRAB_OUTSIDE,
    GRAB_EDGE,
    GRAB_WINDOW,
} Grab;

struct _LensOverviewStrip {
    LensCanvas parent;
    LensSpan shown;

    Grab grab;
    gboolean has_moved;
    double press_x;
    double anchor_x; /* the end that stays put while the other is dragged */
    LensSpan grabbed;
};

G_DEFINE_TYPE(LensOverviewStrip, lens_overview_strip, LENS_TYPE_CANVAS)

static const LensMapping *get_axis(LensOverviewStrip *self) {
    const LensLayout *layout = lens_canvas_get_layout(LENS_CANVAS(self));
    return layout && lens_layout_count_frames(layout) > 0 ? &lens_layout_get_frame(layout, 0)->x
                                                          : NULL;
}

/* The axis with only `span` visible, at the place that it has in the strip. */
static LensMapping narrow(const LensMapping *axis, LensSpan span) {
    LensMapping window = *axis;
    window.visible.from = CLAMP(span.from, axis->visible.from, axis->visible.to);
    window.visible.to = CLAMP(span.to, axis->visible.from, axis->visible.to);
    window.start = lens_mapping_to_position(axis, window.visible.from);
    window.end = lens_mapping_to_position(axis, window.visible.to);
    return window;
}

static gboolean is_whole(const LensMapping *axis, const LensMapping *window) {
    return window->end - window->start > 0.98 * (axis->end - axis->start);
}

static void ask(LensOverviewStrip *self, LensSpan span) {
    g_autoptr(LensJump) jump = lens_jump_set_span(lens_jump_new(NULL), "range", span);
    if (span.to > span.from)
        lens_canvas_emit_zoomed(LENS_CANVAS(self), jump, TRUE);
}

void lens_overview_strip_set_shown(LensOverviewStrip *self, LensSpan shown) {
    self->shown = shown;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_over(LensCanvas *canvas, cairo_t *cr) {
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(canvas);
    const LensMapping *axis = get_axis(self);
    if (!axis)
        return;
    const LensTheme *theme = lens_canvas_get_theme(canvas);
    LensMapping window = narrow(axis, self->shown);
    double height = gtk_widget_get_allocated_height(GTK_WIDGET(self));
    double left = round(window.start), right = MAX(round(window.end), left + 2);
    lens_cairo_set_rgba(cr, lens_rgb_mix(theme->paper, theme->ink, 0.1), 0.7);
    cairo_rectangle(cr, axis->start, 0, left - axis->start, height);
    cairo_rectangle(cr, right, 0, axis->end - right, height);
    cairo_fill(cr);

    lens_cairo_set_rgb(cr, theme->accent);
    cairo_set_line_width(cr, 1);
    cairo_rectangle(cr, left + 0.5, 0.5, right - left - 1, height - 1);
    cairo_stroke(cr);
    cairo_rectangle(cr, left - 1, height / 4, 4, height / 2);
    cairo_rectangle(cr, right - 3, height / 4, 4, height / 2);
    cairo_fill(cr);
}

static Grab find_grab(const LensMapping *axis, const LensMapping *window, double x) {
    gboolean has_grips = window->end - window->start > 3 * GRIP_PX;
    if (has_grips && (fabs(x - window->start) <= GRIP_PX || fabs(x - window->end) <= GRIP_PX))
        return GRAB_EDGE;
    gboolean is_inside = x >= window->start - GRIP_PX && x <= window->end + GRIP_PX;
    return is_inside && !is_whole(axis, window) ? GRAB_WINDOW : GRAB_OUTSIDE;
}

static gboolean button_press(GtkWidget *widget, GdkEventButton *event) {
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(widget);
    const LensMapping *axis = get_axis(self);
    if (!axis || event->button != GDK_BUTTON_PRIMARY)
        return GDK_EVENT_PROPAGATE;
    if (event->type != GDK_BUTTON_PRESS) {
        self->grab = GRAB_NONE;
        lens_canvas_emit_show_all(LENS_CANVAS(self));
        return GDK_EVENT_STOP;
    }
    LensMapping window = narrow(axis, self->shown);
    gtk_widget_grab_focus(widget);
    self->grab = find_grab(axis, &window, event->x);
    self->grabbed = self->shown;
    self->has_moved = FALSE;
    self->press_x = self->anchor_x = event->x;
    if (self->grab == GRAB_EDGE)
        self->anchor_x = event->x < (window.start + window.end) / 2 ? window.end : window.start;
    return GDK_EVENT_STOP;
}

static gboolean motion(GtkWidget *widget, GdkEventMotion *event) {
    static const char *const cursors[] = {
        [GRAB_OUTSIDE] = "crosshair", [GRAB_EDGE] = "col-resize", [GRAB_WINDOW] = "grab"};
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(widget);
    const LensMapping *axis = get_axis(self);
    if (!axis)
        return GDK_EVENT_PROPAGATE;
    LensMapping window = narrow(axis, self->grab == GRAB_NONE ? self->shown : self->grabbed);
    self->has_moved |= fabs(event->x - self->press_x) >= DRAG_THRESHOLD_PX;
    if (self->grab == GRAB_NONE)
        lens_canvas_set_cursor(LENS_CANVAS(self), cursors[find_grab(axis, &window, event->x)]);
    else if (self->has_moved && self->grab == GRAB_WINDOW)
        ask(self, lens_zoom_pan(&window, self->press_x - event->x));
    else if (self->has_moved)
        ask(self, lens_zoom_between(axis, self->anchor_x, event->x));
    return GDK_EVENT_STOP;
}

/* A click beside the window brings it there. */
static gboolean button_release(GtkWidget *widget, GdkEventButton *event) {
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(widget);
    const LensMapping *axis = get_axis(self);
    if (axis && self->grab == GRAB_OUTSIDE && !self->has_moved) {
        LensMapping window = narrow(axis, self->shown);
        if (!is_whole(axis, &window))
            ask(self, lens_zoom_pan(&window, (window.start + window.end) / 2 - event->x));
    }
    self->grab = GRAB_NONE;
    return GDK_EVENT_STOP;
}

static gboolean scroll(GtkWidget *widget, GdkEventScroll *event) {
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(widget);
    const LensMapping *axis = get_axis(self);
    if (!axis)
        return GDK_EVENT_PROPAGATE;
    LensMapping window = narrow(axis, self->shown);
    double across, turns;
    lens_scroll_get_turns(event, &across, &turns);
    if ((event->state & GDK_SHIFT_MASK) || fabs(across) > fabs(turns))
        ask(self,
            lens_zoom_pan(&window, -(across + turns) * WHEEL_PAN * (window.end - window.start)));
    else if (turns != 0)
        ask(self, lens_zoom_about(&window, CLAMP(event->x, window.start, window.end),
                                  lens_zoom_wheel_factor(turns)));
    return GDK_EVENT_STOP;
}

static void step(LensCanvas *canvas, LensStep which) {
    LensOverviewStrip *self = LENS_OVERVIEW_STRIP(canvas);
    const LensMapping *axis = get_axis(self);
    if (!axis)
        return;
    LensMapping window = narrow(axis, self->shown);
    ask(self, lens_zoom_step(&window, which));
}

static void lens_overview_strip_class_init(LensOverviewStripClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->button_press_event = button_press;
    widget_class->button_release_event = button_release;
    widget_class->motion_notify_event = motion;
    widget_class->scroll_event = scroll;
    LENS_CANVAS_CLASS(class)->draw_over = draw_over;
    LENS_CANVAS_CLASS(class)->step = step;
}

static void lens_overview_strip_init(LensOverviewStrip *self) {
    self->shown = LENS_SPAN_ALL;
}
