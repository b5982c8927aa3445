/* Whether reading on would run out of memory. */
#pragma once

#include "base/common.h"

/* TRUE if the machine has little left, or the process is near the limit of its control group, as a
 * container or a batch job sets it. `root` is the folder that holds proc and sys. */
gboolean lens_memory_is_short(const char *root);
