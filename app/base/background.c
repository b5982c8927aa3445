#include "base/background.h"

static void *serve(void *data) {
    LensBackground *background = data;
    for (;;) {
        pthread_mutex_lock(&background->mutex);
        while (!background->busy && !background->stopping)
            pthread_cond_wait(&background->changed, &background->mutex);
        gboolean has_work = background->busy;
        pthread_mutex_unlock(&background->mutex);
        if (!has_work)
            return NULL;

        background->run(background);
        pthread_mutex_lock(&background->mutex);
        background->busy = FALSE;
        pthread_mutex_unlock(&background->mutex);
        pthread_cond_signal(&background->changed);
    }
}

static void raise_flag(LensBackground *background, gboolean *flag) {
    pthread_mutex_lock(&background->mutex);
    *flag = TRUE;
    pthread_mutex_unlock(&background->mutex);
    pthread_cond_signal(&background->changed);
}

static void destroy_locks(LensBackground *background) {
    pthread_mutex_destroy(&background->mutex);
    pthread_cond_destroy(&background->changed);
}

void lens_background_start(LensBackground *background) {
    if (background->threaded && !background->has_thread) {
        pthread_mutex_init(&background->mutex, NULL);
        pthread_cond_init(&background->changed, NULL);
        background->has_thread = pthread_create(&background->thread, NULL, serve, background) == 0;
        background->threaded = background->has_thread;
        if (!background->has_thread)
            destroy_locks(background);
    }
    if (background->has_thread)
        raise_flag(background, &background->busy);
    else
        background->run(background);
}

void lens_background_wait(LensBackground *background) {
    if (!background->has_thread)
        return;
    pthread_mutex_lock(&background->mutex);
    while (background->busy)
        pthread_cond_wait(&background->changed, &background->mutex);
    pthread_mutex_unlock(&background->mutex);
}

void lens_background_clear(LensBackground *background) {
    if (!background->has_thread)
        return;
    raise_flag(background, &background->stopping);
    pthread_join(background->thread, NULL);
    destroy_locks(background);
    background->has_thread = background->stopping = FALSE;
}
