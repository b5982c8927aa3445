/* How one run is being looked at: the parameters of every analysis, and the zoom history.
 *
 * The analyses that have a time range share "range", "selection" and "hide". */
#pragma once

#include "figures/analysis.h"

typedef enum {
    LENS_CHANGE_CONTROL, /* typed or ticked */
    LENS_CHANGE_ZOOM,
    LENS_CHANGE_GLIDE,   /* one of a quick series of zooms, which are undone together */
    LENS_CHANGE_CHOICE,  /* a click on this tab; what it sets is a mark */
    LENS_CHANGE_ARRIVAL, /* a click on another tab; it also clears the earlier marks */
} LensChange;

typedef struct LensViewState LensViewState;

LensViewState *lens_view_state_new(void);
void lens_view_state_free(LensViewState *state);

gboolean lens_analysis_shares_time(const LensAnalysis *analysis);

/* They last until the next change. */
const LensParams *lens_view_state_get_params(LensViewState *state, const LensAnalysis *analysis);

/* Applies all of `jump` or nothing. `spared`, if not NULL, does not follow what is shared. */
gboolean lens_view_state_apply(LensViewState *state, const LensAnalysis *analysis,
                               const LensJump *jump, LensChange change, const LensAnalysis *spared,
                               GError **error);

gboolean lens_view_state_can_go_back(const LensViewState *state, const LensAnalysis *analysis);
void lens_view_state_go_back(LensViewState *state, const LensAnalysis *analysis);

/* The names of the parameters that clicks have set, in an array that the caller frees. */
GPtrArray *lens_view_state_list_marks(LensViewState *state, const LensAnalysis *analysis);

/* The values of a parameter that is set, joined by commas; else NULL. */
char *lens_params_text_dup(const LensParams *params, const char *name);

/* Adds to `jump` what gives `name` the value that it has in `params`. */
void lens_jump_add_value(LensJump *jump, const LensParams *params, const char *name);
