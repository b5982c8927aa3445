/* SVG whose text can be searched and edited. Cairo would write outlines, so the text is kept aside
 * while it draws, and added on top. */
#pragma once

#include <cairo.h>
#include <glib.h>

cairo_surface_t *lens_svg_surface_new(cairo_write_func_t write, GString *bytes, double width_pt,
                                      double height_pt);

/* Adds the text to the `bytes` that the finished surface wrote. */
void lens_svg_complete(cairo_surface_t *surface, GString *bytes);

/* One line, in user units. */
typedef struct {
    const char *text; /* valid UTF-8 */
    double x, baseline, width, size;
    double anchor; /* 0, 0.5 or 1: the point that stays put if a viewer has another font */
} LensSvgText;

/* Whether `cr` draws on such a surface. */
gboolean lens_svg_takes_text(cairo_t *cr);

/* In the current colour. FALSE if the clip cuts the line, which must then be drawn as outlines. */
gboolean lens_svg_add_text(cairo_t *cr, const LensSvgText *line);
