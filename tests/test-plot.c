/* The plot engine's marks and ranges, judged by the pixels and by what hovering finds. */
#include "tests/support.h"
#include "tests/support/scenes.h"

enum {
    WIDTH = 500,
    HEIGHT = 300,
    WHITE = 0xffffff
};

static LensRgb pixel_at(cairo_surface_t *image, double x, double y) {
    const guchar *row =
        cairo_image_surface_get_data(image) + (gsize)y * cairo_image_surface_get_stride(image);
    return ((const guint32 *)row)[(gsize)x] & WHITE;
}

static LensRgb pixel_of(cairo_surface_t *image, const LensFrame *frame, double x, double y) {
    return pixel_at(image, lens_mapping_to_position(&frame->x, x),
                    lens_mapping_to_position(&frame->y, y));
}

static gboolean is_marked_near(cairo_surface_t *image, const LensFrame *frame, double x, double y) {
    x = lens_mapping_to_position(&frame->x, x);
    y = lens_mapping_to_position(&frame->y, y);
    for (int dx = -2; dx <= 2; dx++)
        for (int dy = -2; dy <= 2; dy++)
            if (pixel_at(image, CLAMP(x + dx, 0, WIDTH - 1), CLAMP(y + dy, 0, HEIGHT - 1)) != WHITE)
                return TRUE;
    return FALSE;
}

static double *count_new(gsize n) {
    double *x = g_new(double, n + 1);
    for (gsize i = 0; i <= n; i++)
        x[i] = i;
    return x;
}

static void test_no_spike_is_lost(void) {
    const TestScene scenes[] = {TEST_SCENE_LINE, TEST_SCENE_STEPS, TEST_SCENE_SCATTER,
                                TEST_SCENE_BAND, TEST_SCENE_BOXES};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(LensView) view = lens_view_new();
    lens_view_set_range(view, "y-range", (LensSpan){0, 200});
    for (guint round = 0; round < 60; round++) {
        gsize n = (gsize)pow(10, g_rand_double_range(random, 2.1, 5));
        gsize spike = g_rand_int_range(random, 1, n / 2);
        g_autofree double *x = count_new(n), *y = g_new(double, n);
        for (gsize i = 0; i < n; i++)
            y[i] = i == spike ? 100 : g_rand_double_range(random, 10, round % 2 ? 10.1 : 40);
        TestScene scene = scenes[round % G_N_ELEMENTS(scenes)];
        g_autoptr(LensFigure) figure = test_scene_new_from(scene, x, y, n, LENS_SCALE_LINEAR);
        lens_figure_set_bare(figure);
        g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
        const LensFrame *frame = lens_layout_get_frame(layout, 0);
        cairo_surface_t *image = test_layout_paint(layout, WIDTH, HEIGHT);
        g_assert_true(is_marked_near(image, frame, spike, 99.5));
        g_assert_false(is_marked_near(image, frame, spike, 160));
        g_assert_false(is_marked_near(image, frame, n * 0.75, 80));
        cairo_surface_destroy(image);
    }
}

static void test_hover_finds_the_nearest_point(void) {
    enum {
        N = 5000
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree double *x = g_new(double, N), *y = g_new(double, N);
    for (gsize i = 0; i < N; i++) {
        x[i] = exp(g_rand_double_range(random, 0, 9));
        y[i] = i % 50 ? exp(g_rand_double_range(random, -3, 3)) : -1;
    }
    g_autoptr(LensFigure) figure = test_scene_new_from(TEST_SCENE_SCATTER, x, y, N, LENS_SCALE_LOG);
    g_autoptr(LensView) view = lens_view_new();
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    const LensFrame *frame = lens_layout_get_frame(layout, 0);
    for (guint round = 0; round < 100; round++) {
        double at_x = frame->area.x + frame->area.width * g_rand_double_range(random, 0.1, 0.9);
        double at_y = frame->area.y + frame->area.height * g_rand_double_range(random, 0.1, 0.9);
        double nearest = INFINITY;
        for (gsize i = 0; i < N; i++)
            nearest = fmin(nearest, hypot(lens_mapping_to_position(&frame->x, x[i]) - at_x,
                                          lens_mapping_to_position(&frame->y, y[i]) - at_y));
        g_auto(LensHit) hit = {0};
        g_assert_true(lens_layout_hit(layout, at_x, at_y, &hit));
        g_assert_cmpfloat_with_epsilon(hit.distance, nearest, 1e-9);
    }
}

static void test_hover_gives_values_and_jumps(void) {
    static const double x[] = {1, 2, 3}, y[] = {10, 25.5, 20};
    g_autoptr(LensFigure) figure = test_scene_new_from(TEST_SCENE_LINE, x, y, 3, LENS_SCALE_LINEAR);
    g_autoptr(LensTable) details = lens_table_new("jobs", "Jobs");
    lens_table_add_int_column(details, "job", "Job");
    lens_table_set_jump(details, lens_jump_set(lens_jump_new("timeline"), "task", "{job}"));
    for (int job = 7; job < 10; job++)
        lens_table_add_int(details, job);
    LensPanel *panel =
        lens_figure_add_panel(figure, lens_figure_add_axis(figure, &(LensAxisSpec){0}),
                              lens_figure_add_axis(figure, &(LensAxisSpec){0}), 1);
    lens_panel_add_scatter(panel, NULL, &(LensPoints){x, y, .n = 3, .details = details});

    g_autoptr(LensView) view = lens_view_new();
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    for (guint i = 0; i < 2; i++) {
        const LensFrame *frame = lens_layout_get_frame(layout, i);
        g_auto(LensHit) hit = {0};
        g_assert_true(lens_layout_hit(layout, lens_mapping_to_position(&frame->x, 2) + 1,
                                      lens_mapping_to_position(&frame->y, 25.5) + 1, &hit));
        g_assert_cmpstr(hit.text, ==, i == 0 ? "first\nTime: 2 ms\nLoad: 25.5" : "Job: 8");
        if (i == 1)
            g_assert_cmpstr(g_array_index(hit.jump->settings, LensSetting, 0).value, ==, "8");
    }
}

/* The series' colour runs through the means, and the stack's first part ends at them. */
static void test_dense_marks_show_means(void) {
    enum {
        N = 100000
    };
    g_autofree double *x = count_new(N), *y = g_new(double, N);
    for (gsize i = 0; i < N; i++)
        y[i] = i % 4 ? 0 : 100;
    g_autoptr(LensView) view = lens_view_new();
    for (guint stacked = 0; stacked < 2; stacked++) {
        g_autoptr(LensFigure) figure = test_scene_new_from(
            stacked ? TEST_SCENE_STACK : TEST_SCENE_LINE, x, y, N, LENS_SCALE_LINEAR);
        lens_figure_set_bare(figure);
        g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
        const LensFrame *frame = lens_layout_get_frame(layout, 0);
        cairo_surface_t *image = test_layout_paint(layout, WIDTH, HEIGHT);
        LensRgb first = lens_series_get_color(lens_figure_get_series(figure, 0), view);
        if (stacked) {
            g_assert_cmphex(pixel_of(image, frame, N / 2.0, 23), ==, first);
            g_assert_cmphex(pixel_of(image, frame, N / 2.0, 27), ==,
                            lens_series_get_color(lens_figure_get_series(figure, 1), view));
            g_assert_cmphex(pixel_of(image, frame, N / 2.0, 53), ==, WHITE);
        } else {
            LensRgb range = pixel_of(image, frame, N / 2.0, 95);
            g_assert_cmphex(range, !=, WHITE);
            for (int column = 0; column < WIDTH; column++) {
                g_assert_cmphex(pixel_at(image, column, lens_mapping_to_position(&frame->y, 95)),
                                ==, range);
                g_assert_cmphex(pixel_at(image, column, lens_mapping_to_position(&frame->y, 5)), ==,
                                range);
            }
            g_assert_cmphex(pixel_of(image, frame, N / 2.0, 25), <, range);
        }
        cairo_surface_destroy(image);
    }
}

static void test_gaps_and_edges(void) {
    static const double x[] = {0, 1, 2, 3, 1e6}, y[] = {5, 5, NAN, 5, 5};
    g_autoptr(LensView) view = lens_view_new();
    for (TestScene scene = TEST_SCENE_LINE; scene <= TEST_SCENE_STEPS; scene++) {
        g_autoptr(LensFigure) figure = test_scene_new_from(scene, x, y, 5, LENS_SCALE_LINEAR);
        lens_figure_set_bare(figure);
        for (guint inside = 0; inside < 2; inside++) {
            lens_view_set_range(view, "x-range",
                                inside ? (LensSpan){100, 100.001} : (LensSpan){0.2, 4});
            g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
            const LensFrame *frame = lens_layout_get_frame(layout, 0);
            cairo_surface_t *image = test_layout_paint(layout, WIDTH, HEIGHT);
            g_assert_true(is_marked_near(image, frame, inside ? 100.0005 : 0.5, 5));
            if (!inside) {
                g_assert_cmpint(is_marked_near(image, frame, 1.5, 5), ==,
                                scene == TEST_SCENE_STEPS);
                g_assert_false(is_marked_near(image, frame, 2.5, 5));
                g_assert_true(is_marked_near(image, frame, 3.9, 5));
            }
            cairo_surface_destroy(image);
        }
    }
}

static void test_lone_points_show(void) {
    static const double x[] = {0, 1, 2, 3}, y[] = {NAN, 5, NAN, NAN};
    g_autoptr(LensView) view = lens_view_new();
    lens_view_set_range(view, "x-range", (LensSpan){0, 3});
    g_autoptr(LensFigure) figure = test_scene_new_from(TEST_SCENE_LINE, x, y, 4, LENS_SCALE_LINEAR);
    lens_figure_set_bare(figure);
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    const LensFrame *frame = lens_layout_get_frame(layout, 0);
    cairo_surface_t *image = test_layout_paint(layout, WIDTH, HEIGHT);
    g_assert_cmphex(pixel_of(image, frame, 1, 5), ==,
                    lens_frame_get_color(frame, lens_figure_get_series(figure, 0)));
    g_assert_false(is_marked_near(image, frame, 1.5, 5));
    cairo_surface_destroy(image);
}

static void test_y_fits_the_visible_series(void) {
    static const double x[] = {0, 1}, low[] = {1, 2}, high[] = {1, 1000};
    g_autoptr(LensFigure) figure = lens_figure_new(NULL);
    LensPanel *panel =
        lens_figure_add_panel(figure, lens_figure_add_axis(figure, &(LensAxisSpec){0}),
                              lens_figure_add_axis(figure, &(LensAxisSpec){.from_zero = TRUE}), 1);
    lens_panel_add_line(panel, lens_figure_add_series(figure, &(LensSeriesSpec){"low"}),
                        &(LensPoints){x, low, .n = 2});
    lens_panel_add_line(panel, lens_figure_add_series(figure, &(LensSeriesSpec){"high"}),
                        &(LensPoints){x, high, .n = 2});
    g_autoptr(LensView) view = lens_view_new();
    for (guint hidden = 0; hidden < 2; hidden++) {
        g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
        LensSpan visible = lens_layout_get_frame(layout, 0)->y.visible;
        g_assert_cmpfloat(visible.from, ==, 0);
        g_assert_cmpfloat_with_epsilon(visible.to, hidden ? 2.1 : 1050, 1e-6);
        g_hash_table_add(view->hidden, g_strdup("high"));
    }
}

static void test_y_fits_the_visible_parts(void) {
    static const double edges[] = {0, 1, 2}, values[] = {10, 20};
    g_autoptr(LensFigure) figure =
        test_scene_new_from(TEST_SCENE_STACK, edges, values, 2, LENS_SCALE_LINEAR);
    g_autoptr(LensView) view = lens_view_new();
    g_hash_table_add(view->hidden, g_strdup("second"));
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    g_assert_cmpfloat_with_epsilon(lens_layout_get_frame(layout, 0)->y.visible.to, 21, 1e-6);
}

static void test_rows_scroll_on_screens_only(void) {
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_ROWS, 100000);
    g_autoptr(LensView) view = lens_view_new();
    view->first_row = 500;
    g_autoptr(LensLayout) whole = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    g_assert_cmpfloat(lens_layout_get_frame(whole, 0)->y.visible.to, ==, 100000);
    view->scrolls = TRUE;
    g_autoptr(LensLayout) part = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    const LensFrame *frame = lens_layout_get_frame(part, 0);
    g_assert_cmpfloat(frame->y.visible.from, ==, 500);
    g_assert_cmpfloat(frame->y.visible.to, <, 520);
    g_auto(LensHit) hit = {0};
    g_assert_true(lens_layout_hit(part, frame->area.x - 10,
                                  lens_mapping_to_position(&frame->y, 502.5), &hit));
    g_assert_cmpstr(hit.text, ==, "row 502\n50 %");
}

static double wild_value(GRand *random) {
    static const double wild[] = {NAN,   INFINITY, -INFINITY,   G_MAXDOUBLE, -G_MAXDOUBLE,
                                  1e300, 5e-324,   1e-300,      0,           -1,
                                  1,     1e15,     1e15 + 0.125};
    guint pick = g_rand_int_range(random, 0, 2 * G_N_ELEMENTS(wild));
    return pick < G_N_ELEMENTS(wild) ? wild[pick] : g_rand_double_range(random, -10, 100);
}

static void test_wild_values(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint round = 0; round < 1200; round++) {
        gsize n = g_rand_int_range(random, 0, round % 31 ? 12 : 4000);
        g_autofree double *x = count_new(n), *y = g_new(double, n + 1);
        for (gsize i = 0; i <= n; i++) {
            x[i] = round % 3 ? x[i] : wild_value(random);
            y[i] = wild_value(random);
        }
        g_autoptr(LensFigure) figure =
            test_scene_new_from(round % TEST_N_SCENES, x, y, n,
                                g_rand_boolean(random) ? LENS_SCALE_LOG : LENS_SCALE_LINEAR);
        g_autoptr(LensView) view = lens_view_new();
        view->scrolls = g_rand_boolean(random);
        view->first_row = wild_value(random);
        for (guint i = 0; i < 2; i++)
            if (g_rand_boolean(random))
                lens_view_set_range(view, i ? "x-range" : "y-range",
                                    (LensSpan){wild_value(random), wild_value(random)});
        int width = g_rand_int_range(random, 1, WIDTH),
            height = g_rand_int_range(random, 1, HEIGHT);
        g_autoptr(LensLayout) layout =
            lens_layout_new(figure, view, width, height, 1, g_rand_boolean(random));
        const LensFrame *frame = lens_layout_get_frame(layout, 0);
        g_assert_true(isnormal(frame->x.visible.to - frame->x.visible.from));
        g_assert_cmpfloat(frame->y.visible.to, >, frame->y.visible.from);
        cairo_surface_destroy(test_layout_paint(layout, width, height));
        g_auto(LensHit) hit = {0};
        lens_layout_hit(layout, width * g_rand_double(random), height * g_rand_double(random),
                        &hit);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/plot/no-spike-is-lost", test_no_spike_is_lost);
    g_test_add_func("/plot/hover-finds-the-nearest-point", test_hover_finds_the_nearest_point);
    g_test_add_func("/plot/hover-gives-values-and-jumps", test_hover_gives_values_and_jumps);
    g_test_add_func("/plot/dense-marks-show-means", test_dense_marks_show_means);
    g_test_add_func("/plot/gaps-and-edges", test_gaps_and_edges);
    g_test_add_func("/plot/lone-points-show", test_lone_points_show);
    g_test_add_func("/plot/y-fits-the-visible-series", test_y_fits_the_visible_series);
    g_test_add_func("/plot/y-fits-the-visible-parts", test_y_fits_the_visible_parts);
    g_test_add_func("/plot/rows-scroll-on-screens-only", test_rows_scroll_on_screens_only);
    g_test_add_func("/plot/wild-values", test_wild_values);
    return g_test_run();
}
