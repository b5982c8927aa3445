#include "analysis/ordering.h"

#include "base/sorted.h"

#define DIGIT_BITS 11
#define N_DIGITS (1 << DIGIT_BITS)

void lens_order_by_keys(guint32 *items, guint64 *keys, gsize n) {
    guint64 varying = 0;
    gboolean sorted = TRUE;
    for (gsize i = 1; i < n; i++) {
        varying |= keys[i] ^ keys[0];
        sorted &= keys[i - 1] <= keys[i];
    }
    if (sorted)
        return;

    g_autofree guint32 *spare_items = g_new(guint32, n);
    g_autofree guint64 *spare_keys = g_new(guint64, n);
    guint32 *item_buffers[] = {items, spare_items};
    guint64 *key_buffers[] = {keys, spare_keys};
    guint from = 0;
    for (guint shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!((varying >> shift) % N_DIGITS))
            continue;
        const guint64 *old_keys = key_buffers[from];
        gsize next[N_DIGITS + 1] = {0};
        for (gsize i = 0; i < n; i++)
            next[(old_keys[i] >> shift) % N_DIGITS + 1]++;
        for (guint digit = 1; digit < N_DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (gsize i = 0; i < n; i++) {
            gsize to = next[(old_keys[i] >> shift) % N_DIGITS]++;
            key_buffers[!from][to] = old_keys[i];
            item_buffers[!from][to] = item_buffers[from][i];
        }
        from = !from;
    }
    if (from)
        memcpy(items, spare_items, n * sizeof *items);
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
