/* A binary heap of entries, the least key first. */
#pragma once

#include "base/ordering.h"

typedef struct {
    double key; /* not negative */
    guint32 step, slot;
} LensHeapEntry;

/* Starts zeroed. Free `entries` when done. */
typedef struct {
    LensHeapEntry *entries;
    gsize count, capacity;
} LensHeap;

/* As integers, which a processor compares sooner. */
static inline gboolean lens_heap_precedes(const LensHeapEntry *a, const LensHeapEntry *b) {
    return lens_real_key(a->key) < lens_real_key(b->key);
}

static inline void lens_heap_raise(LensHeap *heap, gsize at, LensHeapEntry entry) {
    for (; at && lens_heap_precedes(&entry, &heap->entries[(at - 1) / 2]); at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static inline void lens_heap_push(LensHeap *heap, LensHeapEntry entry) {
    if (G_UNLIKELY(heap->count == heap->capacity)) {
        heap->capacity = MAX(heap->capacity * 2, 8);
        heap->entries = g_renew(LensHeapEntry, heap->entries, heap->capacity);
    }
    lens_heap_raise(heap, heap->count++, entry);
}

/* The hole sinks to a leaf without a branch to mispredict, and the last entry rises from there. */
static inline LensHeapEntry lens_heap_pop(LensHeap *heap) {
    LensHeapEntry *entries = heap->entries, top = entries[0];
    gsize at = 0, n = --heap->count;
    for (gsize child = 1; child < n; child = 2 * at + 1) {
        child += lens_heap_precedes(&entries[child + 1], &entries[child]);
        entries[at] = entries[child];
        at = child;
    }
    if (at < n)
        lens_heap_raise(heap, at, entries[n]);
    return top;
}
