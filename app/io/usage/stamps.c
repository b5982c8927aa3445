#include "io/usage/stamps.h"

#include <time.h>

static void keep_first(gint64 *line, gint64 candidate) {
    *line = *line ? *line : candidate;
}

gboolean lens_stamps_read(LensStamps *stamps, LensText text, gint64 line, gint64 *local_us) {
    LensDate date;
    if (!lens_date_parse(text, LENS_DATE_ORDER_UNKNOWN, &date))
        return FALSE;
    if (stamps->n_read++ == 0)
        stamps->zone = (LensZone){date.has_offset, date.offset_s};
    keep_first(date.ambiguous ? &stamps->ambiguous_line : &stamps->proof_line[date.order], line);
    *local_us = date.local_us;
    return TRUE;
}

void lens_stamps_merge(LensStamps *stamps, const LensStamps *later) {
    if (stamps->n_read == 0)
        stamps->zone = later->zone;
    stamps->n_read += later->n_read;
    keep_first(&stamps->ambiguous_line, later->ambiguous_line);
    for (gsize i = 0; i < G_N_ELEMENTS(stamps->proof_line); i++)
        keep_first(&stamps->proof_line[i], later->proof_line[i]);
}

gboolean lens_stamps_settle(const LensStamps *stamps, const LensInput *input, gboolean *month_first,
                            GError **error) {
    gint64 day_line = stamps->proof_line[LENS_DATE_ORDER_DAY_FIRST];
    gint64 month_line = stamps->proof_line[LENS_DATE_ORDER_MONTH_FIRST];
    const char *stated = lens_input_get_load(input)->date_order;
    if (day_line && month_line)
        return lens_input_fail(input, MAX(day_line, month_line), error,
                               _("this date has its day and month in another order than line %lld"),
                               (long long)MIN(day_line, month_line));
    if (stamps->ambiguous_line && !day_line && !month_line && !stated)
        return lens_input_fail(input, stamps->ambiguous_line, error,
                               _("this date is ambiguous: the day or the month could come first. "
                                 "Give --date-order dmy or mdy, or write dates as 2020-05-25"));
    *month_first =
        stamps->ambiguous_line && !day_line && (month_line || g_str_equal(stated, "mdy"));
    return TRUE;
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
