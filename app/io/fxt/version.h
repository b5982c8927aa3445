/* Which StarPU wrote a raw trace. The file does not say, and layouts differ under the same code. */
#pragma once

#include "io/fxt/records.h"

typedef enum {
    LENS_STARPU_1_2 = 1 << 0,
    LENS_STARPU_1_3 = 1 << 1,
    LENS_STARPU_1_4 = 1 << 2,
    LENS_STARPU_DEV = 1 << 3,

    /* Sets of them. */
    LENS_STARPU_UP_TO_1_3 = LENS_STARPU_1_2 | LENS_STARPU_1_3,
    LENS_STARPU_FROM_1_4 = LENS_STARPU_1_4 | LENS_STARPU_DEV,
    LENS_STARPU_FROM_1_3 = LENS_STARPU_1_3 | LENS_STARPU_FROM_1_4,
} LensStarpuVersion;

/* "1.2", "1.3", "1.4" or "dev". */
const char *lens_starpu_version_name(LensStarpuVersion version);

/* Reads ahead until the version is clear, then restarts `reader`. The load's own choice wins.
 * Fails on 1.0 and 1.1. 1.4 and dev are alike until a task starts, which may be much later: the
 * answer is then LENS_STARPU_FROM_1_4, for lens_fxt_version_of_start to settle. */
gboolean lens_fxt_detect_version(LensFxtReader *reader, LensStarpuVersion *version, GError **error);

/* The versions that write this record of a task's start. */
LensStarpuVersion lens_fxt_version_of_start(const LensFxtRecord *record);
