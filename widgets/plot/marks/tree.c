#include "widgets/plot/marks/tree.h"

enum {
    LEAF_BITS = 4,
    FAN_BITS = 2,
    MAX_LEVELS = 32,
    FEW_POINTS = 2048
};

typedef struct {
    LensBounds bounds; /* x0 > x1 if it has nothing to show */
    LensBounds common; /* what its items share along each axis; reversed if nothing */
    double sum_y, count;
} Node;

struct LensTree {
    LensItems items;
    guint32 *order; /* the item in each slot, or NULL */
    double *copies; /* the points in that order, for walks to read in sequence */
    Node *levels[MAX_LEVELS];
    gsize counts[MAX_LEVELS];
    guint n_levels;
};

typedef struct {
    const LensTree *tree;
    LensScaler x, y;
} Descent;

static const Node empty_node = {{INFINITY, -INFINITY, INFINITY, -INFINITY},
                                {-INFINITY, INFINITY, -INFINITY, INFINITY}};

/* A bar that starts at zero on a logarithmic axis starts at that axis's low end. */
static inline gboolean get_ends(const double *lows, const double *highs, gsize i, gboolean is_log,
                                double *low, double *high) {
    double a = lows ? lows[i] : -INFINITY, b = highs ? highs[i] : INFINITY;
    if ((lows && !isfinite(a)) || (highs && !isfinite(b)))
        return FALSE;
    *low = MIN(a, b);
    *high = MAX(a, b);
    if (is_log && *low <= 0)
        *low = -INFINITY;
    return !is_log || *high > 0;
}

static inline gboolean get_item(const LensItems *items, gsize i, LensBounds *bounds) {
    return get_ends(items->x0, items->x1, i, items->log_x, &bounds->x0, &bounds->x1) &&
           get_ends(items->y0, items->y1, i, items->log_y, &bounds->y0, &bounds->y1);
}

static inline gsize item_at(const LensTree *tree, gsize slot) {
    return tree->order ? tree->order[slot] : slot;
}

static inline void merge(Node *node, Node other) {
    node->bounds = lens_bounds_unite(node->bounds, other.bounds);
    node->common.x0 = MAX(node->common.x0, other.common.x0);
    node->common.x1 = MIN(node->common.x1, other.common.x1);
    node->common.y0 = MAX(node->common.y0, other.common.y0);
    node->common.y1 = MIN(node->common.y1, other.common.y1);
    node->sum_y += other.sum_y;
    node->count += other.count;
}

static Node summarize(const LensTree *tree, gsize first, gsize end) {
    Node node = empty_node;
    for (gsize slot = first; slot < end; slot++) {
        LensBounds bounds;
        if (get_item(&tree->items, slot, &bounds))
            merge(&node, (Node){bounds, bounds, bounds.y0, 1});
    }
    return node;
}

/* 11 bits of the value's place in its range, with a zero bit after each. */
static guint32 spread_bits(const LensScaler *scaler, double value) {
    double place = lens_scale(scaler, value);
    guint32 bits = place > 0 ? (guint32)MIN(place, 2047) : 0;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static LensScaler grid_scaler(double from, double to, gboolean is_log) {
    LensAxisSpec spec = {.scale = is_log ? LENS_SCALE_LOG : LENS_SCALE_LINEAR};
    return lens_scaler(&(LensMapping){.spec = &spec, .visible = {from, to}, .end = 2048});
}

/* Along a Z-shaped curve, by two passes of a radix sort. */
static guint32 *order_new(const LensTree *tree) {
    enum {
        BITS = 11,
        BUCKETS = 1 << BITS
    };
    const LensItems *items = &tree->items;
    LensBounds all = summarize(tree, 0, items->n).bounds;
    LensScaler x = grid_scaler(all.x0, all.x1, items->log_x);
    LensScaler y = grid_scaler(all.y0, all.y1, items->log_y);
    g_autofree guint32 *keys = g_new(guint32, items->n);
    g_autofree guint64 *halfway = g_new(guint64, items->n);
    guint32 low[BUCKETS + 1] = {0}, high[BUCKETS + 1] = {0};
    for (gsize i = 0; i < items->n; i++) {
        keys[i] = spread_bits(&x, items->x0[i]) << 1 | spread_bits(&y, items->y0[i]);
        low[keys[i] % BUCKETS + 1]++;
        high[(keys[i] >> BITS) + 1]++;
    }
    for (guint b = 0; b < BUCKETS; b++) {
        low[b + 1] += low[b];
        high[b + 1] += high[b];
    }
    for (gsize i = 0; i < items->n; i++)
        halfway[low[keys[i] % BUCKETS]++] = (guint64)(keys[i] >> BITS) << 32 | i;
    for (gsize i = 0; i < items->n; i++)
        keys[high[halfway[i] >> 32]++] = (guint32)halfway[i];
    return g_steal_pointer(&keys);
}

static void reorder_points(LensTree *tree) {
    LensItems *items = &tree->items;
    tree->order = order_new(tree);
    double *x = tree->copies = g_new(double, 2 * items->n), *y = x + items->n;
    for (gsize slot = 0; slot < items->n; slot++) {
        x[slot] = items->x0[tree->order[slot]];
        y[slot] = items->y0[tree->order[slot]];
    }
    items->x0 = items->x1 = x;
    items->y0 = items->y1 = y;
}

LensTree *lens_tree_new(const LensItems *items, gboolean reorder) {
    LensTree *tree = g_new0(LensTree, 1);
    tree->items = *items;
    if (reorder && items->n > FEW_POINTS && items->n < G_MAXUINT32)
        reorder_points(tree);
    gsize count = items->n > 0 ? ((items->n - 1) >> LEAF_BITS) + 1 : 1;
    for (guint level = 0;; level++, count = ((count - 1) >> FAN_BITS) + 1) {
        Node *nodes = tree->levels[level] = g_new(Node, count);
        tree->counts[tree->n_levels++] = count;
        for (gsize i = 0; i < count; i++)
            nodes[i] = level > 0
                           ? empty_node
                           : summarize(tree, i << LEAF_BITS, MIN((i + 1) << LEAF_BITS, items->n));
        for (gsize i = 0; level > 0 && i < tree->counts[level - 1]; i++)
            merge(&nodes[i >> FAN_BITS], tree->levels[level - 1][i]);
        if (count == 1)
            return tree;
    }
}

void lens_tree_free(LensTree *tree) {
    for (guint level = 0; level < tree->n_levels; level++)
        g_free(tree->levels[level]);
    g_free(tree->order);
    g_free(tree->copies);
    g_free(tree);
}

LensBounds lens_tree_get_bounds(const LensTree *tree) {
    LensBounds bounds = tree->levels[tree->n_levels - 1][0].bounds;
    return bounds.x0 <= bounds.x1 ? bounds : (LensBounds){NAN, NAN, NAN, NAN};
}

double lens_tree_get_mean_y(const LensTree *tree, gsize first, gsize end) {
    Node all = empty_node;
    while (first < end) {
        guint level = 0;
        gsize size = 1 << LEAF_BITS;
        if (first % size != 0 || first + size > end) {
            size = MIN(size - first % size, end - first);
            merge(&all, summarize(tree, first, first + size));
        } else {
            for (; first % (size << FAN_BITS) == 0 && first + (size << FAN_BITS) <= end; level++)
                size <<= FAN_BITS;
            merge(&all, tree->levels[level][first / size]);
        }
        first += size;
    }
    return all.count > 0 ? all.sum_y / all.count : NAN;
}

static inline LensBounds locate(const Descent *descent, LensBounds values) {
    double x0 = lens_scale(&descent->x, values.x0), y0 = lens_scale(&descent->y, values.y0);
    double x1 = values.x1 == values.x0 ? x0 : lens_scale(&descent->x, values.x1);
    double y1 = values.y1 == values.y0 ? y0 : lens_scale(&descent->y, values.y1);
    return (LensBounds){x0, x1, MIN(y0, y1), MAX(y0, y1)};
}

static inline gboolean overlap(LensBounds a, LensBounds b) {
    return a.x0 <= b.x1 && a.x1 >= b.x0 && a.y0 <= b.y1 && a.y1 >= b.y0;
}

static gboolean is_grain(const LensWalk *walk, const Node *node, LensBounds at) {
    gboolean narrow = at.x1 - at.x0 <= walk->grain_x, flat = at.y1 - at.y0 <= walk->grain_y;
    return (narrow && (flat || node->common.y0 <= node->common.y1)) ||
           (flat && node->common.x0 <= node->common.x1);
}

static void walk_leaf(const Descent *descent, LensWalk *walk, gsize first, gsize end) {
    const LensTree *tree = descent->tree;
    const LensItems *items = &tree->items;
    gboolean points = items->x0 && items->y0 && items->x0 == items->x1 && items->y0 == items->y1;
    for (gsize slot = first; slot < end; slot++) {
        LensBounds at;
        if (points && lens_value_shows(items->x0[slot], items->log_x) &&
            lens_value_shows(items->y0[slot], items->log_y)) {
            at.x0 = at.x1 = lens_scale(&descent->x, items->x0[slot]);
            at.y0 = at.y1 = lens_scale(&descent->y, items->y0[slot]);
        } else if (get_item(items, slot, &at)) {
            at = locate(descent, at);
        } else {
            continue;
        }
        if (overlap(at, walk->window))
            walk->visit(walk, &at, item_at(tree, slot), item_at(tree, slot));
    }
}

static void walk_node(const Descent *descent, LensWalk *walk, guint level, gsize index) {
    const LensTree *tree = descent->tree;
    const Node *node = &tree->levels[level][index];
    if (node->bounds.x0 > node->bounds.x1)
        return;
    LensBounds at = locate(descent, node->bounds);
    if (!overlap(at, walk->window))
        return;
    guint bits = LEAF_BITS + FAN_BITS * level;
    gsize first = index << bits, end = MIN((index + 1) << bits, tree->items.n);
    if (is_grain(walk, node, at)) {
        walk->visit(walk, &at, item_at(tree, first), item_at(tree, tree->order ? first : end - 1));
    } else if (level > 0) {
        for (gsize i = index << FAN_BITS; i < MIN((index + 1) << FAN_BITS, tree->counts[level - 1]);
             i++)
            walk_node(descent, walk, level - 1, i);
    } else {
        walk_leaf(descent, walk, first, end);
    }
}

void lens_tree_walk(const LensTree *tree, const LensFrame *frame, LensWalk *walk) {
    Descent descent = {tree, lens_scaler(&frame->x), lens_scaler(&frame->y)};
    walk_node(&descent, walk, tree->n_levels - 1, 0);
}

typedef struct {
    LensWalk walk;
    double x, y;
    LensNearest *nearest;
    gboolean found;
} Search;

static void consider(LensWalk *walk, const LensBounds *at, gsize first, G_GNUC_UNUSED gsize last) {
    Search *search = (Search *)walk;
    double dx = fmax(fmax(at->x0 - search->x, search->x - at->x1), 0);
    double dy = fmax(fmax(at->y0 - search->y, search->y - at->y1), 0);
    double distance = sqrt(dx * dx + dy * dy);
    if (distance >= search->nearest->distance)
        return;
    *search->nearest = (LensNearest){first, distance, *at};
    search->found = TRUE;
    /* Only what is nearer still matters; nothing is nearer than a direct hit. */
    walk->window =
        lens_bounds_around((LensRect){search->x, search->y}, distance > 0 ? distance : -INFINITY);
}

gboolean lens_tree_find(const LensTree *tree, const LensFrame *frame, double x, double y,
                        double reach, LensNearest *nearest) {
    Search search = {
        {consider, lens_bounds_around((LensRect){x, y}, reach), -1, -1}, x, y, nearest};
    nearest->distance = reach;
    lens_tree_walk(tree, frame, &search.walk);
    return search.found;
}
