/* Memory for arrays of many megabytes. */
#pragma once

#include "base/common.h"

/* As g_realloc_n. A large array asks for huge pages, since faulting in small ones can cost more
 * than filling them. */
void *lens_bulk_realloc(void *memory, gsize n, gsize element_size);
