#include "widgets/canvas.h"

/* A layout needs room for its margins, even before the widget has been given any. */
#define SMALLEST_WIDTH_PX 200
#define SMALLEST_HEIGHT_PX 20

typedef struct {
    const LensFigure *figure;
    LensView *view;
    LensLayout *layout;
    cairo_surface_t *pixels;
    gboolean is_painted;
    int width, height;
    double first_row;
    const char *cursor;
} LensCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(LensCanvas, lens_canvas, GTK_TYPE_DRAWING_AREA)

static guint zoomed_signal, show_all_signal;

static void invalidate(LensCanvas *self) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    g_clear_pointer(&priv->layout, lens_layout_free);
    priv->is_painted = FALSE;
    if (LENS_CANVAS_GET_CLASS(self)->changed)
        LENS_CANVAS_GET_CLASS(self)->changed(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void drop_pixels(LensCanvas *self) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    g_clear_pointer(&priv->pixels, cairo_surface_destroy);
    invalidate(self);
}

/* Whatever makes a theme dark, its text is light. */
static gboolean is_dark(LensCanvas *self) {
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
    GdkRGBA ink;
    gtk_style_context_get_color(style, gtk_style_context_get_state(style), &ink);
    return ink.red + ink.green + ink.blue > 1.5;
}

const LensTheme *lens_canvas_get_theme(LensCanvas *self) {
    return lens_theme_get(is_dark(self));
}

void lens_canvas_show(LensCanvas *self, const LensFigure *figure, LensView *view) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    g_clear_pointer(&priv->layout, lens_layout_free);
    g_clear_pointer(&priv->view, lens_view_free);
    priv->figure = figure;
    priv->view = view;
    invalidate(self);
}

void lens_canvas_scroll_to(LensCanvas *self, double first_row) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    priv->first_row = first_row;
    invalidate(self);
}

const LensLayout *lens_canvas_get_layout(LensCanvas *self) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    if (priv->layout || !priv->figure)
        return priv->layout;
    priv->view->dark = is_dark(self);
    priv->view->scrolls = TRUE;
    priv->view->first_row = priv->first_row;
    priv->layout = lens_layout_new(priv->figure, priv->view, MAX(priv->width, SMALLEST_WIDTH_PX),
                                   MAX(priv->height, SMALLEST_HEIGHT_PX),
                                   gtk_widget_get_scale_factor(GTK_WIDGET(self)), FALSE);
    return priv->layout;
}

void lens_canvas_step(LensCanvas *self, LensStep step) {
    LENS_CANVAS_GET_CLASS(self)->step(self, step);
}

void lens_canvas_emit_zoomed(LensCanvas *self, const LensJump *jump, gboolean gradual) {
    g_signal_emit(self, zoomed_signal, 0, jump, gradual);
}

void lens_canvas_emit_show_all(LensCanvas *self) {
    g_signal_emit(self, show_all_signal, 0);
}

void lens_canvas_set_cursor(LensCanvas *self, const char *name) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    GdkWindow *window = gtk_widget_get_window(GTK_WIDGET(self));
    if (!window || g_strcmp0(name, priv->cursor) == 0)
        return;
    priv->cursor = g_intern_string(name);
    g_autoptr(GdkCursor) cursor =
        name ? gdk_cursor_new_from_name(gdk_window_get_display(window), name) : NULL;
    gdk_window_set_cursor(window, cursor);
}

void lens_scroll_get_turns(const GdkEventScroll *event, double *x, double *y) {
    if (gdk_event_get_scroll_deltas((const GdkEvent *)event, x, y))
        return;
    *x = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
    *y = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
}

static void paint(LensCanvas *self) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    if (!priv->pixels) {
        int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
        priv->pixels = cairo_image_surface_create(CAIRO_FORMAT_RGB24, priv->width * scale,
                                                  priv->height * scale);
        cairo_surface_set_device_scale(priv->pixels, scale, scale);
    }
    cairo_t *cr = cairo_create(priv->pixels);
    if (priv->figure) {
        lens_layout_draw(lens_canvas_get_layout(self), cr);
    } else {
        lens_cairo_set_rgb(cr, lens_canvas_get_theme(self)->paper);
        cairo_paint(cr);
    }
    cairo_destroy(cr);
    priv->is_painted = TRUE;
}

static gboolean draw(GtkWidget *widget, cairo_t *cr) {
    LensCanvas *self = LENS_CANVAS(widget);
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    if (!priv->is_painted)
        paint(self);
    cairo_set_source_surface(cr, priv->pixels, 0, 0);
    cairo_paint(cr);
    if (priv->figure)
        LENS_CANVAS_GET_CLASS(self)->draw_over(self, cr);
    if (gtk_widget_has_visible_focus(widget))
        gtk_render_focus(gtk_widget_get_style_context(widget), cr, 0, 0, priv->width, priv->height);
    return GDK_EVENT_PROPAGATE;
}

static void size_allocate(GtkWidget *widget, GtkAllocation *allocation) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(LENS_CANVAS(widget));
    GTK_WIDGET_CLASS(lens_canvas_parent_class)->size_allocate(widget, allocation);
    if (allocation->width == priv->width && allocation->height == priv->height)
        return;
    priv->width = allocation->width;
    priv->height = allocation->height;
    drop_pixels(LENS_CANVAS(widget));
}

static void style_updated(GtkWidget *widget) {
    LensCanvas *self = LENS_CANVAS(widget);
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(self);
    GTK_WIDGET_CLASS(lens_canvas_parent_class)->style_updated(widget);
    if (!priv->view || priv->view->dark != is_dark(self))
        invalidate(self);
}

static void unmap(GtkWidget *widget) {
    GTK_WIDGET_CLASS(lens_canvas_parent_class)->unmap(widget);
    drop_pixels(LENS_CANVAS(widget));
}

static gboolean key_press(GtkWidget *widget, GdkEventKey *event) {
    static const guint keys[] = {[LENS_STEP_IN] = GDK_KEY_Up,
                                 [LENS_STEP_OUT] = GDK_KEY_Down,
                                 [LENS_STEP_LEFT] = GDK_KEY_Left,
                                 [LENS_STEP_RIGHT] = GDK_KEY_Right};
    gboolean is_plain = (event->state & gtk_accelerator_get_default_mod_mask()) == 0;
    for (guint step = 0; is_plain && step < G_N_ELEMENTS(keys); step++) {
        if (event->keyval == keys[step]) {
            lens_canvas_step(LENS_CANVAS(widget), step);
            return GDK_EVENT_STOP;
        }
    }
    return GTK_WIDGET_CLASS(lens_canvas_parent_class)->key_press_event(widget, event);
}

static void finalize(GObject *object) {
    LensCanvasPrivate *priv = lens_canvas_get_instance_private(LENS_CANVAS(object));
    g_clear_pointer(&priv->layout, lens_layout_free);
    g_clear_pointer(&priv->view, lens_view_free);
    g_clear_pointer(&priv->pixels, cairo_surface_destroy);
    G_OBJECT_CLASS(lens_canvas_parent_class)->finalize(object);
}

static void lens_canvas_class_init(LensCanvasClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->draw = draw;
    widget_class->size_allocate = size_allocate;
    widget_class->style_updated = style_updated;
    widget_class->unmap = unmap;
    widget_class->key_press_event = key_press;
    zoomed_signal = g_signal_new("zoomed", LENS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
    show_all_signal = g_signal_new("show-all", LENS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void lens_canvas_init(LensCanvas *self) {
    gtk_widget_set_can_focus(GTK_WIDGET(self), TRUE);
    gtk_widget_add_events(GTK_WIDGET(self), GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                                GDK_POINTER_MOTION_MASK | GDK_ENTER_NOTIFY_MASK |
                                                GDK_LEAVE_NOTIFY_MASK | GDK_SCROLL_MASK |
                                                GDK_SMOOTH_SCROLL_MASK);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(drop_pixels), NULL);
}
