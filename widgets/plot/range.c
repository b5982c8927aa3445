/* The range that an axis shows: fitted to its layers, then narrowed by the view. */
#include "widgets/plot/figure-private.h"
#include "widgets/plot/scaler.h"

/* Differences of values within these bounds neither overflow nor vanish. */
#define LARGEST 1e300
#define SMALLEST 1e-280
#define FINEST_SHARE 1e-14
#define Y_MARGIN 0.05

static gboolean is_zeroed(LensSpan span) {
    return span.from == 0 && span.to == 0;
}

static gboolean can_show(const LensAxis *axis, double value) {
    return lens_value_shows(value, lens_axis_is_log(axis));
}

static LensSpan mend(const LensAxis *axis, LensSpan span) {
    double least = lens_axis_is_log(axis) ? SMALLEST : -LARGEST;
    double from = CLAMP(MIN(span.from, span.to), least, LARGEST);
    double to = CLAMP(MAX(span.from, span.to), least, LARGEST);
    if (to - from < SMALLEST) {
        if (lens_axis_is_log(axis))
            return (LensSpan){from / 2, to * 2};
        if (fabs(from) < SMALLEST)
            return (LensSpan){0, 1};
        return (LensSpan){from - fabs(from) / 10, to + fabs(to) / 10};
    }
    return (LensSpan){from, MAX(to, from + fabs(from) * FINEST_SHARE)};
}

static LensSpan pad(const LensAxis *axis, LensSpan span, double share, gboolean stops_at_zero) {
    if (lens_axis_is_log(axis)) {
        double factor = exp((log(span.to) - log(span.from)) * share);
        return (LensSpan){span.from / factor, MIN(span.to * factor, LARGEST)};
    }
    double margin = (span.to - span.from) * share;
    return (LensSpan){stops_at_zero && span.from >= 0 ? MAX(span.from - margin, 0)
                                                      : span.from - margin,
                      span.to + margin};
}

static LensSpan fit(const LensAxis *axis, const LensView *view) {
    LensSpan span = {INFINITY, -INFINITY};
    double margin = 0;
    gboolean stops_at_zero = axis->spec.from_zero;
    const GPtrArray *panels = axis->figure->panels;
    for (guint p = 0; p < panels->len; p++) {
        const LensPanel *panel = g_ptr_array_index(panels, p);
        gboolean is_y = panel->y == axis;
        for (guint i = 0; (is_y || panel->x == axis) && i < panel->layers->len; i++) {
            const LensLayer *layer = g_ptr_array_index(panel->layers, i);
            if (is_y && lens_view_hides(view, layer->series))
                continue;
            LensSpan claim = is_y ? layer->y : layer->x;
            if (is_y && layer->class->refit_y && g_hash_table_size(view->hidden) > 0)
                claim = layer->class->refit_y(layer, view);
            const double ends[] = {claim.from, claim.to};
            for (guint e = 0; e < 2; e++)
                if (can_show(axis, ends[e]))
                    span = (LensSpan){MIN(span.from, ends[e]), MAX(span.to, ends[e])};
            stops_at_zero |= is_y;
            margin = MAX(margin, is_y ? Y_MARGIN : layer->x_margin);
        }
    }
    if (span.from > span.to)
        return lens_axis_is_log(axis) ? (LensSpan){1, 10} : (LensSpan){0, 1};
    if (axis->spec.from_zero && !lens_axis_is_log(axis))
        span = (LensSpan){MIN(span.from, 0), MAX(span.to, 0)};
    return pad(axis, mend(axis, span), margin, stops_at_zero);
}

/* `wish`, with the ends that it leaves open taken from `base`. */
static LensSpan narrow(const LensAxis *axis, LensSpan base, LensSpan wish) {
    gboolean has_from = can_show(axis, wish.from), has_to = can_show(axis, wish.to);
    LensSpan span = {has_from ? wish.from : base.from, has_to ? wish.to : base.to};
    if (has_from != has_to && span.from >= span.to) {
        double end = has_from ? span.from : span.to, length = base.to - base.from;
        if (lens_axis_is_log(axis))
            span = has_from ? (LensSpan){end, end * 10} : (LensSpan){end / 10, end};
        else
            span = has_from ? (LensSpan){end, end + length} : (LensSpan){end - length, end};
    }
    return mend(axis, span);
}

LensMapping lens_axis_resolve(const LensAxis *axis, const LensView *view) {
    const LensAxisSpec *spec = &axis->spec;
    LensMapping mapping = {.axis = axis, .spec = spec, .end = 1};
    if (lens_axis_is_rows(axis))
        mapping.extent = (LensSpan){0, MAX(axis->rows->len, 1)};
    else if (is_zeroed(spec->extent))
        mapping.extent = fit(axis, view);
    else if (can_show(axis, spec->extent.from) && can_show(axis, spec->extent.to))
        mapping.extent = mend(axis, spec->extent);
    else
        mapping.extent = narrow(axis, fit(axis, view), spec->extent);

    const LensSpan *wish =
        spec->range_name ? g_hash_table_lookup(view->ranges, spec->range_name) : NULL;
    if (!wish && !is_zeroed(spec->initial))
        wish = &spec->initial;
    mapping.visible = wish ? narrow(axis, mapping.extent, *wish) : mapping.extent;
    return mapping;
}
