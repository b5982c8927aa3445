#include "analysis/task-stats.h"

#include "analysis/task-order.h"
#include "base/id-map.h"
#include "base/number.h"
#include "base/sorted.h"

/* A type while its tasks are counted. Times are in ticks, which add up exactly. */
typedef struct {
    guint32 name, group;
    const char *text;
    gsize count, first, filled;
    double total, flops, time_with_flops;
} Tally;

static int compare_tallies(gconstpointer a, gconstpointer b) {
    const Tally *x = a, *y = b;
    if (x->group != y->group)
        return x->group < y->group ? -1 : 1;
    return lens_natural_compare(x->text, y->text);
}

/* Gives each task its tally in `tally_of`, or LENS_NONE. */
static GArray *count_tasks(const LensTrace *trace, LensTimeRange range,
                           const LensGrouping *grouping, guint32 *tally_of) {
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    g_auto(LensIdMap) known = {0};
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        tally_of[i] = LENS_NONE;
        if (!lens_task_starts_in(task, range))
            continue;
        guint32 group = grouping->of_container[lens_trace_worker(trace, task->worker)->container];
        tally_of[i] = lens_id_map_get(&known, lens_id_pair(group, task->name));
        if (tally_of[i] == LENS_NONE) {
            Tally tally = {task->name, group, lens_trace_name(trace, task->name)};
            tally_of[i] = tallies->len;
            lens_id_map_set(&known, lens_id_pair(group, task->name), tally_of[i]);
            g_array_append_val(tallies, tally);
        }
        Tally *tally = &g_array_index(tallies, Tally, tally_of[i]);
        double duration = (double)(task->end - task->start);
        tally->count++;
        tally->total += duration;
        tally->flops += task->flops;
        tally->time_with_flops += task->flops > 0 ? duration : 0;
    }
    return tallies;
}

LensTaskStats *lens_task_stats_new(const LensTrace *trace, LensTimeRange range, LensBy by) {
    LensTaskStats *stats = g_new0(LensTaskStats, 1);
    stats->grouping = lens_grouping_new(trace, by);
    g_autofree guint32 *tally_of = g_new(guint32, trace->tasks->len);
    g_autoptr(GArray) tallies = count_tasks(trace, range, stats->grouping, tally_of);

    for (guint i = 0; i < tallies->len; i++) {
        g_array_index(tallies, Tally, i).first = stats->count;
        stats->count += g_array_index(tallies, Tally, i).count;
    }
    stats->durations_ms = g_new(double, stats->count);
    double ticks_per_ms = (double)lens_power_of_ten(trace->digits) / trace->unit_ms;
    for (guint i = 0; i < trace->tasks->len; i++) {
        if (tally_of[i] == LENS_NONE)
            continue;
        const LensTask *task = lens_trace_task(trace, i);
        Tally *tally = &g_array_index(tallies, Tally, tally_of[i]);
        stats->durations_ms[tally->first + tally->filled++] =
            (double)(task->end - task->start) / ticks_per_ms;
    }

    g_array_sort(tallies, compare_tallies);
    stats->types = g_array_sized_new(FALSE, FALSE, sizeof(LensTypeStats), tallies->len);
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        lens_sort_reals(stats->durations_ms + tally->first, tally->count);
        double ms_with_flops = tally->time_with_flops / ticks_per_ms;
        LensTypeStats type = {.name = tally->name,
                              .group = g_ptr_array_index(stats->grouping->labels, tally->group),
                              .count = tally->count,
                              .durations_ms = stats->durations_ms + tally->first,
                              .total_ms = tally->total / ticks_per_ms,
                              .gflops =
                                  ms_with_flops > 0 ? tally->flops / ms_with_flops / 1e6 : NAN};
        stats->total_ms += type.total_ms;
        g_array_append_val(stats->types, type);
    }
    return stats;
}

void lens_task_stats_free(LensTaskStats *stats) {
    g_array_unref(stats->types);
    lens_grouping_free(stats->grouping);
    g_free(stats->durations_ms);
    g_free(stats);
}

double lens_type_stats_quantile(const LensTypeStats *type, double q) {
    return lens_quantile(type->durations_ms, type->count, q);
}
