/* What StarPU's state abbreviations mean. */
#pragma once

#include "model/trace.h"

typedef struct {
    const char *abbreviation, *name;
    LensStateClass class;
} LensStarpuState;

/* The runtime state that `word`, an abbreviation or a long name, stands for on a container of this
 * role, as of StarPU 1.2. NULL if there is none: on a worker, the word then names a task. */
const LensStarpuState *lens_starpu_state_find(LensRole role, LensText word);
