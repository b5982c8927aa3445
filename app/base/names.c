#include "base/names.h"

typedef struct {
    guint32 hash;
    guint32 id; /* 0 for a free slot: the empty string is never stored in one */
} Slot;

struct LensNames {
    GStringChunk *chunk;
    GArray *texts; /* LensText, by id */
    Slot *slots;
    guint32 mask, n_used;
};

LensNames *lens_names_new(void) {
    LensNames *names = g_new0(LensNames, 1);
    names->chunk = g_string_chunk_new(4096);
    names->texts = g_array_new(FALSE, FALSE, sizeof(LensText));
    names->mask = 63;
    names->slots = g_new0(Slot, names->mask + 1);
    lens_names_append(names, lens_text(""));
    return names;
}

void lens_names_free(LensNames *names) {
    g_string_chunk_free(names->chunk);
    g_array_unref(names->texts);
    g_free(names->slots);
    g_free(names);
}

/* Up to eight bytes as a number, which no other text of that length has. */
static inline guint64 pack_short(const char *bytes, gsize length) {
    if (length >= 4) {
        guint32 first, last;
        memcpy(&first, bytes, 4);
        memcpy(&last, bytes + length - 4, 4);
        return (guint64)first << 32 | last;
    }
    const guchar *few = (const guchar *)bytes;
    return length > 0 ? few[0] << 16 | few[length / 2] << 8 | few[length - 1] : 0;
}

static inline guint32 hash_text(LensText text) {
    const guint64 odd = 0x9e3779b97f4a7c15U;
    guint64 hash = text.length;
    gsize i = 0;
    for (; i + 8 < text.length; i += 8) {
        hash = (hash ^ pack_short(text.data + i, 8)) * odd;
        hash ^= hash >> 32;
    }
    hash = (hash * odd ^ pack_short(text.data + i, text.length - i)) * odd;
    return ((hash ^ hash >> 32) * odd) >> 32;
}

static inline gboolean are_equal(LensText a, LensText b) {
    return a.length == b.length &&
           (a.length <= 8 ? pack_short(a.data, a.length) == pack_short(b.data, b.length)
                          : memcmp(a.data, b.data, a.length) == 0);
}

/* The slot that holds `text`, or the free one where it would go. */
static inline Slot *probe(const LensNames *names, LensText text, guint32 hash) {
    for (guint32 i = hash;; i++) {
        Slot *slot = &names->slots[i & names->mask];
        if (slot->id == 0 || (slot->hash == hash &&
                              are_equal(g_array_index(names->texts, LensText, slot->id), text)))
            return slot;
    }
}

static void grow(LensNames *names) {
    g_autofree Slot *old = names->slots;
    guint32 n_old = names->mask + 1;
    names->mask = 2 * n_old - 1;
    names->slots = g_new0(Slot, (gsize)names->mask + 1);
    for (guint32 i = 0; i < n_old; i++) {
        if (old[i].id == 0)
            continue;
        guint32 at = old[i].hash;
        while (names->slots[at & names->mask].id != 0)
            at++;
        names->slots[at & names->mask] = old[i];
    }
}

guint32 lens_names_append(LensNames *names, LensText text) {
    text.data = text.length ? g_string_chunk_insert_len(names->chunk, text.data, text.length) : "";
    g_array_append_val(names->texts, text);
    return names->texts->len - 1;
}

guint32 lens_names_intern(LensNames *names, LensText text) {
    if (text.length == 0)
        return 0;
    guint32 hash = hash_text(text);
    Slot *slot = probe(names, text, hash);
    if (slot->id != 0)
        return slot->id;
    guint32 id = lens_names_append(names, text);
    *slot = (Slot){hash, id};
    if (++names->n_used > names->mask / 2)
        grow(names);
    return id;
}

guint32 lens_names_find(const LensNames *names, LensText text) {
    if (text.length == 0)
        return 0;
    guint32 id = probe(names, text, hash_text(text))->id;
    return id != 0 ? id : LENS_NONE;
}

/* The id in the first slot that has this hash: nearly always the text's own, or 0 if it is new. */
static guint32 guess(const LensNames *names, guint32 hash) {
    guint32 i = hash;
    while (names->slots[i & names->mask].id != 0 && names->slots[i & names->mask].hash != hash)
        i++;
    return names->slots[i & names->mask].id;
}

void lens_names_find_each(const LensNames *names, const LensText *texts, guint n, guint32 *ids) {
    /* Each loop asks for what the next one reads: the slot, the entry, then the bytes. */
    for (guint i = 0; i < n; i++) {
        ids[i] = hash_text(texts[i]);
        __builtin_prefetch(&names->slots[ids[i] & names->mask]);
    }
    for (guint i = 0; i < n; i++) {
        ids[i] = guess(names, ids[i]);
        __builtin_prefetch(&g_array_index(names->texts, LensText, ids[i]));
    }
    for (guint i = 0; i < n; i++)
        __builtin_prefetch(lens_names_get(names, ids[i]));
    for (guint i = 0; i < n; i++)
        ids[i] = lens_names_find(names, texts[i]);
}

const char *lens_names_get(const LensNames *names, guint32 id) {
    return g_array_index(names->texts, LensText, id).data;
}

guint32 lens_names_count(const LensNames *names) {
    return names->texts->len;
}

guint32 lens_names_count_distinct(const LensNames *names) {
    return names->n_used;
}
