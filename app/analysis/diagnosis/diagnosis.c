#include "analysis/diagnosis/diagnosis.h"

#include "analysis/area-bound.h"
#include "analysis/critical-path.h"
#include "base/parallel.h"

/* The measuring goes in rounds, whose jobs need only what the rounds before have made. */
typedef struct Measuring Measuring;
typedef void (*Job)(Measuring *measuring);

struct Measuring {
    LensLoop loop;
    const Job *round;
    LensDiagnosis *diagnosis;
    LensTimeRange range;
    LensEvidence at_best;
    LensTaskOrder order;
    LensReleases *releases;
};

static void order_tasks(Measuring *self) {
    self->order = lens_task_order_make(self->diagnosis->trace, LENS_ALL_TIME);
}

static void find_releases(Measuring *self) {
    self->releases = lens_releases_new(self->diagnosis->trace, self->at_best);
}

static void build_graph(Measuring *self) {
    self->diagnosis->graph = lens_task_graph_new(&self->order, &self->releases->predecessors);
}

static void measure_tasks(Measuring *self) {
    LensDiagnosis *diagnosis = self->diagnosis;
    LensTaskOrder order = lens_task_order_narrow(&self->order, self->range);
    const LensTaskSet *set = diagnosis->set = lens_task_set_new_from_order(&order);
    diagnosis->makespan_ms = lens_trace_to_ms(set->trace, set->span.end - set->span.start);
    diagnosis->gflops = set->flops > 0 && diagnosis->makespan_ms > 0
                            ? set->flops / diagnosis->makespan_ms / 1e6
                            : NAN;
    diagnosis->area_bound_ms =
        fmin(lens_area_bound_ms(set->workload, NULL), diagnosis->makespan_ms);
}

static void follow_tasks(Measuring *self) {
    self->diagnosis->history =
        lens_history_new(self->diagnosis->graph, self->releases, self->range);
}

static void find_speeds(Measuring *self) {
    LensDiagnosis *diagnosis = self->diagnosis;
    diagnosis->speeds = lens_speeds_new(diagnosis->set);
    diagnosis->normal = lens_task_set_measure(diagnosis->set, diagnosis->speeds->normal_ms);
}

static void find_critical_path(Measuring *self) {
    LensDiagnosis *diagnosis = self->diagnosis;
    LensTime length;
    diagnosis->critical_path =
        lens_critical_path_in_graph(diagnosis->graph, self->range, NULL, &length);
    diagnosis->critical_path_ms = lens_trace_to_ms(diagnosis->trace, length);
}

static void run_job(LensLoop *loop, guint index) {
    Measuring *self = (Measuring *)loop;
    self->round[index](self);
}

static void run_round(Measuring *self, const Job *jobs, guint n) {
    self->round = jobs;
    lens_parallel_for(&self->loop, n);
}

static gboolean has_task_in(const LensTrace *trace, LensTimeRange range) {
    for (guint32 i = 0; i < trace->tasks->len; i++)
        if (lens_task_starts_in(lens_trace_task(trace, i), range))
            return TRUE;
    return FALSE;
}

LensDiagnosis *lens_diagnosis_new(const LensTrace *trace, LensTimeRange range,
                                  LensEvidence at_best) {
    if (!has_task_in(trace, range))
        return NULL;
    LensDiagnosis *diagnosis = g_new(LensDiagnosis, 1);
    *diagnosis = (LensDiagnosis){trace};
    Measuring measuring = {{run_job}, NULL, diagnosis, range, at_best};
    run_round(&measuring, (Job[]){order_tasks, find_releases}, 2);
    run_round(&measuring, (Job[]){build_graph, measure_tasks}, 2);
    lens_task_order_clear(&measuring.order);
    run_round(&measuring, (Job[]){follow_tasks, find_speeds, find_critical_path}, 3);
    lens_releases_free(measuring.releases);
    return diagnosis;
}

void lens_diagnosis_free(LensDiagnosis *diagnosis) {
    g_clear_pointer(&diagnosis->plan, lens_plan_free);
    lens_speeds_free(diagnosis->speeds);
    lens_history_free(diagnosis->history);
    lens_task_graph_free(diagnosis->graph);
    lens_task_set_free(diagnosis->set);
    lens_workload_free(diagnosis->normal);
    g_clear_pointer(&diagnosis->known, lens_workload_free);
    g_array_unref(diagnosis->critical_path);
    g_free(diagnosis);
}

gboolean lens_diagnosis_is_partial(const LensDiagnosis *diagnosis) {
    return diagnosis->set->n < diagnosis->graph->n_tasks;
}

const char *lens_loss_name(LensLoss loss) {
    static const char *const names[LENS_N_LOSSES] = {
        NC_("cause", "dependencies"), NC_("cause", "slow-submission"), NC_("cause", "small-tasks"),
        NC_("cause", "slow-worker"),  NC_("cause", "placement"),       NC_("cause", "transfers"),
        NC_("cause", "imbalance"),    NC_("cause", "outliers"),        NC_("cause", "other"),
        NC_("cause", "work"),         NC_("cause", "workers")};
    return names[loss];
}

const char *lens_loss_label(LensLoss loss) {
    return g_dpgettext2(NULL, "cause", lens_loss_name(loss));
}

static LensLoss loss_of(const LensDiagnosis *diagnosis, LensCause cause) {
    switch (cause) {
    case LENS_CAUSE_SLOW_WORKERS:
        return LENS_LOSS_SLOW_WORKER;
    case LENS_CAUSE_OUTLIERS:
        return LENS_LOSS_OUTLIERS;
    case LENS_CAUSE_FETCHES:
    case LENS_CAUSE_MESSAGES:
        return LENS_LOSS_TRANSFERS;
    case LENS_CAUSE_OVERHEAD:
        return diagnosis->plan && diagnosis->plan->has_small_tasks ? LENS_LOSS_SMALL_TASKS
                                                                   : LENS_LOSS_OTHER;
    case LENS_CAUSE_BACKLOG:
    case LENS_CAUSE_RANKS:
    case LENS_CAUSE_KINDS:
    case LENS_CAUSE_GRAIN:
        return LENS_LOSS_IMBALANCE;
    case LENS_CAUSE_PLACEMENT:
        return LENS_LOSS_PLACEMENT;
    case LENS_CAUSE_PACE:
    case LENS_CAUSE_PAUSES:
        return LENS_LOSS_SLOW_SUBMISSION;
    case LENS_CAUSE_DEPENDENCIES:
        return LENS_LOSS_DEPENDENCIES;
    default:
        return LENS_LOSS_OTHER;
    }
}

double lens_diagnosis_lost_ms(const LensDiagnosis *diagnosis, LensLoss loss) {
    double lost_ms = 0;
    for (LensCause cause = 0; cause < LENS_N_CAUSES; cause++)
        lost_ms += loss_of(diagnosis, cause) == loss ? diagnosis->lost_ms[cause] : 0;
    return lost_ms;
}

LensCause lens_diagnosis_main_cause(const LensDiagnosis *diagnosis, LensLoss loss) {
    LensCause largest = LENS_CAUSE_NONE;
    for (LensCause cause = 0; cause < LENS_N_CAUSES; cause++)
        if (loss_of(diagnosis, cause) == loss &&
            diagnosis->lost_ms[cause] > diagnosis->lost_ms[largest])
            largest = cause;
    return largest;
}

void lens_losses_rank(const double ms[LENS_N_LOSSES], LensLoss ranked[LENS_N_LOSSES]) {
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++) {
        guint at = loss;
        for (; at && fabs(ms[ranked[at - 1]]) < fabs(ms[loss]); at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = loss;
    }
}
