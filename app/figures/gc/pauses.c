/* Pause statistics, overall and by kind and cause, with the heap over time. */
#include "figures/gc/pauses.h"

#include "figures/gc/events.h"
#include "figures/registry.h"

/* In the order of the choices of --by. */
enum {
    BY_STREAM,
    BY_KIND,
    BY_CAUSE,
};

static void add_total_columns(LensTable *table) {
    lens_table_add_int_column(table, "pause_count", _("Pauses"));
    lens_table_add_real_column(table, "total_pause_ms", _("Total (ms)"), 3);
    lens_table_add_real_column(table, "max_pause_ms", _("Longest (ms)"), 3);
}

static void add_total_cells(LensTable *table, const LensPauseStats *stats) {
    lens_table_add_int(table, stats->count);
    lens_table_add_real(table, stats->total_ms);
    lens_table_add_real(table, stats->max_ms);
}

static void add_spread_columns(LensTable *table) {
    lens_table_add_real_column(table, "mean_pause_ms", _("Mean (ms)"), 3);
    lens_table_add_real_column(table, "p50_pause_ms", _("Median (ms)"), 3);
    lens_table_add_real_column(table, "p90_pause_ms", _("90th percentile (ms)"), 3);
    lens_table_add_real_column(table, "p99_pause_ms", _("99th percentile (ms)"), 3);
    lens_table_add_real_column(table, "p999_pause_ms", _("99.9th percentile (ms)"), 3);
}

static void add_spread_cells(LensTable *table, const LensPauseStats *stats) {
    const double values[] = {stats->mean_ms, stats->p50_ms, stats->p90_ms, stats->p99_ms,
                             stats->p999_ms};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        lens_table_add_real(table, values[i]);
}

static void add_stream_table(const GArray *choices, LensResult *result) {
    LensTable *table = lens_result_add_table(result, "streams", _("Streams"));
    lens_gc_add_name_columns(table);
    lens_table_add_text_column(table, "default", _("Default"));
    add_total_columns(table);
    lens_table_add_real_column(table, "stall_ms", _("Stalled (ms)"), 3);
    lens_table_add_real_column(table, "throughput_percent", _("Throughput (%)"), 3);
    add_spread_columns(table);
    lens_table_add_real_column(table, "allocation_mib_per_s", _("Allocation (MiB/s)"), 3);
    lens_table_add_real_column(table, "promotion_mib_per_s", _("Promotion (MiB/s)"), 3);
    lens_table_add_real_column(table, "peak_heap_mib", _("Peak heap (MiB)"), 3);
    lens_table_add_text_column(table, "runtime", _("Runtime"));
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "stream", "{stream}"));

    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        const LensGcProcess *process = choice->process;
        LensPauseStats stats = lens_pause_stats(choice->stream->pauses, choice->pauses);
        LensHeapStats heap = lens_heap_stats(process->heap, choice->heap);
        lens_gc_add_name_cells(table, choice);
        lens_table_add_text(table, choice->is_default ? "yes" : "no");
        add_total_cells(table, &stats);
        lens_table_add_real(table,
                            lens_gc_process_hides_stalls(process)
                                ? NAN
                                : lens_stall_stats(process->stalls, choice->stalls).total_ms);
        lens_table_add_real(table, 100 * lens_gc_choice_get_throughput(choice, FALSE));
        add_spread_cells(table, &stats);
        lens_table_add_real(table, heap.allocation_mib_per_s);
        lens_table_add_real(table, heap.promotion_mib_per_s);
        lens_table_add_real(table, heap.peak_mib);
        lens_table_add_text(table, lens_gc_process_describe(process));
        if (choice->stalls.n > 0)
            lens_table_flag_row(table);
    }
}

static void add_group_table(const GArray *choices, gboolean by_cause, const LensGcAxis *axis,
                            LensResult *result) {
    LensTable *table = by_cause ? lens_result_add_table(result, "causes", _("By cause"))
                                : lens_result_add_table(result, "kinds", _("By kind"));
    lens_gc_add_name_columns(table);
    lens_table_add_text_column(table, "kind", _("Kind"));
    if (by_cause)
        lens_table_add_text_column(table, "cause", _("Cause"));
    add_total_columns(table);
    add_spread_columns(table);
    lens_gc_add_zoom_columns(table, "x-range");

    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        g_autoptr(GArray) groups =
            lens_pause_groups_new(choice->stream->pauses, choice->pauses, by_cause);
        for (guint j = 0; j < groups->len; j++) {
            const LensPauseStats *group = &g_array_index(groups, LensPauseStats, j);
            const LensPause *longest = group->longest;
            lens_gc_add_name_cells(table, choice);
            lens_table_add_text(table, lens_gc_choice_name(choice, group->kind));
            if (by_cause)
                lens_table_add_text(table, lens_gc_choice_name(choice, group->cause));
            add_total_cells(table, group);
            add_spread_cells(table, group);
            gint64 end_us = longest->start_us + longest->duration_us;
            lens_gc_add_zoom_cells(table,
                                   (LensSpan){lens_gc_axis_place(axis, choice, longest->start_us),
                                              lens_gc_axis_place(axis, choice, end_us)});
        }
    }
}

static void add_heap_table(const GArray *choices, LensResult *result) {
    LensTable *table = lens_result_add_table(result, "heap", _("Heap"));
    lens_gc_add_name_columns(table);
    lens_table_add_real_column(table, "time_ms", _("Time (ms)"), 3);
    lens_table_add_real_column(table, "before_mib", _("Before (MiB)"), 3);
    lens_table_add_real_column(table, "after_mib", _("After (MiB)"), 3);
    lens_table_add_real_column(table, "capacity_mib", _("Capacity (MiB)"), 3);
    lens_table_add_real_column(table, "young_before_mib", _("Young before (MiB)"), 3);
    lens_table_add_real_column(table, "young_after_mib", _("Young after (MiB)"), 3);
    lens_table_add_real_column(table, "old_before_mib", _("Old before (MiB)"), 3);
    lens_table_add_real_column(table, "old_after_mib", _("Old after (MiB)"), 3);
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        for (guint j = 0; j < choice->heap.n; j++) {
            const LensHeapSample *sample = lens_gc_choice_heap(choice, j);
            const double values[] = {
                lens_gc_choice_is_timed(choice) ? (double)sample->time_us / 1e3 : NAN,
                sample->all.before,
                sample->all.after,
                sample->all.capacity,
                sample->young.before,
                sample->young.after,
                sample->old.before,
                sample->old.after,
            };
            lens_gc_add_name_cells(table, choice);
            for (gsize k = 0; k < G_N_ELEMENTS(values); k++)
                lens_table_add_real(table, values[k]);
        }
    }
}

static void add_tables(const LensRequest *request, const GArray *all, const GArray *shown,
                       const LensGcAxis *axis, LensResult *result) {
    gboolean each = lens_params_has(request->params, "each");
    guint by = each ? BY_STREAM : lens_params_get_choice(request->params, "by");
    gboolean by_kind = by == BY_KIND, by_cause = by == BY_CAUSE;
    gboolean every = (request->want & LENS_WANT_ALL_TABLES) != 0;
    if (each)
        g_ptr_array_add(result->tables, lens_gc_pause_table_new(all));
    if (by_kind || by_cause)
        add_group_table(all, by_cause, axis, result);
    if (every || result->tables->len == 0)
        add_stream_table(all, result);
    if (!every)
        return;
    if (!by_kind)
        add_group_table(shown, FALSE, axis, result);
    if (!by_cause)
        add_group_table(shown, TRUE, axis, result);
    if (!each)
        g_ptr_array_add(result->tables, lens_gc_pause_table_new(shown));
    g_ptr_array_add(result->tables, lens_gc_stall_table_new(shown));
    add_heap_table(shown, result);
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_autoptr(GArray) shown = lens_gc_choices_new(request, FALSE, error);
    g_autoptr(GArray) all = shown ? lens_gc_choices_new(request, TRUE, error) : NULL;
    LensGcAxis axis;
    if (!all || !lens_gc_axis_init(&axis, request, shown, "x-range", error))
        return FALSE;

    lens_gc_add_caveats(request, request->want == LENS_WANT_TABLE ? all : shown, result);
    if (request->want & LENS_WANT_TABLE)
        add_tables(request, all, shown, &axis, result);
    if (request->want & LENS_WANT_FIGURE)
        result->figure = lens_pauses_figure_new(request, shown, &axis);
    if (request->want & LENS_WANT_SUMMARY)
        lens_pauses_summarise(shown, result);
    return TRUE;
}

static const LensChoice groupings[] = {
    {"stream", N_("Stream")}, {"kind", N_("Kind")}, {"cause", N_("Kind and cause")}, {0}};

static const LensParam params[] = {
    LENS_GC_STREAM_PARAM,
    LENS_GC_RANGE_PARAM,
    {"by", 0, LENS_PARAM_CHOICE, NULL, N_("What the table has one row for"), "GROUP", "stream",
     groupings},
    {"each", 0, LENS_PARAM_FLAG, NULL, N_("One row for each pause")},
    {"rates", 0, LENS_PARAM_FLAG, N_("Rates"),
     N_("Add a panel of the allocation and promotion rates")},
    LENS_GC_AXIS_PARAM,
    {0},
};

const LensAnalysis lens_analysis_pauses = {
    .name = "pauses",
    .page = "bmu",
    .title = N_("Pauses and heap"),
    .summary = N_("GC pauses, stalls and heap sizes: their statistics, and how they go over time"),
    .inputs = "LOG...",
    .example = "g1.log --by cause",
    .missing = LENS_GC_MISSING,
    .needs = LENS_DATA_GC,
    .many_runs = TRUE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_VIEW,
    .params = params,
    .compute = compute,
};
