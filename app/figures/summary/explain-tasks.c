#include "figures/summary/explainers.h"

#define MAX_LANES 64

/* Slow workers beside one of their kind that is not. */
static void show_slow_workers(LensExplanation *self, guint32 worst) {
    const LensDiagnosis *diagnosis = self->diagnosis;
    const guint8 *kinds = diagnosis->set->kind_of_worker;
    guint n_slow = 0, n_usual = 0;
    for (guint32 worker = 0; worker < diagnosis->trace->workers->len; worker++) {
        gboolean is_slow = diagnosis->speeds->slowness[worker] > 1;
        if (worker == worst ||
            (is_slow ? n_slow++ < MAX_LANES : kinds[worker] == kinds[worst] && n_usual++ < 3))
            lens_jump_set(self->jump, "lanes", lens_explain_worker(self, worker));
    }
}

void lens_explain_slow_workers(LensExplanation *self) {
    const LensTaskSet *set = self->diagnosis->set;
    const double *slowness = self->diagnosis->speeds->slowness;
    guint32 worst = 0, n_others = 0, n_tasks = 0;
    for (guint32 worker = 0; worker < set->trace->workers->len; worker++) {
        worst = slowness[worker] > slowness[worst] ? worker : worst;
        n_others += slowness[worker] > 1;
    }
    n_others--;
    self->range = (LensTimeRange){G_MAXINT64, G_MININT64};
    for (guint32 i = 0; i < set->n; i++) {
        if (set->worker[i] == worst) {
            n_tasks++;
            self->range.start = MIN(self->range.start, lens_explain_task(self, i)->start);
            self->range.end = MAX(self->range.end, lens_explain_task(self, i)->end);
        }
    }
    self->subject = lens_explain_worker(self, worst);
    self->what = lens_say(self->strings,
                          _("%s (worker %d) was slow: its %u tasks took %s times as long as tasks "
                            "like them on the other %s workers."),
                          self->subject, lens_trace_worker(set->trace, worst)->id, n_tasks,
                          lens_say_ratio(self->strings, slowness[worst]),
                          set->workload->kinds[set->kind_of_worker[worst]]);
    if (n_others)
        self->what = lens_say(self->strings,
                              ngettext("%s %u more worker was slow too.",
                                       "%s %u more workers were slow too.", n_others),
                              self->what, n_others);
    self->advice =
        _("Check what else runs on that core or device, its clock frequency and where it "
          "is bound (STARPU_WORKERS_CPUID).");
    show_slow_workers(self, worst);
}

/* The worker that had nearly all of many outliers, or LENS_NONE. */
static guint32 find_common_worker(const LensDiagnosis *diagnosis, guint32 n_outliers,
                                  guint32 *count) {
    const LensTaskSet *set = diagnosis->set;
    g_autofree guint32 *of_worker = g_new0(guint32, set->trace->workers->len);
    guint32 most = 0, n_its_tasks = 0;
    for (guint32 i = 0; i < set->n; i++)
        if (diagnosis->speeds->excess_ms[i] > 0 && ++of_worker[set->worker[i]] > of_worker[most])
            most = set->worker[i];
    for (guint32 i = 0; i < set->n; i++)
        n_its_tasks += set->worker[i] == most;
    *count = of_worker[most];
    return *count >= 5 && *count >= 0.8 * n_outliers && n_its_tasks <= 0.55 * set->n ? most
                                                                                     : LENS_NONE;
}

void lens_explain_outliers(LensExplanation *self) {
    const LensTaskSet *set = self->diagnosis->set;
    const LensSpeeds *speeds = self->diagnosis->speeds;
    guint32 worst = 0, n = 0, n_common;
    double total_ms = 0;
    for (guint32 i = 0; i < set->n; i++) {
        worst = speeds->excess_ms[i] > speeds->excess_ms[worst] ? i : worst;
        n += speeds->excess_ms[i] > 0;
        total_ms += speeds->excess_ms[i];
    }
    const LensTask *task = lens_explain_task(self, worst);
    g_autofree char *job = lens_trace_job_dup(set->trace, task);
    const char *example = lens_say(
        self->strings, _("%s (job %s) took %s on %s, against a usual %s."),
        lens_explain_type(self, worst), job, lens_explain_ms(self, set->duration_ms[worst]),
        lens_explain_worker(self, task->worker), lens_explain_ms(self, speeds->normal_ms[worst]));
    self->subject = lens_explain_heaviest_type(self, speeds->excess_ms, NULL);
    self->what = lens_say(self->strings,
                          ngettext("%u of the %u tasks ran far longer than its like, by %s: %s",
                                   "%u of the %u tasks ran longer than is usual for their type and "
                                   "size, by %s in all. The worst: %s",
                                   n),
                          n, set->n, lens_explain_ms(self, total_ms), example);
    self->advice =
        _("Look for other processes or threads on the same cores, for memory touched for "
          "the first time, and for inputs that make a task slow.");
    guint32 common = find_common_worker(self->diagnosis, n, &n_common);
    if (common != LENS_NONE)
        self->advice =
            lens_say(self->strings, _("%u of them ran on %s: check what else used it then."),
                     n_common, lens_explain_worker(self, common));
    lens_explain_focus(self, task->start, task->end);
    lens_jump_set(self->jump, "outliers", "");
}

void lens_explain_placement(LensExplanation *self) {
    const LensTaskSet *set = self->diagnosis->set;
    const LensWorkload *known = self->diagnosis->known;
    LensMisplacement worst = self->diagnosis->misplacement;
    guint32 n = worst.n_ran;
    self->range = (LensTimeRange){G_MAXINT64, G_MININT64};
    for (guint32 i = 0; i < set->n; i++) {
        if (set->type[i] == worst.type && lens_task_set_kind(set, i) == worst.kind) {
            self->range.start = MIN(self->range.start, lens_explain_task(self, i)->start);
            self->range.end = MAX(self->range.end, lens_explain_task(self, i)->end);
        }
    }
    double slow_ms = lens_workload_cost_ms(known, worst.type, worst.kind);
    double fast_ms = lens_workload_cost_ms(known, worst.type, worst.better_kind);
    self->subject = lens_workload_type(known, worst.type)->name;
    self->what = lens_say(
        self->strings,
        ngettext(
            "Work went to the wrong kind of worker: %u %s task ran on %s, where it takes %s, "
            "against %s on %s.",
            "Work went to the wrong kind of worker: above all, %u %s tasks ran on %s, where each "
            "takes %s, against %s on %s.",
            n),
        n, self->subject, known->kinds[worst.kind], lens_explain_ms(self, slow_ms),
        lens_explain_ms(self, fast_ms), known->kinds[worst.better_kind]);
    const char *slow = known->kinds[worst.kind];
    if (worst.n_placed > n / 10)
        self->advice =
            lens_say(self->strings,
                     _("A better schedule leaves about %u of them on %s. Try a scheduler that uses "
                       "performance models (STARPU_SCHED=dmdas), with calibrated models."),
                     worst.n_placed, slow);
    else
        self->advice =
            lens_say(self->strings,
                     _("Try a scheduler that uses performance models (STARPU_SCHED=dmdas); if the "
                       "run already did, calibrate them again or keep %s off %s."),
                     self->subject, slow);
    lens_jump_set(self->jump, "highlight", self->subject);
}
