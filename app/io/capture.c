#include "io/capture.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_BYTES (sizeof BYTE_ORDER_MARK - 1)

/* A raw trace has a zero among this many first bytes. */
#define TELLING_BYTES 16

static gboolean opens_a_line(LensText head, const char *word) {
    const char *end = head.data + head.length;
    for (const char *p = head.data; (p = memchr(p, *word, end - p)); p++) {
        if ((p == head.data || p[-1] == '\n') && (gsize)(end - p) >= strlen(word) &&
            memcmp(p, word, strlen(word)) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_lone_cr(LensText head) {
    const char *last = head.data + head.length - 1;
    for (const char *p = head.data; (p = memchr(p, '\r', last - p)); p++) {
        if (p[1] != '\n' && p[1] != '\r')
            return TRUE;
    }
    return FALSE;
}

gboolean lens_capture_recognise(LensText head) {
    return head.length > 0 && !memchr(head.data, '\0', MIN(head.length, TELLING_BYTES)) &&
           (has_lone_cr(head) || opens_a_line(head, "\033") || opens_a_line(head, BYTE_ORDER_MARK));
}

/* Whether a line end is one to keep. */
static gboolean end_line(LensCapture *capture, char c) {
    /* A shell goes back to the start of the line before a command prints on it. */
    if (c == '\r' && capture->state == LENS_CAPTURE_STYLED_LINE && !capture->has_text) {
        capture->state = LENS_CAPTURE_LINE_START;
        return FALSE;
    }
    gboolean is_second_half = c == '\n' && capture->state == LENS_CAPTURE_AFTER_CR;
    *capture = (LensCapture){c == '\r' ? LENS_CAPTURE_AFTER_CR : LENS_CAPTURE_LINE_START};
    return !is_second_half;
}

/* Whether any other byte is text. */
static gboolean continue_line(LensCapture *capture, char c) {
    switch (capture->state) {
    case LENS_CAPTURE_PLAIN_LINE:
        return TRUE;
    case LENS_CAPTURE_ESCAPE:
        /* Bytes below '0' are the middle of a sequence, as in ESC ( B. */
        capture->state = c == '['          ? LENS_CAPTURE_CONTROL
                         : c == ']'        ? LENS_CAPTURE_COMMAND
                         : (guchar)c < '0' ? LENS_CAPTURE_ESCAPE
                                           : LENS_CAPTURE_STYLED_LINE;
        return FALSE;
    case LENS_CAPTURE_CONTROL:
        capture->state = (guchar)c >= '@' ? LENS_CAPTURE_STYLED_LINE : capture->state;
        return FALSE;
    case LENS_CAPTURE_COMMAND:
        if (c == '\a' || c == '\033')
            capture->state = c == '\a' ? LENS_CAPTURE_STYLED_LINE : LENS_CAPTURE_ESCAPE;
        return FALSE;
    default:
        if (c == '\033')
            capture->state = LENS_CAPTURE_ESCAPE;
        else if (capture->state != LENS_CAPTURE_STYLED_LINE)
            capture->state = LENS_CAPTURE_PLAIN_LINE;
        capture->has_text |= c != '\033';
        return c != '\033';
    }
}

gsize lens_capture_tidy(LensCapture *capture, char *text, gsize length) {
    gsize kept = 0;
    for (gsize i = 0; i < length; i++) {
        if (text[i] == '\n' || text[i] == '\r') {
            if (end_line(capture, text[i]))
                text[kept++] = '\n';
        } else if (!capture->has_text && length - i >= MARK_BYTES &&
                   memcmp(text + i, BYTE_ORDER_MARK, MARK_BYTES) == 0) {
            i += MARK_BYTES - 1;
        } else if (continue_line(capture, text[i])) {
            text[kept++] = text[i];
        }
    }
    return kept;
}
