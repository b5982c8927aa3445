#include "io/paje/scan.h"

#include "base/number.h"

#define N_BUCKETS 65536
#define MAX_PHRASES (N_BUCKETS * 3 / 4)
#define PHRASE_BYTES (LENS_PHRASE_WORDS * sizeof(guint64))
#define BYTES(value) (G_GUINT64_CONSTANT(0x0101010101010101) * (value))

G_STATIC_ASSERT(PHRASE_BYTES <= LENS_BLOCK_PADDING);

static const gint64 powers[] = {1,      10,      100,      1000,      10000,
                                100000, 1000000, 10000000, 100000000, 1000000000};

static inline gboolean is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline gboolean is_digit(char byte) {
    return (guchar)(byte - '0') < 10;
}

static inline guint64 load(const void *bytes) {
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* Reads up to eight digits in one go, as if zeros followed the last. */
static inline const char *read_eight_decimals(const char *at, gint64 *value) {
    guint64 digits = load(at) ^ BYTES('0');
    guint64 others = (digits | (digits + BYTES(0x76))) & BYTES(0x80);
    guint n = others ? (guint)__builtin_ctzll(others) / 8 : 8;
    digits &= ((others & -others) >> 7) - 1;
    digits = (digits * 10 + (digits >> 8)) & G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & G_GUINT64_CONSTANT(0x0000ffff0000ffff);
    *value = (gint64)((digits * 10000 + (digits >> 32)) & 0xffffffff);
    return at + n;
}

/* Reads a plain decimal number as a whole part and billionths. NULL if it is not that simple. */
static inline const char *read_decimal(const char *at, gint64 *whole, gint64 *billionths) {
    const char *start = at;
    guint64 number = 0;
    for (; is_digit(*at); at++)
        number = number * 10 + (*at - '0');
    if (at == start || at - start > 18)
        return NULL;
    *whole = (gint64)number;
    *billionths = 0;
    if (*at == '.') {
        at = read_eight_decimals(at + 1, billionths);
        *billionths *= 10;
        if (is_digit(*at))
            *billionths += *at++ - '0';
    }
    return at;
}

static inline const char *read_time(const char *at, int digits, LensTime *time) {
    gint64 whole, billionths;
    at = read_decimal(at, &whole, &billionths);
    if (!at || __builtin_mul_overflow(whole, powers[digits], time) || *time >= LENS_DRAFT_MAX_TIME)
        return NULL;
    /* Spelt out, because dividing by a constant is several times faster. */
    if (digits == 9)
        *time += billionths;
    else if (digits == 6)
        *time += (billionths + 500) / 1000;
    else
        *time += (billionths + powers[9 - digits] / 2) / powers[9 - digits];
    return at;
}

static inline gboolean read_value(const char *at, const char *end, double *value) {
    gint64 whole = 0, billionths = 0;
    /* Below 2^53 both operands are exact, so the quotient is rounded correctly. */
    if (read_decimal(at, &whole, &billionths) == end && whole < 9000000) {
        *value = (double)(whole * 1000000000 + billionths) / 1e9;
        return TRUE;
    }
    return lens_parse_real((LensText){at, end - at}, value) && isfinite(*value);
}

static inline guint32 find_phrase(LensScan *scan, const LensPajeEvent *event, const char *text,
                                  gsize length) {
    static const guint64 mask[2 * LENS_PHRASE_WORDS] = {G_MAXUINT64, G_MAXUINT64, G_MAXUINT64,
                                                        G_MAXUINT64, G_MAXUINT64, G_MAXUINT64};
    guint64 words[LENS_PHRASE_WORDS], keep[LENS_PHRASE_WORDS];
    memcpy(words, text, PHRASE_BYTES);
    memcpy(keep, (const char *)mask + PHRASE_BYTES - length, PHRASE_BYTES);
    guint64 hash = event->action;
#pragma GCC unroll 6
    for (guint i = 0; i < LENS_PHRASE_WORDS; i++) {
        words[i] &= keep[i];
        hash += words[i] * (G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) * (2 * i * i * 7919 + 1));
    }
    hash = (hash ^ hash >> 32) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93);

    for (guint16 bucket = hash >> 48;; bucket++) {
        guint32 index = scan->buckets[bucket];
        if (G_UNLIKELY(index == 0)) {
            if (scan->n_phrases == MAX_PHRASES)
                return 0;
            index = scan->buckets[bucket] = ++scan->n_phrases;
            scan->phrases[index] = (LensPhrase){.event = event, .length = length};
            memcpy(scan->phrases[index].text, words, PHRASE_BYTES);
            return index;
        }
        const LensPhrase *phrase = &scan->phrases[index];
        guint64 differs = (phrase->event != event) | (phrase->length ^ length);
#pragma GCC unroll 6
        for (guint i = 0; i < LENS_PHRASE_WORDS; i++)
            differs |= phrase->text[i] ^ words[i];
        if (G_LIKELY(!differs))
            return index;
    }
}

static gboolean is_variable(const LensPajeEvent *event) {
    return event->action >= LENS_PAJE_SET_VARIABLE && event->action <= LENS_PAJE_SUB_VARIABLE;
}

guint lens_phrase_count_fields(const LensPajeEvent *event) {
    return event->n_needed - 1 - is_variable(event);
}

static gboolean has_phrases(const LensPajeEvent *event) {
    if (!event || event->places[LENS_FIELD_TIME] != 1)
        return FALSE;
    if (is_variable(event))
        return event->places[LENS_FIELD_VALUE] == event->n_fields;
    return event->action <= LENS_PAJE_RESET_STATE && !lens_paje_event_has_details(event);
}

/* What the scan needs of an event, by its number. */
typedef struct {
    const LensPajeEvent *event; /* NULL for the general path */
    guint n_trailing;           /* the fields after the phrase */
    gboolean has_value;
} Shape;

static inline guint32 scan_line(LensScan *scan, const Shape *shapes, int digits, const char *at,
                                const char *end, LensScannedLine *line) {
    guint id = 0;
    if (!is_digit(*at))
        return 0;
    for (const char *limit = at + 3; at < limit && is_digit(*at); at++)
        id = id * 10 + (*at - '0');
    const Shape *shape = &shapes[id];
    if (!shape->event || !is_space(*at))
        return 0;
    while (is_space(*++at))
        ;
    at = read_time(at, digits, &line->time);
    if (!at || !is_space(*at++))
        return 0;

    for (guint i = 0; i < shape->n_trailing; i++) {
        while (end > at && (guchar)end[-1] <= ' ')
            end--;
        const char *word_end = end;
        while (end > at && (guchar)end[-1] > ' ')
            end--;
        if (shape->has_value && !read_value(end, word_end, &line->value))
            return 0;
    }
    if ((gsize)(end - at) > PHRASE_BYTES)
        return 0;
    return find_phrase(scan, shape->event, at, end - at);
}

void lens_scan_run(LensScan *scan, const LensGrammar *grammar) {
    Shape shapes[LENS_PAJE_SMALL_IDS] = {0};
    for (guint id = 0; id < LENS_PAJE_SMALL_IDS; id++) {
        const LensPajeEvent *event = grammar->events[id];
        if (has_phrases(event))
            shapes[id] = (Shape){event, event->n_fields - 1 - lens_phrase_count_fields(event),
                                 is_variable(event)};
    }
    if (!scan->phrases)
        scan->phrases = g_new(LensPhrase, MAX_PHRASES + 1);
    if (!scan->buckets || scan->n_phrases == MAX_PHRASES) {
        g_free(scan->buckets);
        scan->buckets = g_new0(guint16, N_BUCKETS);
        scan->n_phrases = 0;
    }

    const char *data = scan->block.data, *limit = data + scan->block.length;
    gsize n = 0;
    for (const char *at = data; at < limit; n++) {
        if (G_UNLIKELY(n == scan->capacity)) {
            scan->capacity = MAX(n * 2, scan->block.length / 24 + 1);
            scan->lines = g_renew(LensScannedLine, scan->lines, scan->capacity);
        }
        const char *end = memchr(at, '\n', limit - at);
        LensScannedLine *line = &scan->lines[n];
        line->end = end - data;
        line->phrase = scan_line(scan, shapes, grammar->digits, at, end, line);
        at = end + 1;
    }
    scan->n_lines = n;
}

void lens_scan_clear(LensScan *scan) {
    g_free(scan->block.data);
    g_free(scan->lines);
    g_free(scan->phrases);
    g_free(scan->buckets);
}
