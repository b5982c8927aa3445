#include "io/date.h"

#include <locale.h>
#include <time.h>

#define TEXT_SIZE 64

/* One way to read a day. */
typedef struct {
    gboolean valid;
    gint64 start_us;
} Reading;

typedef struct {
    char text[TEXT_SIZE];
    gsize length;
    Reading plain, day_first, month_first, year_first;
} Day;

static Reading read_day(const char *text, const char *const *formats) {
    /* glibc hands out its one built-in C locale, so this allocates nothing. */
    locale_t english = newlocale(LC_ALL_MASK, "C", NULL);
    const char *after_weekday = strptime_l(text, "%a", &(struct tm){0}, english);
    text = after_weekday ? after_weekday + strspn(after_weekday, "., ") : text;
    Reading reading = {0};
    /* Without separators, only all eight digits show where the year ends. */
    const gsize n_digits = strspn(text, G_CSET_DIGITS);
    const gboolean is_packed_short = !text[n_digits] && n_digits != 8;
    for (; *formats && !reading.valid && !is_packed_short; formats++) {
        if (g_str_has_prefix(*formats, "%y") && n_digits != 2)
            continue;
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
    static const char *const plain[] = {
        "%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d",  "%Y. %m. %d.", "%Y%m%d",   "%Y年%m月%d日", "%Y-%b-%d",
        "%d.%m.%Y", "%d.%m.%y",  "%d %b %Y",  "%d %b %y",    "%d-%b-%Y", "%d-%b-%y",     "%d/%b/%Y",
        "%b %d %Y", "%b %d, %Y", "%b %d, %y", "%b-%d-%Y",    NULL};
    static const char *const day_first[] = {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y", NULL};
    static const char *const month_first[] = {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y", NULL};
    static const char *const year_first[] = {"%y/%m/%d", "%y-%m-%d", "%y.%m.%d",
                                             "%y-%b-%d", "%y %b %d", NULL};
    static _Thread_local Day day;
    if (text.length != day.length || memcmp(text.data, day.text, text.length) != 0) {
        day.length = text.length;
        memcpy(day.text, text.data, text.length);
        day.text[text.length] = '\0';
        day.plain = read_day(day.text, plain);
        day.day_first = read_day(day.text, day_first);
        day.month_first = read_day(day.text, month_first);
        day.year_first = read_day(day.text, year_first);
    }
    return &day;
}

static gboolean take_day(LensText text, LensDate *date) {
    if (text.length == 0 || text.length >= TEXT_SIZE)
        return FALSE;
    const Day *day = find_day(text);
    const Reading *reading = &day->day_first;
    if (day->plain.valid) {
        reading = &day->plain;
        date->order = LENS_DATE_ORDER_PLAIN;
    } else if (!day->day_first.valid) {
        reading = &day->month_first;
        date->order = LENS_DATE_ORDER_MONTH_FIRST;
    } else if (!day->month_first.valid) {
        date->order = LENS_DATE_ORDER_DAY_FIRST;
    } else {
        gboolean differ = day->day_first.start_us != day->month_first.start_us;
        date->order = differ ? LENS_DATE_ORDER_AMBIGUOUS : LENS_DATE_ORDER_EITHER;
    }
    date->local_us = reading->start_us;
    date->year_first_us = day->year_first.start_us;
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
    return c == ' ' || c == 'T' || c == 't' || c == ',' || c == '_' || c == ':';
}

/* Takes "AM" or "p.m." off the string at *p. */
static gboolean take_half_of_day(const char **p, int *hour) {
    static const char *const words[] = {"am", "pm", "a.m.", "p.m."};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = strlen(words[i]);
        if (g_ascii_strncasecmp(*p, words[i], length) != 0 || g_ascii_isalpha((*p)[length]))
            continue;
        if (*hour > 12)
            return FALSE;
        *hour = *hour % 12 + (words[i][0] == 'p' ? 12 : 0);
        *p += length;
        break;
    }
    return TRUE;
}

/* Takes "Z", "+02:00", "UTC+2", "+0900 JST" or "CEST" off the string at *p. A name other than UTC's
 * gives no offset, since one name may stand for several. */
static void take_zone(const char **p, LensZone *zone) {
    const char *at = *p + strspn(*p, " "), *end = at + strlen(at);
    if (g_str_has_prefix(at, "UTC") || g_str_has_prefix(at, "GMT") || g_ascii_toupper(*at) == 'Z') {
        zone->known = TRUE;
        at += g_ascii_toupper(*at) == 'Z' ? 1 : strlen("UTC");
    }
    if ((*at == '+' || *at == '-') && is_digit(at[1])) {
        int sign = *at++ == '-' ? -1 : 1;
        int hours = take_number(&at, end);
        at += *at == ':';
        int minutes = take_number(&at, end);
        *zone = (LensZone){TRUE, sign * (hours * 60 + MAX(minutes, 0)) * 60};
    }
    at += strspn(at, " ");
    gsize n_letters = strspn(at, G_CSET_A_2_Z);
    *p = at + (n_letters >= 3 && n_letters <= 5 && !g_ascii_isalpha(at[n_letters]) ? n_letters : 0);
}

/* Reads what follows the time: AM or PM, a zone, and whatever part of the day did not precede it,
 * such as the year in "Mon May 25 14:03:10 UTC 2020". */
static gboolean read_rest(LensText day, LensText rest, int *hour, LensDate *date) {
    char copy[TEXT_SIZE], whole_day[2 * TEXT_SIZE];
    if (rest.length >= sizeof copy || day.length >= TEXT_SIZE)
        return FALSE;
    memcpy(copy, rest.data, rest.length);
    copy[rest.length] = '\0';
    /* Newer locales put a narrow space before AM. */
    const char *p = copy + strspn(copy, " \u00a0\u202f");
    if (!take_half_of_day(&p, hour))
        return FALSE;
    take_zone(&p, &date->zone);
    p += strspn(p, " ,");
    if (!*p)
        return take_day(day, date);
    g_snprintf(whole_day, sizeof whole_day, "%.*s %s", (int)day.length, day.data, p);
    return take_day(lens_text_strip(lens_text(whole_day)), date);
}

/* The first one or two digits that a colon follows, or NULL. */
static const char *find_time(LensText text) {
    const char *end = text.data + text.length;
    for (const char *colon = text.data; (colon = memchr(colon, ':', end - colon)); colon++) {
        const char *start = colon;
        while (start > text.data && is_digit(start[-1]))
            start--;
        if (colon - start <= 2)
            return start;
    }
    return NULL;
}

gboolean lens_date_parse(LensText text, LensDate *date) {
    *date = (LensDate){0};
    const char *end = text.data + text.length;
    const char *p = text.length ? find_time(text) : NULL;
    if (!p)
        return FALSE;
    LensText day = {text.data, p - text.data};
    while (day.length > 0 && parts_day_from_time(day.data[day.length - 1]))
        day.length--;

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
    if (p < end ? !read_rest(day, (LensText){p, end - p}, &parts[0], date) : !take_day(day, date))
        return FALSE;
    micros += ((parts[0] * 60 + parts[1]) * 60 + parts[2]) * (gint64)G_USEC_PER_SEC;
    date->local_us += micros;
    date->year_first_us += date->year_first_us ? micros : 0;
    return (guint)parts[0] < 24 && (guint)parts[1] < 60 && (guint)parts[2] <= 60;
}
