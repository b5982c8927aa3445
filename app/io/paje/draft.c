#include "io/paje/draft.h"

void lens_draft_init(LensDraft *draft, LensInput *input) {
    *draft = (LensDraft){.input = input,
                         .trace = lens_trace_new(9, 1000),
                         .origins = g_array_new(FALSE, FALSE, sizeof(LensOrigin))};
    draft->states_only = lens_input_get_load(input)->detail == LENS_DETAIL_STATES;
    LensOrigin root = {.parent = LENS_NONE};
    g_array_append_val(draft->origins, root);
    lens_id_map_set(&draft->by_name, lens_draft_intern(draft, lens_text("0")), 0);
    lens_id_map_set(&draft->by_name, lens_draft_intern(draft, lens_text("/")), 0);
    lens_draft_set_producer(draft, FALSE);
    draft->trace->sets_tasks_once = TRUE;
}

void lens_draft_clear(LensDraft *draft) {
    g_clear_pointer(&draft->trace, lens_trace_free);
    g_clear_pointer(&draft->origins, g_array_unref);
    g_clear_error(&draft->error);
    LensIdMap *maps[] = {&draft->by_alias, &draft->by_name, &draft->lanes, &draft->variables,
                         &draft->states};
    for (gsize i = 0; i < G_N_ELEMENTS(maps); i++)
        lens_id_map_clear(maps[i]);
}

void lens_draft_refuse(LensDraft *draft, const char *limit_name, gint64 limit) {
    if (!draft->error)
        lens_input_refuse(draft->input, draft->line, &draft->error, limit_name, limit);
}

void lens_draft_set_producer(LensDraft *draft, gboolean is_starpu) {
    LensTrace *trace = draft->trace;
    trace->is_starpu = is_starpu;
    trace->unit_ms = lens_input_get_load(draft->input)->unit_ms;
    if (trace->unit_ms == 0)
        trace->unit_ms = is_starpu ? 1 : 1000;
    trace->digits = trace->unit_ms > 1 ? 9 : 6;
}

gboolean lens_draft_make_room(LensDraft *draft, double time) {
    const double limit = (double)LENS_DRAFT_MAX_TIME;
    if (!(fabs(time) < limit) || draft->trace->digits == 0 ||
        fabs(time) * pow(10, draft->trace->digits) < limit * 0.99)
        return FALSE;
    lens_trace_coarsen(draft->trace);
    if (lens_trace_to_ms(draft->trace, 1) > 2e-6)
        lens_draft_warn(draft, _("a time is too large to keep in nanoseconds, so all times lose "
                                 "their last digits"));
    return TRUE;
}

guint32 lens_draft_intern(LensDraft *draft, LensText text) {
    guint32 name = lens_names_intern(draft->trace->names, text);
    if (G_UNLIKELY(name > LENS_MAX_NAMES) &&
        lens_names_count_distinct(draft->trace->names) > LENS_MAX_NAMES)
        lens_draft_refuse(draft, _("the number of distinct names"), LENS_MAX_NAMES);
    return name;
}

guint32 lens_draft_append(LensDraft *draft, LensText text) {
    guint32 name = lens_names_append(draft->trace->names, text);
    if (G_UNLIKELY(name > LENS_MAX_LINKS_AND_EVENTS))
        lens_draft_refuse(draft, _("the number of links and events"), LENS_MAX_LINKS_AND_EVENTS);
    return name;
}

gboolean lens_draft_is_cut_word(const LensDraft *draft, LensText word) {
    const LensNames *names = draft->trace->names;
    if (lens_names_find(names, word) != LENS_NONE)
        return FALSE;
    for (guint32 name = 1; name < lens_names_count(names); name++)
        if (strncmp(lens_names_get(names, name), word.data, word.length) == 0)
            return TRUE;
    return FALSE;
}

guint32 lens_draft_find_container(const LensDraft *draft, guint32 word) {
    guint32 container = lens_id_map_get(&draft->by_alias, word);
    return container != LENS_NONE ? container : lens_id_map_get(&draft->by_name, word);
}

static guint32 add_container(LensDraft *draft, LensOrigin origin, guint32 name, guint32 type,
                             LensTime time) {
    if (draft->origins->len > LENS_MAX_CONTAINERS)
        lens_draft_refuse(draft, _("the number of containers"), LENS_MAX_CONTAINERS);
    g_array_append_val(draft->origins, origin);
    return lens_trace_add_container(draft->trace, name, type, origin.parent, LENS_ROLE_OTHER, time);
}

guint32 lens_draft_use_container(LensDraft *draft, guint32 word, LensTime time) {
    guint32 container = lens_draft_find_container(draft, word);
    if (container == LENS_NONE) {
        container = add_container(draft, (LensOrigin){word, 0, draft->line}, word, 0, time);
        lens_id_map_set(&draft->by_alias, word, container);
    }
    return container;
}

static guint32 find_waiting(const LensDraft *draft, guint32 word) {
    guint32 container = lens_id_map_get(&draft->by_alias, word);
    if (container == LENS_NONE || lens_draft_origin(draft, container)->line == 0)
        return LENS_NONE;
    return container;
}

guint32 lens_draft_create_container(LensDraft *draft, guint32 alias, guint32 name, guint32 type,
                                    guint32 parent, LensTime time) {
    LensOrigin origin = {alias, parent, 0};
    guint32 index = find_waiting(draft, alias);
    if (index == LENS_NONE)
        index = find_waiting(draft, name);
    if (index == LENS_NONE) {
        index = add_container(draft, origin, name, type, time);
    } else {
        LensContainer *container = &g_array_index(draft->trace->containers, LensContainer, index);
        container->name = name;
        container->type = type;
        container->start = time;
        *lens_draft_origin(draft, index) = origin;
        draft->parents_changed = TRUE;
    }
    lens_id_map_set(&draft->by_alias, alias, index);
    guint32 named = lens_id_map_get(&draft->by_name, name);
    if (named == LENS_NONE || lens_trace_container(draft->trace, named)->end != LENS_NO_TIME)
        lens_id_map_set(&draft->by_name, name, index);
    return index;
}

guint32 lens_draft_lane(LensDraft *draft, guint32 container, guint32 type) {
    const guint32 fresh = draft->trace->lanes->len;
    guint32 lane = lens_id_map_claim(&draft->lanes, lens_id_pair(container, type), fresh);
    if (lane == fresh)
        lens_trace_add_lane(draft->trace, container, type);
    return lane;
}

guint32 lens_draft_variable(LensDraft *draft, guint32 container, guint32 type) {
    const guint32 fresh = draft->trace->variables->len;
    guint32 variable = lens_id_map_claim(&draft->variables, lens_id_pair(container, type), fresh);
    if (variable == fresh)
        lens_trace_add_variable(draft->trace, container, type, LENS_VARIABLE_OTHER);
    return variable;
}

guint32 lens_draft_state(LensDraft *draft, guint32 type, guint32 name, gint32 rgb) {
    return lens_trace_claim_state(draft->trace, &draft->states,
                                  (LensState){name, type, LENS_CLASS_OTHER, rgb});
}

static void renumber_references(LensTrace *trace, const guint32 *moved) {
    for (guint i = 0; i < trace->lanes->len; i++) {
        LensLane *lane = &g_array_index(trace->lanes, LensLane, i);
        lane->container = moved[lane->container];
    }
    for (guint i = 0; i < trace->variables->len; i++) {
        LensVariable *variable = &g_array_index(trace->variables, LensVariable, i);
        variable->container = moved[variable->container];
    }
    for (guint i = 0; i < trace->events->len; i++) {
        LensEvent *event = &g_array_index(trace->events, LensEvent, i);
        event->container = moved[event->container];
    }
    for (guint i = 0; i < trace->links->len; i++) {
        LensLink *link = &g_array_index(trace->links, LensLink, i);
        link->container = moved[link->container];
        link->from = moved[link->from];
        link->to = moved[link->to];
    }
}

/* Adds every container again, each after its ancestors. A cycle is cut and hung on the root. */
static void rebuild_tree(LensDraft *draft) {
    LensTrace *trace = draft->trace;
    const guint32 n = trace->containers->len, pending = LENS_NONE - 1;
    g_autoptr(GArray) containers = g_array_copy(trace->containers);
    g_autoptr(GArray) origins = g_array_copy(draft->origins);
    g_autofree guint32 *moved = g_new(guint32, n), *path = g_new(guint32, n);
    memset(moved, 0xff, n * sizeof *moved);
    moved[0] = 0;
    g_array_set_size(trace->containers, 1);
    g_array_set_size(draft->origins, 1);
    g_array_index(trace->containers, LensContainer, 0).last_child = LENS_NONE;

    for (guint32 i = 1; i < n; i++) {
        guint32 depth = 0, at = i;
        for (; moved[at] == LENS_NONE; at = g_array_index(origins, LensOrigin, at).parent) {
            moved[at] = pending;
            path[depth++] = at;
        }
        guint32 parent = moved[at] == pending ? 0 : moved[at];
        while (depth > 0) {
            at = path[--depth];
            const LensContainer *old = &g_array_index(containers, LensContainer, at);
            LensOrigin origin = g_array_index(origins, LensOrigin, at);
            origin.parent = parent;
            parent = moved[at] = add_container(draft, origin, old->name, old->type, old->start);
            g_array_index(trace->containers, LensContainer, parent).end = old->end;
        }
    }
    renumber_references(trace, moved);
}

void lens_draft_settle_containers(LensDraft *draft) {
    if (draft->parents_changed)
        rebuild_tree(draft);
    for (guint i = 1; i < draft->trace->containers->len; i++) {
        LensContainer *container = &g_array_index(draft->trace->containers, LensContainer, i);
        LensTime limit = lens_trace_container(draft->trace, container->parent)->end;
        if (limit != LENS_NO_TIME && (container->end == LENS_NO_TIME || container->end > limit))
            container->end = limit;
        if (container->end != LENS_NO_TIME)
            container->end = MAX(container->end, container->start);
    }
}

void lens_draft_publish(LensDraft *draft, const char *writer, GPtrArray *runs) {
    LensTrace *trace = g_steal_pointer(&draft->trace);
    gsize n_intervals = 0;
    for (guint i = 0; i < trace->lanes->len; i++)
        for (guint level = 0; level < lens_trace_lane(trace, i)->n_levels; level++)
            n_intervals += lens_trace_lane(trace, i)->levels[level].count;

    g_autoptr(GString) contents = g_string_new(trace->is_starpu ? "StarPU" : writer);
    if (trace->n_ranks > 1)
        g_string_append_printf(contents, ", %d ranks", trace->n_ranks);
    if (trace->is_starpu)
        g_string_append_printf(contents, ", %u workers, %u tasks", trace->workers->len,
                               trace->tasks->len);
    LensSource *source = lens_input_get_source(draft->input);
    LensSpan span = {lens_trace_to_unit(trace, trace->span.start),
                     lens_trace_to_unit(trace, trace->span.end)};
    lens_source_describe(source, span, lens_trace_unit_name(trace),
                         "%s, %u containers, %zu states, %u events, %u variables, %u links",
                         contents->str, trace->containers->len - 1, n_intervals, trace->events->len,
                         trace->variables->len, trace->links->len);
    LensRun *run = lens_run_new(source);
    run->trace = trace;
    g_ptr_array_add(runs, run);
}
