#include "analysis/state-stats.h"

void lens_state_stats_add_lane(LensStateStats *stats, const LensLane *lane, LensTimeRange range) {
    for (guint depth = 0; depth < lane->n_levels; depth++) {
        const LensIntervals *level = &lane->levels[depth];
        gsize first, last;
        lens_intervals_find(level, range, &first, &last);
        for (gsize i = first; i < last; i++) {
            LensTime duration = MIN(level->end[i], range.end) - MAX(level->start[i], range.start);
            LensStateStats *state = &stats[level->state[i]];
            state->min = state->count++ == 0 ? duration : MIN(state->min, duration);
            state->max = MAX(state->max, duration);
            state->total += (double)duration;
        }
    }
}
