/* The critical path, the two lower bounds on the makespan, and the outliers. The first three cover
 * the selection if there is one, and not the range: zooming in to look must not change them. */
#include "analysis/area-bound.h"
#include "analysis/critical-path.h"
#include "analysis/outliers.h"
#include "figures/timeline/timeline.h"

static LensTime find_first_start(const LensTrace *trace, LensTimeRange range) {
    LensTime first = range.end;
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker != LENS_NONE && task->start >= range.start)
            first = MIN(first, task->start);
    }
    return first;
}

static double to_ms(const LensTrace *trace, double ticks) {
    return ticks * lens_trace_to_ms(trace, 1);
}

void lens_timeline_bounds_init(LensTimelineBounds *bounds, LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    LensResult *result = timeline->result;
    gboolean has_bounds = lens_params_has(timeline->params, "bounds");
    gboolean has_path = has_bounds || lens_params_has(timeline->params, "critical-path");
    gboolean has_outliers = lens_params_has(timeline->params, "outliers");
    LensTimeRange range = lens_timeline_has_selection(timeline) ? timeline->selection : trace->span;
    *bounds = (LensTimelineBounds){.path_ticks = NAN, .area_ticks = NAN};
    if ((has_path || has_outliers) && trace->tasks->len == 0) {
        lens_problems_add(result->problems, 0,
                          _("the trace has no tasks, so it has no bounds and no outliers"));
        return;
    }
    LensTime length;
    if (has_path && (bounds->path = lens_critical_path_new(trace, range, &length))) {
        bounds->path_ticks = (double)length;
        lens_result_add_duration(result, "critical_path_ms", _("Critical path"),
                                 lens_trace_to_ms(trace, length));
    } else if (has_path) {
        lens_problems_add(result->problems, 0,
                          _("the critical path needs dependencies, which this trace does not "
                            "record; open the raw trace or the whole folder"));
    }
    if (has_bounds) {
        bounds->start = find_first_start(trace, range);
        bounds->area_ticks = lens_area_bound(trace, range);
        lens_result_add_duration(result, "area_bound_ms", _("Area bound"),
                                 to_ms(trace, bounds->area_ticks));
    }
    if (has_outliers) {
        bounds->outliers = lens_outliers_new(trace, trace->span);
        g_array_append_vals(timeline->found_tasks, bounds->outliers->data, bounds->outliers->len);
        guint n = bounds->outliers->len;
        lens_result_add_count(result, "outliers", "Outlier", "Outliers", n);
    }
}

void lens_timeline_bounds_clear(LensTimelineBounds *bounds) {
    g_clear_pointer(&bounds->path, g_array_unref);
    g_clear_pointer(&bounds->outliers, g_array_unref);
}

static gboolean shows_path(const LensTimeline *timeline, const LensTimelineBounds *bounds) {
    return bounds->path && lens_params_has(timeline->params, "critical-path");
}

void lens_timeline_pick_bounds(LensTimeline *timeline, const LensTimelineBounds *bounds) {
    if (shows_path(timeline, bounds)) {
        timeline->dims_all = TRUE;
        lens_timeline_pick_tasks(timeline, bounds->path, FALSE);
    }
    if (!bounds->outliers)
        return;
    guint n = bounds->outliers->len;
    g_autofree char *note = g_strdup_printf(ngettext("%u task is an outlier, and is framed.",
                                                     "%u tasks are outliers, and are framed.", n),
                                            n);
    lens_figure_add_note(timeline->figure, n > 0 ? note : _("No task is an outlier."));
    timeline->dims_all |= n > 0;
}

/* A line where the run would end if it took only `ticks`. */
static void add_rule(LensTimeline *timeline, const char *name, LensColor color, LensTime start,
                     double ticks) {
    if (!isfinite(ticks))
        return;
    g_autofree char *note = lens_duration_dup(to_ms(timeline->trace, ticks));
    LensSeriesSpec spec = {.name = name,
                           .note = note,
                           .glyph = LENS_GLYPH_RULE,
                           .color = color,
                           .dashed = color != LENS_COLOR_INK};
    double *at = lens_figure_alloc(timeline->figure, 1);
    *at =
        lens_trace_to_unit(timeline->trace, start) + ticks * lens_trace_to_unit(timeline->trace, 1);
    lens_panel_add_rules(timeline->panel, lens_figure_add_series(timeline->figure, &spec),
                         &(LensRules){.at = at, .n = 1});
}

void lens_timeline_draw_bounds(LensTimeline *timeline, const LensTimelineBounds *bounds) {
    if (shows_path(timeline, bounds)) {
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(LensDependency));
        for (guint i = 1; i < bounds->path->len; i++) {
            LensDependency edge = {g_array_index(bounds->path, guint32, i - 1),
                                   g_array_index(bounds->path, guint32, i)};
            g_array_append_val(edges, edge);
        }
        lens_timeline_add_edges(timeline, edges, _("Critical path"), LENS_COLOR_INK);
    }
    if (!lens_params_has(timeline->params, "bounds"))
        return;
    add_rule(timeline, _("Critical path bound"), LENS_COLOR_INK, bounds->start, bounds->path_ticks);
    add_rule(timeline, _("Area bound"), LENS_COLOR_RED, bounds->start, bounds->area_ticks);
}
