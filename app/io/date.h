/* The one date parser. It ignores TZ and the locale. */
#pragma once

#include "model/usage.h"

/* What a date shows of the order of day and month. */
typedef enum {
    LENS_DATE_ORDER_PLAIN,       /* 2020-05-25, 25 May 2020: its spelling has only one */
    LENS_DATE_ORDER_DAY_FIRST,   /* 25/05/2020 */
    LENS_DATE_ORDER_MONTH_FIRST, /* 05/25/2020 */
    LENS_DATE_ORDER_AMBIGUOUS,   /* 01/02/2020, which is read as day first */
    LENS_DATE_ORDER_EITHER,      /* 05/05/2020 */
    LENS_N_DATE_ORDERS,
} LensDateOrder;

typedef struct {
    gint64 local_us; /* the wall clock as written, in microseconds since 1970-01-01 00:00 */
    LensZone zone;
    LensDateOrder order;
    gint64 year_first_us; /* the same if 20/05/25 is in 2020; 0 if it cannot be read so */
} LensDate;

/* Reads all of `text` as a date with a time of day: ISO 8601 with a T or a space, numbers with
 * slashes or points, or English names; 12 or 24 hours. */
gboolean lens_date_parse(LensText text, LensDate *date);
