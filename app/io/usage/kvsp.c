/* kvsp's CSV: a time, "start" or "end", and the cycle's number. */

#include "base/number.h"
#include "io/csv.h"
#include "io/format.h"
#include "io/usage/join.h"
#include "io/usage/stamps.h"
#include "model/cycles.h"

#define SAMPLE_LINES 200

typedef enum {
    ROW_EMPTY,
    ROW_FOREIGN,
    ROW_BROKEN,
    ROW_BAD_TIME, /* a mark in all else */
    ROW_MARK
} RowKind;

/* The 270 of "14:03:13,270,start,1", where a decimal comma has cut the time in two; else 0. */
static gint64 find_split_fraction_us(LensText time, LensText next) {
    gint64 digits = 0;
    if (next.data != time.data + time.length + 1 || next.data[-1] != ',' ||
        time.data[time.length - 3] != ':' || (next.length != 3 && next.length != 6) ||
        !g_ascii_isdigit(next.data[0]) || !lens_parse_int(next, &digits))
        return 0;
    return next.length == 3 ? digits * 1000 : digits;
}

/* The three fields are told by their content, so their order does not matter. Of several numbers,
 * the first after the word is the cycle's. A row with no number leaves `cycle` at -1. */
static RowKind parse_row(LensCsv *csv, LensText text, gint64 line, LensStamps *stamps,
                         LensCycleMark *mark) {
    guint n_fields = 0, n_with_digits = 0;
    const LensText *fields = lens_csv_split(csv, text, &n_fields);
    gboolean has_word = FALSE;
    gboolean has_time = FALSE;
    gboolean number_follows_word = FALSE;
    gint64 fraction_us = 0;
    *mark = (LensCycleMark){.cycle = -1};
    for (guint i = 0; i < n_fields; i++) {
        gint64 number = 0;
        LensDate date;
        n_with_digits += lens_csv_field_has_digit(fields[i]);
        if (lens_csv_field_is(fields[i], "start") || lens_csv_field_is(fields[i], "end")) {
            has_word = TRUE;
            mark->is_end = fields[i].length == strlen("end");
        } else if (!has_time && lens_stamps_read(stamps, fields[i], line, &date)) {
            has_time = TRUE;
            mark->local_us = date.local_us;
            mark->zone = date.zone;
            if (!has_word && i + 1 < n_fields)
                fraction_us = find_split_fraction_us(fields[i], fields[i + 1]);
        } else if (!number_follows_word && lens_csv_parse_fixed(csv, fields[i], 0, &number)) {
            number_follows_word = has_word;
            mark->cycle = number;
        }
    }
    mark->local_us += number_follows_word ? fraction_us : 0;
    if (has_word && has_time)
        return ROW_MARK;
    if (has_word && n_with_digits >= 2)
        return ROW_BAD_TIME;
    if ((has_word && n_with_digits > 0) || (has_time && n_fields > 1))
        return ROW_BROKEN;
    return n_fields > 0 ? ROW_FOREIGN : ROW_EMPTY;
}

static gboolean looks_like_mark(LensCsv *csv, LensText line) {
    RowKind kind = parse_row(csv, line, 0, &(LensStamps){0}, &(LensCycleMark){0});
    return kind == ROW_MARK || kind == ROW_BAD_TIME;
}

/* Another program's log may hold a line that looks like a mark, but few. */
static LensMatch recognise(LensText head) {
    if (!lens_csv_skip_title(&head, "start", looks_like_mark))
        return LENS_MATCH_NO;
    g_autoptr(LensCsv) csv = lens_csv_new(head);
    guint n_lines = 0, n_marks = 0;
    for (LensText line; n_lines < SAMPLE_LINES && lens_text_next_line(&head, &line); n_lines++)
        n_marks += looks_like_mark(csv, line);
    return n_marks == n_lines || (n_marks > 1 && 4 * n_marks >= n_lines) ? LENS_MATCH_LIKELY
                                                                         : LENS_MATCH_MAYBE;
}

/* Whether a last line with no line end has lost digits of its number, or all of it. */
static gboolean has_lost_number(const GArray *marks, const LensCycleMark *mark) {
    return marks->len > 0 &&
           mark->cycle < g_array_index(marks, LensCycleMark, marks->len - 1).cycle - 1;
}

static gboolean read_marks(LensInput *input, GArray *marks, LensStamps *stamps, GError **error) {
    LensText head = lens_input_get_head(input);
    lens_csv_skip_title(&head, "start", looks_like_mark);
    g_autoptr(LensCsv) csv = lens_csv_new(head);
    g_auto(LensLines) lines = {.input = input};
    LensText line;
    while (lens_lines_next(&lines, &line)) {
        LensCycleMark mark;
        RowKind kind = parse_row(csv, line, lines.number, stamps, &mark);
        if (kind == ROW_EMPTY || (kind == ROW_FOREIGN && marks->len == 0))
            continue;
        if (lines.unterminated && (kind != ROW_MARK || has_lost_number(marks, &mark)))
            lens_input_warn(input, lines.number, _("the last line is cut short, and is left out"));
        else if (kind == ROW_MARK)
            g_array_append_val(marks, mark);
        else if (kind == ROW_FOREIGN)
            lens_input_warn(input, lines.number, _("a line that is not a cycle's is left out"));
        else if (marks->len > 0 || kind == ROW_BAD_TIME || g_ascii_isdigit(*line.data))
            return lens_input_fail(input, lines.number, error,
                                   _("expected a row such as “2020-05-25 14:03:13.270,start,1”"));
    }
    return lens_lines_finish(&lines, error);
}

static gboolean read_kvsp(LensInput *input, GPtrArray *runs, GError **error) {
    g_autoptr(LensCycles) cycles = lens_cycles_new();
    LensStamps stamps = {0};
    LensStampTurn turn = LENS_TURN_NONE;
    if (!read_marks(input, cycles->marks, &stamps, error) ||
        !lens_stamps_settle(&stamps, input, &turn, error))
        return FALSE;
    guint n_starts = 0;
    gint64 first_us = G_MAXINT64;
    gint64 last_us = G_MININT64;
    for (guint i = 0; i < cycles->marks->len; i++) {
        LensCycleMark *mark = &g_array_index(cycles->marks, LensCycleMark, i);
        n_starts += !mark->is_end;
        mark->cycle = mark->cycle < 0 ? n_starts : mark->cycle;
        mark->local_us = lens_stamp_turn(mark->local_us, turn);
        first_us = MIN(first_us, mark->local_us);
        last_us = MAX(last_us, mark->local_us);
    }
    if (n_starts == 0)
        return lens_input_fail(input, 1, error, _("expected at least one “start” row"));

    g_autofree char *start = lens_date_dup(first_us);
    LensSource *source = lens_input_get_source(input);
    lens_source_describe(source, (LensSpan){0, (double)(last_us - first_us) / 1e6}, "s",
                         "%u cycles from %s", n_starts, start);
    LensRun *run = lens_run_new(source);
    run->cycles = g_steal_pointer(&cycles);
    g_ptr_array_add(runs, run);
    return TRUE;
}

const LensFormat lens_format_kvsp = {
    .id = "kvsp",
    .title = N_("kvsp log"),
    .recognise = recognise,
    .read = read_kvsp,
    .join = lens_usage_join_runs,
};
