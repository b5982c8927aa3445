#include "analysis/diagnosis/speeds.h"

#include "analysis/outliers.h"
#include "base/ordering.h"
#include "base/sorted.h"

#define MIN_SLOWNESS 1.15
#define MIN_TASKS 3

/* In standard errors: with thousands of workers, none should pass by chance. */
#define SIGNIFICANCE 4.0

/* The time that some tasks alike, in the order of their workers, took on the middle worker. Each
 * worker counts once, since a slow one may have run most of them, or very few. */
static double find_usual_ms(const LensTaskSet *set, const guint32 *members, guint32 n,
                            double *scratch) {
    guint32 n_workers = 0;
    for (guint32 next = 0; next < n; n_workers++) {
        guint32 worker = set->worker[members[next]], count = 0;
        double *own = &scratch[n_workers];
        for (; next < n && set->worker[members[next]] == worker; next++)
            own[count++] = set->duration_ms[members[next]];
        *own = lens_select_quantile(own, count, 0.5);
    }
    lens_sort_reals(scratch, n_workers);
    return scratch[(n_workers - 1) / 2];
}

typedef struct {
    guint32 n;
    double low, median, high; /* the quartiles of its ratios */
} Pace;

/* The ratios of a worker's tasks to the usual time of their cells, where those have one. */
static Pace find_pace(const LensTaskSet *set, const guint32 *members, guint32 n,
                      const double *usual_ms, double *ratios) {
    guint32 count = 0;
    for (guint32 i = 0; i < n; i++) {
        double own = set->duration_ms[members[i]];
        double usual = usual_ms[lens_task_set_cell(set, members[i])];
        if (own > 0 && usual > 0)
            ratios[count++] = own / usual;
    }
    lens_select_quartiles(ratios, count);
    return (Pace){count, lens_quantile(ratios, count, 0.25), lens_quantile(ratios, count, 0.5),
                  lens_quantile(ratios, count, 0.75)};
}

/* The standard deviation of the logarithm of a task's time on one worker, from the quartiles. */
static double find_noise(const LensTaskSet *set, const Pace *paces, guint kind) {
    double sum = 0, weight = 0;
    for (guint32 worker = 0; worker < set->trace->workers->len; worker++) {
        if (set->kind_of_worker[worker] == kind && paces[worker].n > 1) {
            sum += log(paces[worker].high / paces[worker].low) / 1.349 * (paces[worker].n - 1);
            weight += paces[worker].n - 1;
        }
    }
    return weight ? sum / weight : 0;
}

static void find_slow_workers(const LensTaskSet *set, const Pace *paces, double *slowness) {
    double noise[LENS_MAX_KINDS];
    for (guint kind = 0; kind < set->workload->n_kinds; kind++)
        noise[kind] = find_noise(set, paces, kind);
    for (guint32 worker = 0; worker < set->trace->workers->len; worker++) {
        const Pace *pace = &paces[worker];
        /* The error of a median, and as much again at most for the one it is compared with. */
        double error = 1.253 * noise[set->kind_of_worker[worker]] * sqrt(1.5 / MAX(pace->n, 1));
        gboolean is_slow = pace->n >= MIN_TASKS && pace->median >= MIN_SLOWNESS && pace->low > 1 &&
                           log(pace->median) > SIGNIFICANCE * error;
        slowness[worker] = is_slow ? pace->median : 1;
    }
}

static void compare_workers(LensSpeeds *speeds, const LensTaskSet *set, const LensLists *by_worker,
                            const LensLists *alike) {
    g_autofree double *scratch = g_new(double, set->n);
    g_autofree double *usual_ms = g_new(double, alike->n_lists);
    guint32 n_repeated = 0;
    for (guint32 cell = 0; cell < alike->n_lists; cell++) {
        const guint32 *members = lens_lists_get(alike, cell);
        guint32 n = lens_lists_length(alike, cell);
        gboolean is_shared = n > 1 && set->worker[members[0]] != set->worker[members[n - 1]];
        usual_ms[cell] = is_shared ? find_usual_ms(set, members, n, scratch) : 0;
        speeds->comparable |= is_shared;
        n_repeated += n >= LENS_MIN_LIKE ? n : 0;
    }
    speeds->repeated = n_repeated > set->n / 2;

    g_autofree Pace *paces = g_new0(Pace, set->trace->workers->len);
    for (guint32 worker = 0; worker < by_worker->n_lists; worker++)
        paces[worker] = find_pace(set, lens_lists_get(by_worker, worker),
                                  lens_lists_length(by_worker, worker), usual_ms, scratch);
    speeds->slowness = g_new(double, set->trace->workers->len);
    find_slow_workers(set, paces, speeds->slowness);
}

LensSpeeds *lens_speeds_new(const LensTaskSet *set) {
    LensSpeeds *speeds = g_new0(LensSpeeds, 1);
    g_auto(LensLists) by_worker = lens_task_set_by_worker(set);
    g_auto(LensLists) alike = lens_task_set_by_cell(set, by_worker.items);
    compare_workers(speeds, set, &by_worker, &alike);

    speeds->normal_ms = g_new(double, set->n);
    for (guint32 i = 0; i < set->n; i++)
        speeds->normal_ms[i] = set->duration_ms[i] / speeds->slowness[set->worker[i]];
    speeds->excess_ms = lens_outliers_excess_new(set, &alike, speeds->normal_ms);
    for (guint32 i = 0; i < set->n; i++)
        speeds->normal_ms[i] -= speeds->excess_ms[i];
    return speeds;
}

void lens_speeds_free(LensSpeeds *speeds) {
    g_free(speeds->slowness);
    g_free(speeds->normal_ms);
    g_free(speeds->excess_ms);
    g_free(speeds);
}
