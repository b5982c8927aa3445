/* Changes to lanes and variables, in any order, from input that cannot be read twice.
 *
 * While a lane's changes come in order they go straight into its intervals, and a journal keeps
 * one byte of each. At the first that does not, the intervals and the journal turn back into a list
 * of changes, which is sorted and applied at the end. A sorted file thus pays almost nothing. */
#pragma once

#include "io/paje/draft.h"

typedef enum {
    LENS_CHANGE_SET,
    LENS_CHANGE_PUSH,
    LENS_CHANGE_POP,
    LENS_CHANGE_RESET,
    LENS_CHANGE_REPEAT, /* a set, unless that very state was set at this instant */
    LENS_CHANGE_RENAME, /* a set that takes the place of the state set at this instant */
} LensChangeKind;

typedef struct {
    LensDraft *draft;
    GArray *histories; /* by lane */
    GPtrArray *deltas; /* by variable: NULL, or a GByteArray that marks the values to be added */
} LensChanges;

void lens_changes_init(LensChanges *changes, LensDraft *draft);
void lens_changes_clear(LensChanges *changes);

void lens_changes_add_state(LensChanges *changes, guint32 lane, LensTime time, LensChangeKind kind,
                            guint32 state);
void lens_changes_add_value(LensChanges *changes, guint32 variable, LensTime time, double value,
                            gboolean is_delta);

/* With thousands of lanes, each change waits for memory three times in a row. Called with stage 0,
 * then 1, then 2 for changes that are about to come, this has it fetched meanwhile. */
void lens_changes_prefetch(const LensChanges *changes, guint32 lane, guint stage);

/* Divides the times of the changes that wait, as lens_trace_coarsen does with the others. */
void lens_changes_coarsen(LensChanges *changes);

/* Applies what waits, once the containers are settled: what follows their end is left out. */
void lens_changes_finish(LensChanges *changes);

/* Sorts a variable's values by time, and keeps the last of each instant. */
void lens_variable_settle(LensVariable *variable, const GByteArray *deltas);
