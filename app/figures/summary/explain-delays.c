#include "base/id-map.h"
#include "base/totals.h"
#include "figures/summary/explainers.h"

static double transferred_bytes(const LensDiagnosis *diagnosis) {
    double bytes = 0;
    for (guint i = 0; i < diagnosis->trace->links->len; i++) {
        const LensLink *link = lens_trace_link(diagnosis->trace, i);
        if (link->kind == LENS_LINK_TRANSFER && link->bytes > 0 &&
            link->end >= diagnosis->set->span.start && link->start <= diagnosis->set->span.end)
            bytes += (double)link->bytes;
    }
    return bytes;
}

void lens_explain_fetches(LensExplanation *self) {
    const LensPlan *plan = self->diagnosis->plan;
    g_autofree double *of_worker = g_new0(double, self->breakdown->n_rows);
    guint32 worst = 0;
    double total_ms = 0;
    for (guint32 i = 0; i < plan->n_steps; i++) {
        if (plan->steps[i].member == LENS_NONE)
            continue;
        guint32 worker = plan->set->worker[plan->steps[i].member];
        double data_ms = lens_sparse_get(plan->history->data_ms, plan->steps[i].node);
        of_worker[worker] += data_ms;
        total_ms += data_ms;
        worst = of_worker[worker] > of_worker[worst] ? worker : worst;
    }
    self->subject = lens_explain_worker(self, worst);
    self->what = lens_say(
        self->strings,
        _("Workers waited %s in all for the data of their tasks; %s waited longest, %s."),
        lens_explain_ms(self, total_ms), self->subject, lens_explain_ms(self, of_worker[worst]));
    double bytes = transferred_bytes(self->diagnosis);
    if (bytes > 0) {
        g_autofree char *size =
            g_format_size_full((guint64)fmin(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);
        self->what = lens_say(self->strings, _("%s Memory nodes exchanged %s."), self->what, size);
        lens_jump_set(self->jump, "panel", "transfers");
    }
    self->advice =
        _("Move less or move it earlier: try a data-aware scheduler (dmdas, dmdar) if you "
          "use none, pinned memory (starpu_malloc), or more computation per byte.");
    lens_explain_focus_part(self, LENS_PART_DATA);
}

void lens_explain_messages(LensExplanation *self) {
    const GArray *waits = self->diagnosis->history->message_waits;
    g_auto(LensIdMap) first_of_link = {0};
    g_autofree double *link_ms = g_new0(double, waits->len); /* at each link's first wait */
    guint32 n = waits->len, worst = 0;
    double total_ms = 0;
    for (guint32 i = 0; i < n; i++) {
        const LensMessageWait *wait = &g_array_index(waits, LensMessageWait, i);
        gint64 ranks = lens_id_pair(wait->sender, wait->receiver);
        guint32 link = MIN(lens_id_map_get(&first_of_link, ranks), i);
        if (link == i)
            lens_id_map_set(&first_of_link, ranks, i);
        link_ms[link] += wait->waited_ms;
        total_ms += wait->waited_ms;
        worst = link_ms[link] > link_ms[worst] ? link : worst;
    }
    int sender = g_array_index(waits, LensMessageWait, worst).sender;
    int receiver = g_array_index(waits, LensMessageWait, worst).receiver;
    self->subject = lens_say(self->strings, "rank %d to rank %d", sender, receiver);
    self->what = lens_say(
        self->strings,
        ngettext("%u task was held up for %s by an MPI message, from rank %d to rank %d.",
                 "%u tasks were held up by MPI messages, for %s on average; those from rank %d to "
                 "rank %d caused the most waiting.",
                 n),
        n, lens_explain_ms(self, total_ms / n), sender, receiver);
    self->advice = _("Check that each rank's MPI thread has a core of its own, then try a data "
                     "distribution that sends less.");
    lens_explain_focus_part(self, LENS_PART_DATA);
}

/* The innermost state in which a worker spent most of a time, unless it was idle. */
static const char *find_main_state(const LensTrace *trace, guint32 worker, LensTimeRange range) {
    const LensLane *lane = lens_trace_lane(trace, lens_trace_worker(trace, worker)->lane);
    for (guint32 level = lane->n_levels; level > 0; level--) {
        g_autofree LensTotal *totals = g_new0(LensTotal, trace->states->len);
        lens_intervals_sum(&lane->levels[level - 1], range, NULL, totals);
        for (guint32 i = 0; i < trace->states->len; i++) {
            const LensState *state = lens_trace_state(trace, i);
            if (2 * totals[i].total > (double)(range.end - range.start))
                return state->class == LENS_CLASS_IDLE ? NULL : lens_trace_name(trace, state->name);
        }
    }
    return NULL;
}

void lens_explain_stalls(LensExplanation *self) {
    const LensHistory *history = self->diagnosis->history;
    const LensDelay *worst = &history->longest_delay;
    double stall_ms = self->diagnosis->plan->stall_ms;
    guint32 worker = history->graph->nodes[worst->node].worker, n = 0;
    for (guint32 node = history->first_node; node < history->end_node; node++)
        n += lens_sparse_get(history->release_ms, node) > stall_ms ||
             lens_sparse_get(history->overhead_ms, node) > stall_ms;
    self->subject = lens_explain_worker(self, worker);
    self->what = lens_say(
        self->strings,
        ngettext(
            "%u task started %s late, on %s, although the trace shows no task or data that it "
            "waited for.",
            "%u tasks started late, by up to %s (on %s), although the trace shows no task or data "
            "that they waited for.",
            n),
        n, lens_explain_ms(self, worst->length_ms), self->subject);
    self->advice =
        _("Stalls like this often come from the operating system, or from a slow callback: "
          "check that there are no more busy threads than cores.");
    lens_explain_focus(self, worst->when.start, worst->when.end);
    const char *state =
        worst->holds_worker ? find_main_state(self->diagnosis->trace, worker, worst->when) : NULL;
    if (state)
        self->what = lens_say(self->strings, _("%s That worker spent most of the delay in “%s”."),
                              self->what, state);
}

void lens_explain_overhead(LensExplanation *self) {
    const LensPlan *plan = self->diagnosis->plan;
    g_autofree double *weights = g_new0(double, plan->set->n);
    for (guint32 i = 0; i < plan->n_steps; i++) {
        const LensStep *step = &plan->steps[i];
        if (step->member != LENS_NONE)
            weights[step->member] =
                fmin(lens_sparse_get(plan->history->overhead_ms, step->node), plan->stall_ms);
    }
    const char *overhead = lens_explain_ms(self, plan->history->median_overhead_ms);
    const char *task = lens_explain_ms(self, plan->median_task_ms);
    self->subject = lens_explain_heaviest_type(self, weights, NULL);
    if (plan->has_small_tasks) {
        self->what =
            lens_say(self->strings,
                     _("The tasks are small for the runtime: the median task lasts %s, and "
                       "the runtime spends a median of %s on each."),
                     task, overhead);
        self->advice =
            lens_say(self->strings,
                     _("Put more work into each %s task, with larger blocks or by merging "
                       "tasks. Tracing itself adds to this cost."),
                     self->subject);
    } else {
        self->what = lens_say(
            self->strings,
            _("Short delays before tasks added up: the median one is %s, for a median task of %s."),
            overhead, task);
        self->advice =
            _("They include the runtime's own work, tracing, and the time that a sleeping "
              "worker takes to wake.");
    }
    lens_explain_focus_part(self, LENS_PART_RUNTIME);
}
