/* Why a run took as long as it did. */
#pragma once

#include "analysis/diagnosis/replay.h"

/* The type of task that lost most by where it ran. */
typedef struct {
    guint32 type;
    guint kind, better_kind;
    guint32 n_ran, n_placed; /* on `kind`: in the real run, and in the best replay */
} LensMisplacement;

typedef struct {
    const LensTrace *trace;
    LensTaskSet *set;
    LensTaskGraph *graph;
    LensHistory *history;
    LensSpeeds *speeds;
    LensWorkload *normal; /* at the tasks' normal durations */

    double makespan_ms, area_bound_ms;
    double gflops;         /* NaN without flop counts */
    GArray *critical_path; /* guint32 tasks, by the dependencies that the history has */
    double critical_path_ms;

    /* Set by lens_diagnosis_attribute. The losses and what remains add up to the makespan. */
    LensPlan *plan;      /* NULL if the losses were too small to split */
    LensWorkload *known; /* `normal`, with the speeds seen elsewhere */
    double lost_ms[LENS_N_CAUSES];
    double remaining_ms;
    LensMisplacement misplacement; /* if time was lost to LENS_CAUSE_PLACEMENT */
} LensDiagnosis;

/* Measures the tasks that start in `range`. NULL if there are none. Borrows the trace, and
 * ignores what it has beyond `at_best`. */
LensDiagnosis *lens_diagnosis_new(const LensTrace *trace, LensTimeRange range,
                                  LensEvidence at_best);
void lens_diagnosis_free(LensDiagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensDiagnosis, lens_diagnosis_free)

/* Whether the range leaves out some of the run's tasks. */
gboolean lens_diagnosis_is_partial(const LensDiagnosis *diagnosis);

/* Finds, once, what each cause cost. `elsewhere` may give speeds from another run, or be NULL. If
 * all causes together cost less than `least_share` of the makespan, they are not told apart. */
void lens_diagnosis_attribute(LensDiagnosis *diagnosis, const LensWorkload *elsewhere,
                              double least_share);

/* The makespan of the task graph alone, with all causes before LENS_CAUSE_DEPENDENCIES removed, on
 * the workers and at the speeds of `workload`. */
double lens_diagnosis_play_graph(const LensDiagnosis *diagnosis, const LensWorkload *workload);

/* What users see: causes that call for the same remedy share a kind. */
typedef enum {
    LENS_LOSS_DEPENDENCIES,
    LENS_LOSS_SLOW_SUBMISSION,
    LENS_LOSS_SMALL_TASKS,
    LENS_LOSS_SLOW_WORKER,
    LENS_LOSS_PLACEMENT,
    LENS_LOSS_TRANSFERS,
    LENS_LOSS_IMBALANCE,
    LENS_LOSS_OUTLIERS,
    LENS_LOSS_OTHER,
    LENS_LOSS_WORK, /* these two arise only between runs */
    LENS_LOSS_WORKERS,
    LENS_N_LOSSES,
} LensLoss;

/* Such as "slow-worker": for scripts, and translated for people. */
const char *lens_loss_name(LensLoss loss);
const char *lens_loss_label(LensLoss loss);

double lens_diagnosis_lost_ms(const LensDiagnosis *diagnosis, LensLoss loss);

/* The largest cause of this kind, or LENS_CAUSE_NONE if it cost nothing. */
LensCause lens_diagnosis_main_cause(const LensDiagnosis *diagnosis, LensLoss loss);

/* All LensLoss, by decreasing absolute value of `ms`. */
void lens_losses_rank(const double ms[LENS_N_LOSSES], LensLoss ranked[LENS_N_LOSSES]);
