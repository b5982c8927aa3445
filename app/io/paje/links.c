#include "io/paje/links.h"

/* The links of one key that wait for the same end, oldest first. */
typedef struct LensOpenLink {
    guint32 hash, first, last;
    gint64 line; /* of the first one's first end; 0 in a free slot */
} Open;

void lens_paje_links_clear(LensPajeLinks *links) {
    g_free(links->open);
}

static guint32 hash_key(const LensLink *half, LensText key) {
    guint64 hash = (guint64)lens_id_pair(half->container, half->type);
    for (gsize i = 0; i < key.length; i++)
        hash = (hash + (guchar)key.data[i]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 32) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93) >> 32;
}

static Open *slot_at(const LensPajeLinks *links, gsize place) {
    return &links->open[place & (links->capacity - 1)];
}

static void insert(LensPajeLinks *links, Open open) {
    gsize place = open.hash;
    while (slot_at(links, place)->line != 0)
        place++;
    *slot_at(links, place) = open;
}

static void grow(LensPajeLinks *links) {
    const LensPajeLinks old = *links;
    links->capacity = MAX(2 * old.capacity, 256);
    links->open = g_new0(Open, links->capacity);
    for (gsize i = 0; i < old.capacity; i++)
        if (old.open[i].line != 0)
            insert(links, old.open[i]);
    g_free(old.open);
}

/* Frees a slot, and files again those after it, whose way it may have been on. */
static void remove_at(LensPajeLinks *links, gsize place) {
    links->count--;
    slot_at(links, place)->line = 0;
    while (slot_at(links, ++place)->line != 0) {
        const Open moved = *slot_at(links, place);
        slot_at(links, place)->line = 0;
        insert(links, moved);
    }
}

/* Until its other end comes, the container that a link lacks stands for the next that waits. */
static guint32 *next_waiting(LensLink *link) {
    return link->end == LENS_NO_TIME ? &link->to : &link->from;
}

static void complete(LensLink *link, const LensLink *half) {
    if (link->end == LENS_NO_TIME) {
        link->end = half->end;
        link->to = half->to;
        link->bytes = link->bytes < 0 ? half->bytes : link->bytes;
    } else {
        link->start = half->start;
        link->from = half->from;
        link->value = half->value;
        link->bytes = half->bytes < 0 ? link->bytes : half->bytes;
    }
}

static guint32 append(LensDraft *draft, const LensLink *half, LensText key) {
    LensLink link = *half;
    link.key = lens_draft_append(draft, key);
    *next_waiting(&link) = LENS_NONE;
    g_array_append_val(draft->trace->links, link);
    return draft->trace->links->len - 1;
}

void lens_paje_links_add(LensPajeLinks *links, LensDraft *draft, const LensLink *half,
                         LensText key) {
    GArray *all = draft->trace->links;
    const guint32 hash = hash_key(half, key);
    if (2 * links->count >= links->capacity)
        grow(links);
    for (gsize place = hash; slot_at(links, place)->line != 0; place++) {
        Open *open = slot_at(links, place);
        LensLink *link = &g_array_index(all, LensLink, open->first);
        if (open->hash != hash || link->container != half->container || link->type != half->type ||
            !lens_text_is(key, lens_trace_name(draft->trace, link->key)))
            continue;
        if ((link->end == LENS_NO_TIME) == (half->end == LENS_NO_TIME)) {
            const guint32 added = append(draft, half, key);
            *next_waiting(&g_array_index(all, LensLink, open->last)) = added;
            open->last = added;
            return;
        }
        open->first = *next_waiting(link);
        complete(link, half);
        if (open->first == LENS_NONE)
            remove_at(links, place);
        return;
    }
    links->count++;
    const guint32 added = append(draft, half, key);
    insert(links, (Open){hash, added, added, draft->line});
}

void lens_paje_links_finish(const LensPajeLinks *links, LensDraft *draft) {
    GArray *all = draft->trace->links;
    for (gsize place = 0; place < links->capacity; place++) {
        const Open *open = &links->open[place];
        for (guint32 i = open->first; open->line != 0 && i != LENS_NONE;) {
            LensLink *link = &g_array_index(all, LensLink, i);
            lens_input_warn(draft->input, open->line,
                            _("dropped the link “%s”, which has only one end"),
                            lens_trace_name(draft->trace, link->key));
            i = *next_waiting(link);
        }
    }
    guint kept = 0;
    for (guint i = 0; i < all->len; i++) {
        const LensLink link = g_array_index(all, LensLink, i);
        if (link.start != LENS_NO_TIME && link.end != LENS_NO_TIME)
            g_array_index(all, LensLink, kept++) = link;
    }
    g_array_set_size(all, kept);
}
