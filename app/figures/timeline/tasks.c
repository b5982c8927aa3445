/* Single tasks on the timeline: the chosen one with its neighbours, and any set to bring out. */
#include "figures/timeline/timeline.h"

GArray *lens_timeline_find_job(const LensTrace *trace, const char *job) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint32));
    const char *separator = strchr(job, '_');
    gint64 rank = -1, id;
    if ((separator && !lens_parse_int((LensText){job, separator - job}, &rank)) ||
        !lens_parse_int(lens_text(separator ? separator + 1 : job), &id))
        return found;
    for (guint32 i = 0; i < trace->tasks->len; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->job == id && (!separator || task->rank == rank))
            g_array_append_val(found, i);
    }
    return found;
}

static gboolean ran(const LensTrace *trace, guint32 task) {
    return lens_trace_task(trace, task)->worker != LENS_NONE;
}

/* The nearest tasks that ran on one side of the chosen one, looking through the jobs that did not,
 * such as synchronisations. */
static void add_neighbours(LensTimeline *timeline, const GArray *entries, gboolean forward) {
    const LensTrace *trace = timeline->trace;
    const LensDependency *edges = (const LensDependency *)trace->dependencies->data;
    g_autofree guint32 *first_edge = g_new0(guint32, trace->tasks->len); /* counted from 1 */
    g_autofree guint32 *next_edge = g_new(guint32, trace->dependencies->len);
    for (guint32 i = trace->dependencies->len; i-- > 0;) {
        guint32 *first = &first_edge[forward ? edges[i].before : edges[i].after];
        next_edge[i] = *first;
        *first = i + 1;
    }
    g_autofree guint8 *seen = g_new0(guint8, trace->tasks->len);
    g_autoptr(GArray) queue = g_array_copy((GArray *)entries);
    for (guint i = 0; i < entries->len; i++)
        seen[g_array_index(entries, guint32, i)] = TRUE;
    for (guint i = 0; i < queue->len; i++) {
        for (guint32 edge = first_edge[g_array_index(queue, guint32, i)]; edge > 0;
             edge = next_edge[edge - 1]) {
            guint32 other = forward ? edges[edge - 1].after : edges[edge - 1].before;
            if (seen[other])
                continue;
            seen[other] = TRUE;
            LensDependency found = forward ? (LensDependency){timeline->chosen_task, other}
                                           : (LensDependency){other, timeline->chosen_task};
            if (ran(trace, other))
                g_array_append_val(timeline->chosen_edges, found);
            else
                g_array_append_val(queue, other);
        }
    }
}

/* The task with as much of its neighbours as leaves it wide enough to see. */
static void zoom_to_chosen(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    const LensTask *task = lens_trace_task(trace, timeline->chosen_task);
    LensSpan own = lens_timeline_to_span(trace, (LensTimeRange){task->start, task->end});
    LensSpan all = own;
    for (guint i = 0; i < timeline->chosen_edges->len; i++) {
        const LensDependency *edge = &g_array_index(timeline->chosen_edges, LensDependency, i);
        all.from =
            MIN(all.from, lens_trace_to_unit(trace, lens_trace_task(trace, edge->before)->start));
        all.to = MAX(all.to, lens_trace_to_unit(trace, lens_trace_task(trace, edge->after)->end));
    }
    double length = MAX(own.to - own.from, lens_trace_to_unit(trace, 100));
    all = (LensSpan){MAX(all.from, own.from - 40 * length), MIN(all.to, own.to + 40 * length)};
    double margin = MAX(length, 0.05 * (all.to - all.from));
    timeline->range.start = MAX(lens_trace_from_unit(trace, all.from - margin), trace->span.start);
    timeline->range.end = MIN(lens_trace_from_unit(trace, all.to + margin), trace->span.end);
    timeline->range.end = MAX(timeline->range.end, timeline->range.start);
}

gboolean lens_timeline_choose_task(LensTimeline *timeline, GError **error) {
    const LensTrace *trace = timeline->trace;
    const char *job = lens_params_get(timeline->params, "task");
    if (!job || !*job)
        return TRUE;
    g_autoptr(GArray) entries = lens_timeline_find_job(trace, job);
    if (entries->len == 0)
        return lens_fail(error, LENS_ERROR_USAGE, _("the trace has no task with the job id “%s”"),
                         job);
    if (trace->n_ranks > 1 && !strchr(job, '_'))
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("in an MPI run a job id starts with its rank, as in 0_%s"), job);
    /* A job may have further entries, which only carry dependencies. */
    guint own = 0;
    while (own + 1 < entries->len && !ran(trace, g_array_index(entries, guint32, own)))
        own++;
    timeline->chosen_task = timeline->bars->chosen_task = g_array_index(entries, guint32, own);
    add_neighbours(timeline, entries, FALSE);
    add_neighbours(timeline, entries, TRUE);
    if (!ran(trace, timeline->chosen_task))
        lens_problems_add(timeline->result->problems, 0,
                          _("job %s ran on no worker, so only its neighbours are shown"), job);
    else if (!lens_request_has_time_range(timeline->request))
        zoom_to_chosen(timeline);
    return TRUE;
}

/* The track of the task's lane, or LENS_NONE. */
static guint32 find_track(const LensTimeline *timeline, const LensTask *task) {
    guint32 lane = task->worker == LENS_NONE
                       ? LENS_NONE
                       : lens_trace_worker(timeline->trace, task->worker)->lane;
    return lane == LENS_NONE ? LENS_NONE : timeline->track_of_lane[lane];
}

/* The state that its lane holds for it, or LENS_NONE. */
static guint32 find_state(const LensTrace *trace, const LensTask *task) {
    const LensLane *lane = lens_trace_lane(trace, lens_trace_worker(trace, task->worker)->lane);
    LensTime middle = task->start + (task->end - task->start) / 2;
    for (guint level = 0; level < lane->n_levels; level++) {
        gsize i, last;
        lens_intervals_find(&lane->levels[level], (LensTimeRange){middle, middle}, &i, &last);
        for (; i < last; i++) {
            if (lens_trace_state(trace, lens_intervals_state(&lane->levels[level], i))->class ==
                LENS_CLASS_TASK)
                return lens_intervals_state(&lane->levels[level], i);
        }
    }
    return LENS_NONE;
}

static int compare_places(gconstpointer a, gconstpointer b, gpointer trace) {
    const LensTask *left = lens_trace_task(trace, *(const guint32 *)a);
    const LensTask *right = lens_trace_task(trace, *(const guint32 *)b);
    if (left->worker != right->worker)
        return left->worker < right->worker ? -1 : 1;
    return (left->start > right->start) - (left->start < right->start);
}

void lens_timeline_pick_tasks(LensTimeline *timeline, const GArray *tasks, gboolean outlined) {
    g_autoptr(GArray) sorted = g_array_copy((GArray *)tasks);
    g_array_sort_with_data(sorted, compare_places, (gpointer)timeline->trace);
    LensIntervals *intervals = NULL;
    guint32 worker = LENS_NONE;
    for (guint i = 0; i < sorted->len; i++) {
        const LensTask *task = lens_trace_task(timeline->trace, g_array_index(sorted, guint32, i));
        guint32 track = find_track(timeline, task);
        if (track == LENS_NONE || task->end < task->start)
            continue;
        if (!intervals || task->worker != worker) {
            LensTrack like = g_array_index(timeline->bars->tracks, LensTrack, track);
            like.outlined = outlined;
            intervals = lens_timeline_add_own_track(timeline, like);
            worker = task->worker;
        }
        guint32 state = find_state(timeline->trace, task);
        if (state != LENS_NONE &&
            (intervals->count == 0 || task->start >= intervals->end[intervals->count - 1]))
            lens_intervals_append(intervals, task->start, task->end, state);
    }
}

void lens_timeline_pick_chosen_task(LensTimeline *timeline) {
    if (timeline->chosen_task == LENS_NONE)
        return;
    g_autoptr(GArray) neighbours = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < timeline->chosen_edges->len; i++) {
        const LensDependency *edge = &g_array_index(timeline->chosen_edges, LensDependency, i);
        g_array_append_vals(
            neighbours, edge->before == timeline->chosen_task ? &edge->after : &edge->before, 1);
    }
    timeline->dims_all = TRUE;
    lens_timeline_pick_tasks(timeline, neighbours, FALSE);
    g_autoptr(GArray) entries =
        lens_timeline_find_job(timeline->trace, lens_params_get(timeline->params, "task"));
    lens_timeline_pick_tasks(timeline, entries, TRUE);
}

guint32 lens_timeline_find_task_row(const LensTimeline *timeline, const LensTask *task) {
    if (task->worker == LENS_NONE)
        return LENS_NONE;
    return timeline->nodes[lens_trace_worker(timeline->trace, task->worker)->container].row;
}

void lens_timeline_add_edges(LensTimeline *timeline, const GArray *edges, const char *name,
                             LensColor color) {
    const LensTrace *trace = timeline->trace;
    if (edges->len == 0)
        return;
    LensArrows *arrows = g_new0(LensArrows, 1);
    arrows->arrows = g_array_new(FALSE, FALSE, sizeof(LensArrow));
    arrows->bold = TRUE;
    arrows->series[0] = lens_figure_add_series(
        timeline->figure,
        &(LensSeriesSpec){.name = name, .glyph = LENS_GLYPH_LINE, .color = color});
    for (guint i = 0; i < edges->len; i++) {
        const LensTask *before =
            lens_trace_task(trace, g_array_index(edges, LensDependency, i).before);
        const LensTask *after =
            lens_trace_task(trace, g_array_index(edges, LensDependency, i).after);
        LensArrow arrow = {.from_x = lens_trace_to_unit(trace, before->end),
                           .to_x = lens_trace_to_unit(trace, after->start),
                           .from_row = lens_timeline_find_task_row(timeline, before),
                           .to_row = lens_timeline_find_task_row(timeline, after)};
        if (arrow.from_row != LENS_NONE && arrow.to_row != LENS_NONE)
            g_array_append_val(arrows->arrows, arrow);
    }
    lens_panel_add_arrows(timeline->panel, arrows);
}
