#include "io/gc/decorators.h"

#define MAX_DECORATOR_BYTES 80
#define EPOCH_MS_DIGITS 12 /* an uptime with as many would be three years */

static gboolean is_level_or_tags(LensText word) {
    return lens_text_is(word, "info") || lens_text_is(word, "gc") ||
           lens_scan_starts(word, "gc,") || lens_scan_starts(word, "safepoint");
}

static void note_uptime(LensDecorators *found, LensText word, LensGcUnit unit) {
    gboolean follows_nanos = found->uptime.length > 0 && found->uptime_unit == LENS_GC_NANOSECONDS;
    if (found->uptime.length == 0 || follows_nanos) {
        found->uptime = word;
        found->uptime_unit = unit;
        found->may_be_since_boot = unit == LENS_GC_NANOSECONDS && !follows_nanos;
    }
    found->is_certain = TRUE;
}

/* Any other word is a host name, or a level or tags of no concern here. */
static void note_decorator(LensDecorators *found, LensText word) {
    gint64 id;
    LensText rest = word;
    if (!lens_scan_at_digit(word)) {
        found->is_detail |= lens_text_is(word, "debug") || lens_text_is(word, "trace");
        found->is_certain = found->is_certain || found->is_detail || is_level_or_tags(word);
    } else if (word.length > 19 && word.data[4] == '-' && word.data[10] == 'T') {
        if (found->date.length == 0)
            found->date = word;
    } else if (word.length > 1 && word.data[word.length - 1] == 's') {
        char unit = word.data[word.length - 2];
        if (unit == 'm' && word.length >= EPOCH_MS_DIGITS + strlen("ms"))
            found->epoch = word;
        else if (unit == 'm' || unit == 'n')
            note_uptime(found, word, unit == 'm' ? LENS_GC_MILLISECONDS : LENS_GC_NANOSECONDS);
        else if (g_ascii_isdigit(unit))
            note_uptime(found, word, LENS_GC_SECONDS);
    } else if (lens_scan_count(&rest, &id) && rest.length == 0) {
        found->id_is_pid = found->id.length > 0;
        if (!found->id_is_pid)
            found->id = word;
    }
}

/* Takes brackets that touch each other. Each holds one word, padded with spaces. */
static gboolean take_run(LensText *rest, LensDecorators *found) {
    while (lens_scan_take(rest, "[")) {
        const char *at = rest->data, *end = at + MIN(rest->length, MAX_DECORATOR_BYTES);
        while (at < end && *at != ']' && *at != ' ')
            at++;
        LensText word = lens_scan_between(rest->data, at);
        while (at < end && *at == ' ')
            at++;
        if (at == end || *at != ']')
            return FALSE;
        note_decorator(found, word);
        *rest = lens_scan_from(*rest, at + 1);
    }
    return rest->length == 0 || lens_scan_take(rest, " ");
}

gboolean lens_decorators_find(LensText line, LensDecorators *decorators) {
    gboolean has_any = FALSE;
    const char *start;
    for (LensText rest = line; (start = lens_scan_find(rest, "["));) {
        LensDecorators found = {.prefix = lens_scan_between(line.data, start)};
        rest = lens_scan_from(rest, start);
        if (!take_run(&rest, &found))
            continue;
        /* A lone date or level may be a wrapper's, with the JVM's own decorators still to come. */
        gboolean has_time = found.uptime.length + found.date.length + found.epoch.length > 0;
        if (found.is_certain || has_time) {
            found.message = rest;
            *decorators = found;
            has_any = TRUE;
            if (found.is_certain && has_time && !lens_scan_starts(rest, "["))
                break;
        }
    }
    return has_any;
}

LensGcStamp lens_decorators_get_stamp(const LensDecorators *decorators) {
    LensGcStamp stamp = {.date = decorators->date};
    LensText uptime = decorators->uptime, epoch = decorators->epoch;
    if (uptime.length > 0 && lens_scan_time(&uptime, decorators->uptime_unit, &stamp.us))
        stamp.clock = LENS_GC_CLOCK_UPTIME;
    else if (epoch.length > 0 && lens_scan_time(&epoch, LENS_GC_MILLISECONDS, &stamp.us))
        stamp.clock = LENS_GC_CLOCK_FIRST_LINE;
    else if (!lens_gc_stamp_from_date(&stamp))
        stamp.us = 0;
    return stamp;
}
