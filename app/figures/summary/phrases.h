/* Pieces of sentences. Each string that is returned belongs to `strings`. */
#pragma once

#include "base/common.h"

/* An array that owns strings. */
GPtrArray *lens_strings_new(void);

const char *lens_say(GPtrArray *strings, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *lens_say_ms(GPtrArray *strings, double milliseconds);

/* "46", "3.8" or "0.25": as many digits as an estimate deserves. */
const char *lens_say_ratio(GPtrArray *strings, double ratio);

/* "67 %", or "0.4 %". */
const char *lens_say_share(GPtrArray *strings, double part, double whole);
