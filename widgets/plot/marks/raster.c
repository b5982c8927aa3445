#include "widgets/plot/marks/raster.h"

LensRaster lens_raster(const LensFrame *frame, LensBounds bounds) {
    LensBounds area = lens_bounds_around(frame->area, 0);
    double scale = frame->pixels_per_unit;
    LensRaster raster = {.scale = scale};
    raster.left = (int)floor(CLAMP(bounds.x0, area.x0, area.x1) * scale + 0.01);
    raster.top = (int)floor(CLAMP(bounds.y0, area.y0, area.y1) * scale + 0.01);
    int width = (int)ceil(CLAMP(bounds.x1, area.x0, area.x1) * scale - 0.01) - raster.left;
    int height = (int)ceil(CLAMP(bounds.y1, area.y0, area.y1) * scale - 0.01) - raster.top;
    raster.surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, MAX(width, 1), MAX(height, 1));
    raster.pixels = (guint32 *)cairo_image_surface_get_data(raster.surface);
    if (raster.pixels) {
        raster.width = MAX(width, 0);
        raster.height = MAX(height, 0);
        raster.stride = cairo_image_surface_get_stride(raster.surface) / sizeof(guint32);
    }
    return raster;
}

static inline int to_pixel(double position, int origin, int size) {
    double pixel = position - origin + 0.5;
    return pixel > 0 ? (int)MIN(pixel, size) : 0;
}

void lens_raster_fill(const LensRaster *raster, LensBounds at, LensRgb color) {
    int left = to_pixel(at.x0 * raster->scale, raster->left, raster->width);
    int right = to_pixel(at.x1 * raster->scale, raster->left, raster->width);
    int top = to_pixel(at.y0 * raster->scale, raster->top, raster->height);
    int bottom = to_pixel(at.y1 * raster->scale, raster->top, raster->height);
    for (int y = top; y < bottom; y++) {
        guint32 *row = raster->pixels + y * raster->stride;
        for (int x = left; x < right; x++)
            row[x] = 0xff000000 | color;
    }
}

void lens_raster_finish(LensRaster *raster, cairo_t *cr) {
    cairo_surface_mark_dirty(raster->surface);
    cairo_save(cr);
    cairo_scale(cr, 1 / raster->scale, 1 / raster->scale);
    cairo_set_source_surface(cr, raster->surface, raster->left, raster->top);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    g_clear_pointer(&raster->surface, cairo_surface_destroy);
}
