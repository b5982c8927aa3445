/* The timeline: a trace's states over time, one lane under the other. */
#include "figures/timeline/timeline.h"

#include "figures/registry.h"
#include "widgets/plot/selection.h"

/* The height of a panel under the lanes and of what surrounds them all, in rows; and the number of
 * rows that are as high together as the figure is wide. */
#define PANEL_ROWS 5.0
#define MARGIN_ROWS 7.0
#define WIDTH_ROWS 50.0

static void timeline_clear(LensTimeline *timeline) {
    g_free(timeline->nodes);
    g_free(timeline->next_lane);
    g_free(timeline->next_variable);
    g_free(timeline->busy_of_lane);
    g_free(timeline->totals);
    g_free(timeline->track_of_lane);
    g_free(timeline->wanted);
    g_array_unref(timeline->lanes);
    g_array_unref(timeline->rows);
    g_array_unref(timeline->chosen_edges);
    g_hash_table_unref(timeline->strong_series);
    g_hash_table_unref(timeline->hosts_of_type);
    g_clear_pointer(&timeline->found_tasks, g_array_unref);
    g_clear_pointer(&timeline->bars, lens_timeline_bars_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensTimeline, timeline_clear)

static void timeline_init(LensTimeline *timeline, const LensRequest *request, LensResult *result) {
    const LensTrace *trace = lens_request_get_run(request, 0)->trace;
    *timeline = (LensTimeline){
        .request = request,
        .params = request->params,
        .trace = trace,
        .result = result,
        .selection = {1, 0},
        .lanes = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .rows = g_array_new(FALSE, FALSE, sizeof(LensTimelineRow)),
        .bars = lens_timeline_bars_new(trace),
        .chosen_task = LENS_NONE,
        .chosen_edges = g_array_new(FALSE, FALSE, sizeof(LensDependency)),
        .strong_series = g_hash_table_new(NULL, NULL),
        .hosts_of_type = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(timeline->rows, (GDestroyNotify)lens_timeline_row_clear);
    if (!lens_params_has(request->params, "selection"))
        return;
    LensTimeRange wish = lens_params_get_ticks(request->params, "selection", trace->digits);
    timeline->selection =
        (LensTimeRange){MAX(wish.start, trace->span.start), MIN(wish.end, trace->span.end)};
    if (!lens_timeline_has_selection(timeline))
        lens_problems_add(result->problems, 0, _("the selection is outside the trace"));
}

static LensAxis *add_time_axis(const LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    /* An instant is shown as one tick, so that the picture has only what the numbers have. */
    LensTimeRange shown = timeline->range;
    shown.end += shown.end == shown.start && trace->span.end > trace->span.start;
    LensTimeRange extent = {MIN(trace->span.start, shown.start), MAX(trace->span.end, shown.end)};
    LensAxisSpec spec = {.label = _("Time"),
                         .unit = lens_trace_unit_name(trace),
                         .range_name = "x-range",
                         .extent = lens_timeline_to_span(trace, extent),
                         .initial = lens_timeline_to_span(trace, shown)};
    return lens_figure_add_axis(timeline->figure, &spec);
}

static LensAxis *add_row_axis(const LensTimeline *timeline, const LensTimelineBounds *bounds) {
    const GArray *path = lens_params_has(timeline->params, "critical-path") ? bounds->path : NULL;
    LensAxisSpec spec = {.scale = LENS_SCALE_ROWS,
                         .reveal = lens_timeline_find_focus(timeline, path)};
    LensAxis *axis = lens_figure_add_axis(timeline->figure, &spec);
    for (guint i = 0; i < timeline->rows->len; i++) {
        const LensTimelineRow *row = &g_array_index(timeline->rows, LensTimelineRow, i);
        g_autofree char *note = isfinite(row->busy) ? lens_timeline_share_dup(row->busy) : NULL;
        LensJump *jump =
            row->key ? lens_jump_toggle(lens_jump_new(NULL), "collapse", row->key) : NULL;
        lens_axis_add_row(axis, &(LensRow){row->label, note, row->indent, row->expander, jump});
    }
    return axis;
}

static double selection_ms(const LensTimeline *timeline) {
    return lens_trace_to_ms(timeline->trace, timeline->selection.end - timeline->selection.start);
}

static const char *explain_percentages(const LensTimeline *timeline) {
    if (timeline->workers_only)
        return _("At the right, the share of the time in view that was spent in tasks.");
    if (timeline->trace->is_starpu)
        return _("At the right, the share of the time in view that each lane was busy.");
    return _("At the right, the share of the time in view that each lane spent in a state.");
}

static void draw(LensTimeline *timeline, const LensTimelineBounds *bounds) {
    g_autofree char *title =
        g_strdup_printf(_("Timeline of %s"), lens_request_get_run(timeline->request, 0)->name);
    timeline->figure = timeline->result->figure = lens_figure_new(title);
    if (timeline->lanes->len > 0)
        lens_figure_add_note(timeline->figure, explain_percentages(timeline));
    timeline->x = add_time_axis(timeline);
    /* A few lanes are drawn taller than many, and very many leave room for the panels. */
    guint n_rows = timeline->rows->len;
    double lane_rows = CLAMP(n_rows, MIN(2.0 * n_rows + 2, 14), 36);
    timeline->panel = lens_figure_add_panel(timeline->figure, timeline->x,
                                            add_row_axis(timeline, bounds), lane_rows);

    lens_timeline_add_styles(timeline);
    lens_timeline_pick_matches(timeline);
    lens_timeline_pick_bounds(timeline, bounds);
    lens_timeline_pick_chosen_task(timeline);
    lens_timeline_add_events(timeline);
    lens_timeline_draw_bars(timeline);
    lens_timeline_add_variables(timeline);
    if (!timeline->dims_all)
        lens_timeline_add_links(timeline);
    lens_timeline_draw_bounds(timeline, bounds);
    lens_timeline_add_edges(timeline, timeline->chosen_edges, _("Dependencies"), LENS_COLOR_INK);
    if (lens_timeline_has_selection(timeline)) {
        g_autofree char *length = lens_duration_dup(selection_ms(timeline));
        lens_panel_add_selection(
            timeline->panel, lens_timeline_to_span(timeline->trace, timeline->selection), length);
    }
    if (n_rows == 0)
        lens_panel_add_message(timeline->panel, LENS_NONE, _("No lanes"));
    guint n_panels = lens_timeline_add_panels(timeline, PANEL_ROWS);
    lens_figure_set_aspect(timeline->figure,
                           WIDTH_ROWS / (MARGIN_ROWS + lane_rows + n_panels * (PANEL_ROWS + 0.5)));
}

static void add_controls(LensTimeline *timeline) {
    if (lens_timeline_has_selection(timeline) &&
        timeline->selection.end > timeline->selection.start)
        lens_result_add_button(
            timeline->result, "zoom-selection", _("Zoom to selection"),
            lens_jump_set_span(lens_jump_new(NULL), "range",
                               lens_timeline_to_span(timeline->trace, timeline->selection)));
    lens_timeline_offer_panels(timeline);
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_auto(LensTimeline) timeline;
    timeline_init(&timeline, request, result);
    if (!lens_timeline_check_panels(request->params, error) ||
        !lens_request_get_time_range(request, timeline.trace, &timeline.range, error) ||
        !lens_timeline_choose_task(&timeline, error))
        return FALSE;
    lens_timeline_choose_contents(&timeline);
    if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
        return FALSE;
    lens_result_warn_if_outside(result, timeline.trace, timeline.range);
    lens_timeline_arrange_rows(&timeline);
    lens_timeline_read_search(&timeline);

    if (lens_timeline_has_selection(&timeline))
        lens_result_add_duration(result, "selection_ms", _("Selection"), selection_ms(&timeline));
    g_auto(LensTimelineBounds) bounds;
    lens_timeline_bounds_init(&bounds, &timeline);
    lens_timeline_add_steps(&timeline);
    if (request->want & LENS_WANT_TABLE)
        lens_timeline_add_lane_table(&timeline);
    if (request->want & LENS_WANT_ALL_TABLES) {
        lens_timeline_add_other_tables(&timeline);
        add_controls(&timeline);
    }
    lens_timeline_add_panel_tables(&timeline);
    if (request->want & LENS_WANT_FIGURE && !g_cancellable_is_cancelled(request->cancellable))
        draw(&timeline, &bounds);
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}

static const LensChoice SHOW_CHOICES[] = {
    {"main", N_("Main lanes")},
    {"all", N_("All containers")},
    {0},
};

static const LensChoice SORT_CHOICES[] = {
    {"name", N_("By name")},
    {"busy", N_("Busiest first")},
    {"idle", N_("Idlest first")},
    {"trace", N_("As in the trace")},
    {0},
};

static const LensParam PARAMS[] = {
    {.name = "find",
     .type = LENS_PARAM_TEXT,
     .label = N_("Find"),
     .placeholder = "TEXT",
     .help = N_("Bring out the states whose name holds this text, or the task with this job id")},
    {.name = "show",
     .type = LENS_PARAM_CHOICE,
     .label = N_("Show"),
     .placeholder = "main|all",
     .fallback = "main",
     .choices = SHOW_CHOICES,
     .help = N_("The main lanes, which for StarPU are its workers, or all containers")},
    {.name = "sort",
     .type = LENS_PARAM_CHOICE,
     .label = N_("Sort"),
     .placeholder = "name|busy|idle|trace",
     .fallback = "name",
     .choices = SORT_CHOICES,
     .secondary = TRUE,
     .help = N_("The order of the lanes")},
    {.name = "panel",
     .type = LENS_PARAM_LIST,
     .label = N_("Panels"),
     .placeholder = "NAME",
     .help = N_("Plot under the lanes: ready, gflops, transfers, memory, iterations, breakdown")},
    {.name = "critical-path",
     .type = LENS_PARAM_FLAG,
     .label = N_("Critical path"),
     .help = N_("Bring out the longest chain of dependent tasks")},
    {.name = "bounds",
     .type = LENS_PARAM_FLAG,
     .label = N_("Bounds"),
     .help = N_("Mark the earliest end that the critical path and the area bound allow")},
    {.name = "outliers",
     .type = LENS_PARAM_FLAG,
     .label = N_("Outliers"),
     .help = N_("Bring out the tasks that took far longer than their like")},
    {.name = "highlight",
     .type = LENS_PARAM_LIST,
     .placeholder = "NAME",
     .help = N_("Bring out the states or tasks of this name")},
    {.name = "durations",
     .type = LENS_PARAM_SPAN,
     .label = N_("Durations"),
     .placeholder = "A:B",
     .secondary = TRUE,
     .help = N_("Bring out only the intervals this long, in the trace's unit")},
    {.name = "task",
     .type = LENS_PARAM_TEXT,
     .label = N_("Task"),
     .placeholder = "JOB",
     .secondary = TRUE,
     .help = N_("Show this job with its predecessors and successors")},
    {.name = "selection",
     .type = LENS_PARAM_SPAN,
     .label = N_("Selection"),
     .placeholder = "A:B",
     .secondary = TRUE,
     .help = N_("Mark a time range and sum its states, without zooming")},
    {.name = "collapse",
     .type = LENS_PARAM_LIST,
     .placeholder = "NAME",
     .help = N_("Fold this container and all below it into one row")},
    {.name = "trace-colors",
     .type = LENS_PARAM_FLAG,
     .label = N_("The trace's colours"),
     .secondary = TRUE,
     .help = N_("Use the colours that the trace declares for its states")},
    {.name = "no-variables",
     .type = LENS_PARAM_FLAG,
     .label = N_("No variables"),
     .secondary = TRUE,
     .help = N_("Leave out the rows of variables")},
    {0},
};

const LensAnalysis lens_analysis_timeline = {
    .name = "timeline",
    .page = "timeline",
    .title = N_("Timeline"),
    .summary = N_("Draw a trace's states over time, lane by lane"),
    .inputs = "INPUT",
    .example = "cholesky-lws -r 20:80 --critical-path -o timeline.pdf",
    .missing = N_("The timeline needs a trace: a Paje file, or the prof_file that a StarPU built "
                  "with FxT writes when run with STARPU_FXT_TRACE=1."),
    .needs = LENS_DATA_TRACE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .params = PARAMS,
    .compute = compute,
};
