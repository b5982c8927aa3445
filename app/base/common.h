/* The few types and conventions that every layer shares.
 *
 * Both programs keep LC_NUMERIC at "C", so printf and strtod always use a point. */
#pragma once

#include <glib.h>
#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#define LENS_ERROR (lens_error_quark())
GQuark lens_error_quark(void);

typedef enum {
    LENS_ERROR_INPUT,  /* a file cannot be used, or is past a limit: exit status 1 */
    LENS_ERROR_OUTPUT, /* a result cannot be written: exit status 1 */
    LENS_ERROR_USAGE,  /* the options are wrong: exit status 2 */
} LensError;

/* Sets `error` and returns FALSE. */
gboolean lens_fail(GError **error, LensError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* An index that refers to nothing. */
#define LENS_NONE G_MAXUINT32

/* Borrowed bytes with no terminator. */
typedef struct {
    const char *data;
    gsize length;
} LensText;

static inline LensText lens_text(const char *string) {
    return (LensText){string, strlen(string)};
}

static inline gboolean lens_text_is(LensText text, const char *string) {
    return text.length == strlen(string) && memcmp(text.data, string, text.length) == 0;
}

/* Without trailing ASCII white space. */
static inline LensText lens_text_strip_end(LensText text) {
    while (text.length > 0 && g_ascii_isspace(text.data[text.length - 1]))
        text.length--;
    return text;
}

/* Without leading and trailing ASCII white space. */
LensText lens_text_strip(LensText text);

/* A closed range of reals. An infinite end is open. */
typedef struct {
    double from, to;
} LensSpan;

#define LENS_SPAN_ALL ((LensSpan){-INFINITY, INFINITY})

/* Ticks of a trace's clock: nanoseconds, unless the trace says otherwise. */
typedef gint64 LensTime;
#define LENS_NO_TIME G_MININT64

/* Includes both ends. */
typedef struct {
    LensTime start, end;
} LensTimeRange;

/* Orders digit runs by value, so that CPU2 comes before CPU10. Ignores the locale. */
int lens_natural_compare(const char *a, const char *b);

/* A copy that is safe on a terminal and in Pango: valid UTF-8 with no control character. */
char *lens_printable_dup(const char *string);

/* Sets up the locale and the translations. Call it first in main(). */
void lens_locale_init(void);

/* The path of an installed or built companion. `installed` is relative to the prefix and `built`
 * to the build folder; both are found from the running program, so a prefix can be moved. */
char *lens_own_path_dup(const char *installed, const char *built);
