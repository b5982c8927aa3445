/* Shenandoah's report of pacing, which follows each cycle in every version of Java:
 *
 *   Allocation pacing accrued:
 *        62 of   145 ms ( 43.1%): main
 *        62 of   145 ms ( 43.1%): <total> */
#pragma once

#include "io/gc/reader.h"

#define LENS_PACING_HEADING "Allocation pacing accrued"

/* Shenandoah's statistics open with this, so pacing would show. */
#define LENS_PACING_STATISTICS "All times are wall-clock times"

void lens_pacing_open(LensGcTrack *track);

/* Reads a line of an open report. TRUE if that is its total, which lens_pacing_close then takes. */
gboolean lens_pacing_read(LensGcTrack *track, LensText line);

/* Records the report as of a period that ends at `end_us`. */
void lens_pacing_close(LensGcReader *reader, LensGcTrack *track, gint64 end_us);
