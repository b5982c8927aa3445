/* A set of small integers that finds its least member in a few steps: a tree of 64-bit words, in
 * which a bit says whether the word below it has any bit set. */
#pragma once

#include "base/common.h"

#define LENS_TICKET_LEVELS 7

/* Free `levels[0]` when done. */
typedef struct {
    guint64 *levels[LENS_TICKET_LEVELS];
    guint n_levels;
} LensTicketSet;

/* Empty, with room for the tickets below `n`. */
static inline LensTicketSet lens_ticket_set_make(gsize n) {
    LensTicketSet set = {0};
    gsize first[LENS_TICKET_LEVELS + 1] = {0};
    do {
        n = n / 64 + 1;
        first[set.n_levels + 1] = first[set.n_levels] + n;
        set.n_levels++;
    } while (n > 1);
    set.levels[0] = g_new0(guint64, first[set.n_levels]);
    for (guint level = 1; level < set.n_levels; level++)
        set.levels[level] = set.levels[0] + first[level];
    return set;
}

static inline void lens_ticket_set_add(LensTicketSet *set, gsize ticket) {
    for (guint level = 0; level < set->n_levels; level++, ticket /= 64)
        set->levels[level][ticket / 64] |= G_GUINT64_CONSTANT(1) << ticket % 64;
}

/* Removes the least ticket and returns it. The set must not be empty. */
static inline gsize lens_ticket_set_pop(LensTicketSet *set) {
    gsize least = 0;
    for (guint level = set->n_levels; level > 0; level--)
        least = least * 64 + __builtin_ctzll(set->levels[level - 1][least]);
    gsize index = least / 64;
    for (guint level = 0; level < set->n_levels; level++, index /= 64) {
        guint64 *word = &set->levels[level][index];
        *word &= *word - 1;
        if (*word)
            break;
    }
    return least;
}
