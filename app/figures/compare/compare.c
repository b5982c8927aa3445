/* Why two runs differ. */
#include "figures/compare/sides.h"
#include "figures/registry.h"
#include "figures/summary/asides.h"

static void add_facts(const LensSides *sides, LensResult *result) {
    const LensRepeats *a = &sides->sides[0].lengths, *b = &sides->sides[1].lengths;
    lens_result_add_duration(result, "a_makespan_ms", _("Makespan of A"), a->median);
    lens_result_add_duration(result, "b_makespan_ms", _("Makespan of B"), b->median);
    lens_result_add_duration(result, "difference_ms", _("B minus A"), sides->difference_ms);
    double ratio = a->median > 0 ? b->median / a->median : NAN;
    lens_result_add_fact(result, "ratio", _("B over A"), ratio, isnan(ratio) ? "–" : "%.3g ×",
                         ratio);
    if (a->n + b->n == 2)
        return;
    lens_result_add_count(result, "a_runs", "Run of A", "Runs of A", a->n);
    lens_result_add_count(result, "b_runs", "Run of B", "Runs of B", b->n);
    lens_result_add_duration(result, "a_spread_ms", _("Spread of A"),
                             a->n > 1 ? a->most - a->least : NAN);
    lens_result_add_duration(result, "b_spread_ms", _("Spread of B"),
                             b->n > 1 ? b->most - b->least : NAN);
    lens_result_add_duration(result, "noise_ms", _("Noise"), lens_repeats_noise(a, b));
}

static void tabulate_causes(const LensResult *result, LensTable *table) {
    lens_table_add_text_column(table, "kind", _("Kind"));
    lens_table_add_real_column(table, "difference_ms", _("B minus A (ms)"), 6);
    lens_table_add_text_column(table, "subject", _("Subject"));
    lens_table_add_text_column(table, "text", _("Cause"));
    for (guint i = 0; i < result->findings->len; i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        if (lens_finding_is_aside(finding))
            continue;
        lens_table_add_text(table, finding->kind);
        lens_table_add_real(table, finding->lost_ms);
        lens_table_add_text(table, finding->subject);
        lens_table_add_text(table, finding->text);
    }
}

static void add_time_columns(LensTable *table) {
    lens_table_add_real_column(table, "a_total_ms", _("A (ms)"), 6);
    lens_table_add_real_column(table, "b_total_ms", _("B (ms)"), 6);
    lens_table_add_real_column(table, "difference_ms", _("B minus A (ms)"), 6);
}

static void add_times(LensTable *table, const double time_ms[2]) {
    lens_table_add_real(table, time_ms[0]);
    lens_table_add_real(table, time_ms[1]);
    lens_table_add_real(table, time_ms[1] - time_ms[0]);
}

static void tabulate_states(const LensSides *sides, LensTable *table) {
    lens_table_add_text_column(table, "state", _("State"));
    add_time_columns(table);
    for (guint i = 0; i < sides->states->states->len; i++) {
        const LensNamedState *state = lens_state_times_get(sides->states, i);
        lens_table_add_text(table, state->name);
        add_times(table, state->time_ms);
    }
}

typedef struct {
    const char *name;
    double count[2], time_ms[2];
} TaskTotals;

static void add_tasks(const LensTaskSet *set, guint side, double weight, GHashTable *by_name,
                      GPtrArray *rows) {
    g_autofree TaskTotals **of_type = g_new(TaskTotals *, set->workload->types->len);
    for (guint32 type = 0; type < set->workload->types->len; type++) {
        const char *name = lens_workload_type(set->workload, type)->name;
        of_type[type] = g_hash_table_lookup(by_name, name);
        if (of_type[type])
            continue;
        of_type[type] = g_memdup2(&(TaskTotals){name}, sizeof(TaskTotals));
        g_hash_table_insert(by_name, (gpointer)name, of_type[type]);
        g_ptr_array_add(rows, of_type[type]);
    }
    for (guint32 i = 0; i < set->n; i++) {
        of_type[set->type[i]]->count[side] += weight;
        of_type[set->type[i]]->time_ms[side] += weight * set->duration_ms[i];
    }
}

static int compare_changes(gconstpointer a, gconstpointer b) {
    const TaskTotals *x = *(TaskTotals *const *)a, *y = *(TaskTotals *const *)b;
    double of_x = fabs(x->time_ms[1] - x->time_ms[0]), of_y = fabs(y->time_ms[1] - y->time_ms[0]);
    return (of_x < of_y) - (of_x > of_y);
}

static void tabulate_tasks(const LensSides *sides, LensTable *table) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (guint side = 0; side < 2; side++) {
        guint n = lens_side_count_middle(&sides->sides[side]);
        for (guint i = 0; i < n; i++)
            add_tasks(sides->sides[side].middle[i]->diagnosis->set, side, 1.0 / n, by_name, rows);
    }
    g_ptr_array_sort(rows, compare_changes);

    lens_table_add_text_column(table, "task", _("Task"));
    lens_table_add_real_column(table, "a_count", _("Count in A"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "b_count", _("Count in B"), LENS_ALL_DIGITS);
    add_time_columns(table);
    lens_table_add_real_column(table, "a_mean_ms", _("Mean in A (ms)"), 6);
    lens_table_add_real_column(table, "b_mean_ms", _("Mean in B (ms)"), 6);
    for (guint i = 0; i < rows->len; i++) {
        const TaskTotals *row = g_ptr_array_index(rows, i);
        lens_table_add_text(table, row->name);
        for (guint side = 0; side < 2; side++)
            lens_table_add_real(table, row->count[side]);
        add_times(table, row->time_ms);
        for (guint side = 0; side < 2; side++)
            lens_table_add_real(table, row->time_ms[side] / row->count[side]);
    }
}

static void tabulate_runs(const LensSides *sides, LensTable *table) {
    lens_table_add_text_column(table, "side", _("Side"));
    lens_table_add_text_column(table, "run", _("Run"));
    lens_table_add_real_column(table, "makespan_ms", _("Makespan (ms)"), 6);
    LensJump *jump = lens_jump_new("summary");
    jump->run = g_strdup("{run}");
    lens_table_set_jump(table, jump);
    for (guint side = 0; side < 2; side++) {
        const GArray *runs = sides->sides[side].runs;
        for (guint i = 0; i < runs->len; i++) {
            lens_table_add_text(table, side ? "B" : "A");
            lens_table_add_text(table, g_array_index(runs, LensComparedRun, i).run->name);
            lens_table_add_real(table, g_array_index(runs, LensComparedRun, i).length_ms);
        }
    }
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    g_autoptr(LensSides) sides = lens_sides_new(request, error);
    if (!sides || g_cancellable_set_error_if_cancelled(request->cancellable, error))
        return FALSE;
    add_facts(sides, result);
    lens_sides_add_findings(sides, result);
    tabulate_causes(result, lens_result_add_table(result, "causes", _("Causes")));
    if (sides->has_tasks)
        tabulate_tasks(sides, lens_result_add_table(result, "tasks", _("Tasks")));
    tabulate_states(sides, lens_result_add_table(result, "states", _("States")));
    tabulate_runs(sides, lens_result_add_table(result, "runs", _("Runs")));
    if (request->want & LENS_WANT_FIGURE)
        result->figure = lens_sides_figure_new(sides);
    return TRUE;
}

const LensAnalysis lens_analysis_compare = {
    .name = "compare",
    .page = "compare",
    .title = N_("Compare"),
    .summary = N_("Say why one run took longer than another"),
    .inputs = "A B | A... --with B...",
    .example = "cholesky-dmdas cholesky-lws",
    .missing =
        N_("Open two traces of the same program, such as the runs before and after a change."),
    .needs = LENS_DATA_TRACE,
    .many_runs = TRUE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_VIEW,
    .companion = {"with", 'w', N_("With"),
                  N_("The traces of side B; all those before it are then repeats of side A"),
                  LENS_DATA_TRACE, TRUE},
    .compute = compute,
};
