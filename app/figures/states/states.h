/* What the table, the bars and the histogram of the States analysis share. */
#pragma once

#include "analysis/state-stats.h"
#include "figures/analysis.h"
#include "widgets/plot/marks.h"

/* One state of one run, in one group. The strings belong to the run or to its grouping. */
typedef struct {
    const char *type, *name, *group;
    guint32 run, state;
    LensTotal stats;
} LensStateEntry;

typedef struct {
    const LensRequest *request;
    LensBy by;
    LensTimeRange *ranges; /* by run */
    GPtrArray *groupings;  /* by run */
    GArray *entries;       /* LensStateEntry, by run, type and group, then the longest first */
} LensStates;

static inline const LensTrace *lens_states_trace(const LensStates *states, guint run) {
    return lens_request_get_run(states->request, run)->trace;
}

static inline const LensStateEntry *lens_states_entry(const LensStates *states, guint index) {
    return &g_array_index(states->entries, LensStateEntry, index);
}

/* A run's ticks in the figure's unit, which is that of the first run. */
static inline double lens_states_to_axis(const LensStates *states, guint run, double ticks) {
    return ticks * lens_trace_to_ms(lens_states_trace(states, run), 1) /
           lens_states_trace(states, 0)->unit_ms;
}

/* Appends the run's grouping, and its entries within its range. */
void lens_states_add_entries(LensStates *states, guint32 run);

/* The entries matched between the runs: one for each pair of type and name. */
typedef struct {
    const char *type, *name;
    double total; /* over all runs and groups, in the figure's unit */
    guint32 first_entry;
} LensStateKey;

/* LensStateKey, in order of first appearance. key_of_entry has room for every entry. */
GArray *lens_states_match(const LensStates *states, guint32 *key_of_entry);

void lens_states_add_columns(const LensStates *states, LensTable *table);
void lens_states_add_row(const LensStates *states, LensTable *table, const LensStateEntry *entry);

/* Returns an array to free, with each run's series if colours tell the runs apart, else NULLs. */
LensSeries **lens_states_add_bars(const LensStates *states, LensFigure *figure, guint *n_rows);

/* Fills `table`, and adds a panel of that weight unless `figure` is NULL. */
void lens_states_add_histogram(const LensStates *states, const char *name, LensTable *table,
                               LensFigure *figure, LensSeries *const *run_series, double weight);
