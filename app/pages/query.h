/* What a tab shows, frozen: enough to compute it on a thread, or to spell it as a command. */
#pragma once

#include "figures/analysis.h"

typedef struct {
    const LensAnalysis *analysis;
    GPtrArray *runs, *companions; /* LensRun */
    LensParams *params;
    GStrv options;   /* the arguments that the runs were read with */
    gint references; /* private */
} LensQuery;

/* Takes arrays of LensOpenRun, and copies the rest. `runs` is not empty. */
LensQuery *lens_query_new(const LensAnalysis *analysis, const GPtrArray *runs,
                          const GPtrArray *companions, const LensParams *params);
LensQuery *lens_query_ref(LensQuery *query);
void lens_query_unref(LensQuery *query);

gboolean lens_query_has_same_runs(const LensQuery *a, const LensQuery *b);

/* Aliases of runs that were opened apart, named as if they had been opened together. */
GPtrArray *lens_runs_new_named_together(const GPtrArray *runs);

/* Blocks. The result's runs are in the order of the query's. */
LensResult *lens_query_run(const LensQuery *query, LensWant want, gboolean for_scripts,
                           GCancellable *cancellable, GError **error);

/* The runlens-cli line that writes the same to `output`, quoted for a shell. */
char *lens_query_command_dup(const LensQuery *query, const char *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensQuery, lens_query_unref)
