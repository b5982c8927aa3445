/* Writes raw traces as each StarPU would, on any kind of machine. */
#pragma once

#include <stdio.h>

#include "base/common.h"

typedef enum {
    TEST_STARPU_1_2_0,
    TEST_STARPU_1_2,
    TEST_STARPU_1_3_5,
    TEST_STARPU_1_3,
    TEST_STARPU_1_4,
    TEST_STARPU_DEV,
} TestStarpu;

/* Set the first members, then open it. */
typedef struct {
    TestStarpu version;
    gboolean narrow; /* 32 bits */
    gboolean big_endian;
    gint64 origin_ns; /* the raw time of the first record */

    gint64 now_ns; /* of the next records, after the first */
    FILE *file;
    long events_at;
} TestFxt;

#define TEST_MAIN_TID 1000
#define TEST_MPI_TID 1001
#define TEST_WORKER_TID(worker) (2000 + (worker))

/* Writes the header, the first record and memory node 0. */
void test_fxt_open(TestFxt *fxt, const char *path);
void test_fxt_close(TestFxt *fxt);

/* `text` may be NULL. It has no terminator if it fills its last word. */
void test_fxt_record(TestFxt *fxt, guint code, const char *text, const gint64 *params, gsize n);
#define test_fxt_text(fxt, code, text, ...)                                                        \
    test_fxt_record(fxt, code, text, (const gint64[]){__VA_ARGS__},                                \
                    sizeof((const gint64[]){__VA_ARGS__}) / sizeof(gint64))
#define test_fxt(fxt, code, ...) test_fxt_text(fxt, code, NULL, __VA_ARGS__)

/* A GPU works in the memory node after its device's number. */
void test_fxt_start_worker(TestFxt *fxt, int worker, gboolean is_gpu, int device);
void test_fxt_stop_worker(TestFxt *fxt, int worker);

typedef struct {
    gint64 job;
    const char *name, *symbol;
    int worker, priority, iteration, context;
    gint64 size_bytes, kflop;
} TestTask;

void test_fxt_submit(TestFxt *fxt, const TestTask *task);
void test_fxt_depend(TestFxt *fxt, gint64 before, gint64 after);
void test_fxt_push(TestFxt *fxt, const TestTask *task);
void test_fxt_start_task(TestFxt *fxt, const TestTask *task);
void test_fxt_end_task(TestFxt *fxt, const TestTask *task);

/* Starts it at one time and ends it at another. */
void test_fxt_run_task(TestFxt *fxt, const TestTask *task, gint64 start_ns, gint64 end_ns);

void test_fxt_start_mpi(TestFxt *fxt, int rank, int world_size);
void test_fxt_barrier(TestFxt *fxt, int rank, int world_size, gint64 run_key);
void test_fxt_send(TestFxt *fxt, int destination, gint64 tag, gint64 bytes, gint64 job);
void test_fxt_receive(TestFxt *fxt, int source, gint64 tag, gint64 job);

/* A whole run, opened and closed here. CPU0 runs "potrf" (job 1) from 1 to 3 ms. CUDA0_0 then runs
 * "gemm_big", a name that fills its word, (job 2) from 4 to 4.5 ms, and CPU0 a task with no name
 * (job 3) from 5 to 6 ms. It ends at 7 ms. */
void test_fxt_write_small_run(TestFxt fxt, const char *path);
