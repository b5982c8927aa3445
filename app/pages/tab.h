/* A tab without its widgets: an analysis, its runs, their parameters and the result. It computes
 * only while it is active.
 *
 * Signals:
 *   "changed" ()
 *   "refused" (char *message): a change was wrong, and was not made
 *   "left" (LensJump *jump): a jump leads to another tab, view or run */
#pragma once

#include "pages/query.h"
#include "pages/run-choice.h"

#define LENS_TYPE_TAB (lens_tab_get_type())
G_DECLARE_FINAL_TYPE(LensTab, lens_tab, LENS, TAB, GObject)

/* The analysis that a page opens on, or else the one with this name if it has a page; or NULL. */
const LensAnalysis *lens_analysis_for_page(const char *name);

LensTab *lens_tab_new(LensWorkspace *workspace, const LensAnalysis *analysis);
void lens_tab_set_active(LensTab *self, gboolean active);

LensWorkspace *lens_tab_get_workspace(LensTab *self);
const LensAnalysis *lens_tab_get_analysis(LensTab *self);

/* To another of the same page, if an open run suits it. */
gboolean lens_tab_has_runs_for(LensTab *self, const LensAnalysis *analysis);
void lens_tab_set_analysis(LensTab *self, const LensAnalysis *analysis);

const LensRunChoice *lens_tab_get_choice(LensTab *self);
void lens_tab_toggle_run(LensTab *self, LensPart part, LensOpenRun *open);

/* The run whose view state it uses. If that is NULL the tab is empty, and so is all below. */
LensOpenRun *lens_tab_get_owner(LensTab *self);
const LensParams *lens_tab_get_params(LensTab *self);
LensQuery *lens_tab_query_new(LensTab *self);

/* While it is busy, these are of an earlier state. */
gboolean lens_tab_is_busy(LensTab *self);
LensResult *lens_tab_get_result(LensTab *self);
const GError *lens_tab_get_error(LensTab *self);

/* How its figure is to be looked at now. */
LensView *lens_tab_view_new(LensTab *self);

/* Whether its x range is the run's time range. The Summary of a log has that log's own axis. */
gboolean lens_tab_shares_time(LensTab *self);

/* For a tab that shares the time range: that range in the trace's unit, with open ends where it
 * has none; and what one such unit is on the tab's own x axis. */
LensSpan lens_tab_get_time_span(LensTab *self);
double lens_tab_get_time_scale(LensTab *self);

/* Applies a jump's settings here, whatever its page. "x-range" is as in win.range. */
gboolean lens_tab_change(LensTab *self, const LensJump *jump, LensChange change);
gboolean lens_tab_set(LensTab *self, const char *name, const char *value);

/* Goes where a click leads, here or elsewhere. */
void lens_tab_follow(LensTab *self, const LensJump *jump);

/* Takes in a jump that left `origin`. */
void lens_tab_receive(LensTab *self, const LensJump *jump, const LensAnalysis *origin);

/* The open run that a jump from this tab names, or else the tab's own. */
LensOpenRun *lens_tab_find_run(LensTab *self, const char *name);

/* Follows the result's button with this id, if it has one. */
void lens_tab_press(LensTab *self, const char *id);

gboolean lens_tab_can_go_back(LensTab *self);
void lens_tab_go_back(LensTab *self);
void lens_tab_clear_marks(LensTab *self);
void lens_tab_reset(LensTab *self);
