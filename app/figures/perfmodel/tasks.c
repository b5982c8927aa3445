/* A trace's tasks as points over their model. */
#include "base/sorted.h"
#include "figures/perfmodel/parts.h"

typedef struct {
    const LensModelChoice *choice;
    GPtrArray *groups;
    GPtrArray *models; /* LensPerfModel: those to match */
    GHashTable *items; /* each of them to its LensModelItem */
    LensProblems *problems;
} Grouping;

static void free_group(LensTaskGroup *group) {
    g_array_unref(group->tasks);
    g_free(group->arch_name);
    g_free(group);
}

/* NULL if the parameters leave that architecture out. */
static LensTaskGroup *add_group(Grouping *grouping, const LensRun *run, LensModelMatch match) {
    const LensModelItem *item = g_hash_table_lookup(grouping->items, match.model);
    const LensArchItem *arch = NULL;
    for (guint i = match.n_implementations; i-- > 0;) {
        const LensArchItem *other = lens_model_choice_find(grouping->choice, item, match.arch + i);
        arch = other->kept ? other : arch;
    }
    if (match.arch ? !arch : !lens_model_choice_keeps_name(grouping->choice, match.arch_name))
        return NULL;
    LensTaskGroup *group = g_new(LensTaskGroup, 1);
    char *name = g_strdup(match.arch ? match.arch->name : match.arch_name);
    match.arch_name = name;
    *group =
        (LensTaskGroup){item, arch, match, name, run, g_array_new(FALSE, FALSE, sizeof(guint32))};
    g_ptr_array_add(grouping->groups, group);
    return group;
}

static void group_run(Grouping *grouping, const LensRun *run) {
    const LensTrace *trace = run->trace;
    g_autoptr(LensModelMatcher) matcher = lens_model_matcher_new(grouping->models, trace);
    /* The matcher's strings stay put, so their addresses spare most tasks the slow look-up. */
    g_autoptr(GHashTable) by_address = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean any = FALSE;
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        LensModelMatch match = lens_model_matcher_find(matcher, task);
        if (!match.model || task->start == LENS_NO_TIME || task->end == LENS_NO_TIME)
            continue;
        any = TRUE;
        if (task->size_bytes < 0) {
            lens_problems_add(grouping->problems, 0,
                              _("a task has no size in the trace, so it is left out"));
            continue;
        }
        if (!g_hash_table_contains(by_address, match.arch_name)) {
            char *name = g_strjoin("\n", match.model->name, match.arch_name, NULL);
            LensTaskGroup *known = g_hash_table_lookup(by_name, name);
            known = known ? known : add_group(grouping, run, match);
            g_hash_table_insert(by_name, name, known);
            g_hash_table_insert(by_address, (char *)match.arch_name, known);
        }
        LensTaskGroup *group = g_hash_table_lookup(by_address, match.arch_name);
        if (group)
            g_array_append_val(group->tasks, i);
    }
    if (!any)
        lens_problems_add_each(grouping->problems, _("no task of %s belongs to the chosen models"),
                               run->name);
}

static int compare_starts(const guint32 *a, const guint32 *b, const LensTrace *trace) {
    LensTime first = lens_trace_task(trace, *a)->start, second = lens_trace_task(trace, *b)->start;
    return (first > second) - (first < second);
}

static int compare_groups(LensTaskGroup *const *a, LensTaskGroup *const *b) {
    if ((*a)->item != (*b)->item)
        return (*a)->item < (*b)->item ? -1 : 1;
    return lens_natural_compare((*a)->arch_name, (*b)->arch_name);
}

GPtrArray *lens_task_groups_new(const LensModelChoice *choice, const GPtrArray *traces,
                                LensProblems *problems) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        if (item->chosen) {
            g_ptr_array_add(models, (LensPerfModel *)item->model);
            g_hash_table_insert(items, (LensPerfModel *)item->model, item);
        }
    }
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)free_group);
    Grouping grouping = {choice, groups, models, items, problems};
    for (guint i = 0; traces && i < traces->len; i++) {
        const LensRun *run = g_ptr_array_index(traces, i);
        if (run->trace)
            group_run(&grouping, run);
    }
    g_ptr_array_sort(groups, (GCompareFunc)compare_groups);
    for (guint i = 0; i < groups->len; i++) {
        const LensTaskGroup *group = g_ptr_array_index(groups, i);
        g_array_sort_with_data(group->tasks, (GCompareDataFunc)compare_starts, group->run->trace);
    }
    return groups;
}

static const LensTask *get_task(const LensTaskGroup *group, guint index) {
    return lens_trace_task(group->run->trace, g_array_index(group->tasks, guint32, index));
}

double lens_task_group_get_ms(const LensTaskGroup *group, guint index, gint64 *size_bytes) {
    const LensTask *task = get_task(group, index);
    *size_bytes = task->size_bytes;
    return lens_trace_to_ms(group->run->trace, task->end - task->start);
}

static double predict_ms(const LensTaskGroup *group, guint index) {
    return lens_model_match_predict_ms(&group->match, group->run->trace, get_task(group, index));
}

double lens_task_group_get_median_ratio(const LensTaskGroup *group) {
    g_autofree double *ratios = g_new(double, group->tasks->len);
    gsize n = 0;
    for (guint i = 0; i < group->tasks->len; i++) {
        gint64 size_bytes;
        double ratio = lens_task_group_get_ms(group, i, &size_bytes) / predict_ms(group, i);
        if (isfinite(ratio))
            ratios[n++] = ratio;
    }
    lens_sort_reals(ratios, n);
    return lens_quantile(ratios, n, 0.5);
}

void lens_perfmodel_tabulate_tasks(LensTaskGroup *const *groups, guint n_groups, LensTable *table) {
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_int_column(table, "size_bytes", _("Size (bytes)"));
    lens_table_add_real_column(table, "time_ms", _("Time (ms)"), 6);
    lens_table_add_real_column(table, "predicted_ms", _("Predicted (ms)"), 6);
    lens_table_add_text_column(table, "model", _("Model"));
    lens_table_add_text_column(table, "job", _("Job"));
    lens_table_add_text_column(table, "worker", _("Worker"));
    lens_table_add_text_column(table, "run", _("Run"));
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "task", "{job}");
    jump->run = g_strdup("{run}");
    lens_table_set_jump(table, lens_jump_set(jump, "range", NULL));

    for (guint g = 0; g < n_groups; g++) {
        const LensTaskGroup *group = groups[g];
        const LensTrace *trace = group->run->trace;
        for (guint i = 0; i < group->tasks->len; i++) {
            const LensTask *task = get_task(group, i);
            g_autofree char *job = lens_trace_job_dup(trace, task);
            gint64 size_bytes;
            double time_ms = lens_task_group_get_ms(group, i, &size_bytes);
            lens_table_add_text(table, group->arch_name);
            lens_table_add_int(table, size_bytes);
            lens_table_add_real(table, time_ms);
            lens_table_add_real(table, predict_ms(group, i));
            lens_table_add_text(table, group->item->label);
            lens_table_add_text(table, job);
            lens_table_add_text(
                table, lens_trace_name(trace, lens_trace_worker(trace, task->worker)->name));
            lens_table_add_text(table, group->run->name);
        }
    }
}
