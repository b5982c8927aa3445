#include "analysis/diagnosis/comparison.h"

#include "analysis/area-bound.h"
#include "base/ordering.h"
#include "base/parallel.h"

static double graph_ms(const LensDiagnosis *run) {
    return run->remaining_ms + run->lost_ms[LENS_CAUSE_DEPENDENCIES] +
           run->lost_ms[LENS_CAUSE_GRAIN];
}

static gboolean same_workers(const LensWorkload *a, const LensWorkload *b) {
    return memcmp(a->n_workers, b->n_workers, sizeof a->n_workers) == 0;
}

static guint32 count_edges(const LensDiagnosis *run) {
    return run->graph->first[run->graph->n_nodes];
}

static gboolean same_graph(const LensDiagnosis *a, const LensDiagnosis *b) {
    return a->set->n == b->set->n && a->normal->types->len == b->normal->types->len &&
           (a->history->evidence != LENS_EVIDENCE_RECORDED || count_edges(a) == count_edges(b));
}

/* The replays keep the order in which tasks really started. Bad placement scrambles that order, so
 * one graph can seem to have longer chains in one run than in the other. */
static LensLoss blame_for_shape(const LensDiagnosis *a, const LensDiagnosis *b, double placement_ms,
                                double shape_ms) {
    if (same_graph(a, b) && fabs(placement_ms) > fabs(shape_ms))
        return LENS_LOSS_PLACEMENT;
    double chains_ms =
        fmax(a->lost_ms[LENS_CAUSE_DEPENDENCIES], b->lost_ms[LENS_CAUSE_DEPENDENCIES]);
    double grain_ms = fmax(a->lost_ms[LENS_CAUSE_GRAIN], b->lost_ms[LENS_CAUSE_GRAIN]);
    return chains_ms > grain_ms ? LENS_LOSS_DEPENDENCIES : LENS_LOSS_IMBALANCE;
}

/* One graph, played on several workloads side by side. */
typedef struct {
    LensLoop loop;
    const LensDiagnosis *run;
    const LensWorkload *workloads[3];
    double makespans_ms[3];
} Plays;

static void play(LensLoop *loop, guint index) {
    Plays *plays = (Plays *)loop;
    plays->makespans_ms[index] = lens_diagnosis_play_graph(plays->run, plays->workloads[index]);
}

/* Each cause up to the submission has its own loss in both runs. What is left is the task graph on
 * its workers, where longer tasks lengthen the chains too: that is no change in the dependencies.
 * So a's graph is played at b's speeds, then on b's workers, then scaled to b's amount of work, and
 * only the rest is put down to the graph's shape. */
void lens_comparison_split(const LensDiagnosis *a, const LensDiagnosis *b,
                           double difference_ms[LENS_N_LOSSES]) {
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++)
        difference_ms[loss] = lens_diagnosis_lost_ms(b, loss) - lens_diagnosis_lost_ms(a, loss);
    difference_ms[LENS_LOSS_IMBALANCE] -=
        b->lost_ms[LENS_CAUSE_GRAIN] - a->lost_ms[LENS_CAUSE_GRAIN];

    g_autoptr(LensWorkload) faster = lens_workload_borrow(a->known, b->known, LENS_BORROW_SPEEDS);
    g_autoptr(LensWorkload) moved =
        lens_workload_borrow(a->known, b->known, LENS_BORROW_SPEEDS_AND_WORKERS);
    Plays plays = {{play}, a, {a->known, faster, moved}};
    guint n_plays = same_workers(faster, moved) ? 2 : 3;
    lens_parallel_for(&plays.loop, n_plays);
    double own_ms = plays.makespans_ms[0], faster_ms = plays.makespans_ms[1];
    double moved_ms = plays.makespans_ms[n_plays - 1];
    double moved_area_ms = lens_area_bound_ms(moved, NULL),
           area_ms = lens_area_bound_ms(b->known, NULL);

    /* More work stretches the whole graph, unless it fits beside the chains that bound it. */
    double unexplained_ms = graph_ms(b) - graph_ms(a) - (moved_ms - own_ms);
    double stretch_ms = moved_area_ms > 0 ? moved_ms * (area_ms / moved_area_ms - 1) : area_ms;
    double more_work_ms = fmax(fmin(0, stretch_ms), fmin(unexplained_ms, fmax(0, stretch_ms)));
    /* A large job on a small run's workers would dwarf both runs: then the work shrinks first. */
    double workers_ms = moved_ms - faster_ms;
    if (workers_ms > 0 && more_work_ms < 0)
        workers_ms *= (moved_ms + more_work_ms) / moved_ms;
    difference_ms[LENS_LOSS_WORK] = moved_ms + more_work_ms - own_ms - workers_ms;
    difference_ms[LENS_LOSS_WORKERS] = workers_ms;
    difference_ms[LENS_LOSS_DEPENDENCIES] = 0;
    double shape_ms = unexplained_ms - more_work_ms;
    difference_ms[blame_for_shape(a, b, difference_ms[LENS_LOSS_PLACEMENT], shape_ms)] += shape_ms;
}

LensRepeats lens_repeats_describe(const double *values, guint n) {
    g_autofree double *copy = g_memdup2(values, n * sizeof *values);
    LensRepeats repeats = {n, lens_select_quantile(copy, n, 0.5), INFINITY, -INFINITY};
    double sum = 0;
    for (guint i = 0; i < n; i++) {
        sum += values[i];
        repeats.least = fmin(repeats.least, values[i]);
        repeats.most = fmax(repeats.most, values[i]);
    }
    for (guint i = 0; i < n; i++)
        repeats.squares += pow(values[i] - sum / n, 2);
    return repeats;
}

/* Student's 97.5 % point: a table, then the first terms of its expansion about the normal one. */
static double student_t(double freedom) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    if (freedom >= 5)
        return 1.96 + 2.372 / freedom + 2.823 / pow(freedom, 2) + 2.556 / pow(freedom, 3);
    int below = (int)fmax(1, freedom);
    return table[below - 1] * pow(table[below] / table[below - 1], fmax(0, freedom - below));
}

double lens_repeats_noise(const LensRepeats *a, const LensRepeats *b) {
    if (a->n < 2 && b->n < 2)
        return NAN;
    if (a->n < 2 || b->n < 2) {
        double freedom = a->n + b->n - 2;
        return student_t(freedom) *
               sqrt((a->squares + b->squares) / freedom * (1.0 / a->n + 1.0 / b->n));
    }
    double of_a = a->squares / (a->n - 1) / a->n, of_b = b->squares / (b->n - 1) / b->n;
    if (of_a + of_b <= 0)
        return 0;
    double freedom = pow(of_a + of_b, 2) / (of_a * of_a / (a->n - 1) + of_b * of_b / (b->n - 1));
    return student_t(freedom) * sqrt(of_a + of_b);
}
