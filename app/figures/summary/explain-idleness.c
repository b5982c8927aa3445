#include "figures/summary/explainers.h"

static const char *of_makespan(LensExplanation *self, double busy_ms) {
    return lens_say_share(self->strings, busy_ms, self->diagnosis->makespan_ms);
}

static double tasks_ms(const LensExplanation *self, guint32 worker) {
    return lens_shares_row_ms(self->breakdown, worker, LENS_PART_TASKS);
}

void lens_explain_unexplained(LensExplanation *self) {
    guint32 idlest = 0;
    for (guint32 worker = 0; worker < self->breakdown->n_rows; worker++)
        idlest = tasks_ms(self, worker) < tasks_ms(self, idlest) ? worker : idlest;
    self->subject = lens_explain_worker(self, idlest);
    self->what = lens_say(self->strings,
                          _("Workers were idle for %s of their time, and this file does not say "
                            "whether tasks were ready, waiting for others or not yet submitted."),
                          lens_explain_share(self, LENS_PART_IDLE));
    self->advice = _("The run's raw trace (prof_file_…) records that.");
    lens_explain_focus_part(self, LENS_PART_IDLE);
}

/* The two workers of one kind and rank whose loads differ most. */
static void find_extremes(const LensExplanation *self, guint32 *busiest, guint32 *idlest) {
    const LensTrace *trace = self->diagnosis->trace;
    guint32 most[LENS_MAX_KINDS], least[LENS_MAX_KINDS];
    *busiest = *idlest = 0;
    for (guint32 worker = 0; worker < trace->workers->len; worker++) {
        if (!worker ||
            lens_trace_worker(trace, worker)->rank != lens_trace_worker(trace, worker - 1)->rank)
            memset(most, 0xff, sizeof most);
        guint kind = self->diagnosis->set->kind_of_worker[worker];
        if (most[kind] == LENS_NONE)
            most[kind] = least[kind] = worker;
        most[kind] = tasks_ms(self, worker) > tasks_ms(self, most[kind]) ? worker : most[kind];
        least[kind] = tasks_ms(self, worker) < tasks_ms(self, least[kind]) ? worker : least[kind];
        if (tasks_ms(self, most[kind]) - tasks_ms(self, least[kind]) >
            tasks_ms(self, *busiest) - tasks_ms(self, *idlest)) {
            *busiest = most[kind];
            *idlest = least[kind];
        }
    }
}

void lens_explain_backlog(LensExplanation *self) {
    guint32 busiest, idlest;
    find_extremes(self, &busiest, &idlest);
    self->subject = lens_explain_worker(self, busiest);
    self->what =
        _("Ready tasks queued behind busy workers while others of the same kind were idle.");
    if (tasks_ms(self, busiest) - tasks_ms(self, idlest) > 0.05 * self->diagnosis->makespan_ms)
        self->what =
            lens_say(self->strings, _("%s %s ran tasks for %s of the time, and %s for %s."),
                     self->what, self->subject, of_makespan(self, tasks_ms(self, busiest)),
                     lens_explain_worker(self, idlest), of_makespan(self, tasks_ms(self, idlest)));
    /* Work stealing ignores both where data is and what each kind is good at. */
    if (self->diagnosis->set->workload->n_kinds > 1)
        self->advice = _("A data-aware scheduler does this on purpose, to save transfers, so the "
                         "gain may be smaller. Check that its models are calibrated and that no "
                         "tasks are pinned to workers.");
    else
        self->advice = _("Try a scheduler that steals work (STARPU_SCHED=lws) if you use none, and "
                         "do not pin tasks to workers.");
    lens_explain_focus_part(self, LENS_PART_READY);
}

typedef struct {
    double busy_ms;
    guint32 n_workers;
} Load;

static double mean_ms(const Load *load) {
    return load->busy_ms / load->n_workers;
}

/* The mean task time of the workers of each rank, or of each kind. */
static Load *loads_new(const LensExplanation *self, gboolean by_rank, guint32 *busiest,
                       guint32 *idlest) {
    const LensTaskSet *set = self->diagnosis->set;
    guint32 n = by_rank ? (guint32)set->trace->n_ranks : set->workload->n_kinds;
    Load *loads = g_new0(Load, n);
    for (guint32 worker = 0; worker < set->trace->workers->len; worker++) {
        *busiest = *idlest = by_rank ? (guint32)lens_trace_worker(set->trace, worker)->rank
                                     : set->kind_of_worker[worker];
        loads[*busiest].busy_ms += tasks_ms(self, worker);
        loads[*busiest].n_workers++;
    }
    for (guint32 i = 0; i < n; i++) {
        if (!loads[i].n_workers)
            continue;
        *busiest = mean_ms(&loads[i]) > mean_ms(&loads[*busiest]) ? i : *busiest;
        *idlest = mean_ms(&loads[i]) < mean_ms(&loads[*idlest]) ? i : *idlest;
    }
    return loads;
}

void lens_explain_ranks(LensExplanation *self) {
    guint32 busiest = 0, idlest = 0;
    g_autofree Load *loads = loads_new(self, TRUE, &busiest, &idlest);
    self->subject = lens_say(self->strings, "rank %u", busiest);
    self->what =
        lens_say(self->strings,
                 _("Some ranks had a backlog while others were idle. The workers of rank %u "
                   "ran tasks for %s of the time, and those of rank %u for %s."),
                 busiest, of_makespan(self, mean_ms(&loads[busiest])), idlest,
                 of_makespan(self, mean_ms(&loads[idlest])));
    self->advice =
        _("Try a data distribution that gives every rank as much work at every stage, such "
          "as a block-cyclic one.");
    lens_explain_focus_part(self, LENS_PART_READY);
}

void lens_explain_kinds(LensExplanation *self) {
    guint32 busiest = 0, idlest = 0;
    g_autofree Load *loads = loads_new(self, FALSE, &busiest, &idlest);
    const char *const *kinds = self->diagnosis->set->workload->kinds;
    self->subject = kinds[busiest];
    self->what =
        lens_say(self->strings,
                 _("Tasks queued for one kind of worker when another would have finished them "
                   "sooner. %s workers ran tasks for %s of the time, and %s workers for %s."),
                 kinds[busiest], of_makespan(self, mean_ms(&loads[busiest])), kinds[idlest],
                 of_makespan(self, mean_ms(&loads[idlest])));
    self->advice =
        _("Try a scheduler that uses performance models (STARPU_SCHED=dmdas); if it already "
          "does, moving the data may cost more than this would gain.");
    lens_explain_focus_part(self, LENS_PART_READY);
}
