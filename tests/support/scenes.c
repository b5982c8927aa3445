#include "tests/support/scenes.h"

const char *const test_scene_names[TEST_N_SCENES] = {"line",  "steps", "scatter", "band",
                                                     "stack", "boxes", "rules",   "rows"};

static void add_rows(LensFigure *figure, LensPanel *panel, LensAxis *axis, const LensSeries *series,
                     const double *y, gsize n) {
    double *tops = lens_figure_alloc(figure, n), *bottoms = lens_figure_alloc(figure, n);
    for (gsize i = 0; i < n; i++) {
        g_autofree char *label = g_strdup_printf("row %zu", i);
        lens_axis_add_row(axis, &(LensRow){label, "50 %", i % 8 != 0,
                                           i % 8 ? LENS_EXPANDER_NONE : LENS_EXPANDER_OPEN});
        tops[i] = i + 0.1;
        bottoms[i] = i + 0.9;
    }
    lens_panel_add_boxes(panel, series, &(LensBoxes){NULL, y, tops, bottoms, n});
}

static void fill(LensFigure *figure, TestScene scene, const double *x, const double *y, gsize n,
                 LensScale scale) {
    static const LensGlyph glyphs[TEST_N_SCENES] = {
        LENS_GLYPH_LINE, LENS_GLYPH_LINE, LENS_GLYPH_MARKER, LENS_GLYPH_FILL,
        LENS_GLYPH_FILL, LENS_GLYPH_FILL, LENS_GLYPH_RULE,   LENS_GLYPH_FILL};
    LensAxis *across =
        lens_figure_add_axis(figure, &(LensAxisSpec){"Time", "ms", scale, .range_name = "x-range"});
    LensAxis *up = lens_figure_add_axis(
        figure, &(LensAxisSpec){"Load", NULL, scene == TEST_SCENE_ROWS ? LENS_SCALE_ROWS : scale,
                                .range_name = "y-range"});
    LensPanel *panel = lens_figure_add_panel(figure, across, up, 1);
    const LensSeries *series =
        lens_figure_add_series(figure, &(LensSeriesSpec){"first", .glyph = glyphs[scene]});
    gboolean steps = scene == TEST_SCENE_STEPS;
    if (scene == TEST_SCENE_LINE || steps) {
        lens_panel_add_line(panel, series, &(LensPoints){x, y, NULL, n, steps, steps});
    } else if (scene == TEST_SCENE_SCATTER) {
        lens_panel_add_scatter(panel, series, &(LensPoints){x, y, n < 100 ? y : NULL, n});
    } else if (scene == TEST_SCENE_BAND) {
        double *high = lens_figure_alloc(figure, n);
        for (gsize i = 0; i < n; i++)
            high[i] = y[i] * 1.5;
        lens_panel_add_band(panel, series, x, y, high, n);
    } else if (scene == TEST_SCENE_STACK) {
        const LensSeries *parts[] = {
            series,
            lens_figure_add_series(figure, &(LensSeriesSpec){"second", .glyph = LENS_GLYPH_FILL})};
        lens_panel_add_stack(panel, &(LensStack){x, n, 2, parts, (const double *[]){y, y}});
    } else if (scene == TEST_SCENE_BOXES) {
        lens_panel_add_boxes(panel, series, &(LensBoxes){x, x + 1, NULL, y, n});
    } else if (scene == TEST_SCENE_RULES) {
        lens_panel_add_rules(panel, series, &(LensRules){x, n});
    } else {
        add_rows(figure, panel, up, series, y, n);
    }
}

LensFigure *test_scene_new_from(TestScene scene, const double *x, const double *y, gsize n,
                                LensScale scale) {
    LensFigure *figure = lens_figure_new(test_scene_names[scene]);
    fill(figure, scene, x, y, n, scale);
    return figure;
}

LensFigure *test_scene_new(TestScene scene, gsize n) {
    LensFigure *figure = lens_figure_new(test_scene_names[scene]);
    g_autoptr(GRand) random = g_rand_new_with_seed(scene);
    double *x = lens_figure_alloc(figure, n + 1), *y = lens_figure_alloc(figure, n);
    for (gsize i = 0; i < n; i++) {
        x[i + 1] = i + 1;
        y[i] = 20 + 10 * sin(20.0 * i / n) + 30 * g_rand_double(random) * g_rand_double(random);
        if (g_rand_double(random) * n < 5)
            y[i] += 30;
    }
    fill(figure, scene, x, y, n, LENS_SCALE_LINEAR);
    return figure;
}

cairo_surface_t *test_layout_paint(const LensLayout *layout, int width, int height) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cr = cairo_create(image);
    lens_layout_draw(layout, cr);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return image;
}
