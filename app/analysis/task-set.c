#include "analysis/task-set.h"

#include "analysis/ordering.h"

GArray *lens_tasks_by_start_new(const LensTrace *trace, LensTimeRange range) {
    guint32 *tasks = g_new(guint32, trace->tasks->len + 1);
    g_autofree guint64 *keys = g_new(guint64, trace->tasks->len + 1);
    guint32 n = 0;
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE || task->start < range.start || task->start > range.end)
            continue;
        /* A task of no length comes before one that starts at the same time. */
        keys[n] =
            ((guint64)task->start - (guint64)trace->span.start) * 2 + (task->end > task->start);
        tasks[n++] = i;
    }
    lens_order_by_keys(tasks, keys, n);
    GArray *ordered = g_array_sized_new(FALSE, FALSE, sizeof(guint32), n);
    g_array_append_vals(ordered, tasks, n);
    g_free(tasks);
    return ordered;
}

/* Numbers the types in an open-addressed table with room for every member to differ. */
static void find_types(LensTaskSet *set, GArray *types) {
    guint bits = g_bit_storage(set->n) + 1;
    gsize mask = ((gsize)1 << bits) - 1;
    g_autofree guint32 *slots = g_new0(guint32, mask + 1); /* a type + 1 */
    const guint64 scatter = G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    for (guint32 i = 0; i < set->n; i++) {
        lens_prefetch_task(set->trace, set->task, i, set->n);
        const LensTask *task = lens_trace_task(set->trace, set->task[i]);
        LensTaskType type = {lens_trace_name(set->trace, task->name), task->size_bytes, 0};
        gsize slot = (((guint64)task->size_bytes * scatter + task->name) * scatter) >> (64 - bits);
        for (; slots[slot]; slot = (slot + 1) & mask) {
            const LensTaskType *known = &g_array_index(types, LensTaskType, slots[slot] - 1);
            if (known->name == type.name && known->size_bytes == type.size_bytes)
                break;
        }
        if (!slots[slot])
            slots[slot] = g_array_append_val(types, type)->len;
        set->type[i] = slots[slot] - 1;
        g_array_index(types, LensTaskType, set->type[i]).count++;
    }
}

static double *means_new(const LensTaskSet *set, const double *duration_ms) {
    gsize n_cells = (gsize)set->workload->types->len * set->workload->n_kinds;
    double *means = g_new0(double, n_cells);
    g_autofree guint32 *counts = g_new0(guint32, n_cells);
    for (guint32 i = 0; i < set->n; i++) {
        means[lens_task_set_cell(set, i)] += duration_ms[i];
        counts[lens_task_set_cell(set, i)]++;
    }
    for (gsize cell = 0; cell < n_cells; cell++)
        means[cell] = counts[cell] ? means[cell] / counts[cell] : NAN;
    return means;
}

LensTaskSet *lens_task_set_new(const LensTrace *trace, LensTimeRange range) {
    g_autoptr(GArray) tasks = lens_tasks_by_start_new(trace, range);
    if (!tasks->len)
        return NULL;
    LensTaskSet *set = g_new0(LensTaskSet, 1);
    set->trace = trace;
    set->n = tasks->len;
    set->task = g_array_steal(tasks, NULL);
    set->worker = g_new(guint32, set->n);
    set->type = g_new(guint32, set->n);
    set->duration_ms = g_new(double, set->n);
    set->span = (LensTimeRange){lens_trace_task(trace, set->task[0])->start, G_MININT64};
    double tick_ms = lens_trace_to_ms(trace, 1);
    for (guint32 i = 0; i < set->n; i++) {
        lens_prefetch_task(trace, set->task, i, set->n);
        const LensTask *task = lens_trace_task(trace, set->task[i]);
        set->flops += task->flops;
        set->worker[i] = task->worker;
        set->duration_ms[i] = (double)(task->end - task->start) * tick_ms;
        set->span.end = MAX(set->span.end, task->end);
    }

    LensWorkload *workload = set->workload = g_new0(LensWorkload, 1);
    set->kind_of_worker = g_new(guint8, trace->workers->len);
    for (guint32 i = 0; i < trace->workers->len; i++) {
        const char *kind = lens_trace_name(trace, lens_trace_worker(trace, i)->kind);
        set->kind_of_worker[i] = lens_workload_add_kind(workload, kind);
        workload->n_workers[set->kind_of_worker[i]]++;
    }
    workload->types = g_array_new(FALSE, FALSE, sizeof(LensTaskType));
    find_types(set, workload->types);
    workload->mean_ms = means_new(set, set->duration_ms);
    return set;
}

void lens_task_set_free(LensTaskSet *set) {
    g_free(set->task);
    g_free(set->worker);
    g_free(set->type);
    g_free(set->duration_ms);
    g_free(set->kind_of_worker);
    lens_workload_free(set->workload);
    g_free(set);
}

LensWorkload *lens_task_set_measure(const LensTaskSet *set, const double *duration_ms) {
    LensWorkload *workload = g_memdup2(set->workload, sizeof *workload);
    g_array_ref(workload->types);
    workload->mean_ms = means_new(set, duration_ms);
    return workload;
}

guint32 *lens_task_set_group(const LensTaskSet *set) {
    guint32 *members = g_new(guint32, set->n);
    g_autofree guint64 *keys = g_new(guint64, set->n);
    for (guint32 i = 0; i < set->n; i++) {
        members[i] = i;
        keys[i] = (guint64)lens_task_set_cell(set, i) * set->trace->workers->len + set->worker[i];
    }
    lens_order_by_keys(members, keys, set->n);
    return members;
}

guint32 lens_task_set_group_end(const LensTaskSet *set, const guint32 *grouped, guint32 first) {
    gsize cell = lens_task_set_cell(set, grouped[first]);
    guint32 end = first + 1;
    while (end < set->n && lens_task_set_cell(set, grouped[end]) == cell)
        end++;
    return end;
}
