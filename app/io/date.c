#include "io/date.h"

#include <locale.h>
#include <time.h>

#include "base/number.h"

#define DAY_TEXT_SIZE 48

/* One way to read a day. */
typedef struct {
    gboolean valid;
    gint64 start_us;
} Reading;

typedef struct {
    char text[DAY_TEXT_SIZE];
    gsize length;
    Reading plain, day_first, month_first;
} Day;

static Reading read_day(const char *text, const char *const *formats) {
    /* glibc hands out its one built-in C locale, so this allocates nothing. */
    locale_t english = newlocale(LC_ALL_MASK, "C", NULL);
    Reading reading = {0};
    for (; *formats && !reading.valid; formats++) {
        struct tm day = {0};
        const char *end = strptime_l(text, *formats, &day, english);
        if (!end || *end || day.tm_year < 0 ||
            !g_date_valid_dmy(day.tm_mday, day.tm_mon + 1, day.tm_year + 1900))
            continue;
        reading = (Reading){TRUE, timegm(&day) * (gint64)G_USEC_PER_SEC};
    }
    freelocale(english);
    return reading;
}

/* A log names the same day line after line, so each thread remembers its last. */
static const Day *find_day(LensText text) {
    static const char *const plain[] = {"%Y-%m-%d",     "%Y/%m/%d",      "%Y.%m.%d", "%Y%m%d",
                                        "%d.%m.%Y",     "%d.%m.%y",      "%d %b %Y", "%d-%b-%Y",
                                        "%d-%b-%y",     "%d/%b/%Y",      "%b %d %Y", "%b %d, %Y",
                                        "%a, %d %b %Y", "%a, %b %d, %Y", NULL};
    static const char *const day_first[] = {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y", NULL};
    static const char *const month_first[] = {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y", NULL};
    static _Thread_local Day day;
    if (text.length != day.length || memcmp(text.data, day.text, text.length) != 0) {
        day.length = text.length;
        memcpy(day.text, text.data, text.length);
        day.text[text.length] = '\0';
        day.plain = read_day(day.text, plain);
        day.day_first = read_day(day.text, day_first);
        day.month_first = read_day(day.text, month_first);
    }
    return &day;
}

static gboolean choose_reading(const Day *day, LensDateOrder order, LensDate *date) {
    const Reading *reading = &day->plain;
    if (!reading->valid) {
        if (day->day_first.valid != day->month_first.valid)
            date->order =
                day->day_first.valid ? LENS_DATE_ORDER_DAY_FIRST : LENS_DATE_ORDER_MONTH_FIRST;
        order = order ? order : date->order;
        date->ambiguous = !order && day->day_first.start_us != day->month_first.start_us;
        reading = order == LENS_DATE_ORDER_MONTH_FIRST ? &day->month_first : &day->day_first;
    }
    date->local_us = reading->start_us;
    return reading->valid;
}

static inline gboolean is_digit(char c) {
    return (guchar)(c - '0') < 10;
}

/* Takes one or two digits off the text at *p; -1 if there are none. */
static inline int take_number(const char **p, const char *end) {
    if (*p == end || !is_digit(**p))
        return -1;
    int value = *(*p)++ - '0';
    return *p < end && is_digit(**p) ? value * 10 + (*(*p)++ - '0') : value;
}

static inline gboolean parts_day_from_time(char c) {
    return c == ' ' || c == 'T' || c == ',' || c == '_';
}

/* Reads what follows the time: AM or PM, then a zone. */
static gboolean read_suffix(LensText text, int *hour, LensDate *date) {
    char copy[DAY_TEXT_SIZE];
    if (text.length >= sizeof copy)
        return FALSE;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    const char *p = copy;
    if (g_ascii_strncasecmp(p, "am", 2) == 0 || g_ascii_strncasecmp(p, "pm", 2) == 0) {
        if (*hour > 12)
            return FALSE;
        *hour = *hour % 12 + (g_ascii_tolower(*p) == 'p' ? 12 : 0);
        p += 2 + strspn(p + 2, " ");
    }
    if (!*p)
        return TRUE;
    struct tm zone = {0};
    const char *end =
        strptime(g_str_equal(p, "UTC") || g_str_equal(p, "GMT") ? "Z" : p, "%z", &zone);
    date->has_offset = TRUE;
    date->offset_s = zone.tm_gmtoff;
    return end && !*end;
}

gboolean lens_date_parse(LensText text, LensDateOrder order, LensDate *date) {
    *date = (LensDate){0};
    const char *end = text.data + text.length;
    const char *p = text.length ? memchr(text.data, ':', text.length) : NULL;
    if (!p)
        return FALSE;
    while (p > text.data && is_digit(p[-1]))
        p--;
    LensText day = {text.data, p - text.data};
    while (day.length > 0 && parts_day_from_time(day.data[day.length - 1]))
        day.length--;
    if (day.length == 0 || day.length >= DAY_TEXT_SIZE ||
        !choose_reading(find_day(day), order, date))
        return FALSE;

    int parts[3] = {take_number(&p, end), -1, 0};
    for (int i = 1; i < 3 && p < end && *p == ':'; i++) {
        p++;
        parts[i] = take_number(&p, end);
    }
    gint64 micros = 0;
    if (p < end && (*p == '.' || *p == ',')) {
        static const int weights[] = {100000, 10000, 1000, 100, 10, 1};
        p++;
        for (gsize i = 0; p < end && is_digit(*p); p++, i++)
            micros += i < G_N_ELEMENTS(weights) ? (gint64)(*p - '0') * weights[i] : 0;
    }
    if (p < end && !read_suffix(lens_text_strip((LensText){p, end - p}), &parts[0], date))
        return FALSE;
    date->local_us +=
        ((parts[0] * 60 + parts[1]) * 60 + parts[2]) * (gint64)G_USEC_PER_SEC + micros;
    return (guint)parts[0] < 24 && (guint)parts[1] < 60 && (guint)parts[2] <= 60;
}
