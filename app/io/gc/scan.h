/* Taking the pieces of a GC log's line off its front. What fails to match takes nothing. */
#pragma once

#include "model/gc-log.h"

/* Decimal digits that turn a unit into microseconds. */
typedef enum {
    LENS_GC_NANOSECONDS = -3,
    LENS_GC_MILLISECONDS = 3,
    LENS_GC_SECONDS = 6,
} LensGcUnit;

/* digits / 10^decimals */
typedef struct {
    gint64 digits;
    int decimals;
} LensDecimal;

static inline LensText lens_scan_between(const char *from, const char *to) {
    return (LensText){from, (gsize)(to - from)};
}

static inline const char *lens_scan_end(LensText text) {
    return text.data + text.length;
}

/* The rest of `text`, from a place inside it. */
static inline LensText lens_scan_from(LensText text, const char *place) {
    return lens_scan_between(place, lens_scan_end(text));
}

static inline void lens_scan_advance(LensText *text, gsize count) {
    text->data += count;
    text->length -= count;
}

static inline gboolean lens_scan_starts(LensText text, const char *word) {
    return text.length >= strlen(word) && memcmp(text.data, word, strlen(word)) == 0;
}

static inline gboolean lens_scan_ends(LensText text, const char *word) {
    gsize length = strlen(word);
    return text.length >= length && memcmp(lens_scan_end(text) - length, word, length) == 0;
}

static inline gboolean lens_scan_take(LensText *text, const char *word) {
    if (!lens_scan_starts(*text, word))
        return FALSE;
    lens_scan_advance(text, strlen(word));
    return TRUE;
}

static inline gboolean lens_scan_at_digit(LensText text) {
    return text.length > 0 && g_ascii_isdigit(text.data[0]);
}

static inline gboolean lens_scan_is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

static inline void lens_scan_blanks(LensText *text) {
    while (text->length > 0 && (text->data[0] == ' ' || text->data[0] == '\t'))
        lens_scan_advance(text, 1);
}

/* Where `word` first occurs, or NULL. For short lines this is quicker than memmem, which builds a
 * table on every call. */
static inline const char *lens_scan_find(LensText text, const char *word) {
    const char *place;
    while ((place = memchr(text.data, word[0], text.length))) {
        text = lens_scan_from(text, place);
        if (lens_scan_starts(text, word))
            return place;
        lens_scan_advance(&text, 1);
    }
    return NULL;
}

/* Takes everything up to and including `word`. */
static inline gboolean lens_scan_past(LensText *text, const char *word) {
    const char *place = lens_scan_find(*text, word);
    if (place)
        *text = lens_scan_from(*text, place + strlen(word));
    return place != NULL;
}

/* A number with no sign. Its decimal mark is a point, or a comma if `comma` allows it. */
gboolean lens_scan_decimal(LensText *text, gboolean comma, LensDecimal *number);
gboolean lens_scan_count(LensText *text, gint64 *count);
double lens_decimal_to_real(LensDecimal number);

/* Extra digits are dropped. FALSE for a time beyond any clock. */
gboolean lens_decimal_to_us(LensDecimal number, LensGcUnit unit, gint64 *us);

/* A number in `unit`, with either decimal mark. */
gboolean lens_scan_time(LensText *text, LensGcUnit unit, gint64 *us);

/* The same, off the end of `text`. */
gboolean lens_scan_last_time(LensText *text, LensGcUnit unit, gint64 *us);

/* A group in parentheses, which may nest. `inside` is without them. */
gboolean lens_scan_group(LensText *text, LensText *inside);

/* A JVM's size, such as 512K or 1.5G. */
gboolean lens_scan_size(LensText *text, float *mib);

/* A JVM's "6M->2M(48M)", "5K(6K)->1K(6K)" or "58M(72%)->66M(82%)". */
gboolean lens_scan_change(LensText *text, LensHeapChange *change);

/* Where the change begins whose "->" is at `arrow` in `text`. */
const char *lens_scan_find_change_start(LensText text, const char *arrow);
