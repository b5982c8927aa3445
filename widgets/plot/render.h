/* The one drawing path, for the screen, every file format and the report. */
#pragma once

#include <stdio.h>

#include "widgets/plot/layer.h"

/* A figure laid out under a view. It borrows both. One thread uses it. */
typedef struct LensLayout LensLayout;

/* Sizes are in the user units of the context it will be drawn on: 96 to the inch. */
LensLayout *lens_layout_new(const LensFigure *figure, const LensView *view, double width,
                            double height, double pixels_per_unit, gboolean is_vector);
void lens_layout_free(LensLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensLayout, lens_layout_free)

void lens_layout_draw(const LensLayout *layout, cairo_t *cr);

/* One for each panel, from the top. On an axis of rows, `visible` and `extent` count rows. */
guint lens_layout_count_frames(const LensLayout *layout);
const LensFrame *lens_layout_get_frame(const LensLayout *layout, guint index);

/* The marks or the row label at a position. */
gboolean lens_layout_hit(const LensLayout *layout, double x, double y, LensHit *hit);

/* The name of the series whose legend entry is at a position, or NULL. */
const char *lens_layout_find_legend_entry(const LensLayout *layout, double x, double y);

/* For controls and accessibility. */
const char *lens_figure_get_title(const LensFigure *figure);
guint lens_figure_count_series(const LensFigure *figure);
const LensSeries *lens_figure_get_series(const LensFigure *figure, guint index);
const LensSeriesSpec *lens_series_get_spec(const LensSeries *series);
LensRgb lens_series_get_color(const LensSeries *series, const LensView *view);

/* The size that a file would have, in user units, and its pixels per unit. */
void lens_figure_measure(const LensFigure *figure, const LensView *view, double *width,
                         double *height, double *pixels_per_unit);

typedef enum {
    LENS_IMAGE_PNG,
    LENS_IMAGE_PDF,
    LENS_IMAGE_SVG,
    LENS_IMAGE_EPS,
} LensImageFormat;

/* The same figure and view give the same bytes. */
gboolean lens_figure_write(const LensFigure *figure, const LensView *view, LensImageFormat format,
                           FILE *file, GError **error);

/* Starts loading the fonts on another thread, to save the first figure that wait. Call the second
 * before the program exits. */
void lens_fonts_preload(void);
void lens_fonts_finish_preload(void);
