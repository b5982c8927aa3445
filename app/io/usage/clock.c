#include "io/usage/clock.h"

#include "base/number.h"
#include "base/sorted.h"

#define QUARTER_HOUR_US (15 * G_TIME_SPAN_MINUTE)
#define HALF_HOUR_US (30 * G_TIME_SPAN_MINUTE)

/* The median of the first steps between samples. */
static gint64 find_usual_step(const gint64 *stamps, gsize n) {
    double steps[99];
    gsize n_steps = MIN(n - 1, G_N_ELEMENTS(steps));
    for (gsize i = 0; i < n_steps; i++)
        steps[i] = (double)(stamps[i + 1] - stamps[i]);
    lens_sort_reals(steps, n_steps);
    return n_steps > 0 ? (gint64)steps[(n_steps - 1) / 2] : 0;
}

static gint64 find_next_quarter(gint64 stamp_us) {
    return stamp_us - stamp_us % QUARTER_HOUR_US + QUARTER_HOUR_US;
}

/* Clocks change by an hour or half an hour, on a quarter of an hour, and sampling goes on at its
 * usual pace meanwhile. Returns the shift, or 0. */
static gint64 guess_shift(gint64 before, gint64 after, gint64 usual_step) {
    if (usual_step < 0 || (after >= before && after - before < HALF_HOUR_US))
        return 0;
    gint64 patience =
        CLAMP(3 * usual_step, 2 * G_TIME_SPAN_SECOND, usual_step + G_TIME_SPAN_MINUTE);
    const gint64 shifts[] = {G_TIME_SPAN_HOUR, -G_TIME_SPAN_HOUR, HALF_HOUR_US, -HALF_HOUR_US};
    for (gsize i = 0; i < G_N_ELEMENTS(shifts) && patience < QUARTER_HOUR_US; i++) {
        gint64 unshifted = after - shifts[i];
        if (unshifted >= find_next_quarter(before) && unshifted - before <= patience)
            return shifts[i];
    }
    return 0;
}

static int compare_samples(gconstpointer first, gconstpointer second, gpointer times) {
    gint64 a = ((const gint64 *)times)[*(const guint32 *)first];
    gint64 b = ((const gint64 *)times)[*(const guint32 *)second];
    return (a > b) - (a < b);
}

static void sort_samples(LensUsage *usage) {
    gsize n = usage->n_samples;
    g_autofree guint32 *order = g_new(guint32, n);
    for (gsize i = 0; i < n; i++)
        order[i] = i;
    g_qsort_with_data(order, n, sizeof *order, compare_samples, usage->elapsed_us);
    g_autofree gint64 *times = g_memdup2(usage->elapsed_us, n * sizeof *times);
    for (gsize i = 0; i < n; i++)
        usage->elapsed_us[i] = times[order[i]];
    for (guint c = 0; c < usage->columns->len; c++) {
        double *values = g_array_index(usage->columns, LensUsageColumn, c).values;
        g_autofree double *unsorted = g_memdup2(values, n * sizeof *values);
        for (gsize i = 0; i < n; i++)
            values[i] = unsorted[order[i]];
    }
}

void lens_usage_settle_clock(LensUsage *usage, const LensZone *zones, const LensInput *input) {
    gint64 *times = usage->elapsed_us;
    gint64 usual_step = find_usual_step(times, usage->n_samples);
    gint64 shift = 0;
    gint64 before = times[0];
    gboolean in_order = TRUE;
    for (gsize i = 1; i < usage->n_samples; i++) {
        gboolean is_stated = zones[i - 1].known && zones[i].known;
        gint64 shift_us = is_stated
                              ? (zones[i].offset_s - zones[i - 1].offset_s) * G_TIME_SPAN_SECOND
                              : guess_shift(before, times[i], usual_step);
        if (shift_us != 0) {
            LensClockChange change = {find_next_quarter(before), shift_us};
            g_array_append_val(usage->clock_changes, change);
            shift += shift_us;
        }
        if (shift_us != 0 && !is_stated) {
            g_autofree char *when = lens_date_dup(find_next_quarter(before));
            lens_input_warn(input, 0, _("the clocks changed by %+d min at %s; times are corrected"),
                            (int)(shift_us / G_TIME_SPAN_MINUTE), when);
        }
        before = times[i];
        times[i] -= shift;
        in_order = in_order && times[i] >= times[i - 1];
    }
    if (!in_order) {
        lens_input_warn(input, 0, _("the rows are not in time order; they were sorted"));
        sort_samples(usage);
    }
    if (usual_step == 0 && usage->n_samples > 2)
        lens_input_warn(input, 0, _("many samples share one time: were the times saved rounded?"));
    usage->first_local_us = times[0];
    usage->zone = zones[0];
    for (gsize i = 0; i < usage->n_samples; i++)
        times[i] -= usage->first_local_us;
}
