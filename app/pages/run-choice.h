/* Which of the open runs a tab works on. Until the user says otherwise, an analysis of many runs
 * takes all that suit it, and one that sets runs against each other takes the first and the last.
 */
#pragma once

#include "pages/workspace.h"

typedef enum {
    LENS_PART_MAIN,
    LENS_PART_COMPANION,
    LENS_N_PARTS,
} LensPart;

typedef struct LensRunChoice LensRunChoice;

/* Borrows `workspace`. */
LensRunChoice *lens_run_choice_new(LensWorkspace *workspace);
void lens_run_choice_free(LensRunChoice *choice);

/* Whether the companions are runs of the same kind, as in a comparison. */
gboolean lens_analysis_has_rivals(const LensAnalysis *analysis);

/* These return arrays that hold references to LensOpenRuns. */
GPtrArray *lens_run_choice_list_suitable(const LensRunChoice *choice, const LensAnalysis *analysis,
                                         LensPart part);
GPtrArray *lens_run_choice_list(const LensRunChoice *choice, const LensAnalysis *analysis,
                                LensPart part);

void lens_run_choice_toggle(LensRunChoice *choice, const LensAnalysis *analysis, LensPart part,
                            LensOpenRun *open);

/* Call when runs have been closed. */
void lens_run_choice_prune(LensRunChoice *choice);
