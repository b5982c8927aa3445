#include "widgets/preview.h"

#define MARGIN_PX 12
#define LARGEST_SCALE 2.0

struct _LensPreview {
    GtkDrawingArea parent;
    const LensFigure *figure;
    LensView *view;
};

G_DEFINE_TYPE(LensPreview, lens_preview, GTK_TYPE_DRAWING_AREA)

void lens_preview_show(LensPreview *self, const LensFigure *figure, LensView *view) {
    g_clear_pointer(&self->view, lens_view_free);
    self->figure = figure;
    self->view = view;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean draw(GtkWidget *widget, cairo_t *cr) {
    LensPreview *self = LENS_PREVIEW(widget);
    if (!self->figure)
        return GDK_EVENT_PROPAGATE;
    double width, height, pixels_per_unit;
    lens_figure_measure(self->figure, self->view, &width, &height, &pixels_per_unit);
    double room_x = gtk_widget_get_allocated_width(widget);
    double room_y = gtk_widget_get_allocated_height(widget);
    double scale = fmin((room_x - 2 * MARGIN_PX) / width, (room_y - 2 * MARGIN_PX) / height);
    scale = CLAMP(scale, 1e-3, LARGEST_SCALE);

    cairo_translate(cr, round((room_x - scale * width) / 2), round((room_y - scale * height) / 2));
    cairo_rectangle(cr, -1, -1, ceil(scale * width) + 2, ceil(scale * height) + 2);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.5);
    cairo_fill(cr);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, width, height);
    cairo_clip(cr);
    g_autoptr(LensLayout) layout =
        lens_layout_new(self->figure, self->view, width, height,
                        scale * gtk_widget_get_scale_factor(widget), FALSE);
    lens_layout_draw(layout, cr);
    return GDK_EVENT_PROPAGATE;
}

static void finalize(GObject *object) {
    g_clear_pointer(&LENS_PREVIEW(object)->view, lens_view_free);
    G_OBJECT_CLASS(lens_preview_parent_class)->finalize(object);
}

static void lens_preview_class_init(LensPreviewClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->draw = draw;
}

static void lens_preview_init(G_GNUC_UNUSED LensPreview *self) {
}
