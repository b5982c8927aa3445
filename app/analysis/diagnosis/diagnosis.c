#include "analysis/diagnosis/diagnosis.h"

#include "analysis/area-bound.h"
#include "analysis/critical-path.h"
#include "base/parallel.h"

typedef struct {
    LensLoop loop;
    LensDiagnosis *diagnosis;
    LensTimeRange range;
    LensEvidence at_best;
} Measuring;

static gboolean has_task_in(const LensTrace *trace, LensTimeRange range) {
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker != LENS_NONE && task->start >= range.start && task->start <= range.end)
            return TRUE;
    }
    return FALSE;
}

static void measure_tasks(LensDiagnosis *diagnosis, LensTimeRange range) {
    const LensTaskSet *set = diagnosis->set = lens_task_set_new(diagnosis->trace, range);
    for (guint32 i = 0; i < set->n; i++)
        diagnosis->work_ms += set->duration_ms[i];
    diagnosis->makespan_ms = lens_trace_to_ms(set->trace, set->span.end - set->span.start);
    diagnosis->gflops = set->flops > 0 && diagnosis->makespan_ms > 0
                            ? set->flops / diagnosis->makespan_ms / 1e6
                            : NAN;
    diagnosis->area_bound_ms =
        fmin(lens_area_bound_ms(set->workload, NULL), diagnosis->makespan_ms);
    diagnosis->speeds = lens_speeds_new(set);
    diagnosis->normal = lens_task_set_measure(set, diagnosis->speeds->normal_ms);
}

static void measure_graph(LensDiagnosis *diagnosis, LensTimeRange range, LensEvidence at_best) {
    diagnosis->history = lens_history_new(diagnosis->trace, at_best);
    LensTime length;
    diagnosis->critical_path =
        lens_critical_path_in_graph(diagnosis->history->graph, range, NULL, &length);
    diagnosis->critical_path_ms = lens_trace_to_ms(diagnosis->trace, length);
}

static void measure(LensLoop *loop, guint index) {
    Measuring *measuring = (Measuring *)loop;
    if (index == 0)
        measure_graph(measuring->diagnosis, measuring->range, measuring->at_best);
    else
        measure_tasks(measuring->diagnosis, measuring->range);
}

LensDiagnosis *lens_diagnosis_new(const LensTrace *trace, LensTimeRange range,
                                  LensEvidence at_best) {
    if (!has_task_in(trace, range))
        return NULL;
    LensDiagnosis *diagnosis = g_new(LensDiagnosis, 1);
    *diagnosis = (LensDiagnosis){trace};
    Measuring measuring = {{measure}, diagnosis, range, at_best};
    lens_parallel_for(&measuring.loop, 2);
    diagnosis->plan = lens_plan_new(diagnosis->history, diagnosis->set, diagnosis->speeds);
    return diagnosis;
}

void lens_diagnosis_free(LensDiagnosis *diagnosis) {
    lens_plan_free(diagnosis->plan);
    lens_speeds_free(diagnosis->speeds);
    lens_history_free(diagnosis->history);
    lens_task_set_free(diagnosis->set);
    lens_workload_free(diagnosis->normal);
    g_clear_pointer(&diagnosis->known, lens_workload_free);
    g_array_unref(diagnosis->critical_path);
    g_free(diagnosis);
}

gboolean lens_diagnosis_is_partial(const LensDiagnosis *diagnosis) {
    const LensTaskGraph *graph = diagnosis->history->graph;
    guint32 n_ran = 0;
    for (guint32 node = 0; node < graph->n_nodes; node++)
        n_ran += graph->nodes[node].task != LENS_NONE;
    return diagnosis->set->n < n_ran;
}

const char *lens_loss_name(LensLoss loss) {
    static const char *const names[LENS_N_LOSSES] = {
        "dependencies", "slow-submission", "small-tasks", "slow-worker", "placement", "transfers",
        "imbalance",    "outliers",        "other",       "work",        "workers"};
    return names[loss];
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
        return diagnosis->plan->has_small_tasks ? LENS_LOSS_SMALL_TASKS : LENS_LOSS_OTHER;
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
