/* One function for each LensCause. Each fills in an explanation that already spans the whole run.
 */
#pragma once

#include "figures/summary/explanation.h"
#include "figures/summary/phrases.h"

/* The tasks took too long: explain-tasks.c */
void lens_explain_slow_workers(LensExplanation *self);
void lens_explain_outliers(LensExplanation *self);
void lens_explain_placement(LensExplanation *self);

/* They were held up on their way to a worker: explain-delays.c */
void lens_explain_fetches(LensExplanation *self);
void lens_explain_messages(LensExplanation *self);
void lens_explain_stalls(LensExplanation *self);
void lens_explain_overhead(LensExplanation *self);

/* Workers idled beside work: explain-idleness.c */
void lens_explain_unexplained(LensExplanation *self);
void lens_explain_backlog(LensExplanation *self);
void lens_explain_ranks(LensExplanation *self);
void lens_explain_kinds(LensExplanation *self);

/* There was no work to give them: explain-supply.c */
void lens_explain_pace(LensExplanation *self);
void lens_explain_pauses(LensExplanation *self);
void lens_explain_dependencies(LensExplanation *self);
void lens_explain_grain(LensExplanation *self);

static inline const char *lens_explain_ms(LensExplanation *self, double milliseconds) {
    return lens_say_ms(self->strings, milliseconds);
}

static inline const LensTask *lens_explain_task(const LensExplanation *self, guint32 member) {
    return lens_trace_task(self->diagnosis->trace, self->diagnosis->set->task[member]);
}

static inline const char *lens_explain_type(const LensExplanation *self, guint32 member) {
    return lens_trace_name(self->diagnosis->trace, lens_explain_task(self, member)->name);
}

static inline const char *lens_explain_worker(const LensExplanation *self, guint32 worker) {
    const LensTrace *trace = self->diagnosis->trace;
    return lens_trace_name(trace, lens_trace_worker(trace, worker)->name);
}

/* A part's share of the time of all workers. */
const char *lens_explain_share(LensExplanation *self, LensPart part);

/* The name whose tasks have the largest sum of `weights`, one for each member. */
const char *lens_explain_heaviest_type(const LensExplanation *self, const double *weights,
                                       double *sum);

/* Makes the range an event with some of its surroundings. */
void lens_explain_focus(LensExplanation *self, LensTime start, LensTime end);

/* Makes the range the stretch in which a part is concentrated. */
void lens_explain_focus_part(LensExplanation *self, LensPart part);
