#include "io/paje/scan.h"

#include "base/number.h"
#include "io/paje/bytes.h"

#define MAX_PHRASES 65535
#define CACHED_PHRASES 512
#define BATCH_LINES 32
#define MAX_BUCKETS 131072
#define PHRASE_BYTES (LENS_PHRASE_WORDS * sizeof(guint64))

G_STATIC_ASSERT(PHRASE_BYTES <= LENS_BLOCK_PADDING);

static const gint64 powers[] = {1,      10,      100,      1000,      10000,
                                100000, 1000000, 10000000, 100000000, 1000000000};

static inline gboolean is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline gboolean is_digit(char byte) {
    return (guchar)(byte - '0') < 10;
}

/* Reads up to eight digits in one go, as if zeros followed the last. */
static inline const char *read_eight_decimals(const char *at, gint64 *value) {
    guint64 digits = lens_bytes_load(at) ^ LENS_EACH_BYTE('0');
    guint64 others = (digits | (digits + LENS_EACH_BYTE(0x76))) & LENS_EACH_BYTE(0x80);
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

static inline guint32 hash_phrase(const guint64 *words, const LensPajeEvent *event) {
    guint64 hash = (words[0] + event->action) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
                   words[1] * G_GUINT64_CONSTANT(0xc2b2ae3d27d4eb4f);
    hash = (hash ^ hash >> 32) +
           (words[2] + 9 * words[4]) * G_GUINT64_CONSTANT(0x165667b19e3779f9) + words[3] +
           5 * words[5];
    return (hash ^ hash >> 29) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93) >> 40;
}

static void file_phrase(LensScan *scan, guint32 index) {
    guint32 bucket = hash_phrase(scan->phrases[index].text, scan->phrases[index].event);
    while (scan->buckets[bucket & scan->bucket_mask] != 0)
        bucket++;
    scan->buckets[bucket & scan->bucket_mask] = index;
}

static void resize_buckets(LensScan *scan, guint32 n_buckets) {
    g_free(scan->buckets);
    scan->buckets = g_new0(guint16, n_buckets);
    scan->bucket_mask = n_buckets - 1;
    for (guint32 index = 1; index <= scan->n_phrases; index++)
        file_phrase(scan, index);
}

G_NO_INLINE static guint32 add_phrase(LensScan *scan, const LensPajeEvent *event, const char *text,
                                      gsize length) {
    if (scan->n_phrases == MAX_PHRASES)
        return 0;
    /* Sparse, since every collision is a mispredicted branch. */
    if (scan->n_phrases > scan->bucket_mask / 16 && scan->bucket_mask < MAX_BUCKETS - 1)
        resize_buckets(scan, 2 * (scan->bucket_mask + 1));
    LensPhrase *phrase = &scan->phrases[++scan->n_phrases];
    *phrase = (LensPhrase){.event = event, .length = length};
    memcpy(phrase->text, text, length);
    file_phrase(scan, scan->n_phrases);
    return scan->n_phrases;
}

/* The compiler makes of this whatever the processor has: one vector register, or two plain ones. */
typedef guint64 Pair __attribute__((vector_size(16), aligned(1), may_alias));

/* A phrase in the block, on its way to being looked up. */
typedef struct {
    const LensPajeEvent *event;
    guint32 hash, length;
    union {
        Pair pairs[3];
        guint64 words[LENS_PHRASE_WORDS];
    };
} Query;

static inline void start_query(Query *query, const LensPajeEvent *event, const char *text,
                               gsize length) {
    static const guint64 mask[2 * LENS_PHRASE_WORDS] = {G_MAXUINT64, G_MAXUINT64, G_MAXUINT64,
                                                        G_MAXUINT64, G_MAXUINT64, G_MAXUINT64};
    const Pair *keep = (const Pair *)((const char *)mask + PHRASE_BYTES - length);
    const Pair *bytes = (const Pair *)text;
    query->event = event;
    query->length = length;
    query->pairs[0] = bytes[0] & keep[0];
    query->pairs[1] = bytes[1] & keep[1];
    query->pairs[2] = bytes[2] & keep[2];
}

static inline guint32 find_phrase(LensScan *scan, const Query *query) {
    for (guint32 bucket = query->hash;; bucket++) {
        const guint32 index = scan->buckets[bucket & scan->bucket_mask];
        if (G_UNLIKELY(index == 0))
            return add_phrase(scan, query->event, (const char *)query->words, query->length);
        const Pair *known = (const Pair *)scan->phrases[index].text, *pairs = query->pairs;
        const Pair differs = (known[0] ^ pairs[0]) | (known[1] ^ pairs[1]) | (known[2] ^ pairs[2]);
        if (G_LIKELY((differs[0] | differs[1]) == 0 && scan->phrases[index].event == query->event))
            return index;
    }
}

/* In short loops of their own, the look-ups' waits for memory overlap. */
static void find_phrases(LensScan *scan, Query *queries, LensScannedLine *const *lines, guint n) {
    for (Query *query = queries; query < queries + n; query++) {
        query->hash = hash_phrase(query->words, query->event);
        __builtin_prefetch(&scan->buckets[query->hash & scan->bucket_mask]);
    }
    for (guint i = 0; scan->n_phrases > CACHED_PHRASES && i < n; i++) {
        const LensPhrase *likely =
            &scan->phrases[scan->buckets[queries[i].hash & scan->bucket_mask]];
        __builtin_prefetch(likely->text);
        __builtin_prefetch(&likely->event);
    }
    for (guint i = 0; i < n; i++)
        lines[i]->phrase = find_phrase(scan, &queries[i]);
}

static gboolean has_operand(const LensPajeEvent *event) {
    return event->action >= LENS_PAJE_SET_VARIABLE && event->action <= LENS_PAJE_END_LINK;
}

guint lens_phrase_count_fields(const LensPajeEvent *event) {
    return event->n_needed - 1 - has_operand(event);
}

static gboolean has_phrases(const LensPajeEvent *event) {
    if (!event || event->places[LENS_FIELD_TIME] != 1)
        return FALSE;
    if (lens_paje_event_is_link(event))
        return event->places[LENS_FIELD_KEY] == event->n_fields && !event->places[LENS_FIELD_SIZE];
    if (has_operand(event))
        return event->places[LENS_FIELD_VALUE] == event->n_fields;
    return event->action <= LENS_PAJE_RESET_STATE && !lens_paje_event_has_details(event);
}

/* What the scan needs of an event, by its number. */
typedef struct {
    const LensPajeEvent *event; /* NULL for the general path */
    guint n_trailing;           /* the fields after the phrase */
} Shape;

/* Takes the last word off the text from `at` to *end, and returns its start. */
static inline const char *take_last_word(const char *at, const char **end) {
    while (*end > at && (guchar)(*end)[-1] <= ' ')
        --*end;
    const char *start = *end;
    for (; start - at >= 8; start -= 8) {
        guint64 blanks = lens_bytes_below(lens_bytes_load(start - 8), ' ' + 1);
        if (blanks)
            return start - __builtin_clzll(blanks) / 8;
    }
    while (start > at && (guchar)start[-1] > ' ')
        start--;
    return start;
}

static inline gboolean read_operand(const LensScan *scan, const LensPajeEvent *event,
                                    const char *word, const char *end, LensPajeOperand *operand) {
    if (lens_paje_event_sets_variable(event))
        return read_value(word, end, &operand->number);
    operand->word.offset = word - scan->block.data;
    operand->word.length = end - word;
    return word < end && *word != '"' && *word != '#';
}

/* FALSE if the line is left to the general path. */
static inline gboolean scan_line(const LensScan *scan, const Shape *shapes, int digits,
                                 const char *at, const char *end, LensScannedLine *line,
                                 Query *query) {
    if (!is_digit(*at))
        return FALSE;
    const gboolean has_two = is_digit(at[1]);
    guint id = at[0] - '0';
    id += has_two * (9 * id + at[1] - '0');
    at += 1 + has_two;
    if (G_UNLIKELY(is_digit(*at)))
        id = id * 10 + (*at++ - '0');
    const Shape *shape = &shapes[id];
    if (!shape->event || !is_space(*at))
        return FALSE;
    while (is_space(*++at))
        ;
    at = read_time(at, digits, &line->time);
    if (!at || !is_space(*at++))
        return FALSE;

    for (guint i = 0; i < shape->n_trailing; i++) {
        const char *word = take_last_word(at, &end);
        if (has_operand(shape->event) &&
            !read_operand(scan, shape->event, word, end, &line->operand))
            return FALSE;
        end = word;
    }
    if ((gsize)(end - at) > PHRASE_BYTES)
        return FALSE;
    start_query(query, shape->event, at, end - at);
    return TRUE;
}

/* Notes where each line ends. Apart from the scan proper, neither loop waits for the other. */
static void find_line_ends(LensScan *scan) {
    const char *data = scan->block.data;
    const gsize length = scan->block.length;
    gsize n = 0;
    for (gsize offset = 0; offset < length; offset += LENS_LINE_FEED_STRIDE) {
        if (G_UNLIKELY(n + LENS_LINE_FEED_STRIDE >= scan->capacity)) {
            scan->capacity = MAX(n * 2, length / 24) + 2 * LENS_LINE_FEED_STRIDE;
            scan->lines = g_renew(LensScannedLine, scan->lines, scan->capacity);
        }
        /* A stride mostly holds one or two: those are noted with no branch on whether they exist.
         */
        guint64 feeds = lens_find_line_feeds(data + offset);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++, feeds &= feeds - 1) {
                scan->lines[n].end = offset + __builtin_ctzll(feeds | G_GUINT64_CONSTANT(1) << 63);
                n += feeds != 0;
            }
        } while (feeds);
    }
    scan->n_lines = n;
}

void lens_scan_run(LensScan *scan, const LensGrammar *grammar) {
    Shape shapes[LENS_PAJE_SMALL_IDS] = {0};
    for (guint id = 0; id < LENS_PAJE_SMALL_IDS; id++) {
        const LensPajeEvent *event = grammar->events[id];
        if (has_phrases(event))
            shapes[id] = (Shape){event, event->n_fields - 1 - lens_phrase_count_fields(event)};
    }
    if (!scan->phrases)
        scan->phrases = g_new(LensPhrase, MAX_PHRASES + 1);
    find_line_ends(scan);
    if (!scan->buckets || scan->n_phrases + scan->n_lines > MAX_PHRASES) {
        scan->n_phrases = 0;
        resize_buckets(scan, MAX(scan->bucket_mask + 1, 1024));
    }

    const char *data = scan->block.data, *at = data;
    const int digits = grammar->digits;
    Query queries[BATCH_LINES];
    LensScannedLine *batch[BATCH_LINES];
    guint n = 0;
    for (LensScannedLine *line = scan->lines, *last = line + scan->n_lines; line < last; line++) {
        const char *end = data + line->end;
        line->phrase = 0;
        batch[n] = line;
        n += scan_line(scan, shapes, digits, at, end, line, &queries[n]);
        at = end + 1;
        if (n == BATCH_LINES || line + 1 == last) {
            find_phrases(scan, queries, batch, n);
            n = 0;
        }
    }
}

void lens_scan_clear(LensScan *scan) {
    g_free(scan->block.data);
    g_free(scan->lines);
    g_free(scan->phrases);
    g_free(scan->buckets);
}
