/* The part of reading a Paje file that needs nothing from earlier lines, and so runs on any core.
 *
 * Nearly every line changes a state or a variable, or is an event or a link's end. It differs from
 * thousands of others only in its time and in its value or key. The scan reads those two and
 * recognises the rest of the line, its "phrase", by one look-up, without splitting it. It leaves
 * every other line to the reader's general path. */
#pragma once

#include "io/lines.h"
#include "io/paje/header.h"

#define LENS_PHRASE_WORDS 6

typedef struct {
    guint64 text[LENS_PHRASE_WORDS]; /* the fields after the time, padded with zeros */
    const LensPajeEvent *event;
    guint32 length;
    guint32 epoch;           /* the reader's notes, like the next; 0 until it has made them */
    LensPajeMeaning meaning; /* its target is LENS_NONE if the phrase is not plain */
} LensPhrase;

typedef union {
    double number; /* of a variable */
    struct {
        guint32 offset, length;
    } word; /* an event's value or a link's key, in the block */
} LensPajeOperand;

typedef struct {
    LensTime time;
    LensPajeOperand operand;
    guint32 end;    /* the offset of its line feed */
    guint32 phrase; /* 0 for the general path */
} LensScannedLine;

/* Starts zeroed, and is reused from block to block so that its phrases are too. */
typedef struct {
    LensBlock block;
    LensScannedLine *lines;
    gsize n_lines, capacity;
    LensPhrase *phrases; /* from 1 */
    guint32 n_phrases;
    guint16 *buckets;
    guint32 bucket_mask;
} LensScan;

/* What a scan assumes. If that changes, its results are void, but for where the lines end. */
typedef struct {
    const LensPajeEvent *events[LENS_PAJE_SMALL_IDS];
    int digits;
    guint revision;
} LensGrammar;

void lens_scan_run(LensScan *scan, const LensGrammar *grammar);
void lens_scan_clear(LensScan *scan);

/* How many fields a phrase of this event holds. */
guint lens_phrase_count_fields(const LensPajeEvent *event);
