#include "io/jobs.h"

/* Job ids count up from 1 in each rank, so they stay far below 2^44. */
static gint64 key_of(gint32 rank, gint64 job) {
    return (gint64)((guint64)rank << 44 ^ (guint64)job);
}

/* Adds an element that is yet to be written, and returns its index. Appending would cost a call, a
 * division and a copy, millions of times. */
static inline guint extend(GArray *array, guint *room) {
    guint length = array->len;
    if (G_UNLIKELY(length >= *room)) {
        *room = length + 256;
        g_array_set_size(array, *room);
    }
    array->len = length + 1;
    return length;
}

static inline guint32 append(LensJobs *jobs, LensTask task) {
    guint32 entry = extend(jobs->trace->tasks, &jobs->room_for_tasks);
    *lens_jobs_at(jobs, entry) = task;
    return entry;
}

static void add_pair(GArray **pairs, guint32 before, guint32 after) {
    LensDependency pair = {before, after};
    if (!*pairs)
        *pairs = g_array_new(FALSE, FALSE, sizeof(LensDependency));
    if (before != after)
        g_array_append_val(*pairs, pair);
}

void lens_jobs_clear(LensJobs *jobs) {
    g_clear_pointer(&jobs->dense, g_free);
    lens_id_map_clear(&jobs->sparse);
    g_clear_pointer(&jobs->repeats, g_array_unref);
    g_clear_pointer(&jobs->end_dependencies, g_array_unref);
}

LensTask lens_task_blank(gint32 rank, gint64 job) {
    return (LensTask){.job = job,
                      .rank = rank,
                      .submit = LENS_NO_TIME,
                      .ready = LENS_NO_TIME,
                      .start = LENS_NO_TIME,
                      .end = LENS_NO_TIME,
                      .size_bytes = -1,
                      .worker = LENS_NONE,
                      .iteration = -1,
                      .subiteration = -1};
}

guint32 lens_jobs_find(const LensJobs *jobs, gint32 rank, gint64 job) {
    gint64 key = key_of(rank, job);
    if ((guint64)key < jobs->n_dense && jobs->dense[key] != 0)
        return jobs->dense[key] - 1;
    return lens_id_map_get(&jobs->sparse, key);
}

/* Most ids are in use, so an array holds them in less of the cache than a map does. */
static void remember(LensJobs *jobs, gint64 key, guint32 entry) {
    if ((guint64)key >= 8 * (guint64)jobs->trace->tasks->len + 4096) {
        lens_id_map_set(&jobs->sparse, key, entry);
        return;
    }
    if ((guint64)key >= jobs->n_dense) {
        gsize size = 2 * (gsize)key + 1;
        jobs->dense = g_renew(guint32, jobs->dense, size);
        memset(jobs->dense + jobs->n_dense, 0, (size - jobs->n_dense) * sizeof *jobs->dense);
        jobs->n_dense = size;
    }
    jobs->dense[key] = entry + 1;
}

guint32 lens_jobs_get(LensJobs *jobs, gint32 rank, gint64 job) {
    guint32 entry = lens_jobs_find(jobs, rank, job);
    if (entry == LENS_NONE) {
        entry = append(jobs, lens_task_blank(rank, job));
        remember(jobs, key_of(rank, job), entry);
    }
    return entry;
}

void lens_jobs_adopt(LensJobs *jobs, guint32 entry) {
    const LensTask *task = lens_jobs_at(jobs, entry);
    guint32 first = lens_jobs_find(jobs, task->rank, task->job);
    if (first == LENS_NONE)
        remember(jobs, key_of(task->rank, task->job), entry);
    else
        add_pair(&jobs->repeats, first, entry);
}

guint32 lens_jobs_repeat(LensJobs *jobs, guint32 first) {
    LensTask task = *lens_jobs_at(jobs, first);
    task.start = task.end = LENS_NO_TIME;
    task.worker = LENS_NONE;
    guint32 entry = append(jobs, task);
    add_pair(&jobs->repeats, first, entry);
    return entry;
}

void lens_jobs_add_dependency(LensJobs *jobs, guint32 before, guint32 after) {
    if (before == after)
        return;
    guint index = extend(jobs->trace->dependencies, &jobs->room_for_dependencies);
    g_array_index(jobs->trace->dependencies, LensDependency, index) =
        (LensDependency){before, after};
}

void lens_jobs_add_end_dependency(LensJobs *jobs, guint32 before, guint32 after) {
    add_pair(&jobs->end_dependencies, before, after);
}

/* What stands for a job at the two ends of a dependency. */
typedef struct {
    guint32 first;  /* the job's first entry */
    guint32 start;  /* what its predecessors lead to */
    guint32 opened; /* what the entries of its latest execution wait for */
    guint32 end;    /* what waits for those entries, and leads to the job's successors */
    LensTime ended; /* the latest end among them */
} Gates;

static guint32 add_gate(LensJobs *jobs, guint32 first) {
    const LensTask *task = lens_jobs_at(jobs, first);
    return append(jobs, lens_task_blank(task->rank, task->job));
}

static Gates *get_gates(LensJobs *jobs, GArray *all, LensIdMap *index, guint32 first) {
    if (lens_id_map_get(index, first) == LENS_NONE) {
        Gates gates = {.first = first, .ended = lens_jobs_at(jobs, first)->end};
        gates.start = gates.opened = add_gate(jobs, first);
        gates.end = add_gate(jobs, first);
        lens_jobs_add_dependency(jobs, gates.start, first);
        lens_jobs_add_dependency(jobs, first, gates.end);
        lens_id_map_set(index, first, all->len);
        g_array_append_val(all, gates);
    }
    return &g_array_index(all, Gates, lens_id_map_get(index, first));
}

/* An entry that starts after the others have ended is a new execution, which follows them. One
 * that overlaps them is a member of a parallel task. */
static void link_repeat(LensJobs *jobs, Gates *gates, guint32 entry) {
    LensTask task = *lens_jobs_at(jobs, entry);
    if (gates->ended != LENS_NO_TIME && task.start >= gates->ended) {
        gates->opened = gates->end;
        gates->end = add_gate(jobs, gates->first);
    }
    gates->ended = MAX(gates->ended, task.end);
    lens_jobs_add_dependency(jobs, gates->opened, entry);
    lens_jobs_add_dependency(jobs, entry, gates->end);
}

void lens_jobs_finish(LensJobs *jobs) {
    if (!jobs->repeats && !jobs->end_dependencies)
        return;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Gates));
    g_auto(LensIdMap) index = {0};
    GArray *dependencies = jobs->trace->dependencies;
    guint n_plain = dependencies->len;

    for (guint i = 0; jobs->repeats && i < jobs->repeats->len; i++) {
        LensDependency repeat = g_array_index(jobs->repeats, LensDependency, i);
        link_repeat(jobs, get_gates(jobs, all, &index, repeat.before), repeat.after);
    }
    guint n_ends = jobs->end_dependencies ? jobs->end_dependencies->len : 0;
    for (guint i = 0; i < n_ends; i++) {
        LensDependency *pair = &g_array_index(jobs->end_dependencies, LensDependency, i);
        pair->after = get_gates(jobs, all, &index, pair->after)->end;
    }
    for (guint i = 0; i < n_plain + n_ends; i++) {
        LensDependency *pair =
            i < n_plain ? &g_array_index(dependencies, LensDependency, i)
                        : &g_array_index(jobs->end_dependencies, LensDependency, i - n_plain);
        guint32 before = lens_id_map_get(&index, pair->before);
        guint32 after = lens_id_map_get(&index, pair->after);
        if (before != LENS_NONE)
            pair->before = g_array_index(all, Gates, before).end;
        if (after != LENS_NONE)
            pair->after = g_array_index(all, Gates, after).start;
    }
    if (n_ends > 0)
        g_array_append_vals(dependencies, jobs->end_dependencies->data, n_ends);
}
