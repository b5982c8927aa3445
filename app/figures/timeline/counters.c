/* The panels that plot a trace's variables: tasks that wait, and memory in use. */
#include "figures/timeline/panels.h"

/* More memory nodes than this are summed. */
#define MAX_NODES 12

static gboolean holds_variable(const LensTrace *trace, LensVariableRole role) {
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
    lens_panel_add_line(
        lens_timeline_add_plot(timeline, y, weight),
        lens_timeline_add_plot_series(timeline, label, LENS_GLYPH_LINE, color, TRUE), &steps);
}

gboolean lens_timeline_has_ready(const LensTrace *trace) {
    return holds_variable(trace, LENS_VARIABLE_READY);
}

guint lens_timeline_add_ready(LensTimeline *timeline, double weight) {
    add_count(timeline, LENS_VARIABLE_READY, _("Ready"), LENS_COLOR_BLUE, weight);
    if (!holds_variable(timeline->trace, LENS_VARIABLE_SUBMITTED))
        return 1;
    add_count(timeline, LENS_VARIABLE_SUBMITTED, _("Submitted"), LENS_COLOR_GREY, weight);
    return 2;
}

gboolean lens_timeline_has_memory(const LensTrace *trace) {
    return holds_variable(trace, LENS_VARIABLE_MEMORY);
}

guint lens_timeline_add_memory(LensTimeline *timeline, double weight) {
    const LensTrace *trace = timeline->trace;
    LensPanel *panel =
        lens_timeline_add_plot(timeline, (LensAxisSpec){_("Memory"), _("MiB")}, weight);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (guint i = 0; i < trace->variables->len; i++) {
        const LensVariable *variable = lens_trace_variable(trace, i);
        if (variable->role == LENS_VARIABLE_MEMORY && variable->count > 0)
            g_ptr_array_add(nodes, (gpointer)variable);
    }
    if (nodes->len > MAX_NODES) {
        LensPoints steps = sum_variables(timeline, LENS_VARIABLE_MEMORY);
        lens_panel_add_line(panel,
                            lens_timeline_add_plot_series(timeline, _("All memory nodes"),
                                                          LENS_GLYPH_LINE, LENS_COLOR_NEXT, FALSE),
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
                            lens_timeline_add_plot_series(timeline,
                                                          lens_trace_name(trace, node->name),
                                                          LENS_GLYPH_LINE, LENS_COLOR_NEXT, FALSE),
                            &steps);
    }
    return 1;
}
