#include "workspace/repeats.h"

#define MAX_PROBES 32
/* In the trace's unit: pj_dump prints six decimals, and aligned clocks differ in the last. */
#define TOLERANCE 3e-6

static guint count_format(const LensReading *readings, guint n, const LensFormat *format) {
    guint count = 0;
    for (guint i = 0; i < n; i++)
        count += readings[i].format == format;
    return count;
}

/* Several files of one format are taken for different runs. */
void lens_repeats_presume(LensReading *readings, guint n) {
    guint n_raw_runs = 0;
    for (guint i = 0; i < n; i++)
        n_raw_runs += readings[i].runs->len;
    guint n_paje = count_format(readings, n, &lens_format_paje);
    guint n_dumps = count_format(readings, n, &lens_format_pj_dump);
    for (guint i = 0; i < n && n_raw_runs + n_paje > 0; i++) {
        LensReading *reading = &readings[i];
        const LensFormat *format = reading->format;
        if (format == &lens_format_paje)
            reading->repeats = n_raw_runs > 0 && n_paje == 1;
        else if (format == &lens_format_tasks_rec || format == &lens_format_activity)
            reading->repeats = n_raw_runs > 0;
        else if (format == &lens_format_pj_dump)
            reading->repeats = n_dumps <= MAX(n_paje, 1);
        reading->is_stranger |= reading->match == LENS_MATCH_MAYBE && !reading->repeats;
        reading->settled |= reading->repeats || reading->is_stranger;
    }
}

/* The run in the head of the file, or NULL. */
static LensRun *read_sample(const LensReading *reading, const LensLoad *load) {
    LensLoad own = {.cancellable = load->cancellable};
    g_autoptr(LensInput) input = lens_input_open(reading->file->path, &own, NULL);
    g_autoptr(GPtrArray) runs = lens_runs_new();
    g_autoptr(GError) error = NULL;
    if (!input)
        return NULL;
    lens_input_stop_at_head(input);
    return reading->format->read(input, runs, &error) ? lens_run_ref(runs->pdata[0]) : NULL;
}

static gboolean has_state_starting(const LensTrace *trace, double time) {
    const LensTimeRange near = {lens_trace_from_unit(trace, time - TOLERANCE),
                                lens_trace_from_unit(trace, time + TOLERANCE)};
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensIntervals *top = lens_trace_lane(trace, i)->levels;
        gsize first, last;
        lens_intervals_find(top, near, &first, &last);
        if (first < last && top->start[last - 1] >= near.start)
            return TRUE;
    }
    return FALSE;
}

/* Runs may begin alike, so each lane's latest state is the one to look for. */
static gboolean is_part_of(const LensTrace *sample, const LensTrace *trace) {
    /* pj_dump rounds a container's end to six digits. */
    if (lens_trace_to_unit(sample, sample->span.end) >
        lens_trace_to_unit(trace, trace->span.end) * (1 + 1e-5) + TOLERANCE)
        return FALSE;
    guint n_probes = 0, n_found = 0;
    for (guint i = 0; i < sample->lanes->len && n_probes < MAX_PROBES; i++) {
        const LensIntervals *top = lens_trace_lane(sample, i)->levels;
        if (top->count == 0 || top->start[top->count - 1] == 0)
            continue;
        n_probes++;
        n_found +=
            has_state_starting(trace, lens_trace_to_unit(sample, top->start[top->count - 1]));
    }
    return n_probes > 0 ? 4 * n_found >= 3 * n_probes : sample->is_starpu == trace->is_starpu;
}

static gboolean is_part_of_any(const LensTrace *sample, const LensReading *readings, guint n) {
    for (guint i = 0; i < n; i++) {
        for (guint j = 0; j < readings[i].runs->len; j++) {
            const LensRun *run = g_ptr_array_index(readings[i].runs, j);
            if (run->trace && is_part_of(sample, run->trace))
                return TRUE;
        }
    }
    return FALSE;
}

void lens_repeats_verify(LensReading *readings, guint n, const LensLoad *load) {
    for (LensReading *reading = readings; reading < readings + n; reading++) {
        const gboolean is_paje = reading->format == &lens_format_paje;
        if (!reading->repeats || !(is_paje || reading->format == &lens_format_pj_dump))
            continue;
        g_autoptr(LensRun) sample = read_sample(reading, load);
        if (!sample || is_part_of_any(sample->trace, readings, n))
            continue;
        reading->repeats = FALSE;
        /* A new run overwrites the raw trace, and leaves the conversion of the last one. */
        if (is_paje && sample->trace->is_starpu)
            lens_fail(&reading->error, LENS_ERROR_INPUT, "%s",
                      _("the raw trace beside it lacks its states, so it holds another run, or "
                        "more of this one; open it by name to see it"));
        else
            reading->settled = FALSE;
    }
}
