#include "figures/states/states.h"

#include "figures/grouping-param.h"
#include "figures/registry.h"
#include "figures/state-series.h"

#define MAX_OFFERS 200

static const LensParam params[] = {
    {"names", 'n', LENS_PARAM_LIST, N_("States"),
     N_("Only the states with these names, separated by commas; All means every name"), "NAMES"},
    {"types", 0, LENS_PARAM_LIST, N_("Types"), N_("Only the states of these types"), "TYPES"},
    LENS_PARAM_BY,
    {"histogram", 0, LENS_PARAM_TEXT, N_("Histogram of"),
     N_("Add a histogram of this state's durations"), "NAME"},
    {"top", 0, LENS_PARAM_INT, N_("States in the figure"),
     N_("How many states the figure shows, the longest first"), "N", "30", .secondary = TRUE},
    {"log", 0, LENS_PARAM_FLAG, N_("Logarithmic bars"), N_("Draw the bars on a logarithmic axis"),
     .secondary = TRUE},
    {"total-range", 0, LENS_PARAM_SPAN, NULL, N_("Visible range of the bars' axis"), "A:B"},
    {"duration-range", 0, LENS_PARAM_SPAN, NULL, N_("Visible range of the histogram"), "A:B"},
    {"verbose", 'v', LENS_PARAM_FLAG, NULL, N_("Also print the table when -o is given")},
    {0},
};

static void states_clear(LensStates *states) {
    g_free(states->ranges);
    g_ptr_array_unref(states->groupings);
    g_array_unref(states->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensStates, states_clear)

static int finest_digits(const LensStates *states) {
    int digits = 0;
    for (guint run = 0; run < states->request->runs->len; run++)
        digits = MAX(digits, lens_states_trace(states, run)->digits);
    return digits;
}

void lens_states_add_columns(const LensStates *states, LensTable *table) {
    static const char *const times[][2] = {
        {"total", N_("Total")}, {"mean", N_("Mean")}, {"min", N_("Min")}, {"max", N_("Max")}};
    const char *unit = lens_trace_unit_name(lens_states_trace(states, 0));
    for (guint run = 1; unit && run < states->request->runs->len; run++)
        if (lens_states_trace(states, run)->unit_ms != lens_states_trace(states, 0)->unit_ms)
            unit = NULL;

    lens_table_add_text_column(table, "run", _("Run"));
    lens_table_add_text_column(table, "type", _("Type"));
    lens_table_add_group_column(table, states->by);
    lens_table_add_text_column(table, "state", _("State"));
    lens_table_add_int_column(table, "count", _("Count"));
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        g_autofree char *title =
            unit ? g_strdup_printf("%s (%s)", _(times[i][1]), unit) : g_strdup(_(times[i][1]));
        lens_table_add_real_column(table, times[i][0], title, finest_digits(states));
    }
    lens_table_add_text_column(table, "unit", _("Unit"));
}

static double total_in_unit(const LensStates *states, const LensStateEntry *entry) {
    return entry->stats.total /
           (double)lens_power_of_ten(lens_states_trace(states, entry->run)->digits);
}

void lens_states_add_row(const LensStates *states, LensTable *table, const LensStateEntry *entry) {
    const LensTrace *trace = lens_states_trace(states, entry->run);
    lens_table_add_text(table, lens_request_get_run(states->request, entry->run)->name);
    lens_table_add_text(table, entry->type);
    lens_table_add_group(table, states->by, entry->group);
    lens_table_add_text(table, entry->name);
    lens_table_add_int(table, entry->stats.count);
    lens_table_add_real(table, total_in_unit(states, entry));
    lens_table_add_real(table, total_in_unit(states, entry) / (double)entry->stats.count);
    lens_table_add_real(table, lens_trace_to_unit(trace, entry->stats.min));
    lens_table_add_real(table, lens_trace_to_unit(trace, entry->stats.max));
    lens_table_add_text(table, lens_trace_unit_name(trace));
}

static void add_main_table(const LensStates *states, LensResult *result) {
    LensTable *table = lens_result_add_table(result, "states", _("States"));
    lens_states_add_columns(states, table);
    const guint n = states->entries->len;
    for (guint i = 0; i < n; i++) {
        /* Sorting has scattered the names. */
        __builtin_prefetch(lens_states_entry(states, MIN(i + 8, n - 1))->name);
        lens_states_add_row(states, table, lens_states_entry(states, i));
    }
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", "{state}");
    jump->run = g_strdup("{run}");
    lens_table_set_jump(table, lens_jump_set(jump, "durations", NULL));
}

static void add_side_by_side_table(const LensStates *states, LensResult *result) {
    const guint n_runs = states->request->runs->len;
    LensTable *table = lens_result_add_table(result, "side-by-side", _("Side by side"));
    lens_table_add_text_column(table, "type", _("Type"));
    lens_table_add_text_column(table, "state", _("State"));
    for (guint run = 0; run < n_runs; run++) {
        const char *name = lens_request_get_run(states->request, run)->name;
        g_autofree char *count = g_strconcat("count_", name, NULL);
        g_autofree char *total = g_strconcat("total_", name, NULL);
        g_autofree char *count_title = g_strdup_printf(_("Count in %s"), name);
        g_autofree char *total_title = g_strdup_printf(
            _("Total in %s (%s)"), name, lens_trace_unit_name(lens_states_trace(states, run)));
        lens_table_add_int_column(table, count, count_title);
        lens_table_add_real_column(table, total, total_title, finest_digits(states));
    }

    g_autofree guint32 *key_of_entry = g_new(guint32, states->entries->len);
    g_autoptr(GArray) keys = lens_states_match(states, key_of_entry);
    g_autofree LensTotal *cells = g_new0(LensTotal, (gsize)keys->len * n_runs);
    for (guint i = 0; i < states->entries->len; i++) {
        const LensStateEntry *entry = lens_states_entry(states, i);
        LensTotal *cell = &cells[(gsize)key_of_entry[i] * n_runs + entry->run];
        cell->count += entry->stats.count;
        cell->total += total_in_unit(states, entry);
    }
    for (gsize key = 0; key < keys->len; key++) {
        lens_table_add_text(table, g_array_index(keys, LensStateKey, key).type);
        lens_table_add_text(table, g_array_index(keys, LensStateKey, key).name);
        for (guint run = 0; run < n_runs; run++) {
            lens_table_add_int(table, cells[key * n_runs + run].count);
            lens_table_add_real(table, cells[key * n_runs + run].total);
        }
    }
    lens_table_set_jump(table, lens_jump_set(lens_jump_new("timeline"), "highlight", "{state}"));
}

static gboolean any_trace_has(const LensStates *states, const char *word) {
    for (guint run = 0; run < states->request->runs->len; run++) {
        const LensTrace *trace = lens_states_trace(states, run);
        guint32 name = lens_names_find(trace->names, lens_text(word));
        for (guint32 i = 0; name != LENS_NONE && i < trace->states->len; i++)
            if (lens_trace_state(trace, i)->name == name ||
                lens_trace_state(trace, i)->type == name)
                return TRUE;
    }
    return FALSE;
}

/* A misspelt name would otherwise pass for a state that takes no time. */
static void warn_of_unknown_names(const LensStates *states, const char *param, LensResult *result) {
    for (const char *const *value = lens_params_get_list(states->request->params, param); *value;
         value++) {
        if (any_trace_has(states, *value))
            continue;
        g_auto(GStrv) parts = g_strsplit(*value, ",", -1);
        for (char **part = parts; *part; part++)
            if (strcmp(g_strstrip(*part), "All") != 0 && !any_trace_has(states, *part))
                lens_problems_add(result->problems, 0, _("no state or type is named “%s”"), *part);
    }
}

static void add_offers(const LensStates *states, LensResult *result) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint run = 0; run < states->request->runs->len; run++) {
        const LensTrace *trace = lens_states_trace(states, run);
        for (guint32 i = 0; i < MIN(trace->states->len, MAX_OFFERS); i++) {
            const char *name = lens_trace_name(trace, lens_trace_state(trace, i)->name);
            const char *type = lens_trace_name(trace, lens_trace_state(trace, i)->type);
            if (g_hash_table_add(types, (char *)type))
                lens_result_add_offer(result, "types", type);
            if (g_hash_table_add(names, (char *)name)) {
                lens_result_add_offer(result, "names", name);
                lens_result_add_offer(result, "histogram", name);
            }
        }
    }
}

/* The count of states; and where no analysis knows what they mean, the one that takes longest. */
static void add_summary(const LensStates *states, LensResult *result) {
    gint64 count = 0;
    const LensStateEntry *longest = NULL;
    for (guint i = 0; i < states->entries->len && lens_states_entry(states, i)->run == 0; i++) {
        const LensStateEntry *entry = lens_states_entry(states, i);
        count += entry->stats.count;
        if (!longest || entry->stats.total > longest->stats.total)
            longest = entry;
    }
    lens_result_add_fact(result, "state_count", _("States"), (double)count, "%" G_GINT64_FORMAT,
                         count);
    const LensTrace *trace = lens_states_trace(states, 0);
    if (!longest || longest->stats.total == 0 || trace->is_starpu || states->by != LENS_BY_NOTHING)
        return;
    g_autofree char *total = lens_duration_dup(total_in_unit(states, longest) * trace->unit_ms);
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", longest->name);
    lens_result_add_finding(result, "longest-state", jump,
                            _("The state “%s” takes the most time: %s over all containers."),
                            longest->name, total)
        ->subject = g_strdup(longest->name);
}

static LensFigure *figure_new(const LensStates *states) {
    const LensRequest *request = states->request;
    g_autofree char *title =
        request->runs->len == 1
            ? g_strdup_printf(_("Time per state in %s"), lens_request_get_run(request, 0)->name)
            : g_strdup_printf(_("Time per state in %u runs"), request->runs->len);
    LensFigure *figure = lens_figure_new(title);
    if (request->runs->len == 1 || states->by != LENS_BY_NOTHING)
        lens_reserve_state_colors(figure, lens_states_trace(states, 0));
    if (lens_request_has_time_range(request)) {
        const LensTrace *trace = lens_states_trace(states, 0);
        g_autofree char *note = g_strdup_printf(
            request->runs->len == 1 ? _("From %.10g to %.10g %s")
                                    : _("From %.10g to %.10g %s in the first run"),
            lens_trace_to_unit(trace, states->ranges[0].start),
            lens_trace_to_unit(trace, states->ranges[0].end), lens_trace_unit_name(trace));
        lens_figure_add_note(figure, note);
    }
    return figure;
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_auto(LensStates) states = {
        .request = request,
        .by = lens_params_get_by(request->params),
        .ranges = g_new(LensTimeRange, request->runs->len),
        .groupings = g_ptr_array_new_with_free_func((GDestroyNotify)lens_grouping_free),
        .entries = g_array_new(FALSE, FALSE, sizeof(LensStateEntry))};
    if (lens_params_get_int(request->params, "top") < 1)
        return lens_fail(error, LENS_ERROR_USAGE, _("--top must be at least 1"));
    for (guint run = 0; run < request->runs->len; run++) {
        if (g_cancellable_set_error_if_cancelled(request->cancellable, error) ||
            !lens_request_get_time_range(request, lens_states_trace(&states, run),
                                         &states.ranges[run], error))
            return FALSE;
        lens_result_warn_if_outside(result, lens_states_trace(&states, run), states.ranges[run]);
        lens_states_add_entries(&states, run);
    }
    warn_of_unknown_names(&states, "names", result);
    warn_of_unknown_names(&states, "types", result);

    if (request->want & LENS_WANT_TABLE)
        add_main_table(&states, result);
    if (request->want & LENS_WANT_ALL_TABLES) {
        if (request->runs->len > 1)
            add_side_by_side_table(&states, result);
        add_offers(&states, result);
    }
    if (request->want & LENS_WANT_SUMMARY)
        add_summary(&states, result);

    guint n_rows = 0;
    g_autofree LensSeries **run_series = NULL;
    if (request->want & LENS_WANT_FIGURE) {
        result->figure = figure_new(&states);
        run_series = lens_states_add_bars(&states, result->figure, &n_rows);
    }
    const char *chosen = lens_params_get(request->params, "histogram");
    if (chosen && *chosen && (request->want & (LENS_WANT_FIGURE | LENS_WANT_ALL_TABLES))) {
        if (!any_trace_has(&states, chosen))
            lens_problems_add(result->problems, 0, _("no state or type is named “%s”"), chosen);
        lens_states_add_histogram(&states, chosen,
                                  lens_result_add_table(result, "histogram", _("Histogram")),
                                  result->figure, run_series, CLAMP(10.0 / MAX(n_rows, 1), 0.5, 2));
    }
    return TRUE;
}

const LensAnalysis lens_analysis_states = {
    .name = "states",
    .page = "states",
    .title = N_("States"),
    .summary = N_("Count and time of each state, for one trace or several side by side"),
    .inputs = "INPUT...",
    .example = "-r 20:150 -n GEMM,Sleeping cholesky-dmdas cholesky-lws",
    .missing = N_("States need a Paje trace, the rows that pj_dump prints, or StarPU's raw "
                  "prof_file, which a StarPU built with FxT writes under STARPU_FXT_TRACE=1."),
    .needs = LENS_DATA_TRACE,
    .many_runs = TRUE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_TIME,
    .params = params,
    .compute = compute,
};
