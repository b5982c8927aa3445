#include "widgets/preview.h"

#include "widgets/errand.h"

#define MARGIN_PX 12
#define LARGEST_SCALE 2.0

struct _LensPreview {
    GtkDrawingArea parent;
    const LensFigure *figure;
    LensView *view;
    cairo_surface_t *picture; /* or NULL */
    gboolean is_stale, is_drawing;
};

G_DEFINE_TYPE(LensPreview, lens_preview, GTK_TYPE_DRAWING_AREA)

typedef struct {
    LensErrand errand;
    LensPreview *owner;
    GtkWidget *toplevel; /* keeps the figure */
    const LensFigure *figure;
    LensView *view;
    int room_x, room_y, device_scale;
    cairo_surface_t *picture;
} Work;

static void draw_picture(LensErrand *errand) {
    Work *work = (Work *)errand;
    double width, height, pixels_per_unit;
    lens_figure_measure(work->figure, work->view, &width, &height, &pixels_per_unit);
    double scale = fmin(work->room_x / width, work->room_y / height);
    scale = CLAMP(scale, 1e-3, LARGEST_SCALE) * work->device_scale;
    work->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)fmax(width * scale, 1),
                                               (int)fmax(height * scale, 1));
    g_autoptr(LensLayout) layout =
        lens_layout_new(work->figure, work->view, width, height, scale, FALSE);
    cairo_t *cr = cairo_create(work->picture);
    cairo_scale(cr, scale, scale);
    lens_layout_draw(layout, cr);
    cairo_destroy(cr);
    cairo_surface_set_device_scale(work->picture, work->device_scale, work->device_scale);
}

static void on_drawn(LensErrand *errand) {
    g_autofree Work *work = (Work *)errand;
    g_autoptr(LensPreview) self = work->owner;
    if (self->view)
        lens_view_free(work->view);
    else
        self->view = work->view;
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    self->picture = work->picture;
    self->is_drawing = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_object_unref(work->toplevel);
}

/* The errand has the view meanwhile, and gives it back unless a newer one has come. */
static void start_drawing(LensPreview *self) {
    GtkWidget *widget = GTK_WIDGET(self);
    Work *work = g_new(Work, 1);
    *work = (Work){{draw_picture, on_drawn},
                   g_object_ref(self),
                   g_object_ref(gtk_widget_get_toplevel(widget)),
                   self->figure,
                   g_steal_pointer(&self->view),
                   gtk_widget_get_allocated_width(widget) - 2 * MARGIN_PX,
                   gtk_widget_get_allocated_height(widget) - 2 * MARGIN_PX,
                   gtk_widget_get_scale_factor(widget)};
    self->is_stale = FALSE;
    self->is_drawing = TRUE;
    lens_errand_start(&work->errand);
}

void lens_preview_show(LensPreview *self, const LensFigure *figure, LensView *view) {
    g_clear_pointer(&self->view, lens_view_free);
    self->figure = figure;
    self->view = view;
    self->is_stale = TRUE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean draw(GtkWidget *widget, cairo_t *cr) {
    LensPreview *self = LENS_PREVIEW(widget);
    if (self->figure && self->is_stale && !self->is_drawing)
        start_drawing(self);
    if (!self->picture)
        return GDK_EVENT_PROPAGATE;
    int scale = gtk_widget_get_scale_factor(widget);
    int width = cairo_image_surface_get_width(self->picture) / scale;
    int height = cairo_image_surface_get_height(self->picture) / scale;
    int x = (gtk_widget_get_allocated_width(widget) - width) / 2;
    int y = (gtk_widget_get_allocated_height(widget) - height) / 2;
    cairo_rectangle(cr, x - 1, y - 1, width + 2, height + 2);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.5);
    cairo_fill(cr);
    cairo_set_source_surface(cr, self->picture, x, y);
    cairo_paint(cr);
    return GDK_EVENT_PROPAGATE;
}

static void size_allocate(GtkWidget *widget, GtkAllocation *allocation) {
    LENS_PREVIEW(widget)->is_stale |= allocation->width != gtk_widget_get_allocated_width(widget) ||
                                      allocation->height != gtk_widget_get_allocated_height(widget);
    GTK_WIDGET_CLASS(lens_preview_parent_class)->size_allocate(widget, allocation);
}

static void finalize(GObject *object) {
    LensPreview *self = LENS_PREVIEW(object);
    g_clear_pointer(&self->view, lens_view_free);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    G_OBJECT_CLASS(lens_preview_parent_class)->finalize(object);
}

static void lens_preview_class_init(LensPreviewClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->draw = draw;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
}

static void lens_preview_init(G_GNUC_UNUSED LensPreview *self) {
}
