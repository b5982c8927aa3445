#include "pages/release.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct {
    LensRun *run;
    LensResult *result;
} Release;

static void release_in_thread(gpointer data, G_GNUC_UNUSED gpointer unused) {
    g_autofree Release *release = data;
    g_clear_pointer(&release->result, lens_result_unref);
    if (!release->run)
        return;
    lens_run_unref(release->run);
#ifdef __GLIBC__
    /* Each loading thread has its own heap, which would keep what the run once used. */
    malloc_trim(0);
#endif
}

static void release_later(Release release) {
    static GThreadPool *pool;
    if (!pool)
        pool = g_thread_pool_new(release_in_thread, NULL, 1, FALSE, NULL);
    g_thread_pool_push(pool, g_memdup2(&release, sizeof release), NULL);
}

void lens_release_run(LensRun *run) {
    release_later((Release){.run = run});
}

void lens_release_result(LensResult *result) {
    release_later((Release){.result = result});
}
