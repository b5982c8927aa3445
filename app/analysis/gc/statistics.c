#include "analysis/gc/statistics.h"

#include "base/sorted.h"

/* Every kind of event begins with its time. */
static guint count_before(const GArray *events, gint64 time_us) {
    gsize size = g_array_get_element_size((GArray *)events);
    guint low = 0;
    for (guint high = events->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (MAX(*(const gint64 *)(events->data + middle * size), 0) < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

LensSlice lens_gc_slice(const GArray *events, LensTimeRange range) {
    guint first = count_before(events, range.start), end = count_before(events, range.end + 1);
    return (LensSlice){first, MAX(end, first) - first};
}

static void count_pause(LensPauseStats *stats, const LensPause *pause) {
    stats->count++;
    if (!stats->longest || pause->duration_us > stats->longest->duration_us)
        stats->longest = pause;
}

static void summarise(LensPauseStats *stats, double *durations_us) {
    gsize n = stats->count;
    double total_us = 0;
    lens_sort_reals(durations_us, n);
    for (gsize i = 0; i < n; i++)
        total_us += durations_us[i];
    stats->total_ms = total_us / 1e3;
    stats->mean_ms = n > 0 ? stats->total_ms / (double)n : NAN;
    stats->p50_ms = lens_quantile(durations_us, n, 0.5) / 1e3;
    stats->p90_ms = lens_quantile(durations_us, n, 0.9) / 1e3;
    stats->p99_ms = lens_quantile(durations_us, n, 0.99) / 1e3;
    stats->p999_ms = lens_quantile(durations_us, n, 0.999) / 1e3;
    stats->max_ms = n > 0 ? durations_us[n - 1] / 1e3 : 0;
}

LensPauseStats lens_pause_stats(const GArray *pauses, LensSlice slice) {
    LensPauseStats stats = {0};
    g_autofree double *durations_us = g_new(double, slice.n + 1);
    for (guint i = 0; i < slice.n; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, slice.first + i);
        durations_us[i] = (double)pause->duration_us;
        count_pause(&stats, pause);
    }
    summarise(&stats, durations_us);
    return stats;
}

static int compare_totals(gconstpointer a, gconstpointer b) {
    const LensPauseStats *first = a, *second = b;
    return (first->total_ms < second->total_ms) - (first->total_ms > second->total_ms);
}

GArray *lens_pause_groups_new(const GArray *pauses, LensSlice slice, gboolean by_cause) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(LensPauseStats));
    g_autoptr(LensNames) keys = lens_names_new();
    g_autofree guint32 *group_of = g_new(guint32, slice.n);
    for (guint i = 0; i < slice.n; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, slice.first + i);
        guint32 key[] = {pause->kind, by_cause ? pause->cause : 0};
        group_of[i] = lens_names_intern(keys, (LensText){(const char *)key, sizeof key}) - 1;
        if (group_of[i] == groups->len)
            g_array_append_vals(groups, &(LensPauseStats){key[0], key[1]}, 1);
        count_pause(&g_array_index(groups, LensPauseStats, group_of[i]), pause);
    }

    g_autofree guint *next = g_new0(guint, groups->len + 1);
    for (guint i = 0; i < groups->len; i++)
        next[i + 1] = next[i] + g_array_index(groups, LensPauseStats, i).count;
    g_autofree double *durations_us = g_new(double, slice.n);
    for (guint i = 0; i < slice.n; i++)
        durations_us[next[group_of[i]]++] =
            (double)g_array_index(pauses, LensPause, slice.first + i).duration_us;
    for (guint i = 0; i < groups->len; i++) {
        LensPauseStats *group = &g_array_index(groups, LensPauseStats, i);
        summarise(group, durations_us + next[i] - group->count);
    }
    g_array_sort(groups, compare_totals);
    return groups;
}

LensStallStats lens_stall_stats(const GArray *stalls, LensSlice slice) {
    LensStallStats stats = {slice.n};
    double total_us = 0;
    for (guint i = 0; i < slice.n; i++) {
        const LensStall *stall = &g_array_index(stalls, LensStall, slice.first + i);
        total_us += (double)stall->total_us;
        if (!stats.longest || stall->one_thread_us > stats.longest->one_thread_us)
            stats.longest = stall;
    }
    stats.total_ms = total_us / 1e3;
    return stats;
}

static double growth(double from, double to) {
    return to < from ? 0 : to - from;
}

LensHeapStats lens_heap_stats(const GArray *heap, LensSlice slice) {
    LensHeapStats stats = {NAN, NAN, NAN};
    double allocated = 0, promoted = NAN;
    for (guint i = slice.first; i < slice.first + slice.n; i++) {
        const LensHeapSample *sample = &g_array_index(heap, LensHeapSample, i);
        stats.peak_mib = fmax(stats.peak_mib, fmaxf(sample->all.before, sample->all.after));
        if (i == slice.first)
            continue;
        allocated += growth(sample[-1].all.after, sample->all.before);
        double mib = sample->is_minor ? growth(sample->old.before, sample->old.after) : NAN;
        if (!isnan(mib))
            promoted = isnan(promoted) ? mib : promoted + mib;
    }
    if (slice.n > 1) {
        const LensHeapSample *first = &g_array_index(heap, LensHeapSample, slice.first);
        double seconds = (double)(first[slice.n - 1].time_us - first->time_us) / 1e6;
        stats.allocation_mib_per_s = seconds > 0 ? allocated / seconds : NAN;
        stats.promotion_mib_per_s = seconds > 0 ? promoted / seconds : NAN;
    }
    return stats;
}
