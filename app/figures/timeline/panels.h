/* The kinds of panel under the lanes. Each says whether a trace allows it, and adds its plots with
 * the given weight, returning their number. */
#pragma once

#include "figures/timeline/timeline.h"

gboolean lens_timeline_has_ready(const LensTrace *trace);
guint lens_timeline_add_ready(LensTimeline *timeline, double weight);

gboolean lens_timeline_has_memory(const LensTrace *trace);
guint lens_timeline_add_memory(LensTimeline *timeline, double weight);

gboolean lens_timeline_has_gflops(const LensTrace *trace);
guint lens_timeline_add_gflops(LensTimeline *timeline, double weight);

gboolean lens_timeline_has_transfers(const LensTrace *trace);
guint lens_timeline_add_transfers(LensTimeline *timeline, double weight);

gboolean lens_timeline_has_iterations(const LensTrace *trace);
guint lens_timeline_add_iterations(LensTimeline *timeline, double weight);

/* What the panel of iterations draws. */
void lens_timeline_add_iteration_table(LensTimeline *timeline);

/* An empty plot whose y axis starts at 0, and a series for it. */
LensPanel *lens_timeline_add_plot(LensTimeline *timeline, LensAxisSpec y, double weight);
const LensSeries *lens_timeline_add_plot_series(LensTimeline *timeline, const char *name,
                                                LensGlyph glyph, LensColor color,
                                                gboolean unlisted);
