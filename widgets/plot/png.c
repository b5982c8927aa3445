#include "widgets/plot/png.h"

#include <zlib.h>

#include "base/parallel.h"

enum {
    FILTER_UP = 2,
    BAND_ROWS = 128
};

/* Bands of rows are deflated side by side. Each ends on a byte boundary, so they join into one
 * stream, and their size is fixed, so the bytes do not depend on the number of threads. */
typedef struct {
    GString *deflated;
    uLong adler;
    gsize length;
} Band;

typedef struct {
    LensLoop loop;
    const guchar *pixels;
    gsize width, height, stride;
    Band *bands;
} Encoder;

static void append_u32(GString *bytes, guint32 value) {
    guint32 big_endian = GUINT32_TO_BE(value);
    g_string_append_len(bytes, (const char *)&big_endian, sizeof big_endian);
}

/* Empties `body`. */
static void append_chunk(GString *bytes, const char *type, GString *body) {
    append_u32(bytes, body->len);
    gsize start = bytes->len;
    g_string_append(bytes, type);
    g_string_append_len(bytes, body->str, body->len);
    append_u32(bytes, crc32_z(0, (const Bytef *)bytes->str + start, bytes->len - start));
    g_string_truncate(body, 0);
}

static void filter_row(const Encoder *encoder, gsize y, guchar *out) {
    const guint32 *row = (const guint32 *)(encoder->pixels + y * encoder->stride);
    const guint32 *above = row - (y > 0 ? encoder->stride / sizeof *row : 0);
    memset(out, 0, 1 + 3 * encoder->width);
    *out++ = FILTER_UP;
    if (y > 0 && memcmp(row, above, encoder->width * sizeof *row) == 0)
        return;
    for (gsize x = 0; x < encoder->width; x++, out += 3) {
        guint32 pixel = row[x], before = y > 0 ? above[x] : 0;
        if (pixel == before)
            continue;
        out[0] = (pixel >> 16) - (before >> 16);
        out[1] = (pixel >> 8) - (before >> 8);
        out[2] = pixel - before;
    }
}

static void encode_band(LensLoop *loop, guint index) {
    const Encoder *encoder = (const Encoder *)loop;
    Band *band = &encoder->bands[index];
    gsize first = (gsize)index * BAND_ROWS, rows = MIN(BAND_ROWS, encoder->height - first);
    gsize row_bytes = 1 + 3 * encoder->width;
    band->length = rows * row_bytes;
    g_autofree guchar *filtered = g_malloc(band->length);
    for (gsize y = 0; y < rows; y++)
        filter_row(encoder, first + y, filtered + y * row_bytes);
    band->adler = adler32_z(1, filtered, band->length);

    z_stream stream = {.next_in = filtered, .avail_in = band->length};
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("zlib has no memory");
    stream.avail_out = deflateBound(&stream, band->length) + 16;
    band->deflated = g_string_sized_new(stream.avail_out);
    stream.next_out = (Bytef *)band->deflated->str;
    deflate(&stream, first + rows == encoder->height ? Z_FINISH : Z_SYNC_FLUSH);
    band->deflated->len = stream.total_out;
    deflateEnd(&stream);
}

void lens_png_append(GString *bytes, cairo_surface_t *image, double dpi) {
    cairo_surface_flush(image);
    Encoder encoder = {{encode_band},
                       cairo_image_surface_get_data(image),
                       cairo_image_surface_get_width(image),
                       cairo_image_surface_get_height(image),
                       cairo_image_surface_get_stride(image)};
    guint n_bands = (encoder.height + BAND_ROWS - 1) / BAND_ROWS;
    g_autofree Band *bands = encoder.bands = g_new(Band, n_bands);
    lens_parallel_for(&encoder.loop, n_bands);

    g_autoptr(GString) body = g_string_new(NULL);
    g_string_append(bytes, "\x89PNG\r\n\x1a\n");
    append_u32(body, encoder.width);
    append_u32(body, encoder.height);
    g_string_append_len(body, "\x08\x02\0\0\0", 5); /* 8 bits of RGB, not interlaced */
    append_chunk(bytes, "IHDR", body);
    append_u32(body, (guint32)lround(dpi / 0.0254));
    append_u32(body, (guint32)lround(dpi / 0.0254));
    g_string_append_c(body, 1); /* per metre */
    append_chunk(bytes, "pHYs", body);

    uLong adler = 1;
    g_string_append(body, "\x78\x01"); /* zlib's header */
    for (guint i = 0; i < n_bands; i++) {
        g_string_append_len(body, bands[i].deflated->str, bands[i].deflated->len);
        g_string_free(bands[i].deflated, TRUE);
        adler = adler32_combine(adler, bands[i].adler, (z_off_t)bands[i].length);
    }
    append_u32(body, adler);
    append_chunk(bytes, "IDAT", body);
    append_chunk(bytes, "IEND", body);
}
