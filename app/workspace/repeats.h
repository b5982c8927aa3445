/* StarPU's tools leave a raw trace, its Paje file and more in one directory. Only the richest is
 * read. Both functions take the readings of one directory. */
#pragma once

#include "workspace/batch.h"

/* Sets `repeats` by the files' formats alone, once the raw traces are read. */
void lens_repeats_presume(LensReading *readings, guint n);

/* Once the other files are read, compares the start of each presumed repeat with their traces. One
 * that holds another run loses `repeats`, or gets an error if it is just out of date. */
void lens_repeats_verify(LensReading *readings, guint n, const LensLoad *load);
