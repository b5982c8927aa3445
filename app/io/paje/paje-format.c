/* The Paje format, read by all cores at once.
 *
 * Blocks pass through a ring of slots. Every thread does whatever is due: reading the next block,
 * which one does at a time, then scanning it; or applying the oldest, which one does at a time. */
#include <pthread.h>

#include "base/parallel.h"
#include "io/csv.h"
#include "io/format.h"
#include "io/paje/reader.h"

/* A block and its scan stay in one core's cache. The first hold the header, and cannot be scanned
 * ahead, so they are small. */
#define BLOCK_BYTES (256 << 10)
#define FIRST_BLOCK_BYTES (16 << 10)

/* Past this, threads only wait for the one that applies. */
#define MAX_THREADS 4

typedef struct {
    LensScan scan;
    LensGrammar grammar;
    gboolean is_scanned, unterminated;
} Slot;

typedef struct {
    LensLoop loop;
    LensLines lines;
    LensPajeReader *reader;
    Slot *slots;
    guint n_slots;

    /* Guards what follows, and each slot's `is_scanned`. ThreadSanitizer misses GLib's locks. */
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    guint64 n_read, n_applied;
    gboolean is_reading, is_applying, at_end, failed;
    gboolean line_too_long;
} Pipeline;

/* This and the next are called with the mutex held, and release it while they work. */
static void read_next(Pipeline *pipeline) {
    Slot *slot = &pipeline->slots[pipeline->n_read % pipeline->n_slots];
    gsize size = MIN(BLOCK_BYTES, FIRST_BLOCK_BYTES * (pipeline->n_read + 1));
    pipeline->is_reading = TRUE;
    pthread_mutex_unlock(&pipeline->mutex);
    gboolean has_block = lens_lines_next_block(&pipeline->lines, &slot->scan.block, size);
    slot->unterminated = pipeline->lines.unterminated;

    pthread_mutex_lock(&pipeline->mutex);
    pipeline->is_reading = FALSE;
    pipeline->at_end = !has_block;
    pipeline->line_too_long = !has_block && slot->scan.block.length > LENS_MAX_LINE_BYTES;
    if (!has_block)
        return;
    pipeline->n_read++;
    pthread_cond_signal(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->mutex);
    lens_scan_run(&slot->scan, &slot->grammar);
    pthread_mutex_lock(&pipeline->mutex);
    slot->is_scanned = TRUE;
}

static void apply_next(Pipeline *pipeline, Slot *slot) {
    pipeline->is_applying = TRUE;
    pthread_mutex_unlock(&pipeline->mutex);
    gboolean ok =
        lens_paje_reader_apply(pipeline->reader, &slot->scan, &slot->grammar, slot->unterminated);
    lens_paje_reader_update_grammar(pipeline->reader, &slot->grammar);
    pthread_mutex_lock(&pipeline->mutex);
    pipeline->is_applying = FALSE;
    pipeline->failed = !ok;
    pipeline->n_applied++;
    slot->is_scanned = FALSE;
}

static void work(LensLoop *loop, guint index G_GNUC_UNUSED) {
    Pipeline *pipeline = (Pipeline *)loop;
    pthread_mutex_lock(&pipeline->mutex);
    while (!pipeline->failed && !(pipeline->at_end && pipeline->n_applied == pipeline->n_read)) {
        Slot *oldest = &pipeline->slots[pipeline->n_applied % pipeline->n_slots];
        if (oldest->is_scanned && !pipeline->is_applying) {
            apply_next(pipeline, oldest);
        } else if (!pipeline->is_reading && !pipeline->at_end &&
                   pipeline->n_read - pipeline->n_applied < pipeline->n_slots) {
            read_next(pipeline);
        } else {
            pthread_cond_wait(&pipeline->changed, &pipeline->mutex);
            continue;
        }
        pthread_cond_broadcast(&pipeline->changed);
    }
    pthread_mutex_unlock(&pipeline->mutex);
}

static gboolean read_paje(LensInput *input, GPtrArray *runs, GError **error) {
    g_autoptr(LensPajeReader) reader = lens_paje_reader_new(input);
    const guint n_threads = MIN(lens_thread_count(), MAX_THREADS);
    Pipeline pipeline = {
        .loop = {work}, .lines = {.input = input}, .reader = reader, .n_slots = 2 * n_threads};
    pipeline.slots = g_new0(Slot, pipeline.n_slots);
    pthread_mutex_init(&pipeline.mutex, NULL);
    pthread_cond_init(&pipeline.changed, NULL);

    lens_parallel_for(&pipeline.loop, n_threads);

    pthread_cond_destroy(&pipeline.changed);
    pthread_mutex_destroy(&pipeline.mutex);
    for (guint i = 0; i < pipeline.n_slots; i++)
        lens_scan_clear(&pipeline.slots[i].scan);
    g_free(pipeline.slots);
    /* Only the reader has counted the lines, so it can say which one it is. */
    if (pipeline.line_too_long)
        lens_paje_reader_refuse_next_line(reader);
    gboolean ok =
        pipeline.failed || pipeline.line_too_long || lens_lines_finish(&pipeline.lines, error);
    lens_lines_clear(&pipeline.lines);
    return ok && lens_paje_reader_finish(reader, runs, error);
}

static LensMatch recognise_paje(LensText head) {
    gboolean only_comments = head.length == LENS_HEAD_BYTES;
    for (LensText line, word; lens_text_next_line(&head, &line);) {
        line = lens_text_strip(line);
        only_comments &= line.data[0] == '#';
        LensText rest = {line.data + 1, line.length - 1};
        if (line.data[0] == '%' && lens_text_next_word(&rest, &word) &&
            lens_csv_field_is(word, "EventDef"))
            return LENS_MATCH_SURE;
    }
    return only_comments ? LENS_MATCH_LIKELY : LENS_MATCH_NO;
}

const LensFormat lens_format_paje = {
    .id = "paje",
    .title = N_("Paje trace"),
    .recognise = recognise_paje,
    .read = read_paje,
};
