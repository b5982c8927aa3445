#include "analysis/cycles.h"

#include "base/bulk.h"
#include "base/number.h"
#include "base/sorted.h"

void lens_cycle_usage_free(LensCycleUsage *usage) {
    g_free(usage->time_s);
    g_free(usage->cpu);
    g_array_unref(usage->cycles);
    g_free(usage);
}

/* The first mark, of those from `from` on, that was written after a change of clocks. When they go
 * back, an hour's stamps occur twice: the marks then step back too, unless they lie in its second
 * pass alone. */
static guint find_first_after(const GArray *marks, guint from, const LensClockChange *change,
                              gint64 sampled_from) {
    gint64 repeated_from = change->at_us + MIN(change->shift_us, 0);
    gint64 first_us = g_array_index(marks, LensCycleMark, from).local_us;
    gint64 before = first_us;
    for (guint i = from; i < marks->len; i++) {
        gint64 stamp = g_array_index(marks, LensCycleMark, i).local_us;
        if (stamp < before && stamp >= repeated_from)
            return i;
        if (stamp >= change->at_us)
            return first_us >= repeated_from ? from : i;
        before = stamp;
    }
    return before < sampled_from && first_us >= repeated_from ? from : marks->len;
}

static int compare_marks(gconstpointer first, gconstpointer second) {
    const LensCycleMark *a = first;
    const LensCycleMark *b = second;
    return (a->local_us > b->local_us) - (a->local_us < b->local_us);
}

/* A copy of the marks, in order, whose times count from the first sample as the samples' do. */
static GArray *place_marks(const LensUsage *usage, const LensCycles *cycles) {
    const GArray *changes = usage->clock_changes;
    GArray *marks = g_array_copy(cycles->marks);
    gint64 shift_us = 0;
    for (guint c = 0, i = 0; i < marks->len; c++) {
        const LensClockChange *change =
            c < changes->len ? &g_array_index(changes, LensClockChange, c) : NULL;
        guint end = change ? find_first_after(marks, i, change, usage->first_local_us) : marks->len;
        for (; i < end; i++) {
            LensCycleMark *mark = &g_array_index(marks, LensCycleMark, i);
            gint64 zone_us = (mark->zone.offset_s - usage->zone.offset_s) * G_TIME_SPAN_SECOND;
            mark->local_us -= usage->first_local_us +
                              (mark->zone.known && usage->zone.known ? zone_us : shift_us);
        }
        shift_us += change ? change->shift_us : 0;
    }
    g_array_sort(marks, compare_marks);
    return marks;
}

static gboolean check_overlap(const LensUsage *usage, const GArray *marks, GError **error) {
    const gint64 ends[] = {0, usage->elapsed_us[usage->n_samples - 1],
                           g_array_index(marks, LensCycleMark, 0).local_us,
                           g_array_index(marks, LensCycleMark, marks->len - 1).local_us};
    if (ends[2] <= ends[1] && ends[3] >= ends[0])
        return TRUE;
    g_auto(GStrv) dates = g_new0(char *, G_N_ELEMENTS(ends) + 1);
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        dates[i] = lens_date_dup(usage->first_local_us + ends[i]);
    return lens_fail(error, LENS_ERROR_INPUT,
                     _("the logs do not overlap in time: the samples run from %s to %s, and the "
                       "cycles from %s to %s"),
                     dates[0], dates[1], dates[2], dates[3]);
}

/* Fills in the cycles' numbers and times, and returns when the first one starts. */
static gint64 list_cycles(GArray *cycles, const GArray *marks) {
    gint64 origin_us = 0;
    for (guint i = 0; i < marks->len; i++) {
        const LensCycleMark *mark = &g_array_index(marks, LensCycleMark, i);
        if (cycles->len == 0)
            origin_us = mark->local_us;
        double time_s = (double)(mark->local_us - origin_us) / 1e6;
        if (!mark->is_end)
            g_array_append_vals(cycles, &(LensCycle){mark->cycle, time_s, .unfinished = TRUE}, 1);
        /* An end may be logged just after the next start. */
        for (guint back = 1; mark->is_end && back <= MIN(cycles->len, 2); back++) {
            LensCycle *cycle = &g_array_index(cycles, LensCycle, cycles->len - back);
            if (cycle->unfinished && cycle->number == mark->cycle) {
                cycle->end_s = time_s;
                cycle->unfinished = FALSE;
                break;
            }
        }
    }
    for (guint i = 0; i + 1 < cycles->len; i++) {
        LensCycle *cycle = &g_array_index(cycles, LensCycle, i);
        cycle->end_s = cycle->unfinished ? cycle[1].start_s : cycle->end_s;
        cycle->unfinished = FALSE;
    }
    return origin_us;
}

gsize lens_cycle_usage_count_before(const LensCycleUsage *usage, double time_s,
                                    gboolean inclusive) {
    return lens_sorted_count_below(usage->time_s, usage->n,
                                   inclusive ? nextafter(time_s, INFINITY) : time_s);
}

double lens_mean_of_samples(const double *values, gsize first, gsize last) {
    double sum = 0;
    gsize count = 0;
    for (gsize i = first; values && i < last; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            count++;
        }
    }
    return count > 0 ? sum / (double)count : NAN;
}

static gboolean is_saturated(const double *values, gsize first, gsize last) {
    gsize n_saturated = 0;
    gsize n_known = 0;
    for (gsize i = first; values && i < last; i++) {
        n_saturated += values[i] >= LENS_SATURATED_PERCENT;
        n_known += !isnan(values[i]);
    }
    return n_saturated > 0 && 2 * n_saturated >= n_known;
}

const char *lens_cycle_usage_find_bound(const LensCycleUsage *usage, gsize first, gsize last) {
    static const char *const names[] = {"neither", "cpu", "gpu", "both"};
    return names[is_saturated(usage->cpu, first, last) + 2 * is_saturated(usage->gpu, first, last)];
}

/* The first sample from `sample` on that is not before `time_s`. */
static gsize skip_samples(const LensCycleUsage *usage, gsize sample, double time_s) {
    while (sample < usage->n && usage->time_s[sample] < time_s)
        sample++;
    return sample;
}

/* Of the finished cycles from `first` up to `end`. */
static double *sort_durations(const LensCycleUsage *usage, guint first, guint end, gsize *n) {
    double *durations = g_new(double, end - first + 1);
    *n = 0;
    for (guint i = first; i < end; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(usage, i);
        if (!cycle->unfinished)
            durations[(*n)++] = cycle->end_s - cycle->start_s;
    }
    lens_sort_reals(durations, *n);
    return durations;
}

double lens_cycles_find_median_s(const LensCycleUsage *usage, guint first, guint last) {
    gsize n = 0;
    g_autofree double *durations = sort_durations(usage, first, last + 1, &n);
    return lens_quantile(durations, n, 0.5);
}

static void measure_cycles(LensCycleUsage *usage) {
    gsize sample = 0;
    for (guint i = 0; i < usage->cycles->len; i++) {
        LensCycle *cycle = &g_array_index(usage->cycles, LensCycle, i);
        if (cycle->unfinished)
            cycle->end_s = MAX(cycle->start_s, usage->time_s[usage->n - 1]);
        cycle->first = sample = skip_samples(usage, sample, cycle->start_s);
        cycle->last = cycle->unfinished ? usage->n : skip_samples(usage, sample, cycle->end_s);
        cycle->cpu = lens_mean_of_samples(usage->cpu, cycle->first, cycle->last);
        cycle->gpu = lens_mean_of_samples(usage->gpu, cycle->first, cycle->last);
        if (!isnan(cycle->cpu) || !isnan(cycle->gpu))
            cycle->bound = lens_cycle_usage_find_bound(usage, cycle->first, cycle->last);
    }
    gsize n = 0;
    g_autofree double *durations = sort_durations(usage, 0, usage->cycles->len, &n);
    usage->median_s = lens_quantile(durations, n, 0.5);
    double fence = lens_outlier_fence(durations, n);
    for (guint i = 0; i < usage->cycles->len; i++) {
        LensCycle *cycle = &g_array_index(usage->cycles, LensCycle, i);
        cycle->slow = !cycle->unfinished && cycle->end_s - cycle->start_s > fence;
    }
}

/* All but the idle time; without that column, the sum of faststat's other CPU columns. */
static void find_cpu_usage(LensCycleUsage *result, const LensUsage *usage) {
    static const char *const busy[] = {"cpu.user", "cpu.nice",    "cpu.sys",   "cpu.iowait",
                                       "cpu.irq",  "cpu.softirq", "cpu.steal", NULL};
    const LensUsageColumn *idle = lens_usage_find_column(usage, "cpu.idle");
    for (guint c = 0; c < usage->columns->len; c++) {
        const LensUsageColumn *column = &g_array_index(usage->columns, LensUsageColumn, c);
        if (idle ? column != idle : !g_strv_contains(busy, column->name))
            continue;
        gboolean is_first = !result->cpu;
        if (is_first)
            result->cpu = lens_bulk_realloc(NULL, result->n, sizeof(double));
        result->cpu_digits = MAX(result->cpu_digits, column->digits);
        for (gsize i = 0; i < result->n; i++)
            result->cpu[i] = idle ? 100 - column->values[i]
                                  : column->values[i] + (is_first ? 0 : result->cpu[i]);
    }
}

LensCycleUsage *lens_cycle_usage_new(const LensUsage *usage, const LensCycles *cycles,
                                     GError **error) {
    g_autoptr(GArray) marks = cycles ? place_marks(usage, cycles) : NULL;
    if (marks && !check_overlap(usage, marks, error))
        return NULL;
    LensCycleUsage *result = g_new(LensCycleUsage, 1);
    *result = (LensCycleUsage){usage,
                               usage->n_samples,
                               lens_bulk_realloc(NULL, usage->n_samples, sizeof(double)),
                               .time_digits = 3,
                               .cpu_digits = 2,
                               .gpu_digits = 2,
                               .cycles = g_array_new(FALSE, FALSE, sizeof(LensCycle))};
    gint64 origin_us = marks ? list_cycles(result->cycles, marks) : 0;
    result->origin_local_us = usage->first_local_us + origin_us;
    for (gsize i = 0; i < result->n; i++) {
        gint64 time_us = usage->elapsed_us[i] - origin_us;
        result->time_s[i] = (double)time_us / 1e6;
        result->time_digits = time_us % 1000 != 0 ? 6 : result->time_digits;
    }
    find_cpu_usage(result, usage);
    const LensUsageColumn *gpu = lens_usage_find_column(usage, "nvml.usage");
    if (gpu) {
        result->gpu = gpu->values;
        result->gpu_digits = MAX(result->gpu_digits, gpu->digits);
    }
    measure_cycles(result);
    return result;
}

void lens_cycles_fold(const LensCycleUsage *usage, const double *values, guint first, guint last,
                      guint n_phases, double *const quartiles[3]) {
    g_autofree double *seen = g_new(double, last - first + 1);
    for (guint phase = 0; phase < n_phases; phase++) {
        gsize n = 0;
        for (guint i = first; i <= last; i++) {
            const LensCycle *cycle = lens_cycle_usage_get(usage, i);
            if (cycle->unfinished || cycle->first >= cycle->last)
                continue;
            /* A sample describes the period that it ends, so take the cycle's next one. */
            double time_s =
                cycle->start_s + (cycle->end_s - cycle->start_s) * phase / (n_phases - 1);
            gsize sample =
                cycle->first + lens_sorted_count_below(usage->time_s + cycle->first,
                                                       cycle->last - cycle->first - 1, time_s);
            if (!isnan(values[sample]))
                seen[n++] = values[sample];
        }
        lens_sort_reals(seen, n);
        for (int q = 0; q < 3; q++)
            quartiles[q][phase] = lens_quantile(seen, n, 0.25 * (q + 1));
    }
}
