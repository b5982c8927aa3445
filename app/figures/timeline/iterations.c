/* When each iteration of the application ran: a table and a panel. */
#include "figures/timeline/panels.h"

gboolean lens_timeline_has_iterations(const LensTrace *trace) {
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

void lens_timeline_add_iteration_table(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    g_autoptr(GArray) iterations = iterations_new(trace);
    LensTable *table = lens_result_add_table(timeline->result, "iterations", _("Iterations"));
    lens_table_add_int_column(table, "iteration", _("Iteration"));
    lens_table_add_int_column(table, "tasks", _("Tasks"));
    lens_timeline_add_time_column(table, trace, "start", _("Start"), LENS_COLUMN_INT);
    lens_timeline_add_time_column(table, trace, "end", _("End"), LENS_COLUMN_INT);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "selection", "{start}:{end}"));
    for (guint i = 0; i < iterations->len; i++) {
        const Iteration *iteration = &g_array_index(iterations, Iteration, i);
        lens_table_add_int(table, iteration->number);
        lens_table_add_int(table, iteration->n_tasks);
        lens_table_add_int(table, iteration->times.start);
        lens_table_add_int(table, iteration->times.end);
    }
}

guint lens_timeline_add_iterations(LensTimeline *timeline, double weight) {
    LensTable *table = lens_result_find_table(timeline->result, "iterations");
    gsize n = lens_table_count_rows(table);
    double *x0 = lens_figure_alloc(timeline->figure, 4 * n), *x1 = x0 + n, *y0 = x1 + n,
           *y1 = y0 + n;
    for (gsize i = 0; i < n; i++) {
        y0[i] = lens_table_get_real(table, i, 0);
        y1[i] = y0[i] + 0.85;
        x0[i] = lens_table_get_real(table, i, 2);
        x1[i] = lens_table_get_real(table, i, 3);
    }
    LensAxisSpec y = {.label = _("Iteration"), .ticks = LENS_TICKS_WHOLE};
    lens_panel_add_boxes(lens_timeline_add_plot(timeline, y, weight),
                         lens_timeline_add_plot_series(timeline, _("Iterations"), LENS_GLYPH_FILL,
                                                       LENS_COLOR_GREY, TRUE),
                         &(LensBoxes){x0, x1, y0, y1, n, .details = table});
    return 1;
}
