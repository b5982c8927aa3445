#include "widgets/errand.h"

#include <pthread.h>

static gboolean finish(gpointer data) {
    LensErrand *errand = data;
    /* Always true. Reading it tells a sanitizer that the thread's writes came first. */
    if (atomic_load(&errand->has_run))
        errand->finish(errand);
    return G_SOURCE_REMOVE;
}

static void *run(void *data) {
    LensErrand *errand = data;
    errand->run(errand);
    atomic_store(&errand->has_run, TRUE);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish, errand, NULL);
    return NULL;
}

void lens_errand_start(LensErrand *errand) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, errand) == 0)
        pthread_detach(thread);
    else
        run(errand);
}
