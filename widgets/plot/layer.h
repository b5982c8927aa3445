/* What it takes to write a new kind of layer. */
#pragma once

#include <cairo.h>

#include "widgets/plot/figure.h"

typedef struct {
    double x, y, width, height;
} LensRect;

/* An axis as laid out. On a y axis, `start` is where `visible.from` is: the bottom, or the top for
 * rows. Positions are in Cairo's user units. */
typedef struct {
    const LensAxis *axis;
    const LensAxisSpec *spec;
    LensSpan extent, visible;
    double start, end;
} LensMapping;

/* The result is finite for any value that can be shown, but may lie far outside the panel. */
double lens_mapping_to_position(const LensMapping *mapping, double value);
double lens_mapping_to_value(const LensMapping *mapping, double position);

/* A panel as laid out. */
typedef struct {
    LensRect area;
    LensMapping x, y;
    const LensView *view;
    const LensTheme *theme;
    double font_size;       /* in user units */
    double pixels_per_unit; /* of the screen or image; for a vector file, its print resolution */
    gboolean is_vector;
} LensFrame;

/* What lies under the pointer. */
typedef struct {
    double distance; /* in user units; the nearest layer wins */
    char *text;      /* plain, may have several lines */
    LensJump *jump;  /* or NULL */
    LensRect mark;   /* to outline while hovering; may be empty */
} LensHit;

void lens_hit_clear(LensHit *hit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensHit, lens_hit_clear)

/* Embed this as the first member of the layer's struct. Only `free` is required. */
typedef struct LensLayer LensLayer;
typedef struct {
    /* `cr` is clipped to the panel and restored afterwards. */
    void (*draw)(const LensLayer *layer, const LensFrame *frame, cairo_t *cr);
    gboolean (*hit)(const LensLayer *layer, const LensFrame *frame, double x, double y,
                    LensHit *hit);
    void (*free)(LensLayer *layer);
    /* Like `draw`, but under what any layer of the panel draws. */
    void (*draw_behind)(const LensLayer *layer, const LensFrame *frame, cairo_t *cr);
    /* In place of its `y` while some series are hidden, for a layer that has several. */
    LensSpan (*refit_y)(const LensLayer *layer, const LensView *view);
    /* A few words on what `draw` leaves out, or NULL. They go beside the x axis's label. */
    char *(*caveat_dup)(const LensLayer *layer, const LensFrame *frame);
} LensLayerClass;

struct LensLayer {
    const LensLayerClass *class;
    const LensSeries *series; /* hiding it hides the layer; may be NULL */
    LensSpan x, y;            /* what it covers, to fit the axes; NaN for no claim */
    double x_margin;          /* room to leave at the ends of a fitted x axis, as a share of it */
    /* It may draw half a font size outside the panel, as a marker on the edge does. */
    gboolean overhangs;
    LensSpan rows; /* on an axis of rows, those that it keeps within; left zeroed, all */
};

/* Takes `layer`. */
void lens_panel_add_layer(LensPanel *panel, LensLayer *layer);

/* A series under the frame's view and theme. */
LensRgb lens_frame_get_color(const LensFrame *frame, const LensSeries *series);
gboolean lens_frame_is_hidden(const LensFrame *frame, const LensSeries *series);
const char *lens_frame_get_label(const LensFrame *frame, const LensSeries *series);

/* The nearest pixel boundary, so that edges stay sharp. A vector file keeps the position. */
double lens_frame_snap(const LensFrame *frame, double position);

void lens_cairo_set_rgb(cairo_t *cr, LensRgb rgb);

/* Not for vector files: Cairo turns what is translucent in an EPS file into an image. */
void lens_cairo_set_rgba(cairo_t *cr, LensRgb rgb, double alpha);

/* Draws one line of text in the current colour, centred in `box`, at `scale` times the font size.
 * FALSE, with nothing drawn, if it does not fit. */
gboolean lens_frame_draw_text(const LensFrame *frame, cairo_t *cr, const char *text, LensRect box,
                              double scale);
