/* What surrounds the marks (ticks, legend, colours) and the files that figures become. */
#include "figures/registry.h"
#include "figures/view-params.h"
#include "tests/support.h"
#include "tests/support/scenes.h"
#include "widgets/plot/ticks.h"

static const char *save(const LensFigure *figure, const LensView *view, LensImageFormat format,
                        const char *path) {
    FILE *file = fopen(path, "wb");
    g_autoptr(GError) error = NULL;
    lens_figure_write(figure, view, format, file, &error);
    g_assert_no_error(error);
    g_assert_cmpint(fclose(file), ==, 0);
    return path;
}

static GBytes *bytes_of(const char *path) {
    char *contents;
    gsize length;
    g_assert_true(g_file_get_contents(path, &contents, &length, NULL));
    return g_bytes_new_take(contents, length);
}

static void test_ticks(void) {
    static const struct {
        LensScale scale;
        LensTicks ticks;
        LensSpan range;
        const char *labels;
    } cases[] = {
        {LENS_SCALE_LINEAR, LENS_TICKS_NUMBER, {0, 1}, "0|0.2|0.4|0.6|0.8|1.0|"},
        {LENS_SCALE_LINEAR, LENS_TICKS_NUMBER, {-12, 25}, "−10|0|10|20|"},
        {LENS_SCALE_LINEAR, LENS_TICKS_NUMBER, {0, 5e9}, "0|10⁹|2×10⁹|3×10⁹|4×10⁹|5×10⁹|"},
        {LENS_SCALE_LINEAR,
         LENS_TICKS_NUMBER,
         {3600000.0000105, 3600000.0000145},
         "0.000001|0.000002|0.000003|0.000004| − 3600000.00001"},
        {LENS_SCALE_LINEAR, LENS_TICKS_WHOLE, {0, 2.2}, "0|1|2|"},
        {LENS_SCALE_LINEAR, LENS_TICKS_BYTES, {0, 2200000}, "0 B|512 KiB|1 MiB|1.5 MiB|2 MiB|"},
        {LENS_SCALE_LINEAR,
         LENS_TICKS_CLOCK,
         {0, 7200},
         "23:00|23:30|00:00|00:30|01:00|, 2023-12-31"},
        {LENS_SCALE_LINEAR,
         LENS_TICKS_CLOCK,
         {1, 1.31},
         "23:00:01.0|23:00:01.1|23:00:01.2|23:00:01.3|, 2023-12-31"},
        {LENS_SCALE_LOG, LENS_TICKS_NUMBER, {0.01, 1000}, "0.01|0.1|1|10|100|1000|"},
        {LENS_SCALE_LOG, LENS_TICKS_NUMBER, {0.4, 12}, "0.5|1|2|5|10|"},
        {LENS_SCALE_LOG, LENS_TICKS_NUMBER, {1e-9, 1e9}, "10⁻⁸|10⁻⁴|10⁰|10⁴|10⁸|"},
        {LENS_SCALE_LOG, LENS_TICKS_NUMBER, {101, 104}, "101|102|103|104|"},
        {LENS_SCALE_LOG, LENS_TICKS_BYTES, {1000, 1.1e9}, "1 KiB|32 KiB|1 MiB|32 MiB|1 GiB|"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        LensAxisSpec spec = {
            .scale = cases[i].scale, .ticks = cases[i].ticks, .clock_origin_us = 1704063600000000};
        LensTickSet set;
        lens_ticks_choose(&set, &(LensMapping){.spec = &spec, .visible = cases[i].range}, 5);
        g_autoptr(GString) labels = g_string_new(NULL);
        for (guint t = 0; t < set.count; t++)
            if (set.ticks[t].label[0])
                g_string_append_printf(labels, "%s|", set.ticks[t].label);
        g_assert_cmpstr(g_string_append(labels, set.suffix)->str, ==, cases[i].labels);
    }
}

/* The colours of the names, in the order given, when the figure lists them forwards or backwards.
 */
static GArray *colors_new(const char *names, LensColor color, gboolean backwards) {
    g_auto(GStrv) words = g_strsplit(names, " ", 0);
    g_autoptr(LensFigure) figure = lens_figure_new(NULL);
    g_autoptr(LensView) view = lens_view_new();
    guint n = g_strv_length(words);
    for (guint i = 0; i < n; i++)
        lens_figure_add_series(figure,
                               &(LensSeriesSpec){words[backwards ? n - 1 - i : i], .color = color});
    GArray *colors = g_array_new(FALSE, FALSE, sizeof(LensRgb));
    for (guint i = 0; i < n; i++) {
        LensRgb rgb =
            lens_series_get_color(lens_figure_get_series(figure, backwards ? n - 1 - i : i), view);
        g_array_append_val(colors, rgb);
    }
    return colors;
}

static void test_named_colors(void) {
    static const char *const sets[] = {"GEMM POTRF SYRK TRSM", "dgemm getrf trsm_ll trsm_ru",
                                       "a b c d e f g h i j k l"};
    for (guint s = 0; s < G_N_ELEMENTS(sets); s++) {
        g_autoptr(GArray) forwards = colors_new(sets[s], LENS_COLOR_NAMED, FALSE);
        g_autoptr(GArray) backwards = colors_new(sets[s], LENS_COLOR_NAMED, TRUE);
        const LensRgb *colors = (const LensRgb *)forwards->data;
        g_assert_cmpmem(colors, forwards->len * sizeof *colors, backwards->data,
                        backwards->len * sizeof *colors);
        for (guint i = 0; i < forwards->len; i++)
            for (guint j = 0; j < i; j++)
                g_assert_cmphex(colors[i], !=, colors[j]);
    }
    for (LensColor color = LENS_COLOR_NAMED; color <= LENS_COLOR_MUTED; color++) {
        g_autoptr(GArray) alone = colors_new("GEMM", color, FALSE);
        g_autoptr(GArray) among = colors_new("GEMM a b c d e f g", color, TRUE);
        g_assert_cmphex(g_array_index(alone, LensRgb, 0), ==, g_array_index(among, LensRgb, 0));
    }
}

static void test_legend(void) {
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_LINE, 10);
    for (guint i = 1; i < 100000; i++) {
        g_autofree char *name = g_strdup_printf("name%u", i);
        lens_figure_add_series(figure, &(LensSeriesSpec){name, .color = LENS_COLOR_NAMED});
    }
    g_autoptr(LensView) view = lens_view_new();
    g_hash_table_add(view->hidden, g_strdup("first"));
    g_autofree char *text = test_pdf_text(save(figure, view, LENS_IMAGE_PDF, "legend.pdf"));
    g_assert_null(strstr(text, "first"));
    g_auto(GStrv) entries = g_strsplit(text, "name", 0);
    g_autofree char *rest = g_strdup_printf("+%u more", 100000 - g_strv_length(entries));
    test_assert_contains(text, rest);

    view->scrolls = TRUE;
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, 600, 400, 1, FALSE);
    gboolean found = FALSE;
    for (int y = 300; y < 400; y += 5)
        for (int x = 0; x < 600; x += 10)
            found |= g_strcmp0(lens_layout_find_legend_entry(layout, x, y), "first") == 0;
    g_assert_true(found);
}

static void test_legend_heading(void) {
    g_free(test_cli_ok("timeline", test_source_path("resources/samples/cholesky-lws"), "--panel",
                       "breakdown", "-o", "parts.pdf"));
    g_autofree char *text = test_pdf_text("parts.pdf");
    test_assert_contains(text, "Breakdown:");
}

static void test_unknown_names(void) {
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_LINE, 10);
    g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_timeline);
    g_autoptr(LensProblems) problems = lens_problems_new();
    lens_params_set(params, "label", "Time=t", NULL);
    lens_params_set(params, "color", "first=red", NULL);
    lens_params_set(params, "hide", "first,frist", NULL);
    lens_view_params_check_names(params, figure, problems);
    g_assert_cmpuint(lens_problems_count(problems), ==, 1);
    g_assert_cmpint(lens_problems_get(problems, 0)->count, ==, 1);
    test_assert_contains(lens_problems_get(problems, 0)->message, "--hide names “frist”");
}

static void test_names_stay_text(void) {
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_LINE, 10);
    g_autoptr(LensView) view = lens_view_new();
    view->title = g_strdup("<b>bold</b> &amp; \xff\x1b end");
    g_hash_table_insert(view->labels, g_strdup("Time"), g_strdup("Durée"));
    g_autofree char *text = test_pdf_text(save(figure, view, LENS_IMAGE_PDF, "names.pdf"));
    test_assert_contains(text, "<b>bold</b> &amp;");
    test_assert_contains(text, "Durée (ms)");
}

static void test_files_repeat_and_stay_small(void) {
    g_autoptr(LensView) view = lens_view_new();
    view->width = 480;
    view->height = 300;
    for (TestScene scene = 0; scene < TEST_N_SCENES; scene++) {
        g_autoptr(LensFigure) figure = test_scene_new(scene, 100000);
        for (LensImageFormat format = LENS_IMAGE_PNG; format <= LENS_IMAGE_EPS; format++) {
            g_autoptr(GBytes) first = bytes_of(save(figure, view, format, "first"));
            g_autoptr(GBytes) second = bytes_of(save(figure, view, format, "second"));
            g_assert_true(g_bytes_equal(first, second));
            gsize size = g_bytes_get_size(first);
            g_assert_cmpuint(size, <, 300000);
            g_assert_null(memmem(g_bytes_get_data(first, NULL), size, "CreationDate", 12));
            g_assert_null(memmem(g_bytes_get_data(first, NULL), size, "Fallback Image", 14));
        }
    }
}

static void test_crowded_rows_say_so(void) {
    g_autoptr(LensView) view = lens_view_new();
    for (gsize n = 100; n <= 100000; n *= 1000) {
        g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_ROWS, n);
        g_autofree char *text = test_pdf_text(save(figure, view, LENS_IMAGE_PDF, "a.pdf"));
        g_assert_cmpint(strstr(text, "rows share each pixel") != NULL, ==, n > 100);
    }
}

static void test_png_holds_the_pixels_drawn(void) {
    enum {
        WIDTH = 333,
        HEIGHT = 401
    };
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_STACK, 50);
    g_autoptr(LensView) view = lens_view_new();
    view->width = WIDTH;
    view->height = HEIGHT;
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    cairo_surface_t *drawn = test_layout_paint(layout, WIDTH, HEIGHT);
    cairo_surface_t *read =
        cairo_image_surface_create_from_png(save(figure, view, LENS_IMAGE_PNG, "a.png"));
    g_assert_cmpint(cairo_image_surface_get_height(read), ==, HEIGHT);
    const guint32 *a = (const guint32 *)cairo_image_surface_get_data(drawn);
    const guint32 *b = (const guint32 *)cairo_image_surface_get_data(read);
    for (guint i = 0; i < WIDTH * HEIGHT; i++)
        g_assert_cmphex(a[i] & 0xffffff, ==, b[i] & 0xffffff);
    cairo_surface_destroy(drawn);
    cairo_surface_destroy(read);
}

static void test_sizes(void) {
    static const struct {
        const char *size, *dpi;
        int width, height;
    } cases[] = {
        {"--theme=dark", "--no-title", 1440, 900},
        {"--size=801x333", "--no-title", 801, 333},
        {"--size=3840x2160", "--no-title", 3840, 2160},
        {"--size=800x600", "--dpi=200", 800, 600},
        {"--size=4x3in", "--no-title", 1200, 900},
        {"--size=2.54x5.08cm", "--dpi=100", 100, 200},
    };
    test_write("a.data", "name\t0\tCPU 0\n0\t100.0\t100.0\t50.0\t25.0\n");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_free(test_cli_ok("activity", "a.data", cases[i].size, cases[i].dpi, "-o", "a.png"));
        TestImage image = test_png_inspect("a.png");
        g_assert_cmpint(image.width, ==, cases[i].width);
        g_assert_cmpint(image.height, ==, cases[i].height);
    }
    test_assert_fails(
        test_cli("activity", "a.data", "--size=100x100in", "--dpi=2400", "-o", "b.png"), 2,
        "too large");
    g_assert_false(g_file_test("b.png", G_FILE_TEST_EXISTS));
}

static void collect_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                         gpointer all, G_GNUC_UNUSED GError **error) {
    g_string_append_len(all, text, (gssize)length);
}

static void test_svg_text(void) {
    g_autoptr(LensFigure) figure = test_scene_new(TEST_SCENE_LINE, 100);
    g_autofree char *filler = g_strnfill(400, 'n'),
                    *name = g_strconcat("head", filler, "tail", NULL);
    lens_figure_add_series(figure, &(LensSeriesSpec){name});
    lens_figure_add_series(figure, &(LensSeriesSpec){"<b>a&amp;</b> \xff\xef\xbf\xbf"});
    g_autoptr(LensView) view = lens_view_new();
    g_autoptr(GBytes) svg = bytes_of(save(figure, view, LENS_IMAGE_SVG, "text.svg"));
    g_autoptr(GString) text = g_string_new(NULL);
    static const GMarkupParser parser = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    g_assert_true(g_markup_parse_context_parse(context, g_bytes_get_data(svg, NULL),
                                               (gssize)g_bytes_get_size(svg), NULL));
    test_assert_contains(text->str, "<b>a&amp;</b> \ufffd\ufffd");
    g_assert_true(g_regex_match_simple("headn+…n+tail", text->str, 0, 0));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/plot-files/ticks", test_ticks);
    g_test_add_func("/plot-files/named-colors", test_named_colors);
    g_test_add_func("/plot-files/legend", test_legend);
    g_test_add_func("/plot-files/legend-heading", test_legend_heading);
    g_test_add_func("/plot-files/unknown-names", test_unknown_names);
    g_test_add_func("/plot-files/names-stay-text", test_names_stay_text);
    g_test_add_func("/plot-files/files-repeat-and-stay-small", test_files_repeat_and_stay_small);
    g_test_add_func("/plot-files/png-holds-the-pixels-drawn", test_png_holds_the_pixels_drawn);
    g_test_add_func("/plot-files/crowded-rows-say-so", test_crowded_rows_say_so);
    g_test_add_func("/plot-files/svg-text", test_svg_text);
    g_test_add_func("/plot-files/sizes", test_sizes);
    return g_test_run();
}
