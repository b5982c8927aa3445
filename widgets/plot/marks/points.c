/* Markers: the scatter layer, and what a line borrows from it. */
#include "widgets/plot/marks/raster.h"
#include "widgets/plot/marks/support.h"
#include "widgets/plot/ticks.h"

/* Beyond the first, markers shrink; beyond the second, they are dots in an image. */
enum {
    MANY_MARKERS = 400,
    TOO_MANY_MARKERS = 2500
};

typedef struct {
    double x, y;
    gsize item;
} Marker;

typedef struct {
    LensWalk walk;
    const LensFrame *frame;
    GArray *markers;
    guint8 *taken; /* a grid of cells, each with room for one marker */
    gsize columns;
    double cell;
    LensRaster raster; /* once there are too many */
    int dot_px;
    LensRgb color;
} Gathering;

/* From here on, many points that would all but cover their bounds are one blot. */
static void switch_to_dots(Gathering *gathering) {
    gathering->raster = lens_raster(gathering->frame, gathering->walk.window);
    gathering->walk.grain_x = gathering->walk.grain_y = gathering->cell * 6;
    for (guint i = 0; i < gathering->markers->len; i++) {
        const Marker *marker = &g_array_index(gathering->markers, Marker, i);
        lens_raster_dot(&gathering->raster, marker->x, marker->y, gathering->dot_px,
                        gathering->color);
    }
}

static void draw_dots(const Gathering *gathering, const LensBounds *at) {
    double reach = gathering->cell / 2;
    if (at->x1 - at->x0 < reach && at->y1 - at->y0 < reach)
        lens_raster_dot(&gathering->raster, at->x0, at->y0, gathering->dot_px, gathering->color);
    else
        lens_raster_fill(
            &gathering->raster,
            (LensBounds){at->x0 - reach, at->x1 + reach, at->y0 - reach, at->y1 + reach},
            gathering->color);
}

static void gather(LensWalk *walk, const LensBounds *at, gsize first, G_GNUC_UNUSED gsize last) {
    Gathering *gathering = (Gathering *)walk;
    if (gathering->raster.surface) {
        draw_dots(gathering, at);
        return;
    }
    const LensBounds *window = &walk->window;
    Marker marker = {CLAMP((at->x0 + at->x1) / 2, window->x0, window->x1),
                     CLAMP((at->y0 + at->y1) / 2, window->y0, window->y1), first};

    gsize cell = (gsize)((marker.y - window->y0) / gathering->cell) * gathering->columns +
                 (gsize)((marker.x - window->x0) / gathering->cell);
    if (gathering->taken[cell / 8] >> cell % 8 & 1)
        return;
    gathering->taken[cell / 8] |= 1 << cell % 8;
    g_array_append_val(gathering->markers, marker);
    if (gathering->markers->len > TOO_MANY_MARKERS)
        switch_to_dots(gathering);
}

static void draw_error_bars(const LensPoints *points, const LensFrame *frame, cairo_t *cr,
                            const GArray *markers) {
    LensBounds limit = lens_bounds_around(frame->area, 0);
    double cap = lens_pen_marker_radius(frame) * 0.9;
    for (guint i = 0; i < markers->len; i++) {
        const Marker *marker = &g_array_index(markers, Marker, i);
        double y = points->y[marker->item], error = points->error[marker->item];
        if (!(isfinite(y) && isfinite(error) && error > 0))
            continue;
        double low = fmin(lens_mapping_to_position(&frame->y, y - error), limit.y1);
        double high = fmax(lens_mapping_to_position(&frame->y, y + error), limit.y0);
        if (low - high < cap * 2)
            continue;
        lens_pen_add_hairline(frame, cr, marker->x, low, marker->x, high);
        if (low < limit.y1)
            lens_pen_add_hairline(frame, cr, marker->x - cap, low, marker->x + cap, low);
        if (high > limit.y0)
            lens_pen_add_hairline(frame, cr, marker->x - cap, high, marker->x + cap, high);
        cairo_fill(cr);
    }
}

/* Copying one small mask is many times faster than filling a path for each marker. */
static void stamp_markers(const LensSeries *series, const LensFrame *frame, cairo_t *cr,
                          const GArray *markers, double radius) {
    double scale = frame->pixels_per_unit;
    int half = (int)ceil(radius * 1.7 * scale);
    cairo_surface_t *stamp =
        cairo_image_surface_create(CAIRO_FORMAT_A8, 2 * half + 1, 2 * half + 1);
    cairo_t *pen = cairo_create(stamp);
    lens_pen_add_marker(pen, series, half + 0.5, half + 0.5, radius * scale);
    cairo_fill(pen);
    cairo_destroy(pen);
    cairo_save(cr);
    cairo_scale(cr, 1 / scale, 1 / scale);
    for (guint i = 0; i < markers->len; i++) {
        const Marker *marker = &g_array_index(markers, Marker, i);
        cairo_mask_surface(cr, stamp, floor(marker->x * scale) - half,
                           floor(marker->y * scale) - half);
    }
    cairo_restore(cr);
    cairo_surface_destroy(stamp);
}

void lens_point_layer_draw_markers(const LensPointLayer *self, const LensFrame *frame,
                                   cairo_t *cr) {
    double radius = lens_pen_marker_radius(frame);
    double cell = fmax(radius * 0.4, 1 / frame->pixels_per_unit);
    double grain = self->points.error ? -1 : cell;
    LensBounds window = lens_bounds_around(frame->area, cell);
    gsize columns = (gsize)((window.x1 - window.x0) / cell) + 1;
    g_autofree guint8 *taken =
        g_malloc0(columns * ((gsize)((window.y1 - window.y0) / cell) + 1) / 8 + 1);
    g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(Marker));
    Gathering gathering = {{gather, window, grain, grain},
                           frame,
                           markers,
                           taken,
                           columns,
                           cell,
                           .dot_px = (int)lround(2 * cell * frame->pixels_per_unit),
                           .color = lens_frame_get_color(frame, self->layer.series)};
    lens_tree_walk(self->tree, frame, &gathering.walk);
    if (gathering.raster.surface) {
        lens_raster_finish(&gathering.raster, cr);
        return;
    }
    lens_cairo_set_rgb(cr, gathering.color);
    if (self->points.error)
        draw_error_bars(&self->points, frame, cr, markers);
    double cover = markers->len * G_PI * radius * radius / (frame->area.width * frame->area.height);
    if (markers->len > MANY_MARKERS || cover > 0.1)
        radius *= 0.65;
    if (!frame->is_vector && markers->len > MANY_MARKERS / 4) {
        stamp_markers(self->layer.series, frame, cr, markers, radius);
        return;
    }
    for (guint i = 0; i < markers->len; i++) {
        const Marker *marker = &g_array_index(markers, Marker, i);
        lens_pen_add_marker(cr, self->layer.series, marker->x, marker->y, radius);
        cairo_fill(cr);
    }
}

void lens_point_layer_describe(const LensPointLayer *self, const LensFrame *frame, gsize item,
                               LensHit *hit) {
    const LensPoints *points = &self->points;
    double x = points->x[item], y = points->y[item], half = lens_pen_marker_radius(frame) * 1.6;
    GString *text = g_string_new(NULL);
    if (!lens_describe_item(text, frame, self->layer.series, points->details, item, hit)) {
        lens_describe_value(text, frame, &frame->x, (LensSpan){x, x});
        lens_describe_value(text, frame, &frame->y, (LensSpan){y, y});
        if (points->error && points->error[item] > 0) {
            g_autofree char *error = lens_mapping_describe(&frame->y, points->error[item]);
            g_string_append_printf(text, " ± %s", error);
        }
    }
    hit->text = g_string_free(text, FALSE);
    x = lens_mapping_to_position(&frame->x, x);
    y = lens_mapping_to_position(&frame->y, y);
    if (lens_rect_contains(frame->area, x, y))
        hit->mark = (LensRect){x - half, y - half, 2 * half, 2 * half};
}

static void claim_errors(LensLayer *layer, const LensPoints *points, gboolean is_log) {
    for (gsize i = 0; i < points->n; i++) {
        double y = points->y[i], error = points->error[i];
        if (!lens_value_shows(y, is_log) || !isfinite(y + error))
            continue;
        /* A bar that nearly reaches zero would stretch a logarithmic axis for nothing. */
        layer->y.from = fmin(layer->y.from, is_log ? fmax(y - error, y / 3) : y - error);
        layer->y.to = fmax(layer->y.to, y + error);
    }
}

void lens_point_layer_add(LensPanel *panel, const LensLayerClass *class, const LensSeries *series,
                          const LensPoints *points, gboolean reorder) {
    gboolean in_row = lens_is_in_row(points->in_row);
    LensItems items = {points->x,
                       points->x,
                       points->y,
                       points->y,
                       points->n,
                       lens_axis_is_log(panel->x),
                       !in_row && lens_axis_is_log(panel->y)};
    LensPointLayer *self = g_new(LensPointLayer, 1);
    self->points = *points;
    self->panel = panel;
    self->tree = lens_tree_new(&items, reorder);
    if (points->details)
        lens_table_ref(points->details);
    LensBounds bounds = lens_tree_get_bounds(self->tree);
    self->layer = (LensLayer){class, series, {bounds.x0, bounds.x1}, {bounds.y0, bounds.y1}};
    self->layer.overhangs = !lens_axis_is_rows(panel->y);
    self->layer.rows = lens_in_row_get_rows(points->in_row);
    if (points->error)
        claim_errors(&self->layer, points, items.log_y);
    if (in_row)
        self->layer.y = LENS_NO_CLAIM;
    if (reorder || (series && series->spec.glyph == LENS_GLYPH_MARKED_LINE))
        self->layer.x_margin = 0.03;
    lens_panel_add_layer(panel, &self->layer);
}

void lens_point_layer_free(LensLayer *layer) {
    LensPointLayer *self = (LensPointLayer *)layer;
    g_clear_pointer(&self->points.details, lens_table_unref);
    lens_tree_free(self->tree);
    g_free(self);
}

static void scatter_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const LensPointLayer *self = (const LensPointLayer *)layer;
    LensFrame inner;
    if (lens_frame_enter_row(frame, self->points.in_row, &inner))
        lens_point_layer_draw_markers(self, &inner, cr);
}

static gboolean scatter_hit(const LensLayer *layer, const LensFrame *frame, double x, double y,
                            LensHit *hit) {
    const LensPointLayer *self = (const LensPointLayer *)layer;
    LensFrame inner;
    LensNearest nearest;
    if (!lens_frame_enter_row(frame, self->points.in_row, &inner) ||
        !lens_tree_find(self->tree, &inner, x, y, LENS_REACH, &nearest))
        return FALSE;
    lens_point_layer_describe(self, &inner, nearest.item, hit);
    hit->distance = nearest.distance;
    return TRUE;
}

void lens_panel_add_scatter(LensPanel *panel, const LensSeries *series, const LensPoints *points) {
    static const LensLayerClass class = {scatter_draw, scatter_hit, lens_point_layer_free};
    lens_point_layer_add(panel, &class, series, points, TRUE);
}
