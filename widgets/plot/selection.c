#include "widgets/plot/selection.h"

#include "widgets/plot/text.h"

typedef struct {
    LensLayer layer;
    LensSpan span;
    char *label;
} Selection;

static void draw_label(const LensFrame *frame, cairo_t *cr, const char *label, double middle) {
    LensRect box = {.y = frame->area.y, .height = 1.4 * frame->font_size};
    box.width =
        lens_text_measure(label, (LensFont){0.85 * frame->font_size}).width + frame->font_size;
    box.x = fmax(frame->area.x,
                 fmin(middle - box.width / 2, frame->area.x + frame->area.width - box.width));
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    cairo_fill(cr);
    lens_cairo_set_rgb(cr, frame->theme->paper);
    lens_frame_draw_text(frame, cr, label, box, 0.85);
}

static void draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const Selection *selection = (const Selection *)layer;
    const LensRect *area = &frame->area;
    double left = fmax(lens_mapping_to_position(&frame->x, selection->span.from), area->x - 2);
    double right =
        fmin(lens_mapping_to_position(&frame->x, selection->span.to), area->x + area->width + 2);
    if (left > right)
        return;
    LensRgb accent = frame->theme->accent;
    if (!frame->is_vector) {
        lens_cairo_set_rgba(cr, accent, 0.12);
        cairo_rectangle(cr, round(left), area->y, round(right) - round(left), area->height);
        cairo_fill(cr);
    }
    lens_cairo_set_rgb(cr, accent);
    cairo_rectangle(cr, round(left) - 1, area->y, 1, area->height);
    cairo_rectangle(cr, round(right), area->y, 1, area->height);
    cairo_fill(cr);
    if (selection->label)
        draw_label(frame, cr, selection->label, (left + right) / 2);
}

static void free_selection(LensLayer *layer) {
    g_free(((Selection *)layer)->label);
    g_free(layer);
}

void lens_panel_add_selection(LensPanel *panel, LensSpan span, const char *label) {
    static const LensLayerClass class = {draw, NULL, free_selection};
    Selection *selection = g_new(Selection, 1);
    *selection = (Selection){{&class, NULL, {NAN, NAN}, {NAN, NAN}}, span, g_strdup(label)};
    lens_panel_add_layer(panel, &selection->layer);
}
