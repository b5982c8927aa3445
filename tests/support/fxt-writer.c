#include "tests/support/fxt-writer.h"

#include "tests/support.h"

#define HANDLE 0x7f001234
#define FOOTPRINT 0xf00dcafe

static void put(TestFxt *fxt, gint64 value, guint size) {
    for (guint i = 0; i < size; i++)
        putc_unlocked((guchar)((guint64)value >> 8 * (fxt->big_endian ? size - 1 - i : i)),
                      fxt->file);
}

static void put_block_header(TestFxt *fxt, gint64 payload_bytes, guint type) {
    put(fxt, 16 + payload_bytes, 8);
    put(fxt, type, 4);
    put(fxt, 0, 4);
}

static void put_information(TestFxt *fxt) {
    static const char uname[] = "Linux";
    const gint64 time_bytes = 56, interrupt_bytes = 8, uname_bytes = 4 + strlen(uname);
    const gint64 empty_list_bytes = 8;
    put_block_header(fxt,
                     5 * 16 + time_bytes + interrupt_bytes + uname_bytes + 2 * empty_list_bytes, 1);

    put_block_header(fxt, time_bytes, 0x10);
    const gint64 small[] = {1 /* user space */, 1 /* CPU */, 1000 /* MHz */, 1, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(small); i++)
        put(fxt, small[i], 4);
    for (int i = 0; i < 4; i++)
        put(fxt, 1, 8);
    put(fxt, 4096, 4);

    put_block_header(fxt, interrupt_bytes, 0x12);
    put(fxt, 0, 4);
    put(fxt, 1, 4);
    put_block_header(fxt, uname_bytes, 0x11);
    put(fxt, (gint64)strlen(uname), 4);
    fputs(uname, fxt->file);
    put_block_header(fxt, empty_list_bytes, 0x13);
    put(fxt, 0, empty_list_bytes);
    put_block_header(fxt, empty_list_bytes, 0x14);
    put(fxt, 0, empty_list_bytes);
}

void test_fxt_open(TestFxt *fxt, const char *path) {
    fxt->file = fopen(path, "wb");
    g_assert_nonnull(fxt->file);
    static const guint32 machines[2][2] = {{2 /* x86-64 */, 0 /* i386 */},
                                           {0x20000 /* ppc64 */, 0x10000 /* ppc */}};
    guint32 machine = GUINT32_TO_BE(machines[fxt->big_endian][fxt->narrow]);
    fwrite(&machine, sizeof machine, 1, fxt->file);
    put_information(fxt);
    fxt->events_at = ftell(fxt->file);
    put_block_header(fxt, 0, fxt->narrow ? 0x200 : 0x201);

    fxt->now_ns = 0;
    test_fxt(fxt, 0xffff, 0x7fffffff, TEST_MAIN_TID, 1 << 20);
    test_fxt(fxt, 0x5122, 0, TEST_MAIN_TID);
}

void test_fxt_close(TestFxt *fxt) {
    long size = ftell(fxt->file) - fxt->events_at;
    fseek(fxt->file, fxt->events_at, SEEK_SET);
    put(fxt, size, 8);
    int status = fclose(g_steal_pointer(&fxt->file));
    g_assert_cmpint(status, ==, 0);
}

void test_fxt_record(TestFxt *fxt, guint code, const char *text, const gint64 *params, gsize n) {
    guint word = fxt->narrow ? 4 : 8;
    gsize length = text ? strlen(text) : 0, n_text_words = (length + word - 1) / word;
    put(fxt, fxt->origin_ns + fxt->now_ns, 8);
    put(fxt, 0, word);
    put(fxt, (gint64)((gsize)code << 8 | (n + n_text_words + 1)), word);
    for (gsize i = 0; i < n; i++)
        put(fxt, params[i], word);
    for (gsize i = 0; i < n_text_words * word; i++)
        putc_unlocked(i < length ? text[i] : 0, fxt->file);
}

void test_fxt_start_worker(TestFxt *fxt, int worker, gboolean is_gpu, int device) {
    gint64 kind = (fxt->version >= TEST_STARPU_1_4 ? 0x100 : 0x101) + is_gpu;
    test_fxt(fxt, 0x5100, kind, worker, device, is_gpu ? device + 1 : 0, worker, !is_gpu,
             TEST_WORKER_TID(worker));
    test_fxt(fxt, 0x5101, TEST_WORKER_TID(worker), worker);
}

void test_fxt_stop_worker(TestFxt *fxt, int worker) {
    test_fxt(fxt, 0x5116, TEST_WORKER_TID(worker));
    test_fxt(fxt, 0x5117, 0x101, TEST_WORKER_TID(worker));
}

void test_fxt_submit(TestFxt *fxt, const TestTask *task) {
    if (fxt->version == TEST_STARPU_1_2_0)
        test_fxt(fxt, 0x511a, task->job, TEST_MAIN_TID);
    else if (fxt->version == TEST_STARPU_1_2)
        test_fxt(fxt, 0x511a, task->job, task->iteration, -1, 0, TEST_MAIN_TID);
    else
        test_fxt(fxt, 0x511a, task->job, task->iteration, -1, task->job, task->priority, 0,
                 TEST_MAIN_TID);
    test_fxt(fxt, 0x5106, 0, TEST_MAIN_TID);
}

void test_fxt_depend(TestFxt *fxt, gint64 before, gint64 after) {
    if (fxt->version <= TEST_STARPU_1_2)
        test_fxt(fxt, 0x5113, before, after);
    else
        test_fxt_text(fxt, 0x5113, "task", before, after, 0, 1);
}

static gint64 scheduler_id(const TestFxt *fxt, const TestTask *task) {
    return fxt->version == TEST_STARPU_1_2_0 ? HANDLE + 64 * task->job : task->job;
}

void test_fxt_push(TestFxt *fxt, const TestTask *task) {
    test_fxt(fxt, 0x5104, scheduler_id(fxt, task), task->priority, TEST_MAIN_TID);
}

static void put_details(TestFxt *fxt, const TestTask *task) {
    if (fxt->version == TEST_STARPU_1_2_0)
        test_fxt(fxt, 0x513e, HANDLE, task->context, task->size_bytes, FOOTPRINT, 0, task->worker,
                 task->job);
    else if (fxt->version == TEST_STARPU_DEV)
        test_fxt(fxt, 0x513e, task->context, task->size_bytes, FOOTPRINT, task->kflop, 0,
                 task->worker, task->job, TEST_WORKER_TID(task->worker));
    else
        test_fxt(fxt, 0x513e, task->context, task->size_bytes, FOOTPRINT, task->kflop, 0,
                 task->worker, task->job);
}

void test_fxt_start_task(TestFxt *fxt, const TestTask *task) {
    gint64 tid = TEST_WORKER_TID(task->worker);
    const char *symbol = task->symbol ? task->symbol : task->name;
    test_fxt(fxt, 0x5105, scheduler_id(fxt, task), task->priority, tid);
    if (fxt->version <= TEST_STARPU_1_3) {
        test_fxt_text(fxt, 0x5102, task->name, task->job, task->context, task->worker, 0,
                      task->name != NULL);
        if (fxt->version > TEST_STARPU_1_2 || task->symbol)
            test_fxt_text(fxt, 0x511c, symbol, task->job);
    } else {
        test_fxt_text(fxt, 0x511c, symbol, task->job, tid);
        test_fxt_text(fxt, 0x512b, task->name, task->job, tid);
        if (fxt->version == TEST_STARPU_1_4)
            test_fxt(fxt, 0x5102, task->job, task->context, task->worker, 0);
        else
            test_fxt(fxt, 0x5102, task->job, task->context, task->worker, 0, tid, 0);
    }
    put_details(fxt, task);
}

void test_fxt_end_task(TestFxt *fxt, const TestTask *task) {
    static const char arch[] = "cpu0_impl0 (Comb0)";
    gint64 job = task->job, size = task->size_bytes, tid = TEST_WORKER_TID(task->worker);
    if (fxt->version == TEST_STARPU_1_2_0)
        test_fxt_text(fxt, 0x5103, arch, job, size, FOOTPRINT, task->worker);
    else if (fxt->version == TEST_STARPU_DEV)
        test_fxt_text(fxt, 0x5103, arch, job, size, FOOTPRINT, task->worker, tid, 0);
    else
        test_fxt_text(fxt, 0x5103, arch, job, size, FOOTPRINT, task->worker, tid);

    if (fxt->version <= TEST_STARPU_1_3_5)
        test_fxt_text(fxt, 0x512b, task->name, job, tid, 0, task->name != NULL);
    else if (fxt->version == TEST_STARPU_1_3 && task->name)
        test_fxt_text(fxt, 0x512b, task->name, job);
    else if (fxt->version == TEST_STARPU_1_3)
        test_fxt(fxt, 0x512b, job, HANDLE);
}

void test_fxt_run_task(TestFxt *fxt, const TestTask *task, gint64 start_ns, gint64 end_ns) {
    fxt->now_ns = start_ns;
    test_fxt_start_task(fxt, task);
    fxt->now_ns = end_ns;
    test_fxt_end_task(fxt, task);
}

void test_fxt_start_mpi(TestFxt *fxt, int rank, int world_size) {
    test_fxt(fxt, 0x5201, rank, world_size, TEST_MPI_TID);
}

void test_fxt_barrier(TestFxt *fxt, int rank, int world_size, gint64 run_key) {
    if (fxt->version >= TEST_STARPU_1_4)
        test_fxt(fxt, 0x5203, rank, world_size, run_key, 0, TEST_MPI_TID);
    else
        test_fxt(fxt, 0x5203, rank, world_size, run_key, TEST_MPI_TID);
}

void test_fxt_send(TestFxt *fxt, int destination, gint64 tag, gint64 bytes, gint64 job) {
    if (fxt->version == TEST_STARPU_DEV)
        test_fxt(fxt, 0x5205, 0x100, destination, tag, bytes, job, -1, HANDLE, 0, TEST_MPI_TID);
    else if (fxt->version == TEST_STARPU_1_4)
        test_fxt(fxt, 0x5205, 0x100, destination, tag, bytes, job, HANDLE, 0, TEST_MPI_TID);
    else
        test_fxt(fxt, 0x5205, destination, tag, bytes, job, TEST_MPI_TID);
}

void test_fxt_receive(TestFxt *fxt, int source, gint64 tag, gint64 job) {
    if (fxt->version == TEST_STARPU_DEV)
        test_fxt(fxt, 0x521b, source, tag, -1, job, HANDLE, TEST_MPI_TID);
    else if (fxt->version == TEST_STARPU_1_4)
        test_fxt(fxt, 0x521b, source, tag, job, TEST_MPI_TID, HANDLE);
    else
        test_fxt(fxt, 0x521b, source, tag, job, TEST_MPI_TID);
}

void test_fxt_write_small_run(TestFxt fxt, const char *path) {
    const TestTask tasks[] = {
        {1, "potrf", "model_potrf", 0, .priority = -2, .size_bytes = 3000000000, .kflop = 4000},
        {2, "gemm_big", NULL, 1, .iteration = 1, .size_bytes = 2048, .kflop = 9000},
        {3, NULL, NULL, 0, .iteration = -1},
    };
    const gint64 times_us[][2] = {{1000, 3000}, {4000, 4500}, {5000, 6000}};
    test_fxt_open(&fxt, path);
    test_fxt_start_worker(&fxt, 1, TRUE, 0);
    test_fxt_start_worker(&fxt, 0, FALSE, 0);
    fxt.now_ns = 500000;
    for (gsize i = 0; i < G_N_ELEMENTS(tasks); i++)
        test_fxt_submit(&fxt, &tasks[i]);
    test_fxt_depend(&fxt, 1, 2);
    for (gsize i = 0; i < G_N_ELEMENTS(tasks); i++) {
        test_fxt_push(&fxt, &tasks[i]);
        test_fxt_run_task(&fxt, &tasks[i], 1000 * times_us[i][0], 1000 * times_us[i][1]);
    }
    fxt.now_ns = 7000000;
    test_fxt_stop_worker(&fxt, 0);
    test_fxt_stop_worker(&fxt, 1);
    test_fxt_close(&fxt);
}
