/* Events, variables and links, in the rows of their containers. */
#include "figures/timeline/timeline.h"

void lens_timeline_add_events(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    if (timeline->workers_only || trace->events->len == 0)
        return;
    guint32 *row_of = timeline->bars->row_of = g_new(guint32, trace->containers->len);
    for (guint i = 0; i < trace->containers->len; i++)
        row_of[i] = timeline->nodes[i].row;
    g_autofree LensIntervals **in_row = g_new0(LensIntervals *, timeline->rows->len);
    guint32 state = LENS_NONE;
    for (guint i = 0; i < trace->events->len; i++) {
        const LensEvent *event = lens_trace_event(trace, i);
        guint32 row = row_of[event->container];
        if (row == LENS_NONE)
            continue;
        if (state == LENS_NONE)
            state = lens_timeline_add_event_style(timeline);
        if (!in_row[row])
            in_row[row] = lens_timeline_add_own_track(
                timeline, (LensTrack){.row = row, .bottom = 0.4F, .instants = TRUE});
        lens_intervals_append(in_row[row], event->time, event->time, state);
    }
}

LensPoints lens_timeline_make_steps(LensTimeline *timeline, const LensVariable *variable) {
    gsize n = variable->count;
    double *x = lens_figure_alloc(timeline->figure, n + 1);
    double *y = lens_figure_alloc(timeline->figure, n + 1);
    double per_unit = (double)lens_power_of_ten(timeline->trace->digits);
    for (gsize i = 0; i < n; i++) {
        x[i] = (double)variable->times[i] / per_unit;
        y[i] = variable->values[i];
    }
    LensTime end = lens_trace_container(timeline->trace, variable->container)->end;
    x[n] = (double)MAX(end, variable->times[n - 1]) / per_unit;
    y[n] = y[n - 1];
    return (LensPoints){.x = x, .y = y, .n = n + 1, .steps = TRUE};
}

/* Variables of one type share a series and a scale, so that their rows can be compared. */
typedef struct {
    LensSpan values;
    guint number;
    const LensSeries *series;
} VariableType;

static VariableType *find_type(GHashTable *types, const LensVariable *variable) {
    VariableType *type = g_hash_table_lookup(types, GUINT_TO_POINTER(variable->type));
    if (!type) {
        type = g_new0(VariableType, 1);
        type->number = g_hash_table_size(types);
        g_hash_table_insert(types, GUINT_TO_POINTER(variable->type), type);
    }
    return type;
}

static const LensSeries *add_variable_series(LensTimeline *timeline, guint32 name, LensSpan values,
                                             guint number) {
    static const LensColor colors[] = {LENS_COLOR_BLUE,   LENS_COLOR_RED,    LENS_COLOR_GREEN,
                                       LENS_COLOR_PURPLE, LENS_COLOR_ORANGE, LENS_COLOR_SKY};
    /* Adding and subtracting leaves a residue where a simulator meant 0. */
    double from = -values.from < 1e-9 * values.to ? 0 : values.from;
    g_autofree char *note = g_strdup_printf(_("%.4g to %.4g"), from, values.to);
    LensSeriesSpec spec = {.name = lens_trace_name(timeline->trace, name),
                           .note = note,
                           .glyph = LENS_GLYPH_LINE,
                           .color = colors[number % G_N_ELEMENTS(colors)]};
    return lens_figure_add_series(timeline->figure, &spec);
}

void lens_timeline_add_variables(LensTimeline *timeline) {
    g_autoptr(GHashTable) types = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint row = 0; row < timeline->rows->len; row++) {
        guint32 index = g_array_index(timeline->rows, LensTimelineRow, row).variable;
        if (index == LENS_NONE)
            continue;
        const LensVariable *variable = lens_trace_variable(timeline->trace, index);
        LensSpan *values = &find_type(types, variable)->values;
        for (gsize i = 0; i < variable->count; i++) {
            if (isfinite(variable->values[i]))
                *values = (LensSpan){MIN(values->from, variable->values[i]),
                                     MAX(values->to, variable->values[i])};
        }
    }
    for (guint row = 0; row < timeline->rows->len; row++) {
        guint32 index = g_array_index(timeline->rows, LensTimelineRow, row).variable;
        if (index == LENS_NONE)
            continue;
        const LensVariable *variable = lens_trace_variable(timeline->trace, index);
        VariableType *type = find_type(types, variable);
        if (!type->series)
            type->series =
                add_variable_series(timeline, variable->type, type->values, type->number);
        LensPoints steps = lens_timeline_make_steps(timeline, variable);
        steps.filled = TRUE;
        steps.in_row = (LensInRow){row, type->values};
        if (type->values.to == type->values.from)
            steps.in_row.y.to = 1;
        lens_panel_add_line(timeline->panel, type->series, &steps);
    }
}

typedef struct {
    LensArrows arrows;
    const LensTrace *trace;
    guint32 types[LENS_MAX_ARROW_SERIES]; /* the name of each series */
} Links;

static char *describe_link(const LensArrows *arrows, guint32 id) {
    const LensTrace *trace = ((const Links *)arrows)->trace;
    return lens_timeline_describe_link(trace, lens_trace_link(trace, id));
}

/* The last series takes all the types that are left. */
static guint find_link_series(LensTimeline *timeline, Links *links, const LensLink *link) {
    static const LensColor colors[LENS_MAX_ARROW_SERIES] = {
        LENS_COLOR_INK,   LENS_COLOR_RED,    LENS_COLOR_BLUE, LENS_COLOR_PURPLE,
        LENS_COLOR_GREEN, LENS_COLOR_ORANGE, LENS_COLOR_SKY,  LENS_COLOR_GREY};
    guint32 type = link->type;
    /* Among workers, what is no message is a stolen task: a detail beside the tasks themselves. */
    gboolean is_detail = timeline->workers_only && link->kind != LENS_LINK_MESSAGE;
    guint i = 0, last = LENS_MAX_ARROW_SERIES - 1;
    while (i < last && links->arrows.series[i] && links->types[i] != type)
        i++;
    if (!links->arrows.series[i]) {
        LensSeriesSpec spec = {.name = i < last ? lens_trace_name(timeline->trace, type)
                                                : _("Other links"),
                               .glyph = LENS_GLYPH_LINE,
                               .color = is_detail ? LENS_COLOR_GREY : colors[i]};
        links->arrows.series[i] = lens_figure_add_series(timeline->figure, &spec);
        links->types[i] = type;
    }
    return i;
}

static guint32 find_link_row(const LensTimeline *timeline, guint32 index) {
    const LensContainer *container = lens_trace_container(timeline->trace, index);
    gboolean in_rank = timeline->workers_only && container->role == LENS_ROLE_MPI_THREAD;
    return timeline->nodes[in_rank ? container->parent : index].row;
}

void lens_timeline_add_links(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    Links *links = g_new0(Links, 1);
    links->trace = trace;
    links->arrows.describe = describe_link;
    GArray *arrows = links->arrows.arrows = g_array_new(FALSE, FALSE, sizeof(LensArrow));
    g_array_set_size(arrows, trace->links->len);
    double per_unit = (double)lens_power_of_ten(trace->digits);
    gboolean is_main = lens_params_get_choice(timeline->params, "show") == LENS_SHOW_MAIN;
    guint n = 0;
    for (guint32 i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        guint32 from = find_link_row(timeline, link->from), to = find_link_row(timeline, link->to);
        if (from == LENS_NONE || to == LENS_NONE || (from == to && link->from != link->to) ||
            (is_main && lens_timeline_is_topology(trace, link)))
            continue;
        g_array_index(arrows, LensArrow, n++) = (LensArrow){(double)link->start / per_unit,
                                                            (double)link->end / per_unit,
                                                            from,
                                                            to,
                                                            find_link_series(timeline, links, link),
                                                            i};
    }
    g_array_set_size(arrows, n);
    lens_panel_add_arrows(timeline->panel, &links->arrows);
}
