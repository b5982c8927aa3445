#include "base/number.h"

#include <stdio.h>

gint64 lens_power_of_ten(int digits) {
    static const gint64 powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    return powers[digits];
}

/* mantissa × 10^exponent, keeping the first 19 significant digits. */
typedef struct {
    guint64 mantissa;
    gint64 exponent;
    gboolean negative;
} Decimal;

static inline gboolean is_digit(char c) {
    return (guchar)(c - '0') < 10;
}

static gboolean parse_exponent(const char *p, const char *end, gint64 *exponent) {
    if (*p != 'e' && *p != 'E')
        return FALSE;
    gint64 value = 0;
    if (!lens_parse_int((LensText){p + 1, end - p - 1}, &value))
        return FALSE;
    *exponent += CLAMP(value, -G_MAXINT32, G_MAXINT32);
    return TRUE;
}

static inline gboolean parse_decimal(LensText text, Decimal *decimal) {
    const guint64 full = 1000000000000000000U;
    const char *p = text.data;
    const char *end = p + text.length;
    guint64 mantissa = 0;
    gint64 exponent = 0;
    decimal->negative = p < end && *p == '-';
    p += p < end && (*p == '-' || *p == '+');
    const char *first = p;
    for (; p < end && is_digit(*p); p++) {
        if (mantissa < full)
            mantissa = mantissa * 10 + (*p - '0');
        else
            exponent++;
    }
    if (p < end && *p == '.') {
        for (p++, first++; p < end && is_digit(*p); p++) {
            if (mantissa < full) {
                mantissa = mantissa * 10 + (*p - '0');
                exponent--;
            }
        }
    }
    decimal->mantissa = mantissa;
    decimal->exponent = exponent;
    return p > first && (p == end || parse_exponent(p, end, &decimal->exponent));
}

gboolean lens_parse_fixed(LensText text, int digits, gint64 *value) {
    Decimal decimal;
    if (!parse_decimal(text, &decimal))
        return FALSE;
    gint64 shift = decimal.exponent + digits;
    guint64 magnitude = decimal.mantissa;
    if (magnitude == 0 || shift < -19) {
        magnitude = 0;
    } else if (shift < 0) {
        magnitude = (magnitude / (guint64)lens_power_of_ten(-shift - 1) + 5) / 10;
    } else if (shift > 18 ||
               !g_uint64_checked_mul(&magnitude, magnitude, (guint64)lens_power_of_ten(shift))) {
        return FALSE;
    }
    if (magnitude > G_MAXINT64)
        return FALSE;
    *value = decimal.negative ? -(gint64)magnitude : (gint64)magnitude;
    return TRUE;
}

/* Nearly every number in a log is a few digits around a point, which cannot overflow. */
static inline gboolean parse_short_real(LensText text, double *value) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (text.length - 1 >= G_N_ELEMENTS(powers))
        return FALSE;
    gint64 mantissa = 0;
    gsize point = text.length;
    for (gsize i = 0; i < text.length; i++) {
        if (is_digit(text.data[i]))
            mantissa = mantissa * 10 + (text.data[i] - '0');
        else if (text.data[i] == '.' && point == text.length && i > 0)
            point = i;
        else
            return FALSE;
    }
    *value = (double)mantissa / powers[point == text.length ? 0 : text.length - point - 1];
    return TRUE;
}

G_GNUC_NO_INLINE static gboolean parse_any_real(LensText text, double *value) {
    Decimal decimal;
    if (parse_decimal(text, &decimal) && decimal.mantissa < (guint64)1 << 53 &&
        ABS(decimal.exponent) <= 18) {
        /* Both operands are exact, so the one rounding is that of strtod. */
        double power = (double)lens_power_of_ten(ABS(decimal.exponent));
        double mantissa = decimal.negative ? -(double)decimal.mantissa : (double)decimal.mantissa;
        *value = decimal.exponent < 0 ? mantissa / power : mantissa * power;
        return TRUE;
    }
    char copy[400];
    if (text.length == 0 || text.length >= sizeof copy || g_ascii_isspace(*text.data))
        return FALSE;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    char *end = NULL;
    *value = g_ascii_strtod(copy, &end);
    return end == copy + text.length && strpbrk(copy, "xX") == NULL;
}

gboolean lens_parse_real(LensText text, double *value) {
    return parse_short_real(text, value) || parse_any_real(text, value);
}

gboolean lens_parse_int(LensText text, gint64 *value) {
    const char *p = text.data;
    const char *end = p + text.length;
    gboolean negative = p < end && *p == '-';
    p += p < end && (*p == '-' || *p == '+');
    if (p == end)
        return FALSE;
    gint64 magnitude = 0;
    for (; p < end; p++) {
        if (!is_digit(*p) || __builtin_mul_overflow(magnitude, 10, &magnitude) ||
            __builtin_add_overflow(magnitude, *p - '0', &magnitude))
            return FALSE;
    }
    *value = negative ? -magnitude : magnitude;
    return TRUE;
}

/* Writes the last `n` digits of `number` before `end`, and returns what is left of it. */
static inline guint64 put_digits(char *end, guint64 number, int n) {
#define TEN(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
    static const char pairs[] =
        TEN("0") TEN("1") TEN("2") TEN("3") TEN("4") TEN("5") TEN("6") TEN("7") TEN("8") TEN("9");
    for (; n >= 2; n -= 2, number /= 100)
        memcpy(end -= 2, pairs + 2 * (number % 100), 2);
    if (n == 0)
        return number;
    end[-1] = (char)('0' + number % 10);
    return number / 10;
}

gsize lens_format_fixed(char buffer[LENS_NUMBER_SIZE], gint64 value, int digits) {
    guint64 magnitude = value < 0 ? -(guint64)value : (guint64)value;
    int n_whole = 1;
    while (digits + n_whole <= 18 && magnitude >= (guint64)lens_power_of_ten(digits + n_whole))
        n_whole++;
    buffer[0] = '-';
    char *point = buffer + (value < 0) + n_whole, *end = point + (digits > 0) + digits;
    put_digits(point, put_digits(end, magnitude, digits), n_whole);
    *point = '.';
    *end = '\0';
    return end - buffer;
}

gsize lens_format_real(char buffer[LENS_NUMBER_SIZE], double value) {
    int length = 0;
    for (int precision = 15; precision <= 17; precision++) {
        length = snprintf(buffer, LENS_NUMBER_SIZE, "%.*g", precision, value);
        double back = 0;
        if (lens_parse_real((LensText){buffer, length}, &back) && back == value)
            break;
    }
    return length;
}

char *lens_duration_dup(double milliseconds) {
    static const struct {
        double from_ms, unit_ms;
        const char *name;
    } units[] = {{7.2e6, 3.6e6, "h"}, {6e5, 6e4, "min"},       {999.5, 1e3, "s"},
                 {0.9995, 1, "ms"},   {0.9995e-3, 1e-3, "µs"}, {0, 1e-6, "ns"}};
    if (!isfinite(milliseconds))
        return g_strdup("–");
    if (milliseconds == 0)
        return g_strdup("0 ms");
    gsize i = 0;
    while (fabs(milliseconds) < units[i].from_ms)
        i++;
    double value = milliseconds / units[i].unit_ms;
    return g_strdup_printf(fabs(value) < 999.5 ? "%.3g %s" : "%.6g %s", value, units[i].name);
}

char *lens_date_dup(gint64 local_us) {
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) time = g_date_time_add(epoch, local_us);
    if (!time)
        return g_strdup("?");
    char *text = g_date_time_format(time, "%Y-%m-%d %H:%M:%S.%f");
    text[strlen(text) - 3] = '\0';
    return text;
}
