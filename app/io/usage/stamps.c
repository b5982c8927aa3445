#include "io/usage/stamps.h"

#include <time.h>

static void keep_first(gint64 *line, gint64 candidate) {
    *line = *line ? *line : candidate;
}

gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, LensDate *date) {
    if (!lens_date_parse(text, date))
        return FALSE;
    keep_first(&stamps->first_line[date->order], line);
    return TRUE;
}

void lens_stamps_merge(LensStamps *stamps, const LensStamps *later) {
    for (LensDateOrder order = 0; order < LENS_N_DATE_ORDERS; order++)
        keep_first(&stamps->first_line[order], later->first_line[order]);
}

static gboolean fail_mixed(const LensInput *input, gint64 one_line, gint64 other_line,
                           GError **error) {
    return lens_input_fail(input, MAX(one_line, other_line), error,
                           _("this date has its day and month in another order than line %lld"),
                           (long long)MIN(one_line, other_line));
}

gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, gboolean *month_first,
                            GError **error) {
    gint64 plain_line = stamps->first_line[LENS_DATE_ORDER_PLAIN];
    gint64 day_line = stamps->first_line[LENS_DATE_ORDER_DAY_FIRST];
    gint64 month_line = stamps->first_line[LENS_DATE_ORDER_MONTH_FIRST];
    gint64 ambiguous_line = stamps->first_line[LENS_DATE_ORDER_AMBIGUOUS];
    const char *stated = lens_input_get_load(input)->date_order;
    if (day_line && month_line)
        return fail_mixed(input, day_line, month_line, error);
    if (ambiguous_line && !day_line && !month_line && !stated)
        return lens_input_fail(input, ambiguous_line, error,
                               _("this date is ambiguous: the day or the month could come first. "
                                 "Give --date-order dmy or mdy, or write dates as 2020-05-25"));
    *month_first = ambiguous_line && !day_line && (month_line || g_str_equal(stated, "mdy"));
    /* Turning the ambiguous dates round would turn these too. */
    return !*month_first || !plain_line || fail_mixed(input, plain_line, ambiguous_line, error);
}

gint64 lens_stamp_to_month_first(gint64 local_us) {
    time_t seconds = local_us / G_USEC_PER_SEC;
    struct tm date;
    gmtime_r(&seconds, &date);
    if (date.tm_mday > 12)
        return local_us;
    int month = date.tm_mday;
    date.tm_mday = date.tm_mon + 1;
    date.tm_mon = month - 1;
    return local_us + (timegm(&date) - seconds) * G_USEC_PER_SEC;
}
