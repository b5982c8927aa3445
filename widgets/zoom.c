#include "widgets/zoom.h"

#define STEP_FACTOR 1.5
#define STEP_PAN 0.2
#define WHEEL_FACTOR 1.3
#define NARROWEST 2e-13

/* The arithmetic is done on a scale along which positions are linear. */
static double to_linear(const LensMapping *mapping, double value) {
    return mapping->spec->scale == LENS_SCALE_LOG ? log(value) : value;
}

static double from_linear(const LensMapping *mapping, double linear) {
    return mapping->spec->scale == LENS_SCALE_LOG ? exp(linear) : linear;
}

static double linear_at(const LensMapping *mapping, double position) {
    double from = to_linear(mapping, mapping->visible.from);
    double to = to_linear(mapping, mapping->visible.to);
    return from + (to - from) * (position - mapping->start) / (mapping->end - mapping->start);
}

char *lens_zoom_value_dup(double value, double width) {
    if (!(width > 0) || !isfinite(width) || fabs(value) >= 1e15)
        return g_strdup_printf("%g", value);
    int decimals = (int)CLAMP(4 - floor(log10(width)), 0, 30);
    char *text = g_strdup_printf("%.*f", decimals, value);
    char *end = text + strlen(text);
    while (decimals > 0 && end[-1] == '0')
        *--end = '\0';
    if (end[-1] == '.')
        end[-1] = '\0';
    return text;
}

static double shorten(const LensMapping *mapping, double linear, double width) {
    double value = from_linear(mapping, linear);
    if (mapping->spec->scale == LENS_SCALE_LOG)
        width = value * MIN(width, 1);
    g_autofree char *text = lens_zoom_value_dup(value, width);
    return g_ascii_strtod(text, NULL);
}

/* Slides a range back inside the extent, keeping its width if it can. */
static LensSpan settle(const LensMapping *mapping, double from, double to) {
    LensSpan limits = {MIN(mapping->extent.from, mapping->visible.from),
                       MAX(mapping->extent.to, mapping->visible.to)};
    double low = to_linear(mapping, limits.from), high = to_linear(mapping, limits.to);
    double width = to - from;
    if (!(width > NARROWEST * MAX(fabs(low), fabs(high))))
        return mapping->visible;
    if (width >= high - low)
        return limits;
    if (from <= low)
        return (LensSpan){limits.from, shorten(mapping, low + width, width)};
    if (to >= high)
        return (LensSpan){shorten(mapping, high - width, width), limits.to};
    return (LensSpan){shorten(mapping, from, width), shorten(mapping, to, width)};
}

LensSpan lens_zoom_between(const LensMapping *mapping, double a, double b) {
    double first = MIN(mapping->start, mapping->end), last = MAX(mapping->start, mapping->end);
    double from = linear_at(mapping, CLAMP(a, first, last));
    double to = linear_at(mapping, CLAMP(b, first, last));
    return settle(mapping, MIN(from, to), MAX(from, to));
}

LensSpan lens_zoom_about(const LensMapping *mapping, double position, double factor) {
    return settle(mapping, linear_at(mapping, position + (mapping->start - position) * factor),
                  linear_at(mapping, position + (mapping->end - position) * factor));
}

LensSpan lens_zoom_pan(const LensMapping *mapping, double distance) {
    return settle(mapping, linear_at(mapping, mapping->start - distance),
                  linear_at(mapping, mapping->end - distance));
}

LensSpan lens_zoom_step(const LensMapping *mapping, LensStep step) {
    double length = mapping->end - mapping->start;
    if (step == LENS_STEP_IN || step == LENS_STEP_OUT)
        return lens_zoom_about(mapping, mapping->start + length / 2,
                               step == LENS_STEP_IN ? 1 / STEP_FACTOR : STEP_FACTOR);
    return lens_zoom_pan(mapping, (step == LENS_STEP_LEFT ? STEP_PAN : -STEP_PAN) * length);
}

double lens_zoom_wheel_factor(double turns) {
    return pow(WHEEL_FACTOR, CLAMP(turns, -10, 10));
}
