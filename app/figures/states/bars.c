/* The bar chart: a bar for each state, or with --by a stack of states for each group. */
#include "figures/lane-filter.h"
#include "figures/state-series.h"
#include "figures/states/states.h"

#define VISIBLE_SHARE 0.001
#define MAX_LISTED 24

typedef struct {
    const LensStateEntry *entry; /* NULL for the rest of a stack */
    guint32 series;
    double x0, x1, y0, y1;
} Bar;

typedef struct {
    const LensStates *states;
    LensFigure *figure;
    LensAxis *rows;
    guint n_rows;
    GArray *keys;          /* LensStateKey */
    guint32 *key_of_entry; /* by entry */
    GArray *shown;         /* indices of keys, the longest first */
    GPtrArray *series;
    GHashTable *series_by_name;
    GArray *bars;
    const LensLaneFilter *lanes;
} Chart;

static const LensStateKey *key_at(const Chart *chart, guint32 index) {
    return &g_array_index(chart->keys, LensStateKey, index);
}

static gint compare_totals(gconstpointer a, gconstpointer b, gpointer chart) {
    double left = key_at(chart, *(const guint32 *)a)->total;
    double right = key_at(chart, *(const guint32 *)b)->total;
    return (left < right) - (left > right);
}

static LensStateClass class_of(const Chart *chart, guint32 key) {
    const LensStateEntry *entry = lens_states_entry(chart->states, key_at(chart, key)->first_entry);
    return lens_trace_state(lens_states_trace(chart->states, entry->run), entry->state)->class;
}

/* Unless the user asks for them, the runtime's states that would have no visible bar get no row. */
static void drop_invisible_keys(Chart *chart) {
    const LensParams *params = chart->states->request->params;
    if (lens_params_has(params, "top") || lens_params_has(params, "log") ||
        lens_params_has(params, "names") || lens_params_has(params, "total-range"))
        return;
    guint32 *shown = (guint32 *)chart->shown->data;
    guint kept = 0;
    for (guint i = 0; i < chart->shown->len; i++)
        if (class_of(chart, shown[i]) <= LENS_CLASS_TASK ||
            key_at(chart, shown[i])->total >= key_at(chart, shown[0])->total * VISIBLE_SHARE)
            shown[kept++] = shown[i];
    g_array_set_size(chart->shown, kept);
}

static void choose_keys(Chart *chart) {
    for (guint32 i = 0; i < chart->keys->len; i++)
        if (chart->states->by != LENS_BY_NOTHING ||
            lens_lane_filter_keeps(chart->lanes, key_at(chart, i)->name))
            g_array_append_val(chart->shown, i);
    g_array_sort_with_data(chart->shown, compare_totals, chart);
    const guint n_all = chart->shown->len;
    drop_invisible_keys(chart);
    gint64 top = lens_params_get_int(chart->states->request->params, "top");
    g_array_set_size(chart->shown, MIN(top, chart->shown->len));
    if (chart->shown->len == n_all)
        return;
    const guint n_left = n_all - chart->shown->len;
    g_autofree char *note = g_strdup_printf(
        ngettext("%u shorter state is not shown", "%u shorter states are not shown", n_left),
        n_left);
    if (chart->states->by == LENS_BY_NOTHING)
        lens_figure_add_note(chart->figure, note);
}

static guint32 add_series(Chart *chart, const LensSeriesSpec *spec) {
    g_ptr_array_add(chart->series, lens_figure_add_series(chart->figure, spec));
    return chart->series->len - 1;
}

/* States of one name share a series, whatever their type. */
static guint32 state_series(Chart *chart, const LensStateEntry *entry) {
    gpointer index;
    if (!g_hash_table_lookup_extended(chart->series_by_name, entry->name, NULL, &index)) {
        LensSeriesSpec spec =
            lens_state_series_spec(lens_states_trace(chart->states, entry->run), entry->state);
        /* Bars have their names beside them, so a long legend would only take their room. */
        spec.unlisted = chart->states->by == LENS_BY_NOTHING && chart->shown->len > MAX_LISTED;
        index = GUINT_TO_POINTER(add_series(chart, &spec));
        g_hash_table_insert(chart->series_by_name, (char *)entry->name, index);
    }
    return GPOINTER_TO_UINT(index);
}

static guint add_row(Chart *chart, const char *label, guint indent) {
    lens_axis_add_row(chart->rows, &(LensRow){.label = label, .indent = indent});
    return chart->n_rows++;
}

static double length_of(const Chart *chart, const LensStateEntry *entry) {
    return lens_states_to_axis(chart->states, entry->run, entry->stats.total);
}

/* The type with the most time in tasks comes first, or else the one with the longest state. */
static GPtrArray *list_types(const Chart *chart) {
    GPtrArray *types = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (int tasks_only = TRUE; tasks_only >= FALSE; tasks_only--) {
        for (guint i = 0; i < chart->shown->len; i++) {
            const guint32 index = g_array_index(chart->shown, guint32, i);
            const LensStateKey *key = key_at(chart, index);
            if ((!tasks_only || class_of(chart, index) == LENS_CLASS_TASK) &&
                g_hash_table_add(listed, (char *)key->type))
                g_ptr_array_add(types, (char *)key->type);
        }
    }
    return types;
}

static void lay_out_bars(Chart *chart) {
    const LensRequest *request = chart->states->request;
    const guint n_runs = request->runs->len;
    for (guint run = 0; n_runs > 1 && run < n_runs; run++)
        add_series(chart, &(LensSeriesSpec){lens_request_get_run(request, run)->name,
                                            .glyph = LENS_GLYPH_FILL});

    /* Row 0 is a type's heading, so here it means that the state is not shown. */
    g_autofree guint *row_of_key = g_new0(guint, chart->keys->len);
    g_autoptr(GPtrArray) types = list_types(chart);
    for (guint t = 0; t < types->len; t++) {
        add_row(chart, types->pdata[t], 0);
        for (guint i = 0; i < chart->shown->len; i++) {
            guint32 key = g_array_index(chart->shown, guint32, i);
            if (strcmp(key_at(chart, key)->type, types->pdata[t]) != 0)
                continue;
            row_of_key[key] = add_row(chart, key_at(chart, key)->name, 1);
            if (n_runs == 1)
                state_series(chart,
                             lens_states_entry(chart->states, key_at(chart, key)->first_entry));
        }
    }
    for (guint i = 0; i < chart->states->entries->len; i++) {
        const LensStateEntry *entry = lens_states_entry(chart->states, i);
        guint row = row_of_key[chart->key_of_entry[i]];
        if (row == 0)
            continue;
        double height = 0.8 / n_runs, top = row + 0.1 + height * entry->run;
        Bar bar = {entry, n_runs > 1 ? entry->run : state_series(chart, entry),
                   0,     length_of(chart, entry),
                   top,   top + height};
        g_array_append_val(chart->bars, bar);
    }
}

typedef struct {
    const LensStateEntry *entry;
    guint32 type_place, key_place; /* the latter is LENS_NONE for a state that is not shown */
} Segment;

static gint compare_segments(gconstpointer a, gconstpointer b) {
    const Segment *left = a, *right = b;
    if (left->type_place != right->type_place)
        return left->type_place < right->type_place ? -1 : 1;
    int by_group = lens_natural_compare(left->entry->group, right->entry->group);
    if (by_group != 0)
        return by_group;
    if (left->entry->run != right->entry->run)
        return left->entry->run < right->entry->run ? -1 : 1;
    return (left->key_place > right->key_place) - (left->key_place < right->key_place);
}

static gint compare_classes(gconstpointer a, gconstpointer b, gpointer chart) {
    return (int)class_of(chart, *(const guint32 *)a) - (int)class_of(chart, *(const guint32 *)b);
}

/* In a stack the tasks come first and idle time last, so that the busy parts line up. */
static GArray *list_segments(Chart *chart) {
    g_autoptr(GPtrArray) types = list_types(chart);
    g_array_sort_with_data(chart->shown, compare_classes, chart);
    g_autofree guint32 *key_places = g_new(guint32, chart->keys->len + 1);
    memset(key_places, 0xff, chart->keys->len * sizeof *key_places);
    for (guint32 i = 0; i < chart->shown->len; i++) {
        guint32 key = g_array_index(chart->shown, guint32, i);
        key_places[key] = i;
        state_series(chart, lens_states_entry(chart->states, key_at(chart, key)->first_entry));
    }
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    for (guint i = 0; i < chart->states->entries->len; i++) {
        Segment segment = {lens_states_entry(chart->states, i), 0,
                           key_places[chart->key_of_entry[i]]};
        if (g_ptr_array_find_with_equal_func(types, segment.entry->type, g_str_equal,
                                             &segment.type_place) &&
            lens_lane_filter_keeps(chart->lanes, segment.entry->group))
            g_array_append_val(segments, segment);
    }
    g_array_sort(segments, compare_segments);
    return segments;
}

static void add_group_row(Chart *chart, const LensStateEntry *entry) {
    const LensRequest *request = chart->states->request;
    g_autoptr(GString) label = g_string_new(entry->group);
    if (chart->states->by == LENS_BY_RANK)
        g_string_printf(label, _("Rank %s"), entry->group);
    if (request->runs->len > 1)
        g_string_append_printf(label, " (%s)", lens_request_get_run(request, entry->run)->name);
    add_row(chart, label->str, 1);
}

static void lay_out_stacks(Chart *chart) {
    g_autoptr(GArray) segments = list_segments(chart);
    guint32 rest = LENS_NONE;
    double x = 0;
    for (guint i = 0; i < segments->len; i++) {
        const Segment *segment = &g_array_index(segments, Segment, i);
        const LensStateEntry *entry = segment->entry;
        const gboolean new_type = i == 0 || segment[-1].type_place != segment->type_place;
        const gboolean new_row = new_type || segment[-1].entry->run != entry->run ||
                                 strcmp(segment[-1].entry->group, entry->group) != 0;
        if (new_type)
            add_row(chart, entry->type, 0);
        if (new_row) {
            add_group_row(chart, entry);
            x = 0;
        }
        Bar bar = {
            NULL, 0, x, x + length_of(chart, entry), chart->n_rows - 0.9, chart->n_rows - 0.1};
        x = bar.x1;
        if (segment->key_place != LENS_NONE) {
            bar.entry = entry;
            bar.series = state_series(chart, entry);
        } else if (!new_row && segment[-1].key_place == LENS_NONE) {
            g_array_index(chart->bars, Bar, chart->bars->len - 1).x1 = x;
            continue;
        } else {
            if (rest == LENS_NONE)
                rest =
                    add_series(chart, &(LensSeriesSpec){_("Other states"), .glyph = LENS_GLYPH_FILL,
                                                        .color = LENS_COLOR_GREY});
            bar.series = rest;
        }
        g_array_append_val(chart->bars, bar);
    }
}

static gint compare_bars(gconstpointer a, gconstpointer b) {
    const Bar *left = a, *right = b;
    if (left->series != right->series)
        return left->series < right->series ? -1 : 1;
    return (left->x0 > right->x0) - (left->x0 < right->x0);
}

/* Draws `n` bars of one series. A click on one opens the histogram of its state. */
static void add_layer(const Chart *chart, LensPanel *panel, const Bar *bars, gsize n) {
    const LensStates *states = chart->states;
    const gboolean stacked = states->by != LENS_BY_NOTHING;
    g_autoptr(LensTable) details = lens_table_new("bars", _("States"));
    lens_states_add_columns(states, details);
    LensJump *jump = lens_jump_set(lens_jump_new(NULL), "histogram", "{state}");
    lens_table_set_jump(details, lens_jump_set(jump, "duration-range", NULL));
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);

    double *sides = lens_figure_alloc(chart->figure, 4 * n);
    for (gsize i = 0; i < n; i++) {
        sides[i] = bars[i].x0;
        sides[n + i] = bars[i].x1;
        sides[2 * n + i] = bars[i].y0;
        sides[3 * n + i] = bars[i].y1;
        if (bars[i].entry)
            lens_states_add_row(states, details, bars[i].entry);
        if (!stacked)
            g_ptr_array_add(labels,
                            lens_duration_dup(bars[i].x1 * lens_states_trace(states, 0)->unit_ms));
    }
    LensBoxes boxes = {stacked ? sides : NULL,
                       sides + n,
                       sides + 2 * n,
                       sides + 3 * n,
                       n,
                       .labels = stacked ? NULL : (const char *const *)labels->pdata,
                       .details = bars->entry ? details : NULL};
    lens_panel_add_boxes(panel, chart->series->pdata[bars->series], &boxes);
}

static void add_panel(const Chart *chart) {
    const LensStates *states = chart->states;
    const gboolean is_log =
        states->by == LENS_BY_NOTHING && lens_params_has(states->request->params, "log");
    LensAxisSpec x = {.label = _("Total time"),
                      .unit = lens_trace_unit_name(lens_states_trace(states, 0)),
                      .scale = is_log ? LENS_SCALE_LOG : LENS_SCALE_LINEAR,
                      .range_name = "total-range",
                      .from_zero = !is_log};
    LensPanel *panel = lens_figure_add_panel(chart->figure, lens_figure_add_axis(chart->figure, &x),
                                             chart->rows, 1);
    if (chart->bars->len == 0)
        lens_panel_add_message(panel, LENS_NONE, _("no states"));
    g_array_sort(chart->bars, compare_bars);
    for (guint first = 0, last = 0; first < chart->bars->len; first = last) {
        const Bar *bars = &g_array_index(chart->bars, Bar, first);
        while (last < chart->bars->len && bars[last - first].series == bars->series)
            last++;
        add_layer(chart, panel, bars, last - first);
    }
}

LensSeries **lens_states_add_bars(const LensStates *states, LensFigure *figure, guint *n_rows) {
    g_autofree guint32 *key_of_entry = g_new(guint32, states->entries->len);
    g_autoptr(GArray) keys = lens_states_match(states, key_of_entry);
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    g_autoptr(GHashTable) series_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(LensLaneFilter) lanes = lens_lane_filter_new(states->request->params);
    LensAxis *rows = lens_figure_add_axis(
        figure, &(LensAxisSpec){.scale = LENS_SCALE_ROWS, .range_name = "y-range"});
    Chart chart = {states, figure, rows,           0,    keys, key_of_entry,
                   shown,  series, series_by_name, bars, lanes};

    choose_keys(&chart);
    if (states->by == LENS_BY_NOTHING)
        lay_out_bars(&chart);
    else
        lay_out_stacks(&chart);
    add_panel(&chart);

    const guint n_runs = states->request->runs->len;
    LensSeries **run_series = g_new0(LensSeries *, n_runs);
    for (guint run = 0; n_runs > 1 && states->by == LENS_BY_NOTHING && run < n_runs; run++)
        run_series[run] = series->pdata[run];
    *n_rows = chart.n_rows;
    return run_series;
}
