/* A libFuzzer target for the readers, each of which tests/fuzz/run gives its own seeds. What is
 * read goes through every analysis that takes it, and on to a figure. */

#include <sys/mman.h>
#include <unistd.h>

#include "figures/registry.h"
#include "widgets/plot/render.h"
#include "workspace/loader.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static void draw(const LensFigure *figure) {
    g_autoptr(LensView) view = lens_view_new();
    g_autoptr(LensLayout) layout = lens_layout_new(figure, view, 320, 240, 1, FALSE);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 320, 240);
    cairo_t *cr = cairo_create(surface);
    lens_layout_draw(layout, cr);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    g_auto(LensHit) hit = {0};
    lens_layout_hit(layout, 200, 100, &hit);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

static void analyse(const GPtrArray *runs, gboolean with_figures) {
    LensData data = lens_run_get_data(g_ptr_array_index(runs, 0));
    for (const LensAnalysis *const *analysis = lens_analyses(); *analysis; analysis++) {
        if (!((*analysis)->needs & data))
            continue;
        g_autoptr(LensParams) params = lens_analysis_params_new(*analysis);
        LensRequest request = {*analysis, runs, .params = params, .want = LENS_WANT_ALL};
        g_autoptr(LensResult) result = lens_analysis_run(&request, NULL);
        if (result && result->figure && with_figures)
            draw(result->figure);
    }
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    int fd = memfd_create("input", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GPtrArray) errors = lens_errors_new();
    g_autoptr(GPtrArray) runs =
        lens_load_runs((const char *[]){path, NULL}, &(LensLoad){0}, errors);
    close(fd);
    g_assert_true(runs->len > 0 || errors->len > 0);
    /* Analyses cost more than reading, and drawing far more, so only some inputs go that far. */
    if (runs->len > 0 && size % 3 == 0)
        analyse(runs, size % 10 == 0);
    return 0;
}
