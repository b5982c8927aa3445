#include "io/gc/join.h"

#include "io/neighbours.h"

/* Threads log a little out of order, also across the cut. */
#define OVERLAP_US 20000
#define STAMP_STEP_US 1000

/* Collections that log no pause, or that overlap, leave the counter this far from exact. */
#define COUNT_SLACK 2
#define COUNT_OVERLAP 64

/* Without a counter, the cut may lie in a gap this many times the longest in either part. */
#define GAP_FACTOR 3

/* Two parts agree on the date of time 0 within this, plus what a clock drifts. */
#define DATE_SLACK_US (2 * (gint64)G_USEC_PER_SEC)
#define DRIFT_ONE_IN 5000

/* Rotation cuts only the processes that are alive, which are the last few in a log. */
#define MAX_CANDIDATES 64

#define NO_SEQUEL G_MAXINT64

static gboolean are_alike(const LensGcProcess *a, const LensGcProcess *b) {
    return a->runtime == b->runtime && a->clock == b->clock && a->clock != LENS_GC_CLOCK_NONE &&
           (a->collector == b->collector || a->collector == LENS_COLLECTOR_UNKNOWN ||
            b->collector == LENS_COLLECTOR_UNKNOWN) &&
           g_str_equal(a->name, b->name) &&
           (!*a->sender || !*b->sender || g_str_equal(a->sender, b->sender));
}

/* Whether the first of `later` starts before the last of `earlier` ends. */
static gboolean overlap(const GArray *earlier, const GArray *later, gint64 shift_us) {
    if (earlier->len == 0 || later->len == 0)
        return FALSE;
    const LensPause *last = &g_array_index(earlier, LensPause, earlier->len - 1);
    const LensPause *first = &g_array_index(later, LensPause, 0);
    return first->start_us + shift_us + STAMP_STEP_US < last->start_us + last->duration_us;
}

/* The time between the end of `a` and the start of `b`, if `b` is the same process going on. */
static gint64 measure_cut(const LensGcProcess *a, const LensGcProcess *b, gint64 count_slack) {
    if (a == b || b->saw_start || !are_alike(a, b))
        return NO_SEQUEL;
    gint64 shift_us = b->origin_us - a->origin_us;
    gint64 gap_us = b->first_us + shift_us - a->last_us;
    if (gap_us < -OVERLAP_US || b->first_us + shift_us <= a->first_us ||
        (!a->is_coarse && overlap(a->pauses, b->pauses, shift_us)))
        return NO_SEQUEL;
    if (a->utc_us != LENS_NO_TIME && b->utc_us != LENS_NO_TIME &&
        ABS(b->utc_us - shift_us - a->utc_us) > DATE_SLACK_US + a->last_us / DRIFT_ONE_IN)
        return NO_SEQUEL;

    /* A missing file in between must not pass for a time without pauses. */
    if (a->last_count >= 0 && b->first_count >= 0) {
        gint64 step = b->first_count - a->last_count;
        gboolean is_jvm = a->runtime == LENS_RUNTIME_JVM;
        gboolean goes_on =
            is_jvm ? step <= count_slack && step >= -COUNT_OVERLAP && b->last_count >= a->last_count
                   : step >= 1 && step <= count_slack;
        return goes_on ? gap_us : NO_SEQUEL;
    }
    gint64 usual_us = MAX(a->longest_gap_us, b->longest_gap_us);
    return gap_us / GAP_FACTOR <= usual_us ? gap_us : NO_SEQUEL;
}

/* The process among `processes` that `sequel` continues most closely, or NULL. One that comes after
 * `position` in the log is more likely a restart than a file out of order, so it must fit exactly.
 */
static LensGcProcess *find_prequel(const GPtrArray *processes, const LensGcProcess *sequel,
                                   guint position, gint64 *gap_us) {
    LensGcProcess *best = NULL;
    *gap_us = NO_SEQUEL;
    for (guint i = processes->len - MIN(processes->len, MAX_CANDIDATES); i < processes->len; i++) {
        gint64 cut_us = measure_cut(processes->pdata[i], sequel, i > position ? 1 : COUNT_SLACK);
        if (cut_us < *gap_us) {
            *gap_us = cut_us;
            best = processes->pdata[i];
        }
    }
    return best;
}

/* Every kind of event begins with its time. */
static void append_events(GArray *events, const GArray *more, gint64 shift_us) {
    gsize first = events->len, size = g_array_get_element_size(events);
    g_array_append_vals(events, more->data, more->len);
    for (gsize i = first; i < events->len; i++)
        *(gint64 *)(events->data + i * size) += shift_us;
}

static void append_process(LensGcProcess *process, LensGcProcess *sequel) {
    gint64 shift_us = sequel->origin_us - process->origin_us;
    for (guint i = 0; i < sequel->stalls->len; i++)
        g_array_index(sequel->stalls, LensStall, i).end_us += shift_us;
    append_events(process->pauses, sequel->pauses, shift_us);
    append_events(process->safepoints, sequel->safepoints, shift_us);
    append_events(process->stalls, sequel->stalls, shift_us);
    append_events(process->heap, sequel->heap, shift_us);

    process->last_us = MAX(process->last_us, sequel->last_us + shift_us);
    process->longest_gap_us = MAX(process->longest_gap_us, sequel->longest_gap_us);
    process->last_count = MAX(process->last_count, sequel->last_count);
    if (process->first_count < 0)
        process->first_count = sequel->first_count;
    if (process->collector == LENS_COLLECTOR_UNKNOWN)
        process->collector = sequel->collector;
    process->logs_collections |= sequel->logs_collections;
    process->logs_stalls |= sequel->logs_stalls;
}

static void join_parts(LensGcLog *log) {
    for (guint i = 0; i < log->processes->len;) {
        gint64 gap_us;
        LensGcProcess *prequel = find_prequel(log->processes, log->processes->pdata[i], i, &gap_us);
        if (prequel) {
            append_process(prequel, log->processes->pdata[i]);
            g_ptr_array_remove_index(log->processes, i);
        } else {
            i++;
        }
    }
}

void lens_gc_log_stitch(LensGcLog *log) {
    guint n_parts = log->processes->len;
    lens_gc_log_finish(log);
    join_parts(log);
    if (log->processes->len < n_parts)
        lens_gc_log_finish(log);
}

static void rename_pauses(GArray *pauses, const guint32 *ids) {
    for (guint i = 0; i < pauses->len; i++) {
        LensPause *pause = &g_array_index(pauses, LensPause, i);
        pause->kind = ids[pause->kind];
        pause->cause = ids[pause->cause];
    }
}

static void move_processes(LensGcLog *log, LensGcLog *other) {
    guint32 n_names = lens_names_count(other->names);
    g_autofree guint32 *ids = g_new(guint32, n_names);
    for (guint32 id = 0; id < n_names; id++)
        ids[id] = lens_names_intern(log->names, lens_text(lens_names_get(other->names, id)));

    for (guint i = 0; i < other->processes->len; i++) {
        LensGcProcess *process = other->processes->pdata[i];
        rename_pauses(process->pauses, ids);
        rename_pauses(process->safepoints, ids);
        for (guint j = 0; j < process->stalls->len; j++) {
            LensStall *stall = &g_array_index(process->stalls, LensStall, j);
            stall->kind = ids[stall->kind];
        }
    }
    g_ptr_array_extend_and_steal(log->processes, other->processes);
    other->processes = g_ptr_array_new();
}

/* The run that the one at `index` continues most closely, or NULL. `parts` is by first stamp. */
static LensRun *find_earlier_run(const GPtrArray *parts, guint index) {
    const LensRun *sequel = parts->pdata[index];
    const GPtrArray *processes = sequel->gc->processes;
    LensRun *best = NULL;
    gint64 best_us = NO_SEQUEL;
    /* A part that holds a restart may sort after its sequel. */
    guint end = MIN(parts->len, index + MAX_CANDIDATES);
    for (guint i = index - MIN(index, MAX_CANDIDATES); i < end; i++) {
        LensRun *run = parts->pdata[i];
        for (guint j = 0; run != sequel && j < MIN(processes->len, MAX_CANDIDATES); j++) {
            gint64 gap_us;
            if (find_prequel(run->gc->processes, processes->pdata[j], LENS_NONE, &gap_us) &&
                gap_us < best_us) {
                best_us = gap_us;
                best = run;
            }
        }
    }
    return best;
}

static gint64 get_first_stamp(const LensRun *run) {
    const LensGcProcess *process = run->gc->processes->pdata[0];
    return process->clock == LENS_GC_CLOCK_NONE ? 0 : process->origin_us + process->first_us;
}

static int compare_runs(gconstpointer a, gconstpointer b) {
    gint64 first = get_first_stamp(*(LensRun *const *)a);
    gint64 second = get_first_stamp(*(LensRun *const *)b);
    return (first > second) - (first < second);
}

static void join_rotated(const GPtrArray *runs) {
    /* From the earliest on, each part is copied once. */
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        const LensRun *run = runs->pdata[i];
        if (run->gc && !lens_run_is_absorbed(run))
            g_ptr_array_add(parts, runs->pdata[i]);
    }
    g_ptr_array_sort(parts, compare_runs);

    for (guint i = 0; i < parts->len; i++) {
        LensRun *sequel = parts->pdata[i], *run = find_earlier_run(parts, i);
        if (!run)
            continue;
        move_processes(run->gc, sequel->gc);
        join_parts(run->gc);
        lens_run_absorb(run, sequel);
        parts->pdata[i] = run;
    }
}

void lens_gc_join_runs(const GPtrArray *runs) {
    /* The logs of two machines may fit each other by chance. */
    lens_join_neighbours(runs, LENS_DATA_GC, join_rotated);
    join_rotated(runs);
    for (guint i = 0; i < runs->len; i++) {
        const LensRun *run = runs->pdata[i];
        if (run->gc && run->sources->len > 1)
            lens_gc_log_finish(run->gc);
    }
}
