/* Lines and bands. */
#include "base/sorted.h"
#include "widgets/plot/marks/curve.h"

/* How much of the paper shows through the area under a line, and through a band. */
#define PALE 0.72

enum {
    POINTS_PER_UNIT = 3,
    MAX_MIXED = 3
};

static LensRgb area_color(const LensFrame *frame, const LensSeries *series, gboolean pale) {
    LensRgb color = lens_frame_get_color(frame, series);
    if (!pale || (series && series->spec.color == LENS_COLOR_FAINT))
        return color;
    return lens_rgb_mix(color, frame->theme->paper, PALE);
}

static void fill_below(const GArray *curve, const LensFrame *frame, cairo_t *cr) {
    double base = lens_mapping_to_position(&frame->y, 0);
    base = CLAMP(base, frame->area.y, frame->area.y + frame->area.height);
    if (!lens_curve_is_noisy(curve, frame)) {
        lens_curve_add_path(curve, frame, cr, base);
        cairo_fill(cr);
        return;
    }
    g_autofree LensColumns *columns = lens_columns_new(curve, frame);
    for (LensSpan *span = columns->spans; span < columns->spans + columns->n; span++)
        if (span->from <= span->to)
            *span = (LensSpan){MIN(span->from, base), MAX(span->to, base)};
    lens_columns_fill(columns, frame, cr, 0);
}

/* Markers that would merge into a rope are spaced out: they still tell the series apart. */
static void draw_markers(const LensPointLayer *self, const LensFrame *frame, cairo_t *cr) {
    const LensPoints *points = &self->points;
    gsize first = lens_sorted_count_below(points->x, points->n, frame->x.visible.from);
    gsize end = lens_sorted_count_below(points->x, points->n, frame->x.visible.to);
    double radius = lens_pen_marker_radius(frame);
    if (end <= first + (gsize)(frame->area.width / radius / (points->error ? 1 : 2.5))) {
        lens_point_layer_draw_markers(self, frame, cr);
        return;
    }
    guint count = (guint)(frame->area.width / radius / 20) + 2;
    double phase =
        ((self->layer.series ? self->layer.series->marker : 0) * 3 % LENS_N_MARKERS + 0.5) /
        LENS_N_MARKERS;
    for (guint i = 0; i < count; i++) {
        double place = frame->area.x + frame->area.width * (i + phase) / count;
        gsize item = MIN(
            lens_sorted_count_below(points->x, points->n, lens_mapping_to_value(&frame->x, place)),
            points->n - 1);
        double x = lens_mapping_to_position(&frame->x, points->x[item]);
        double y = lens_mapping_to_position(&frame->y, points->y[item]);
        if (lens_rect_contains(frame->area, x, y))
            lens_pen_add_marker(cr, self->layer.series, x, y, radius);
    }
    lens_cairo_set_rgb(cr, lens_frame_get_color(frame, self->layer.series));
    cairo_fill(cr);
}

/* A noisy line with several points to a pixel would be a solid block. It is drawn as a pale range
 * under the line of its means instead. Returns that range, or NULL for any other line. */
static LensColumns *envelope_new(const LensPointLayer *self, const LensFrame *frame) {
    const LensPoints *points = &self->points;
    gsize first = lens_sorted_count_below(points->x, points->n, frame->x.visible.from);
    gsize end = lens_sorted_count_below(points->x, points->n, frame->x.visible.to);
    if (points->filled || lens_is_in_row(points->in_row) ||
        end < first + (gsize)(POINTS_PER_UNIT * frame->area.width))
        return NULL;
    g_autoptr(GArray) curve = lens_curve_new(points, self->tree, frame);
    return lens_curve_is_noisy(curve, frame) ? lens_columns_new(curve, frame) : NULL;
}

/* Colours are opaque, so where two ranges overlap, their mix is painted. */
static void line_draw_behind(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const LensPointLayer *self = (const LensPointLayer *)layer;
    g_autofree LensColumns *own = envelope_new(self, frame);
    if (!own)
        return;
    LensRgb color = area_color(frame, layer->series, TRUE);
    double thickness = 1 / frame->pixels_per_unit;
    lens_cairo_set_rgb(cr, color);
    lens_columns_fill(own, frame, cr, thickness);
    guint mixed = 0;
    for (LensLayer **under = (LensLayer **)self->panel->layers->pdata;
         *under != layer && mixed < MAX_MIXED; under++) {
        if ((*under)->class != layer->class || lens_frame_is_hidden(frame, (*under)->series))
            continue;
        g_autofree LensColumns *both = envelope_new((const LensPointLayer *)*under, frame);
        mixed++;
        if (!both)
            continue;
        for (gsize i = 0; i < own->n; i++)
            both->spans[i] = (LensSpan){MAX(both->spans[i].from, own->spans[i].from),
                                        MIN(both->spans[i].to, own->spans[i].to)};
        lens_cairo_set_rgb(cr,
                           lens_rgb_mix(color, lens_frame_get_color(frame, (*under)->series), 0.2));
        lens_columns_fill(both, frame, cr, thickness);
    }
}

/* A wild curve is filled by columns, and a lively one shaded; dashes would not show on either. */
static void stroke(const GArray *curve, const LensFrame *frame, cairo_t *cr, double width) {
    double swing = lens_curve_get_swing(curve, frame);
    gboolean noisy = lens_curve_is_noisy(curve, frame);
    if (noisy && swing > (frame->is_vector ? 30 : 50)) {
        g_autofree LensColumns *columns = lens_columns_new(curve, frame);
        lens_columns_fill(columns, frame, cr, width * 0.8);
    } else if (!frame->is_vector && (noisy || (swing > 2 && cairo_get_dash_count(cr) == 0))) {
        lens_curve_shade(curve, frame, cr, width * (noisy ? 0.8 : 1));
    } else {
        if (noisy)
            cairo_set_dash(cr, NULL, 0, 0);
        cairo_set_line_width(cr, width * (noisy ? 0.8 : 1));
        lens_curve_add_path(curve, frame, cr, NAN);
        cairo_stroke(cr);
    }
}

/* A point with a gap on either side has no length to stroke. */
static void draw_lone_points(const GArray *curve, const LensFrame *frame, cairo_t *cr,
                             double radius) {
    const LensVertex *vertices = (const LensVertex *)curve->data;
    for (guint i = 0; i + 1 < curve->len; i++) {
        if ((i == 0 || isnan(vertices[i - 1].y)) && isnan(vertices[i + 1].y) &&
            lens_rect_contains(frame->area, vertices[i].x, vertices[i].y)) {
            cairo_arc(cr, vertices[i].x, vertices[i].y, radius, 0, 2 * G_PI);
            cairo_fill(cr);
        }
    }
}

static void draw_curve(const LensPointLayer *self, const LensFrame *frame, cairo_t *cr,
                       LensGlyph glyph) {
    const LensSeries *series = self->layer.series;
    double width = lens_pen_line_width(frame) * (lens_is_in_row(self->points.in_row) ? 0.7 : 1);
    gboolean strokes = !self->points.filled || glyph != LENS_GLYPH_FILL;
    g_autofree LensColumns *envelope = envelope_new(self, frame);
    g_autoptr(GArray) curve =
        (envelope ? lens_curve_new_mean : lens_curve_new)(&self->points, self->tree, frame);
    cairo_save(cr);
    lens_pen_clip(frame, cr, strokes ? width / 2 : 0);
    if (self->points.filled) {
        lens_cairo_set_rgb(cr, area_color(frame, series, strokes));
        fill_below(curve, frame, cr);
    }
    lens_pen_set_line(frame, cr, series);
    if (strokes)
        stroke(curve, frame, cr, width);
    cairo_restore(cr);
    lens_cairo_set_rgb(cr, lens_frame_get_color(frame, series));
    draw_lone_points(curve, frame, cr, width * 1.3);
}

static void line_draw(const LensLayer *layer, const LensFrame *outer, cairo_t *cr) {
    const LensPointLayer *self = (const LensPointLayer *)layer;
    LensGlyph glyph = layer->series ? layer->series->spec.glyph : LENS_GLYPH_LINE;
    LensFrame frame;
    if (!lens_frame_enter_row(outer, self->points.in_row, &frame))
        return;
    draw_curve(self, &frame, cr, glyph);
    if (glyph == LENS_GLYPH_MARKED_LINE || glyph == LENS_GLYPH_MARKER || self->points.error)
        draw_markers(self, &frame, cr);
}

/* Between two points, the one that holds at `x` for steps, and else the nearer. */
static gboolean find_along(const LensPoints *points, const LensFrame *frame, double x, double y,
                           LensNearest *nearest) {
    gsize after =
        lens_sorted_count_below(points->x, points->n, lens_mapping_to_value(&frame->x, x));
    if (after == 0 || after == points->n)
        return FALSE;
    gsize before = after - 1, next = points->steps ? before : after;
    gboolean is_log = frame->y.spec->scale == LENS_SCALE_LOG;
    if (!lens_value_shows(points->y[before], is_log) || !lens_value_shows(points->y[next], is_log))
        return FALSE;
    double x0 = lens_mapping_to_position(&frame->x, points->x[before]);
    double x1 = lens_mapping_to_position(&frame->x, points->x[after]);
    double y0 = lens_mapping_to_position(&frame->y, points->y[before]);
    double y1 = lens_mapping_to_position(&frame->y, points->y[next]);
    double share = (x - x0) / (x1 - x0), below = y - (y0 + (y1 - y0) * share);
    nearest->item = share < 0.5 ? before : next;
    nearest->distance = points->filled && below > 0 ? fmin(below, LENS_REACH) : fabs(below);
    return nearest->distance <= 3 * LENS_REACH;
}

static gboolean line_hit(const LensLayer *layer, const LensFrame *outer, double x, double y,
                         LensHit *hit) {
    const LensPointLayer *self = (const LensPointLayer *)layer;
    LensFrame frame;
    LensNearest nearest;
    if (!lens_frame_enter_row(outer, self->points.in_row, &frame) ||
        !lens_rect_contains(frame.area, x, y))
        return FALSE;
    if (!lens_tree_find(self->tree, &frame, x, y, LENS_REACH / 2, &nearest)) {
        if (!find_along(&self->points, &frame, x, y, &nearest))
            return FALSE;
        /* A real point nearby is a better answer than the line between two. */
        nearest.distance += LENS_REACH / 4;
    }
    lens_point_layer_describe(self, &frame, nearest.item, hit);
    hit->distance = nearest.distance;
    return TRUE;
}

void lens_panel_add_line(LensPanel *panel, const LensSeries *series, const LensPoints *points) {
    static const LensLayerClass class = {line_draw, line_hit, lens_point_layer_free,
                                         line_draw_behind};
    lens_point_layer_add(panel, &class, series, points, FALSE);
}

typedef struct {
    LensLayer layer;
    LensPoints edges[2];
    LensTree *trees[2];
} Band;

static void band_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const Band *self = (const Band *)layer;
    g_autoptr(GArray) low = lens_curve_new(&self->edges[0], self->trees[0], frame);
    g_autoptr(GArray) high = lens_curve_new(&self->edges[1], self->trees[1], frame);
    lens_cairo_set_rgb(cr, area_color(frame, layer->series, TRUE));
    if (lens_curve_is_noisy(low, frame) || lens_curve_is_noisy(high, frame)) {
        g_autofree LensColumns *columns = lens_columns_new(low, frame);
        g_autofree LensColumns *tops = lens_columns_new(high, frame);
        for (gsize i = 0; i < columns->n; i++)
            columns->spans[i].from = tops->spans[i].from;
        lens_columns_fill(columns, frame, cr, 0);
        return;
    }
    /* What is under both curves cancels out. */
    double base = frame->area.y + frame->area.height + frame->font_size;
    lens_curve_add_path(low, frame, cr, base);
    lens_curve_add_path(high, frame, cr, base);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(cr);
}

static void band_free(LensLayer *layer) {
    Band *self = (Band *)layer;
    lens_tree_free(self->trees[0]);
    lens_tree_free(self->trees[1]);
    g_free(self);
}

void lens_panel_add_band(LensPanel *panel, const LensSeries *series, const double *x,
                         const double *low, const double *high, gsize n) {
    static const LensLayerClass class = {.free = band_free, .draw_behind = band_draw};
    gboolean log_y = lens_axis_is_log(panel->y);
    /* Both edges need the same gaps. */
    double *edges[] = {lens_figure_alloc(panel->figure, n), lens_figure_alloc(panel->figure, n)};
    for (gsize i = 0; i < n; i++) {
        gboolean shows = lens_value_shows(low[i], log_y) && lens_value_shows(high[i], log_y);
        edges[0][i] = shows ? MIN(low[i], high[i]) : NAN;
        edges[1][i] = shows ? MAX(low[i], high[i]) : NAN;
    }
    Band *self = g_new(Band, 1);
    for (guint i = 0; i < 2; i++) {
        self->edges[i] = (LensPoints){.x = x, .y = edges[i], .n = n};
        self->trees[i] = lens_tree_new(
            &(LensItems){x, x, edges[i], edges[i], n, lens_axis_is_log(panel->x), log_y}, FALSE);
    }
    LensBounds lows = lens_tree_get_bounds(self->trees[0]),
               highs = lens_tree_get_bounds(self->trees[1]);
    self->layer = (LensLayer){&class, series, {lows.x0, lows.x1}, {lows.y0, highs.y1}};
    lens_panel_add_layer(panel, &self->layer);
}
