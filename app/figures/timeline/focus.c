/* The rows that a screen should scroll to. No zoom changes them, or the lanes would jump about. */
#include "figures/timeline/timeline.h"

static gboolean holds_selection(const LensTimeline *timeline, const LensIntervals *intervals) {
    LensTimeRange selection = timeline->selection;
    gsize i, last;
    lens_intervals_find(intervals, (LensTimeRange){selection.start, selection.start}, &i, &last);
    while (i < last &&
           (intervals->start[i] != selection.start || intervals->end[i] != selection.end))
        i++;
    return i < last;
}

static void weigh_tasks(const LensTimeline *timeline, const GArray *tasks, double *ticks) {
    for (guint i = 0; tasks && i < tasks->len; i++) {
        const LensTask *task = lens_trace_task(timeline->trace, g_array_index(tasks, guint32, i));
        guint32 row = lens_timeline_find_task_row(timeline, task);
        if (row != LENS_NONE)
            ticks[row] += (double)(task->end - task->start);
    }
}

static LensSpan find_heaviest_row(const LensTimeline *timeline, const GArray *path) {
    g_autofree double *ticks = g_new0(double, timeline->rows->len + 1);
    weigh_tasks(timeline, path, ticks);
    weigh_tasks(timeline, timeline->found_tasks, ticks);
    const GArray *tracks = timeline->bars->tracks;
    for (guint i = 0; i < tracks->len && lens_params_has(timeline->params, "highlight"); i++) {
        const LensTrack *track = &g_array_index(tracks, LensTrack, i);
        ticks[track->row] +=
            lens_intervals_sum(track->intervals, timeline->trace->span, timeline->wanted, NULL);
    }
    guint heaviest = 0;
    for (guint row = 0; row < timeline->rows->len; row++)
        heaviest = ticks[row] > ticks[heaviest] ? row : heaviest;
    return (LensSpan){heaviest, ticks[heaviest] > 0 ? heaviest + 1 : 0};
}

LensSpan lens_timeline_find_focus(const LensTimeline *timeline, const GArray *path) {
    const GArray *tracks = timeline->bars->tracks;
    LensSpan rows = {0, 0};
    for (guint i = 0; i < tracks->len && lens_timeline_has_selection(timeline); i++) {
        const LensTrack *track = &g_array_index(tracks, LensTrack, i);
        if (holds_selection(timeline, track->intervals))
            rows = (LensSpan){rows.to > 0 ? rows.from : track->row, track->row + 1};
    }
    if (rows.to > 0)
        return rows;
    if (timeline->chosen_task == LENS_NONE)
        return find_heaviest_row(timeline, path);
    guint32 row = lens_timeline_find_task_row(
        timeline, lens_trace_task(timeline->trace, timeline->chosen_task));
    return row == LENS_NONE ? rows : (LensSpan){row, row + 1};
}
