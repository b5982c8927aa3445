/* Decimal text to numbers and back, exactly and without the locale. */
#pragma once

#include "base/common.h"

/* Enough for any number that the functions below write, with its terminator. */
#define LENS_NUMBER_SIZE 48

/* 10^digits, for digits from 0 to 18. */
gint64 lens_power_of_ten(int digits);

/* Reads all of `text`, such as "-12.5" or "1e-3", as a count of 10^-digits, rounded to nearest.
 * FALSE if it is not a number or does not fit. */
gboolean lens_parse_fixed(LensText text, int digits, gint64 *value);

/* Reads all of `text` as a real; "nan" and "inf" are numbers. */
gboolean lens_parse_real(LensText text, double *value);

/* Reads all of `text` as a whole decimal number. */
gboolean lens_parse_int(LensText text, gint64 *value);

/* Writes value / 10^digits with exactly `digits` decimals. Returns the length. */
gsize lens_format_fixed(char buffer[LENS_NUMBER_SIZE], gint64 value, int digits);

/* Writes the shortest digits that read back as `value`. Returns the length. */
gsize lens_format_real(char buffer[LENS_NUMBER_SIZE], double value);

/* For people: three significant digits in a fitting unit, such as "716 ms" or "12.4 µs". */
char *lens_duration_dup(double milliseconds);

/* Microseconds since 1970 as "2020-05-25 14:03:10.100". */
char *lens_date_dup(gint64 local_us);
