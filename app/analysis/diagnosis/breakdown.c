#include "analysis/diagnosis/breakdown.h"

#include "base/ordering.h"

/* Why workers were idle depends only on the tasks still to start. The first stage that any task is
 * at gives the reason of every idle worker. */
static const LensPart reasons[LENS_N_STAGES + 1] = {LENS_PART_READY, LENS_PART_DATA,
                                                    LENS_PART_BLOCKED, LENS_PART_UNSUBMITTED};

/* The times at which tasks were at one stage, taken by start. */
typedef struct {
    const LensTimeRange *ranges;
    guint32 *order, n, next;
    LensTime until; /* the latest end of those taken */
} Stage;

static Stage stage_make(const GArray *ranges) {
    Stage stage = {(const LensTimeRange *)ranges->data, g_new(guint32, ranges->len), ranges->len,
                   .until = G_MININT64};
    g_autofree guint64 *keys = g_new(guint64, stage.n);
    for (guint32 i = 0; i < stage.n; i++) {
        stage.order[i] = i;
        keys[i] = lens_time_key(stage.ranges[i].start);
    }
    lens_order_by_keys(stage.order, keys, stage.n);
    return stage;
}

/* Whether a task is at this stage at `now`. Brings `change` down to when that may change. */
static gboolean holds_at(Stage *stage, LensTime now, LensTime *change) {
    LensTime next_start = G_MAXINT64;
    for (; stage->next < stage->n; stage->next++) {
        LensTimeRange range = stage->ranges[stage->order[stage->next]];
        if (range.start > now) {
            next_start = range.start;
            break;
        }
        stage->until = MAX(stage->until, range.end);
    }
    *change = MIN(*change, stage->until > now ? stage->until : next_start);
    return stage->until > now;
}

/* Covers `span` with intervals whose state is the LensPart of an idle worker. */
static void find_reasons(const LensHistory *history, LensTimeRange span, LensIntervals *idle) {
    if (history->evidence == LENS_EVIDENCE_NONE) {
        lens_intervals_append(idle, span.start, span.end, LENS_PART_IDLE);
        return;
    }
    Stage stages[LENS_N_STAGES];
    for (LensStage stage = 0; stage < LENS_N_STAGES; stage++)
        stages[stage] = stage_make(history->stages[stage]);
    for (LensTime from = span.start, to; from < span.end; from = to) {
        to = span.end;
        LensStage stage = 0;
        while (stage < LENS_N_STAGES && !holds_at(&stages[stage], from, &to))
            stage++;
        if (idle->count && lens_intervals_state(idle, idle->count - 1) == reasons[stage])
            idle->end[idle->count - 1] = to;
        else
            lens_intervals_append(idle, from, to, reasons[stage]);
    }
    for (LensStage stage = 0; stage < LENS_N_STAGES; stage++)
        g_free(stages[stage].order);
}

/* The idle stretches of many workers cross many changes of reason. Running sums split each stretch
 * in two look-ups, and the count of idle workers gives the picture over time. */
typedef struct {
    LensIntervals reasons;
    LensTime (*before)[LENS_N_PARTS]; /* the ticks of each part before each interval */
    gint64 *entering;                 /* the change in workers idle for all of an interval */
    gsize at;                         /* where the worker's last stretch ended */
} Idle;

/* The first interval, from `low` on, that ends at `time` or later. It is mostly near. */
static gsize find_reason(const LensIntervals *why, gsize low, LensTime time) {
    gsize step = 1;
    for (; low + step < why->count && why->end[low + step - 1] < time; step *= 2)
        low += step;
    for (step /= 2; step > 0; step /= 2)
        low += low + step < why->count && why->end[low + step - 1] < time ? step : 0;
    return low;
}

static void add_idle(LensShares *shares, Idle *idle, guint32 worker, LensTime start, LensTime end) {
    if (start >= end)
        return;
    const LensIntervals *why = &idle->reasons;
    gsize first = idle->at = find_reason(why, idle->at, start);
    lens_shares_add(shares, worker, lens_intervals_state(why, first), start,
                    MIN(end, why->end[first]));
    if (end <= why->end[first])
        return;
    gsize last = idle->at = find_reason(why, first, end);
    lens_shares_add(shares, worker, lens_intervals_state(why, last), why->start[last], end);
    for (guint part = 0; part < LENS_N_PARTS; part++)
        lens_shares_add_to_row(shares, worker, part,
                               idle->before[last][part] - idle->before[first + 1][part]);
    idle->entering[first + 1]++;
    idle->entering[last]--;
}

static void add_worker(LensShares *shares, Idle *idle, guint32 worker, LensBusyWalk busy) {
    LensTime since = shares->span.start;
    idle->at = 0;
    for (; busy.start < shares->span.end; lens_busy_walk_advance(&busy)) {
        add_idle(shares, idle, worker, since, busy.start);
        lens_shares_add(shares, worker, busy.part, busy.start, busy.end);
        since = MAX(since, busy.end);
    }
    add_idle(shares, idle, worker, since, shares->span.end);
}

LensShares *lens_breakdown_new(const LensHistory *history, LensTimeRange span, guint32 n_cells) {
    const LensTrace *trace = history->graph->trace;
    LensShares *shares = lens_shares_new(trace, span, trace->workers->len, LENS_N_PARTS, n_cells);
    Idle idle = {0};
    const LensIntervals *why = &idle.reasons;
    find_reasons(history, span, &idle.reasons);
    idle.before = g_malloc0_n(why->count + 1, sizeof *idle.before);
    idle.entering = g_new0(gint64, why->count + 1);
    for (gsize i = 0; i < why->count; i++) {
        memcpy(idle.before[i + 1], idle.before[i], sizeof *idle.before);
        idle.before[i + 1][lens_intervals_state(why, i)] += why->end[i] - why->start[i];
    }

    for (guint32 worker = 0; worker < shares->n_rows; worker++)
        add_worker(shares, &idle, worker, lens_busy_walk_make(history->worker_time, worker));
    gint64 n_idle = 0;
    for (gsize i = 0; i < why->count; i++) {
        n_idle += idle.entering[i];
        lens_shares_add_to_cells(shares, lens_intervals_state(why, i), why->start[i], why->end[i],
                                 (double)n_idle);
    }
    lens_shares_finish(shares);
    lens_intervals_clear(&idle.reasons);
    g_free(idle.before);
    g_free(idle.entering);
    return shares;
}

LensShares *lens_breakdown_new_of_trace(const LensTrace *trace, LensTimeRange span,
                                        guint32 n_cells) {
    g_auto(LensTaskOrder) order = lens_task_order_make(trace, LENS_ALL_TIME);
    g_autoptr(LensReleases) releases = lens_releases_new(trace, LENS_EVIDENCE_RECORDED);
    g_autoptr(LensTaskGraph) graph = lens_task_graph_new(&order, &releases->predecessors);
    g_autoptr(LensHistory) history = lens_history_new(graph, releases, span);
    return lens_breakdown_new(history, span, n_cells);
}
