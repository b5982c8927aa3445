/* The tracks and styles that the lanes layer draws, and their life. */
#include "base/pyramid.h"
#include "figures/timeline/timeline.h"

static void free_intervals(gpointer intervals) {
    lens_intervals_clear(intervals);
    g_free(intervals);
}

LensTimelineBars *lens_timeline_bars_new(const LensTrace *trace) {
    LensTimelineBars *bars = g_new0(LensTimelineBars, 1);
    bars->trace = trace;
    bars->tracks = g_array_new(FALSE, FALSE, sizeof(LensTrack));
    bars->styles = g_array_new(FALSE, FALSE, sizeof(LensLaneStyle));
    bars->owned = g_ptr_array_new_with_free_func(free_intervals);
    bars->chosen_task = LENS_NONE;
    return bars;
}

void lens_timeline_bars_free(LensTimelineBars *bars) {
    g_array_unref(bars->tracks);
    g_array_unref(bars->styles);
    g_ptr_array_unref(bars->owned);
    g_free(bars->style_of);
    g_free(bars->row_of);
    g_free(bars);
}

LensIntervals *lens_timeline_add_own_track(LensTimeline *timeline, LensTrack like) {
    LensIntervals *intervals = g_new0(LensIntervals, 1);
    g_ptr_array_add(timeline->bars->owned, intervals);
    like.intervals = intervals;
    like.covers = FALSE;
    like.undimmed = TRUE;
    g_array_append_val(timeline->bars->tracks, like);
    return intervals;
}

static const char *name_state(const LensLanes *lanes, guint32 state) {
    const LensTimelineBars *bars = (const LensTimelineBars *)lanes;
    if (bars->style_of[state] < bars->first_spare)
        return NULL;
    return lens_trace_name(bars->trace, lens_trace_state(bars->trace, state)->name);
}

static void free_lanes(LensLanes *lanes) {
    lens_timeline_bars_free((LensTimelineBars *)lanes);
}

static int compare_rows(gconstpointer a, gconstpointer b) {
    guint left = ((const LensTrack *)a)->row, right = ((const LensTrack *)b)->row;
    return (left > right) - (left < right);
}

void lens_timeline_draw_bars(LensTimeline *timeline) {
    LensTimelineBars *bars = g_steal_pointer(&timeline->bars);
    for (guint i = 0; i < bars->tracks->len; i++) {
        LensTrack *track = &g_array_index(bars->tracks, LensTrack, i);
        track->dimmed = timeline->dims_all && !track->undimmed;
    }
    g_array_sort(bars->tracks, compare_rows);
    lens_pyramids_prepare(bars->owned);
    bars->lanes = (LensLanes){
        .tracks = (const LensTrack *)bars->tracks->data,
        .n_tracks = bars->tracks->len,
        .styles = (const LensLaneStyle *)bars->styles->data,
        .n_styles = bars->styles->len,
        .style_of = bars->style_of,
        .ticks_per_unit = (double)lens_power_of_ten(bars->trace->digits),
        .framed = timeline->selection,
        .name = name_state,
        .describe = lens_timeline_describe,
        .free = free_lanes,
    };
    lens_panel_add_lanes(timeline->panel, &bars->lanes);
}
