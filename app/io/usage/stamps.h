/* The time column of a usage log, whose dates may leave open whether the day or the month is first.
 */
#pragma once

#include "io/date.h"
#include "io/input.h"
#include "model/usage.h"

/* What the stamps read so far have shown. It starts zeroed. */
typedef struct {
    gint64 n_read;
    LensZone zone;
    gint64 ambiguous_line;                              /* the first, or 0 */
    gint64 proof_line[LENS_DATE_ORDER_MONTH_FIRST + 1]; /* the first that proves each order, or 0 */
} LensStamps;

/* Reads a date that could be either as day first. */
gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, gint64 *local_us);

/* Adds what a later part of the file showed. */
void lens_stamps_merge(LensStamps *stamps, const LensStamps *later);

/* Settles the order for the whole file, or fails if it stays open or is mixed. If `month_first`
 * comes out set, every stamp must go through lens_stamp_to_month_first. */
gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, gboolean *month_first,
                            GError **error);
gint64 lens_stamp_to_month_first(gint64 local_us);
