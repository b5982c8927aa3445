#include "widgets/plot/lanes.h"

#include "base/parallel.h"
#include "widgets/plot/lanes-painter.h"

/* With more intervals than this in view, a vector file holds the bars as an image. */
#define MAX_VECTOR_INTERVALS 12000
#define MAX_PRINT_PIXELS 10000
#define MAX_FRAMES_PER_TRACK 200
#define FRAME_UNITS 1.5
#define NAME_SCALE 0.85
#define STRIPS_PER_THREAD 4
#define HIT_UNITS 3.0
#define MAX_HIT_CANDIDATES 20000

typedef struct {
    LensLayer layer;
    LensLanes *lanes;
} Layer;

/* Whole rows of the image, for one thread to paint. */
typedef struct {
    guint first_track, last_track;
    LensBand band;
    GArray *wide;
} Strip;

typedef struct {
    LensLoop loop;
    const LensLaneScene *scene;
    guint32 *pixels;
    Strip *strips;
} Painting;

static void paint_strip(LensLoop *loop, guint index) {
    const Painting *painting = (Painting *)loop;
    const LensLaneScene *scene = painting->scene;
    const Strip *strip = &painting->strips[index];
    gsize width = scene->width;
    guint32 *line = painting->pixels + strip->band.top * width;
    for (gsize x = 0; x < width && strip->band.top < strip->band.bottom; x++)
        line[x] = scene->frame->theme->paper;
    for (int y = 1; y < strip->band.bottom - strip->band.top; y++)
        memcpy(line + y * width, line, width * sizeof *line);
    lens_lane_scene_paint(scene, strip->first_track, strip->last_track, painting->pixels, NULL,
                          strip->wide);
}

/* Rows that start on one line of pixels stay together, so that no two threads share a line. */
static void cut_strips(const LensLaneScene *scene, Strip *strips, guint n) {
    guint track = scene->first_track;
    int top = 0;
    for (guint i = 0; i < n; i++) {
        int goal = i + 1 < n ? (int)((gint64)scene->height * (i + 1) / n) : G_MAXINT;
        int bottom = scene->height;
        strips[i].first_track = track;
        for (; track < scene->last_track; track++) {
            int row_top = lens_lane_scene_locate_row(scene, scene->lanes->tracks[track].row);
            if (row_top >= goal) {
                bottom = MIN(row_top, bottom);
                break;
            }
        }
        strips[i].last_track = track;
        strips[i].band = (LensBand){top, bottom};
        strips[i].wide = g_array_new(FALSE, FALSE, sizeof(LensWideInterval));
        top = bottom;
    }
}

static void paint_image(const LensLaneScene *scene, cairo_t *cr, GArray *wide) {
    static const cairo_user_data_key_t pixels_key;
    guint n_strips = lens_thread_count() * STRIPS_PER_THREAD;
    g_autofree Strip *strips = g_new(Strip, n_strips);
    cut_strips(scene, strips, n_strips);
    guint32 *pixels = g_new(guint32, (gsize)scene->width * scene->height);
    Painting painting = {{paint_strip}, scene, pixels, strips};
    lens_parallel_for(&painting.loop, n_strips);
    for (guint i = 0; i < n_strips; i++) {
        g_array_append_vals(wide, strips[i].wide->data, strips[i].wide->len);
        g_array_unref(strips[i].wide);
    }

    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (guchar *)pixels, CAIRO_FORMAT_RGB24, scene->width, scene->height, scene->width * 4);
    if (cairo_surface_set_user_data(image, &pixels_key, pixels, g_free) != CAIRO_STATUS_SUCCESS)
        g_free(pixels);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, 0, 0, scene->width, scene->height);
    cairo_fill(cr);
    cairo_surface_destroy(image);
}

static gsize count_visible(const LensLaneScene *scene) {
    gsize count = 0;
    for (guint i = scene->first_track; i < scene->last_track; i++) {
        gsize first, last;
        lens_intervals_find(scene->lanes->tracks[i].intervals, scene->grid.range, &first, &last);
        count += last - first;
    }
    return count;
}

static LensRect to_units(const LensLaneScene *scene, double x, double width, LensBand band) {
    double scale = scene->frame->pixels_per_unit;
    return (LensRect){(scene->left + x) / scale, (scene->top + band.top) / scale, width / scale,
                      (band.bottom - band.top) / scale};
}

/* At least a unit wide, and cut at `margin` outside the panel. */
static LensRect locate_interval(const LensLaneScene *scene, const LensTrack *track, gsize i,
                                double margin) {
    const LensMapping *x = &scene->frame->x;
    double per_unit = scene->lanes->ticks_per_unit;
    double left = lens_mapping_to_position(x, (double)track->intervals->start[i] / per_unit);
    double right = lens_mapping_to_position(x, (double)track->intervals->end[i] / per_unit);
    LensRect rect = to_units(scene, 0, 0, lens_lane_scene_locate_track(scene, track));
    rect.x = fmax(left, x->start - margin);
    rect.width = fmax(fmin(right, x->end + margin) - rect.x, 1);
    return rect;
}

/* The part of its band that no later track covers. */
static LensBand find_room(const LensLaneScene *scene, const LensWideInterval *wide) {
    const LensTrack *track = &scene->lanes->tracks[wide->track];
    LensBand band = lens_lane_scene_locate_track(scene, track);
    /* Brief intervals over it do no harm, so only the middle counts. */
    double middle = scene->grid.offset + scene->grid.width * (wide->column + wide->n_columns / 2.0);
    LensTime time = scene->grid.origin + (LensTime)middle;
    for (guint i = wide->track + 1; i < scene->last_track && scene->lanes->tracks[i].covers; i++) {
        const LensTrack *over = &scene->lanes->tracks[i];
        gsize first, last;
        lens_intervals_find(over->intervals, (LensTimeRange){time, time}, &first, &last);
        if (first < last)
            band.bottom = MIN(band.bottom, lens_lane_scene_locate_track(scene, over).top);
    }
    return band;
}

static void draw_name(const LensLaneScene *scene, const LensWideInterval *wide, cairo_t *cr) {
    const LensLanes *lanes = scene->lanes;
    const LensTrack *track = &lanes->tracks[wide->track];
    guint32 state = lens_intervals_state(track->intervals, wide->interval);
    guint style = lanes->style_of[state];
    if (scene->inks[style].hidden || lens_lane_is_dimmed(lanes, track, style))
        return;
    const char *name = lanes->name(lanes, state);
    LensRgb fill = scene->inks[style].rgb;
    lens_cairo_set_rgb(
        cr, lens_rgb_mix(lens_rgb_contrast(fill), fill, lanes->styles[style].minor ? 0.35 : 0));
    LensRect box = to_units(scene, wide->column, wide->n_columns, find_room(scene, wide));
    name = name ? name : lens_frame_get_label(scene->frame, lanes->styles[style].series);
    if (lens_frame_draw_text(scene->frame, cr, name, box, NAME_SCALE))
        return;
    /* Long names tend to share their start, as chol_model_gemm and chol_model_trsm do. */
    const char *tail = strrchr(name, '_');
    if (tail && strlen(tail) > 2) {
        g_autofree char *shorter = g_strconcat("…", tail + 1, NULL);
        lens_frame_draw_text(scene->frame, cr, shorter, box, NAME_SCALE);
    }
}

static void draw_frames(const LensLaneScene *scene, cairo_t *cr) {
    LensTimeRange framed = scene->lanes->framed, visible = scene->grid.range;
    for (guint i = scene->first_track; i < scene->last_track; i++) {
        const LensTrack *track = &scene->lanes->tracks[i];
        if (track->instants || (!track->outlined && framed.start > framed.end))
            continue;
        gsize first, last;
        lens_intervals_find(track->intervals,
                            track->outlined ? visible : (LensTimeRange){framed.start, framed.start},
                            &first, &last);
        for (gsize k = first; k < MIN(last, first + MAX_FRAMES_PER_TRACK); k++) {
            if (!track->outlined && (track->intervals->start[k] != framed.start ||
                                     track->intervals->end[k] != framed.end))
                continue;
            LensRect rect = locate_interval(scene, track, k, 2 * FRAME_UNITS);
            cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
        }
    }
    lens_cairo_set_rgb(cr, scene->frame->theme->ink);
    cairo_set_line_width(cr, FRAME_UNITS);
    cairo_stroke(cr);
}

static void draw(const LensLayer *layer, const LensFrame *asked, cairo_t *cr) {
    /* A poster at print resolution would be too large an image. */
    LensFrame limited = *asked, *frame = &limited;
    if (frame->is_vector)
        frame->pixels_per_unit = fmin(
            frame->pixels_per_unit, MAX_PRINT_PIXELS / fmax(frame->area.width, frame->area.height));
    g_auto(LensLaneScene) scene;
    lens_lane_scene_init(&scene, ((const Layer *)layer)->lanes, frame);
    g_autoptr(GArray) wide = g_array_new(FALSE, FALSE, sizeof(LensWideInterval));
    cairo_save(cr);
    cairo_scale(cr, 1 / frame->pixels_per_unit, 1 / frame->pixels_per_unit);
    cairo_translate(cr, scene.left, scene.top);
    if (frame->is_vector && count_visible(&scene) <= MAX_VECTOR_INTERVALS)
        lens_lane_scene_paint(&scene, scene.first_track, scene.last_track, NULL, cr, wide);
    else
        paint_image(&scene, cr, wide);
    cairo_restore(cr);
    for (guint i = 0; i < wide->len; i++)
        draw_name(&scene, &g_array_index(wide, LensWideInterval, i), cr);
    draw_frames(&scene, cr);
}

/* How well an interval answers a pointer at `time`: lower is better. One that is too narrow to aim
 * at beats the wide one around it, and a strong one beats a minor one. */
static double rate(const LensLaneScene *scene, const LensTrack *track, gsize i, double time,
                   double ticks_per_unit) {
    const LensIntervals *intervals = track->intervals;
    guint style = scene->lanes->style_of[lens_intervals_state(intervals, i)];
    double start = (double)intervals->start[i], end = (double)intervals->end[i];
    double distance = fmax(fmax(start - time, time - end), 0) / ticks_per_unit;
    double width = (end - start) / ticks_per_unit;
    if (scene->inks[style].hidden)
        return INFINITY;
    if (width >= HIT_UNITS)
        return distance > 0 ? 4 * HIT_UNITS + distance : HIT_UNITS / 2;
    gboolean faint =
        scene->lanes->styles[style].minor || lens_lane_is_dimmed(scene->lanes, track, style);
    return distance + (faint ? HIT_UNITS / 3 : 0);
}

static gboolean hit(const LensLayer *layer, const LensFrame *frame, double x, double y,
                    LensHit *result) {
    const LensLanes *lanes = ((const Layer *)layer)->lanes;
    g_auto(LensLaneScene) scene;
    lens_lane_scene_init(&scene, lanes, frame);
    double ticks_per_unit = scene.grid.width * frame->pixels_per_unit;
    double time = lens_mapping_to_value(&frame->x, x) * lanes->ticks_per_unit;
    LensGrid reach =
        lens_grid_make(time - HIT_UNITS * ticks_per_unit, time + HIT_UNITS * ticks_per_unit, 64);
    int line = (int)floor(y * frame->pixels_per_unit) - scene.top;
    const LensTrack *best_track = NULL;
    gsize best = 0;
    double best_rating = INFINITY;
    for (guint i = scene.first_track; i < scene.last_track; i++) {
        const LensTrack *track = &lanes->tracks[i];
        LensBand band = lens_lane_scene_locate_track(&scene, track);
        if (line < band.top || line >= band.bottom)
            continue;
        gsize first, last;
        lens_intervals_find(track->intervals, reach.range, &first, &last);
        if (last - first > MAX_HIT_CANDIDATES) {
            first += (last - first - MAX_HIT_CANDIDATES) / 2;
            last = first + MAX_HIT_CANDIDATES;
        }
        for (gsize k = first; k < last; k++) {
            double rating = rate(&scene, track, k, time, ticks_per_unit);
            if (isfinite(rating) && rating <= best_rating) {
                best_rating = rating;
                best_track = track;
                best = k;
            }
        }
    }
    if (!best_track)
        return FALSE;
    result->distance = HIT_UNITS / 2;
    result->mark = locate_interval(&scene, best_track, best, 0);
    lanes->describe(lanes, frame, best_track, best, result);
    return TRUE;
}

static void free_layer(LensLayer *layer) {
    LensLanes *lanes = ((Layer *)layer)->lanes;
    lanes->free(lanes);
    g_free(layer);
}

void lens_panel_add_lanes(LensPanel *panel, LensLanes *lanes) {
    static const LensLayerClass class = {draw, hit, free_layer};
    Layer *layer = g_new(Layer, 1);
    *layer = (Layer){{&class, NULL, {NAN, NAN}, {NAN, NAN}}, lanes};
    lens_panel_add_layer(panel, &layer->layer);
}
