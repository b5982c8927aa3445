/* The time column of a usage log, whose dates may leave open whether day, month or year is first.
 */
#pragma once

#include "io/date.h"
#include "io/input.h"

/* What the stamps read so far have shown. It starts zeroed. */
typedef struct {
    gint64 first_line[LENS_N_DATE_ORDERS]; /* of each order, or 0 */
    gint64 open_year_line,
        sure_year_line; /* the first that could start with a short year, and not */
    LensTimeRange as_read_us, year_first_us; /* what they cover in either reading */
} LensStamps;

/* How the dates differ from what lens_date_parse took them for. */
typedef enum {
    LENS_TURN_NONE,
    LENS_TURN_MONTH_FIRST,
    LENS_TURN_YEAR_FIRST,
} LensStampTurn;

/* As lens_date_parse, and notes the date's order. */
gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, LensDate *date);

/* Adds what a later part of the file showed. */
void lens_stamps_merge(LensStamps *stamps, const LensStamps *later);

/* Settles the order for the whole file, or fails if it stays open or is mixed. Every stamp must
 * then go through lens_stamp_turn. */
gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, LensStampTurn *turn,
                            GError **error);
gint64 lens_stamp_turn(gint64 local_us, LensStampTurn turn);
