#include "io/fxt/rates.h"

#include "base/id-map.h"
#include "model/time-sort.h"
#include "model/trace-builder.h"

typedef struct {
    LensTime time;
    double rate;
    guint32 variable;
    gint32 sign; /* 1 where the work starts, -1 where it ends */
} Step;

typedef struct {
    double rate;
    gint64 n_running;
} Level;

static guint32 add_variable(LensTrace *trace, guint32 container, const char *type) {
    guint32 variable = lens_trace_add_variable(
        trace, container, lens_names_intern(trace->names, lens_text(type)), LENS_VARIABLE_OTHER);
    lens_trace_set_variable(trace, variable, lens_trace_container(trace, container)->start, 0);
    return variable;
}

/* `amount` is per second once it is divided by nanoseconds. */
static void add_work(GArray *steps, guint32 variable, LensTimeRange times, double amount) {
    if (variable == LENS_NONE || amount <= 0 || times.end <= times.start)
        return;
    const double rate = amount / (double)(times.end - times.start);
    const Step pair[] = {{times.start, rate, variable, 1}, {times.end, rate, variable, -1}};
    g_array_append_vals(steps, pair, G_N_ELEMENTS(pair));
}

static void list_flops(LensTrace *trace, GArray *steps) {
    g_auto(LensIdMap) totals = {0}; /* by rank */
    for (guint32 i = 0, n = trace->variables->len; i < n; i++) {
        const guint32 scheduler = lens_trace_variable(trace, i)->container;
        if (lens_trace_variable(trace, i)->role == LENS_VARIABLE_READY)
            lens_id_map_set(&totals, lens_trace_container(trace, scheduler)->rank,
                            add_variable(trace, scheduler, "Total GFlop/s"));
    }
    const guint32 first = trace->variables->len;
    for (guint32 i = 0; i < trace->workers->len; i++)
        add_variable(trace, lens_trace_worker(trace, i)->container, "GFlop/s");
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE)
            continue;
        const LensTimeRange times = {task->start, task->end};
        add_work(steps, first + task->worker, times, task->flops);
        add_work(steps, lens_id_map_get(&totals, task->rank), times, task->flops);
    }
}

static void list_bytes(LensTrace *trace, GArray *steps) {
    g_auto(LensIdMap) ins = {0}, outs = {0}; /* by container */
    for (guint32 i = 0; i < trace->containers->len; i++) {
        const LensRole role = lens_trace_container(trace, i)->role;
        if (role != LENS_ROLE_MEMORY_MANAGER && role != LENS_ROLE_MPI_THREAD)
            continue;
        lens_id_map_set(&ins, i, add_variable(trace, i, "Bandwidth In (MB/s)"));
        lens_id_map_set(&outs, i, add_variable(trace, i, "Bandwidth Out (MB/s)"));
    }
    for (guint32 i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        const LensTimeRange times = {link->start, link->end};
        add_work(steps, lens_id_map_get(&outs, link->from), times, 1e3 * (double)link->bytes);
        add_work(steps, lens_id_map_get(&ins, link->to), times, 1e3 * (double)link->bytes);
    }
}

void lens_fxt_add_rates(LensTrace *trace) {
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    list_flops(trace, steps);
    list_bytes(trace, steps);
    lens_sort_by_time(steps);
    g_autofree Level *levels = g_new0(Level, trace->variables->len);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        Level *level = &levels[step->variable];
        level->n_running += step->sign;
        /* Rounding must not leave a rate where nothing runs. */
        level->rate = level->n_running > 0 ? MAX(level->rate + step->sign * step->rate, 0) : 0;
        lens_trace_set_variable(trace, step->variable, step->time, level->rate);
    }
}
