/* Runs by where their files lie, for joining those that belong together. */
#pragma once

#include "model/run.h"

/* Calls `join` once for each directory, with those of `runs` that have any of `data` and whose
 * first file lies there, in their order. */
void lens_join_neighbours(const GPtrArray *runs, LensData data,
                          void (*join)(const GPtrArray *runs));
