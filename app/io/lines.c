#include "io/lines.h"

#define READ_BYTES (256 << 10)

void lens_lines_clear(LensLines *lines) {
    g_clear_error(&lines->error);
    g_clear_pointer(&lines->buffer, g_free);
}

gboolean lens_lines_finish(LensLines *lines, GError **error) {
    if (!lines->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&lines->error));
    return FALSE;
}

/* Appends up to `size` bytes to *data, which grows to hold them, a line end and the padding. */
static void read_into(LensLines *lines, char **data, gsize *length, gsize *capacity, gsize size) {
    if (*length + size + 1 + LENS_BLOCK_PADDING > *capacity) {
        *capacity = *length + *length / 2 + size + 1 + LENS_BLOCK_PADDING;
        *data = g_realloc(*data, *capacity);
    }
    char *fresh = *data + *length;
    gssize n = lines->at_end ? 0 : lens_input_read(lines->input, fresh, size, &lines->error);
    lines->at_end = n < (gssize)size;
    *length += MAX(n, 0);
}

static gboolean refuse_if_too_long(LensLines *lines, gsize length) {
    if (length <= LENS_MAX_LINE_BYTES || lines->error)
        return lines->error != NULL;
    return !lens_input_refuse(lines->input, lines->number + 1, &lines->error,
                              _("the length of a line in bytes"), LENS_MAX_LINE_BYTES);
}

/* Reads until the buffer holds a whole line, and returns its LF; NULL at the end. */
static const char *refill(LensLines *lines) {
    lines->used -= lines->position;
    if (lines->used > 0)
        memmove(lines->buffer, lines->buffer + lines->position, lines->used);
    lines->position = 0;
    while (!lines->at_end && !refuse_if_too_long(lines, lines->used)) {
        gsize searched = lines->used;
        read_into(lines, &lines->buffer, &lines->used, &lines->capacity, READ_BYTES);
        const char *end = memchr(lines->buffer + searched, '\n', lines->used - searched);
        if (end)
            return end;
    }
    if (lines->error || lines->used == 0)
        return NULL;
    lines->unterminated = TRUE;
    lines->buffer[lines->used] = '\n';
    return &lines->buffer[lines->used++];
}

static LensText strip_end(const char *start, const char *end) {
    return lens_text_strip_end((LensText){start, end - start});
}

gboolean lens_lines_next(LensLines *lines, LensText *line) {
    do {
        gsize left = lines->used - lines->position;
        const char *end = left ? memchr(lines->buffer + lines->position, '\n', left) : NULL;
        end = end ? end : refill(lines);
        if (!end)
            return FALSE;
        *line = strip_end(lines->buffer + lines->position, end);
        lines->position = end + 1 - lines->buffer;
        lines->number++;
    } while (line->length == 0);
    return TRUE;
}

/* Makes `text` all that the buffer holds. */
static void hold_back(LensLines *lines, const char *text, gsize length) {
    if (length + 1 > lines->capacity) {
        lines->capacity = length + 1;
        lines->buffer = g_realloc(lines->buffer, lines->capacity);
    }
    memcpy(lines->buffer, text, length);
    lines->used = length;
    lines->position = 0;
}

gboolean lens_lines_next_block(LensLines *lines, LensBlock *block, gsize size) {
    block->length = lines->used - lines->position;
    if (block->length > block->capacity) {
        block->capacity = block->length;
        block->data = g_realloc(block->data, block->capacity);
    }
    if (block->length > 0)
        memcpy(block->data, lines->buffer + lines->position, block->length);
    lines->position = lines->used;

    const char *end = NULL;
    for (gsize searched = 0; !end; searched = block->length) {
        if (refuse_if_too_long(lines, searched))
            return FALSE;
        read_into(lines, &block->data, &block->length, &block->capacity, size);
        if (lines->error || block->length == 0)
            return FALSE;
        end = memrchr(block->data + searched, '\n', block->length - searched);
        if (!end && lines->at_end) {
            lines->unterminated = TRUE;
            block->data[block->length] = '\n';
            end = &block->data[block->length++];
        }
    }
    gsize whole = end + 1 - block->data;
    hold_back(lines, end + 1, block->length - whole);
    block->length = whole;
    memset(block->data + whole, 0, LENS_BLOCK_PADDING);
    return TRUE;
}

gboolean lens_text_next_line(LensText *text, LensText *line) {
    while (text->length > 0) {
        const char *end = text->data;
        const char *limit = end + text->length;
        while (end < limit && *end != '\n' && *end != '\r')
            end++;
        *line = strip_end(text->data, end);
        end += end < limit;
        *text = (LensText){end, limit - end};
        if (line->length > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean lens_text_next_word(LensText *text, LensText *word) {
    const char *p = text->data;
    const char *limit = p + text->length;
    while (p < limit && g_ascii_isspace(*p))
        p++;
    word->data = p;
    while (p < limit && !g_ascii_isspace(*p))
        p++;
    word->length = p - word->data;
    *text = (LensText){p, limit - p};
    return word->length > 0;
}
