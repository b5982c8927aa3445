/* Pairing the two ends of each link, whichever comes first. */
#pragma once

#include "io/paje/draft.h"

typedef struct {
    LensIdMap scopes, by_key;
    GArray *lines; /* gint64, by link: where its first end is */
} LensPajeLinks;

void lens_paje_links_init(LensPajeLinks *links);
void lens_paje_links_clear(LensPajeLinks *links);

/* `half` has LENS_NO_TIME for the end that it lacks. */
void lens_paje_links_add(LensPajeLinks *links, LensDraft *draft, const LensLink *half);

/* Drops the links that have one end, with a warning. */
void lens_paje_links_finish(const LensPajeLinks *links, LensDraft *draft);
