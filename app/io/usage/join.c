#include "io/usage/join.h"

#include "io/neighbours.h"
#include "model/cycles.h"
#include "model/time-sort.h"

/* The log that covers a time is among the last few to start before it. */
#define MAX_CANDIDATES 64

typedef struct {
    gint64 start_us, end_us;
    LensRun *run;
} Log;

static gboolean has_only(const LensRun *run, LensData data) {
    return lens_run_get_data(run) == data;
}

/* The faststat logs that have no cycles yet, by their start. */
static GArray *list_free_logs(const GPtrArray *runs) {
    GArray *logs = g_array_new(FALSE, FALSE, sizeof(Log));
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!has_only(run, LENS_DATA_USAGE))
            continue;
        gint64 start_us = run->usage->first_local_us;
        Log log = {start_us, start_us + run->usage->elapsed_us[run->usage->n_samples - 1], run};
        g_array_append_val(logs, log);
    }
    lens_sort_by_time(logs);
    return logs;
}

/* NULL unless exactly one log that is still free covers the time. */
static LensRun *find_covering(const GArray *logs, gint64 time_us) {
    guint low = 0, high = logs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(logs, Log, middle).start_us <= time_us)
            low = middle + 1;
        else
            high = middle;
    }
    LensRun *found = NULL;
    for (guint i = low - MIN(low, MAX_CANDIDATES); i < low; i++) {
        const Log *log = &g_array_index(logs, Log, i);
        if (log->end_us < time_us || log->run->cycles)
            continue;
        if (found)
            return NULL;
        found = log->run;
    }
    return found;
}

static void join_by_time(const GPtrArray *runs) {
    g_autoptr(GArray) logs = list_free_logs(runs);
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (!has_only(run, LENS_DATA_CYCLES))
            continue;
        const GArray *marks = run->cycles->marks;
        LensRun *partner =
            find_covering(logs, g_array_index(marks, LensCycleMark, marks->len / 2).local_us);
        if (partner)
            lens_run_absorb(partner, run);
    }
}

static void join_to_only_log(const GPtrArray *runs) {
    g_autoptr(GArray) logs = list_free_logs(runs);
    LensRun *only = logs->len == 1 ? g_array_index(logs, Log, 0).run : NULL;
    for (guint i = 0; i < runs->len && only && !only->cycles; i++) {
        if (has_only(g_ptr_array_index(runs, i), LENS_DATA_CYCLES))
            lens_run_absorb(only, g_ptr_array_index(runs, i));
    }
}

void lens_usage_join_runs(const GPtrArray *runs) {
    lens_join_neighbours(runs, LENS_DATA_USAGE | LENS_DATA_CYCLES, join_by_time);
    join_by_time(runs);
    lens_join_neighbours(runs, LENS_DATA_USAGE | LENS_DATA_CYCLES, join_to_only_log);
    join_to_only_log(runs);
}
