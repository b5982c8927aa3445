/* The plots under the lanes, on the same time axis. */
#include "figures/timeline/panels.h"

#include "figures/breakdown-panel.h"

LensPanel *lens_timeline_add_plot(LensTimeline *timeline, LensAxisSpec y, double weight) {
    y.from_zero = TRUE;
    return lens_figure_add_panel(timeline->figure, timeline->x,
                                 lens_figure_add_axis(timeline->figure, &y), weight);
}

const LensSeries *lens_timeline_add_plot_series(LensTimeline *timeline, const char *name,
                                                LensGlyph glyph, LensColor color,
                                                gboolean unlisted) {
    LensSeriesSpec spec = {.name = name, .glyph = glyph, .color = color, .unlisted = unlisted};
    return lens_figure_add_series(timeline->figure, &spec);
}

static gboolean has_breakdown(const LensTrace *trace) {
    return trace->workers->len > 0 && trace->tasks->len > 0;
}

static guint add_breakdown(LensTimeline *timeline, double weight) {
    lens_breakdown_add_panel(timeline->figure, timeline->x, timeline->trace, timeline->range,
                             weight);
    return 1;
}

static const struct {
    const char *name;
    const char *missing;
    gboolean (*is_possible)(const LensTrace *trace);
    guint (*add)(LensTimeline *timeline, double weight);
} PANELS[] = {
    {"ready", N_("the trace does not count ready tasks"), lens_timeline_has_ready,
     lens_timeline_add_ready},
    {"gflops", N_("the trace has no flop counts"), lens_timeline_has_gflops,
     lens_timeline_add_gflops},
    {"transfers", N_("the trace has no transfers of known size"), lens_timeline_has_transfers,
     lens_timeline_add_transfers},
    {"memory", N_("the trace does not record the memory in use"), lens_timeline_has_memory,
     lens_timeline_add_memory},
    {"iterations", N_("the trace has no iterations"), lens_timeline_has_iterations,
     lens_timeline_add_iterations},
    {"breakdown", N_("the trace has no tasks to account for"), has_breakdown, add_breakdown},
};

gboolean lens_timeline_check_panels(const LensParams *params, GError **error) {
    g_auto(GStrv) names = lens_params_split_list(params, "panel");
    for (GStrv name = names; *name; name++) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(PANELS) && !g_str_equal(*name, PANELS[i].name))
            i++;
        if (i == G_N_ELEMENTS(PANELS))
            return lens_fail(error, LENS_ERROR_USAGE,
                             _("there is no panel “%s”; the panels are ready, gflops, transfers, "
                               "memory, iterations and breakdown"),
                             *name);
    }
    return TRUE;
}

guint lens_timeline_add_panels(LensTimeline *timeline, double weight) {
    guint n = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(PANELS); i++) {
        if (!lens_params_lists(timeline->params, "panel", PANELS[i].name) ||
            g_cancellable_is_cancelled(timeline->request->cancellable))
            continue;
        if (PANELS[i].is_possible(timeline->trace))
            n += PANELS[i].add(timeline, weight);
        else
            lens_problems_add_each(timeline->result->problems, "%s", _(PANELS[i].missing));
    }
    return n;
}

void lens_timeline_offer_panels(LensTimeline *timeline) {
    for (gsize i = 0; i < G_N_ELEMENTS(PANELS); i++) {
        if (PANELS[i].is_possible(timeline->trace))
            lens_result_add_offer(timeline->result, "panel", PANELS[i].name);
    }
}

void lens_timeline_add_panel_tables(LensTimeline *timeline) {
    if ((lens_params_lists(timeline->params, "panel", "iterations") ||
         g_strcmp0(lens_params_get(timeline->params, "table"), "iterations") == 0) &&
        lens_timeline_has_iterations(timeline->trace))
        lens_timeline_add_iteration_table(timeline);
}
