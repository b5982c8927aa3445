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

/* Applying a line about a state, a variable, an event or a link has two halves. What the first
 * finds holds as long as `epoch` does. The three functions after it are the second. */
LensPajeMeaning lens_paje_actions_resolve(LensPajeActions *actions, const LensPajeEvent *event,
                                          const LensPajeLine *line, LensTime time);

void lens_paje_actions_add_event(LensPajeActions *actions, const LensPajeMeaning *meaning,
                                 LensTime time, LensText value);

/* `bytes` is -1 if the line does not say. */
void lens_paje_actions_add_link_end(LensPajeActions *actions, LensPajeAction action,
                                    const LensPajeMeaning *meaning, LensTime time, LensText key,
                                    gint64 bytes);

static inline void lens_paje_actions_change(LensPajeActions *actions, LensPajeAction action,
                                            const LensPajeMeaning *meaning, LensTime time,
                                            const double *value) {
    if (action <= LENS_PAJE_RESET_STATE)
        lens_changes_add_state(&actions->changes, meaning->target, time, (LensChangeKind)action,
                               meaning->state);
    else if (!actions->draft.states_only)
        lens_changes_add_value(&actions->changes, meaning->target, time,
                               action == LENS_PAJE_SUB_VARIABLE ? -*value : *value,
                               action != LENS_PAJE_SET_VARIABLE);
}

/* Past this many lanes or states, they no longer stay in the cache, and are fetched ahead. */
#define LENS_PAJE_CACHED_LANES 512
#define LENS_PAJE_CACHED_STATES 8192

/* Among very many names, each look-up waits for memory several times in a row. This overlaps the
 * waits of up to LENS_PAJE_AHEAD_LINES lines that are about to be resolved, and changes nothing. */
#define LENS_PAJE_AHEAD_LINES 32
void lens_paje_actions_prefetch(const LensPajeActions *actions, const LensText *containers,
                                const LensText *values, LensText likely_type, guint n);

/* Puts in order what came out of order, and finishes the trace at `end`. */
void lens_paje_actions_finish(LensPajeActions *actions, LensTime end);
