/* gen-fxt FOLDER TASKS [WORKERS [RANKS [SEED]]]
 *
 * Writes the raw traces of a tiled Cholesky factorisation, stopped after TASKS tasks, with WORKERS
 * CPUs on each rank. A task runs on the rank that owns the tile it writes. */
#include <stdlib.h>

#include "model/time-sort.h"
#include "tests/support/fxt-writer.h"

#define TILE_BYTES 819200
#define SUBMIT_NS 2000
#define OVERHEAD_NS 5000
#define LATENCY_NS 150000

typedef struct {
    const char *name, *symbol;
    gint64 duration_ns, kflop;
} Kernel;

static const Kernel potrf = {"POTRF", "chol_model_potrf", 400000, 10923},
                    trsm = {"TRSM", "chol_model_trsm", 900000, 32768},
                    syrk = {"SYRK", "chol_model_syrk", 800000, 32768},
                    gemm = {"GEMM", "chol_model_gemm", 1400000, 65536};

typedef enum {
    STEP_SUBMIT,
    STEP_DEPEND,
    STEP_PUSH,
    STEP_START,
    STEP_END,
    STEP_SEND,
    STEP_RECEIVE,
} StepKind;

typedef struct {
    LensTime time;
    StepKind kind;
    guint32 job;
    guint32 other; /* a task, an earlier job or a message's tag */
    gint32 peer;
} Step;

/* The job that last wrote a tile, or brought it to a rank. */
typedef struct {
    guint32 job;
    LensTime end;
} Copy;

typedef struct {
    GArray *steps;
    guint32 n_jobs;
    LensTime submit_time, *free_times;
} Rank;

typedef struct {
    int n_workers, n_ranks, n_tiles;
    guint n_wanted;
    guint32 n_messages;
    GRand *random;
    GArray *tasks; /* TestTask */
    Rank *ranks;
    Copy *copies; /* by tile, then by rank */
} Run;

static void add_step(Rank *rank, Step step) {
    g_array_append_val(rank->steps, step);
}

static int owner_of(const Run *run, int tile) {
    return (tile / run->n_tiles + 3 * (tile % run->n_tiles)) % run->n_ranks;
}

/* A tile is only read elsewhere once it is final, so it is sent to each rank at most once. */
static Copy fetch(Run *run, int tile, int to) {
    int from = owner_of(run, tile);
    Copy *original = &run->copies[(gsize)tile * run->n_ranks + from];
    Copy *copy = &run->copies[(gsize)tile * run->n_ranks + to];
    if (copy->job == 0 && original->job != 0) {
        Rank *sender = &run->ranks[from], *receiver = &run->ranks[to];
        guint32 job = ++sender->n_jobs, tag = run->n_messages++;
        *copy = (Copy){++receiver->n_jobs,
                       original->end + LATENCY_NS + g_rand_int_range(run->random, 0, LATENCY_NS)};
        add_step(sender, (Step){sender->submit_time, STEP_DEPEND, job, original->job});
        add_step(sender, (Step){original->end, STEP_SEND, job, tag, to});
        add_step(receiver, (Step){copy->end, STEP_RECEIVE, copy->job, tag, from});
    }
    return *copy;
}

/* It writes the first of `tiles`, and goes to the worker that is free soonest. */
static void add_task(Run *run, const Kernel *kernel, int iteration, const int *tiles, int n_tiles) {
    if (run->tasks->len == run->n_wanted)
        return;
    int home = owner_of(run, tiles[0]), worker = 0;
    Rank *rank = &run->ranks[home];
    guint32 job = ++rank->n_jobs, index = run->tasks->len;
    LensTime ready = rank->submit_time += SUBMIT_NS;
    add_step(rank, (Step){ready, STEP_SUBMIT, job, index});
    for (int i = 0; i < n_tiles; i++) {
        Copy copy = fetch(run, tiles[i], home);
        if (copy.job != 0)
            add_step(rank, (Step){rank->submit_time, STEP_DEPEND, job, copy.job});
        ready = MAX(ready, copy.end);
    }
    for (int i = 1; i < run->n_workers; i++)
        worker = rank->free_times[i] < rank->free_times[worker] ? i : worker;

    double noise = 1 + 0.04 * log(g_rand_double_range(run->random, 1e-9, 1) /
                                  g_rand_double_range(run->random, 1e-9, 1));
    LensTime start = MAX(ready, rank->free_times[worker]) + OVERHEAD_NS;
    LensTime end = start + (LensTime)((double)kernel->duration_ns * noise);
    rank->free_times[worker] = end;
    run->copies[(gsize)tiles[0] * run->n_ranks + home] = (Copy){job, end};
    add_step(rank, (Step){ready, STEP_PUSH, job, index});
    add_step(rank, (Step){start, STEP_START, job, index});
    add_step(rank, (Step){end, STEP_END, job, index});
    TestTask task = {job,
                     kernel->name,
                     kernel->symbol,
                     worker,
                     .iteration = iteration,
                     .size_bytes = n_tiles * TILE_BYTES,
                     .kflop = kernel->kflop};
    g_array_append_val(run->tasks, task);
}

static void factorise(Run *run) {
    int n = run->n_tiles;
    for (int k = 0; k < n; k++) {
        add_task(run, &potrf, k, (int[]){k * n + k}, 1);
        for (int i = k + 1; i < n; i++)
            add_task(run, &trsm, k, (int[]){i * n + k, k * n + k}, 2);
        for (int j = k + 1; j < n; j++) {
            add_task(run, &syrk, k, (int[]){j * n + j, j * n + k}, 2);
            for (int i = j + 1; i < n; i++)
                add_task(run, &gemm, k, (int[]){i * n + j, i * n + k, j * n + k}, 3);
        }
    }
}

static void write_task_step(TestFxt *fxt, StepKind kind, const TestTask *task) {
    gint64 tid = TEST_WORKER_TID(task->worker);
    if (kind == STEP_SUBMIT) {
        test_fxt(fxt, 0x516e, TEST_MAIN_TID);
        test_fxt_submit(fxt, task);
        fxt->now_ns += SUBMIT_NS / 2;
        test_fxt(fxt, 0x516f, TEST_MAIN_TID);
    } else if (kind == STEP_PUSH) {
        test_fxt_push(fxt, task);
    } else if (kind == STEP_START) {
        fxt->now_ns -= OVERHEAD_NS / 2;
        test_fxt(fxt, 0x5164, tid);
        fxt->now_ns += OVERHEAD_NS / 2;
        test_fxt_start_task(fxt, task);
    } else {
        test_fxt_end_task(fxt, task);
        fxt->now_ns += OVERHEAD_NS / 2;
        test_fxt(fxt, 0x5118, tid);
    }
}

static void write_rank(const Run *run, int index, const char *folder, LensTime end) {
    g_autofree char *path = g_strdup_printf("%s/prof_file_user_%d", folder, index);
    TestFxt fxt = {TEST_STARPU_1_4, .origin_ns = (index + 1) * G_GINT64_CONSTANT(7000000000)};
    test_fxt_open(&fxt, path);
    for (int i = 0; i < run->n_workers; i++)
        test_fxt_start_worker(&fxt, i, FALSE, i);
    if (run->n_ranks > 1) {
        test_fxt_start_mpi(&fxt, index, run->n_ranks);
        test_fxt_barrier(&fxt, index, run->n_ranks, end);
    }
    GArray *steps = run->ranks[index].steps;
    lens_sort_by_time(steps);
    for (guint i = 0; i < steps->len; i++) {
        Step step = g_array_index(steps, Step, i);
        fxt.now_ns = step.time;
        if (step.kind == STEP_DEPEND)
            test_fxt_depend(&fxt, step.other, step.job);
        else if (step.kind == STEP_SEND)
            test_fxt_send(&fxt, step.peer, step.other, TILE_BYTES, step.job);
        else if (step.kind == STEP_RECEIVE)
            test_fxt_receive(&fxt, step.peer, step.other, step.job);
        else
            write_task_step(&fxt, step.kind, &g_array_index(run->tasks, TestTask, step.other));
    }
    fxt.now_ns = end;
    if (run->n_ranks > 1)
        test_fxt_barrier(&fxt, index, run->n_ranks, end);
    for (int i = 0; i < run->n_workers; i++)
        test_fxt_stop_worker(&fxt, i);
    test_fxt_close(&fxt);
}

static int number_or(int argc, char **argv, int index, int fallback) {
    return index < argc ? (int)strtol(argv[index], NULL, 10) : fallback;
}

int main(int argc, char **argv) {
    int n_tasks = number_or(argc, argv, 2, 0);
    Run run = {number_or(argc, argv, 3, 8), number_or(argc, argv, 4, 1), .n_wanted = n_tasks};
    if (n_tasks < 1 || run.n_workers < 1 || run.n_ranks < 1 ||
        g_mkdir_with_parents(argv[1], 0777) != 0) {
        fputs("Usage: gen-fxt FOLDER TASKS [WORKERS [RANKS [SEED]]]\n", stderr);
        return 2;
    }
    while ((gint64)run.n_tiles * (run.n_tiles + 1) * (run.n_tiles + 2) / 6 < n_tasks)
        run.n_tiles++;
    run.random = g_rand_new_with_seed(number_or(argc, argv, 5, 1));
    run.tasks = g_array_new(FALSE, FALSE, sizeof(TestTask));
    run.copies = g_new0(Copy, (gsize)run.n_tiles * run.n_tiles * run.n_ranks);
    run.ranks = g_new0(Rank, run.n_ranks);
    for (int i = 0; i < run.n_ranks; i++) {
        run.ranks[i].steps = g_array_new(FALSE, FALSE, sizeof(Step));
        run.ranks[i].free_times = g_new0(LensTime, run.n_workers);
    }
    factorise(&run);

    LensTime end = 0;
    for (int i = 0; i < run.n_ranks * run.n_workers; i++)
        end = MAX(end, run.ranks[i / run.n_workers].free_times[i % run.n_workers] + LATENCY_NS);
    for (int i = 0; i < run.n_ranks; i++) {
        write_rank(&run, i, argv[1], end);
        g_array_unref(run.ranks[i].steps);
        g_free(run.ranks[i].free_times);
    }
    g_free(run.ranks);
    g_free(run.copies);
    g_array_unref(run.tasks);
    g_rand_free(run.random);
    return 0;
}
