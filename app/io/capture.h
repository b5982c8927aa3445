/* Text that was captured from a terminal, or pasted together, as plain lines.
 *
 * A lone CR ends a line. A byte-order mark that opens a line is dropped, and a line that opens with
 * an escape sequence loses all of them. Any other line keeps its own, which are parts of names. */
#pragma once

#include "base/common.h"

typedef enum {
    LENS_CAPTURE_LINE_START,
    LENS_CAPTURE_AFTER_CR,
    LENS_CAPTURE_PLAIN_LINE,
    LENS_CAPTURE_STYLED_LINE,
    LENS_CAPTURE_ESCAPE,  /* after ESC */
    LENS_CAPTURE_CONTROL, /* after ESC [ */
    LENS_CAPTURE_COMMAND, /* after ESC ], as in a window's title */
} LensCaptureState;

/* It starts zeroed. */
typedef struct {
    LensCaptureState state;
    gboolean has_text; /* the line so far */
} LensCapture;

/* Whether a file that starts with `head` is text, and needs this. */
gboolean lens_capture_recognise(LensText head);

/* Rewrites the next piece of the text in place, and returns its new length. */
gsize lens_capture_tidy(LensCapture *capture, char *text, gsize length);
