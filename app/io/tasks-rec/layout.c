/* Workers and lanes for a trace that has only tasks.rec's tasks. */
#include "base/id-map.h"
#include "io/tasks-rec/tasks-rec.h"
#include "model/time-sort.h"
#include "model/trace-builder.h"

typedef struct {
    LensTime time;
    guint32 index;
} Entry;

static guint32 intern(LensTrace *trace, const char *name) {
    return lens_names_intern(trace->names, lens_text(name));
}

static guint32 add_container(LensTrace *trace, const char *prefix, const char *name,
                             const char *type, guint32 parent, LensRole role) {
    g_autofree char *full_name = g_strconcat(prefix, name, NULL);
    return lens_trace_add_container(trace, intern(trace, full_name), intern(trace, type), parent,
                                    role, 0);
}

/* Adds them by rank and id, each with the lane of the same index. Returns those indices. */
static guint32 *add_workers(LensTrace *trace, const GArray *workers, gint32 last_rank) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < workers->len; i++) {
        LensRecWorker worker = g_array_index(workers, LensRecWorker, i);
        Entry entry = {lens_id_pair(worker.rank, worker.id), i};
        g_array_append_val(order, entry);
    }
    lens_sort_by_time(order);

    guint32 *indices = g_new(guint32, workers->len);
    guint32 program = LENS_NONE;
    int width = g_snprintf(NULL, 0, "%d", last_rank);
    for (guint i = 0; i < order->len; i++) {
        guint32 index = g_array_index(order, Entry, i).index;
        LensRecWorker worker = g_array_index(workers, LensRecWorker, index);
        char prefix[16] = "", name[32];
        if (last_rank > 0)
            g_snprintf(prefix, sizeof prefix, "%0*d_", width, worker.rank);
        if (program == LENS_NONE || lens_trace_container(trace, program)->rank != worker.rank) {
            program = add_container(trace, prefix, "program", "Program", 0, LENS_ROLE_PROGRAM);
            g_array_index(trace->containers, LensContainer, program).rank = worker.rank;
        }
        g_snprintf(name, sizeof name, "Worker%d", worker.id);
        guint32 container = add_container(trace, prefix, name, "Worker", program, LENS_ROLE_WORKER);
        /* No kind is recorded, but only CPUs work in memory node 0. */
        guint32 kind = intern(trace, worker.node > 0 ? "Device" : "CPU");
        indices[index] = lens_trace_add_worker(trace, container, worker.id, kind);
        lens_trace_add_lane(trace, container, intern(trace, "Worker State"));
    }
    return indices;
}

guint lens_tasks_rec_lay_out(LensTrace *trace, const GArray *workers) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Entry));
    gint32 last_rank = 0;
    LensTime end = 0;
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        last_rank = MAX(last_rank, task->rank);
        end = MAX(end, MAX(task->submit, task->end));
        /* Of two tasks that start together, one with no length goes first. */
        if (task->worker != LENS_NONE) {
            Entry entry = {2 * task->start + (task->end > task->start), i};
            g_array_append_val(order, entry);
        }
    }
    lens_sort_by_time(order);

    g_autofree guint32 *indices = add_workers(trace, workers, last_rank);
    g_auto(LensIdMap) states = {0};
    guint32 type = intern(trace, "Worker State");
    for (guint i = 0; i < order->len; i++) {
        LensTask *task =
            &g_array_index(trace->tasks, LensTask, g_array_index(order, Entry, i).index);
        if (lens_id_map_get(&states, task->name) == LENS_NONE) {
            LensState state = {task->name, type, LENS_CLASS_TASK, -1};
            lens_id_map_set(&states, task->name, lens_trace_add_state(trace, state));
        }
        task->worker = indices[task->worker];
        lens_trace_set_state(trace, task->worker, task->start,
                             lens_id_map_get(&states, task->name));
        lens_trace_reset_state(trace, task->worker, task->end);
    }
    lens_trace_finish(trace, end);
    trace->n_ranks = last_rank + 1;
    return order->len;
}
