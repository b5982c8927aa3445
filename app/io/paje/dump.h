/* Writing any trace as the rows of PajeNG's pj_dump. */
#pragma once

#include <stdio.h>

#include "model/trace.h"

#define LENS_DUMP_DECIMALS 6
#define LENS_DUMP_MAX_DECIMALS 12

/* Writes the containers, and whatever else touches the range, unclipped. Errors show in
 * ferror(file). */
void lens_dump_write(const LensTrace *trace, LensTimeRange range, int decimals, FILE *file);

/* Whether pj_dump shows a copy of no length before each interval of this state. */
gboolean lens_dump_has_copy(const LensTrace *trace, guint32 state);

/* The time from `start` to `end` in the trace's unit, as a row's digits give it by default. */
double lens_dump_round(const LensTrace *trace, LensTime start, LensTime end);
