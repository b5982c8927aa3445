#include "base/id-map.h"

/* Small maps are the ones looked up at every event, and in this many slots they seldom collide. */
#define LEAST_CAPACITY 512

static void grow(LensIdMap *map) {
    LensIdMap old = *map;
    map->capacity = MAX(2 * old.capacity, LEAST_CAPACITY);
    map->slots = g_new0(LensIdSlot, map->capacity);
    /* Random, so that no file can choose ids that all collide. */
    map->multiplier = (guint64)g_random_int() << 32 | g_random_int() | 1;
    for (gsize i = 0; i < old.capacity; i++)
        if (old.slots[i].index_plus_one != 0)
            *lens_id_map_probe(map, old.slots[i].id) = old.slots[i];
    g_free(old.slots);
}

void lens_id_map_set(LensIdMap *map, gint64 id, guint32 index) {
    if (2 * map->count >= map->capacity)
        grow(map);
    LensIdSlot *slot = lens_id_map_probe(map, id);
    map->count += slot->index_plus_one == 0;
    *slot = (LensIdSlot){id, index + 1};
}

void lens_id_map_clear(LensIdMap *map) {
    g_free(map->slots);
    *map = (LensIdMap){0};
}
