#include "widgets/plot/pen.h"

#include "widgets/plot/figure-private.h"

double lens_pen_line_width(const LensFrame *frame) {
    return frame->font_size * 0.125;
}

double lens_pen_marker_radius(const LensFrame *frame) {
    return frame->font_size * 0.24;
}

double lens_pen_hairline(const LensFrame *frame) {
    double width = frame->font_size * 0.06;
    return frame->is_vector ? width
                            : fmax(lens_frame_snap(frame, width), 1 / frame->pixels_per_unit);
}

void lens_pen_set_line(const LensFrame *frame, cairo_t *cr, const LensSeries *series) {
    static const struct {
        int n;
        double lengths[4];
    } dashes[LENS_N_DASHES] = {
        {0}, {2, {3.5, 2.8}}, {2, {0.2, 2.2}}, {4, {4.5, 2.3, 0.2, 2.3}}, {2, {8, 3}},
    };
    double width = lens_pen_line_width(frame), lengths[4];
    lens_cairo_set_rgb(cr, lens_frame_get_color(frame, series));
    guint dash = series ? series->dash : 0;
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++)
        lengths[i] = dashes[dash].lengths[i] * width;
    cairo_set_dash(cr, lengths, dashes[dash].n, 0);
    cairo_set_line_width(cr, width);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
}

void lens_pen_add_marker(cairo_t *cr, const LensSeries *series, double x, double y, double radius) {
    /* Regular polygons and stars, scaled to look equally heavy. */
    static const struct {
        int corners;
        double turn, outer, inner;
    } shapes[LENS_N_MARKERS] = {
        {0},
        {4, 0.125, 1.25, 1.25},
        {3, 0, 1.4, 1.4},
        {4, 0, 1.3, 1.3},
        {3, 0.5, 1.4, 1.4},
        {10, 0, 1.55, 0.68},
        {8, 0.125, 1.6, 0.55},
    };
    guint shape = series ? series->marker : 0;
    if (series && series->spec.pale)
        radius *= 0.7;
    cairo_new_sub_path(cr);
    if (shapes[shape].corners == 0)
        cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * G_PI * (shapes[shape].turn + (double)i / shapes[shape].corners);
        double reach = radius * (i % 2 ? shapes[shape].inner : shapes[shape].outer);
        cairo_line_to(cr, x + reach * sin(angle), y - reach * cos(angle));
    }
    cairo_close_path(cr);
}

void lens_pen_add_hairline(const LensFrame *frame, cairo_t *cr, double x0, double y0, double x1,
                           double y1) {
    double width = lens_pen_hairline(frame);
    double left = lens_frame_snap(frame, MIN(x0, x1) - width / 2);
    double top = lens_frame_snap(frame, MIN(y0, y1) - width / 2);
    cairo_rectangle(cr, left, top, lens_frame_snap(frame, MAX(x0, x1) - width / 2) - left + width,
                    lens_frame_snap(frame, MAX(y0, y1) - width / 2) - top + width);
}

void lens_pen_clip(const LensFrame *frame, cairo_t *cr, double margin) {
    LensRect area = frame->area;
    margin = ceil(margin * frame->pixels_per_unit) / frame->pixels_per_unit;
    cairo_rectangle(cr, area.x - margin, area.y - margin, area.width + 2 * margin,
                    area.height + 2 * margin);
    cairo_clip(cr);
}
