/* What each kind of Paje event does to the trace. */
#pragma once

#include "io/paje/changes.h"
#include "io/paje/header.h"
#include "io/paje/links.h"
#include "io/paje/types.h"

typedef struct {
    LensDraft draft;
    LensPajeTypes types;
    LensChanges changes;
    LensPajeLinks links;
    LensIdMap mpi_threads; /* by rank */
    guint32 epoch;         /* moves on whenever a word changes its meaning */
} LensPajeActions;

void lens_paje_actions_init(LensPajeActions *actions, LensInput *input);
void lens_paje_actions_clear(LensPajeActions *actions);

/* `line` has every field that the event needs. FALSE if a variable's value is not a number. */
gboolean lens_paje_actions_apply(LensPajeActions *actions, const LensPajeEvent *event,
                                 const LensPajeLine *line, LensTime time);

/* Applying a line about a state, a variable or an event has two halves. The first finds a lane and
 * a state, a variable, or a container and a type, which hold as long as `epoch` does. */
void lens_paje_actions_resolve(LensPajeActions *actions, const LensPajeEvent *event,
                               const LensPajeLine *line, LensTime time, guint32 *target,
                               guint32 *state);

void lens_paje_actions_add_event(LensPajeActions *actions, guint32 container, guint32 type,
                                 LensTime time, LensText value);

static inline void lens_paje_actions_change(LensPajeActions *actions, LensPajeAction action,
                                            guint32 target, guint32 state, LensTime time,
                                            const double *value) {
    if (action <= LENS_PAJE_RESET_STATE)
        lens_changes_add_state(&actions->changes, target, time, (LensChangeKind)action, state);
    else if (!actions->draft.states_only)
        lens_changes_add_value(&actions->changes, target, time,
                               action == LENS_PAJE_SUB_VARIABLE ? -*value : *value,
                               action != LENS_PAJE_SET_VARIABLE);
}

/* Puts in order what came out of order, and finishes the trace at `end`. */
void lens_paje_actions_finish(LensPajeActions *actions, LensTime end);
