#include "io/decoder.h"

#include <errno.h>
#include <gio/gio.h>
#include <lzma.h>
#include <unistd.h>
#include <zstd.h>

#define RAW_BYTES (64 << 10)
#define DECODED_BYTES (256 << 10)

/* What one call of a library did. */
typedef struct {
    gsize used, made;
    gboolean is_whole; /* the file could end here */
} Step;

struct LensDecoder {
    int fd;
    guint n_threads;
    gssize *progress;
    gboolean started, file_ended, finished, is_whole;

    /* Turns some of `raw` into `converted`. NULL for a plain file. */
    gboolean (*convert)(LensDecoder *decoder, Step *step, GError **error);
    GConverter *converter;
    ZSTD_DStream *zstd;
    lzma_stream xz;

    LensText raw;     /* read from the file and not yet decoded */
    LensText decoded; /* not yet handed out */
    char *converted;
    char raw_buffer[RAW_BYTES];
};

LensDecoder *lens_decoder_new(int fd, guint n_threads, gssize *progress) {
    LensDecoder *decoder = g_new0(LensDecoder, 1);
    decoder->fd = fd;
    decoder->n_threads = n_threads;
    decoder->progress = progress;
    decoder->raw.data = decoder->raw_buffer;
    return decoder;
}

void lens_decoder_free(LensDecoder *decoder) {
    g_clear_object(&decoder->converter);
    ZSTD_freeDStream(decoder->zstd);
    lzma_end(&decoder->xz);
    g_free(decoder->converted);
    g_free(decoder);
}

gboolean lens_decoder_was_cut(const LensDecoder *decoder) {
    return decoder->finished && (!decoder->is_whole || decoder->raw.length > 0);
}

static gssize read_file(LensDecoder *decoder, char *buffer, gsize size, GError **error) {
    gssize n = decoder->file_ended ? 0 : TEMP_FAILURE_RETRY(read(decoder->fd, buffer, size));
    if (n < 0)
        lens_fail(error, LENS_ERROR_INPUT, "%s", g_strerror(errno));
    else
        g_atomic_pointer_add(decoder->progress, n);
    decoder->file_ended = n == 0;
    return n;
}

/* Makes `raw` hold a magic number or a whole character, unless the file ends first. */
static gboolean top_up(LensDecoder *decoder, GError **error) {
    LensText *raw = &decoder->raw;
    while (raw->length < 8 && !decoder->file_ended) {
        raw->data = memmove(decoder->raw_buffer, raw->data, raw->length);
        gssize n =
            read_file(decoder, decoder->raw_buffer + raw->length, RAW_BYTES - raw->length, error);
        if (n < 0)
            return FALSE;
        raw->length += n;
    }
    return TRUE;
}

static gboolean fail_damaged(const char *reason, GError **error) {
    return lens_fail(error, LENS_ERROR_INPUT, _("the file is damaged (%s)"), reason);
}

static gboolean convert_xz(LensDecoder *decoder, Step *step, GError **error) {
    lzma_stream *xz = &decoder->xz;
    xz->next_in = (const guint8 *)decoder->raw.data;
    xz->avail_in = decoder->raw.length;
    xz->next_out = (guint8 *)decoder->converted;
    xz->avail_out = DECODED_BYTES;
    lzma_ret status = lzma_code(xz, decoder->file_ended ? LZMA_FINISH : LZMA_RUN);
    *step = (Step){decoder->raw.length - xz->avail_in, DECODED_BYTES - xz->avail_out,
                   status == LZMA_STREAM_END};
    if (status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR)
        return TRUE;
    if (status == LZMA_MEM_ERROR)
        return lens_fail(error, LENS_ERROR_INPUT, "%s", g_strerror(ENOMEM));
    return fail_damaged(_("its xz data is corrupt"), error);
}

static gboolean convert_zstd(LensDecoder *decoder, Step *step, GError **error) {
    ZSTD_inBuffer in = {decoder->raw.data, decoder->raw.length};
    ZSTD_outBuffer out = {decoder->converted, DECODED_BYTES};
    size_t status = ZSTD_decompressStream(decoder->zstd, &out, &in);
    *step = (Step){in.pos, out.pos, status == 0};
    return !ZSTD_isError(status) || fail_damaged(ZSTD_getErrorName(status), error);
}

static gboolean convert_with_gio(LensDecoder *decoder, Step *step, GError **error) {
    /* gzip lets zeros follow its data, as tape and block devices add them. */
    if (decoder->is_whole && G_IS_ZLIB_DECOMPRESSOR(decoder->converter) &&
        decoder->raw.length > 0 && decoder->raw.data[0] == '\0') {
        *step = (Step){.used = 1, .is_whole = TRUE};
        return TRUE;
    }
    g_autoptr(GError) failure = NULL;
    GConverterResult result = g_converter_convert(
        decoder->converter, decoder->raw.data, decoder->raw.length, decoder->converted,
        DECODED_BYTES, G_CONVERTER_NO_FLAGS, &step->used, &step->made, &failure);
    /* gzip files may follow one another. */
    if (result == G_CONVERTER_FINISHED)
        g_converter_reset(decoder->converter);
    step->is_whole = result == G_CONVERTER_FINISHED || G_IS_CHARSET_CONVERTER(decoder->converter);
    return !failure || failure->code == G_IO_ERROR_PARTIAL_INPUT ||
           fail_damaged(failure->message, error);
}

static gboolean decode_more(LensDecoder *decoder, GError **error) {
    Step step = {0};
    if (!top_up(decoder, error) || !decoder->convert(decoder, &step, error))
        return FALSE;
    const gboolean is_stuck = step.used == 0 && step.made == 0;
    decoder->raw = (LensText){decoder->raw.data + step.used, decoder->raw.length - step.used};
    decoder->decoded = (LensText){decoder->converted, step.made};
    decoder->is_whole = step.is_whole || (is_stuck && decoder->is_whole);
    decoder->finished = is_stuck && decoder->file_ended;
    return TRUE;
}

static gboolean begins(const LensDecoder *decoder, const char *magic) {
    return decoder->raw.length >= strlen(magic) &&
           memcmp(decoder->raw.data, magic, strlen(magic)) == 0;
}

static gboolean start(LensDecoder *decoder, GError **error) {
    decoder->started = TRUE;
    if (!top_up(decoder, error))
        return FALSE;
    if (begins(decoder, "\3757zXZ")) {
        /* Only a file that xz itself wrote with threads can be read with them. */
        const lzma_mt options = {.flags = LZMA_CONCATENATED,
                                 .threads = decoder->n_threads,
                                 .memlimit_threading =
                                     decoder->n_threads > 1 ? lzma_physmem() / 16 : 1,
                                 .memlimit_stop = UINT64_MAX};
        if (lzma_stream_decoder_mt(&decoder->xz, &options) != LZMA_OK)
            return lens_fail(error, LENS_ERROR_INPUT, "%s", g_strerror(ENOMEM));
        decoder->convert = convert_xz;
    } else if (begins(decoder, "\x28\xb5\x2f\xfd") || begins(decoder, "\x50\x2a\x4d\x18")) {
        decoder->zstd = ZSTD_createDStream();
        /* For files made with --long. */
        ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
        decoder->convert = convert_zstd;
    } else if (begins(decoder, "\x1f\x8b")) {
        decoder->converter = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
        decoder->convert = convert_with_gio;
    } else if (begins(decoder, "\xff\xfe") || begins(decoder, "\xfe\xff")) {
        decoder->converter = G_CONVERTER(g_charset_converter_new("UTF-8", "UTF-16", NULL));
        decoder->convert = convert_with_gio;
    }
    if (decoder->convert)
        decoder->converted = g_malloc(DECODED_BYTES);
    else
        decoder->decoded = decoder->raw;
    return TRUE;
}

gssize lens_decoder_read(LensDecoder *decoder, char *buffer, gsize size, GError **error) {
    if (!decoder->started && !start(decoder, error))
        return -1;
    while (decoder->decoded.length == 0) {
        if (decoder->finished)
            return 0;
        if (!decoder->convert)
            return read_file(decoder, buffer, size, error);
        if (!decode_more(decoder, error))
            return -1;
    }
    gsize n = MIN(size, decoder->decoded.length);
    memcpy(buffer, decoder->decoded.data, n);
    decoder->decoded = (LensText){decoder->decoded.data + n, decoder->decoded.length - n};
    return n;
}
