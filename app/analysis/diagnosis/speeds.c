#include "analysis/diagnosis/speeds.h"

#include "analysis/ordering.h"
#include "analysis/outliers.h"
#include "base/number.h"

#define MIN_SLOWNESS 1.15
#define MIN_TASKS 3
#define MIN_LIKE 4 /* among fewer, none can lie past the fence */

/* In standard errors: with thousands of workers, none should pass by chance. */
#define SIGNIFICANCE 4.0

/* Sets `ratio` for some tasks alike: their time over that of the middle worker, if there are
 * several. Each worker counts once, since a slow one may have run most of them, or very few. */
static gboolean compare_workers(const LensTaskSet *set, const guint32 *members, guint32 n,
                                double *scratch, double *ratio) {
    if (set->worker[members[0]] == set->worker[members[n - 1]])
        return FALSE;
    guint32 n_workers = 0;
    for (guint32 first = 0, end; first < n; first = end) {
        for (end = first; end < n && set->worker[members[end]] == set->worker[members[first]];
             end++)
            scratch[end] = set->duration_ms[members[end]];
        scratch[n_workers++] = lens_select_quantile(&scratch[first], end - first, 0.5);
    }
    lens_sort_reals(scratch, n_workers);
    double usual = scratch[(n_workers - 1) / 2];
    for (guint32 i = 0; usual > 0 && i < n; i++)
        ratio[members[i]] = set->duration_ms[members[i]] / usual;
    return TRUE;
}

typedef struct {
    guint32 n;
    double low, median, high; /* the quartiles of its ratios */
} Pace;

/* `ratio` is 0 for the tasks that cannot be compared. */
static Pace *paces_new(const LensTaskSet *set, const double *ratio, double *scratch) {
    g_autofree guint32 *members = g_new(guint32, set->n);
    g_autofree guint64 *keys = g_new(guint64, set->n);
    guint32 n = 0;
    for (guint32 i = 0; i < set->n; i++) {
        keys[n] = set->worker[i];
        members[n] = i;
        n += ratio[i] > 0;
    }
    lens_order_by_keys(members, keys, n);
    Pace *paces = g_new0(Pace, set->trace->workers->len);
    for (guint32 first = 0, count; first < n; first += count) {
        guint32 worker = set->worker[members[first]];
        for (count = 0; first + count < n && set->worker[members[first + count]] == worker; count++)
            scratch[count] = ratio[members[first + count]];
        paces[worker] = (Pace){count, lens_select_quantile(scratch, count, 0.25),
                               lens_select_quantile(scratch, count, 0.5),
                               lens_select_quantile(scratch, count, 0.75)};
    }
    return paces;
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

LensSpeeds *lens_speeds_new(const LensTaskSet *set) {
    LensSpeeds *speeds = g_new0(LensSpeeds, 1);
    g_autofree guint32 *grouped = lens_task_set_group(set);
    g_autofree double *ratio = g_new0(double, set->n);
    g_autofree double *scratch = g_new(double, set->n);
    guint32 n_repeated = 0;
    for (guint32 first = 0, end; first < set->n; first = end) {
        end = lens_task_set_group_end(set, grouped, first);
        speeds->comparable |= compare_workers(set, &grouped[first], end - first, scratch, ratio);
        n_repeated += end - first >= MIN_LIKE ? end - first : 0;
    }
    speeds->repeated = n_repeated > set->n / 2;
    g_autofree Pace *paces = paces_new(set, ratio, scratch);
    speeds->slowness = g_new(double, set->trace->workers->len);
    find_slow_workers(set, paces, speeds->slowness);

    speeds->normal_ms = g_new(double, set->n);
    for (guint32 i = 0; i < set->n; i++)
        speeds->normal_ms[i] = set->duration_ms[i] / speeds->slowness[set->worker[i]];
    speeds->excess_ms = lens_outliers_excess_new(set, grouped, speeds->normal_ms);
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
