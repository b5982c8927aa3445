/* Pairing the two ends of each link, whichever comes first. Links that share a key are paired in
 * order, as MPI delivers them. Only the links that wait for an end are indexed, so the index is
 * small and in the cache however many links a trace has. */
#pragma once

#include "io/paje/draft.h"

/* It starts zeroed. */
typedef struct {
    struct LensOpenLink *open;
    gsize count, capacity;
} LensPajeLinks;

void lens_paje_links_clear(LensPajeLinks *links);

/* `half` has LENS_NO_TIME for the end that it lacks, and no key yet. */
void lens_paje_links_add(LensPajeLinks *links, LensDraft *draft, const LensLink *half,
                         LensText key);

/* Drops the links that have one end, with a warning. */
void lens_paje_links_finish(const LensPajeLinks *links, LensDraft *draft);
