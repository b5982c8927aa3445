#include "io/decoder.h"

#include <archive.h>
#include <errno.h>
#include <gio/gio.h>
#include <unistd.h>

#define RAW_BYTES (64 << 10)
#define DECODED_BYTES (256 << 10)

struct LensDecoder {
    int fd;
    gssize *progress;
    gboolean started, file_ended, finished, cut;
    gboolean between_members; /* gzip files may follow one another */
    GConverter *converter;
    struct archive *archive;
    LensText raw;     /* read from the file and not yet decoded */
    LensText decoded; /* not yet handed out */
    char *converted;
    char raw_buffer[RAW_BYTES];
};

LensDecoder *lens_decoder_new(int fd, gssize *progress) {
    LensDecoder *decoder = g_new0(LensDecoder, 1);
    decoder->fd = fd;
    decoder->progress = progress;
    decoder->raw.data = decoder->raw_buffer;
    return decoder;
}

void lens_decoder_free(LensDecoder *decoder) {
    g_clear_object(&decoder->converter);
    g_clear_pointer(&decoder->archive, archive_read_free);
    g_free(decoder->converted);
    g_free(decoder);
}

gboolean lens_decoder_was_cut(const LensDecoder *decoder) {
    return decoder->cut;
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

static gboolean read_more(LensDecoder *decoder, GError **error) {
    LensText *raw = &decoder->raw;
    raw->data = memmove(decoder->raw_buffer, raw->data, raw->length);
    gssize n =
        read_file(decoder, decoder->raw_buffer + raw->length, RAW_BYTES - raw->length, error);
    raw->length += MAX(n, 0);
    return n >= 0;
}

static la_ssize_t feed_archive(struct archive *archive, void *data, const void **block) {
    LensDecoder *decoder = data;
    g_autoptr(GError) error = NULL;
    if (decoder->raw.length == 0 && !read_more(decoder, &error)) {
        archive_set_error(archive, EIO, "%s", error->message);
        return -1;
    }
    *block = decoder->raw.data;
    la_ssize_t length = decoder->raw.length;
    decoder->raw.length = 0;
    return length;
}

static gboolean fail_damaged(const char *reason, GError **error) {
    return lens_fail(error, LENS_ERROR_INPUT, _("the file is damaged (%s)"), reason ? reason : "?");
}

static gboolean check_archive(LensDecoder *decoder, int status, GError **error) {
    decoder->finished = status != ARCHIVE_OK;
    decoder->cut = status < ARCHIVE_OK && decoder->file_ended;
    return status >= ARCHIVE_OK || decoder->cut ||
           fail_damaged(archive_error_string(decoder->archive), error);
}

static gboolean open_archive(LensDecoder *decoder, GError **error) {
    struct archive *archive = decoder->archive = archive_read_new();
    struct archive_entry *entry = NULL;
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    int status = archive_read_open(archive, decoder, NULL, feed_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    return check_archive(decoder, status, error);
}

static gboolean unpack(LensDecoder *decoder, GError **error) {
    const void *block = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int status = archive_read_data_block(decoder->archive, &block, &length, &offset);
    if (status == ARCHIVE_OK)
        decoder->decoded = (LensText){block, length};
    return check_archive(decoder, status, error);
}

static gboolean convert(LensDecoder *decoder, GError **error) {
    if (decoder->raw.length < 16 && !read_more(decoder, error))
        return FALSE;
    g_autoptr(GError) failure = NULL;
    gsize used = 0;
    gsize made = 0;
    GConverterResult result = g_converter_convert(
        decoder->converter, decoder->raw.data, decoder->raw.length, decoder->converted,
        DECODED_BYTES, G_CONVERTER_NO_FLAGS, &used, &made, &failure);
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) && decoder->file_ended) {
        decoder->finished = TRUE;
        decoder->cut = decoder->raw.length > 0 ||
                       (G_IS_ZLIB_DECOMPRESSOR(decoder->converter) && !decoder->between_members);
        return TRUE;
    }
    if (failure && failure->code != G_IO_ERROR_PARTIAL_INPUT)
        return fail_damaged(failure->message, error);
    decoder->raw = (LensText){decoder->raw.data + used, decoder->raw.length - used};
    decoder->decoded = (LensText){decoder->converted, made};
    decoder->between_members = result == G_CONVERTER_FINISHED;
    if (decoder->between_members)
        g_converter_reset(decoder->converter);
    return TRUE;
}

static gboolean begins(const LensDecoder *decoder, const char *magic) {
    return decoder->raw.length >= strlen(magic) &&
           memcmp(decoder->raw.data, magic, strlen(magic)) == 0;
}

static gboolean start(LensDecoder *decoder, GError **error) {
    decoder->started = TRUE;
    while (decoder->raw.length < 8 && !decoder->file_ended) {
        if (!read_more(decoder, error))
            return FALSE;
    }
    if (begins(decoder, "\3757zXZ") || begins(decoder, "\x28\xb5\x2f\xfd") ||
        begins(decoder, "\x50\x2a\x4d\x18"))
        return open_archive(decoder, error);
    if (begins(decoder, "\x1f\x8b"))
        decoder->converter = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    else if (begins(decoder, "\xff\xfe") || begins(decoder, "\xfe\xff"))
        decoder->converter = G_CONVERTER(g_charset_converter_new("UTF-8", "UTF-16", NULL));
    if (decoder->converter)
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
        if (!decoder->archive && !decoder->converter)
            return read_file(decoder, buffer, size, error);
        if (!(decoder->archive ? unpack(decoder, error) : convert(decoder, error)))
            return -1;
    }
    gsize n = MIN(size, decoder->decoded.length);
    memcpy(buffer, decoder->decoded.data, n);
    decoder->decoded = (LensText){decoder->decoded.data + n, decoder->decoded.length - n};
    return n;
}
