#include "io/gc/scan.h"

#include "base/number.h"

#define MAX_DIGITS 18

/* A century and a half: it holds any date, and sums of a few such times cannot overflow. */
#define MAX_TIME_US G_GINT64_CONSTANT(5000000000000000)

static gboolean is_number_part(char c) {
    return g_ascii_isdigit(c) || c == '.' || c == ',';
}

gboolean lens_scan_decimal(LensText *text, gboolean comma, LensDecimal *number) {
    const char *at = text->data, *end = lens_scan_end(*text);
    LensDecimal result = {0};
    int count = 0;
    for (; at < end && g_ascii_isdigit(*at); at++) {
        if (++count > MAX_DIGITS)
            return FALSE;
        result.digits = result.digits * 10 + (*at - '0');
    }
    if (count == 0)
        return FALSE;

    if (end - at > 1 && (*at == '.' || (comma && *at == ',')) && g_ascii_isdigit(at[1])) {
        for (at++; at < end && g_ascii_isdigit(*at); at++) {
            if (count == MAX_DIGITS)
                continue;
            result.digits = result.digits * 10 + (*at - '0');
            result.decimals++;
            count++;
        }
    }
    *number = result;
    *text = lens_scan_between(at, end);
    return TRUE;
}

gboolean lens_scan_count(LensText *text, gint64 *count) {
    LensText rest = *text;
    LensDecimal number;
    if (!lens_scan_decimal(&rest, FALSE, &number) || number.decimals > 0)
        return FALSE;
    *count = number.digits;
    *text = rest;
    return TRUE;
}

double lens_decimal_to_real(LensDecimal number) {
    if (number.decimals == 0)
        return (double)number.digits;
    return (double)number.digits / (double)lens_power_of_ten(number.decimals);
}

gboolean lens_decimal_to_us(LensDecimal number, LensGcUnit unit, gint64 *us) {
    int shift = (int)unit - number.decimals;
    if (shift < 0)
        *us = number.digits / lens_power_of_ten(MIN(-shift, MAX_DIGITS));
    else if (__builtin_mul_overflow(number.digits, lens_power_of_ten(shift), us))
        return FALSE;
    return *us <= MAX_TIME_US;
}

gboolean lens_scan_time(LensText *text, LensGcUnit unit, gint64 *us) {
    LensText rest = *text;
    LensDecimal number;
    if (!lens_scan_decimal(&rest, TRUE, &number) || !lens_decimal_to_us(number, unit, us))
        return FALSE;
    *text = rest;
    return TRUE;
}

gboolean lens_scan_last_time(LensText *text, LensGcUnit unit, gint64 *us) {
    const char *start = lens_scan_end(*text);
    while (start > text->data && g_ascii_isdigit(start[-1]))
        start--;
    if (start - text->data > 1 && is_number_part(start[-1]) && g_ascii_isdigit(start[-2])) {
        for (start--; start > text->data && g_ascii_isdigit(start[-1]);)
            start--;
    }
    LensText number = lens_scan_from(*text, start);
    if (!lens_scan_time(&number, unit, us) || number.length > 0)
        return FALSE;
    *text = lens_scan_between(text->data, start);
    return TRUE;
}

gboolean lens_scan_group(LensText *text, LensText *inside) {
    if (!lens_scan_starts(*text, "("))
        return FALSE;
    gsize depth = 0;
    for (gsize i = 0; i < text->length; i++) {
        depth += text->data[i] == '(';
        if (text->data[i] == ')' && --depth == 0) {
            *inside = (LensText){text->data + 1, i - 1};
            lens_scan_advance(text, i + 1);
            return TRUE;
        }
    }
    return FALSE;
}

gboolean lens_scan_size(LensText *text, float *mib) {
    LensText rest = *text;
    LensDecimal number;
    if (!lens_scan_decimal(&rest, TRUE, &number))
        return FALSE;
    double scale = lens_scan_take(&rest, "M")   ? 1
                   : lens_scan_take(&rest, "K") ? 0x1p-10
                   : lens_scan_take(&rest, "G") ? 0x1p10
                   : lens_scan_take(&rest, "B") ? 0x1p-20
                                                : 0;
    if (scale == 0)
        return FALSE;
    *mib = (float)(lens_decimal_to_real(number) * scale);
    *text = rest;
    return TRUE;
}

/* A capacity, or a percentage, in parentheses. */
static float take_capacity(LensText *text) {
    float mib = NAN;
    gint64 percent;
    if (lens_scan_take(text, "(")) {
        if (!lens_scan_size(text, &mib) && lens_scan_count(text, &percent))
            lens_scan_take(text, "%");
        lens_scan_take(text, ")");
    }
    return mib;
}

gboolean lens_scan_change(LensText *text, LensHeapChange *change) {
    LensText rest = *text;
    LensHeapChange result;
    if (!lens_scan_size(&rest, &result.before))
        return FALSE;
    take_capacity(&rest);
    if (!lens_scan_take(&rest, "->") || !lens_scan_size(&rest, &result.after))
        return FALSE;
    result.capacity = take_capacity(&rest);
    *change = result;
    *text = rest;
    return TRUE;
}

const char *lens_scan_find_change_start(LensText text, const char *arrow) {
    const char *start = arrow;
    while (start > text.data &&
           (is_number_part(start[-1]) || lens_scan_is_one_of(start[-1], "BKMG%()")))
        start--;
    while (start < arrow && !g_ascii_isdigit(*start))
        start++;
    return start;
}
