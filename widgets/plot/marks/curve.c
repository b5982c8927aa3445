#include "widgets/plot/marks/curve.h"

#include "base/sorted.h"

typedef struct {
    LensWalk walk;
    const LensPoints *points;
    LensScaler x, y;
    double pixels_per_unit;
    LensBounds guard;
    GArray *curve;
    gsize next_item;

    /* The column being gathered. */
    gboolean open;
    double column, top, bottom;
    LensVertex first, last;

    LensVertex previous; /* before clipping; y is NaN at the start of a piece */
} Tracer;

static void append(Tracer *tracer, double x, double y) {
    const LensBounds *guard = &tracer->guard;
    LensVertex vertex = {CLAMP(x, guard->x0, guard->x1), CLAMP(y, guard->y0, guard->y1)};
    g_array_append_val(tracer->curve, vertex);
}

static int compare_reals(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* What leaves the guard runs along its edge, which suits both a stroke and a fill. */
static void line_to(Tracer *tracer, LensVertex to) {
    LensVertex from = tracer->previous;
    if (from.x == to.x && from.y == to.y)
        return;
    const LensBounds *guard = &tracer->guard;
    double dx = to.x - from.x, dy = to.y - from.y, crossings[4];
    const double shares[] = {(guard->x0 - from.x) / dx, (guard->x1 - from.x) / dx,
                             (guard->y0 - from.y) / dy, (guard->y1 - from.y) / dy};
    guint n = 0;
    for (guint i = 0; i < 4 && !isnan(from.y); i++)
        if (shares[i] > 0 && shares[i] < 1)
            crossings[n++] = shares[i];
    if (n > 1)
        qsort(crossings, n, sizeof *crossings, compare_reals);
    for (guint i = 0; i < n; i++)
        append(tracer, from.x + dx * crossings[i], from.y + dy * crossings[i]);
    append(tracer, to.x, to.y);
    tracer->previous = to;
}

static void close_column(Tracer *tracer) {
    if (!tracer->open)
        return;
    LensVertex first = tracer->first, last = tracer->last;
    /* A group may reach into the next column. A tall one must fill its own. */
    if ((tracer->bottom - tracer->top) * tracer->pixels_per_unit > 4)
        last.x = fmax(fmin(last.x, (tracer->column + 0.99) / tracer->pixels_per_unit), first.x);
    double x = fmin(fmax((tracer->column + 0.5) / tracer->pixels_per_unit, first.x), last.x);
    if (tracer->points->steps && !isnan(tracer->previous.y))
        line_to(tracer, (LensVertex){first.x, tracer->previous.y});
    line_to(tracer, first);
    if (tracer->top < MIN(first.y, last.y))
        line_to(tracer, (LensVertex){x, tracer->top});
    if (tracer->bottom > MAX(first.y, last.y))
        line_to(tracer, (LensVertex){x, tracer->bottom});
    line_to(tracer, last);
    tracer->open = FALSE;
}

/* A step holds until the point that starts the gap. */
static void end_piece(Tracer *tracer) {
    close_column(tracer);
    if (isnan(tracer->previous.y))
        return;
    const LensPoints *points = tracer->points;
    if (points->steps && tracer->next_item < points->n && isfinite(points->x[tracer->next_item]))
        line_to(tracer, (LensVertex){lens_scale(&tracer->x, points->x[tracer->next_item]),
                                     tracer->previous.y});
    tracer->previous.y = NAN;
    g_array_append_val(tracer->curve, tracer->previous);
}

static void trace(LensWalk *walk, const LensBounds *at, gsize first, gsize last) {
    Tracer *tracer = (Tracer *)walk;
    const double *y = tracer->points->y;
    gboolean starts = lens_value_shows(y[first], tracer->y.is_log);
    gboolean ends = lens_value_shows(y[last], tracer->y.is_log);
    double column = floor(at->x0 * tracer->pixels_per_unit);
    /* A gap narrower than a pixel cannot be seen. */
    gboolean same_column = tracer->open && column == tracer->column;
    if (!same_column && (first != tracer->next_item || !starts))
        end_piece(tracer);
    if (!same_column) {
        close_column(tracer);
        tracer->open = TRUE;
        tracer->column = column;
        tracer->first = (LensVertex){
            at->x0, starts && first != last ? lens_scale(&tracer->y, y[first]) : at->y0};
        tracer->top = at->y0;
        tracer->bottom = at->y1;
    }
    tracer->top = MIN(tracer->top, at->y0);
    tracer->bottom = MAX(tracer->bottom, at->y1);
    tracer->last =
        (LensVertex){at->x1, ends && first != last ? lens_scale(&tracer->y, y[last]) : at->y1};
    tracer->next_item = ends ? last + 1 : last;
}

static void trace_point(Tracer *tracer, gsize item) {
    const LensPoints *points = tracer->points;
    if (item >= points->n || !lens_value_shows(points->x[item], tracer->x.is_log) ||
        !lens_value_shows(points->y[item], tracer->y.is_log))
        return;
    double x = lens_scale(&tracer->x, points->x[item]), y = lens_scale(&tracer->y, points->y[item]);
    if (x < tracer->walk.window.x0 || x > tracer->walk.window.x1)
        trace(&tracer->walk, &(LensBounds){x, x, y, y}, item, item);
}

GArray *lens_curve_new(const LensPoints *points, const LensTree *tree, const LensFrame *frame) {
    LensBounds guard = lens_bounds_around(frame->area, frame->font_size);
    Tracer tracer = {
        {trace, {guard.x0, guard.x1, -INFINITY, INFINITY}, 1 / frame->pixels_per_unit, INFINITY},
        points,
        lens_scaler(&frame->x),
        lens_scaler(&frame->y),
        frame->pixels_per_unit,
        guard,
        g_array_new(FALSE, FALSE, sizeof(LensVertex)),
        .previous = {0, NAN},
    };
    /* The neighbours on either side lead the line to the edges. */
    trace_point(&tracer, lens_sorted_count_below(points->x, points->n,
                                                 lens_mapping_to_value(&frame->x, guard.x0)) -
                             1);
    lens_tree_walk(tree, frame, &tracer.walk);
    trace_point(&tracer, tracer.next_item);
    end_piece(&tracer);
    return tracer.curve;
}

GArray *lens_curve_new_mean(const LensPoints *points, const LensTree *tree,
                            const LensFrame *frame) {
    int n_strips = (int)(frame->area.width / (lens_pen_line_width(frame) * 1.5)) + 1;
    double strip = frame->area.width / n_strips;
    /* On each side outside the frame there is one more strip, then the nearest point. */
    g_autofree double *x = g_new(double, 2 * ((gsize)n_strips + 4));
    double *y = x + n_strips + 4;
    LensPoints means = {x, y, .steps = points->steps};
    gsize first = 0, end;
    for (int i = -1; i <= n_strips + 2; i++, first = end) {
        /* A point on the frame's edge belongs inside, or it would be a mean by itself. */
        double edge = frame->area.x + strip * (i + (i > 0 ? 0.01 : -0.01));
        end = first + lens_sorted_count_below(points->x + first, points->n - first,
                                              lens_mapping_to_value(&frame->x, edge));
        if (i == -1 && end > 0)
            first = end - 1;
        if (i == n_strips + 2)
            end = MIN(first + 1, points->n);
        if (end == first)
            continue;
        x[means.n] = points->x[first] / 2 + points->x[end - 1] / 2;
        y[means.n++] = lens_tree_get_mean_y(tree, first, end);
    }
    LensItems items = {x,
                       x,
                       y,
                       y,
                       means.n,
                       frame->x.spec->scale == LENS_SCALE_LOG,
                       frame->y.spec->scale == LENS_SCALE_LOG};
    LensTree *index = lens_tree_new(&items, FALSE);
    GArray *curve = lens_curve_new(&means, index, frame);
    lens_tree_free(index);
    return curve;
}

double lens_curve_get_swing(const GArray *curve, const LensFrame *frame) {
    const LensVertex *vertices = (const LensVertex *)curve->data;
    double travel = 0;
    for (guint i = 1; i < curve->len; i++)
        if (!isnan(vertices[i].y - vertices[i - 1].y))
            travel += fabs(vertices[i].y - vertices[i - 1].y);
    return travel / frame->area.width;
}

gboolean lens_curve_is_noisy(const GArray *curve, const LensFrame *frame) {
    return curve->len > frame->area.width / 2 && lens_curve_get_swing(curve, frame) > 4;
}

static double squared_distance(LensVertex point, LensVertex a, LensVertex b) {
    double dx = b.x - a.x, dy = b.y - a.y, length = dx * dx + dy * dy;
    double share = length > 0 ? ((point.x - a.x) * dx + (point.y - a.y) * dy) / length : 0;
    share = CLAMP(share, 0, 1);
    dx = a.x + dx * share - point.x;
    dy = a.y + dy * share - point.y;
    return dx * dx + dy * dy;
}

/* Douglas and Peucker's simplification, from the current point at `from`. */
static void add_simplified(cairo_t *cr, const LensVertex *from, const LensVertex *to,
                           double tolerance) {
    const LensVertex *farthest = NULL;
    double most = tolerance * tolerance;
    for (const LensVertex *between = from + 1; between < to; between++) {
        double distance = squared_distance(*between, *from, *to);
        if (distance > most) {
            most = distance;
            farthest = between;
        }
    }
    if (farthest) {
        add_simplified(cr, from, farthest, tolerance);
        add_simplified(cr, farthest, to, tolerance);
    } else {
        cairo_line_to(cr, to->x, to->y);
    }
}

void lens_curve_add_path(const GArray *curve, const LensFrame *frame, cairo_t *cr, double base) {
    /* Short stretches keep the simplification linear. */
    enum {
        STRETCH = 64
    };
    const LensVertex *vertices = (const LensVertex *)curve->data;
    double tolerance = (curve->len > frame->area.width ? 0.4 : 0.05) / frame->pixels_per_unit;
    for (guint first = 0, last; first < curve->len; first = last + 2) {
        for (last = first; !isnan(vertices[last + 1].y);)
            last++;
        cairo_move_to(cr, vertices[first].x, isnan(base) ? vertices[first].y : base);
        cairo_line_to(cr, vertices[first].x, vertices[first].y);
        for (guint i = first; i < last; i += STRETCH)
            add_simplified(cr, vertices + i, vertices + MIN(i + STRETCH, last), tolerance);
        if (!isnan(base))
            cairo_line_to(cr, vertices[last].x, base);
    }
}

static void add_segment(LensColumns *columns, double scale, LensVertex a, LensVertex b) {
    double from = a.x * scale - columns->first_px, to = b.x * scale - columns->first_px;
    if (to < 0 || from >= columns->n)
        return;
    gsize last = (gsize)MIN(to, columns->n - 1.0);
    double slope = to > from ? (b.y - a.y) / (to - from) : 0;
    for (gsize column = (gsize)MAX(from, 0); column <= last; column++) {
        double enter = column > from ? a.y + slope * (column - from) : a.y;
        double leave = column + 1 < to ? a.y + slope * (column + 1 - from) : b.y;
        LensSpan *span = &columns->spans[column];
        span->from = MIN(span->from, MIN(enter, leave));
        span->to = MAX(span->to, MAX(enter, leave));
    }
}

LensColumns *lens_columns_new(const GArray *curve, const LensFrame *frame) {
    double scale = frame->pixels_per_unit;
    gsize n = (gsize)ceil(frame->area.width * scale) + 1;
    LensColumns *columns = g_malloc(sizeof *columns + n * sizeof(LensSpan));
    columns->first_px = floor(frame->area.x * scale);
    columns->n = n;
    for (gsize i = 0; i < n; i++)
        columns->spans[i] = (LensSpan){INFINITY, -INFINITY};
    const LensVertex *vertices = (const LensVertex *)curve->data;
    for (guint i = 0; i + 1 < curve->len; i++)
        if (!isnan(vertices[i].y))
            add_segment(columns, scale, vertices[i],
                        vertices[isnan(vertices[i + 1].y) ? i : i + 1]);
    return columns;
}

/* In whole pixels. */
static LensSpan thicken(const LensColumns *columns, gsize index, double scale, double thickness) {
    gsize width = (gsize)fmax(round(thickness * scale * 0.7), 1);
    LensSpan span = {INFINITY, -INFINITY};
    for (gsize i = index - MIN(index, width / 2); i < MIN(index + (width + 1) / 2, columns->n); i++)
        span =
            (LensSpan){MIN(span.from, columns->spans[i].from), MAX(span.to, columns->spans[i].to)};
    double top = round((span.from - thickness / 2) * scale);
    return span.from > span.to
               ? (LensSpan){0, 0}
               : (LensSpan){top, fmax(round((span.to + thickness / 2) * scale), top + 1)};
}

void lens_columns_fill(const LensColumns *columns, const LensFrame *frame, cairo_t *cr,
                       double thickness) {
    double scale = frame->pixels_per_unit;
    LensSpan run = {0, 0};
    for (gsize i = 0, start = 0; i <= columns->n; i++) {
        LensSpan span = i < columns->n ? thicken(columns, i, scale, thickness) : (LensSpan){0, 0};
        if (span.from == run.from && span.to == run.to)
            continue;
        if (run.to > run.from) {
            double left = (columns->first_px + start) / scale,
                   right = (columns->first_px + i) / scale;
            cairo_rectangle(cr, left, run.from / scale, right - left, (run.to - run.from) / scale);
        }
        run = span;
        start = i;
    }
    cairo_fill(cr);
}
