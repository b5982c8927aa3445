/* A figure as a file. */
#include <cairo-pdf.h>
#include <cairo-ps.h>
#include <errno.h>

#include "base/bulk.h"
#include "widgets/plot/layout-private.h"
#include "widgets/plot/png.h"
#include "widgets/plot/svg.h"

#define UNITS_PER_INCH 96.0
#define POINTS_PER_UNIT 0.75
#define PRINT_DPI 300.0

/* With no size given, in user units. */
#define USUAL_AREA (960.0 * 600)
#define TALLEST 2400.0
#define USUAL_SCALE 1.5

/* An image with more pixels than this shows the same figure more finely. */
#define PLAIN_PIXELS (1280.0 * 800)

#define MAX_SIDE_PIXELS 32767
#define MAX_PIXELS 4e8

static void measure_own(const LensFigure *figure, const LensView *view, double *width,
                        double *height) {
    *width = 40 * round(sqrt(USUAL_AREA * figure->aspect) / 40);
    *height = round(*width / figure->aspect);
    if (!lens_figure_has_rows(figure))
        return;
    LensView still = *view;
    still.scrolls = FALSE;
    g_autoptr(LensLayout) layout = lens_layout_new(figure, &still, *width, *height, 1, TRUE);
    *height = fmin(*height + 2 * ceil(lens_layout_get_shortfall(layout) / 2), TALLEST);
}

void lens_figure_measure(const LensFigure *figure, const LensView *view, double *width,
                         double *height, double *pixels_per_unit) {
    double scale = view->dpi / UNITS_PER_INCH;
    if (!(view->width > 0 && view->height > 0)) {
        measure_own(figure, view, width, height);
        *pixels_per_unit = scale > 0 ? scale : USUAL_SCALE;
    } else if (view->physical) {
        *width = view->width * UNITS_PER_INCH;
        *height = view->height * UNITS_PER_INCH;
        *pixels_per_unit = scale > 0 ? scale : PRINT_DPI / UNITS_PER_INCH;
    } else {
        double fitting = fmax(floor(4 * sqrt(view->width * view->height / PLAIN_PIXELS)) / 4, 1);
        *pixels_per_unit = scale > 0 ? scale : fitting;
        *width = view->width / *pixels_per_unit;
        *height = view->height / *pixels_per_unit;
    }
}

static cairo_status_t append_bytes(void *closure, const unsigned char *data, unsigned int length) {
    g_string_append_len(closure, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *vector_surface_new(LensImageFormat format, GString *bytes, double width_pt,
                                           double height_pt, const char *title) {
    cairo_surface_t *surface;
    if (format == LENS_IMAGE_PDF) {
        g_autofree char *printable = lens_printable_dup(title);
        surface = cairo_pdf_surface_create_for_stream(append_bytes, bytes, width_pt, height_pt);
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Runlens");
        if (*printable)
            cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, printable);
    } else if (format == LENS_IMAGE_SVG) {
        surface = lens_svg_surface_new(append_bytes, bytes, width_pt, height_pt);
    } else {
        surface = cairo_ps_surface_create_for_stream(append_bytes, bytes, width_pt, height_pt);
        cairo_ps_surface_set_eps(surface, TRUE);
    }
    return surface;
}

static void drop_eps_date(GString *bytes) {
    const char *line = strstr(bytes->str, "%%CreationDate:");
    const char *end = line ? strchr(line, '\n') : NULL;
    if (end)
        g_string_erase(bytes, line - bytes->str, end + 1 - line);
}

static cairo_status_t paint(const LensLayout *layout, cairo_surface_t *surface, double scale) {
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    lens_layout_draw(layout, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

static cairo_status_t encode_png(const LensLayout *layout, GString *bytes) {
    const LensFrame *page = &layout->page;
    double scale = page->pixels_per_unit;
    int width = (int)fmax(round(page->area.width * scale), 1),
        height = (int)fmax(round(page->area.height * scale), 1);
    /* The paper covers every pixel. */
    g_autofree guchar *pixels = lens_bulk_realloc(NULL, height, 4 * (gsize)width);
    cairo_surface_t *image =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_RGB24, width, height, 4 * width);

    cairo_status_t status = paint(layout, image, scale);
    if (status == CAIRO_STATUS_SUCCESS)
        lens_png_append(bytes, image, scale * UNITS_PER_INCH);
    cairo_surface_destroy(image);
    return status;
}

static cairo_status_t encode_vector(const LensLayout *layout, LensImageFormat format,
                                    GString *bytes) {
    cairo_surface_t *surface = vector_surface_new(
        format, bytes, layout->page.area.width * POINTS_PER_UNIT,
        layout->page.area.height * POINTS_PER_UNIT, layout->title ? layout->title : "");
    cairo_status_t status = paint(layout, surface, POINTS_PER_UNIT);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    if (format == LENS_IMAGE_EPS)
        drop_eps_date(bytes);
    else if (format == LENS_IMAGE_SVG)
        lens_svg_complete(surface, bytes);
    cairo_surface_destroy(surface);
    return status;
}

gboolean lens_figure_write(const LensFigure *figure, const LensView *view, LensImageFormat format,
                           FILE *file, GError **error) {
    LensView still = *view;
    still.scrolls = FALSE;
    double width, height, scale;
    lens_figure_measure(figure, &still, &width, &height, &scale);
    gboolean is_vector = format != LENS_IMAGE_PNG;
    if (is_vector && !(view->dpi > 0))
        scale = fmin(fmax(scale, 2), 8192 / fmax(width, height));
    if (!(fmax(width, height) * scale <= MAX_SIDE_PIXELS &&
          width * height * scale * scale <= MAX_PIXELS))
        return lens_fail(
            error, LENS_ERROR_USAGE,
            _("a figure of %.0f by %.0f pixels is too large; lower its size or its resolution"),
            width * scale, height * scale);

    g_autoptr(LensLayout) layout = lens_layout_new(figure, &still, width, height, scale, is_vector);
    g_autoptr(GString) bytes = g_string_new(NULL);
    cairo_status_t status =
        is_vector ? encode_vector(layout, format, bytes) : encode_png(layout, bytes);
    if (status != CAIRO_STATUS_SUCCESS)
        return lens_fail(error, LENS_ERROR_OUTPUT, _("cannot draw the figure: %s"),
                         cairo_status_to_string(status));
    if (fwrite(bytes->str, 1, bytes->len, file) != bytes->len)
        return lens_fail(error, LENS_ERROR_OUTPUT, _("cannot write the figure: %s"),
                         g_strerror(errno));
    return TRUE;
}
