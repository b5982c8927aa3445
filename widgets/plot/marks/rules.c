#include "base/sorted.h"
#include "widgets/plot/marks/support.h"
#include "widgets/plot/text.h"

/* Rules closer than this, in user units, start to fade. */
#define ROOMY 14.0

/* Closer than this, they would hide the data, and shrink to a strip along the edge. */
#define CROWDED 5.0

typedef struct {
    LensLayer layer;
    LensRules rules;
} Rules;

static const LensMapping *get_mapping(const Rules *self, const LensFrame *frame) {
    return self->rules.horizontal ? &frame->y : &frame->x;
}

/* `edge` is where the label before ends, along the axis. */
static void draw_label(const Rules *self, const LensFrame *frame, cairo_t *cr, const char *label,
                       double position, double *edge) {
    LensFont font = {.size = frame->font_size * 0.85};
    LensSize size = lens_text_measure(label, font);
    LensBounds area = lens_bounds_around(frame->area, 0);
    double gap = font.size * 0.3, x, y;
    if (self->rules.horizontal) {
        x = area.x1 - size.width - gap;
        y = position - size.height >= area.y0 ? position - size.height : position;
        if (x < area.x0 || fabs(y - *edge) < size.height)
            return;
        *edge = y;
    } else {
        x = position + gap + size.width <= area.x1 ? position + gap : position - gap - size.width;
        y = area.y0;
        if (x < fmax(*edge, area.x0))
            return;
        *edge = x + size.width + gap;
    }
    lens_cairo_set_rgb(cr, frame->theme->paper);
    cairo_rectangle(cr, x, y + size.height * 0.1, size.width, size.height * 0.8);
    cairo_fill(cr);
    lens_cairo_set_rgb(
        cr, lens_rgb_mix(lens_frame_get_color(frame, self->layer.series), frame->theme->ink, 0.4));
    lens_text_draw(cr, label, font, x, y, 0, 0);
}

/* The visible rules, one for each pixel at most. */
static GArray *pick_new(const Rules *self, const LensFrame *frame) {
    const LensMapping *mapping = get_mapping(self, frame);
    const double *at = self->rules.at;
    GArray *picked = g_array_new(FALSE, FALSE, sizeof(gsize));
    double pixel = copysign(1 / frame->pixels_per_unit, mapping->end - mapping->start);
    gsize n = self->rules.n, i = lens_sorted_count_below(at, n, mapping->visible.from);
    for (; i < n && !(at[i] > mapping->visible.to); i++) {
        if (!(at[i] >= mapping->visible.from))
            continue;
        g_array_append_val(picked, i);
        double next =
            lens_mapping_to_value(mapping, lens_mapping_to_position(mapping, at[i]) + pixel);
        i += lens_sorted_count_below(at + i + 1, n - i - 1, next);
    }
    return picked;
}

static void rules_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const Rules *self = (const Rules *)layer;
    const LensMapping *mapping = get_mapping(self, frame);
    g_autoptr(GArray) picked = pick_new(self, frame);
    if (picked->len == 0)
        return;
    LensBounds area = lens_bounds_around(frame->area, 0);
    double spacing = fabs(mapping->end - mapping->start) / picked->len;
    double width = lens_pen_hairline(frame) * (picked->len <= 4 && frame->is_vector ? 1.5 : 1);
    lens_pen_set_line(frame, cr, layer->series);
    if (spacing < ROOMY) {
        cairo_set_dash(cr, NULL, 0, 0);
        lens_cairo_set_rgb(cr, lens_rgb_mix(frame->theme->paper,
                                            lens_frame_get_color(frame, layer->series),
                                            spacing < CROWDED ? 0.6 : 0.7 * spacing / ROOMY));
    }
    if (spacing < CROWDED && self->rules.horizontal)
        area.x1 = area.x0 + frame->font_size * 0.35;
    else if (spacing < CROWDED)
        area.y1 = area.y0 + frame->font_size * 0.35;
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_SQUARE);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_MITER);
    cairo_set_line_width(cr, width);
    for (guint i = 0; i < picked->len; i++) {
        double at =
            lens_mapping_to_position(mapping, self->rules.at[g_array_index(picked, gsize, i)]);
        at = lens_frame_snap(frame, at - width / 2) + width / 2;
        gboolean flat = self->rules.horizontal;
        cairo_move_to(cr, flat ? area.x0 : at, flat ? at : area.y0);
        cairo_line_to(cr, flat ? area.x1 : at, flat ? at : area.y1);
    }
    cairo_stroke(cr);
    double edge = -INFINITY;
    for (guint i = 0; self->rules.labels && spacing >= ROOMY && i < picked->len; i++) {
        gsize item = g_array_index(picked, gsize, i);
        if (self->rules.labels[item])
            draw_label(self, frame, cr, self->rules.labels[item],
                       lens_mapping_to_position(mapping, self->rules.at[item]), &edge);
    }
}

static gboolean rules_hit(const LensLayer *layer, const LensFrame *frame, double x, double y,
                          LensHit *hit) {
    const Rules *self = (const Rules *)layer;
    const LensRules *rules = &self->rules;
    const LensMapping *mapping = get_mapping(self, frame);
    double pointer = rules->horizontal ? y : x, distance = LENS_REACH / 3, position = NAN;
    gsize after =
        lens_sorted_count_below(rules->at, rules->n, lens_mapping_to_value(mapping, pointer));
    gsize item = 0;
    for (gsize i = after > 0 ? after - 1 : 0; i <= after && i < rules->n; i++) {
        double at = lens_mapping_to_position(mapping, rules->at[i]);
        if (fabs(at - pointer) <= distance) {
            distance = fabs(at - pointer);
            position = at;
            item = i;
        }
    }
    if (isnan(position))
        return FALSE;
    GString *text = g_string_new(NULL);
    if (!lens_describe_item(text, frame, layer->series, rules->details, item, hit)) {
        lens_describe_value(text, frame, mapping, (LensSpan){rules->at[item], rules->at[item]});
        if (rules->labels && rules->labels[item])
            g_string_append_printf(text, "\n%s", rules->labels[item]);
    }
    LensRect area = frame->area;
    hit->text = g_string_free(text, FALSE);
    hit->mark = rules->horizontal ? (LensRect){area.x, position - 1, area.width, 2}
                                  : (LensRect){position - 1, area.y, 2, area.height};
    hit->distance = distance + LENS_REACH / 3;
    return TRUE;
}

static void rules_free(LensLayer *layer) {
    Rules *self = (Rules *)layer;
    g_clear_pointer(&self->rules.details, lens_table_unref);
    g_free(self);
}

void lens_panel_add_rules(LensPanel *panel, const LensSeries *series, const LensRules *rules) {
    static const LensLayerClass class = {rules_draw, rules_hit, rules_free};
    gboolean is_log = lens_axis_is_log(rules->horizontal ? panel->y : panel->x);
    LensSpan span = LENS_NO_CLAIM;
    for (gsize i = 0; i < rules->n; i++)
        if (lens_value_shows(rules->at[i], is_log))
            span = (LensSpan){fmin(span.from, rules->at[i]), fmax(span.to, rules->at[i])};
    Rules *self = g_new(Rules, 1);
    *self = (Rules){{&class, series, rules->horizontal ? LENS_NO_CLAIM : span,
                     rules->horizontal ? span : LENS_NO_CLAIM},
                    *rules};
    self->rules.labels = lens_figure_keep_texts(panel->figure, rules->labels, rules->n);
    if (rules->details)
        lens_table_ref(rules->details);
    lens_panel_add_layer(panel, &self->layer);
}
