/* The table of all tasks. */
#include "analysis/task-graph.h"
#include "figures/tasks/tasks.h"

/* As lens_trace_job_dup, with no allocation. */
static void append_job(GString *text, const LensTrace *trace, const LensTask *task) {
    char number[LENS_NUMBER_SIZE];
    if (trace->n_ranks > 1) {
        g_string_append_len(text, number, (gssize)lens_format_fixed(number, task->rank, 0));
        g_string_append_c(text, '_');
    }
    g_string_append_len(text, number, (gssize)lens_format_fixed(number, task->job, 0));
}

/* A job with several entries waits through one of them that never ran. What that one waits for is
 * listed once, with the job's first row, and then marked in `is_listed`. */
static void append_predecessors(GString *text, const LensTrace *trace, const LensLists *lists,
                                guint8 *is_listed, guint32 index) {
    const LensTask *task = lens_trace_task(trace, index);
    for (guint32 at = lists->first[index], end = lists->first[index + 1]; at < end;) {
        guint32 entry = lists->items[at++];
        const LensTask *before = lens_trace_task(trace, entry);
        if (before->job != task->job || before->rank != task->rank) {
            if (text->len > 0)
                g_string_append_c(text, ' ');
            append_job(text, trace, before);
        } else if (at == end && before->worker == LENS_NONE && !is_listed[entry]) {
            is_listed[entry] = TRUE;
            at = lists->first[entry];
            end = lists->first[entry + 1];
        }
    }
}

static void add_columns(LensTable *table, const LensTrace *trace) {
    lens_table_add_column(table, "job", _("Job"),
                          trace->n_ranks > 1 ? LENS_COLUMN_TEXT : LENS_COLUMN_INT, 0);
    lens_table_add_text_column(table, "task", _("Task"));
    lens_table_add_text_column(table, "worker", _("Worker"));
    lens_table_add_real_column(table, "duration_ms", _("Duration (ms)"), 6);
    lens_table_add_real_column(table, "submit_ms", _("Submitted (ms)"), 6);
    lens_table_add_real_column(table, "ready_ms", _("Ready (ms)"), 6);
    lens_table_add_real_column(table, "start_ms", _("Start (ms)"), 6);
    lens_table_add_real_column(table, "end_ms", _("End (ms)"), 6);
    lens_table_add_int_column(table, "size_bytes", _("Size (bytes)"));
    lens_table_add_real_column(table, "gflop", _("GFlop"), 6);
    lens_table_add_int_column(table, "priority", _("Priority"));
    lens_table_add_int_column(table, "iteration", _("Iteration"));
    lens_table_add_int_column(table, "subiteration", _("Subiteration"));
    lens_table_add_text_column(table, "symbol", _("Model"));
    lens_table_add_text_column(table, "footprint", _("Footprint"));
    lens_table_add_int_column(table, "rank", _("Rank"));
    lens_table_add_int_column(table, "worker_id", _("Worker id"));
}

static void add_time(LensTable *table, const LensTrace *trace, LensTime time) {
    lens_table_add_real(table, time == LENS_NO_TIME ? NAN : lens_trace_to_ms(trace, time));
}

static void add_if_known(LensTable *table, gint64 value) {
    if (value >= 0)
        lens_table_add_int(table, value);
    else
        lens_table_add_missing(table);
}

static void add_footprint(LensTable *table, guint32 footprint) {
    char digits[9] = "";
    for (int i = 0; i < 8; i++)
        digits[i] = "0123456789abcdef"[footprint >> (28 - 4 * i) & 15];
    lens_table_add_text(table, digits);
}

static void add_row(LensTable *table, const LensTrace *trace, const LensTask *task, GString *job) {
    const LensWorker *worker = lens_trace_worker(trace, task->worker);
    if (trace->n_ranks > 1) {
        append_job(g_string_truncate(job, 0), trace, task);
        lens_table_add_text(table, job->str);
    } else {
        lens_table_add_int(table, task->job);
    }
    lens_table_add_text(table, lens_trace_name(trace, task->name));
    lens_table_add_text(table, lens_trace_name(trace, worker->name));
    add_time(table, trace, task->end - task->start);
    add_time(table, trace, task->submit);
    add_time(table, trace, task->ready);
    add_time(table, trace, task->start);
    add_time(table, trace, task->end);
    add_if_known(table, task->size_bytes);
    lens_table_add_real(table, task->flops > 0 ? task->flops / 1e9 : NAN);
    lens_table_add_int(table, task->priority);
    add_if_known(table, task->iteration);
    add_if_known(table, task->subiteration);
    lens_table_add_text(table, task->symbol ? lens_trace_name(trace, task->symbol) : NULL);
    add_footprint(table, task->footprint);
    lens_table_add_int(table, task->rank);
    lens_table_add_int(table, worker->id);
}

void lens_add_task_list(LensResult *result, const LensTrace *trace, LensTimeRange range,
                        gboolean with_dependencies) {
    LensTable *table = lens_result_add_table(result, "each", _("All tasks"));
    add_columns(table, trace);
    g_auto(LensLists) predecessors = {0};
    if (with_dependencies) {
        predecessors = lens_predecessors_make(trace, trace->dependencies);
        lens_table_add_text_column(table, "depends_on", _("Depends on"));
    }
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "range", NULL);
    lens_table_set_jump(table, lens_jump_set(jump, "task", "{job}"));

    g_auto(LensTaskOrder) order = lens_task_order_make(trace, range);
    g_autofree guint8 *is_listed = g_new0(guint8, trace->tasks->len);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint32 i = 0; i < order.n; i++) {
        add_row(table, trace, lens_task_order_visit(&order, i), text);
        if (!with_dependencies)
            continue;
        g_string_truncate(text, 0);
        append_predecessors(text, trace, &predecessors, is_listed, order.tasks[i]);
        lens_table_add_text(table, text->len > 0 ? text->str : NULL);
    }
}
