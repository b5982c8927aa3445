#include "model/gc-log.h"

#include "model/time-sort.h"

/* With no collection counter, a start counts as cut off if the first stamp is later than both. */
#define LATE_START_US (60 * (gint64)G_USEC_PER_SEC)
#define LATE_START_GAPS 10

/* Far beyond any stamp, and far from overflow. */
#define LATEST_US (G_MAXINT64 / 16)

LensGcProcess *lens_gc_process_new(LensRuntime runtime, LensText name, LensText sender) {
    LensGcProcess *process = g_new(LensGcProcess, 1);
    *process = (LensGcProcess){
        .name = g_strndup(name.data, name.length),
        .sender = g_strndup(sender.data, sender.length),
        .runtime = runtime,
        .first_us = LENS_NO_TIME,
        .last_us = LENS_NO_TIME,
        .wall_us = LENS_NO_TIME,
        .utc_us = LENS_NO_TIME,
        .first_count = -1,
        .last_count = -1,
        .pauses = g_array_new(FALSE, FALSE, sizeof(LensPause)),
        .safepoints = g_array_new(FALSE, FALSE, sizeof(LensPause)),
        .stalls = g_array_new(FALSE, FALSE, sizeof(LensStall)),
        .heap = g_array_new(FALSE, FALSE, sizeof(LensHeapSample)),
    };
    return process;
}

void lens_gc_process_free(LensGcProcess *process) {
    g_free(process->name);
    g_free(process->sender);
    g_array_unref(process->pauses);
    g_array_unref(process->safepoints);
    g_array_unref(process->stalls);
    g_array_unref(process->heap);
    g_free(process);
}

const char *lens_gc_process_describe(const LensGcProcess *process) {
    static const char *const jvms[] = {"JVM",     "JVM, Serial",     "JVM, Parallel", "JVM, CMS",
                                       "JVM, G1", "JVM, Shenandoah", "JVM, ZGC"};
    switch (process->runtime) {
    case LENS_RUNTIME_DART:
        return "Dart";
    case LENS_RUNTIME_V8:
        return "V8";
    case LENS_RUNTIME_GO:
        return "Go";
    default:
        return jvms[process->collector];
    }
}

gboolean lens_gc_process_hides_stalls(const LensGcProcess *process) {
    gboolean can_stall = process->runtime == LENS_RUNTIME_GO ||
                         process->collector == LENS_COLLECTOR_SHENANDOAH ||
                         process->collector == LENS_COLLECTOR_Z;
    return can_stall && !process->logs_stalls;
}

static gint64 find_longest_gap(const LensGcProcess *process) {
    const GArray *pauses = process->pauses->len > 0 ? process->pauses : process->safepoints;
    gint64 longest = 0;
    for (guint i = 1; i < pauses->len; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, i);
        longest = MAX(longest, pause->start_us - pause[-1].start_us);
    }
    return longest;
}

gint64 lens_gc_process_get_logged_from(const LensGcProcess *process) {
    if (process->clock != LENS_GC_CLOCK_UPTIME || process->saw_start)
        return 0;
    if (process->first_count < 0 && (process->first_us < LATE_START_US ||
                                     process->first_us / LATE_START_GAPS < process->longest_gap_us))
        return 0;

    gint64 from = process->first_us;
    if (process->pauses->len > 0)
        from = MIN(from, g_array_index(process->pauses, LensPause, 0).start_us);
    if (process->safepoints->len > 0)
        from = MIN(from, g_array_index(process->safepoints, LensPause, 0).start_us);
    return MAX(from, 0);
}

static void clear_stream(gpointer stream) {
    g_free(((LensGcStream *)stream)->name);
}

LensGcLog *lens_gc_log_new(void) {
    LensGcLog *log = g_new0(LensGcLog, 1);
    log->names = lens_names_new();
    log->processes = g_ptr_array_new_with_free_func((GDestroyNotify)lens_gc_process_free);
    log->streams = g_array_new(FALSE, FALSE, sizeof(LensGcStream));
    g_array_set_clear_func(log->streams, clear_stream);
    return log;
}

void lens_gc_log_free(LensGcLog *log) {
    if (!log)
        return;
    lens_names_free(log->names);
    g_ptr_array_unref(log->processes);
    g_array_unref(log->streams);
    g_free(log);
}

/* A union of pauses that only seem to overlap would lose their time. */
static void push_apart(GArray *pauses) {
    gint64 end_us = 0;
    for (guint i = 0; i < pauses->len; i++) {
        LensPause *pause = &g_array_index(pauses, LensPause, i);
        pause->start_us = MAX(pause->start_us, end_us);
        end_us = MIN(pause->start_us + pause->duration_us, LATEST_US);
    }
}

static void add_stream(LensGcLog *log, GHashTable *uses, const char *name,
                       const LensGcProcess *process, const GArray *pauses) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    g_hash_table_insert(uses, (gpointer)name, GUINT_TO_POINTER(number));

    LensGcStream stream = {
        .name = number > 1 ? g_strdup_printf("%s#%u", name, number) : g_strdup(name),
        .process = process,
        .pauses = pauses,
    };
    for (guint i = 0; i < pauses->len; i++) {
        const LensPause *pause = &g_array_index(pauses, LensPause, i);
        stream.end_us = MAX(stream.end_us, pause->start_us + pause->duration_us);
    }
    g_array_append_val(log->streams, stream);
}

/* The user's own program comes before the runtime's services, and any pauses before none. */
static int rank_stream(const LensGcStream *stream) {
    if (stream->pauses->len == 0)
        return 0;
    if (g_str_equal(stream->name, "kernel-servic") || g_str_equal(stream->name, "vm-service"))
        return 1;
    if (stream->pauses == stream->process->safepoints)
        return 2;
    return g_str_equal(stream->name, "main") || g_str_equal(stream->name, "gc") ? 4 : 3;
}

void lens_gc_log_finish(LensGcLog *log) {
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_size(log->streams, 0);
    for (guint i = 0; i < log->processes->len; i++) {
        LensGcProcess *process = log->processes->pdata[i];
        if (process->is_coarse)
            push_apart(process->pauses);
        lens_sort_by_time(process->pauses);
        lens_sort_by_time(process->safepoints);
        lens_sort_by_time(process->stalls);
        lens_sort_by_time(process->heap);
        process->longest_gap_us = find_longest_gap(process);
        if (process->logs_collections || process->safepoints->len == 0)
            add_stream(log, uses, process->name, process, process->pauses);
        if (process->safepoints->len > 0)
            add_stream(log, uses, "safepoint", process, process->safepoints);
    }

    log->default_stream = 0;
    for (guint i = 1; i < log->streams->len; i++) {
        const LensGcStream *stream = lens_gc_log_get_stream(log, i);
        const LensGcStream *best = lens_gc_log_get_stream(log, log->default_stream);
        int lead = rank_stream(stream) - rank_stream(best);
        if (lead > 0 || (lead == 0 && stream->pauses->len > best->pauses->len))
            log->default_stream = i;
    }
}
