/* 64-bit ids to indices, with no allocation per entry. A zeroed map is empty. */
#pragma once

#include "base/common.h"

typedef struct {
    gint64 id;
    guint32 index_plus_one; /* 0 in a free slot */
} LensIdSlot;

typedef struct {
    LensIdSlot *slots;
    gsize capacity, count; /* the capacity is 0 or a power of two */
    guint64 multiplier;
} LensIdMap;

/* Where the search for an id starts. Neighbouring ids share a cache line, since they tend to be
 * used together. */
static inline gsize lens_id_map_hash(const LensIdMap *map, gint64 id) {
    guint64 hash = ((guint64)id >> 2) * map->multiplier;
    return ((hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> 30) + ((guint64)id & 3);
}

static inline LensIdSlot *lens_id_map_probe(const LensIdMap *map, gint64 id) {
    for (gsize i = lens_id_map_hash(map, id);; i++) {
        LensIdSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->id == id || slot->index_plus_one == 0)
            return slot;
    }
}

/* The index, or LENS_NONE. */
static inline guint32 lens_id_map_get(const LensIdMap *map, gint64 id) {
    return map->count > 0 ? lens_id_map_probe(map, id)->index_plus_one - 1 : LENS_NONE;
}

/* Has the id's place fetched into the cache, for a look-up that is about to come. Unless it is
 * inlined early, gcc takes it for a function with no effect, and drops the call. */
G_ALWAYS_INLINE static inline void lens_id_map_prefetch(const LensIdMap *map, gint64 id) {
    if (map->count > 0)
        __builtin_prefetch(&map->slots[lens_id_map_hash(map, id) & (map->capacity - 1)]);
}

/* Adds or replaces. `index` is not LENS_NONE. */
void lens_id_map_set(LensIdMap *map, gint64 id, guint32 index);

/* The index that `id` has, which becomes `fresh` if it had none. */
static inline guint32 lens_id_map_claim(LensIdMap *map, gint64 id, guint32 fresh) {
    guint32 index = lens_id_map_get(map, id);
    if (index != LENS_NONE)
        return index;
    lens_id_map_set(map, id, fresh);
    return fresh;
}

void lens_id_map_clear(LensIdMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensIdMap, lens_id_map_clear)

/* One id for two 32-bit values. */
static inline gint64 lens_id_pair(guint32 high, guint32 low) {
    return (gint64)((guint64)high << 32 | low);
}
