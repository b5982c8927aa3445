/* The time column of a usage log, whose dates may leave open whether day or month comes first. */
#pragma once

#include "io/date.h"
#include "io/input.h"

/* What the stamps read so far have shown. It starts zeroed. */
typedef struct {
    gint64 first_line[LENS_N_DATE_ORDERS]; /* of each order, or 0 */
} LensStamps;

/* As lens_date_parse, and notes the date's order. */
gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, LensDate *date);

/* Adds what a later part of the file showed. */
void lens_stamps_merge(LensStamps *stamps, const LensStamps *later);

/* Settles the order for the whole file, or fails if it stays open or is mixed. If `month_first`
 * comes out set, every stamp must go through lens_stamp_to_month_first. */
gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, gboolean *month_first,
                            GError **error);
gint64 lens_stamp_to_month_first(gint64 local_us);
