/* A tree of bounding boxes over points or rectangles, so that drawing can stop at a group that is
 * smaller than a pixel, and hovering can pass over what is far away. It takes 7 bytes an item. */
#pragma once

#include "widgets/plot/scaler.h"

/* In values, or in positions; either way x0 <= x1 and y0 <= y1. */
typedef struct {
    double x0, x1, y0, y1;
} LensBounds;

/* Points have x0 == x1 and y0 == y1. A NULL column is an infinite end. */
typedef struct {
    const double *x0, *x1, *y0, *y1;
    gsize n;
    gboolean log_x, log_y;
} LensItems;

typedef struct LensTree LensTree;

/* With `reorder`, near points are grouped whatever their order, for 20 more bytes each. */
LensTree *lens_tree_new(const LensItems *items, gboolean reorder);
void lens_tree_free(LensTree *tree);

/* What all items cover; NaN if none can be shown. */
LensBounds lens_tree_get_bounds(const LensTree *tree);

/* Of the points from `first` up to, but not including, `end`; NaN if none can be shown. The tree
 * must not be reordered. */
double lens_tree_get_mean_y(const LensTree *tree, gsize first, gsize end);

/* Embed this as the first member of a struct that holds the walk's data. */
typedef struct LensWalk LensWalk;
struct LensWalk {
    /* Items `first` to `last`, both included, cover these positions. In a reordered tree they
     * name only one item of the group. */
    void (*visit)(LensWalk *walk, const LensBounds *at, gsize first, gsize last);
    LensBounds window;       /* what lies outside is passed over */
    double grain_x, grain_y; /* how small a group is visited as one; negative for never */
};

/* Visits in the tree's order, leaving out what cannot be shown. A group may exceed the grain along
 * one axis if its items overlap along it, as bars do. */
void lens_tree_walk(const LensTree *tree, const LensFrame *frame, LensWalk *walk);

typedef struct {
    gsize item;
    double distance;
    LensBounds at;
} LensNearest;

/* The item nearest to a position, if one is within `reach`. */
gboolean lens_tree_find(const LensTree *tree, const LensFrame *frame, double x, double y,
                        double reach, LensNearest *nearest);

static inline LensBounds lens_bounds_around(LensRect rect, double margin) {
    return (LensBounds){rect.x - margin, rect.x + rect.width + margin, rect.y - margin,
                        rect.y + rect.height + margin};
}

static inline LensBounds lens_bounds_unite(LensBounds a, LensBounds b) {
    return (LensBounds){MIN(a.x0, b.x0), MAX(a.x1, b.x1), MIN(a.y0, b.y0), MAX(a.y1, b.y1)};
}
