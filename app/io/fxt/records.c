#include "io/fxt/records.h"

#include "io/starpu-child.h"

#define CHUNK_BYTES (512 << 10)
/* Room before a chunk for the start of a record that the one before it cut. */
#define MARGIN_BYTES 4096
#define BUFFER_BYTES (MARGIN_BYTES + CHUNK_BYTES)
#define BLOCK_HEADER_BYTES 16

enum {
    BLOCK_INFORMATION = 1,
    BLOCK_TIME = 0x10,
    BLOCK_EVENTS_32 = 0x200,
    BLOCK_EVENTS_64 = 0x201,
};

static guint64 integer_at(const char *bytes, guint size, gboolean big_endian) {
    guint64 value = 0;
    for (guint i = 0; i < size; i++)
        value = value << 8 | (guchar)bytes[big_endian ? i : size - 1 - i];
    return value;
}

/* There is no magic number, but the first two blocks are always of the same types. */
static gboolean has_blocks(LensText head, gboolean big_endian) {
    return head.length >= 32 && integer_at(head.data + 12, 4, big_endian) == BLOCK_INFORMATION &&
           integer_at(head.data + 28, 4, big_endian) == BLOCK_TIME;
}

gboolean lens_fxt_is_trace(LensText head) {
    return has_blocks(head, FALSE) || has_blocks(head, TRUE);
}

static gboolean fail_in_header(const LensFxtReader *reader, GError **error) {
    return lens_input_fail(reader->input, 0, error,
                           _("the FxT trace ends inside its header, before any event"));
}

/* Reads past `size` bytes. If they fit, the buffer then holds them. */
static gboolean read_header(LensFxtReader *reader, guint64 size, GError **error) {
    while (size > 0) {
        gsize wanted = MIN(size, reader->capacity);
        gssize count = lens_input_read(reader->input, reader->buffer, wanted, error);
        if (count < 0)
            return FALSE;
        if ((gsize)count < wanted)
            return fail_in_header(reader, error);
        size -= wanted;
    }
    return TRUE;
}

static gboolean fail_on_block_type(const LensFxtReader *reader, guint64 type, GError **error) {
    return lens_input_fail(reader->input, 0, error,
                           _("expected a block of user-space events after the FxT header, but its "
                             "type is 0x%x: the file is damaged, or it is a kernel trace"),
                           (guint)type);
}

static gboolean open_converted(LensFxtReader *reader, GError **error) {
    gboolean complete = FALSE;
    reader->converted = lens_starpu_convert_trace(reader->input, &complete, error);
    reader->lost_some = !complete;
    return reader->converted != NULL;
}

static void read_chunk(LensBackground *reading) {
    LensFxtReader *reader = (LensFxtReader *)reading;
    char *chunk = reader->chunk + MARGIN_BYTES;
    reader->chunk_bytes =
        reader->converted
            ? g_input_stream_read(reader->converted, chunk, CHUNK_BYTES,
                                  lens_input_get_load(reader->input)->cancellable, &reader->error)
            : lens_input_read(reader->input, chunk, CHUNK_BYTES, &reader->error);
}

gboolean lens_fxt_reader_open(LensFxtReader *reader, LensInput *input, gboolean threaded,
                              GError **error) {
    LensText head = lens_input_get_head(input);
    reader->reading = (LensBackground){read_chunk, threaded};
    reader->input = input;
    reader->word_bytes = 8;
    reader->big_endian = has_blocks(head, TRUE);
    reader->keeps = TRUE;
    reader->capacity = BUFFER_BYTES;
    reader->buffer = g_malloc(BUFFER_BYTES);
    reader->chunk = g_malloc(BUFFER_BYTES);
    reader->declared_bytes = G_MAXUINT64;
    if (head.length < 32)
        return fail_in_header(reader, error);

    /* The event block's type tells the word size. Only the process list of a very large machine
     * pushes it out of the head, and such machines have 64 bits. */
    guint64 events_at = 4 + MIN(integer_at(head.data + 4, 8, reader->big_endian), G_MAXINT64);
    if (events_at + BLOCK_HEADER_BYTES <= head.length &&
        integer_at(head.data + events_at + 8, 4, reader->big_endian) == BLOCK_EVENTS_32)
        reader->word_bytes = 4;
    if (reader->big_endian || reader->word_bytes == 4)
        return open_converted(reader, error);

    if (!read_header(reader, events_at, error) || !read_header(reader, BLOCK_HEADER_BYTES, error))
        return FALSE;
    guint64 size = integer_at(reader->buffer, 8, FALSE);
    guint64 type = integer_at(reader->buffer + 8, 4, FALSE);
    if (type != BLOCK_EVENTS_64)
        return fail_on_block_type(reader, type, error);
    if (size > BLOCK_HEADER_BYTES)
        reader->declared_bytes = size - BLOCK_HEADER_BYTES;
    return TRUE;
}

void lens_fxt_reader_clear(LensFxtReader *reader) {
    lens_background_clear(&reader->reading);
    g_clear_object(&reader->converted);
    g_clear_pointer(&reader->chunk, g_free);
    g_clear_pointer(&reader->buffer, g_free);
    g_clear_error(&reader->error);
}

static gboolean is_at_damage(const LensFxtReader *reader) {
    return reader->used - reader->position >= 24 && reader->buffer[reader->position + 16] == 0;
}

static void append_chunk(LensFxtReader *reader, gsize size) {
    if (reader->used + size > reader->capacity) {
        reader->capacity *= 2;
        reader->buffer = g_realloc(reader->buffer, reader->capacity);
    }
    memcpy(reader->buffer + reader->used, reader->chunk + MARGIN_BYTES, size);
    reader->used += size;
}

static void switch_to_chunk(LensFxtReader *reader, gsize size) {
    gsize left = reader->used - reader->position;
    g_assert(left <= MARGIN_BYTES);
    char *spent = reader->buffer;
    memcpy(reader->chunk + MARGIN_BYTES - left, spent + reader->position, left);
    reader->buffer = reader->chunk;
    reader->chunk = spent;
    reader->position = MARGIN_BYTES - left;
    reader->used = MARGIN_BYTES + size;
}

gboolean lens_fxt_reader_fill(LensFxtReader *reader) {
    if (reader->at_end || is_at_damage(reader))
        return FALSE;
    if (!reader->is_chunk_asked_for)
        read_chunk(&reader->reading);
    lens_background_wait(&reader->reading);

    gsize received = (gsize)MAX(reader->chunk_bytes, 0);
    gsize kept = MIN(received, reader->declared_bytes - reader->read_bytes);
    reader->has_trailer = kept < received;
    reader->at_end = received == 0 || reader->has_trailer;
    reader->read_bytes += kept;
    (reader->keeps ? append_chunk : switch_to_chunk)(reader, kept);

    /* After a short chunk comes the end, which is not worth a thread. */
    reader->is_chunk_asked_for = reader->reading.threaded && kept == CHUNK_BYTES;
    if (reader->is_chunk_asked_for)
        lens_background_start(&reader->reading);
    return kept > 0;
}

void lens_fxt_reader_restart(LensFxtReader *reader) {
    reader->position = 0;
    reader->keeps = FALSE;
}

gboolean lens_fxt_reader_finish(LensFxtReader *reader, gboolean *cut, GError **error) {
    lens_background_wait(&reader->reading);
    if (reader->error) {
        g_propagate_error(error, g_steal_pointer(&reader->error));
        return FALSE;
    }
    gboolean has_size = reader->declared_bytes != G_MAXUINT64;
    *cut = TRUE;
    if (is_at_damage(reader))
        lens_input_warn(reader->input, 0,
                        _("the trace is damaged %.0f bytes into its events; everything before "
                          "that is read"),
                        (double)(reader->read_bytes - (reader->used - reader->position)));
    else if (reader->position < reader->used || reader->lost_some ||
             (has_size && reader->read_bytes < reader->declared_bytes))
        lens_input_warn(reader->input, 0,
                        _("the trace is cut short; everything up to the cut is read"));
    else if (reader->has_trailer)
        lens_input_warn(reader->input, 0, _("ignored what follows the end of the events"));
    else if (!has_size && !reader->converted)
        lens_input_warn(reader->input, 0,
                        _("the trace was never closed, so it may be cut short; all of it is read"));
    else
        *cut = FALSE;
    return TRUE;
}

LensText lens_fxt_reader_text(LensFxtReader *reader, const LensFxtRecord *record, guint index) {
    if (index >= record->n_params)
        return lens_text("");
    const char *bytes = record->params + 8 * (gsize)index;
    gsize size = (gsize)(record->n_params - index) * reader->word_bytes;
    if (reader->converted) {
        /* libfxt took the characters for numbers: put them back as the writer had them. */
        gsize last = reader->word_bytes - 1;
        for (gsize i = 0; i < size; i++) {
            gsize byte = i & last;
            reader->text[i] =
                bytes[i / reader->word_bytes * 8 + (reader->big_endian ? last - byte : byte)];
        }
        bytes = reader->text;
    }
    return (LensText){bytes, strnlen(bytes, size)};
}
