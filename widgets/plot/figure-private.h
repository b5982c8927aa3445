/* What a figure is made of, for the rest of the plot engine. */
#pragma once

#include <pthread.h>

#include "widgets/plot/render.h"

struct LensSeries {
    LensSeriesSpec spec;
    LensFigure *figure;
    guint8 hue;   /* in the palette */
    guint8 shade; /* tells apart series that have to share a hue */
    guint8 marker, dash;
};

struct LensAxis {
    LensAxisSpec spec;
    LensFigure *figure;
    GArray *rows; /* LensRow */
    gboolean has_expanders, is_tree;
    guint longest_label, longest_note; /* rows, by the length of their text */
};

struct LensPanel {
    LensFigure *figure;
    LensAxis *x, *y;
    double weight;
    GPtrArray *layers;
};

struct LensFigure {
    const char *title;
    double aspect;
    gboolean bare;
    GStringChunk *strings;
    GPtrArray *notes, *blocks, *axes, *panels, *series;
    GPtrArray *listed; /* the series with a legend entry */
    pthread_mutex_t styling;
    int styled;
};

/* A copy that lasts as long as the figure. NULL stays NULL. */
const char *lens_figure_keep_text(LensFigure *figure, const char *text);
const char *const *lens_figure_keep_texts(LensFigure *figure, const char *const *texts, gsize n);

/* Styles the series once they are all known. Any thread may call it. */
void lens_figure_style(const LensFigure *figure);

/* Gives every series its hue, marker and dash. */
void lens_palette_assign(GPtrArray *all);

/* The extent and the visible range of an axis under a view: finite, increasing and not empty. */
LensMapping lens_axis_resolve(const LensAxis *axis, const LensView *view);

static inline gboolean lens_axis_is_rows(const LensAxis *axis) {
    return axis->spec.scale == LENS_SCALE_ROWS;
}

static inline gboolean lens_axis_is_log(const LensAxis *axis) {
    return axis->spec.scale == LENS_SCALE_LOG;
}

static inline gboolean lens_view_hides(const LensView *view, const LensSeries *series) {
    return series && g_hash_table_size(view->hidden) > 0 &&
           g_hash_table_contains(view->hidden, series->spec.name);
}
