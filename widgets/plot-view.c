#include "widgets/plot-view.h"

#include "widgets/gesture.h"
#include "widgets/hover-card.h"
#include "widgets/sweep.h"

#define CLICK_DELAY_MS 220 /* a click waits to see whether it begins a double click */
#define WHEEL_PAN 0.1
#define WHEEL_ROWS 3

typedef enum {
    HAND_FREE,
    HAND_PRESSED, /* it may yet be a click */
    HAND_DRAGS,
    HAND_PANS,
} Hand;

struct _LensPlotView {
    LensCanvas parent;
    gboolean selectable;
    GtkAdjustment *rows;
    guint rows_idle;
    LensSpan revealed; /* the rows that the last figure asked to have in sight */
    LensHoverCard card;
    LensSweep sweep;

    Hand hand;
    LensDrag drag;
    guint drag_frame; /* or LENS_NONE */

    LensJump *click;
    guint click_timer;
};

G_DEFINE_TYPE(LensPlotView, lens_plot_view, LENS_TYPE_CANVAS)

static guint chosen_signal;

static const LensLayout *get_layout(LensPlotView *self) {
    return lens_canvas_get_layout(LENS_CANVAS(self));
}

static const LensFrame *get_frame(LensPlotView *self, guint index) {
    return lens_gesture_get_frame(get_layout(self), index);
}

/* The frame that gestures act on: over bars, that of the time range which they total. */
static const LensFrame *get_target(LensPlotView *self, guint index) {
    const LensFrame *frame = get_frame(self, index);
    gboolean has_bars = frame && lens_frame_has_rows(frame) &&
                        (!frame->x.spec->range_name || frame->x.spec->from_zero);
    gboolean dark = lens_canvas_get_theme(LENS_CANVAS(self)) == lens_theme_get(TRUE);
    const LensFrame *swept =
        has_bars ? lens_sweep_get_frame(&self->sweep, GTK_WIDGET(self), dark) : NULL;
    return swept ? swept : frame;
}

/* Takes `jump`. */
static void emit_zoomed(LensPlotView *self, LensJump *jump, gboolean gradual) {
    if (jump->settings->len > 0)
        lens_canvas_emit_zoomed(LENS_CANVAS(self), jump, gradual);
    lens_jump_free(jump);
}

void lens_plot_view_set_selectable(LensPlotView *self, gboolean selectable) {
    self->selectable = selectable;
}

void lens_plot_view_set_overview(LensPlotView *self, const LensFigure *overview, LensSpan shown) {
    lens_sweep_reset(&self->sweep);
    self->sweep = (LensSweep){overview, shown};
}

GtkAdjustment *lens_plot_view_get_rows(LensPlotView *self) {
    return self->rows;
}

const LensMapping *lens_plot_view_find_axis(LensPlotView *self, const char *range_name) {
    return lens_gesture_find_axis(get_layout(self), range_name);
}

void lens_plot_view_add_resets(LensPlotView *self, LensJump *jump) {
    const LensFrame *frame;
    for (guint i = 0; (frame = get_frame(self, i)); i++) {
        if (frame->x.spec->range_name)
            lens_jump_set(jump, frame->x.spec->range_name, NULL);
        if (frame->y.spec->range_name)
            lens_jump_set(jump, frame->y.spec->range_name, NULL);
    }
}

/* Rows */

static void scroll_rows(LensPlotView *self, double by) {
    gtk_adjustment_set_value(self->rows, gtk_adjustment_get_value(self->rows) + by);
}

static void on_rows_scrolled(LensPlotView *self) {
    lens_canvas_scroll_to(LENS_CANVAS(self), gtk_adjustment_get_value(self->rows));
}

static void reveal_rows(LensPlotView *self, LensSpan rows) {
    if (rows.from == self->revealed.from && rows.to == self->revealed.to)
        return;
    self->revealed = rows;
    double first = gtk_adjustment_get_value(self->rows),
           shown = gtk_adjustment_get_page_size(self->rows);
    if (rows.to > rows.from && (rows.from < first || rows.from + 1 > first + shown))
        gtk_adjustment_set_value(self->rows, round(rows.from - shown / 2));
}

static gboolean measure_rows(LensPlotView *self) {
    self->rows_idle = 0;
    double count = 0, shown = 0;
    LensSpan reveal = {0, 0};
    const LensFrame *frame;
    for (guint i = 0; (frame = get_frame(self, i)); i++) {
        double all = fabs(frame->y.extent.to - frame->y.extent.from);
        double visible = fabs(frame->y.visible.to - frame->y.visible.from);
        if (lens_frame_has_rows(frame) && all - visible > count - shown + 0.01) {
            count = all;
            shown = visible;
            reveal = frame->y.spec->reveal;
        }
    }
    gtk_adjustment_configure(self->rows, gtk_adjustment_get_value(self->rows), 0, count, 1,
                             MAX(shown - 1, 1), shown);
    reveal_rows(self, reveal);
    return G_SOURCE_REMOVE;
}

static void changed(LensCanvas *canvas) {
    LensPlotView *self = LENS_PLOT_VIEW(canvas);
    lens_sweep_reset(&self->sweep);
    if (self->hand == HAND_FREE)
        lens_hover_card_hide(&self->card, GTK_WIDGET(self));
    if (!self->rows_idle && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->rows_idle = g_idle_add(G_SOURCE_FUNC(measure_rows), self);
}

/* Dragging */

static void draw_over(LensCanvas *canvas, cairo_t *cr) {
    LensPlotView *self = LENS_PLOT_VIEW(canvas);
    const LensFrame *frame = self->hand == HAND_DRAGS ? get_target(self, self->drag_frame) : NULL;
    if (frame && frame != get_frame(self, self->drag_frame))
        lens_sweep_draw(&self->sweep, GTK_WIDGET(self), cr);
    if (frame)
        lens_drag_draw(&self->drag, get_layout(self), frame, cr);
    lens_hover_card_draw(&self->card, lens_canvas_get_theme(canvas), cr);
}

static void show_drag(LensPlotView *self, const LensFrame *frame) {
    g_autofree char *length = lens_drag_length_dup(&self->drag, frame);
    if (length)
        lens_hover_card_show(&self->card, GTK_WIDGET(self), length, (LensRect){0}, self->drag.x,
                             self->drag.y);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void finish_drag(LensPlotView *self, const LensFrame *frame) {
    g_autoptr(LensJump) jump = lens_drag_jump_new(&self->drag, frame);
    if (self->drag.selects)
        g_signal_emit(self, chosen_signal, 0, jump);
    else
        emit_zoomed(self, g_steal_pointer(&jump), FALSE);
}

static void pan(LensPlotView *self, const LensFrame *frame, double dx, double dy) {
    /* Scrolling ends the layout that `frame` is part of. */
    LensJump *jump = lens_gesture_pan_new(frame, dx, dy);
    if (lens_frame_has_rows(frame))
        scroll_rows(self, -dy * gtk_adjustment_get_page_size(self->rows) / frame->area.height);
    emit_zoomed(self, jump, TRUE);
}

static void end_drag(LensPlotView *self) {
    self->hand = HAND_FREE;
    lens_hover_card_hide(&self->card, GTK_WIDGET(self));
    lens_canvas_set_cursor(LENS_CANVAS(self), NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Clicking and hovering */

static void drop_click(LensPlotView *self) {
    g_clear_handle_id(&self->click_timer, g_source_remove);
    g_clear_pointer(&self->click, lens_jump_free);
}

static gboolean emit_click(LensPlotView *self) {
    g_autoptr(LensJump) jump = g_steal_pointer(&self->click);
    self->click_timer = 0;
    g_signal_emit(self, chosen_signal, 0, jump);
    return G_SOURCE_REMOVE;
}

static const char *find_legend_entry(LensPlotView *self, double x, double y) {
    const LensLayout *layout = get_layout(self);
    return layout ? lens_layout_find_legend_entry(layout, x, y) : NULL;
}

static gboolean find_hit(LensPlotView *self, double x, double y, LensHit *hit) {
    const LensLayout *layout = get_layout(self);
    return layout && lens_layout_hit(layout, x, y, hit);
}

static void click(LensPlotView *self) {
    const char *series = find_legend_entry(self, self->drag.start_x, self->drag.start_y);
    g_auto(LensHit) hit = {0};
    drop_click(self);
    if (series) {
        self->click = lens_jump_toggle(lens_jump_new(NULL), "hide", series);
        emit_click(self);
    } else if (find_hit(self, self->drag.start_x, self->drag.start_y, &hit) && hit.jump) {
        self->click = g_steal_pointer(&hit.jump);
        self->click_timer = g_timeout_add(CLICK_DELAY_MS, G_SOURCE_FUNC(emit_click), self);
    }
}

static void hover(LensPlotView *self, double x, double y) {
    g_auto(LensHit) hit = {0};
    gboolean on_legend = find_legend_entry(self, x, y) != NULL;
    if (!on_legend && find_hit(self, x, y, &hit) && hit.text && *hit.text)
        lens_hover_card_show(&self->card, GTK_WIDGET(self), hit.text, hit.mark, x, y);
    else
        lens_hover_card_hide(&self->card, GTK_WIDGET(self));
    lens_canvas_set_cursor(LENS_CANVAS(self), on_legend || hit.jump ? "pointer" : NULL);
}

/* Events */

static gboolean button_press(GtkWidget *widget, GdkEventButton *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    gtk_widget_grab_focus(widget);
    if (event->button != GDK_BUTTON_PRIMARY && event->button != GDK_BUTTON_MIDDLE)
        return GDK_EVENT_PROPAGATE;
    if (event->type == GDK_BUTTON_PRESS) {
        self->hand = event->button == GDK_BUTTON_MIDDLE ? HAND_PANS : HAND_PRESSED;
        guint inside = lens_gesture_find_frame(get_layout(self), event->y);
        self->drag =
            (LensDrag){event->x, event->y, event->x, event->y, .is_x_only = inside == LENS_NONE};
        self->drag_frame = inside != LENS_NONE
                               ? inside
                               : lens_gesture_find_frame_nearby(get_layout(self), event->y);
    } else if (event->button == GDK_BUTTON_PRIMARY &&
               !find_legend_entry(self, event->x, event->y)) {
        drop_click(self);
        end_drag(self);
        lens_canvas_emit_show_all(LENS_CANVAS(self));
    }
    return GDK_EVENT_STOP;
}

static void drag_to(LensPlotView *self, double x, double y, guint modifiers) {
    const LensFrame *frame = get_target(self, self->drag_frame);
    LensDrag *drag = &self->drag;
    double dx = x - drag->x, dy = drag->is_x_only ? 0 : y - drag->y;
    drag->x = x;
    drag->y = y;
    lens_hover_card_hide(&self->card, GTK_WIDGET(self));
    if (self->hand == HAND_PRESSED &&
        hypot(x - drag->start_x, y - drag->start_y) >= LENS_DRAG_THRESHOLD_PX) {
        drag->selects = self->selectable && (modifiers & GDK_SHIFT_MASK);
        self->hand = frame && lens_drag_has_effect(drag, frame) ? HAND_DRAGS : HAND_FREE;
    }
    if (frame && self->hand == HAND_PANS) {
        lens_canvas_set_cursor(LENS_CANVAS(self), "grabbing");
        pan(self, frame, dx, dy);
    } else if (frame && self->hand == HAND_DRAGS) {
        lens_canvas_set_cursor(LENS_CANVAS(self), "crosshair");
        show_drag(self, frame);
    }
}

static gboolean motion(GtkWidget *widget, GdkEventMotion *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    if (self->hand == HAND_FREE)
        hover(self, event->x, event->y);
    else
        drag_to(self, event->x, event->y, event->state);
    return GDK_EVENT_STOP;
}

static gboolean button_release(GtkWidget *widget, GdkEventButton *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    if (self->hand == HAND_FREE)
        return GDK_EVENT_PROPAGATE;
    drag_to(self, event->x, event->y, event->state);
    const LensFrame *frame = get_target(self, self->drag_frame);
    if (self->hand == HAND_PRESSED)
        click(self);
    else if (frame && self->hand == HAND_DRAGS)
        finish_drag(self, frame);
    end_drag(self);
    return GDK_EVENT_STOP;
}

/* A pointer that jumps in, as a pen's does, comes with no motion. */
static gboolean enter(GtkWidget *widget, GdkEventCrossing *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    if (self->hand == HAND_FREE && event->mode == GDK_CROSSING_NORMAL)
        hover(self, event->x, event->y);
    return GDK_EVENT_PROPAGATE;
}

static gboolean leave(GtkWidget *widget, G_GNUC_UNUSED GdkEventCrossing *event) {
    lens_hover_card_hide(&LENS_PLOT_VIEW(widget)->card, widget);
    return GDK_EVENT_PROPAGATE;
}

static gboolean scroll(GtkWidget *widget, GdkEventScroll *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    guint index = lens_gesture_find_frame(get_layout(self), event->y);
    const LensFrame *frame = get_frame(self, index);
    if (!frame)
        return GDK_EVENT_PROPAGATE;
    double across, turns;
    lens_scroll_get_turns(event, &across, &turns);
    if (event->x < frame->area.x || !frame->x.spec->range_name) {
        double before = gtk_adjustment_get_value(self->rows);
        scroll_rows(self, lens_frame_has_rows(frame) ? turns * WHEEL_ROWS : 0);
        /* Past the last row, the page around the figure may scroll. */
        return gtk_adjustment_get_value(self->rows) != before;
    }
    frame = get_target(self, index);
    if ((event->state & GDK_SHIFT_MASK) || fabs(across) > fabs(turns))
        pan(self, frame, -(across + turns) * WHEEL_PAN * frame->area.width, 0);
    else if (turns != 0)
        emit_zoomed(self, lens_gesture_wheel_new(frame, event->x, event->y, turns), TRUE);
    return GDK_EVENT_STOP;
}

static void step(LensCanvas *canvas, LensStep which) {
    LensPlotView *self = LENS_PLOT_VIEW(canvas);
    emit_zoomed(self, lens_gesture_step_new(get_layout(self), which), TRUE);
}

static gboolean key_press(GtkWidget *widget, GdkEventKey *event) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    gboolean is_plain = (event->state & gtk_accelerator_get_default_mod_mask()) == 0;
    double page = gtk_adjustment_get_page_increment(self->rows);
    if (event->keyval == GDK_KEY_Escape && self->hand != HAND_FREE)
        end_drag(self);
    else if (is_plain && (event->keyval == GDK_KEY_Page_Up || event->keyval == GDK_KEY_Page_Down))
        scroll_rows(self, event->keyval == GDK_KEY_Page_Up ? -page : page);
    else
        return GTK_WIDGET_CLASS(lens_plot_view_parent_class)->key_press_event(widget, event);
    return GDK_EVENT_STOP;
}

static void unmap(GtkWidget *widget) {
    LensPlotView *self = LENS_PLOT_VIEW(widget);
    GTK_WIDGET_CLASS(lens_plot_view_parent_class)->unmap(widget);
    drop_click(self);
    end_drag(self);
    g_clear_handle_id(&self->rows_idle, g_source_remove);
}

static void map(GtkWidget *widget) {
    GTK_WIDGET_CLASS(lens_plot_view_parent_class)->map(widget);
    changed(LENS_CANVAS(widget));
}

static void finalize(GObject *object) {
    lens_sweep_reset(&LENS_PLOT_VIEW(object)->sweep);
    g_object_unref(LENS_PLOT_VIEW(object)->rows);
    G_OBJECT_CLASS(lens_plot_view_parent_class)->finalize(object);
}

static void lens_plot_view_class_init(LensPlotViewClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->button_press_event = button_press;
    widget_class->button_release_event = button_release;
    widget_class->motion_notify_event = motion;
    widget_class->enter_notify_event = enter;
    widget_class->leave_notify_event = leave;
    widget_class->scroll_event = scroll;
    widget_class->key_press_event = key_press;
    widget_class->map = map;
    widget_class->unmap = unmap;
    LENS_CANVAS_CLASS(class)->changed = changed;
    LENS_CANVAS_CLASS(class)->draw_over = draw_over;
    LENS_CANVAS_CLASS(class)->step = step;
    chosen_signal = g_signal_new("chosen", LENS_TYPE_PLOT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void lens_plot_view_init(LensPlotView *self) {
    self->rows = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 1, 1, 0));
    g_signal_connect_object(self->rows, "value-changed", G_CALLBACK(on_rows_scrolled), self,
                            G_CONNECT_SWAPPED);
    atk_object_set_role(gtk_widget_get_accessible(GTK_WIDGET(self)), ATK_ROLE_CHART);
}
