#include "model/activity.h"

static void worker_clear(gpointer data) {
    LensActivityWorker *worker = data;
    g_free(worker->name);
    g_array_unref(worker->samples);
}

LensActivity *lens_activity_new(void) {
    LensActivity *activity = g_new0(LensActivity, 1);
    activity->workers = g_array_new(FALSE, FALSE, sizeof(LensActivityWorker));
    g_array_set_clear_func(activity->workers, worker_clear);
    activity->ready = g_array_new(FALSE, FALSE, sizeof(LensTaskCount));
    activity->submitted = g_array_new(FALSE, FALSE, sizeof(LensTaskCount));
    activity->n_ranks = 1;
    activity->profiled_ms = activity->sampled_ms = activity->span_ms = (LensSpan){NAN, NAN};
    return activity;
}

void lens_activity_free(LensActivity *activity) {
    g_array_unref(activity->workers);
    g_array_unref(activity->ready);
    g_array_unref(activity->submitted);
    g_free(activity);
}

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_workers(gconstpointer left, gconstpointer right) {
    const LensActivityWorker *a = left, *b = right;
    return a->rank != b->rank ? compare(a->rank, b->rank) : compare(a->id, b->id);
}

static int compare_samples(gconstpointer left, gconstpointer right) {
    const LensActivitySample *a = left, *b = right;
    return compare(a->end_ms, b->end_ms);
}

static int compare_counts(gconstpointer left, gconstpointer right) {
    const LensTaskCount *a = left, *b = right;
    return a->rank != b->rank ? compare(a->rank, b->rank) : compare(a->time_ms, b->time_ms);
}

static void sort_if_needed(GArray *array, GCompareFunc order) {
    gsize size = g_array_get_element_size(array);
    for (gsize i = 1; i < array->len; i++) {
        if (order(array->data + (i - 1) * size, array->data + i * size) > 0) {
            g_array_sort(array, order);
            return;
        }
    }
}

static void cover(LensSpan *span, double from, double to) {
    *span = (LensSpan){fmin(span->from, from), fmax(span->to, to)};
}

void lens_activity_finish(LensActivity *activity) {
    sort_if_needed(activity->workers, compare_workers);
    for (guint w = 0; w < activity->workers->len; w++) {
        GArray *samples = lens_activity_worker(activity, w)->samples;
        sort_if_needed(samples, compare_samples);
        for (guint i = 0; i < samples->len; i++) {
            const LensActivitySample *sample = &g_array_index(samples, LensActivitySample, i);
            cover(&activity->sampled_ms, sample->end_ms - sample->period_ms, sample->end_ms);
        }
    }
    activity->span_ms = activity->sampled_ms;
    cover(&activity->span_ms, activity->profiled_ms.from, activity->profiled_ms.from);
    cover(&activity->span_ms, activity->profiled_ms.to, activity->profiled_ms.to);
    GArray *counters[] = {activity->ready, activity->submitted};
    for (guint c = 0; c < G_N_ELEMENTS(counters); c++) {
        sort_if_needed(counters[c], compare_counts);
        for (guint i = 0; i < counters[c]->len; i++) {
            double time_ms = g_array_index(counters[c], LensTaskCount, i).time_ms;
            cover(&activity->span_ms, time_ms, time_ms);
        }
    }
}
