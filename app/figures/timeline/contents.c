/* Which lanes and variables the timeline shows, and how busy they are. */
#include "figures/lane-filter.h"
#include "figures/level-sums.h"
#include "figures/timeline/timeline.h"

/* Levels of nesting that fit into one row. */
#define MAX_INSET_LEVELS 3
#define MAX_WORKER_LEVELS 8

static gboolean names(const LensLaneFilter *filter, const LensTrace *trace, guint32 name) {
    return filter && name != 0 && lens_lane_filter_keeps(filter, lens_trace_name(trace, name));
}

/* Whether the filter lets each container through: by its name or that of a parent. */
static guint8 *passing_new(const LensTrace *trace, const LensLaneFilter *filter) {
    guint8 *passing = g_new(guint8, trace->containers->len);
    passing[0] = !filter;
    for (guint i = 1; i < trace->containers->len; i++) {
        const LensContainer *container = lens_trace_container(trace, i);
        passing[i] = passing[container->parent] || names(filter, trace, container->name);
    }
    return passing;
}

static void show_lane(LensTimeline *timeline, guint32 lane, guint32 container) {
    LensTimelineNode *node = &timeline->nodes[container];
    timeline->next_lane[lane] = node->first_lane;
    node->first_lane = lane;
    node->shown = TRUE;
}

static gboolean has_intervals(const LensLane *lane) {
    for (guint level = 0; level < lane->n_levels; level++) {
        if (lane->levels[level].count > 0)
            return TRUE;
    }
    return FALSE;
}

/* A rank's row holds its MPI thread, where its messages start and end. */
static void show_mpi_threads(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trace->workers->len; i++) {
        if (timeline->nodes[lens_trace_worker(trace, i)->container].shown)
            g_hash_table_add(ranks, GINT_TO_POINTER(lens_trace_worker(trace, i)->rank));
    }
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        const LensContainer *thread = lens_trace_container(trace, lane->container);
        if (thread->role == LENS_ROLE_MPI_THREAD && has_intervals(lane) &&
            lens_trace_container(trace, thread->parent)->role == LENS_ROLE_PROGRAM &&
            g_hash_table_remove(ranks, GINT_TO_POINTER(thread->rank)))
            show_lane(timeline, i, thread->parent);
    }
}

static gboolean show_workers(LensTimeline *timeline, const guint8 *passing) {
    const LensTrace *trace = timeline->trace;
    gboolean any = FALSE;
    for (guint i = 0; i < trace->workers->len; i++) {
        const LensWorker *worker = lens_trace_worker(trace, i);
        if (!passing[worker->container])
            continue;
        any = timeline->nodes[worker->container].shown = TRUE;
        if (worker->lane != LENS_NONE && has_intervals(lens_trace_lane(trace, worker->lane)))
            show_lane(timeline, worker->lane, worker->container);
    }
    if (trace->n_ranks > 1)
        show_mpi_threads(timeline);
    return any;
}

/* A scheduling context repeats its worker's tasks. */
static gboolean is_echo(const LensTrace *trace, guint32 index) {
    const LensContainer *owner =
        lens_trace_container(trace, lens_trace_lane(trace, index)->container);
    return owner->role == LENS_ROLE_WORKER &&
           lens_trace_worker(trace, owner->worker)->lane != index;
}

static gboolean changes(const LensVariable *variable) {
    for (gsize i = 1; i < variable->count; i++) {
        if (variable->values[i] != variable->values[0])
            return TRUE;
    }
    return FALSE;
}

static void show_ends(LensTimeline *timeline, const guint8 *passing) {
    const LensTrace *trace = timeline->trace;
    for (guint i = 0; i < trace->events->len; i++) {
        guint32 container = lens_trace_event(trace, i)->container;
        timeline->nodes[container].shown |= passing[container];
    }
    for (guint i = 0; i < trace->links->len; i++) {
        const LensLink *link = lens_trace_link(trace, i);
        if (lens_timeline_is_topology(trace, link))
            continue;
        timeline->nodes[link->from].shown |= passing[link->from];
        timeline->nodes[link->to].shown |= passing[link->to];
    }
}

/* Without `everything`, only the containers in which something happens. */
static gboolean show_containers(LensTimeline *timeline, const guint8 *passing,
                                const LensLaneFilter *filter, gboolean everything) {
    const LensTrace *trace = timeline->trace;
    for (guint i = trace->lanes->len; i-- > 0;) {
        const LensLane *lane = lens_trace_lane(trace, i);
        if (has_intervals(lane) && !is_echo(trace, i) &&
            (passing[lane->container] || names(filter, trace, lane->type)))
            show_lane(timeline, i, lane->container);
    }
    gboolean has_variables = !lens_params_has(timeline->params, "no-variables");
    for (guint i = trace->variables->len; has_variables && i-- > 0;) {
        const LensVariable *variable = lens_trace_variable(trace, i);
        LensTimelineNode *node = &timeline->nodes[variable->container];
        if (variable->count == 0 ||
            !((passing[variable->container] && (everything || changes(variable))) ||
              names(filter, trace, variable->type)))
            continue;
        timeline->next_variable[i] = node->first_variable;
        node->first_variable = i;
        node->shown = TRUE;
    }
    show_ends(timeline, passing);
    gboolean any = FALSE;
    g_autofree guint8 *is_parent = g_new0(guint8, trace->containers->len);
    for (guint i = trace->containers->len; i-- > 0;) {
        if (i > 0) {
            is_parent[lens_trace_container(trace, i)->parent] = TRUE;
            timeline->nodes[i].shown |= everything && passing[i] && !is_parent[i];
        }
        any |= timeline->nodes[i].shown;
    }
    return any;
}

gboolean lens_timeline_is_deep(const LensTimeline *timeline, guint32 lane) {
    return lens_trace_lane(timeline->trace, lane)->n_levels >
           (timeline->workers_only ? MAX_WORKER_LEVELS : MAX_INSET_LEVELS);
}

static guint count_hosts(const LensTimeline *timeline, guint32 type) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(timeline->hosts_of_type, GUINT_TO_POINTER(type)));
}

guint lens_timeline_count_hosts(const LensTimeline *timeline, guint32 state) {
    return count_hosts(timeline, lens_trace_state(timeline->trace, state)->type);
}

static void add_host(LensTimeline *timeline, guint32 index) {
    const LensLane *lane = lens_trace_lane(timeline->trace, index);
    guint n = count_hosts(timeline, lane->type) +
              (lens_timeline_is_deep(timeline, index) ? lane->n_levels : 1);
    g_hash_table_insert(timeline->hosts_of_type, GUINT_TO_POINTER(lane->type), GUINT_TO_POINTER(n));
}

static gboolean is_worker(const LensTrace *trace, guint32 container) {
    return lens_trace_container(trace, container)->role == LENS_ROLE_WORKER;
}

/* A worker is busy in a task, at whatever depth; anything else in any state but an idle one. */
static void measure_lanes(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    g_autofree guint8 *is_task = g_new(guint8, trace->states->len);
    g_autofree guint8 *is_active = g_new(guint8, trace->states->len);
    for (guint i = 0; i < trace->states->len; i++) {
        is_task[i] = lens_trace_state(trace, i)->class == LENS_CLASS_TASK;
        is_active[i] = lens_trace_state(trace, i)->class != LENS_CLASS_IDLE;
    }
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(LensLevelSum));
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(guint32)); /* or LENS_NONE */
    for (guint32 i = 0; i < trace->containers->len; i++) {
        for (guint32 index = timeline->nodes[i].first_lane; index != LENS_NONE;
             index = timeline->next_lane[index]) {
            const LensLane *lane = lens_trace_lane(trace, index);
            add_host(timeline, index);
            for (guint level = 0; level < lane->n_levels; level++) {
                LensLevelSum sum = {&lane->levels[level],
                                    is_worker(trace, i) ? is_task : is_active};
                guint32 owner = is_worker(trace, i) || level == 0 ? index : LENS_NONE;
                g_array_append_val(levels, sum);
                g_array_append_val(owners, owner);
            }
        }
    }
    lens_levels_sum(levels, timeline->range, timeline->totals, trace->states->len);
    for (guint i = 0; i < levels->len; i++) {
        guint32 owner = g_array_index(owners, guint32, i);
        if (owner != LENS_NONE)
            timeline->busy_of_lane[owner] += g_array_index(levels, LensLevelSum, i).sum;
    }
}

/* A container is as busy as the workers in and below it, or as all its lanes if there are none. */
static void measure_containers(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    for (guint i = trace->containers->len; i-- > 0;) {
        LensTimelineNode *node = &timeline->nodes[i];
        gboolean counts = is_worker(trace, i) || trace->workers->len == 0;
        for (guint32 lane = node->first_lane; counts && lane != LENS_NONE;
             lane = timeline->next_lane[lane]) {
            node->busy += timeline->busy_of_lane[lane];
            node->n_busy++;
        }
        node->n_busy += is_worker(trace, i) && node->shown && node->first_lane == LENS_NONE;
        if (i > 0) {
            LensTimelineNode *parent = &timeline->nodes[lens_trace_container(trace, i)->parent];
            parent->busy += node->busy;
            parent->n_busy += node->n_busy;
        }
    }
}

void lens_timeline_choose_contents(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    timeline->nodes = g_new(LensTimelineNode, trace->containers->len);
    for (guint i = 0; i < trace->containers->len; i++)
        timeline->nodes[i] = (LensTimelineNode){LENS_NONE, LENS_NONE, .row = LENS_NONE};
    timeline->next_lane = g_new(guint32, trace->lanes->len);
    timeline->next_variable = g_new(guint32, trace->variables->len);
    timeline->busy_of_lane = g_new0(double, trace->lanes->len);
    timeline->totals = g_new0(LensTotal, trace->states->len);

    g_autoptr(LensLaneFilter) filter = lens_lane_filter_new(timeline->params);
    g_autofree guint8 *passing = passing_new(trace, filter);
    gboolean is_main = lens_params_get_choice(timeline->params, "show") != LENS_SHOW_ALL;
    timeline->workers_only = is_main && show_workers(timeline, passing);
    gboolean any = timeline->workers_only ||
                   (is_main && show_containers(timeline, passing, filter, FALSE)) ||
                   show_containers(timeline, passing, filter, TRUE);
    if (!any && filter)
        lens_problems_add(timeline->result->problems, 0, _("no lane matches --lanes"));
    measure_lanes(timeline);
    measure_containers(timeline);
}
