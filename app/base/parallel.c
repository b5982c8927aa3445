#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/number.h"

#define MAX_THREADS 64

typedef struct {
    LensLoop *loop;
    guint n;
    atomic_ulong next;
} Work;

guint lens_thread_count(void) {
    const char *setting = g_getenv("RUNLENS_THREADS");
    gint64 count = 1;
    cpu_set_t allowed;
    /* A batch job may be confined to a few of its machine's cores. */
    if ((!setting || !lens_parse_int(lens_text(setting), &count)) &&
        sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
    return CLAMP(count, 1, MAX_THREADS);
}

static void *take_indices(void *data) {
    Work *work = data;
    for (gulong i = work->next++; i < work->n; i = work->next++)
        work->loop->run(work->loop, i);
    return NULL;
}

void lens_parallel_for(LensLoop *loop, guint n) {
    Work work = {.loop = loop, .n = n};
    pthread_t threads[MAX_THREADS];
    guint wanted = n > 1 ? MIN(n, lens_thread_count()) - 1 : 0;
    guint started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, take_indices, &work) == 0)
        started++;
    take_indices(&work);
    for (guint i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
