/* The one line reader. It takes LF and CRLF line ends (the input has turned CR into LF), and
 * allocates nothing per line. */
#pragma once

#include "io/input.h"

typedef struct {
    LensInput *input;
    gint64 number;         /* of the line last returned, from 1 */
    gboolean unterminated; /* that line, or block, ends the file with no line end: it may be cut */
    GError *error;         /* private, like all below */
    char *buffer;
    gsize capacity, used, position;
    gboolean at_end;
} LensLines;

/* g_auto(LensLines) lines = {.input = input}; */
void lens_lines_clear(LensLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensLines, lens_lines_clear)

/* The next line that is not blank, without white space at its end. It is valid until the next
 * call. FALSE at the end or on an error: then call lens_lines_finish. */
gboolean lens_lines_next(LensLines *lines, LensText *line);

/* Whole lines in bulk, for readers that split the work between threads. The caller owns it and
 * may reuse it. Each line ends in LF, perhaps after a CR; LENS_BLOCK_PADDING bytes may be read past
 * the end. `number` does not advance: the caller counts the lines. */
#define LENS_BLOCK_PADDING 64
typedef struct {
    char *data;
    gsize length, capacity;
} LensBlock;

/* Fills `block` with about `size` bytes. It may follow calls of lens_lines_next. */
gboolean lens_lines_next_block(LensLines *lines, LensBlock *block, gsize size);

/* FALSE if reading stopped on an error. */
gboolean lens_lines_finish(LensLines *lines, GError **error);

/* Takes the first line off `text`, such as an input's head, stripped as above. FALSE if no line
 * that is not blank remains. */
gboolean lens_text_next_line(LensText *text, LensText *line);

/* Takes the first run of non-blank bytes off `text`. */
gboolean lens_text_next_word(LensText *text, LensText *word);
