#include "widgets/plot/lanes-painter.h"

#define DIM_AMOUNT 0.84
#define ROW_GAP 0.1     /* of a row's height, above and below its bar */
#define MAX_BAR_FONTS 7 /* a bar's height, in font sizes */
#define RARE_COLUMNS 12 /* a state is rare if it is in fewer than one in this many columns */
#define MIN_SEAM_UNITS 6
#define NEEDLE_UNITS 1.5
#define MAX_PIXEL 1e8

static guint find_row(const LensLanes *lanes, double row) {
    guint low = 0, high = lanes->n_tracks;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (lanes->tracks[middle].row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lens_lane_scene_init(LensLaneScene *scene, const LensLanes *lanes, const LensFrame *frame) {
    double scale = frame->pixels_per_unit;
    const LensRect *area = &frame->area;
    *scene = (LensLaneScene){.lanes = lanes, .frame = frame};
    scene->left = (int)lround(area->x * scale);
    scene->top = (int)lround(area->y * scale);
    scene->width = MAX((int)lround((area->x + area->width) * scale) - scene->left, 1);
    scene->height = MAX((int)lround((area->y + area->height) * scale) - scene->top, 1);
    scene->grid = lens_grid_make(frame->x.visible.from * lanes->ticks_per_unit,
                                 frame->x.visible.to * lanes->ticks_per_unit, scene->width);
    scene->first_track = find_row(lanes, floor(frame->y.visible.from));
    scene->last_track = find_row(lanes, frame->y.visible.to);
    scene->inks = g_new(LensLaneInk, lanes->n_styles);
    for (guint i = 0; i < lanes->n_styles; i++) {
        LensRgb rgb = lens_frame_get_color(frame, lanes->styles[i].series);
        scene->inks[i] = (LensLaneInk){rgb, lens_rgb_mix(rgb, frame->theme->paper, DIM_AMOUNT),
                                       lens_frame_is_hidden(frame, lanes->styles[i].series)};
    }
}

void lens_lane_scene_clear(LensLaneScene *scene) {
    g_free(scene->inks);
}

int lens_lane_scene_locate_row(const LensLaneScene *scene, guint row) {
    double y = lens_mapping_to_position(&scene->frame->y, row) * scene->frame->pixels_per_unit;
    return (int)lround(CLAMP(y, -MAX_PIXEL, MAX_PIXEL)) - scene->top;
}

LensBand lens_lane_scene_locate_track(const LensLaneScene *scene, const LensTrack *track) {
    const LensFrame *frame = scene->frame;
    int top = lens_lane_scene_locate_row(scene, track->row);
    int room = lens_lane_scene_locate_row(scene, track->row + 1) - top;
    /* From the exact height of a row, so that all bars get the same. */
    double exact = scene->height / (frame->y.visible.to - frame->y.visible.from);
    double bar = fmin(exact - floor(2 * ROW_GAP * exact),
                      MAX_BAR_FONTS * frame->font_size * frame->pixels_per_unit);
    int height = exact < 0.5 / ROW_GAP ? room : MIN((int)bar, room);
    top += (room - height) / 2;
    return (LensBand){top + (int)lroundf(track->top * height),
                      top + (int)lroundf(track->bottom * height)};
}

gboolean lens_lane_is_dimmed(const LensLanes *lanes, const LensTrack *track, guint style) {
    return track->dimmed || (lanes->styles[style].dimmed && !track->undimmed);
}

/* A style within the track that is being painted. */
typedef struct {
    guint n_columns; /* that hold it */
    LensRgb rgb;
    gboolean wins; /* a pixel that it has to share */
    int least;     /* pixels of height wherever it is present; -1 if it is hidden */
} Pen;

typedef struct {
    const LensLaneScene *scene;
    guint32 *pixels;
    cairo_t *cr;
    LensLaneColumns *columns;
    Pen *pens;
    int *heights; /* of the parts of one stretch */
    LensBand band;
} Painter;

static inline void fill(const Painter *painter, int x, int width, int top, int bottom,
                        LensRgb rgb) {
    const LensLaneScene *scene = painter->scene;
    top = MAX(top, 0);
    bottom = MIN(bottom, scene->height);
    if (top >= bottom)
        return;
    if (G_UNLIKELY(!painter->pixels)) {
        lens_cairo_set_rgb(painter->cr, rgb);
        cairo_rectangle(painter->cr, x, top, width, bottom - top);
        cairo_fill(painter->cr);
        return;
    }
    gsize stride = scene->width;
    guint32 *line = painter->pixels + top * stride + x;
    if (width == 1) {
        for (int y = top; y < bottom; y++, line += stride)
            *line = rgb;
        return;
    }
    for (int i = 0; i < width; i++)
        line[i] = rgb;
    for (int y = 1; y < bottom - top; y++)
        memcpy(line + y * stride, line, width * sizeof *line);
}

static void choose_pens(Painter *painter, const LensTrack *track) {
    const LensLaneScene *scene = painter->scene;
    const LensLaneColumns *columns = painter->columns;
    int height = MAX(painter->band.bottom - painter->band.top, 1);
    for (guint i = 0; i < scene->lanes->n_styles; i++)
        painter->pens[i].n_columns = 0;
    for (guint i = 0; i < columns->n_parts; i++)
        painter->pens[columns->parts[i].group].n_columns++;
    /* A minor state between every two tasks is not rare, however few the tasks in view. */
    guint rare_below = MAX(scene->width / RARE_COLUMNS, 4);
    guint minor_rare_below = MIN(rare_below, MAX(columns->n_stretches / RARE_COLUMNS, 4));
    for (guint i = 0; i < scene->lanes->n_styles; i++) {
        Pen *pen = &painter->pens[i];
        if (pen->n_columns == 0)
            continue;
        const LensLaneStyle *style = &scene->lanes->styles[i];
        gboolean dimmed = lens_lane_is_dimmed(scene->lanes, track, i);
        gboolean rare = pen->n_columns < (style->minor ? minor_rare_below : rare_below);
        pen->rgb = dimmed ? scene->inks[i].dim_rgb : scene->inks[i].rgb;
        pen->wins =
            !dimmed && (style->highlighted || track->undimmed || (style->rare && !style->minor));
        if (scene->inks[i].hidden)
            pen->least = -1;
        else if (dimmed)
            pen->least = 0;
        else if (track->instants)
            pen->least = height;
        else if (style->highlighted || track->undimmed ||
                 (!style->minor && 4 * pen->n_columns <= rare_below))
            pen->least = (height + 1) / 2;
        else if (rare)
            pen->least = (height + 3) / 4;
        else
            pen->least = !style->minor && height > 3;
    }
}

/* Takes `excess` pixels from the tallest parts: first down to their least, then down to one. */
static void shrink_parts(const Painter *painter, const LensPortion *parts, guint n, int excess) {
    int *heights = painter->heights;
    for (int floor_is_least = 1; excess > 0 && floor_is_least >= 0;) {
        guint tallest = 0;
        int most = 0;
        for (guint i = 0; i < n; i++) {
            int least = painter->pens[parts[i].group].least;
            int spare = heights[i] - (floor_is_least ? MAX(least, 1) : least > 0);
            if (spare > most) {
                most = spare;
                tallest = i;
            }
        }
        int taken = floor_is_least ? MIN(most, excess) : MIN(most, 1);
        heights[tallest] -= taken;
        excess -= taken;
        floor_is_least -= taken == 0;
    }
}

static void paint_stack(const Painter *painter, const LensStretch *stretch) {
    const LensPortion *parts = painter->columns->parts + stretch->first_part;
    int height = painter->band.bottom - painter->band.top, used = 0, rounded = 0;
    if (stretch->n_parts == 1 && 2 * painter->pens[parts->group].least >= height) {
        /* What must be seen and is alone may as well fill its column. */
        fill(painter, stretch->column, stretch->n_columns, painter->band.top, painter->band.bottom,
             painter->pens[parts->group].rgb);
        return;
    }
    float sum = 0.5F;
    for (guint i = 0; i < stretch->n_parts; i++) {
        int least = painter->pens[parts[i].group].least;
        sum += least < 0 ? 0 : parts[i].share * (float)height;
        painter->heights[i] = MAX((int)sum - rounded, least);
        rounded = (int)sum;
        used += painter->heights[i];
    }
    if (used > height)
        shrink_parts(painter, parts, stretch->n_parts, used - height);
    int bottom = painter->band.bottom;
    for (guint i = 0; i < stretch->n_parts; i++) {
        int top = MAX(bottom - painter->heights[i], painter->band.top);
        fill(painter, stretch->column, stretch->n_columns, top, bottom,
             painter->pens[parts[i].group].rgb);
        bottom = top;
    }
}

/* With no room to stack, a column shows its rarest state if it has a rare one, or else its main
 * one. A track that has no pixels of its own shows only the former, over its neighbour. */
static void paint_thin(const Painter *painter, const LensStretch *stretch, int y) {
    const LensPortion *parts = painter->columns->parts + stretch->first_part;
    const Pen *rarest = NULL, *main = NULL;
    float main_share = 0, covered = 0;
    for (guint i = 0; i < stretch->n_parts; i++) {
        const Pen *pen = &painter->pens[parts[i].group];
        if (pen->least < 0)
            continue;
        if (pen->wins && (!rarest || pen->n_columns < rarest->n_columns))
            rarest = pen;
        covered += parts[i].share;
        if (parts[i].share >= main_share) {
            main_share = parts[i].share;
            main = pen;
        }
    }
    gboolean has_room = painter->band.bottom > painter->band.top;
    const Pen *pen = rarest ? rarest : has_room && covered >= 0.25F ? main : NULL;
    if (pen)
        fill(painter, stretch->column, stretch->n_columns, y, y + 1, pen->rgb);
}

/* Two intervals of one colour that follow one another need a line between them. */
static gboolean needs_seam(const LensLaneScene *scene, const LensIntervals *intervals, gsize i) {
    const guint16 *style_of = scene->lanes->style_of;
    for (gsize before = i; before > 0 && i - before < 16;) {
        before--;
        if ((double)(intervals->start[i] - intervals->end[before]) > scene->grid.width)
            break;
        if (style_of[lens_intervals_state(intervals, before)] ==
            style_of[lens_intervals_state(intervals, i)])
            return lens_grid_locate(&scene->grid, intervals->start[i]) > 0;
    }
    return FALSE;
}

static void paint_seam(const Painter *painter, const LensTrack *track, const LensStretch *stretch) {
    const LensLaneScene *scene = painter->scene;
    guint style = painter->columns->parts[stretch->first_part].group;
    double scale = scene->frame->pixels_per_unit;
    if (stretch->n_columns < MIN_SEAM_UNITS * scale || painter->pens[style].least < 0 ||
        scene->lanes->styles[style].minor ||
        !needs_seam(scene, track->intervals, stretch->interval))
        return;
    fill(painter, stretch->column, MAX((int)(0.75 * scale), 1), painter->band.top,
         painter->band.bottom,
         lens_rgb_mix(painter->pens[style].rgb, scene->frame->theme->paper, 0.5));
}

static gboolean is_filled_with(const LensLaneColumns *columns, guint index, guint style,
                               int width) {
    const LensStretch *stretch = index < columns->n_stretches ? &columns->stretches[index] : NULL;
    return stretch && stretch->n_columns >= width &&
           columns->parts[stretch->first_part].group == style;
}

/* One pixel of a print or a fine screen is too thin a line for what must be seen. */
static void widen_needles(const Painter *painter, const LensTrack *track) {
    const LensLaneScene *scene = painter->scene;
    const LensLaneColumns *columns = painter->columns;
    int width = (int)lround(scene->frame->pixels_per_unit * (track->instants ? 0.8 : NEEDLE_UNITS));
    LensBand band = painter->band;
    for (guint i = 0; i < columns->n_stretches && width > 1; i++) {
        const LensStretch *stretch = &columns->stretches[i];
        for (guint k = 0; k < stretch->n_parts && stretch->n_columns < width; k++) {
            guint style = columns->parts[stretch->first_part + k].group;
            const Pen *pen = &painter->pens[style];
            if (!pen->wins || pen->least < 0 ||
                pen->n_columns * width * RARE_COLUMNS > (guint)scene->width ||
                is_filled_with(columns, i - 1, style, width) ||
                is_filled_with(columns, i + 1, style, width))
                continue;
            int left = MAX(MIN(stretch->column - (width - 1) / 2, scene->width - width), 0);
            fill(painter, left, MIN(width, scene->width), band.top, band.bottom, pen->rgb);
        }
    }
}

static void paint_track(Painter *painter, guint index, GArray *wide) {
    const LensLaneScene *scene = painter->scene;
    const LensTrack *track = &scene->lanes->tracks[index];
    lens_lane_columns_sample(painter->columns, track->intervals, scene->lanes->style_of,
                             scene->lanes->n_styles);
    choose_pens(painter, track);

    int height = painter->band.bottom - painter->band.top;
    double font_pixels = scene->frame->font_size * scene->frame->pixels_per_unit;
    int row_top = lens_lane_scene_locate_row(scene, track->row);
    int row_bottom = lens_lane_scene_locate_row(scene, track->row + 1);
    int thin_y = MAX(MIN(painter->band.top, row_bottom - 1), row_top);
    for (guint i = 0; i < painter->columns->n_stretches; i++) {
        const LensStretch *stretch = &painter->columns->stretches[i];
        if (height <= 1) {
            paint_thin(painter, stretch, thin_y);
            continue;
        }
        paint_stack(painter, stretch);
        if (stretch->interval < 0)
            continue;
        paint_seam(painter, track, stretch);
        if (stretch->n_columns >= 1.5 * font_pixels && height >= 0.8 * font_pixels) {
            LensWideInterval found = {index, stretch->interval, stretch->column,
                                      stretch->n_columns};
            g_array_append_val(wide, found);
        }
    }
    widen_needles(painter, track);
}

void lens_lane_scene_paint(const LensLaneScene *scene, guint first, guint last, guint32 *pixels,
                           cairo_t *cr, GArray *wide) {
    g_autoptr(LensLaneColumns) columns = lens_lane_columns_new(&scene->grid);
    g_autofree Pen *pens = g_new(Pen, scene->lanes->n_styles);
    g_autofree int *heights = g_new(int, scene->lanes->n_styles);
    Painter painter = {.scene = scene, .cr = cr, .columns = columns, .pens = pens};
    g_autofree guint8 *highlighted = g_new(guint8, scene->lanes->n_styles);
    for (guint i = 0; i < scene->lanes->n_styles; i++) {
        highlighted[i] = scene->lanes->styles[i].highlighted != FALSE;
        columns->sought = highlighted[i] ? highlighted : columns->sought;
    }
    painter.pixels = pixels;
    painter.heights = heights;
    /* Tracks too thin for a pixel come last. A screen leaves them out: it can unfold or scroll. */
    for (int thin = 0; thin < (scene->frame->view->scrolls ? 1 : 2); thin++) {
        for (guint i = first; i < last; i++) {
            painter.band = lens_lane_scene_locate_track(scene, &scene->lanes->tracks[i]);
            if ((painter.band.bottom <= painter.band.top) == thin)
                paint_track(&painter, i, wide);
        }
    }
}
