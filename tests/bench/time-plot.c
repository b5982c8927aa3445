/* time-plot N: for each kind of layer with N items, prints its name and the processor seconds of
 * the slowest zoom's 1920 by 1080 frame, of a hover, and of a PNG, a PDF, an SVG and an EPS file.
 */
#include <time.h>

#include "tests/support/scenes.h"

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    FRAMES = 10,
    HOVERS = 100
};

static double now_s(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double time_frames(const LensFigure *figure, double n) {
    g_autoptr(LensView) view = lens_view_new();
    view->scrolls = TRUE;
    cairo_surface_t *screen = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(screen);
    double slowest = 0;
    for (guint zoom = 0; n / pow(4, zoom) > 10; zoom++) {
        double length = n / pow(4, zoom), start = 0;
        for (guint frame = 0; frame <= FRAMES; frame++) {
            double from = (n - length) / 2 + length * frame / 200;
            lens_view_set_range(view, "x-range", (LensSpan){from, from + length});
            g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
            lens_layout_draw(layout, cr);
            start = frame == 0 ? now_s() : start;
        }
        slowest = fmax(slowest, (now_s() - start) / FRAMES);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(screen);
    return slowest;
}

static double time_hovers(const LensFigure *figure, const LensView *view) {
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
    double start = now_s();
    for (guint i = 0; i < HOVERS; i++) {
        g_auto(LensHit) hit = {0};
        lens_layout_hit(layout, (double)WIDTH * i / HOVERS, HEIGHT * 0.7, &hit);
    }
    return (now_s() - start) / HOVERS;
}

int main(int argc, char **argv) {
    gsize n = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : 1000000;
    g_autoptr(LensView) view = lens_view_new();
    FILE *nowhere = fopen("/dev/null", "wb");
    for (TestScene scene = 0; scene < TEST_N_SCENES; scene++) {
        g_autoptr(LensFigure) figure = test_scene_new(scene, n);
        printf("%s %.6f", test_scene_names[scene], time_frames(figure, n));
        printf(" %.6f", time_hovers(figure, view));
        for (LensImageFormat format = LENS_IMAGE_PNG; format <= LENS_IMAGE_EPS; format++) {
            double start = now_s();
            if (!lens_figure_write(figure, view, format, nowhere, NULL))
                return 1;
            printf(" %.6f", now_s() - start);
        }
        printf("\n");
    }
    return fclose(nowhere) != 0;
}
