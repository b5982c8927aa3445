#include "analysis/critical-path.h"
#include "figures/summary/explainers.h"

static const char *heaviest_type(const LensExplanation *self) {
    return lens_explain_heaviest_type(self, self->diagnosis->set->duration_ms, NULL);
}

/* Whether the real run shows little of a cause, because others held it up more. */
static gboolean is_hidden(const LensExplanation *self, LensPart part, LensCause cause) {
    return self->breakdown->total_ms[part] / self->breakdown->n_rows <
           self->diagnosis->lost_ms[cause] / 4;
}

void lens_explain_pace(LensExplanation *self) {
    const LensDiagnosis *diagnosis = self->diagnosis;
    self->subject = heaviest_type(self);
    const LensHistory *history = diagnosis->history;
    double last_ms = lens_trace_to_ms(diagnosis->trace, history->last_submit - history->origin);
    const char *last = lens_explain_ms(self, last_ms);
    if (last_ms < diagnosis->makespan_ms / 2)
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
    g_autofree LensTime *durations = g_new(LensTime, set->n);
    for (guint32 i = 0; i < set->n; i++)
        durations[i] = llround(best_ms(diagnosis, i) / tick_ms);
    LensTime length;
    LensTimeRange starts = {set->span.start, lens_explain_task(self, set->n - 1)->start};
    g_autoptr(GArray) path =
        lens_critical_path_in_graph(diagnosis->graph, starts, durations, &length);
    g_autofree double *weights = g_new0(double, set->n);
    for (guint32 i = 0, next = 0; i < set->n && next < path->len; i++) {
        if (set->task[i] == g_array_index(path, guint32, next)) {
            weights[i] = (double)durations[i] * tick_ms;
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
