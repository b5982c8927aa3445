/* Performance models written from a short description. */
#pragma once

#include "tests/support.h"

/* Writes a scratch model in format 45 and returns `name`. Each line of `description` is one of
 *
 *   device TYPE ID CORES          starts a combination, and its first implementation
 *   impl                          starts its next implementation
 *   fit ALPHA BETA N MINX MAXX    a power law
 *   curve A B C                   a non-linear regression, with the counts of `fit`
 *   SIZE MEAN DEVIATION SAMPLES [FOOTPRINT]    an entry, with twice its size in flops
 */
const char *test_model_write(const char *name, const char *description);
