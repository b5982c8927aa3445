/* The timeline's tables: its lanes, its states, the selection and the chosen task. */
#include "figures/level-sums.h"
#include "figures/timeline/timeline.h"

void lens_timeline_add_time_column(LensTable *table, const LensTrace *trace, const char *name,
                                   const char *title, LensColumnType type) {
    g_autofree char *with_unit = g_strdup_printf("%s (%s)", title, lens_trace_unit_name(trace));
    lens_table_add_column(table, name, with_unit, type, trace->digits);
}

void lens_timeline_add_lane_table(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    LensTable *table = lens_result_add_table(timeline->result, "lanes", _("Lanes"));
    lens_table_add_text_column(table, "lane", _("Lane"));
    lens_table_add_text_column(table, "type", _("Type"));
    lens_table_add_int_column(table, "rank", _("Rank"));
    lens_table_add_int_column(table, "intervals", _("Intervals"));
    lens_timeline_add_time_column(table, trace, "busy", _("Busy"), LENS_COLUMN_REAL);
    lens_table_add_real_column(table, "busy_percent", _("Busy (%)"), 3);
    for (guint i = 0; i < timeline->lanes->len; i++) {
        guint32 index = g_array_index(timeline->lanes, guint32, i);
        const LensLane *lane = lens_trace_lane(trace, index);
        const LensContainer *container = lens_trace_container(trace, lane->container);
        gint64 count = 0;
        for (guint level = 0; level < lane->n_levels; level++) {
            gsize first, last;
            lens_intervals_find(&lane->levels[level], timeline->range, &first, &last);
            count += (gint64)(last - first);
        }
        lens_table_add_text(table, lens_trace_name(trace, container->name));
        lens_table_add_text(table, lens_trace_name(trace, lane->type));
        lens_table_add_int(table, container->rank);
        lens_table_add_int(table, count);
        lens_table_add_real(table, timeline->busy_of_lane[index] /
                                       (double)lens_power_of_ten(trace->digits));
        lens_table_add_real(table,
                            100 * lens_share_of(timeline->busy_of_lane[index], timeline->range));
    }
}

static int compare_totals(gconstpointer a, gconstpointer b, gpointer data) {
    const LensTotal *totals = data;
    double left = totals[*(const guint32 *)a].total, right = totals[*(const guint32 *)b].total;
    return (left < right) - (left > right);
}

static void fill_state_table(const LensTimeline *timeline, LensTable *table, LensTotal *totals,
                             LensTimeRange range) {
    const LensTrace *trace = timeline->trace;
    lens_table_add_text_column(table, "state", _("State"));
    lens_table_add_text_column(table, "type", _("Type"));
    lens_table_add_int_column(table, "count", _("Count"));
    lens_timeline_add_time_column(table, trace, "total", _("Total"), LENS_COLUMN_REAL);
    lens_table_add_real_column(table, "share_percent", _("Share (%)"), 3);
    lens_timeline_add_time_column(table, trace, "mean", _("Mean"), LENS_COLUMN_REAL);
    lens_timeline_add_time_column(table, trace, "min", _("Shortest"), LENS_COLUMN_INT);
    lens_timeline_add_time_column(table, trace, "max", _("Longest"), LENS_COLUMN_INT);
    lens_table_set_jump(table, lens_jump_toggle(lens_jump_new(NULL), "highlight", "{state}"));
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < trace->states->len; i++) {
        if (totals[i].count > 0)
            g_array_append_val(states, i);
    }
    g_array_sort_with_data(states, compare_totals, totals);
    for (guint i = 0; i < states->len; i++) {
        guint32 state = g_array_index(states, guint32, i);
        const LensTotal *total = &totals[state];
        double in_unit = total->total / (double)lens_power_of_ten(trace->digits);
        lens_table_add_text(table, lens_trace_name(trace, lens_trace_state(trace, state)->name));
        lens_table_add_text(table, lens_trace_name(trace, lens_trace_state(trace, state)->type));
        lens_table_add_int(table, total->count);
        lens_table_add_real(table, in_unit);
        lens_table_add_real(table, 100 * lens_share_of(total->total, range) /
                                       lens_timeline_count_hosts(timeline, state));
        lens_table_add_real(table, in_unit / (double)total->count);
        lens_table_add_int(table, total->min);
        lens_table_add_int(table, total->max);
    }
}

static void add_selection_table(LensTimeline *timeline) {
    g_autofree LensTotal *totals = g_new0(LensTotal, timeline->trace->states->len);
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(LensLevelSum));
    for (guint i = 0; i < timeline->lanes->len; i++) {
        const LensLane *lane =
            lens_trace_lane(timeline->trace, g_array_index(timeline->lanes, guint32, i));
        for (guint level = 0; level < lane->n_levels; level++)
            g_array_append_vals(levels, &(LensLevelSum){&lane->levels[level]}, 1);
    }
    lens_levels_sum(levels, timeline->selection, totals, timeline->trace->states->len);
    fill_state_table(timeline, lens_result_add_table(timeline->result, "selection", _("Selection")),
                     totals, timeline->selection);
}

static void add_task_row(LensTable *table, const LensTrace *trace, const char *relation,
                         guint32 index) {
    const LensTask *task = lens_trace_task(trace, index);
    g_autofree char *job = lens_trace_job_dup(trace, task);
    lens_table_add_text(table, relation);
    lens_table_add_text(table, job);
    lens_table_add_text(table, lens_trace_name(trace, task->name));
    if (task->worker == LENS_NONE) {
        for (guint i = 0; i < 4; i++)
            lens_table_add_missing(table);
        return;
    }
    guint32 container = lens_trace_worker(trace, task->worker)->container;
    lens_table_add_text(table,
                        lens_trace_name(trace, lens_trace_container(trace, container)->name));
    lens_table_add_int(table, task->start);
    lens_table_add_int(table, task->end);
    lens_table_add_int(table, task->end - task->start);
}

static void add_task_table(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    LensTable *table = lens_result_add_table(timeline->result, "task", _("Chosen task"));
    lens_table_add_text_column(table, "relation", _("Relation"));
    lens_table_add_text_column(table, "job", _("Job"));
    lens_table_add_text_column(table, "task", _("Task"));
    lens_table_add_text_column(table, "worker", _("Worker"));
    lens_timeline_add_time_column(table, trace, "start", _("Start"), LENS_COLUMN_INT);
    lens_timeline_add_time_column(table, trace, "end", _("End"), LENS_COLUMN_INT);
    lens_timeline_add_time_column(table, trace, "duration", _("Duration"), LENS_COLUMN_INT);
    lens_table_set_jump(
        table, lens_jump_set(lens_jump_set(lens_jump_new(NULL), "task", "{job}"), "range", NULL));
    add_task_row(table, trace, "chosen", timeline->chosen_task);
    lens_table_flag_row(table);
    for (guint i = 0; i < timeline->chosen_edges->len; i++) {
        const LensDependency *edge = &g_array_index(timeline->chosen_edges, LensDependency, i);
        if (edge->after == timeline->chosen_task)
            add_task_row(table, trace, "predecessor", edge->before);
        else
            add_task_row(table, trace, "successor", edge->after);
    }
}

void lens_timeline_add_other_tables(LensTimeline *timeline) {
    fill_state_table(timeline,
                     lens_result_add_table(timeline->result, "states", _("States in view")),
                     timeline->totals, timeline->range);
    if (lens_timeline_has_selection(timeline))
        add_selection_table(timeline);
    if (timeline->chosen_task != LENS_NONE)
        add_task_table(timeline);
}
