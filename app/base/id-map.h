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

/* Neighbouring ids share a cache line, since they tend to be used together. */
static inline LensIdSlot *lens_id_map_probe(const LensIdMap *map, gint64 id) {
    guint64 hash = ((guint64)id >> 2) * map->multiplier;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> 30;
    for (gsize i = hash + ((guint64)id & 3);; i++) {
        LensIdSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->id == id || slot->index_plus_one == 0)
            return slot;
    }
}

/* The index, or LENS_NONE. */
static inline guint32 lens_id_map_get(const LensIdMap *map, gint64 id) {
    return map->count > 0 ? lens_id_map_probe(map, id)->index_plus_one - 1 : LENS_NONE;
}

/* Adds or replaces. `index` is not LENS_NONE. */
void lens_id_map_set(LensIdMap *map, gint64 id, guint32 index);

void lens_id_map_clear(LensIdMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensIdMap, lens_id_map_clear)

/* One id for two 32-bit values. */
static inline gint64 lens_id_pair(guint32 high, guint32 low) {
    return (gint64)((guint64)high << 32 | low);
}
