/* Cairo's stroker slows down on a line that zigzags. Shading each pixel by its distance from the
 * line costs only the line's length. */
#include "widgets/plot/marks/curve.h"

typedef struct {
    guchar *coverage;
    int width, height, stride;
    float reach; /* from the line's middle to where it fades out, in pixels */
} Mask;

static void shade_segment(const Mask *mask, float x0, float y0, float x1, float y1) {
    float dx = x1 - x0, dy = y1 - y0, reach = mask->reach, squared = dx * dx + dy * dy;
    float inverse = squared > 1e-6f ? 1 / squared : 0;
    gboolean sloped = fabsf(dy) > 1e-3f;
    float slope = sloped ? dx / dy : 0,
          spread = sloped ? reach * sqrtf(1 + slope * slope) : INFINITY;
    int top = (int)MAX(MIN(y0, y1) - reach, 0),
        bottom = (int)MIN(MAX(y0, y1) + reach, mask->height - 1);
    for (int y = top; y <= bottom; y++) {
        float down = y + 0.5f - y0, middle = x0 + down * slope;
        int left = (int)MAX(MAX(middle - spread, MIN(x0, x1) - reach), 0);
        int right = (int)MIN(MIN(middle + spread, MAX(x0, x1) + reach), mask->width - 1);
        guchar *row = mask->coverage + (gsize)y * mask->stride;
        for (int x = left; x <= right; x++) {
            float across = x + 0.5f - x0, share = (across * dx + down * dy) * inverse;
            share = CLAMP(share, 0, 1);
            float off_x = across - share * dx, off_y = down - share * dy;
            float cover = (reach - sqrtf(off_x * off_x + off_y * off_y)) * 255;
            if (cover > row[x])
                row[x] = (guchar)MIN(cover, 255);
        }
    }
}

void lens_curve_shade(const GArray *curve, const LensFrame *frame, cairo_t *cr, double width) {
    double scale = frame->pixels_per_unit;
    LensBounds area = lens_bounds_around(frame->area, width);
    double left = floor(area.x0 * scale), top = floor(area.y0 * scale);
    Mask mask = {.width = (int)ceil(area.x1 * scale - left),
                 .height = (int)ceil(area.y1 * scale - top),
                 .reach = (float)(width * scale + 1) / 2};
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, mask.width, mask.height);
    mask.coverage = cairo_image_surface_get_data(surface);
    mask.stride = cairo_image_surface_get_stride(surface);
    const LensVertex *vertices = (const LensVertex *)curve->data;
    for (guint i = 0; mask.coverage && i + 1 < curve->len; i++) {
        LensVertex a = vertices[i], b = isnan(vertices[i + 1].y) ? a : vertices[i + 1];
        if (!isnan(a.y))
            shade_segment(&mask, a.x * scale - left, a.y * scale - top, b.x * scale - left,
                          b.y * scale - top);
    }
    cairo_surface_mark_dirty(surface);
    cairo_save(cr);
    cairo_scale(cr, 1 / scale, 1 / scale);
    cairo_mask_surface(cr, surface, left, top);
    cairo_restore(cr);
    cairo_surface_destroy(surface);
}
