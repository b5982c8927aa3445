#include "io/paje/row-states.h"

#include "io/paje/starpu.h"

/* How many namesakes are tried for a row before it gets a new one. It keeps the cost linear. */
#define MAX_TRIES 64

typedef struct {
    LensTimeRange times;
    guint32 state;
} Row;

typedef struct {
    guint32 lane, depth;
    GArray *rows;
} Level;

static void level_clear(gpointer level) {
    g_clear_pointer(&((Level *)level)->rows, g_array_unref);
}

void lens_row_states_init(LensRowStates *rows) {
    *rows = (LensRowStates){.levels = g_array_new(FALSE, FALSE, sizeof(Level))};
    g_array_set_clear_func(rows->levels, level_clear);
}

void lens_row_states_clear(LensRowStates *rows) {
    lens_id_map_clear(&rows->by_level);
    g_array_unref(rows->levels);
}

void lens_row_states_add(LensRowStates *rows, guint32 lane, guint32 depth, LensTimeRange times,
                         guint32 state) {
    guint32 index =
        lens_id_map_claim(&rows->by_level, lens_id_pair(lane, depth), rows->levels->len);
    if (index == rows->levels->len) {
        Level level = {lane, depth, g_array_new(FALSE, FALSE, sizeof(Row))};
        g_array_append_val(rows->levels, level);
    }
    Row row = {times, state};
    g_array_append_val(g_array_index(rows->levels, Level, index).rows, row);
}

void lens_row_states_coarsen(LensRowStates *rows) {
    for (guint level = 0; level < rows->levels->len; level++) {
        GArray *list = g_array_index(rows->levels, Level, level).rows;
        for (guint i = 0; i < list->len; i++) {
            g_array_index(list, Row, i).times.start /= 10;
            g_array_index(list, Row, i).times.end /= 10;
        }
    }
}

static gint compare_rows(gconstpointer a, gconstpointer b) {
    const LensTimeRange *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->end > right->end) - (left->end < right->end);
}

static void sort_rows(GArray *rows) {
    for (guint i = 1; i < rows->len; i++) {
        if (compare_rows(&g_array_index(rows, Row, i - 1), &g_array_index(rows, Row, i)) > 0) {
            g_array_sort(rows, compare_rows);
            return;
        }
    }
}

static gboolean may_be_task(const LensTrace *trace, guint32 index) {
    const LensState *state = lens_trace_state(trace, index);
    LensRole role = lens_starpu_type_role(lens_trace_name(trace, state->type));
    return trace->is_starpu &&
           (role == LENS_ROLE_WORKER || role == LENS_ROLE_THREAD ||
            lens_trace_is_context(trace, state->type)) &&
           !lens_starpu_state_find(LENS_ROLE_WORKER,
                                   lens_text(lens_trace_name(trace, state->name)));
}

/* Drops each empty row of a task for which another starts at the same time. */
static void drop_copies(LensTrace *trace, GArray *list, const gboolean *is_task) {
    Row *rows = (Row *)list->data;
    guint kept = 0;
    for (guint i = 0; i < list->len; i++) {
        if (is_task[rows[i].state] && rows[i].times.start == rows[i].times.end) {
            guint original = i + 1, limit = MIN(list->len, i + MAX_TRIES);
            while (original < limit && rows[original].state != rows[i].state)
                original++;
            if (original < limit && rows[original].times.start == rows[i].times.start) {
                trace->sets_tasks_once = FALSE;
                if (original > i + 1 || rows[original].times.end > rows[i].times.end)
                    continue;
                i++; /* the original is empty too, and must not pass for a copy */
            }
        }
        rows[kept++] = rows[i];
    }
    g_array_set_size(list, kept);
}

typedef struct {
    LensDraft *draft;
    LensIdMap namesakes; /* (container, number) to container */
    gint64 spare_levels; /* a row's depth is a count from the file: it may not claim any memory */
} Placer;

static guint32 find_namesake_lane(Placer *placer, guint32 lane, guint32 number) {
    LensDraft *draft = placer->draft;
    const LensLane original = *lens_trace_lane(draft->trace, lane);
    const gint64 key = lens_id_pair(original.container, number);
    if (lens_id_map_get(&placer->namesakes, key) == LENS_NONE) {
        const LensContainer model = *lens_trace_container(draft->trace, original.container);
        guint32 parent = lens_draft_origin(draft, original.container)->parent;
        lens_draft_origin(draft, original.container)->line = 0;
        lens_id_map_set(&placer->namesakes, key,
                        lens_draft_create_container(draft, model.name, model.name, model.type,
                                                    parent == LENS_NONE ? 0 : parent, model.start));
    }
    return lens_draft_lane(draft, lens_id_map_get(&placer->namesakes, key), original.type);
}

static void place_level(Placer *placer, const Level *level) {
    LensTrace *trace = placer->draft->trace;
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_append_val(lanes, level->lane);
    guint at = 0;
    for (guint i = 0; i < level->rows->len && !placer->draft->error; i++) {
        const Row *row = &g_array_index(level->rows, Row, i);
        for (guint tries = 1;; tries++) {
            guint32 lane = g_array_index(lanes, guint32, at);
            const guint32 n_levels = lens_trace_lane(trace, lane)->n_levels;
            if (lens_trace_add_interval(trace, lane, level->depth, row->times, row->state)) {
                placer->spare_levels +=
                    4 + (gint64)n_levels - lens_trace_lane(trace, lane)->n_levels;
                break;
            }
            at = tries < MIN(lanes->len, MAX_TRIES) ? (at + 1) % lanes->len : lanes->len;
            if (at == lanes->len) {
                lane = find_namesake_lane(placer, level->lane, at);
                g_array_append_val(lanes, lane);
            }
        }
        if (placer->spare_levels < 0)
            lens_draft_refuse(placer->draft, _("the nesting of states"), LENS_MAX_NESTING);
    }
}

void lens_row_states_finish(LensRowStates *rows, LensDraft *draft) {
    LensTrace *trace = draft->trace;
    g_autofree gboolean *is_task = g_new(gboolean, trace->states->len);
    for (guint32 state = 0; state < trace->states->len; state++)
        is_task[state] = may_be_task(trace, state);
    Placer placer = {draft, .spare_levels = 100 * LENS_MAX_NESTING};
    for (guint i = 0; i < rows->levels->len && !draft->error; i++) {
        Level *level = &g_array_index(rows->levels, Level, i);
        sort_rows(level->rows);
        drop_copies(trace, level->rows, is_task);
        place_level(&placer, level);
        level_clear(level);
    }
    lens_id_map_clear(&placer.namesakes);
}
