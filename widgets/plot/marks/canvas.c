#include "widgets/plot/marks/canvas.h"

LensCanvas lens_canvas(const LensFrame *frame, LensBounds bounds) {
    LensBounds area = lens_bounds_around(frame->area, 0);
    double scale = frame->pixels_per_unit;
    LensCanvas canvas = {.scale = scale};
    canvas.left = (int)floor(CLAMP(bounds.x0, area.x0, area.x1) * scale + 0.01);
    canvas.top = (int)floor(CLAMP(bounds.y0, area.y0, area.y1) * scale + 0.01);
    int width = (int)ceil(CLAMP(bounds.x1, area.x0, area.x1) * scale - 0.01) - canvas.left;
    int height = (int)ceil(CLAMP(bounds.y1, area.y0, area.y1) * scale - 0.01) - canvas.top;
    canvas.surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, MAX(width, 1), MAX(height, 1));
    canvas.pixels = (guint32 *)cairo_image_surface_get_data(canvas.surface);
    if (canvas.pixels) {
        canvas.width = MAX(width, 0);
        canvas.height = MAX(height, 0);
        canvas.stride = cairo_image_surface_get_stride(canvas.surface) / sizeof(guint32);
    }
    return canvas;
}

static inline int to_pixel(double position, int origin, int size) {
    double pixel = position - origin + 0.5;
    return pixel > 0 ? (int)MIN(pixel, size) : 0;
}

void lens_canvas_fill(const LensCanvas *canvas, LensBounds at, LensRgb color) {
    int left = to_pixel(at.x0 * canvas->scale, canvas->left, canvas->width);
    int right = to_pixel(at.x1 * canvas->scale, canvas->left, canvas->width);
    int top = to_pixel(at.y0 * canvas->scale, canvas->top, canvas->height);
    int bottom = to_pixel(at.y1 * canvas->scale, canvas->top, canvas->height);
    for (int y = top; y < bottom; y++) {
        guint32 *row = canvas->pixels + y * canvas->stride;
        for (int x = left; x < right; x++)
            row[x] = 0xff000000 | color;
    }
}

void lens_canvas_finish(LensCanvas *canvas, cairo_t *cr) {
    cairo_surface_mark_dirty(canvas->surface);
    cairo_save(cr);
    cairo_scale(cr, 1 / canvas->scale, 1 / canvas->scale);
    cairo_set_source_surface(cr, canvas->surface, canvas->left, canvas->top);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    g_clear_pointer(&canvas->surface, cairo_surface_destroy);
}
