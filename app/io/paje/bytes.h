/* Looking at many bytes of text at once. The text must be padded. */
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/common.h"

#define LENS_EACH_BYTE(value) (G_GUINT64_CONSTANT(0x0101010101010101) * (value))

/* The first byte is the lowest. */
static inline guint64 lens_bytes_load(const void *text) {
    guint64 bytes;
    memcpy(&bytes, text, sizeof bytes);
    return GUINT64_FROM_LE(bytes);
}

/* The top bit of each byte that is below `limit`, which is at most 128. */
static inline guint64 lens_bytes_below(guint64 bytes, guint8 limit) {
    return ~(((bytes & LENS_EACH_BYTE(0x7f)) + LENS_EACH_BYTE(128 - limit)) | bytes) &
           LENS_EACH_BYTE(0x80);
}

/* The first byte b from `at` on for which b ^ flip is below `limit`; `end` if there is none. */
static inline const char *lens_bytes_find(const char *at, const char *end, guint8 flip,
                                          guint8 limit) {
    for (; at < end; at += 8) {
        guint64 found = lens_bytes_below(lens_bytes_load(at) ^ LENS_EACH_BYTE(flip), limit);
        if (found)
            return MIN(at + __builtin_ctzll(found) / 8, end);
    }
    return end;
}

#define LENS_LINE_FEED_STRIDE 64

/* Bit i is set if text[i] is a line feed. */
static inline guint64 lens_find_line_feeds_portably(const char *text) {
    guint64 feeds = 0;
    for (guint i = 0; i < LENS_LINE_FEED_STRIDE; i += 8) {
        guint64 found = lens_bytes_below(lens_bytes_load(text + i) ^ LENS_EACH_BYTE('\n'), 1);
        feeds |= found * G_GUINT64_CONSTANT(0x0002040810204081) >> 56 << i;
    }
    return feeds;
}

static inline guint64 lens_find_line_feeds(const char *text) {
#ifdef __SSE2__
    guint64 feeds = 0;
#pragma GCC unroll 4
    for (guint i = 0; i < LENS_LINE_FEED_STRIDE; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
        feeds |= (guint64)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))) << i;
    }
    return feeds;
#else
    return lens_find_line_feeds_portably(text);
#endif
}
