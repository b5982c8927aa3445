#include "base/ordering.h"

#include "base/sorted.h"

#define MAX_DIGIT_BITS 11
#define FEW 24

typedef struct {
    guint32 *items;
    guint64 *keys;
} Keyed;

static void insert_all(Keyed all, gsize n) {
    for (gsize i = 1; i < n; i++) {
        guint64 key = all.keys[i];
        guint32 item = all.items[i];
        gsize at = i;
        for (; at > 0 && all.keys[at - 1] > key; at--) {
            all.keys[at] = all.keys[at - 1];
            all.items[at] = all.items[at - 1];
        }
        all.keys[at] = key;
        all.items[at] = item;
    }
}

/* Deals the items into buckets of equal width, which soon fit the cache, and those again until each
 * has few. Every level takes five bits or more from the range of the keys. */
static void deal(Keyed all, Keyed spare, gsize n) {
    guint64 least = all.keys[0], most = least;
    gboolean is_sorted = TRUE;
    for (gsize i = 1; i < n; i++) {
        least = MIN(least, all.keys[i]);
        most = MAX(most, all.keys[i]);
        is_sorted &= all.keys[i - 1] <= all.keys[i];
    }
    if (is_sorted)
        return;
    int shift =
        MAX(0, 64 - __builtin_clzll(most - least) - MIN((int)g_bit_storage(n), MAX_DIGIT_BITS));
    guint32 n_buckets = ((most - least) >> shift) + 1, next[(1 << MAX_DIGIT_BITS) + 1];
    memset(next, 0, (n_buckets + 1) * sizeof *next);
    for (gsize i = 0; i < n; i++)
        next[((all.keys[i] - least) >> shift) + 1]++;
    for (guint32 bucket = 1; bucket < n_buckets; bucket++)
        next[bucket] += next[bucket - 1];
    for (gsize i = 0; i < n; i++) {
        guint32 to = next[(all.keys[i] - least) >> shift]++;
        spare.keys[to] = all.keys[i];
        spare.items[to] = all.items[i];
    }
    memcpy(all.keys, spare.keys, n * sizeof *all.keys);
    memcpy(all.items, spare.items, n * sizeof *all.items);
    for (guint32 bucket = 0, first = 0; bucket < n_buckets; first = next[bucket++])
        if (next[bucket] - first > FEW)
            deal((Keyed){all.items + first, all.keys + first}, spare, next[bucket] - first);
}

void lens_order_by_keys(guint32 *items, guint64 *keys, gsize n) {
    if (n > FEW) {
        g_autofree guint32 *spare_items = g_new(guint32, n);
        g_autofree guint64 *spare_keys = g_new(guint64, n);
        deal((Keyed){items, keys}, (Keyed){spare_items, spare_keys}, n);
    }
    insert_all((Keyed){items, keys}, n);
}

/* Moves the values below `pivot`, or also those equal to it, to the front. Returns their number. */
static gsize partition(double *values, gsize n, double pivot, gboolean with_equal) {
    gsize n_front = 0;
    for (gsize i = 0; i < n; i++) {
        double value = values[i];
        values[i] = values[n_front];
        values[n_front] = value;
        n_front += with_equal ? value <= pivot : value < pivot;
    }
    return n_front;
}

/* Puts values[k] where sorting would, with nothing smaller after it. */
static void select_nth(double *values, gsize n, gsize k) {
    for (guint budget = 3 * g_bit_storage(n); n > 8 && budget; budget--) {
        double a = values[0], b = values[n / 2], c = values[n - 1];
        double pivot = MAX(MIN(a, b), MIN(MAX(a, b), c));
        gsize n_front = partition(values, n, pivot, FALSE);
        if (k < n_front) {
            n = n_front;
            continue;
        }
        if (!n_front)
            n_front = partition(values, n, pivot, TRUE);
        if (k < n_front)
            return;
        values += n_front;
        n -= n_front;
        k -= n_front;
    }
    lens_sort_reals(values, n);
}

/* Puts in place the two values that a quantile lies between. Those before `from` are already no
 * larger than the rest, and those from `to` on no smaller. Returns the place of the first. */
static gsize place_quantile(double *values, gsize n, double q, gsize from, gsize to) {
    gsize k = (gsize)(q * (double)(n - 1)), next = k + 1;
    select_nth(values + from, to - from, k - from);
    if (next == to)
        return k;
    double least = values[next];
    for (gsize i = next + 1; i < to; i++) {
        if (values[i] < least) {
            least = values[i];
            next = i;
        }
    }
    values[next] = values[k + 1];
    values[k + 1] = least;
    return k;
}

double lens_select_quantile(double *values, gsize n, double q) {
    if (n > 0)
        place_quantile(values, n, q, 0, n);
    return lens_quantile(values, n, q);
}

void lens_select_quartiles(double *values, gsize n) {
    if (n < 32) {
        lens_sort_reals(values, n);
        return;
    }
    gsize middle = place_quantile(values, n, 0.5, 0, n);
    place_quantile(values, n, 0.25, 0, middle);
    place_quantile(values, n, 0.75, middle + 2, n);
}
