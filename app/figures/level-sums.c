#include "figures/level-sums.h"

#include "base/parallel.h"
#include "base/pyramid.h"

/* Each batch has totals of its own. Their number does not follow the threads, so neither does the
 * rounding of the sums. */
#define MAX_BATCHES 16
#define MAX_TOTALS 65536

typedef struct {
    LensLoop loop;
    GArray *levels;
    LensTimeRange range;
    guint n_batches;
    LensTotal *totals[MAX_BATCHES];
} Summing;

static void sum_batch(LensLoop *loop, guint batch) {
    const Summing *summing = (const Summing *)loop;
    gsize n = summing->levels->len;
    for (gsize i = n * batch / summing->n_batches; i < n * (batch + 1) / summing->n_batches; i++) {
        LensLevelSum *level = &g_array_index(summing->levels, LensLevelSum, i);
        level->sum = lens_intervals_sum(level->intervals, summing->range, level->counted,
                                        summing->totals[batch]);
    }
}

void lens_levels_sum(GArray *levels, LensTimeRange range, LensTotal *totals, guint n_states) {
    g_autoptr(GPtrArray) all = g_ptr_array_sized_new(levels->len);
    for (guint i = 0; i < levels->len; i++)
        g_ptr_array_add(all, (gpointer)g_array_index(levels, LensLevelSum, i).intervals);
    lens_pyramids_prepare(all);

    guint n_batches = CLAMP(MAX_TOTALS / (n_states + 1), 1, MAX_BATCHES);
    Summing summing = {{sum_batch}, levels, range, n_batches, {totals}};
    for (guint batch = 1; batch < n_batches; batch++)
        summing.totals[batch] = g_new0(LensTotal, n_states + 1);
    lens_parallel_for(&summing.loop, n_batches);
    for (guint batch = 1; batch < n_batches; batch++) {
        for (guint state = 0; state < n_states; state++)
            lens_total_add(&totals[state], summing.totals[batch][state]);
        g_free(summing.totals[batch]);
    }
}
