#include "io/usage/stamps.h"

#include <time.h>

static void keep_first(gint64 *line, gint64 candidate) {
    *line = *line ? *line : candidate;
}

static gboolean is_empty(const LensStamps *stamps) {
    return !stamps->open_year_line && !stamps->sure_year_line;
}

static void widen(LensTimeRange *range, LensTimeRange other, gboolean is_first) {
    range->start = is_first ? other.start : MIN(range->start, other.start);
    range->end = is_first ? other.end : MAX(range->end, other.end);
}

gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, LensDate *date) {
    if (!lens_date_parse(text, date))
        return FALSE;
    gint64 turned_us = date->year_first_us ? date->year_first_us : date->local_us;
    widen(&stamps->as_read_us, (LensTimeRange){date->local_us, date->local_us}, is_empty(stamps));
    widen(&stamps->year_first_us, (LensTimeRange){turned_us, turned_us}, is_empty(stamps));
    keep_first(date->year_first_us ? &stamps->open_year_line : &stamps->sure_year_line, line);
    keep_first(&stamps->first_line[date->order], line);
    return TRUE;
}

void lens_stamps_merge(LensStamps *stamps, const LensStamps *later) {
    if (is_empty(later))
        return;
    widen(&stamps->as_read_us, later->as_read_us, is_empty(stamps));
    widen(&stamps->year_first_us, later->year_first_us, is_empty(stamps));
    keep_first(&stamps->open_year_line, later->open_year_line);
    keep_first(&stamps->sure_year_line, later->sure_year_line);
    for (LensDateOrder order = 0; order < LENS_N_DATE_ORDERS; order++)
        keep_first(&stamps->first_line[order], later->first_line[order]);
}

static gboolean fail_mixed(const LensInput *input, gint64 one_line, gint64 other_line,
                           GError **error) {
    return lens_input_fail(input, MAX(one_line, other_line), error,
                           _("this date has its day and month in another order than line %lld"),
                           (long long)MIN(one_line, other_line));
}

static gboolean settle_month(const LensStamps *stamps, const LensInput *input, const char *stated,
                             LensStampTurn *turn, GError **error) {
    gint64 plain_line = stamps->first_line[LENS_DATE_ORDER_PLAIN];
    gint64 day_line = stamps->first_line[LENS_DATE_ORDER_DAY_FIRST];
    gint64 month_line = stamps->first_line[LENS_DATE_ORDER_MONTH_FIRST];
    gint64 ambiguous_line = stamps->first_line[LENS_DATE_ORDER_AMBIGUOUS];
    if (day_line && month_line)
        return fail_mixed(input, day_line, month_line, error);
    if (ambiguous_line && !day_line && !month_line && !stated)
        return lens_input_fail(
            input, ambiguous_line, error,
            _("this date is ambiguous: the day or the month could come first. "
              "Give --date-order dmy, mdy or ymd, or write dates as 2020-05-25"));
    if (!ambiguous_line || day_line || (!month_line && !g_str_equal(stated, "mdy")))
        return TRUE;
    *turn = LENS_TURN_MONTH_FIRST;
    /* Turning the ambiguous dates round would turn these too. */
    return !plain_line || fail_mixed(input, plain_line, ambiguous_line, error);
}

/* A short year is taken to come last, unless the dates lie closer together the other way. */
static gboolean review_year(const LensStamps *stamps, const LensInput *input, GError **error) {
    gint64 as_read_us = stamps->as_read_us.end - stamps->as_read_us.start;
    gint64 turned_us = stamps->year_first_us.end - stamps->year_first_us.start;
    if (stamps->first_line[LENS_DATE_ORDER_MONTH_FIRST] || turned_us > as_read_us)
        return TRUE;
    if (turned_us < as_read_us)
        return lens_input_fail(input, stamps->open_year_line, error,
                               _("this date is ambiguous: the day or the year could come first. "
                                 "Give --date-order ymd or dmy, or write dates as 2020-05-25"));
    if (!stamps->sure_year_line && !stamps->first_line[LENS_DATE_ORDER_PLAIN])
        lens_input_warn(input, stamps->open_year_line,
                        _("the date's last number is taken for the year; if that comes first, "
                          "give --date-order ymd"));
    return TRUE;
}

gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, LensStampTurn *turn,
                            GError **error) {
    const char *stated = lens_input_get_load(input)->date_order;
    *turn = LENS_TURN_NONE;
    if (g_strcmp0(stated, "ymd") != 0)
        return settle_month(stamps, input, stated, turn, error) &&
               (stated || !stamps->open_year_line || review_year(stamps, input, error));
    if (!stamps->open_year_line)
        return settle_month(stamps, input, NULL, turn, error);
    *turn = LENS_TURN_YEAR_FIRST;
    return !stamps->sure_year_line ||
           fail_mixed(input, stamps->sure_year_line, stamps->open_year_line, error);
}

gint64 lens_stamp_turn(gint64 local_us, LensStampTurn turn) {
    if (turn == LENS_TURN_NONE)
        return local_us;
    time_t seconds = local_us / G_USEC_PER_SEC;
    struct tm date;
    gmtime_r(&seconds, &date);
    const int first = date.tm_mday;
    if (turn == LENS_TURN_YEAR_FIRST) {
        date.tm_mday = date.tm_year % 100;
        date.tm_year = 100 + first;
    } else if (first <= 12) {
        date.tm_mday = date.tm_mon + 1;
        date.tm_mon = first - 1;
    }
    return local_us + (timegm(&date) - seconds) * G_USEC_PER_SEC;
}
