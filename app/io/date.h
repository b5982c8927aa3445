/* The one date parser. It ignores TZ and the locale. */
#pragma once

#include "base/common.h"

typedef enum {
    LENS_DATE_ORDER_UNKNOWN,
    LENS_DATE_ORDER_DAY_FIRST,
    LENS_DATE_ORDER_MONTH_FIRST,
} LensDateOrder;

typedef struct {
    gint64 local_us; /* the wall clock as written, in microseconds since 1970-01-01 00:00 */
    gint32 offset_s; /* east of UTC, if `has_offset` */
    gboolean has_offset;
    LensDateOrder order; /* what this date proves about the file's order, as 25/05/2020 does */
    gboolean ambiguous;  /* it reads both ways, as 01/02/2020 does, and `order` was not given */
} LensDate;

/* Reads all of `text` as a date with a time of day: ISO 8601 with a T or a space, numbers with
 * slashes or points, or an English month name; 12 or 24 hours. */
gboolean lens_date_parse(LensText text, LensDateOrder order, LensDate *date);
