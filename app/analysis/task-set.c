#include "analysis/task-set.h"

/* Numbers the types, in an open-addressed table with room for every member to differ. */
typedef struct {
    GArray *types;
    guint bits;
    guint32 *slots; /* a type + 1 */
} Typing;

static inline guint32 count_type(Typing *typing, const LensTrace *trace, const LensTask *task) {
    const guint64 scatter = G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
    LensTaskType type = {lens_trace_name(trace, task->name), task->size_bytes, 1};
    gsize slot =
        ((guint64)task->size_bytes * scatter + task->name) * scatter >> (64 - typing->bits);
    for (; typing->slots[slot]; slot = (slot + 1) & (((gsize)1 << typing->bits) - 1)) {
        LensTaskType *known = &g_array_index(typing->types, LensTaskType, typing->slots[slot] - 1);
        if (known->name == type.name && known->size_bytes == type.size_bytes) {
            known->count++;
            return typing->slots[slot] - 1;
        }
    }
    typing->slots[slot] = g_array_append_val(typing->types, type)->len;
    return typing->slots[slot] - 1;
}

static void gather_tasks(LensTaskSet *set, const LensTaskOrder *order) {
    guint bits = g_bit_storage(set->n) + 1;
    g_autofree guint32 *slots = g_new0(guint32, (gsize)1 << bits);
    Typing typing = {set->workload->types, bits, slots};
    set->span = (LensTimeRange){lens_task_order_visit(order, 0)->start, G_MININT64};
    double tick_ms = lens_trace_to_ms(set->trace, 1);
    for (guint32 i = 0; i < set->n; i++) {
        const LensTask *task = lens_task_order_visit(order, i);
        set->worker[i] = task->worker;
        set->type[i] = count_type(&typing, set->trace, task);
        set->duration_ms[i] = (double)(task->end - task->start) * tick_ms;
        set->work_ms += set->duration_ms[i];
        set->flops += task->flops;
        set->span.end = MAX(set->span.end, task->end);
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
    g_auto(LensTaskOrder) order = lens_task_order_make(trace, range);
    return order.n ? lens_task_set_new_from_order(&order) : NULL;
}

LensTaskSet *lens_task_set_new_from_order(const LensTaskOrder *order) {
    const LensTrace *trace = order->trace;
    LensTaskSet *set = g_new0(LensTaskSet, 1);
    set->trace = trace;
    set->n = order->n;
    set->task = g_memdup2(order->tasks, set->n * sizeof *set->task);
    set->worker = g_new(guint32, set->n);
    set->type = g_new(guint32, set->n);
    set->duration_ms = g_new(double, set->n);

    LensWorkload *workload = set->workload = g_new0(LensWorkload, 1);
    set->kind_of_worker = g_new(guint8, trace->workers->len);
    for (guint32 i = 0; i < trace->workers->len; i++) {
        const char *kind = lens_trace_name(trace, lens_trace_worker(trace, i)->kind);
        set->kind_of_worker[i] = lens_workload_add_kind(workload, kind);
        workload->n_workers[set->kind_of_worker[i]]++;
    }
    workload->types = g_array_new(FALSE, FALSE, sizeof(LensTaskType));
    gather_tasks(set, order);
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

LensLists lens_task_set_by_worker(const LensTaskSet *set) {
    LensLists lists = lens_lists_make(set->trace->workers->len);
    for (guint32 i = 0; i < set->n; i++)
        lens_lists_count(&lists, set->worker[i]);
    lens_lists_lay_out(&lists);
    for (guint32 i = 0; i < set->n; i++)
        lens_lists_add(&lists, set->worker[i], i);
    return lists;
}

LensLists lens_task_set_by_cell(const LensTaskSet *set, const guint32 *members) {
    LensLists lists = lens_lists_make(set->workload->types->len * set->workload->n_kinds);
    for (guint32 i = 0; i < set->n; i++)
        lens_lists_count(&lists, lens_task_set_cell(set, i));
    lens_lists_lay_out(&lists);
    for (guint32 i = 0; i < set->n; i++) {
        guint32 member = members ? members[i] : i;
        lens_lists_add(&lists, lens_task_set_cell(set, member), member);
    }
    return lists;
}
