#include "io/paje/starpu.h"

#include "base/number.h"

gint32 lens_starpu_split_rank(const char *name, const char **rest) {
    gsize n_digits = strspn(name, "0123456789");
    gint64 rank;
    *rest = name;
    if (name[n_digits] != '_' || !lens_parse_int((LensText){name, n_digits}, &rank) ||
        rank >= LENS_MAX_RANKS)
        return -1;
    *rest = name + n_digits + 1;
    return (gint32)rank;
}

LensRole lens_starpu_type_role(const char *type) {
    static const struct {
        const char *container, *state;
    } types[] = {
        [LENS_ROLE_PROGRAM] = {"Program"},
        [LENS_ROLE_MEMORY_NODE] = {"Memory Node"},
        [LENS_ROLE_MEMORY_MANAGER] = {"Memory Manager", "Memory Node State"},
        [LENS_ROLE_THREAD] = {"Thread", "Thread State"},
        [LENS_ROLE_WORKER] = {"Worker", "Worker State"},
        [LENS_ROLE_USER_THREAD] = {"User Thread", "User Thread State"},
        [LENS_ROLE_MPI_THREAD] = {"MPI Communication Thread", "Communication Thread State"},
    };
    for (LensRole role = LENS_ROLE_PROGRAM; role < G_N_ELEMENTS(types); role++)
        if (strcmp(type, types[role].container) == 0 || g_strcmp0(type, types[role].state) == 0)
            return role;
    return LENS_ROLE_OTHER;
}

guint32 lens_starpu_expand(LensDraft *draft, guint32 type, guint32 name) {
    const LensTrace *trace = draft->trace;
    if (!trace->is_starpu)
        return name;
    LensText word = lens_text(lens_trace_name(trace, name));
    const LensStarpuState *known =
        lens_starpu_state_find(lens_starpu_type_role(lens_trace_name(trace, type)), word);
    if (!known || !lens_text_is(word, known->abbreviation))
        return name;
    return lens_draft_intern(draft, lens_text(known->name));
}

static LensContainer *container_at(LensTrace *trace, guint32 index) {
    return &g_array_index(trace->containers, LensContainer, index);
}

/* Returns which containers have states. */
static gboolean *assign_roles(LensTrace *trace) {
    for (guint32 i = 1; i < trace->containers->len; i++) {
        LensContainer *container = container_at(trace, i);
        const char *rest;
        gint32 rank = lens_starpu_split_rank(lens_trace_name(trace, container->name), &rest);
        container->rank = rank >= 0 ? rank : container_at(trace, container->parent)->rank;
        container->role = lens_starpu_type_role(lens_trace_name(trace, container->type));
    }
    gboolean *has_states = g_new0(gboolean, trace->containers->len);
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        LensContainer *container = container_at(trace, lane->container);
        if (lane->levels[0].count == 0 || lens_trace_is_context(trace, lane->type))
            continue;
        has_states[lane->container] = TRUE;
        if (container->type == 0 && lane->container != 0)
            container->role = lens_starpu_type_role(lens_trace_name(trace, lane->type));
    }
    return has_states;
}

/* "CUDA" for "1_CUDA0_0". Up to 1.1 a worker may have only its thread's number for a name. */
static guint32 worker_kind(LensDraft *draft, const LensContainer *container) {
    const char *name, *node;
    lens_starpu_split_rank(lens_trace_name(draft->trace, container->name), &name);
    gsize length = strlen(name);
    while (length > 0 && strchr("0123456789_ ", name[length - 1]))
        length--;
    if (length > 0)
        return lens_draft_intern(draft, (LensText){name, length});
    guint32 parent_name = lens_trace_container(draft->trace, container->parent)->name;
    lens_starpu_split_rank(lens_trace_name(draft->trace, parent_name), &node);
    gboolean on_device = g_str_has_prefix(node, "MEMNODE") && strcmp(node, "MEMNODE0") != 0;
    return lens_draft_intern(draft, lens_text(on_device ? "Accelerator" : "CPU"));
}

/* The number in an alias such as "w3", or -1. */
static gint32 worker_id(const LensDraft *draft, guint32 container) {
    const char *alias;
    gint64 id;
    guint32 word = lens_draft_origin(draft, container)->alias;
    lens_starpu_split_rank(lens_trace_name(draft->trace, word), &alias);
    if (*alias != 'w' || !lens_parse_int(lens_text(alias + 1), &id) || id < 0 || id > G_MAXINT32)
        return -1;
    return (gint32)id;
}

static gint compare_workers(gconstpointer a, gconstpointer b, gpointer data) {
    const LensTrace *trace = data;
    return lens_natural_compare(
        lens_trace_name(trace, lens_trace_container(trace, *(const guint32 *)a)->name),
        lens_trace_name(trace, lens_trace_container(trace, *(const guint32 *)b)->name));
}

/* Before 1.2, tasks are states of the threads, and the workers under them are empty or absent. */
static gboolean tasks_are_on_threads(const LensTrace *trace, const gboolean *has_states) {
    for (guint32 i = 1; i < trace->containers->len; i++)
        if (has_states[i] && lens_trace_container(trace, i)->role == LENS_ROLE_WORKER)
            return FALSE;
    return TRUE;
}

static void add_workers(LensDraft *draft, const gboolean *has_states) {
    LensTrace *trace = draft->trace;
    const gboolean on_threads = tasks_are_on_threads(trace, has_states);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 1; i < trace->containers->len; i++) {
        const LensContainer *container = container_at(trace, i);
        if (container->role == LENS_ROLE_WORKER ||
            (on_threads && container->role == LENS_ROLE_THREAD && has_states[i] &&
             container->last_child == LENS_NONE))
            g_array_append_val(found, i);
    }
    g_array_sort_with_data(found, compare_workers, trace);

    g_auto(LensIdMap) counts = {0}; /* the last place given, by rank */
    for (guint i = 0; i < found->len; i++) {
        guint32 index = g_array_index(found, guint32, i), holder = index;
        LensContainer *container = container_at(trace, index);
        gint32 place = (gint32)(lens_id_map_get(&counts, container->rank) + 1);
        lens_id_map_set(&counts, container->rank, place);
        gint32 id = worker_id(draft, index);
        if (on_threads && has_states[container->parent] &&
            container_at(trace, container->parent)->role == LENS_ROLE_THREAD) {
            holder = container->parent;
            container->role = LENS_ROLE_OTHER;
        }
        guint32 worker = lens_trace_add_worker(trace, holder, id >= 0 ? id : place,
                                               worker_kind(draft, container));
        g_array_index(trace->workers, LensWorker, worker).name = container->name;
    }
}

static void classify_states(LensTrace *trace) {
    g_auto(LensIdMap) worker_types = {0};
    for (guint i = 0; i < trace->workers->len; i++)
        lens_id_map_set(&worker_types,
                        lens_trace_lane(trace, lens_trace_worker(trace, i)->lane)->type, i);
    for (guint i = 0; i < trace->states->len; i++) {
        LensState *state = &g_array_index(trace->states, LensState, i);
        if (state->class == LENS_CLASS_TASK)
            continue;
        const char *name = lens_trace_name(trace, state->name);
        const LensStarpuState *known = lens_starpu_state_find(
            lens_starpu_type_role(lens_trace_name(trace, state->type)), lens_text(name));
        if (lens_trace_is_context(trace, state->type))
            state->class = LENS_CLASS_ECHO;
        else if (known && strcmp(name, known->name) == 0)
            state->class = known->class;
        else if (lens_id_map_get(&worker_types, state->type) != LENS_NONE)
            state->class = LENS_CLASS_TASK;
        else
            state->class = LENS_CLASS_RUNTIME;
    }
}

static void classify_variables(LensTrace *trace) {
    for (guint i = 0; i < trace->variables->len; i++) {
        LensVariable *variable = &g_array_index(trace->variables, LensVariable, i);
        const char *type = lens_trace_name(trace, variable->type);
        if (strcmp(type, "Number of Ready Tasks") == 0 || strcmp(type, "Number of tasks") == 0)
            variable->role = LENS_VARIABLE_READY;
        else if (strcmp(type, "Number of Submitted Uncompleted Tasks") == 0)
            variable->role = LENS_VARIABLE_SUBMITTED;
        else if (strcmp(type, "Used (MB)") == 0)
            variable->role = LENS_VARIABLE_MEMORY;
    }
}

static void classify_links(LensTrace *trace) {
    for (guint i = 0; i < trace->links->len; i++) {
        LensLink *link = &g_array_index(trace->links, LensLink, i);
        LensRole role = lens_trace_container(trace, link->from)->role;
        if (role == LENS_ROLE_MEMORY_MANAGER || role == LENS_ROLE_MEMORY_NODE)
            link->kind = LENS_LINK_TRANSFER;
        else if (role == LENS_ROLE_MPI_THREAD || role == LENS_ROLE_PROGRAM)
            link->kind = LENS_LINK_MESSAGE;
        else
            continue;
        if (!lens_parse_int(lens_text(lens_trace_name(trace, link->value)), &link->bytes) ||
            link->bytes < 0)
            link->bytes = -1;
    }
}

static void find_profiled_range(LensTrace *trace) {
    guint32 start = lens_names_find(trace->names, lens_text("start_profiling"));
    guint32 stop = lens_names_find(trace->names, lens_text("stop_profiling"));
    for (guint i = 0; i < trace->events->len; i++) {
        const LensEvent *event = lens_trace_event(trace, i);
        if (event->value == start && trace->profiled.start == LENS_NO_TIME)
            trace->profiled.start = event->time;
        /* Recording that resumes after the last pause goes on to the end. */
        if (event->value == start || event->value == stop)
            trace->profiled.end = event->value == stop ? event->time : LENS_NO_TIME;
    }
}

void lens_starpu_finish(LensDraft *draft, LensTime end) {
    LensTrace *trace = draft->trace;
    if (!trace->is_starpu) {
        lens_trace_finish(trace, end);
        return;
    }
    g_autofree gboolean *has_states = assign_roles(trace);
    add_workers(draft, has_states);

    /* Until they are collected, the tasks are mere details that refer to lanes. */
    GArray *details = g_steal_pointer(&trace->tasks);
    trace->tasks = g_array_new(FALSE, FALSE, sizeof(LensTask));
    lens_trace_finish(trace, end);
    g_array_unref(trace->tasks);
    trace->tasks = details;

    classify_states(trace);
    classify_variables(trace);
    classify_links(trace);
    find_profiled_range(trace);
    if (!draft->states_only)
        lens_starpu_collect_tasks(trace);
}
