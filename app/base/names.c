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

static inline guint32 hash_text(LensText text) {
    const guint64 odd = 0x9e3779b97f4a7c15U;
    guint64 hash = text.length;
    gsize i = 0;
    for (; i + 8 <= text.length; i += 8) {
        guint64 word;
        memcpy(&word, text.data + i, 8);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    guint64 tail = 0;
    for (; i < text.length; i++)
        tail = tail << 8 | (guchar)text.data[i];
    hash = (hash ^ tail) * odd;
    return ((hash ^ hash >> 32) * odd) >> 32;
}

/* The slot that holds `text`, or the free one where it would go. */
static inline Slot *probe(const LensNames *names, LensText text, guint32 hash) {
    for (guint32 i = hash;; i++) {
        Slot *slot = &names->slots[i & names->mask];
        if (slot->id == 0)
            return slot;
        if (slot->hash != hash)
            continue;
        LensText known = g_array_index(names->texts, LensText, slot->id);
        if (known.length == text.length && memcmp(known.data, text.data, text.length) == 0)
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

const char *lens_names_get(const LensNames *names, guint32 id) {
    return g_array_index(names->texts, LensText, id).data;
}

guint32 lens_names_count(const LensNames *names) {
    return names->texts->len;
}
