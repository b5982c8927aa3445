/* Writing any trace as the rows of PajeNG's pj_dump. */
#pragma once

#include <stdio.h>

#include "model/trace.h"

#define LENS_DUMP_DECIMALS 6
#define LENS_DUMP_MAX_DECIMALS 12

typedef struct {
    LensTimeRange range;
    int decimals;
    /* pj_dump reads variables in single precision, and of the links of one type that start at the
     * trace's last instant it prints only the first. This does neither. */
    gboolean exact;
} LensDumpOptions;

/* Writes the containers, and whatever else touches the range, unclipped. Returns how many links it
 * left out as pj_dump does. Errors show in ferror(file). */
guint lens_dump_write(const LensTrace *trace, LensDumpOptions options, FILE *file);

/* Whether pj_dump shows a copy of no length before each interval of this state. */
gboolean lens_dump_has_copy(const LensTrace *trace, guint32 state);

/* The time from `start` to `end` in the trace's unit, as a row's digits give it by default. */
double lens_dump_round(const LensTrace *trace, LensTime start, LensTime end);
