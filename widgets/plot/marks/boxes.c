#include "widgets/plot/marks/raster.h"
#include "widgets/plot/marks/support.h"
#include "widgets/plot/text.h"

#define LABEL_SCALE 0.85

enum {
    TOO_MANY_SHAPES = 6000,
    TOO_MANY_LABELS = 1500
};

typedef struct {
    LensLayer layer;
    LensBoxes boxes;
    LensTree *tree;
    const LensPanel *panel;
} Boxes;

typedef struct {
    LensBounds at;
    LensRgb color;
    gsize item; /* G_MAXSIZE for several */
} Shape;

typedef struct {
    LensWalk walk;
    const Boxes *self;
    const LensFrame *frame;
    LensRgb color;
    GArray *shapes;
} Gathering;

static void boxes_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr);

/* At least a pixel each way, with a thin gap after what is wide enough to spare it. */
static void fit_ends(const LensFrame *frame, double *from, double *to, gboolean parted) {
    double scale = frame->pixels_per_unit;
    if (!frame->is_vector || *to - *from < 1 / scale) {
        double first = floor(*from * scale + (*to - *from < 1 / scale ? 0 : 0.5));
        *from = first / scale;
        *to = fmax(floor(*to * scale + 0.5), first + 1) / scale;
    }
    if (parted && *to - *from > 6)
        *to -= lens_pen_hairline(frame);
}

static gboolean form_a_rectangle(LensBounds a, LensBounds b) {
    return (a.x0 == b.x0 && a.x1 == b.x1 && a.y0 < b.y1 && a.y1 > b.y0) ||
           (a.y0 == b.y0 && a.y1 == b.y1 && a.x0 < b.x1 && a.x1 > b.x0);
}

static void gather(LensWalk *walk, const LensBounds *at, gsize first, gsize last) {
    Gathering *gathering = (Gathering *)walk;
    const LensFrame *frame = gathering->frame;
    const double *shade = gathering->self->boxes.shade;
    const LensBounds *window = &walk->window;
    Shape shape = {{MAX(at->x0, window->x0), MIN(at->x1, window->x1), MAX(at->y0, window->y0),
                    MIN(at->y1, window->y1)},
                   gathering->color,
                   first == last ? first : G_MAXSIZE};
    if (shade && isnan(shade[first]))
        return;
    if (shade)
        shape.color = lens_rgb_mix(frame->theme->paper, shape.color, shade[first]);
    fit_ends(frame, &shape.at.x0, &shape.at.x1, TRUE);
    fit_ends(frame, &shape.at.y0, &shape.at.y1, shade != NULL);

    GArray *shapes = gathering->shapes;
    Shape *before = shapes->len > 0 ? &g_array_index(shapes, Shape, shapes->len - 1) : NULL;
    if (before && before->color == shape.color && form_a_rectangle(before->at, shape.at)) {
        before->at = lens_bounds_unite(before->at, shape.at);
        before->item = G_MAXSIZE;
    } else {
        g_array_append_val(shapes, shape);
    }
}

static LensRect to_rect(LensBounds at) {
    return (LensRect){at.x0, at.y0, at.x1 - at.x0, at.y1 - at.y0};
}

static void paint_shapes(const GArray *shapes, const LensFrame *frame, cairo_t *cr) {
    const Shape *all = (const Shape *)shapes->data;
    if (shapes->len > (frame->is_vector ? TOO_MANY_SHAPES : TOO_MANY_SHAPES / 20)) {
        LensBounds bounds = all[0].at;
        for (guint i = 1; i < shapes->len; i++)
            bounds = lens_bounds_unite(bounds, all[i].at);
        LensRaster raster = lens_raster(frame, bounds);
        for (guint i = 0; i < shapes->len; i++)
            lens_raster_fill(&raster, all[i].at, all[i].color);
        lens_raster_finish(&raster, cr);
        return;
    }
    for (guint i = 0; i < shapes->len; i++) {
        lens_cairo_add_rect(cr, to_rect(all[i].at));
        if (i + 1 == shapes->len || all[i + 1].color != all[i].color) {
            lens_cairo_set_rgb(cr, all[i].color);
            cairo_fill(cr);
        }
    }
}

static void note_collision(LensWalk *walk, G_GNUC_UNUSED const LensBounds *at,
                           G_GNUC_UNUSED gsize first, G_GNUC_UNUSED gsize last) {
    walk->window.x0 = INFINITY;
}

/* Whether a label would lie in the panel and on no box but a backdrop. */
static gboolean is_free(const Boxes *self, const LensFrame *frame, LensRect rect) {
    if (!lens_rect_contains(frame->area, rect.x, rect.y) ||
        !lens_rect_contains(frame->area, rect.x + rect.width, rect.y + rect.height))
        return FALSE;
    LensWalk walk = {note_collision, lens_bounds_around(rect, -rect.height * 0.15), -1, -1};
    for (guint i = 0; i < self->panel->layers->len && isfinite(walk.window.x0); i++) {
        const Boxes *other = g_ptr_array_index(self->panel->layers, i);
        if (other->layer.class->draw == boxes_draw && other->boxes.y1 &&
            !lens_frame_is_hidden(frame, other->layer.series))
            lens_tree_walk(other->tree, frame, &walk);
    }
    return isfinite(walk.window.x0);
}

static void draw_label(const Boxes *self, const LensFrame *frame, cairo_t *cr, const Shape *shape) {
    const char *label = self->boxes.labels[shape->item];
    LensRect box = to_rect(shape->at);
    gboolean in_rows = lens_axis_is_rows(frame->y.axis);
    double scale = in_rows ? fmin(LABEL_SCALE, box.height * 1.15 / frame->font_size) : LABEL_SCALE;
    if (!label || !*label || scale < 0.6)
        return;
    LensRect inside = {box.x, box.y - box.height * 0.06, box.width, box.height * 1.12};
    lens_cairo_set_rgb(cr, lens_rgb_contrast(shape->color));
    if (lens_frame_draw_text(frame, cr, label, inside, scale) || self->boxes.shade)
        return;
    LensFont font = {.size = frame->font_size * scale};
    double width = lens_text_measure(label, font).width;
    LensRect beside = in_rows ? (LensRect){shape->at.x1 + font.size * 0.4,
                                           box.y + (box.height - font.size) / 2, width, font.size}
                              : (LensRect){box.x + (box.width - width) / 2, box.y - font.size * 1.2,
                                           width, font.size};
    if ((in_rows || width <= box.width * 1.1) && is_free(self, frame, beside)) {
        lens_cairo_set_rgb(cr, frame->theme->ink);
        lens_text_draw(cr, label, font, beside.x, beside.y + beside.height / 2, 0, 0.5);
    }
}

static void boxes_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const Boxes *self = (const Boxes *)layer;
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    double pixel = 1 / frame->pixels_per_unit;
    Gathering gathering = {{gather, lens_bounds_around(frame->area, 0), pixel, pixel},
                           self,
                           frame,
                           lens_frame_get_color(frame, layer->series),
                           shapes};
    lens_tree_walk(self->tree, frame, &gathering.walk);
    paint_shapes(shapes, frame, cr);
    for (guint i = 0; self->boxes.labels && shapes->len <= TOO_MANY_LABELS && i < shapes->len; i++)
        if (g_array_index(shapes, Shape, i).item != G_MAXSIZE)
            draw_label(self, frame, cr, &g_array_index(shapes, Shape, i));
}

static gboolean boxes_hit(const LensLayer *layer, const LensFrame *frame, double x, double y,
                          LensHit *hit) {
    const Boxes *self = (const Boxes *)layer;
    const LensBoxes *boxes = &self->boxes;
    LensNearest nearest;
    if (!lens_tree_find(self->tree, frame, x, y, LENS_REACH / 2, &nearest))
        return FALSE;
    gsize i = nearest.item;
    GString *text = g_string_new(NULL);
    if (!lens_describe_item(text, frame, layer->series, boxes->details, boxes->first_detail + i,
                            hit)) {
        lens_describe_value(
            text, frame, &frame->x,
            (LensSpan){boxes->x0 ? boxes->x0[i] : NAN, boxes->x1 ? boxes->x1[i] : NAN});
        lens_describe_value(
            text, frame, &frame->y,
            (LensSpan){boxes->y0 ? boxes->y0[i] : NAN, boxes->y1 ? boxes->y1[i] : NAN});
        if (boxes->labels && boxes->labels[i])
            g_string_append_printf(text, "\n%s", boxes->labels[i]);
    }
    LensBounds at = nearest.at, area = lens_bounds_around(frame->area, 0);
    at = (LensBounds){MAX(at.x0, area.x0), MIN(at.x1, area.x1), MAX(at.y0, area.y0),
                      MIN(at.y1, area.y1)};
    hit->text = g_string_free(text, FALSE);
    hit->mark = (LensRect){at.x0, at.y0, fmax(at.x1 - at.x0, 1), fmax(at.y1 - at.y0, 1)};
    /* A point on a box is the better answer, and so is anything on a backdrop. */
    hit->distance = nearest.distance + (boxes->y1 ? LENS_REACH / 4 : LENS_REACH * 0.75);
    return TRUE;
}

static void boxes_free(LensLayer *layer) {
    Boxes *self = (Boxes *)layer;
    g_clear_pointer(&self->boxes.details, lens_table_unref);
    lens_tree_free(self->tree);
    g_free(self);
}

/* Bars from an axis's low end need it at zero, or on a logarithmic axis below the shortest. */
static double claim_low_end(double low, const double *highs, gsize n, gboolean is_log) {
    if (low != -INFINITY || !highs)
        return low;
    low = is_log ? NAN : 0;
    for (gsize i = 0; i < n; i++)
        if (lens_value_shows(highs[i], is_log))
            low = fmin(low, is_log ? highs[i] / 2 : highs[i]);
    return low;
}

void lens_panel_add_boxes(LensPanel *panel, const LensSeries *series, const LensBoxes *boxes) {
    static const LensLayerClass class = {boxes_draw, boxes_hit, boxes_free};
    LensItems items = {boxes->x0,
                       boxes->x1,
                       boxes->y0,
                       boxes->y1,
                       boxes->n,
                       lens_axis_is_log(panel->x),
                       lens_axis_is_log(panel->y)};
    Boxes *self = g_new(Boxes, 1);
    *self = (Boxes){.boxes = *boxes, .tree = lens_tree_new(&items, FALSE), .panel = panel};
    self->boxes.labels = lens_figure_keep_texts(panel->figure, boxes->labels, boxes->n);
    if (boxes->details)
        lens_table_ref(boxes->details);
    LensBounds bounds = lens_tree_get_bounds(self->tree);
    self->layer =
        (LensLayer){&class,
                    series,
                    {claim_low_end(bounds.x0, boxes->x1, boxes->n, items.log_x), bounds.x1},
                    {claim_low_end(bounds.y0, boxes->y1, boxes->n, items.log_y), bounds.y1}};
    /* Room after the longest bar, for its label. */
    LensSpan *x = &self->layer.x;
    double room = boxes->labels ? 0.08 : 0.02;
    if (lens_axis_is_rows(panel->y) && !boxes->shade && x->from < x->to)
        x->to = items.log_x ? x->to * pow(x->to / x->from, room) : x->to + (x->to - x->from) * room;
    lens_panel_add_layer(panel, &self->layer);
}
