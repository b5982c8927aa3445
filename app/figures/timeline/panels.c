/* The plots under the lanes, on the same time axis. */
// BD#include "figures/breakdown-panel.h"
#include "figures/timeline/timeline.h"

/* Rates are averaged over cells: fine ones in the range, and coarse ones on both sides of it for
 * what a zoom shows before the next result. */
#define FINE_CELLS 240
#define COARSE_CELLS 60
#define N_CELLS (FINE_CELLS + 2 * COARSE_CELLS)
#define MAX_PARTS 12

static LensPanel *add_panel(LensTimeline *timeline, LensAxisSpec y, double weight) {
    y.from_zero = TRUE;
    return lens_figure_add_panel(timeline->figure, timeline->x,
                                 lens_figure_add_axis(timeline->figure, &y), weight);
}

static const LensSeries *add_series(LensTimeline *timeline, const char *name, LensGlyph glyph,
                                    LensColor color, gboolean unlisted) {
    LensSeriesSpec spec = {.name = name, .glyph = glyph, .color = color, .unlisted = unlisted};
    return lens_figure_add_series(timeline->figure, &spec);
}

static gboolean has_variable(const LensTrace *trace, LensVariableRole role) {
    for (guint i = 0; i < trace->variables->len; i++) {
        if (lens_trace_variable(trace, i)->role == role && lens_trace_variable(trace, i)->count > 0)
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    LensTime time;
    double delta;
} Change;

static int compare_changes(gconstpointer a, gconstpointer b) {
    LensTime left = ((const Change *)a)->time, right = ((const Change *)b)->time;
    return (left > right) - (left < right);
}

/* The sum of all variables of this role: one for each rank, or for each memory node. */
static LensPoints sum_variables(LensTimeline *timeline, LensVariableRole role) {
    const LensTrace *trace = timeline->trace;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    guint n_variables = 0;
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *variable = lens_trace_variable(trace, i);
        n_variables += variable->role == role;
        for (gsize k = 0; variable->role == role && k < variable->count; k++) {
            Change change = {variable->times[k],
                             variable->values[k] - (k > 0 ? variable->values[k - 1] : 0)};
            g_array_append_val(changes, change);
        }
    }
    g_array_append_val(changes, ((Change){trace->span.end, 0}));
    if (n_variables > 1)
        g_array_sort(changes, compare_changes);
    double *x = lens_figure_alloc(timeline->figure, changes->len);
    double *y = lens_figure_alloc(timeline->figure, changes->len);
    for (guint i = 0; i < changes->len; i++) {
        x[i] = lens_trace_to_unit(trace, g_array_index(changes, Change, i).time);
        y[i] = (i > 0 ? y[i - 1] : 0) + g_array_index(changes, Change, i).delta;
    }
    return (LensPoints){.x = x, .y = y, .n = changes->len, .steps = TRUE, .filled = TRUE};
}

static void add_count(LensTimeline *timeline, LensVariableRole role, const char *label,
                      LensColor color, double weight) {
    LensAxisSpec y = {.label = label, .unit = _("tasks"), .ticks = LENS_TICKS_WHOLE};
    LensPoints steps = sum_variables(timeline, role);
    lens_panel_add_line(add_panel(timeline, y, weight),
                        add_series(timeline, label, LENS_GLYPH_LINE, color, TRUE), &steps);
}

static gboolean has_ready(const LensTrace *trace) {
    return has_variable(trace, LENS_VARIABLE_READY);
}

static guint add_ready(LensTimeline *timeline, double weight) {
    add_count(timeline, LENS_VARIABLE_READY, _("Ready"), LENS_COLOR_BLUE, weight);
    if (!has_variable(timeline->trace, LENS_VARIABLE_SUBMITTED))
        return 1;
    add_count(timeline, LENS_VARIABLE_SUBMITTED, _("Submitted"), LENS_COLOR_GREY, weight);
    return 2;
}

static gboolean has_memory(const LensTrace *trace) {
    return has_variable(trace, LENS_VARIABLE_MEMORY);
}

static guint add_memory(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    LensPanel *panel = add_panel(timeline, (LensAxisSpec){_("Memory"), "MiB"}, weight);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *variable = lens_trace_variable(trace, i);
        if (variable->role == LENS_VARIABLE_MEMORY && variable->count > 0)
            g_ptr_array_add(nodes, (gpointer)variable);
    }
    if (nodes->len > MAX_PARTS) {
        LensPoints steps = sum_variables(timeline, LENS_VARIABLE_MEMORY);
        lens_panel_add_line(
            panel,
            add_series(timeline, _("All memory nodes"), LENS_GLYPH_LINE, LENS_COLOR_NEXT, FALSE),
            &steps);
        return 1;
    }
    for (guint i = 0; i < nodes->len; i++) {
        const LensVariable *variable = g_ptr_array_index(nodes, i);
        const LensContainer *node = lens_trace_container(trace, variable->container);
        if (node->role == LENS_ROLE_MEMORY_MANAGER)
            node = lens_trace_container(trace, node->parent);
        LensPoints steps = lens_timeline_make_steps(timeline, variable);
        lens_panel_add_line(panel,
                            add_series(timeline, lens_trace_name(trace, node->name),
                                       LENS_GLYPH_LINE, LENS_COLOR_NEXT, FALSE),
                            &steps);
    }
    return 1;
}

/* Amounts spread evenly over their time, as a stack of rates per second. */
typedef struct {
    double *edges;
    guint n_parts;
    const LensSeries *series[MAX_PARTS];
    double *amounts[MAX_PARTS];            /* in the cells where something starts or ends */
    double slopes[MAX_PARTS][N_CELLS + 1]; /* how the rate of the cells between them changes */
} Rates;

static Rates *rates_new(LensTimeline *timeline) {
    Rates *rates = g_new0(Rates, 1);
    LensSpan all = lens_timeline_to_span(timeline->trace, timeline->trace->span);
    LensSpan view = lens_timeline_to_span(timeline->trace, timeline->range);
    double *edges = rates->edges = lens_figure_alloc(timeline->figure, N_CELLS + 1);
    for (guint i = 0; i < COARSE_CELLS; i++) {
        double away = (double)(COARSE_CELLS - i) / COARSE_CELLS;
        edges[i] = view.from - MAX(view.from - all.from, 0) * away;
        edges[N_CELLS - i] = view.to + MAX(all.to - view.to, 0) * away;
    }
    for (guint i = 0; i <= FINE_CELLS; i++)
        edges[COARSE_CELLS + i] = MIN(view.from + (view.to - view.from) * i / FINE_CELLS, view.to);
    return rates;
}

static guint add_part(LensTimeline *timeline, Rates *rates, const LensSeries *series) {
    rates->series[rates->n_parts] = series;
    rates->amounts[rates->n_parts] = lens_figure_alloc(timeline->figure, N_CELLS);
    return rates->n_parts++;
}

static guint find_cell(const Rates *rates, double x) {
    guint low = 0;
    for (guint n = N_CELLS; n > 1; n -= n / 2)
        low += rates->edges[low + n / 2] <= x ? n / 2 : 0;
    return low;
}

static void add_amount(Rates *rates, guint part, LensSpan span, double amount) {
    guint first = find_cell(rates, span.from), last = find_cell(rates, span.to);
    if (last <= first) {
        rates->amounts[part][first] += amount;
        return;
    }
    double rate = amount / (span.to - span.from);
    rates->amounts[part][first] += rate * (rates->edges[first + 1] - span.from);
    rates->amounts[part][last] += rate * (span.to - rates->edges[last]);
    rates->slopes[part][first + 1] += rate;
    rates->slopes[part][last] -= rate;
}

static void draw_rates(LensTimeline *timeline, Rates *rates, LensAxisSpec y, double weight) {
    double units_per_second = 1000 / timeline->trace->unit_ms;
    for (guint part = 0; part < rates->n_parts; part++) {
        double rate = 0, *values = rates->amounts[part];
        for (guint i = 0; i < N_CELLS; i++) {
            double width = rates->edges[i + 1] - rates->edges[i];
            rate += rates->slopes[part][i];
            values[i] = width > 0 ? MAX(rate + values[i] / width, 0) * units_per_second : 0;
        }
    }
    LensStack stack = {rates->edges, N_CELLS, rates->n_parts, rates->series,
                       (const double *const *)rates->amounts};
    lens_panel_add_stack(add_panel(timeline, y, weight), &stack);
}

static gboolean counts_flops(const LensTask *task) {
    return task->worker != LENS_NONE && task->flops > 0 && isfinite(task->flops);
}

static gboolean has_gflops(const LensTrace *trace) {
    for (guint i = 0; i < trace->tasks->len; i++) {
        if (counts_flops(lens_trace_task(trace, i)))
            return TRUE;
    }
    return FALSE;
}

static guint add_gflops(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    g_autofree Rates *rates = rates_new(timeline);
    guint other = LENS_NONE;
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (!counts_flops(task))
            continue;
        const LensSeries *series =
            g_hash_table_lookup(timeline->strong_series, GUINT_TO_POINTER(task->name));
        guint part = 0;
        while (part < rates->n_parts && rates->series[part] != series)
            part++;
        if (part == rates->n_parts && series && part < MAX_PARTS - 1)
            add_part(timeline, rates, series);
        else if (part == rates->n_parts && other != LENS_NONE)
            part = other;
        else if (part == rates->n_parts)
            other = add_part(
                timeline, rates,
                add_series(timeline, _("Other tasks"), LENS_GLYPH_FILL, LENS_COLOR_GREY, FALSE));
        add_amount(rates, part,
                   lens_timeline_to_span(trace, (LensTimeRange){task->start, task->end}),
                   task->flops / 1e9);
    }
    draw_rates(timeline, rates, (LensAxisSpec){_("Work"), "GFlop/s"}, weight);
    return 1;
}

static gboolean has_transfers(const LensTrace *trace) {
    for (guint i = 0; i < trace->links->len; i++) {
        if (lens_trace_link(trace, i)->bytes > 0)
            return TRUE;
    }
    return FALSE;
}

static guint add_transfers(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    g_autofree Rates *rates = rates_new(timeline);
    guint parts[] = {LENS_NONE, LENS_NONE};
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        gboolean is_message = link->kind == LENS_LINK_MESSAGE;
        if (link->bytes <= 0)
            continue;
        if (parts[is_message] == LENS_NONE)
            parts[is_message] = add_part(
                timeline, rates,
                add_series(timeline, is_message ? _("MPI messages") : _("Data transfers"),
                           LENS_GLYPH_FILL, is_message ? LENS_COLOR_INK : LENS_COLOR_GREY, FALSE));
        LensTimeRange times = {MIN(link->start, link->end), MAX(link->start, link->end)};
        add_amount(rates, parts[is_message], lens_timeline_to_span(trace, times),
                   (double)link->bytes / 1e6);
    }
    draw_rates(timeline, rates, (LensAxisSpec){_("Transfers"), "MB/s"}, weight);
    return 1;
}

static gboolean has_iterations(const LensTrace *trace) {
    for (guint i = 0; i < trace->tasks->len; i++) {
        if (lens_trace_task(trace, i)->worker != LENS_NONE &&
            lens_trace_task(trace, i)->iteration >= 0)
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    gint32 number;
    guint n_tasks;
    LensTimeRange times;
} Iteration;

static int compare_iterations(gconstpointer a, gconstpointer b) {
    LensTime left = ((const Iteration *)a)->times.start,
             right = ((const Iteration *)b)->times.start;
    return (left > right) - (left < right);
}

/* From each one's first task start to its last task end, by start. */
static GArray *iterations_new(const LensTrace *trace) {
    GArray *iterations = g_array_new(FALSE, FALSE, sizeof(Iteration));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* counted from 1 */
    for (guint i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker == LENS_NONE || task->iteration < 0)
            continue;
        guint place =
            GPOINTER_TO_UINT(g_hash_table_lookup(places, GINT_TO_POINTER(task->iteration)));
        if (place == 0) {
            Iteration first = {task->iteration, 0, {task->start, task->end}};
            place = g_array_append_val(iterations, first)->len;
            g_hash_table_insert(places, GINT_TO_POINTER(task->iteration), GUINT_TO_POINTER(place));
        }
        Iteration *iteration = &g_array_index(iterations, Iteration, place - 1);
        iteration->n_tasks++;
        iteration->times.start = MIN(iteration->times.start, task->start);
        iteration->times.end = MAX(iteration->times.end, task->end);
    }
    g_array_sort(iterations, compare_iterations);
    return iterations;
}

static guint add_iterations(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    g_autoptr(GArray) iterations = iterations_new(trace);
    LensTable *table = lens_result_add_table(timeline->result, "iterations", _("Iterations"));
    lens_table_add_column(table, "iteration", _("Iteration"), LENS_COLUMN_INT, 0);
    lens_table_add_column(table, "tasks", _("Tasks"), LENS_COLUMN_INT, 0);
    lens_timeline_add_time_column(table, trace, "start", _("Start"), LENS_COLUMN_INT);
    lens_timeline_add_time_column(table, trace, "end", _("End"), LENS_COLUMN_INT);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "selection", "{start}:{end}"));
    gsize n = iterations->len;
    double *x0 = lens_figure_alloc(timeline->figure, 4 * n), *x1 = x0 + n, *y0 = x1 + n,
           *y1 = y0 + n;
    for (gsize i = 0; i < n; i++) {
        const Iteration *iteration = &g_array_index(iterations, Iteration, i);
        x0[i] = lens_trace_to_unit(trace, iteration->times.start);
        x1[i] = lens_trace_to_unit(trace, iteration->times.end);
        y0[i] = iteration->number;
        y1[i] = iteration->number + 0.85;
        lens_table_add_int(table, iteration->number);
        lens_table_add_int(table, iteration->n_tasks);
        lens_table_add_int(table, iteration->times.start);
        lens_table_add_int(table, iteration->times.end);
    }
    LensAxisSpec y = {.label = _("Iteration"), .ticks = LENS_TICKS_WHOLE};
    lens_panel_add_boxes(
        add_panel(timeline, y, weight),
        add_series(timeline, _("Iterations"), LENS_GLYPH_FILL, LENS_COLOR_GREY, TRUE),
        &(LensBoxes){x0, x1, y0, y1, n, .details = table});
    return 1;
}

static gboolean has_breakdown(const LensTrace *trace) {
    return trace->workers->len > 0 && trace->tasks->len > 0;
}

static guint add_breakdown(LensTimeline *timeline, double weight) {
    (void)timeline, (void)weight; // BD    lens_breakdown_add_panel(timeline->figure, timeline->x,
                                  // timeline->trace, timeline->range, weight);
    return 1;
}

static const struct {
    const char *name;
    const char *missing;
    gboolean (*is_possible)(const LensTrace *trace);
    guint (*add)(LensTimeline *timeline, double weight);
} PANELS[] = {
    {"ready", N_("The trace does not count ready tasks."), has_ready, add_ready},
    {"gflops", N_("The trace has no flop counts."), has_gflops, add_gflops},
    {"transfers", N_("The trace has no transfers of known size."), has_transfers, add_transfers},
    {"memory", N_("The trace does not record the memory in use."), has_memory, add_memory},
    {"iterations", N_("The trace has no iterations."), has_iterations, add_iterations},
    {"breakdown", N_("The trace has no tasks to account for."), has_breakdown, add_breakdown},
};

gboolean lens_timeline_check_panels(const LensParams *params, GError **error) {
    for (const char *const *value = lens_params_get_list(params, "panel"); *value; value++) {
        g_auto(GStrv) names = g_strsplit(*value, ",", -1);
        for (char **name = names; *name; name++) {
            gsize i = 0;
            while (i < G_N_ELEMENTS(PANELS) && !g_str_equal(g_strstrip(*name), PANELS[i].name))
                i++;
            if (i == G_N_ELEMENTS(PANELS) && **name)
                return lens_fail(error, LENS_ERROR_USAGE,
                                 _("There is no panel “%s”. The panels are ready, gflops, "
                                   "transfers, memory, iterations and breakdown."),
                                 *name);
        }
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
            lens_problems_add(timeline->result->problems, 0, _(PANELS[i].missing), NULL);
    }
    return n;
}

void lens_timeline_offer_panels(LensTimeline *timeline) {
    for (gsize i = 0; i < G_N_ELEMENTS(PANELS); i++) {
        if (PANELS[i].is_possible(timeline->trace))
            lens_result_add_offer(timeline->result, "panel", PANELS[i].name);
    }
}
