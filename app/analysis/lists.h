/* Many lists of indices, end to end in one array. Every item is counted first, then added. */
#pragma once

#include "base/common.h"

/* List i is items[first[i]] up to items[first[i + 1]], once every item that was counted is in. */
typedef struct {
    guint32 n_lists;
    guint32 *first, *items;
} LensLists;

static inline LensLists lens_lists_make(guint32 n_lists) {
    return (LensLists){n_lists, g_new0(guint32, (gsize)n_lists + 2)};
}

static inline void lens_lists_count(LensLists *lists, guint32 list) {
    lists->first[list + 2]++;
}

/* Between counting and adding. */
static inline void lens_lists_lay_out(LensLists *lists) {
    for (gsize i = 0; i < lists->n_lists; i++)
        lists->first[i + 2] += lists->first[i + 1];
    lists->items = g_new(guint32, (gsize)lists->first[lists->n_lists + 1] + 1);
}

static inline void lens_lists_add(LensLists *lists, guint32 list, guint32 item) {
    lists->items[lists->first[list + 1]++] = item;
}

static inline guint32 *lens_lists_get(const LensLists *lists, guint32 list) {
    return &lists->items[lists->first[list]];
}

static inline guint32 lens_lists_length(const LensLists *lists, guint32 list) {
    return lists->first[list + 1] - lists->first[list];
}

static inline void lens_lists_clear(LensLists *lists) {
    g_free(lists->first);
    g_free(lists->items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensLists, lens_lists_clear)
