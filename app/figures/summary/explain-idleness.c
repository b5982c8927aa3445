#include "analysis/critical-path.h"
#include "figures/summary/explainers.h"

static const char *of_makespan(LensExplanation *self, double busy_ms) {
    return lens_say_share(self->strings, busy_ms, self->diagnosis->makespan_ms);
}

static double tasks_ms(const LensExplanation *self, guint32 worker) {
    return lens_shares_row_ms(self->breakdown, worker, LENS_PART_TASKS);
}

static const char *heaviest_type(const LensExplanation *self) {
    return lens_explain_heaviest_type(self, self->diagnosis->set->duration_ms, NULL);
}

/* Whether the real run shows little of a cause, because others held it up more. */
static gboolean is_hidden(const LensExplanation *self, LensPart part, LensCause cause) {
    return self->breakdown->total_ms[part] / self->breakdown->n_rows <
           self->diagnosis->lost_ms[cause] / 4;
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

static double last_submission_ms(const LensDiagnosis *diagnosis) {
    LensTime last = diagnosis->set->span.start;
    for (guint32 i = 0; i < diagnosis->plan->n_steps; i++)
        if (diagnosis->plan->steps[i].member != LENS_NONE)
            last = MAX(last, diagnosis->history->waits[diagnosis->plan->steps[i].node].submit);
    return lens_trace_to_ms(diagnosis->trace, last - diagnosis->set->span.start);
}

void lens_explain_pace(LensExplanation *self) {
    const LensDiagnosis *diagnosis = self->diagnosis;
    self->subject = heaviest_type(self);
    const char *last = lens_explain_ms(self, last_submission_ms(diagnosis));
    if (last_submission_ms(diagnosis) < diagnosis->makespan_ms / 2)
        self->what = lens_say(
            self->strings,
            _("Once the other causes were gone, workers would wait for the "
              "application: it submitted the last of %u tasks %s after the first one started."),
            diagnosis->set->n, last);
    else
        self->what =
            lens_say(self->strings,
                     _("The application submitted tasks more slowly than the workers "
                       "could run them: the last of %u came %s after the first one started."),
                     diagnosis->set->n, last);
    if (!is_hidden(self, LENS_PART_UNSUBMITTED, LENS_CAUSE_PACE))
        self->what =
            lens_say(self->strings, _("%s For %s of their time, workers had nothing submitted."),
                     self->what, lens_explain_share(self, LENS_PART_UNSUBMITTED));
    self->advice = _("See what the submitting thread does between submissions: move that work into "
                     "tasks, and give the thread a core of its own.");
    lens_explain_focus_part(self, LENS_PART_UNSUBMITTED);
    lens_jump_set(self->jump, "panel", "ready");
}

void lens_explain_pauses(LensExplanation *self) {
    const LensPlan *plan = self->diagnosis->plan;
    self->subject = heaviest_type(self);
    if (plan->n_callbacks > plan->set->n / 2 || !plan->n_pauses) {
        self->what =
            lens_say(self->strings,
                     _("%u of the %u tasks were submitted only once others had ended, from "
                       "callbacks or from tasks, and workers ran dry meanwhile."),
                     plan->n_callbacks, plan->set->n);
        self->advice =
            _("If they can be known earlier, submit them ahead with their dependencies.");
    } else {
        self->what =
            lens_say(self->strings,
                     ngettext("The application stopped %u time to wait for tasks before it "
                              "submitted more, and workers ran dry meanwhile.",
                              "The application stopped %u times to wait for tasks before it "
                              "submitted more, and workers ran dry meanwhile.",
                              plan->n_pauses),
                     plan->n_pauses);
        self->advice =
            _("Where the results allow it, drop calls such as starpu_task_wait_for_all, or "
              "raise the limit on submitted tasks, and let dependencies order the work.");
    }
    lens_explain_focus_part(self, LENS_PART_UNSUBMITTED);
    lens_jump_set(self->jump, "panel", "ready");
}

typedef struct {
    double length_ms;
    const char *type; /* that has the most time along it */
    double type_ms;
} Chain;

/* What a task takes once the other causes are gone: its normal time on the kind of worker that is
 * fastest at it. */
static double best_ms(const LensDiagnosis *diagnosis, guint32 member) {
    const LensTaskSet *set = diagnosis->set;
    guint fastest = lens_workload_best_kind(diagnosis->known, set->type[member], NULL);
    double speed = lens_workload_cost_ms(diagnosis->known, set->type[member], fastest) /
                   diagnosis->normal->mean_ms[lens_task_set_cell(set, member)];
    return fmin(diagnosis->speeds->normal_ms[member] * fmin(speed, 1), set->duration_ms[member]);
}

static Chain find_lasting_chain(const LensExplanation *self) {
    const LensDiagnosis *diagnosis = self->diagnosis;
    const LensTaskSet *set = diagnosis->set;
    double tick_ms = lens_trace_to_ms(set->trace, 1);
    g_autofree LensTime *durations = g_new(LensTime, set->trace->tasks->len);
    for (guint32 i = 0; i < set->n; i++)
        durations[set->task[i]] = llround(best_ms(diagnosis, i) / tick_ms);
    LensTime length;
    LensTimeRange starts = {set->span.start, lens_explain_task(self, set->n - 1)->start};
    g_autoptr(GArray) path =
        lens_critical_path_in_graph(diagnosis->history->graph, starts, durations, &length);
    g_autofree double *weights = g_new0(double, set->n);
    for (guint32 i = 0, next = 0; i < set->n && next < path->len; i++) {
        if (set->task[i] == g_array_index(path, guint32, next)) {
            weights[i] = (double)durations[set->task[i]] * tick_ms;
            next++;
        }
    }
    Chain chain = {(double)length * tick_ms};
    chain.type = lens_explain_heaviest_type(self, weights, &chain.type_ms);
    return chain;
}

static const char *describe_chain(LensExplanation *self, const Chain *chain) {
    const LensDiagnosis *diagnosis = self->diagnosis;
    guint n = diagnosis->critical_path->len;
    const char *text =
        lens_say(self->strings,
                 ngettext("The critical path is %u task that takes %s.",
                          "The critical path is a chain of %u tasks that takes %s.", n),
                 n, lens_explain_ms(self, diagnosis->critical_path_ms));
    if (chain->length_ms < 0.9 * diagnosis->critical_path_ms)
        text = lens_say(
            self->strings,
            _("%s With every task at its best speed, the longest chain would still take %s."), text,
            lens_explain_ms(self, chain->length_ms));
    if (chain->type_ms < 0.99 * chain->length_ms)
        text = lens_say(self->strings, _("%s %s accounts for %s of that."), text, chain->type,
                        lens_say_share(self->strings, chain->type_ms, chain->length_ms));
    return text;
}

void lens_explain_dependencies(LensExplanation *self) {
    Chain chain = find_lasting_chain(self);
    self->subject = chain.type;
    self->what = lens_say(self->strings,
                          _("Tasks waited for one another: for %s of their time, workers were idle "
                            "with tasks submitted but none ready."),
                          lens_explain_share(self, LENS_PART_BLOCKED));
    if (is_hidden(self, LENS_PART_BLOCKED, LENS_CAUSE_DEPENDENCIES))
        self->what = _("Once the other causes were gone, tasks would wait for one another.");
    if (self->diagnosis->history->evidence == LENS_EVIDENCE_RECORDED) {
        self->what = lens_say(self->strings, "%s %s", self->what, describe_chain(self, &chain));
        lens_jump_set(self->jump, "critical-path", "");
        lens_jump_set(self->jump, "bounds", "");
    }
    /* An inferred chain is too rough to name a task. And a graph that is wide enough idles workers
     * only if its chains are served too late. */
    if (self->diagnosis->history->evidence != LENS_EVIDENCE_RECORDED)
        self->advice = _("Split or speed up the tasks of the longest chains, or give them a higher "
                         "priority. The raw trace (prof_file_…) shows which they are.");
    else if (chain.length_ms > self->diagnosis->remaining_ms)
        self->advice =
            lens_say(self->strings,
                     _("No number of workers makes a run shorter than its longest chain: split or "
                       "speed up %s, and check for accesses declared as writes that only read."),
                     self->subject);
    else
        self->advice = lens_say(self->strings,
                                _("Give the tasks of the longest chains, above all %s, a higher "
                                  "priority, or make them smaller."),
                                self->subject);
    lens_explain_focus_part(self, LENS_PART_BLOCKED);
}

void lens_explain_grain(LensExplanation *self) {
    const LensTaskSet *set = self->diagnosis->set;
    guint32 longest = 0;
    for (guint32 i = 0; i < set->n; i++)
        longest = best_ms(self->diagnosis, i) > best_ms(self->diagnosis, longest) ? i : longest;
    self->subject = lens_explain_type(self, longest);
    self->what =
        lens_say(self->strings,
                 ngettext("The work does not divide evenly among %u workers: it is %u task, "
                          "%s, of %s.",
                          "The work does not divide evenly among %u workers: it comes in %u "
                          "tasks, and %s takes up to %s.",
                          set->n),
                 set->trace->workers->len, set->n, self->subject,
                 lens_explain_ms(self, best_ms(self->diagnosis, longest)));
    self->advice = _("Split the longest tasks, or start them first.");
    lens_jump_set(self->jump, "highlight", self->subject);
    lens_jump_set(self->jump, "bounds", "");
}
