/* The bytes of an open file, with gzip, xz, zstd or UTF-16 undone. */
#pragma once

#include "base/common.h"

typedef struct LensDecoder LensDecoder;

/* Borrows `fd`. Adds what it reads from it to *progress, atomically. */
LensDecoder *lens_decoder_new(int fd, guint n_threads, gssize *progress);
void lens_decoder_free(LensDecoder *decoder);

/* Returns up to `size` bytes, 0 at the end, or -1 with an error that does not name the file. */
gssize lens_decoder_read(LensDecoder *decoder, char *buffer, gsize size, GError **error);

/* Whether the file ended in the middle of its compressed data. */
gboolean lens_decoder_was_cut(const LensDecoder *decoder);
