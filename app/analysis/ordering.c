#include "analysis/ordering.h"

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
