/* The lanes layer's own parts: what one frame shares, and how a track becomes rectangles. */
#pragma once

#include "widgets/plot/lanes.h"

typedef struct {
    LensRgb rgb, dim_rgb;
    gboolean hidden;
} LensLaneInk;

/* One frame of a lanes layer, in the pixels of the screen, the image or the print. */
typedef struct {
    const LensLanes *lanes;
    const LensFrame *frame;
    LensGrid grid;
    int left, top, width, height; /* the panel; other positions count from its corner */
    guint first_track, last_track;
    LensLaneInk *inks; /* for each style */
} LensLaneScene;

void lens_lane_scene_init(LensLaneScene *scene, const LensLanes *lanes, const LensFrame *frame);
void lens_lane_scene_clear(LensLaneScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensLaneScene, lens_lane_scene_clear)

/* From `top` up to, but not including, `bottom`. It may be empty, or reach outside the panel. */
typedef struct {
    int top, bottom;
} LensBand;

int lens_lane_scene_locate_row(const LensLaneScene *scene, guint row);
LensBand lens_lane_scene_locate_track(const LensLaneScene *scene, const LensTrack *track);
gboolean lens_lane_is_dimmed(const LensLanes *lanes, const LensTrack *track, guint style);

/* An interval that is wide enough to hold a name. */
typedef struct {
    guint track;
    gsize interval;
    int column, n_columns;
} LensWideInterval;

/* Paints tracks `first` to `last` into `pixels`, the whole panel, or if that is NULL on `cr`, whose
 * units are pixels. Adds their LensWideInterval to `wide`. */
void lens_lane_scene_paint(const LensLaneScene *scene, guint first, guint last, guint32 *pixels,
                           cairo_t *cr, GArray *wide);
