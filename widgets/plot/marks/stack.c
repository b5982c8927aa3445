#include "base/sorted.h"
#include "widgets/plot/marks/raster.h"
#include "widgets/plot/marks/support.h"
#include "widgets/plot/ticks.h"

/* Every BLOCK cells, running integrals are kept, so that an average costs little. */
enum {
    BLOCK = 16
};

typedef struct {
    const LensSeries *series;
    const double *values;
    double *integral;
} Part;

typedef struct {
    LensLayer layer;
    const double *edges;
    gsize n_cells;
    LensInRow in_row;
    const char *unit;
    guint n_parts;
    gboolean log_y;
    Part parts[];
} Stack;

/* Cells, or runs of them a pixel wide. */
typedef struct {
    double left, right;
    gsize first, end;
} Step;

static inline double cell_area(const Stack *self, const Part *part, gsize cell) {
    double area = part->values[cell] * (self->edges[cell + 1] - self->edges[cell]);
    return area > 0 && isfinite(area) ? area : 0;
}

static double integrate(const Stack *self, const Part *part, gsize end) {
    double sum = part->integral[end / BLOCK];
    for (gsize cell = end / BLOCK * BLOCK; cell < end; cell++)
        sum += cell_area(self, part, cell);
    return sum;
}

/* Gaps and negative values count as 0. */
static inline double average(const Stack *self, const Part *part, gsize first, gsize end) {
    double value = part->values[first];
    if (end > first + 1)
        value = (integrate(self, part, end) - integrate(self, part, first)) /
                (self->edges[end] - self->edges[first]);
    return value > 0 && isfinite(value) ? value : 0;
}

static GArray *steps_new(const Stack *self, const LensFrame *frame) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    LensScaler scaler = lens_scaler(&frame->x);
    double scale = frame->pixels_per_unit, left = frame->x.start;
    gsize cell = lens_sorted_count_below(self->edges + 1, self->n_cells, frame->x.visible.from);
    while (cell < self->n_cells && left < frame->x.end) {
        left = fmax(left, lens_scale(&scaler, self->edges[cell]));
        double least = (floor(left * scale + 0.5) + 0.5) / scale;
        gsize end = cell + 1;
        double right = lens_scale(&scaler, self->edges[end]);
        if (!(right >= least)) {
            end += lens_sorted_count_below(self->edges + end, self->n_cells - end,
                                           lens_mapping_to_value(&frame->x, least));
            right = lens_scale(&scaler, self->edges[end]);
        }
        Step step = {left, fmin(fmax(right, least), frame->x.end), cell, end};
        if (step.right > left)
            g_array_append_val(steps, step);
        left = fmax(left, step.right);
        cell = end;
    }
    return steps;
}

/* Each part is an outline from the base, painted from the top down, so no seams show. */
static void draw_outlines(const GArray *steps, const double *tops, double base, cairo_t *cr) {
    const Step *all = (const Step *)steps->data;
    cairo_move_to(cr, all[0].left, base);
    for (guint i = 0, start = 0; i < steps->len; i++) {
        if (i + 1 < steps->len && tops[i + 1] == tops[i])
            continue;
        cairo_line_to(cr, all[start].left, tops[i]);
        cairo_line_to(cr, all[i].right, tops[i]);
        start = i + 1;
    }
    cairo_line_to(cr, all[steps->len - 1].right, base);
    cairo_fill(cr);
}

static void stack_draw(const LensLayer *layer, const LensFrame *outer, cairo_t *cr) {
    const Stack *self = (const Stack *)layer;
    LensFrame frame;
    if (!lens_frame_enter_row(outer, self->in_row, &frame))
        return;
    g_autoptr(GArray) steps = steps_new(self, &frame);
    gsize n = steps->len;
    if (n == 0)
        return;
    const Step *all = (const Step *)steps->data;
    LensScaler scaler = lens_scaler(&frame.y);
    LensBounds area = lens_bounds_around(frame.area, 0);
    double base = fmax(fmin(lens_scale(&scaler, 0), area.y1), area.y0);

    /* Row p + 1 holds the top of part p at each step. */
    g_autofree double *tops = g_new(double, n *(self->n_parts + 1));
    g_autofree double *sums = g_new0(double, n);
    for (guint p = 0; p <= self->n_parts; p++) {
        gboolean adds = p > 0 && !lens_frame_is_hidden(&frame, self->parts[p - 1].series);
        for (gsize i = 0; i < n; i++) {
            sums[i] += adds ? average(self, &self->parts[p - 1], all[i].first, all[i].end) : 0;
            double top = lens_scale(&scaler, sums[i]);
            tops[p * n + i] = CLAMP(top, area.y0, area.y1);
        }
    }

    gboolean as_shapes = frame.is_vector && n <= 8 + 8 * frame.area.height;
    LensRaster raster = as_shapes ? (LensRaster){0} : lens_raster(&frame, area);
    for (guint p = self->n_parts; p-- > 0;) {
        if (lens_frame_is_hidden(&frame, self->parts[p].series))
            continue;
        LensRgb color = lens_frame_get_color(&frame, self->parts[p].series);
        const double *bottom = tops + p * n, *top = bottom + n;
        if (as_shapes) {
            lens_cairo_set_rgb(cr, color);
            draw_outlines(steps, top, base, cr);
        }
        for (gsize i = 0; !as_shapes && i < n; i++)
            lens_raster_fill(&raster, (LensBounds){all[i].left, all[i].right, top[i], bottom[i]},
                             color);
    }
    if (!as_shapes)
        lens_raster_finish(&raster, cr);
}

static gboolean stack_hit(const LensLayer *layer, const LensFrame *outer, double x, double y,
                          LensHit *hit) {
    const Stack *self = (const Stack *)layer;
    LensFrame frame;
    if (!lens_frame_enter_row(outer, self->in_row, &frame) || !lens_rect_contains(frame.area, x, y))
        return FALSE;
    gsize end =
        lens_sorted_count_below(self->edges, self->n_cells + 1, lens_mapping_to_value(&frame.x, x));
    if (end == 0 || end > self->n_cells)
        return FALSE;
    LensSpan span = {self->edges[end - 1], self->edges[end]};
    g_autoptr(GString) text = g_string_new(NULL);
    LensAxisSpec in_row = {.unit = self->unit};
    LensMapping values = frame.y;
    if (lens_is_in_row(self->in_row)) {
        lens_describe_value(text, outer, &outer->y, (LensSpan){self->in_row.row, self->in_row.row});
        values.spec = &in_row;
    }
    lens_describe_value(text, &frame, &frame.x, span);
    gsize heading = text->len;
    for (guint p = self->n_parts; p-- > 0;) {
        const Part *part = &self->parts[p];
        if (!isfinite(part->values[end - 1]) || lens_frame_is_hidden(&frame, part->series))
            continue;
        g_autofree char *value = lens_mapping_describe(&values, part->values[end - 1]);
        g_string_append_printf(text, "\n%s: %s", lens_frame_get_label(&frame, part->series), value);
    }
    if (text->len == heading)
        return FALSE;
    double left = fmax(lens_mapping_to_position(&frame.x, span.from), frame.x.start);
    double right = fmin(lens_mapping_to_position(&frame.x, span.to), frame.x.end);
    *hit = (LensHit){LENS_REACH,
                     g_strdup(text->str),
                     NULL,
                     {left, frame.area.y, right - left, frame.area.height}};
    return TRUE;
}

static void stack_free(LensLayer *layer) {
    Stack *self = (Stack *)layer;
    for (guint p = 0; p < self->n_parts; p++)
        g_free(self->parts[p].integral);
    g_free(self);
}

/* `view` may be NULL. */
static LensSpan stack_fit_y(const LensLayer *layer, const LensView *view) {
    const Stack *self = (const Stack *)layer;
    g_autofree double *sums = g_new0(double, self->n_cells);
    for (guint p = 0; p < self->n_parts; p++) {
        if (view && lens_view_hides(view, self->parts[p].series))
            continue;
        for (gsize cell = 0; cell < self->n_cells; cell++)
            sums[cell] += average(self, &self->parts[p], cell, cell + 1);
    }
    LensSpan span = {self->log_y ? NAN : 0, NAN};
    for (gsize cell = 0; cell < self->n_cells; cell++)
        if (lens_value_shows(sums[cell], self->log_y))
            span = (LensSpan){fmin(span.from, sums[cell]), fmax(span.to, sums[cell])};
    return span;
}

void lens_panel_add_stack(LensPanel *panel, const LensStack *stack) {
    static const LensLayerClass class = {stack_draw, stack_hit, stack_free, .refit_y = stack_fit_y};
    if (stack->n_cells == 0)
        return;
    Stack *self = g_malloc(sizeof *self + stack->n_parts * sizeof(Part));
    *self = (Stack){{&class, NULL, {stack->edges[0], stack->edges[stack->n_cells]}, LENS_NO_CLAIM},
                    stack->edges,
                    stack->n_cells,
                    stack->in_row,
                    lens_figure_keep_text(panel->figure, stack->unit),
                    stack->n_parts,
                    lens_axis_is_log(panel->y)};
    self->layer.rows = lens_in_row_get_rows(stack->in_row);
    for (guint p = 0; p < stack->n_parts; p++) {
        Part *part = &self->parts[p];
        *part =
            (Part){stack->series[p], stack->values[p], g_new0(double, stack->n_cells / BLOCK + 1)};
        for (gsize end = BLOCK; end <= stack->n_cells; end += BLOCK)
            part->integral[end / BLOCK] =
                integrate(self, part, end - 1) + cell_area(self, part, end - 1);
    }
    if (!lens_is_in_row(stack->in_row))
        self->layer.y = stack_fit_y(&self->layer, NULL);
    lens_panel_add_layer(panel, &self->layer);
}
