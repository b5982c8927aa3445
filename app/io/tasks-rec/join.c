/* A Paje file knows when tasks ran; its tasks.rec adds submission, symbols and dependencies. */
#include "io/jobs.h"
#include "io/neighbours.h"
#include "io/tasks-rec/tasks-rec.h"

/* The two files round the same times to different digits. */
#define TOLERANCE_NS 1000

static gboolean is_of_format(const LensRun *run, const LensFormat *format) {
    return !lens_run_is_absorbed(run) &&
           g_strcmp0(lens_run_get_source(run)->format, format->id) == 0;
}

/* Job ids repeat from run to run, so only the times can tell. */
static gboolean is_same_run(const LensJobs *jobs, const LensTrace *records) {
    guint n_same = 0, n_different = 0;
    for (guint i = 0; i < records->tasks->len; i++) {
        const LensTask *record = lens_trace_task(records, i);
        guint32 entry = lens_jobs_find(jobs, record->rank, record->job);
        if (record->worker == LENS_NONE || entry == LENS_NONE)
            continue;
        double apart = (double)lens_jobs_at(jobs, entry)->start - (double)record->start;
        *(fabs(apart) <= TOLERANCE_NS ? &n_same : &n_different) += 1;
    }
    return n_same > n_different;
}

static guint32 copy_name(LensTrace *trace, const LensTrace *records, guint32 name) {
    return lens_names_intern(trace->names, lens_text(lens_trace_name(records, name)));
}

static void complete_task(LensTask *task, const LensTask *record) {
    task->submit = record->submit;
    task->symbol = record->symbol;
    task->priority = record->priority;
    task->ready = task->ready == LENS_NO_TIME ? record->ready : task->ready;
    task->flops = task->flops > 0 ? task->flops : record->flops;
    task->size_bytes = task->size_bytes >= 0 ? task->size_bytes : record->size_bytes;
    task->iteration = record->iteration;
    task->subiteration = record->subiteration;
}

/* The record in the terms of `trace`. If that lacks its worker, it becomes a job that never ran. */
static LensTask translate(LensTrace *trace, const LensIdMap *workers, const LensTrace *records,
                          guint32 index) {
    LensTask task = *lens_trace_task(records, index);
    task.name = copy_name(trace, records, task.name);
    task.symbol = copy_name(trace, records, task.symbol);
    if (task.worker != LENS_NONE) {
        const LensWorker *worker = lens_trace_worker(records, task.worker);
        task.worker = lens_id_map_get(workers, lens_id_pair(worker->rank, worker->id));
    }
    if (task.worker == LENS_NONE)
        task.start = task.end = LENS_NO_TIME;
    return task;
}

static gboolean complete_trace(LensTrace *trace, const LensTrace *records) {
    if (trace->has_dependencies || trace->digits != records->digits)
        return FALSE;
    g_auto(LensJobs) jobs = {.trace = trace};
    guint n_own = trace->tasks->len;
    for (guint i = 0; i < n_own; i++)
        lens_jobs_adopt(&jobs, i);
    if (!is_same_run(&jobs, records))
        return FALSE;

    g_auto(LensIdMap) workers = {0};
    for (guint i = 0; i < trace->workers->len; i++) {
        const LensWorker *worker = lens_trace_worker(trace, i);
        lens_id_map_set(&workers, lens_id_pair(worker->rank, worker->id), i);
    }
    g_autofree guint32 *entries = g_new(guint32, records->tasks->len);
    for (guint i = 0; i < records->tasks->len; i++) {
        LensTask record = translate(trace, &workers, records, i);
        entries[i] =
            record.worker == LENS_NONE ? LENS_NONE : lens_jobs_find(&jobs, record.rank, record.job);
        if (entries[i] != LENS_NONE) {
            complete_task(lens_jobs_at(&jobs, entries[i]), &record);
        } else if (record.rank < trace->n_ranks) {
            entries[i] = trace->tasks->len;
            g_array_append_val(trace->tasks, record);
        }
    }
    for (guint i = 0; i < n_own; i++) {
        LensTask *task = lens_jobs_at(&jobs, i);
        const LensTask *first = lens_jobs_at(&jobs, lens_jobs_find(&jobs, task->rank, task->job));
        complete_task(task, first);
    }
    for (guint i = 0; i < records->dependencies->len; i++) {
        LensDependency pair = g_array_index(records->dependencies, LensDependency, i);
        if (entries[pair.before] != LENS_NONE && entries[pair.after] != LENS_NONE)
            lens_jobs_add_dependency(&jobs, entries[pair.before], entries[pair.after]);
    }
    lens_jobs_finish(&jobs);
    trace->has_dependencies = TRUE;
    return TRUE;
}

static void join_to_neighbour(const GPtrArray *neighbours, LensRun *records) {
    gboolean has_neighbour = FALSE;
    for (guint i = 0; i < neighbours->len; i++) {
        LensRun *run = g_ptr_array_index(neighbours, i);
        if (!is_of_format(run, &lens_format_paje) || !run->trace->is_starpu)
            continue;
        if (complete_trace(run->trace, records->trace)) {
            lens_run_absorb(run, records);
            return;
        }
        has_neighbour = TRUE;
    }
    if (has_neighbour)
        lens_problems_add(lens_run_get_source(records)->problems, 0,
                          _("these tasks are not those of the Paje file beside them, so they are "
                            "not added to it"));
}

static void join_in_directory(const GPtrArray *runs) {
    for (guint i = 0; i < runs->len; i++) {
        if (is_of_format(g_ptr_array_index(runs, i), &lens_format_tasks_rec))
            join_to_neighbour(runs, g_ptr_array_index(runs, i));
    }
}

void lens_tasks_rec_join(const GPtrArray *runs) {
    lens_join_neighbours(runs, LENS_DATA_TRACE, join_in_directory);
}
