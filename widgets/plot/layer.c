#include "widgets/plot/figure-private.h"
#include "widgets/plot/scaler.h"
#include "widgets/plot/text.h"

LensScaler lens_scaler(const LensMapping *mapping) {
    gboolean is_log = mapping->spec->scale == LENS_SCALE_LOG;
    double from = is_log ? log(mapping->visible.from) : mapping->visible.from;
    double to = is_log ? log(mapping->visible.to) : mapping->visible.to;
    double factor = (mapping->end - mapping->start) / (to - from);
    return (LensScaler){from, isnormal(factor) ? factor : 1, mapping->start, is_log};
}

double lens_mapping_to_position(const LensMapping *mapping, double value) {
    LensScaler scaler = lens_scaler(mapping);
    return lens_scale(&scaler, value);
}

double lens_mapping_to_value(const LensMapping *mapping, double position) {
    LensScaler scaler = lens_scaler(mapping);
    double value = scaler.origin + (position - scaler.start) / scaler.factor;
    return scaler.is_log ? exp(value) : value;
}

void lens_hit_clear(LensHit *hit) {
    g_clear_pointer(&hit->text, g_free);
    g_clear_pointer(&hit->jump, lens_jump_free);
    *hit = (LensHit){0};
}

LensRgb lens_frame_get_color(const LensFrame *frame, const LensSeries *series) {
    return lens_series_get_color(series, frame->view);
}

gboolean lens_frame_is_hidden(const LensFrame *frame, const LensSeries *series) {
    return lens_view_hides(frame->view, series);
}

const char *lens_frame_get_label(const LensFrame *frame, const LensSeries *series) {
    return lens_view_get_label(frame->view, series ? series->spec.name : NULL);
}

double lens_frame_snap(const LensFrame *frame, double position) {
    return frame->is_vector ? position
                            : round(position * frame->pixels_per_unit) / frame->pixels_per_unit;
}

void lens_cairo_set_rgba(cairo_t *cr, LensRgb rgb, double alpha) {
    cairo_set_source_rgba(cr, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                          (rgb & 0xff) / 255.0, alpha);
}

void lens_cairo_set_rgb(cairo_t *cr, LensRgb rgb) {
    lens_cairo_set_rgba(cr, rgb, 1);
}

gboolean lens_frame_draw_text(const LensFrame *frame, cairo_t *cr, const char *text, LensRect box,
                              double scale) {
    LensFont font = {.size = frame->font_size * scale};
    if (!text || !*text || !(box.height >= font.size * 0.95) || !(box.width >= font.size * 0.6))
        return FALSE;
    if (lens_text_measure(text, font).width + font.size * 0.2 > box.width)
        return FALSE;
    lens_text_draw(cr, text, font, box.x + box.width / 2, box.y + box.height / 2, 0.5, 0.5);
    return TRUE;
}
