/* Turning State rows, which come in any order and name their containers loosely, into lanes. */
#pragma once

#include "io/paje/draft.h"

typedef struct {
    LensIdMap by_level;
    GArray *levels; /* private */
} LensRowStates;

void lens_row_states_init(LensRowStates *rows);
void lens_row_states_clear(LensRowStates *rows);

void lens_row_states_add(LensRowStates *rows, guint32 lane, guint32 depth, LensTimeRange times,
                         guint32 state);

/* Divides the times as lens_trace_coarsen does. */
void lens_row_states_coarsen(LensRowStates *rows);

/* Fills the lanes, without the copies of StarPU's tasks. Rows that overlap at one depth come from
 * containers that share a name, and get a container each. */
void lens_row_states_finish(LensRowStates *rows, LensDraft *draft);
