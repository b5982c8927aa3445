/* dart --verbose_gc. The layouts differ in how a row opens:
 *
 *   [ GC(7114): Scavenge(new space), 1, 0.108, 1.739, ...]          until 2014; stamps the start
 *   [ GC  7114 :  Scavenge(new space),    1,   0.11,   1.7, ...]    padded; stamps the end
 *   [ main     ,  Scavenge(new space),    1,   0.11,   1.7, ...]    padded, by isolate group
 *
 * After the count, the stamp and the duration come the sizes of new space and of old space. */
#include "io/gc/reader.h"

#define MAX_OPENING_BYTES 96
#define MAX_SIZES 12
#define FEWEST_SIZES 8
#define OLDEST_LAYOUT_VALUES 16 /* it has no external sizes */
#define MOST_UNPADDED_VALUES 20
#define MOST_PADDED_VALUES 22
#define MAX_LIVE_NAMESAKES 16

typedef struct {
    LensText prefix, name, kind, cause;
    gboolean padded;
    gint64 count, stamp_us, duration_us;
    LensDecimal sizes[MAX_SIZES];
    guint n_values; /* after the duration */
} Row;

/* Reads what lies between "[ " and the kind. */
static gboolean read_name(LensText opening, Row *row) {
    LensText rest = opening;
    gint64 port;
    row->padded = !lens_scan_take(&rest, "GC(");
    if (row->padded && lens_scan_ends(opening, ",")) {
        row->name = lens_text_strip((LensText){opening.data, opening.length - 1});
        return row->name.length > 0;
    }
    if (row->padded && !lens_scan_take(&rest, "GC"))
        return FALSE;
    lens_scan_blanks(&rest);
    const char *start = rest.data;
    if (!lens_scan_count(&rest, &port))
        return FALSE;
    row->name = lens_scan_between(start, rest.data);
    return lens_scan_ends(opening, ":");
}

/* Reads backwards from the parenthesis that closes the cause. */
static gboolean read_opening(LensText line, const char *close, Row *row) {
    const char *limit = close - MIN(close - line.data, MAX_OPENING_BYTES);
    const char *open = memrchr(limit, '(', close - limit);
    if (!open)
        return FALSE;
    const char *kind = open;
    while (kind > limit && (g_ascii_isalpha(kind[-1]) || kind[-1] == '-'))
        kind--;

    const char *bracket = kind;
    do
        bracket = memrchr(limit, '[', bracket - limit);
    while (bracket && bracket[1] != ' ');
    if (!bracket || kind == open)
        return FALSE;
    row->prefix = lens_scan_between(line.data, bracket);
    row->kind = lens_scan_between(kind, open);
    row->cause = lens_text_strip(lens_scan_between(open + 1, close));
    return read_name(lens_text_strip(lens_scan_between(bracket + 1, kind)), row);
}

/* The sign is dropped: only a difference, or a zero, ever has one. */
static gboolean take_field(LensText *rest, gboolean comma, LensDecimal *number) {
    lens_scan_blanks(rest);
    lens_scan_take(rest, "-");
    if (!lens_scan_decimal(rest, comma, number))
        return FALSE;
    return lens_scan_take(rest, ",") || lens_scan_starts(*rest, " ]");
}

static gboolean read_values(LensText rest, Row *row) {
    LensDecimal count, stamp, duration, value;
    /* Dart puts a space after each comma between fields, so any other is a decimal mark. */
    const gboolean comma = lens_scan_starts(rest, " ");
    if (!take_field(&rest, comma, &count) || count.decimals > 0 ||
        !take_field(&rest, comma, &stamp) || !take_field(&rest, comma, &duration) ||
        !lens_decimal_to_us(stamp, LENS_GC_SECONDS, &row->stamp_us) ||
        !lens_decimal_to_us(duration, LENS_GC_MILLISECONDS, &row->duration_us))
        return FALSE;
    row->count = count.digits;
    if (!row->padded) {
        /* As verbose_gc_to_bmu.dart computes them, so that the curve is the same to the byte. */
        row->stamp_us = (gint64)floor(1e6 * lens_decimal_to_real(stamp));
        row->duration_us = (gint64)floor(1e3 * lens_decimal_to_real(duration));
    }
    for (row->n_values = 0; take_field(&rest, comma, &value); row->n_values++) {
        if (row->n_values < MAX_SIZES)
            row->sizes[row->n_values] = value;
    }
    return row->n_values >= FEWEST_SIZES && lens_scan_starts(rest, "]");
}

/* The header's line of units has a column for each value, unless it ends in a blank one, which
 * stands for several. */
static void read_units(LensGcReader *reader, LensText line) {
    if (!lens_scan_past(&line, "(s)  | (ms) |"))
        return;
    guint n_values = 1;
    while (lens_scan_past(&line, "|"))
        n_values++;
    lens_scan_blanks(&line);
    reader->dart_values = lens_scan_starts(line, "]") ? 0 : n_values;
}

static gboolean fits_header(const LensGcReader *reader, const Row *row) {
    if (row->padded && reader->dart_values > 0)
        return row->n_values == reader->dart_values;
    return row->n_values <= (row->padded ? MOST_PADDED_VALUES : MOST_UNPADDED_VALUES);
}

/* Groups may share a name. A row then belongs to the one whose counter it continues. */
static LensGcTrack *find_track(LensGcReader *reader, const Row *row) {
    LensGcTrack *newest =
        lens_gc_reader_get(reader, LENS_RUNTIME_DART, row->name, lens_gc_find_sender(row->prefix));
    LensGcTrack *best = NULL, *track = newest;
    for (guint i = 0; track && i < MAX_LIVE_NAMESAKES; i++, track = track->earlier) {
        const LensGcProcess *process = track->process;
        if (process->last_count + 1 == row->count && process->last_us <= row->stamp_us &&
            (!best || process->last_us > best->process->last_us))
            best = track;
    }
    if (best)
        return best;

    gboolean count_is_back = row->count <= newest->process->last_count;
    gboolean clock_is_back = row->stamp_us < newest->process->last_us;
    if (count_is_back && (row->padded || clock_is_back))
        return lens_gc_reader_restart(reader, newest);
    return newest;
}

static LensHeapChange read_space(const LensDecimal *sizes) {
    /* Megabytes have a decimal; kilobytes have none. */
    double scale = sizes[0].decimals > 0 ? 1 : 0x1p-10;
    return (LensHeapChange){(float)(scale * lens_decimal_to_real(sizes[0])),
                            (float)(scale * lens_decimal_to_real(sizes[1])),
                            (float)(scale * lens_decimal_to_real(sizes[3]))};
}

static void add_row(LensGcReader *reader, const Row *row) {
    LensGcTrack *track = find_track(reader, row);
    LensGcStamp stamp = {LENS_GC_CLOCK_UPTIME, row->stamp_us};
    lens_gc_reader_stamp(reader, track, &stamp, row->prefix);
    lens_gc_track_count(track, row->count, 1);
    track->process->is_coarse = row->padded;

    LensPause pause = {row->stamp_us - (row->padded ? row->duration_us : 0), row->duration_us,
                       lens_gc_reader_name(reader, row->kind),
                       lens_gc_reader_name(reader, row->cause)};
    g_array_append_val(track->process->pauses, pause);

    gboolean has_external =
        row->n_values >= MAX_SIZES && (row->padded || row->n_values > OLDEST_LAYOUT_VALUES);
    LensHeapChange young = read_space(row->sizes);
    LensHeapChange old = read_space(row->sizes + (has_external ? MAX_SIZES : FEWEST_SIZES) / 2);
    LensHeapSample heap = {
        pause.start_us + pause.duration_us,
        {young.before + old.before, young.after + old.after, young.capacity + old.capacity},
        young,
        old,
        lens_text_is(row->kind, "Scavenge") || lens_text_is(row->kind, "Evacuate"),
    };
    g_array_append_val(track->process->heap, heap);
}

LensLineKind lens_gc_read_dart(LensGcReader *reader, LensText line) {
    for (LensText rest = line; lens_scan_past(&rest, "),");) {
        Row row;
        if (!read_opening(line, rest.data - strlen("),"), &row))
            continue;
        if (!read_values(rest, &row))
            return lens_gc_reader_skip_damaged(reader);
        if (fits_header(reader, &row))
            add_row(reader, &row);
        else
            lens_problems_add(reader->problems, reader->line_number,
                              _("a pause is left out because its row has another number of fields "
                                "than the header"));
        return LENS_LINE_WHOLE;
    }
    if (lens_scan_ends(line, "]"))
        read_units(reader, line);
    if (!reader->dart_started &&
        (lens_scan_ends(line, "reason=initial") || lens_scan_find(line, "| space (reason)") ||
         lens_scan_find(line, "| count | start | gc time"))) {
        reader->dart_started = TRUE;
        return LENS_LINE_KNOWN;
    }
    return LENS_LINE_FOREIGN;
}
