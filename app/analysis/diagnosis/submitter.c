#include "analysis/diagnosis/submitter.h"

#include "model/time-sort.h"

typedef enum {
    PAUSES_NOT,
    PAUSES_FOR_ONE,
    PAUSES_FOR_ALL,
} Pausing;

static Pausing pausing_of(const char *state) {
    if (g_str_equal(state, "Waiting all tasks"))
        return PAUSES_FOR_ALL;
    return g_str_equal(state, "Waiting task") || g_str_equal(state, "Throttling task submission")
               ? PAUSES_FOR_ONE
               : PAUSES_NOT;
}

static void add_pauses(GArray *pauses, const LensLane *lane, gint32 rank, const guint8 *pausing) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(LensPause));
    for (guint32 level = 0; level < lane->n_levels; level++) {
        const LensIntervals *states = &lane->levels[level];
        for (gsize i = 0; i < states->count; i++) {
            Pausing how = pausing[lens_intervals_state(states, i)];
            if (how == PAUSES_NOT || states->start[i] == states->end[i])
                continue;
            LensPause pause = {states->start[i], states->end[i], rank, how == PAUSES_FOR_ALL};
            g_array_append_val(found, pause);
        }
    }
    lens_sort_by_time(found);
    LensTime last_end = LENS_NO_TIME;
    for (guint i = 0; i < found->len; i++) {
        const LensPause *pause = &g_array_index(found, LensPause, i);
        if (pause->start >= last_end) {
            g_array_append_vals(pauses, pause, 1);
            last_end = pause->end;
        }
    }
}

static gboolean is_runtime(const LensTrace *trace, const LensIntervals *states, gsize i) {
    return lens_trace_state(trace, lens_intervals_state(states, i))->class == LENS_CLASS_RUNTIME;
}

static LensTime *runtime_sums_new(const LensTrace *trace, const LensIntervals *states) {
    LensTime *before = g_new0(LensTime, states->count + 1);
    for (gsize i = 0; i < states->count; i++)
        before[i + 1] =
            before[i] + (is_runtime(trace, states, i) ? states->end[i] - states->start[i] : 0);
    return before;
}

/* The busiest of the application's threads on each rank. */
static void choose_lanes(const LensTrace *trace, LensSubmitter *of_rank) {
    g_autofree gsize *most = g_new0(gsize, trace->n_ranks);
    g_autofree gsize *total = g_new0(gsize, trace->n_ranks);
    for (gint32 rank = 0; rank < trace->n_ranks; rank++)
        of_rank[rank].lane = LENS_NONE;
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        const LensContainer *thread = lens_trace_container(trace, lane->container);
        if (thread->role != LENS_ROLE_USER_THREAD)
            continue;
        total[thread->rank] += lane->levels->count;
        if (lane->levels->count > most[thread->rank]) {
            most[thread->rank] = lane->levels->count;
            of_rank[thread->rank].lane = i;
        }
        of_rank[thread->rank].alone = most[thread->rank] * 10 >= total[thread->rank] * 9;
    }
}

LensSubmitters *lens_submitters_new(const LensTrace *trace) {
    LensSubmitters *submitters = g_new(LensSubmitters, 1);
    *submitters = (LensSubmitters){trace, g_new0(LensSubmitter, trace->n_ranks),
                                   g_array_new(FALSE, FALSE, sizeof(LensPause))};
    g_autofree guint8 *pausing = g_new(guint8, trace->states->len);
    for (guint i = 0; i < trace->states->len; i++)
        pausing[i] = pausing_of(lens_trace_name(trace, lens_trace_state(trace, i)->name));
    choose_lanes(trace, submitters->of_rank);
    for (gint32 rank = 0; rank < trace->n_ranks; rank++) {
        LensSubmitter *submitter = &submitters->of_rank[rank];
        submitter->first_pause = submitters->pauses->len;
        if (submitter->lane != LENS_NONE)
            add_pauses(submitters->pauses, lens_trace_lane(trace, submitter->lane), rank, pausing);
        submitter->end_pause = submitters->pauses->len;
    }
    return submitters;
}

void lens_submitters_free(LensSubmitters *submitters) {
    for (gint32 rank = 0; rank < submitters->trace->n_ranks; rank++)
        g_free(submitters->of_rank[rank].runtime_before);
    g_free(submitters->of_rank);
    g_array_unref(submitters->pauses);
    g_free(submitters);
}

guint32 lens_submitters_find_pause(const LensSubmitters *submitters, gint32 rank, LensTime time) {
    guint32 low = submitters->of_rank[rank].first_pause, high = submitters->of_rank[rank].end_pause;
    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (g_array_index(submitters->pauses, LensPause, middle).end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

LensTime lens_submitters_runtime_until(LensSubmitters *submitters, gint32 rank, LensTime time) {
    LensSubmitter *submitter = &submitters->of_rank[rank];
    if (submitter->lane == LENS_NONE)
        return 0;
    const LensIntervals *states = lens_trace_lane(submitters->trace, submitter->lane)->levels;
    if (!submitter->runtime_before)
        submitter->runtime_before = runtime_sums_new(submitters->trace, states);
    gsize first, last;
    lens_intervals_find(states, (LensTimeRange){time, time}, &first, &last);
    gboolean inside = first < last && is_runtime(submitters->trace, states, first);
    return submitter->runtime_before[first] + (inside ? time - states->start[first] : 0);
}
