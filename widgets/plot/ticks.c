#include "widgets/plot/ticks.h"

#define MINUS "−"
#define DAY_S 86400.0

/* Labels with more digits than this share an offset instead. */
enum {
    MAX_DIGITS = 8
};

typedef char Label[LENS_NUMBER_SIZE];

static LensTick *add_tick(LensTickSet *set, LensSpan range, double value) {
    double slack = MIN((range.to - range.from) * 1e-9, fabs(value) * 1e-9);
    if (set->count == LENS_MAX_TICKS || !(value >= range.from - slack && value <= range.to + slack))
        return NULL;
    LensTick *tick = &set->ticks[set->count++];
    *tick = (LensTick){.value = value};
    return tick;
}

static int decade_of(double value) {
    return (int)floor(log10(value) + 1e-9);
}

/* The least of 1, 2 and 5 times a power of ten that reaches `least`. */
static double round_step(double least) {
    double unit = pow(10, decade_of(least)), ratio = least / unit;
    return unit * (ratio <= 1.0001 ? 1 : ratio <= 2.0001 ? 2 : ratio <= 5.0001 ? 5 : 10);
}

static void write_power(Label label, double value) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    int exponent = decade_of(fabs(value));
    double mantissa = fabs(value) / pow(10, exponent);
    if (fabs(mantissa - 1) < 1e-9)
        g_snprintf(label, sizeof(Label), "%s10", value < 0 ? MINUS : "");
    else
        g_snprintf(label, sizeof(Label), "%s%.9g×10", value < 0 ? MINUS : "", mantissa);
    char digits[16];
    g_snprintf(digits, sizeof digits, "%d", exponent);
    for (const char *c = digits; *c; c++)
        g_strlcat(label, *c == '-' ? "⁻" : raised[*c - '0'], sizeof(Label));
}

static void write_number(Label label, double value, int decimals, gboolean as_power) {
    if (value == 0)
        g_strlcpy(label, "0", sizeof(Label));
    else if (as_power)
        write_power(label, value);
    else
        g_snprintf(label, sizeof(Label), "%s%.*f", value < 0 ? MINUS : "", MAX(decimals, 0),
                   fabs(value));
}

static void write_bytes(Label label, double value, int digits) {
    static const char *const units[] = {N_("B"),   N_("KiB"), N_("MiB"), N_("GiB"),
                                        N_("TiB"), N_("PiB"), N_("EiB")};
    guint unit = 0;
    for (; fabs(value) >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1024;
    g_snprintf(label, sizeof(Label), "%.*g %s", digits, value, _(units[unit]));
}

static void choose_linear(LensTickSet *set, LensSpan range, guint most, gboolean whole) {
    double step = round_step((range.to - range.from) / most);
    if (whole)
        step = MAX(step, 1);
    double largest = MAX(fabs(range.from), fabs(range.to)), origin = 0;
    int decimals = -decade_of(step);
    if (decade_of(largest) + decimals >= MAX_DIGITS) {
        int decade = decade_of(range.to - range.from) + 1;
        origin = floor(range.from / pow(10, decade)) * pow(10, decade);
        largest = range.to - origin;
        g_snprintf(set->suffix, sizeof set->suffix, " %s %.15g", origin < 0 ? "+" : MINUS,
                   fabs(origin));
    }
    gboolean as_power = (largest >= 1e7 && step >= 1e5) || decimals > 6;
    double first = floor((range.from - origin) / step);
    /* Data often starts just after zero, too little to see. */
    double slack = (range.to - range.from) * 2e-4;
    LensSpan reach = {range.from - slack, range.to + slack};
    for (guint i = 0; i <= most + 2; i++) {
        double value = (first + i) * step;
        LensTick *tick = add_tick(set, reach, origin + value);
        if (tick)
            write_number(tick->label, value, decimals, as_power);
    }
}

static void choose_linear_bytes(LensTickSet *set, LensSpan range, guint most) {
    double step = MAX(exp2(ceil(log2((range.to - range.from) / most))), 1);
    double first = floor(range.from / step);
    int digits = decade_of(fabs(first) + most) + 4;
    for (guint i = 0; i <= most + 2; i++) {
        LensTick *tick = add_tick(set, range, (first + i) * step);
        if (tick)
            write_bytes(tick->label, tick->value + 0.0, MIN(digits, 17));
    }
}

static void choose_log_bytes(LensTickSet *set, LensSpan range, guint most) {
    int first = (int)floor(log2(range.from)), last = (int)ceil(log2(range.to));
    double least = (log2(range.to) - log2(range.from)) / most;
    int stride = least <= 1 ? 1 : least <= 2 ? 2 : least <= 4 ? 4 : 5 * (int)ceil(least / 5);
    for (int power = first; power <= last; power++) {
        gboolean labelled = power % stride == 0;
        LensTick *tick = labelled || stride <= 5 ? add_tick(set, range, exp2(power)) : NULL;
        if (tick && labelled)
            write_bytes(tick->label, tick->value, 4);
    }
}

static void choose_log(LensTickSet *set, LensSpan range, guint most, gboolean whole) {
    double decades = log10(range.to) - log10(range.from);
    int first = decade_of(range.from), last = decade_of(range.to);
    int stride = (int)ceil(decades / most);
    gboolean thirds = decades < 3 && decades * 2.2 <= most,
             minors = decades <= 10 && decades * 1.25 <= most;
    gboolean as_power = range.from < 1e-5 || range.to >= 1e6;
    for (int power = first; power <= last; power++) {
        for (int digit = 1; digit <= (minors ? 9 : 1); digit++) {
            gboolean labelled =
                digit == 1 ? power % stride == 0 : thirds && (digit == 2 || digit == 5);
            if ((whole && power < 0) || (!labelled && stride > 3))
                continue;
            LensTick *tick = add_tick(set, range, digit * pow(10, power));
            if (tick && labelled)
                write_number(tick->label, tick->value, -power, as_power);
        }
    }
}

/* NULL outside the years that GDateTime knows. */
static GDateTime *date_new(double seconds) {
    return fabs(seconds) < 2e11 ? g_date_time_new_from_unix_utc((gint64)floor(seconds)) : NULL;
}

static void write_clock(Label label, double seconds, const char *format, int decimals) {
    double unit = pow(10, decimals), whole = floor(seconds + 0.5 / unit);
    g_autoptr(GDateTime) date = date_new(whole);
    g_autofree char *text = date ? g_date_time_format(date, format) : g_strdup("?");
    if (decimals > 0)
        g_snprintf(label, sizeof(Label), "%s.%0*.0f", text, decimals,
                   fabs(round((seconds - whole) * unit)));
    else
        g_strlcpy(label, text, sizeof(Label));
}

static void choose_clock(LensTickSet *set, LensSpan range, guint most, double origin_s) {
    static const double steps[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                   600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    double least = MAX((range.to - range.from) / most, 1e-5);
    double step = least < 1 ? round_step(least) : DAY_S * round_step(MAX(least / DAY_S, 1));
    for (guint i = G_N_ELEMENTS(steps); least >= 1 && i-- > 0 && steps[i] >= least;)
        step = steps[i];
    gboolean days = range.to - range.from > DAY_S;
    const char *format = step >= DAY_S ? "%F" : days ? "%m-%d %R" : step >= 60 ? "%R" : "%T";
    double first = floor((origin_s + range.from) / step);
    for (guint i = 0; i <= most + 2; i++) {
        double seconds = (first + i) * step;
        LensTick *tick = add_tick(set, range, seconds - origin_s);
        if (tick)
            write_clock(tick->label, seconds, format, step < 1 ? -decade_of(step) : 0);
    }
    if (step < DAY_S)
        write_clock(set->suffix, origin_s + range.from, days ? ", %Y" : ", %F", 0);
}

static guint count_labels(const LensTickSet *set) {
    guint count = 0;
    for (guint i = 0; i < set->count; i++)
        count += set->ticks[i].label[0] != '\0';
    return count;
}

static void choose(LensTickSet *set, const LensMapping *mapping, guint most) {
    const LensAxisSpec *spec = mapping->spec;
    LensSpan range = mapping->visible;
    gboolean wide_log = spec->scale == LENS_SCALE_LOG && range.to > range.from * 5;
    set->count = 0;
    set->suffix[0] = '\0';
    if (spec->ticks == LENS_TICKS_CLOCK)
        choose_clock(set, range, most, spec->clock_origin_us / 1e6);
    else if (spec->ticks == LENS_TICKS_BYTES && wide_log)
        choose_log_bytes(set, range, most);
    else if (spec->ticks == LENS_TICKS_BYTES)
        choose_linear_bytes(set, range, most);
    else if (wide_log)
        choose_log(set, range, most, spec->ticks == LENS_TICKS_WHOLE);
    else
        choose_linear(set, range, most, spec->ticks == LENS_TICKS_WHOLE);
}

void lens_ticks_choose(LensTickSet *set, const LensMapping *mapping, guint most) {
    most = CLAMP(most, 1, 40);
    choose(set, mapping, most);
    /* One label gives no scale. */
    for (guint more = 1; more <= 5 && count_labels(set) < 2; more++)
        choose(set, mapping, most + more);
}

char *lens_mapping_describe(const LensMapping *mapping, double value) {
    const LensAxisSpec *spec = mapping->spec;
    Label label;
    if (spec->ticks == LENS_TICKS_CLOCK) {
        write_clock(label, spec->clock_origin_us / 1e6 + value, "%F %T", 3);
        return g_strdup(label);
    }
    if (spec->ticks == LENS_TICKS_BYTES) {
        write_bytes(label, value, 5);
        return g_strdup(label);
    }
    double ratio = fabs(value) / (mapping->visible.to - mapping->visible.from);
    int digits = ratio > 1 && isfinite(ratio) ? MIN(6 + decade_of(ratio), 15) : 6;
    g_snprintf(label, sizeof label, "%.*g", fabs(value) >= 1e6 ? MAX(digits, 12) : digits, value);
    return spec->unit && *spec->unit ? g_strdup_printf("%s %s", label, spec->unit)
                                     : g_strdup(label);
}
