/* Reading the files of one load, each by its format and side by side. */
#pragma once

#include "io/format.h"
#include "workspace/listing.h"

/* What became of one file. It has runs, or an error, or is passed over, or is part of the runs of
 * an earlier file. */
typedef struct {
    const LensListedFile *file;
    const LensFormat *format; /* NULL if it has none that is known */
    LensMatch match;
    LensInput *input; /* while it is open */
    gboolean settled;
    gboolean is_stranger; /* it opens, but is of no known format */
    gboolean repeats;     /* passed over, since a richer file of its folder holds the same run */
    GPtrArray *runs;
    GError *error;
} LensReading;

/* Returns a LensReading for each of `files`, which it borrows. */
GArray *lens_batch_read(const GArray *files, LensLoad *load);
