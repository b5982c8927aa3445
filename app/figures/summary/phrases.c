#include "figures/summary/phrases.h"

#include "base/number.h"

GPtrArray *lens_strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

static const char *keep(GPtrArray *strings, char *string) {
    g_ptr_array_add(strings, string);
    return string;
}

const char *lens_say(GPtrArray *strings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(strings, string);
}

const char *lens_say_ms(GPtrArray *strings, double milliseconds) {
    return keep(strings, lens_duration_dup(milliseconds));
}

const char *lens_say_ratio(GPtrArray *strings, double ratio) {
    if (!isfinite(ratio))
        return "–";
    return lens_say(strings, ratio >= 9.95 ? "%.0f" : ratio >= 2 ? "%.1f" : "%.2f", ratio);
}

const char *lens_say_share(GPtrArray *strings, double part, double whole) {
    if (whole <= 0 && part > 0)
        return "∞ %";
    double percent = whole > 0 ? 100 * part / whole : 0;
    return lens_say(strings, percent < 0.95 && percent >= 0.05 ? "%.1f %%" : "%.0f %%", percent);
}
