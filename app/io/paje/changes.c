#include "io/paje/changes.h"

#include "model/time-sort.h"

typedef struct {
    LensTime time;
    guint32 state;
    guint32 kind : 3;
    guint32 line : 29; /* 0 if unknown */
} Change;

typedef struct {
    guint8 *journal; /* LensChangeKind */
    gsize count, capacity;
    GArray *waiting; /* Change; in place of the journal once the order is broken */
} History;

static void history_clear(gpointer data) {
    History *history = data;
    g_free(history->journal);
    g_clear_pointer(&history->waiting, g_array_unref);
    *history = (History){0};
}

static void deltas_free(gpointer deltas) {
    if (deltas)
        g_byte_array_unref(deltas);
}

void lens_changes_init(LensChanges *changes, LensDraft *draft) {
    changes->draft = draft;
    changes->histories = g_array_new(FALSE, TRUE, sizeof(History));
    g_array_set_clear_func(changes->histories, history_clear);
    changes->deltas = g_ptr_array_new_with_free_func(deltas_free);
}

void lens_changes_clear(LensChanges *changes) {
    g_array_unref(changes->histories);
    g_ptr_array_unref(changes->deltas);
}

/* Empties the lane into the list of changes that made it. */
static void unwind(LensLane *lane, History *history) {
    GArray *waiting = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autofree gsize *taken = g_new0(gsize, lane->n_levels);
    guint32 n_open = 0;
    for (gsize i = 0; i < history->count; i++) {
        Change change = {.kind = history->journal[i]};
        if (change.kind == LENS_CHANGE_SET || change.kind == LENS_CHANGE_PUSH) {
            guint32 depth = change.kind == LENS_CHANGE_SET ? 0 : n_open;
            change.time = lane->levels[depth].start[taken[depth]];
            change.state = lens_intervals_state(&lane->levels[depth], taken[depth]++);
            n_open = depth + 1;
        } else {
            n_open = change.kind == LENS_CHANGE_RESET ? 0 : n_open - 1;
            change.time = lane->levels[n_open].end[taken[n_open] - 1];
        }
        g_array_append_val(waiting, change);
    }
    lens_lane_empty(lane);
    history_clear(history);
    history->waiting = waiting;
}

/* Whether the change only restates the lane's last one. If so, it is applied. */
static gboolean restate(LensTrace *trace, const LensLane *lane, LensTime time, LensChangeKind kind,
                        guint32 state) {
    LensIntervals *top = &lane->levels[0];
    if (lane->n_open != 1 || top->start[top->count - 1] != time ||
        (kind == LENS_CHANGE_REPEAT && lens_intervals_state(top, top->count - 1) != state))
        return FALSE;
    lens_intervals_set_state(top, top->count - 1, state);
    trace->sets_tasks_once = FALSE;
    return TRUE;
}

G_ALWAYS_INLINE static inline void apply(LensDraft *draft, guint32 lane, LensTime time,
                                         LensChangeKind kind, guint32 state) {
    if (kind == LENS_CHANGE_POP)
        lens_trace_pop_state(draft->trace, lane, time);
    else if (kind == LENS_CHANGE_RESET)
        lens_trace_reset_state(draft->trace, lane, time);
    else if (kind != LENS_CHANGE_PUSH)
        lens_trace_set_state(draft->trace, lane, time, state);
    else if (!lens_trace_push_state(draft->trace, lane, time, state))
        lens_draft_refuse(draft, _("the nesting of states"), LENS_MAX_NESTING);
}

static void warn_after_end(LensDraft *draft, const LensContainer *container) {
    lens_draft_warn(draft, _("ignored a change of state on “%s” after that container's end"),
                    lens_trace_name(draft->trace, container->name));
}

/* Deals with all that is unusual. TRUE if the change is still to be journalled and applied. */
G_NO_INLINE static gboolean prepare(LensChanges *changes, guint32 lane, Change change) {
    LensDraft *draft = changes->draft;
    LensLane *target = &g_array_index(draft->trace->lanes, LensLane, lane);
    const LensContainer *container = lens_trace_container(draft->trace, target->container);
    const gboolean closes = change.kind == LENS_CHANGE_POP || change.kind == LENS_CHANGE_RESET;
    if (lane >= changes->histories->len)
        g_array_set_size(changes->histories, draft->trace->lanes->len);
    History *history = &g_array_index(changes->histories, History, lane);

    if (container->end != LENS_NO_TIME && change.time >= container->end) {
        if (!closes)
            warn_after_end(draft, container);
        return FALSE;
    }
    /* With nothing open, what a pop ends may yet come, further down the file. */
    if (history->waiting || change.time < target->latest || (closes && target->n_open == 0)) {
        if (!history->waiting)
            unwind(target, history);
        change.line = draft->line < 1 << 29 ? draft->line : 0;
        g_array_append_val(history->waiting, change);
        return FALSE;
    }
    if (change.kind >= LENS_CHANGE_REPEAT &&
        restate(draft->trace, target, change.time, change.kind, change.state))
        return FALSE;
    if (history->count == history->capacity) {
        history->capacity = MAX(history->capacity * 2, 24);
        history->journal = g_realloc(history->journal, history->capacity);
    }
    return TRUE;
}

void lens_changes_add_state(LensChanges *changes, guint32 lane, LensTime time, LensChangeKind kind,
                            guint32 state) {
    const LensTrace *trace = changes->draft->trace;
    const LensLane *target = lens_trace_lane(trace, lane);
    const History *known = (const History *)changes->histories->data;
    /* A lane that waits has a journal with no room. */
    if (G_UNLIKELY(lane >= changes->histories->len || known[lane].count == known[lane].capacity ||
                   time < target->latest || kind > LENS_CHANGE_POP ||
                   ((kind == LENS_CHANGE_POP) & (target->n_open == 0)) ||
                   lens_trace_container(trace, target->container)->end != LENS_NO_TIME)) {
        if (!prepare(changes, lane, (Change){time, state, kind}))
            return;
        kind = kind >= LENS_CHANGE_REPEAT ? LENS_CHANGE_SET : kind;
    }
    History *history = &g_array_index(changes->histories, History, lane);
    apply(changes->draft, lane, time, kind, state);
    history->journal[history->count++] = kind;
}

void lens_changes_prefetch(const LensChanges *changes, guint32 lane, guint stage) {
    if (lane >= changes->histories->len)
        return;
    const LensLane *target = lens_trace_lane(changes->draft->trace, lane);
    const History *history = &g_array_index(changes->histories, History, lane);
    if (stage == 0) {
        __builtin_prefetch(&target->container);
        __builtin_prefetch(&target->levels);
        __builtin_prefetch(&history->journal);
        __builtin_prefetch(&history->capacity);
    } else if (stage == 1) {
        __builtin_prefetch(&target->levels->start);
        __builtin_prefetch(&target->levels->states);
        __builtin_prefetch(&lens_trace_container(changes->draft->trace, target->container)->end);
    } else if (target->levels->count > 0) {
        __builtin_prefetch(&target->levels->start[target->levels->count]);
        __builtin_prefetch(&target->levels->end[target->levels->count]);
        __builtin_prefetch(lens_intervals_locate_state(target->levels, target->levels->count));
        __builtin_prefetch(&history->journal[history->count]);
    }
}

void lens_changes_add_value(LensChanges *changes, guint32 variable, LensTime time, double value,
                            gboolean is_delta) {
    GArray *variables = changes->draft->trace->variables;
    LensVariable *target = &g_array_index(variables, LensVariable, variable);
    if (G_UNLIKELY(variable >= changes->deltas->len))
        g_ptr_array_set_size(changes->deltas, (gint)variables->len);
    GByteArray *deltas = changes->deltas->pdata[variable];
    if (G_UNLIKELY(is_delta && !deltas))
        deltas = changes->deltas->pdata[variable] =
            g_byte_array_new_take(g_malloc0(target->count), target->count);
    if (deltas)
        g_byte_array_append(deltas, &(guint8){is_delta}, 1);
    else if (target->count > 0 && target->times[target->count - 1] == time)
        target->count--;
    lens_variable_append(target, time, value);
}

void lens_changes_coarsen(LensChanges *changes) {
    for (guint lane = 0; lane < changes->histories->len; lane++) {
        GArray *waiting = g_array_index(changes->histories, History, lane).waiting;
        for (guint i = 0; waiting && i < waiting->len; i++)
            g_array_index(waiting, Change, i).time /= 10;
    }
}

static void replay(LensDraft *draft, guint32 index, GArray *waiting) {
    const LensLane *lane = lens_trace_lane(draft->trace, index);
    const LensContainer *container = lens_trace_container(draft->trace, lane->container);
    lens_sort_by_time(waiting);
    for (guint i = 0; i < waiting->len && !draft->error; i++) {
        const Change *change = &g_array_index(waiting, Change, i);
        draft->line = change->line;
        if (container->end != LENS_NO_TIME && change->time > container->end)
            warn_after_end(draft, container);
        else if (change->kind == LENS_CHANGE_POP && lane->n_open == 0)
            lens_draft_warn(draft, _("ignored a pop on “%s”, where no state is open"),
                            lens_trace_name(draft->trace, container->name));
        else if (change->kind < LENS_CHANGE_REPEAT ||
                 !restate(draft->trace, lane, change->time, change->kind, change->state))
            apply(draft, index, change->time, change->kind, change->state);
    }
}

typedef struct {
    LensTime time;
    double value;
    gboolean is_delta;
} Sample;

/* NULL if the values are in order as they stand. */
static GArray *sorted_samples_new(const LensVariable *variable, const GByteArray *deltas) {
    gsize n_sorted = 1;
    while (n_sorted < variable->count && variable->times[n_sorted - 1] <= variable->times[n_sorted])
        n_sorted++;
    if (n_sorted >= variable->count)
        return NULL;
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_set_size(samples, variable->count);
    for (gsize i = 0; i < variable->count; i++)
        g_array_index(samples, Sample, i) =
            (Sample){variable->times[i], variable->values[i], deltas && deltas->data[i]};
    lens_sort_by_time(samples);
    return samples;
}

void lens_variable_settle(LensVariable *variable, const GByteArray *deltas) {
    g_autoptr(GArray) sorted = sorted_samples_new(variable, deltas);
    gsize kept = 0;
    double value = 0, float_sum = 0;
    variable->float_sums = deltas ? g_new(double, variable->count) : NULL;
    for (gsize i = 0; i < variable->count; i++) {
        Sample sample =
            sorted ? g_array_index(sorted, Sample, i)
                   : (Sample){variable->times[i], variable->values[i], deltas && deltas->data[i]};
        value = sample.is_delta ? value + sample.value : sample.value;
        kept += kept == 0 || variable->times[kept - 1] != sample.time;
        variable->times[kept - 1] = sample.time;
        variable->values[kept - 1] = value;
        if (deltas)
            variable->float_sums[kept - 1] = float_sum =
                (sample.is_delta ? float_sum : 0) + (float)sample.value;
    }
    variable->count = kept;
}

void lens_changes_finish(LensChanges *changes) {
    LensTrace *trace = changes->draft->trace;
    for (guint32 i = 0; i < changes->histories->len; i++) {
        History *history = &g_array_index(changes->histories, History, i);
        LensLane *lane = &g_array_index(trace->lanes, LensLane, i);
        LensTime end = lens_trace_container(trace, lane->container)->end;
        if (end != LENS_NO_TIME && lane->latest > end)
            unwind(lane, history);
        if (history->waiting)
            replay(changes->draft, i, history->waiting);
        history_clear(history);
    }
    for (guint i = 0; i < changes->deltas->len; i++) {
        LensVariable *variable = &g_array_index(trace->variables, LensVariable, i);
        const LensContainer *container = lens_trace_container(trace, variable->container);
        lens_variable_settle(variable, changes->deltas->pdata[i]);
        for (; variable->count > 0 && container->end != LENS_NO_TIME &&
               variable->times[variable->count - 1] > container->end;
             variable->count--)
            lens_input_warn(changes->draft->input, 0,
                            _("ignored a variable's value on “%s” after that container's end"),
                            lens_trace_name(trace, container->name));
    }
}
