#include "analysis/diagnosis/breakdown.h"

#include "model/time-sort.h"

/* Why workers were idle depends only on the tasks still to start. The first of these reasons that
 * holds for any task is the reason of every idle worker. */
static const LensPart reasons[] = {LENS_PART_READY, LENS_PART_DATA, LENS_PART_BLOCKED};
#define N_REASONS G_N_ELEMENTS(reasons)

typedef struct {
    LensTime time;
    guint reason; /* in `reasons` */
    int step;
} Change;

typedef struct {
    GArray *changes;
    LensTimeRange
        open[N_REASONS]; /* neighbours mostly overlap, so they are merged before sorting */
} Sweep;

static void flush(Sweep *sweep, guint reason) {
    LensTimeRange range = sweep->open[reason];
    Change pair[] = {{range.start, reason, 1}, {range.end, reason, -1}};
    if (range.start < range.end)
        g_array_append_vals(sweep->changes, pair, 2);
}

static inline void note(Sweep *sweep, guint reason, LensTime start, LensTime end) {
    LensTimeRange *open = &sweep->open[reason];
    if (start >= end)
        return;
    if (start <= open->end && end >= open->start) {
        *open = (LensTimeRange){MIN(start, open->start), MAX(end, open->end)};
        return;
    }
    flush(sweep, reason);
    *open = (LensTimeRange){start, end};
}

static GArray *changes_new(const LensHistory *history) {
    Sweep sweep = {g_array_new(FALSE, FALSE, sizeof(Change))};
    for (guint32 node = 0; node < history->graph->n_nodes; node++) {
        const LensWait *wait = &history->waits[node];
        if (history->graph->nodes[node].task == LENS_NONE)
            continue;
        note(&sweep, 0, wait->ready, wait->taken + wait->idle);
        note(&sweep, 1, wait->free, wait->arrived);
        note(&sweep, 2, wait->submit, wait->ready);
    }
    for (guint reason = 0; reason < N_REASONS; reason++)
        flush(&sweep, reason);
    return sweep.changes;
}

/* Covers `span` with intervals whose state is the LensPart of an idle worker. */
static void find_reasons(const LensHistory *history, LensTimeRange span, LensIntervals *idle) {
    if (history->evidence == LENS_EVIDENCE_NONE) {
        lens_intervals_append(idle, span.start, span.end, LENS_PART_IDLE);
        return;
    }
    g_autoptr(GArray) changes = changes_new(history);
    lens_sort_by_time(changes);

    int holding[N_REASONS] = {0};
    LensTime from = span.start;
    for (guint i = 0; i <= changes->len; i++) {
        const Change *change = i < changes->len ? &g_array_index(changes, Change, i) : NULL;
        LensTime to = change ? MIN(change->time, span.end) : span.end;
        guint reason = 0;
        while (reason < N_REASONS && holding[reason] <= 0)
            reason++;
        LensPart part = reason < N_REASONS ? reasons[reason] : LENS_PART_UNSUBMITTED;
        if (to > from && idle->count && idle->state[idle->count - 1] == part)
            idle->end[idle->count - 1] = to;
        else if (to > from)
            lens_intervals_append(idle, from, to, part);
        from = MAX(from, to);
        if (change)
            holding[change->reason] += change->step;
    }
}

/* The idle stretches of many workers cross many changes of reason. Running sums split each stretch
 * in two look-ups, and the count of idle workers gives the picture over time. */
typedef struct {
    LensIntervals reasons;
    LensTime (*before)[LENS_N_PARTS]; /* the ticks of each part before each interval */
    gint64 *entering;                 /* the change in workers idle for all of an interval */
} Idle;

static gsize find_reason(const LensIntervals *idle, LensTime time) {
    gsize first, last;
    lens_intervals_find(idle, (LensTimeRange){time, time}, &first, &last);
    return MIN(first, idle->count - 1);
}

static void add_idle(LensShares *shares, Idle *idle, guint32 worker, LensTime start, LensTime end) {
    end = MIN(end, shares->span.end);
    if (start >= end)
        return;
    const LensIntervals *why = &idle->reasons;
    gsize first = find_reason(why, start);
    lens_shares_add(shares, worker, why->state[first], start, MIN(end, why->end[first]));
    if (end <= why->end[first])
        return;
    gsize last = find_reason(why, end);
    lens_shares_add(shares, worker, why->state[last], why->start[last], end);
    for (guint part = 0; part < LENS_N_PARTS; part++)
        lens_shares_add_to_row(shares, worker, part,
                               idle->before[last][part] - idle->before[first + 1][part]);
    idle->entering[first + 1]++;
    idle->entering[last]--;
}

static void add_worker(LensShares *shares, Idle *idle, guint32 worker, const LensIntervals *busy) {
    gsize first, last;
    lens_intervals_find(busy, shares->span, &first, &last);
    LensTime since = shares->span.start;
    for (gsize i = first; i < last; i++) {
        add_idle(shares, idle, worker, since, busy->start[i]);
        lens_shares_add(shares, worker, busy->state[i], busy->start[i], busy->end[i]);
        since = busy->end[i];
    }
    add_idle(shares, idle, worker, since, shares->span.end);
}

LensShares *lens_breakdown_new(const LensHistory *history, LensTimeRange span, guint32 n_cells) {
    const LensWorkerTime *time = history->worker_time;
    LensShares *shares =
        lens_shares_new(history->trace, span, time->n_workers, LENS_N_PARTS, n_cells);
    Idle idle = {0};
    const LensIntervals *why = &idle.reasons;
    find_reasons(history, span, &idle.reasons);
    idle.before = g_malloc0_n(why->count + 1, sizeof *idle.before);
    idle.entering = g_new0(gint64, why->count + 1);
    for (gsize i = 0; i < why->count; i++) {
        memcpy(idle.before[i + 1], idle.before[i], sizeof *idle.before);
        idle.before[i + 1][why->state[i]] += why->end[i] - why->start[i];
    }

    for (guint32 worker = 0; worker < time->n_workers; worker++)
        add_worker(shares, &idle, worker, &time->busy[worker]);
    gint64 n_idle = 0;
    for (gsize i = 0; i < why->count; i++) {
        n_idle += idle.entering[i];
        lens_shares_add_to_cells(shares, why->state[i], why->start[i], why->end[i], (double)n_idle);
    }
    lens_shares_finish(shares);
    lens_intervals_clear(&idle.reasons);
    g_free(idle.before);
    g_free(idle.entering);
    return shares;
}
