#include "tests/support/simulator.h"

#include "model/time-sort.h"
#include "model/trace-builder.h"

typedef struct {
    double submit, ready, taken, fetching, start, end;
    double length, overhead;
    guint queue, rank, worker, n_pending;
    gboolean suits_gpu;
} Task;

typedef struct {
    const TestSimulation *in;
    guint per_rank, n_workers, n_submitted;
    Task *tasks;
    double *free_at;
    GArray *released;     /* guint */
    double now, last_end; /* of the application; of all tasks */
    LensTrace *trace;
    guint32 user_lane;
} Simulator;

static LensTime ticks(double ms) {
    return llround(ms * 1e6);
}

static guint32 name(const Simulator *sim, const char *text) {
    return lens_names_intern(sim->trace->names, lens_text(text));
}

static guint32 state(const Simulator *sim, const char *text, LensStateClass class) {
    for (guint32 i = 0; i < sim->trace->states->len; i++)
        if (lens_trace_state(sim->trace, i)->name == name(sim, text))
            return i;
    return lens_trace_add_state(sim->trace,
                                (LensState){name(sim, text), name(sim, "State"), class, -1});
}

static gboolean is_gpu(const Simulator *sim, guint worker) {
    return worker % sim->per_rank >= sim->in->n_cpus;
}

static guint queue_of_worker(const Simulator *sim, guint worker) {
    if (sim->in->policy == TEST_POLICY_PINNED)
        return worker;
    return sim->in->policy == TEST_POLICY_SUITED ? (guint)is_gpu(sim, worker)
                                                 : worker / sim->per_rank;
}

/* The neighbours of a task in the layer before (-1) or after (1). */
static guint neighbours(const Simulator *sim, guint task, int direction, guint found[3]) {
    gint64 width = sim->in->n_chains, chain = task % width, reach = sim->in->stencil ? 1 : 0;
    guint n = 0;
    for (gint64 other = MAX(chain - reach, 0); other <= MIN(chain + reach, width - 1); other++) {
        gint64 index = task - chain + direction * width + other;
        if (index >= 0 && index < sim->in->n_tasks)
            found[n++] = (guint)index;
    }
    return n;
}

/* Every number is drawn whether or not it is used, so that removing a cause changes nothing else.
 */
static void draw_tasks(Simulator *sim) {
    const TestSimulation *in = sim->in;
    g_autoptr(GRand) random = g_rand_new_with_seed(in->seed);
    for (guint i = 0; i < in->n_tasks; i++) {
        Task *task = &sim->tasks[i];
        guint chain = i % in->n_chains, found[3];
        guint home = chain < in->skew * in->n_chains ? 0 : chain % sim->n_workers;
        task->length = in->task_ms * (1 + in->jitter * g_rand_double_range(random, -1, 1));
        task->length *= g_rand_double(random) < in->outlier_share ? in->outlier_factor : 1;
        task->overhead = in->overhead_ms * g_rand_double_range(random, 0.8, 1.2);
        task->overhead += g_rand_double(random) < in->stall_share ? in->stall_ms : 0;
        task->suits_gpu = is_gpu(sim, home);
        task->rank = home / sim->per_rank;
        task->queue = queue_of_worker(sim, home);
        task->n_pending = neighbours(sim, i, -1, found) + 1;
    }
}

static void satisfy(Simulator *sim, guint index, double time) {
    Task *task = &sim->tasks[index];
    task->ready = fmax(task->ready, time);
    if (--task->n_pending == 0)
        g_array_append_val(sim->released, index);
}

static void wait_for_all(Simulator *sim) {
    lens_trace_push_state(sim->trace, sim->user_lane, ticks(sim->now),
                          state(sim, "Waiting all tasks", LENS_CLASS_IDLE));
    sim->now = fmax(sim->now, sim->last_end) + 0.001;
    lens_trace_pop_state(sim->trace, sim->user_lane, ticks(sim->now));
}

static void submit_batch(Simulator *sim) {
    guint batch = sim->in->barrier_every ? sim->in->barrier_every : sim->in->n_tasks;
    for (guint end = MIN(sim->n_submitted + batch, sim->in->n_tasks); sim->n_submitted < end;
         sim->n_submitted++) {
        sim->tasks[sim->n_submitted].submit = sim->now;
        satisfy(sim, sim->n_submitted, sim->now);
        sim->now += sim->in->submit_ms + 1e-6;
    }
}

/* Of the tasks whose predecessors are placed, the one that can start first is never overtaken. */
static guint take_next(Simulator *sim) {
    g_autofree guint *first_free = g_new(guint, sim->n_workers);
    memset(first_free, 0xff, sim->n_workers * sizeof *first_free);
    for (guint worker = 0; worker < sim->n_workers; worker++) {
        guint *first = &first_free[queue_of_worker(sim, worker)];
        if (*first == LENS_NONE || sim->free_at[worker] < sim->free_at[*first])
            *first = worker;
    }
    const Task *best = NULL;
    guint place = 0;
    for (guint i = 0; i < sim->released->len; i++) {
        Task *task = &sim->tasks[g_array_index(sim->released, guint, i)];
        task->worker = first_free[task->queue];
        task->taken = MAX(task->ready, sim->free_at[task->worker]);
        if (!best || task->taken < best->taken ||
            (task->taken == best->taken && task->ready < best->ready)) {
            best = task;
            place = i;
        }
    }
    g_array_remove_index(sim->released, place);
    return best - sim->tasks;
}

static void run_task(Simulator *sim, guint index) {
    const TestSimulation *in = sim->in;
    Task *task = &sim->tasks[index];
    double length = task->length * (task->worker + in->n_slow >= sim->n_workers ? in->slowness : 1);
    length *= task->suits_gpu && !is_gpu(sim, task->worker) ? in->gpu_speedup : 1;
    task->fetching = task->taken + task->overhead;
    task->start = task->fetching + in->fetch_ms;
    sim->free_at[task->worker] = task->end = task->start + length;
    sim->last_end = fmax(sim->last_end, task->end);

    const char *type = task->suits_gpu ? "dense" : "update";
    guint32 lane = task->worker;
    lens_trace_set_state(sim->trace, lane, ticks(task->taken),
                         state(sim, "Overhead", LENS_CLASS_RUNTIME));
    lens_trace_set_state(sim->trace, lane, ticks(task->fetching),
                         state(sim, "FetchingInput", LENS_CLASS_DATA));
    lens_trace_set_state(sim->trace, lane, ticks(task->start), state(sim, type, LENS_CLASS_TASK));
    lens_trace_set_state(sim->trace, lane, ticks(task->end),
                         state(sim, "Sleeping", LENS_CLASS_IDLE));
    g_array_index(sim->trace->tasks, LensTask, index) =
        (LensTask){index + 1,
                   in->record == TEST_RECORD_ALL ? ticks(task->submit) : LENS_NO_TIME,
                   in->record == TEST_RECORD_STATES ? LENS_NO_TIME : ticks(task->ready),
                   ticks(task->start),
                   ticks(task->end),
                   4096,
                   1e6,
                   name(sim, type),
                   .worker = task->worker,
                   .rank = (gint32)task->rank,
                   .iteration = -1,
                   -1};
}

static void release_successors(Simulator *sim, guint index) {
    const Task *task = &sim->tasks[index];
    guint found[3], n = neighbours(sim, index, 1, found);
    for (guint i = 0; i < n; i++) {
        guint rank = sim->tasks[found[i]].rank;
        double arrival = task->end + (rank == task->rank ? 0 : sim->in->message_ms);
        satisfy(sim, found[i], arrival);
        if (sim->in->record == TEST_RECORD_ALL)
            g_array_append_vals(sim->trace->dependencies, &(LensDependency){index, found[i]}, 1);
        LensLink message = {ticks(task->end), ticks(arrival),           4096, 0, task->rank + 1,
                            rank + 1,         .kind = LENS_LINK_MESSAGE};
        if (rank != task->rank)
            g_array_append_val(sim->trace->links, message);
    }
}

/* Container r + 1 is rank r's program, and lane w is worker w's. */
static void build_machine(Simulator *sim) {
    LensTrace *trace = sim->trace = lens_trace_new(6, 1);
    trace->is_starpu = TRUE;
    trace->has_dependencies = sim->in->record == TEST_RECORD_ALL;
    g_array_set_size(trace->tasks, sim->in->n_tasks);
    for (guint rank = 0; rank < sim->n_workers / sim->per_rank; rank++) {
        lens_trace_add_container(trace, name(sim, "program"), 0, 0, LENS_ROLE_PROGRAM, 0);
        g_array_index(trace->containers, LensContainer, rank + 1).rank = (gint32)rank;
    }
    for (guint worker = 0; worker < sim->n_workers; worker++) {
        const char *kind = is_gpu(sim, worker) ? "CUDA" : "CPU";
        g_autofree char *label = g_strdup_printf("%s%u", kind, worker);
        guint32 container = lens_trace_add_container(
            trace, name(sim, label), 0, worker / sim->per_rank + 1, LENS_ROLE_WORKER, 0);
        lens_trace_add_worker(trace, container, (gint32)(worker % sim->per_rank), name(sim, kind));
        lens_trace_add_lane(trace, container, name(sim, "State"));
        lens_trace_set_state(trace, worker, 0, state(sim, "Sleeping", LENS_CLASS_IDLE));
    }
    guint32 user =
        lens_trace_add_container(trace, name(sim, "main"), 0, 1, LENS_ROLE_USER_THREAD, 0);
    sim->user_lane = lens_trace_add_lane(trace, user, name(sim, "State"));
}

typedef struct {
    LensTime time;
    int step;
} Count;

static void count_submitted(const Simulator *sim, guint rank) {
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(Count));
    for (guint i = 0; i < sim->in->n_tasks; i++) {
        Count pair[] = {{ticks(sim->tasks[i].submit), 1}, {ticks(sim->tasks[i].taken), -1}};
        if (sim->tasks[i].rank == rank)
            g_array_append_vals(counts, pair, 2);
    }
    lens_sort_by_time(counts);
    guint32 counter = lens_trace_add_variable(sim->trace, rank + 1, 0, LENS_VARIABLE_SUBMITTED);
    int value = 0;
    for (guint i = 0; i < counts->len; i++) {
        value += g_array_index(counts, Count, i).step;
        lens_trace_set_variable(sim->trace, counter, g_array_index(counts, Count, i).time, value);
    }
}

LensTrace *test_simulate(const TestSimulation *simulation) {
    guint per_rank = simulation->n_cpus + simulation->n_gpus, n_ranks = MAX(simulation->n_ranks, 1);
    g_autofree Task *tasks = g_new0(Task, simulation->n_tasks);
    g_autofree double *free_at = g_new0(double, (gsize)per_rank *n_ranks);
    g_autoptr(GArray) released = g_array_new(FALSE, FALSE, sizeof(guint));
    Simulator sim = {simulation, per_rank, per_rank * n_ranks, .tasks = tasks, free_at,
                     released,   1};
    build_machine(&sim);
    draw_tasks(&sim);
    while (sim.n_submitted < simulation->n_tasks) {
        submit_batch(&sim);
        while (released->len) {
            guint index = take_next(&sim);
            run_task(&sim, index);
            release_successors(&sim, index);
        }
        wait_for_all(&sim);
    }
    for (guint rank = 0; simulation->record == TEST_RECORD_COUNTERS && rank < n_ranks; rank++)
        count_submitted(&sim, rank);
    lens_trace_finish(sim.trace, ticks(sim.now));
    return sim.trace;
}

double test_simulate_makespan_ms(const TestSimulation *simulation) {
    g_autoptr(LensTrace) trace = test_simulate(simulation);
    LensTimeRange span;
    g_assert_true(lens_trace_task_span(trace, &span));
    return lens_trace_to_ms(trace, span.end - span.start);
}
