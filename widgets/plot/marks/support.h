/* What the common layers share. */
#pragma once

#include "widgets/plot/figure-private.h"
#include "widgets/plot/marks.h"
#include "widgets/plot/marks/tree.h"
#include "widgets/plot/pen.h"

#define LENS_NO_CLAIM ((LensSpan){NAN, NAN})

/* How far the pointer may be from a mark, in user units. */
#define LENS_REACH 12.0

static inline gboolean lens_is_in_row(LensInRow in_row) {
    return in_row.y.from != 0 || in_row.y.to != 0;
}

/* For LensLayer's `rows`. */
static inline LensSpan lens_in_row_get_rows(LensInRow in_row) {
    return lens_is_in_row(in_row) ? (LensSpan){in_row.row, in_row.row + 1.0} : (LensSpan){0, 0};
}

/* The frame in which a layer draws: its row's, or a copy of the panel's. FALSE if that row is out
 * of sight. */
gboolean lens_frame_enter_row(const LensFrame *frame, LensInRow in_row, LensFrame *inner);

/* Adds a line "label: value unit", or "label: from to to". On an axis of rows, adds the row's
 * label. */
void lens_describe_value(GString *text, const LensFrame *frame, const LensMapping *mapping,
                         LensSpan value);

/* Starts a hit's text with the series' label, then gives it the row of `details` and its jump.
 * Returns FALSE if there is no such row, for the caller to add the values. */
gboolean lens_describe_item(GString *text, const LensFrame *frame, const LensSeries *series,
                            const LensTable *details, gsize row, LensHit *hit);

/* What lines and scatters have in common. */
typedef struct {
    LensLayer layer;
    LensPoints points;
    LensTree *tree;
    const LensPanel *panel;
} LensPointLayer;

void lens_point_layer_add(LensPanel *panel, const LensLayerClass *class, const LensSeries *series,
                          const LensPoints *points, gboolean reorder);
void lens_point_layer_free(LensLayer *layer);

/* Fills all of the hit but its distance. */
void lens_point_layer_describe(const LensPointLayer *self, const LensFrame *frame, gsize item,
                               LensHit *hit);

/* Draws markers, with their error bars, without piling them up. */
void lens_point_layer_draw_markers(const LensPointLayer *self, const LensFrame *frame, cairo_t *cr);
