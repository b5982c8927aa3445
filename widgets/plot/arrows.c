#include "widgets/plot/arrows.h"

#define BLOCK_ARROWS 256
#define MAX_EXAMINED 4096
#define MAX_DRAWN 300
#define MAX_INK_WIDTHS 14   /* the summed length of what is drawn, in panel widths */
#define SAMPLE_INK_WIDTHS 4 /* the same for a sample, which must not hide what is under it */
#define HIT_UNITS 1.4

typedef struct {
    LensLayer layer;
    LensArrows *source;
    LensSpan *blocks; /* the x range of each BLOCK_ARROWS arrows */
    guint n_blocks;
} Layer;

/* An arrow in view, cut to the panel. */
typedef struct {
    guint index;
    guint level; /* it is part of the sample of one in 2^level */
    double x0, y0, x1, y1;
    gboolean has_head;
} Line;

static guint32 scramble(guint32 value) {
    value = (value ^ value >> 16) * 0x45d9f3bU;
    value = (value ^ value >> 16) * 0x45d9f3bU;
    return value ^ value >> 16;
}

/* The one arrow that stands for group number `group` of 2^level. It also stands for the half of the
 * group that it is in, so zooming in adds arrows and takes none away; and the choice of the half
 * looks random, so a periodic exchange is not sampled at one phase. */
static guint choose(guint group, guint level) {
    for (; level > 0; level--)
        group = 2 * group + (scramble(group * 32 + level) & 1);
    return group;
}

static guint find_level(guint index, guint level) {
    for (guint group = index >> level; level < 31; level++, group /= 2) {
        if ((scramble(group / 2 * 32 + level + 1) & 1) != (group & 1))
            break;
    }
    return level;
}

/* Narrows [*enter, *leave] to where from + t × delta lies between `low` and `high`. */
static void clip_axis(double from, double delta, double low, double high, double *enter,
                      double *leave) {
    if (delta == 0) {
        if (from < low || from > high)
            *leave = -1;
        return;
    }
    double a = (low - from) / delta, b = (high - from) / delta;
    *enter = MAX(*enter, MIN(a, b));
    *leave = MIN(*leave, MAX(a, b));
}

static gboolean locate(const LensArrow *arrow, const LensFrame *frame, Line *line) {
    LensSpan rows = frame->y.visible;
    /* One that only passes through joins nothing that can be seen. */
    if ((arrow->from_row + 1.0 < rows.from || arrow->from_row > rows.to) &&
        (arrow->to_row + 1.0 < rows.from || arrow->to_row > rows.to))
        return FALSE;
    /* Along one row, it keeps clear of the names. */
    double inset = arrow->from_row == arrow->to_row ? 0.75 : 0.5;
    double x = lens_mapping_to_position(&frame->x, arrow->from_x);
    double y = lens_mapping_to_position(&frame->y, arrow->from_row + inset);
    double dx = lens_mapping_to_position(&frame->x, arrow->to_x) - x;
    double dy = lens_mapping_to_position(&frame->y, arrow->to_row + inset) - y;
    double enter = 0, leave = 1;
    clip_axis(x, dx, frame->area.x - 1, frame->area.x + frame->area.width + 1, &enter, &leave);
    clip_axis(y, dy, frame->area.y - 1, frame->area.y + frame->area.height + 1, &enter, &leave);
    *line = (Line){.x0 = x + enter * dx, .y0 = y + enter * dy, .has_head = leave == 1};
    line->x1 = x + leave * dx;
    line->y1 = y + leave * dy;
    return enter <= leave && fabs(dx) + fabs(dy) >= 2;
}

static gboolean touches(LensSpan a, LensSpan b) {
    return a.from <= b.to && b.from <= a.to;
}

/* The arrows in view, or one in 2^*level of them if they are too many to examine. */
static GArray *collect(const Layer *layer, const LensFrame *frame, guint *level) {
    const LensArrows *source = layer->source;
    gboolean hidden[LENS_MAX_ARROW_SERIES];
    for (guint i = 0; i < LENS_MAX_ARROW_SERIES; i++)
        hidden[i] = !source->series[i] || lens_frame_is_hidden(frame, source->series[i]);
    gsize n = 0;
    for (guint i = 0; i < layer->n_blocks; i++)
        n += touches(layer->blocks[i], frame->x.visible) ? BLOCK_ARROWS : 0;
    for (*level = 0; n >> *level > MAX_EXAMINED && BLOCK_ARROWS >> *level > 1;)
        ++*level;

    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    guint groups = BLOCK_ARROWS >> *level;
    for (guint block = 0; block < layer->n_blocks; block++) {
        for (guint i = 0; i < groups && touches(layer->blocks[block], frame->x.visible); i++) {
            guint index = choose(block * groups + i, *level);
            if (index >= source->arrows->len)
                break;
            const LensArrow *arrow = &g_array_index(source->arrows, LensArrow, index);
            Line line;
            if (hidden[arrow->series] || !locate(arrow, frame, &line))
                continue;
            line.index = index;
            line.level = find_level(index, *level);
            g_array_append_val(lines, line);
        }
    }
    return lines;
}

/* The lines to draw: one in 2^*level of those in view. */
static GArray *sample(const Layer *layer, const LensFrame *frame, guint *level) {
    GArray *lines = collect(layer, frame, level);
    for (;; ++*level) {
        guint kept = 0;
        double ink = 0;
        for (guint i = 0; i < lines->len; i++) {
            Line line = g_array_index(lines, Line, i);
            if (line.level < *level)
                continue;
            ink += MAX(fabs(line.x1 - line.x0), fabs(line.y1 - line.y0));
            g_array_index(lines, Line, kept++) = line;
        }
        g_array_set_size(lines, kept);
        double widths = *level == 0 || layer->source->bold ? MAX_INK_WIDTHS : SAMPLE_INK_WIDTHS;
        if (kept <= MAX_DRAWN && ink <= widths * fmax(frame->area.width, frame->area.height))
            return lines;
    }
}

static void draw_line(cairo_t *cr, const Line *line, double head) {
    double length = hypot(line->x1 - line->x0, line->y1 - line->y0);
    if (length < 1)
        return;
    head = line->has_head ? fmin(head, length) : 0;
    double dx = (line->x1 - line->x0) / length * head, dy = (line->y1 - line->y0) / length * head;
    cairo_move_to(cr, line->x0, line->y0);
    cairo_line_to(cr, line->x1 - 0.8 * dx, line->y1 - 0.8 * dy);
    cairo_stroke(cr);
    if (head == 0)
        return;
    cairo_move_to(cr, line->x1, line->y1);
    cairo_line_to(cr, line->x1 - dx - 0.35 * dy, line->y1 - dy + 0.35 * dx);
    cairo_line_to(cr, line->x1 - dx + 0.35 * dy, line->y1 - dy - 0.35 * dx);
    cairo_fill(cr);
}

static char *caveat_dup(const LensLayer *base, const LensFrame *frame) {
    guint level;
    g_autoptr(GArray) lines = sample((const Layer *)base, frame, &level);
    if (level == 0 || lines->len == 0)
        return NULL;
    return g_strdup_printf(_("1 arrow in %.0f is shown"), ldexp(1, (int)level));
}

static void draw(const LensLayer *base, const LensFrame *frame, cairo_t *cr) {
    const Layer *layer = (const Layer *)base;
    const LensArrows *source = layer->source;
    guint level;
    g_autoptr(GArray) lines = sample(layer, frame, &level);
    cairo_set_line_width(cr, frame->font_size * (source->bold ? 0.1 : 0.06));
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        guint series = g_array_index(source->arrows, LensArrow, line->index).series;
        lens_cairo_set_rgb(cr, lens_frame_get_color(frame, source->series[series]));
        draw_line(cr, line, frame->font_size * (source->bold ? 0.55 : 0.45));
    }
}

static gboolean hit(const LensLayer *base, const LensFrame *frame, double x, double y,
                    LensHit *result) {
    const Layer *layer = (const Layer *)base;
    if (!layer->source->describe)
        return FALSE;
    guint level, nearest = LENS_NONE;
    g_autoptr(GArray) lines = sample(layer, frame, &level);
    double least = HIT_UNITS;
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        double dx = line->x1 - line->x0, dy = line->y1 - line->y0;
        double t = ((x - line->x0) * dx + (y - line->y0) * dy) / fmax(dx * dx + dy * dy, 1e-9);
        t = CLAMP(t, 0, 1);
        double distance = hypot(line->x0 + t * dx - x, line->y0 + t * dy - y);
        if (distance < least) {
            least = distance;
            nearest = line->index;
        }
    }
    if (nearest == LENS_NONE)
        return FALSE;
    result->distance = least;
    result->text = layer->source->describe(
        layer->source, g_array_index(layer->source->arrows, LensArrow, nearest).id);
    return TRUE;
}

static void free_layer(LensLayer *base) {
    Layer *layer = (Layer *)base;
    g_array_unref(layer->source->arrows);
    g_free(layer->source);
    g_free(layer->blocks);
    g_free(layer);
}

void lens_panel_add_arrows(LensPanel *panel, LensArrows *arrows) {
    static const LensLayerClass class = {draw, hit, free_layer, .caveat_dup = caveat_dup};
    guint n = arrows->arrows->len, n_blocks = (n + BLOCK_ARROWS - 1) / BLOCK_ARROWS;
    Layer *layer = g_new(Layer, 1);
    *layer = (Layer){
        {&class, NULL, {NAN, NAN}, {NAN, NAN}}, arrows, g_new(LensSpan, n_blocks), n_blocks};
    for (guint i = 0; i < n; i++) {
        const LensArrow *arrow = &g_array_index(arrows->arrows, LensArrow, i);
        LensSpan *block = &layer->blocks[i / BLOCK_ARROWS];
        if (i % BLOCK_ARROWS == 0)
            *block = (LensSpan){INFINITY, -INFINITY};
        block->from = MIN(block->from, MIN(arrow->from_x, arrow->to_x));
        block->to = MAX(block->to, MAX(arrow->from_x, arrow->to_x));
    }
    lens_panel_add_layer(panel, &layer->layer);
}
