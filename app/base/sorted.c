#include "base/sorted.h"

/* An integer that sorts as the real does. */
static inline guint64 sort_key(double value) {
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (guint64)1 << 63;
}

static void insertion_sort(double *values, gsize n) {
    for (gsize i = 1; i < n; i++) {
        double value = values[i];
        gsize j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

void lens_sort_reals(double *values, gsize n) {
    if (n < 100) {
        insertion_sort(values, n);
        return;
    }
    g_autofree double *spare = g_new(double, n);
    double *from = values;
    double *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        gsize starts[257] = {0};
        for (gsize i = 0; i < n; i++)
            starts[(sort_key(from[i]) >> shift & 255) + 1]++;
        if (starts[(sort_key(from[0]) >> shift & 255) + 1] == n)
            continue;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (gsize i = 0; i < n; i++)
            to[starts[sort_key(from[i]) >> shift & 255]++] = from[i];
        double *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != values)
        memcpy(values, from, n * sizeof *values);
}

double lens_quantile(const double *sorted, gsize n, double q) {
    if (n == 0)
        return NAN;
    double position = q * (double)(n - 1);
    gsize below = (gsize)position;
    if (below + 1 >= n)
        return sorted[n - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

double lens_outlier_fence(const double *sorted, gsize n) {
    double q1 = lens_quantile(sorted, n, 0.25);
    double q3 = lens_quantile(sorted, n, 0.75);
    return fmax(q3 + 1.5 * (q3 - q1), 1.2 * lens_quantile(sorted, n, 0.5));
}

gsize lens_sorted_count_below(const double *sorted, gsize n, double limit) {
    gsize low = 0;
    while (low < n) {
        gsize middle = low + (n - low) / 2;
        if (sorted[middle] < limit)
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}
