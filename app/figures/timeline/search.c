/* Highlighting and finding states, and stepping from one match to the next. */
#include "figures/timeline/timeline.h"

static gboolean limits_durations(const LensTimeline *timeline) {
    return lens_params_has(timeline->params, "durations");
}

static gboolean holds_folded(const char *name, const char *folded_part) {
    if (g_str_is_ascii(name))
        return strcasestr(name, folded_part) != NULL;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return strstr(folded, folded_part) != NULL;
}

void lens_timeline_read_search(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    const LensParams *params = timeline->params;
    const char *typed = lens_params_get(params, "find");
    g_autofree char *find = g_strstrip(g_utf8_make_valid(typed ? typed : "", -1));
    gboolean has_names = *find || *lens_params_get_list(params, "highlight");
    timeline->lasting = lens_params_get_ticks(params, "durations", trace->digits);
    timeline->found_tasks = lens_timeline_find_job(trace, find);
    if (!has_names && !limits_durations(timeline))
        return;
    g_autofree char *folded = g_utf8_casefold(find, -1);
    timeline->wanted = g_new(guint8, (gsize)trace->states->len + 1);
    gboolean any = timeline->found_tasks->len > 0;
    for (guint i = 0; i < trace->states->len; i++) {
        const char *name = lens_trace_name(trace, lens_trace_state(trace, i)->name);
        timeline->wanted[i] = !has_names || lens_params_lists(params, "highlight", name) ||
                              (*find && holds_folded(name, folded));
        any |= timeline->wanted[i];
    }
    if (!any && has_names)
        lens_problems_add(timeline->result->problems, 0,
                          _("no state or job matches what is to be found or highlighted"));
}

static gboolean lasts(const LensTimeline *timeline, const LensIntervals *intervals, gsize i) {
    LensTime length = intervals->end[i] - intervals->start[i];
    return length >= timeline->lasting.start && length <= timeline->lasting.end;
}

/* The range, and as much again on both sides for what a pan shows before the next result. */
static LensTimeRange widen_range(const LensTimeline *timeline) {
    LensSpan span = lens_timeline_to_span(timeline->trace, timeline->range);
    double width = span.to - span.from;
    return (LensTimeRange){lens_trace_from_unit(timeline->trace, span.from - width) - 1,
                           lens_trace_from_unit(timeline->trace, span.to + width) + 1};
}

/* A style cannot tell long intervals from short ones, so these are copied over the dimmed lanes. */
static void pick_lasting(LensTimeline *timeline) {
    LensTimeRange range = widen_range(timeline);
    guint n_tracks = timeline->bars->tracks->len;
    for (guint t = 0; t < n_tracks && !g_cancellable_is_cancelled(timeline->request->cancellable);
         t++) {
        LensTrack track = g_array_index(timeline->bars->tracks, LensTrack, t);
        const LensIntervals *intervals = track.intervals;
        LensIntervals *picked = NULL;
        gsize i, last;
        lens_intervals_find(intervals, range, &i, &last);
        for (; i < last; i++) {
            if (!timeline->wanted[lens_intervals_state(intervals, i)] ||
                !lasts(timeline, intervals, i))
                continue;
            if (!picked)
                picked = lens_timeline_add_own_track(timeline, track);
            lens_intervals_append(picked, intervals->start[i], intervals->end[i],
                                  lens_intervals_state(intervals, i));
        }
    }
    timeline->dims_all = TRUE;
}

void lens_timeline_pick_matches(LensTimeline *timeline) {
    if (limits_durations(timeline))
        pick_lasting(timeline);
    lens_timeline_pick_tasks(timeline, timeline->found_tasks, TRUE);
}

/* Matches are ordered by their start, then their end. Those with equal times are one step. */
static int compare_times(LensTimeRange a, LensTimeRange b) {
    if (a.start != b.start)
        return a.start < b.start ? -1 : 1;
    return (a.end > b.end) - (a.end < b.end);
}

typedef struct {
    LensTimeRange from, best;
    int direction; /* 1 or -1 */
    gboolean found;
} Step;

static gboolean offer(Step *step, LensTimeRange match) {
    if (compare_times(match, step->from) != step->direction)
        return FALSE;
    if (!step->found || compare_times(step->best, match) == step->direction)
        step->best = match;
    step->found = TRUE;
    return TRUE;
}

static void search_level(const LensTimeline *timeline, const LensIntervals *intervals, Step *step) {
    gboolean backward = step->direction < 0;
    gsize first, last;
    lens_intervals_find(intervals, (LensTimeRange){step->from.start, step->from.start}, &first,
                        &last);
    for (gsize i = backward ? last : first;
         lens_intervals_seek(intervals, timeline->wanted, backward, &i); i += !backward) {
        LensTimeRange match = {intervals->start[i], intervals->end[i]};
        if ((step->found && compare_times(match, step->best) == step->direction) ||
            (lasts(timeline, intervals, i) && offer(step, match)))
            return;
    }
}

static gboolean search(const LensTimeline *timeline, Step *step) {
    const LensTrace *trace = timeline->trace;
    for (guint i = 0; i < timeline->found_tasks->len; i++) {
        const LensTask *task =
            lens_trace_task(trace, g_array_index(timeline->found_tasks, guint32, i));
        if (task->worker != LENS_NONE)
            offer(step, (LensTimeRange){task->start, task->end});
    }
    for (guint i = 0; timeline->wanted && i < timeline->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, g_array_index(timeline->lanes, guint32, i));
        if (g_cancellable_is_cancelled(timeline->request->cancellable))
            break;
        for (guint level = 0; level < lane->n_levels; level++)
            search_level(timeline, &lane->levels[level], step);
    }
    return step->found;
}

/* The view stays if the match is plain to see in it, and keeps its width if that suits. */
static LensSpan frame_match(const LensTimeline *timeline, LensSpan match) {
    LensSpan view = lens_timeline_to_span(timeline->trace, timeline->range);
    double width = view.to - view.from, length = match.to - match.from;
    if (length > 0 && (length < width / 200 || length > width))
        width = length > width ? 1.5 * length : 20 * length;
    else if (match.from >= view.from && match.to <= view.to)
        return view;
    LensSpan all = lens_timeline_to_span(timeline->trace, timeline->trace->span);
    double from = MAX(MIN((match.from + match.to - width) / 2, all.to - width), all.from);
    return (LensSpan){from, MIN(from + width, all.to)};
}

/* From the selection if it is in view, else from the view's edge; past the last, to the first. */
static void add_step(LensTimeline *timeline, int direction, const char *id, const char *label) {
    LensTimeRange range = timeline->range, selection = timeline->selection;
    Step step = {.direction = direction};
    if (lens_timeline_has_selection(timeline) && selection.start <= range.end &&
        selection.end >= range.start)
        step.from = selection;
    else
        step.from = direction > 0 ? (LensTimeRange){range.start, G_MININT64}
                                  : (LensTimeRange){range.end, G_MAXINT64};
    if (!search(timeline, &step)) {
        step.from.start = step.from.end = direction > 0 ? G_MININT64 : G_MAXINT64;
        if (!search(timeline, &step))
            return;
    }
    LensSpan match = lens_timeline_to_span(timeline->trace, step.best);
    LensJump *jump = lens_jump_set_span(lens_jump_new(NULL), "selection", match);
    lens_jump_set_span(jump, "range", frame_match(timeline, match));
    lens_result_add_button(timeline->result, id, label, jump);
}

static gint64 count_matches(const LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    gint64 count = 0;
    for (guint i = 0; i < timeline->found_tasks->len; i++) {
        const LensTask *task =
            lens_trace_task(trace, g_array_index(timeline->found_tasks, guint32, i));
        count += task->worker != LENS_NONE && task->start <= timeline->range.end &&
                 task->end >= timeline->range.start;
    }
    if (!limits_durations(timeline)) {
        for (guint state = 0; timeline->wanted && state < trace->states->len; state++)
            count += timeline->wanted[state] ? timeline->totals[state].count : 0;
        return count;
    }
    for (guint i = 0; i < timeline->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, g_array_index(timeline->lanes, guint32, i));
        for (const LensIntervals *level = lane->levels; level < lane->levels + lane->n_levels;
             level++) {
            gsize k, last;
            for (lens_intervals_find(level, timeline->range, &k, &last); k < last; k++)
                count +=
                    timeline->wanted[lens_intervals_state(level, k)] && lasts(timeline, level, k);
        }
    }
    return count;
}

void lens_timeline_add_steps(LensTimeline *timeline) {
    if (!timeline->wanted && timeline->found_tasks->len == 0)
        return;
    gint64 count = count_matches(timeline);
    lens_result_add_fact(timeline->result, "matches", _("Matches in view"), (double)count,
                         "%" G_GINT64_FORMAT, count);
    if (!(timeline->request->want & LENS_WANT_ALL_TABLES))
        return;
    add_step(timeline, -1, "previous", _("Previous match"));
    add_step(timeline, 1, "next", _("Next match"));
}
