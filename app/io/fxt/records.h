/* The FxT container: a header to skip, then event records, read as a stream. */
#pragma once

#include "base/background.h"
#include "io/input.h"

#define LENS_FXT_MAX_PARAMS 254

typedef struct {
    guint64 time_ns;
    guint64 code;
    guint n_params;
    const char *params; /* 64-bit little-endian words, not aligned */
} LensFxtRecord;

typedef struct {
    LensBackground reading; /* of the next chunk, while this one is decoded */
    LensInput *input;
    guint word_bytes; /* of the machine that wrote the trace */
    gboolean big_endian;
    gboolean keeps; /* filling keeps the records already read, for lens_fxt_reader_restart */

    GInputStream *converted; /* private, like all below */
    char *buffer, *chunk;
    gssize chunk_bytes;
    gboolean is_chunk_asked_for;
    gsize capacity, used, position;
    guint64 declared_bytes, read_bytes; /* of the records; none declared is G_MAXUINT64 */
    gboolean at_end, has_trailer, lost_some;
    GError *error;
    char text[LENS_FXT_MAX_PARAMS * 8];
} LensFxtReader;

gboolean lens_fxt_is_trace(LensText head);

/* `reader` starts zeroed. It keeps what it reads until it is restarted. With `threaded`, it reads
 * ahead on another core. */
gboolean lens_fxt_reader_open(LensFxtReader *reader, LensInput *input, gboolean threaded,
                              GError **error);
void lens_fxt_reader_clear(LensFxtReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensFxtReader, lens_fxt_reader_clear)

/* Reads on, once lens_fxt_reader_next has run dry. FALSE at the end, on damage or on an error. */
gboolean lens_fxt_reader_fill(LensFxtReader *reader);

/* Goes back to the first record without reading it again, so it works on a pipe. Not after a
 * later fill. */
void lens_fxt_reader_restart(LensFxtReader *reader);

/* FALSE if reading stopped on an error. Warns if the file did not end as it should, and then sets
 * `cut`. */
gboolean lens_fxt_reader_finish(LensFxtReader *reader, gboolean *cut, GError **error);

static inline guint64 lens_fxt_word(const char *bytes) {
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* The next record that is wholly in the buffer. It lasts until the next fill. */
static inline gboolean lens_fxt_reader_next(LensFxtReader *reader, LensFxtRecord *record) {
    gsize available = reader->used - reader->position;
    if (available < 24)
        return FALSE;
    const char *bytes = reader->buffer + reader->position;
    /* Each record's place depends on the one before, so a cache miss here stalls everything. */
    __builtin_prefetch(bytes + MIN(available, 2048));
    guint64 word = lens_fxt_word(bytes + 16);
    gsize size = 16 + 8 * (word & 0xff);
    if (size == 16 || size > available)
        return FALSE;
    *record = (LensFxtRecord){lens_fxt_word(bytes), word >> 8, (word & 0xff) - 1, bytes + 24};
    reader->position += size;
    return TRUE;
}

/* `index` is below n_params. */
static inline gint64 lens_fxt_record_param(const LensFxtRecord *record, guint index) {
    return (gint64)lens_fxt_word(record->params + 8 * (gsize)index);
}

/* The string that starts at a parameter; empty if there is none. Lasts until the next call. */
LensText lens_fxt_reader_text(LensFxtReader *reader, const LensFxtRecord *record, guint index);
