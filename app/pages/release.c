#include "pages/release.h"

#include <malloc.h>

#include "widgets/errand.h"

#define TRIM_DELAY_S 1

typedef struct {
    LensErrand errand;
    GDestroyNotify unref;
    gpointer data;
} Release;

static guint trim_timer;

/* Each thread has its own heap, which would keep what a run once used. */
static void trim(G_GNUC_UNUSED LensErrand *errand) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void finish_trim(LensErrand *errand) {
    g_free(errand);
}

static gboolean start_trim(G_GNUC_UNUSED gpointer data) {
    LensErrand *errand = g_new(LensErrand, 1);
    *errand = (LensErrand){trim, finish_trim};
    lens_errand_start(errand);
    trim_timer = 0;
    return G_SOURCE_REMOVE;
}

static void run_release(LensErrand *errand) {
    Release *release = (Release *)errand;
    release->unref(release->data);
}

/* Any release may have been the last of a run. */
static void finish_release(LensErrand *errand) {
    if (!trim_timer)
        trim_timer = g_timeout_add_seconds(TRIM_DELAY_S, start_trim, NULL);
    g_free(errand);
}

static void start_release(GDestroyNotify unref, gpointer data) {
    Release *release = g_new(Release, 1);
    *release = (Release){{run_release, finish_release}, unref, data};
    lens_errand_start(&release->errand);
}

void lens_release_run(LensRun *run) {
    start_release((GDestroyNotify)lens_run_unref, run);
}

void lens_release_runs(GPtrArray *runs) {
    if (runs->len > 0)
        start_release((GDestroyNotify)g_ptr_array_unref, runs);
    else
        g_ptr_array_unref(runs);
}

void lens_release_result(LensResult *result) {
    start_release((GDestroyNotify)lens_result_unref, result);
}
