#include "io/paje/actions.h"

#include "base/number.h"
#include "io/paje/starpu.h"

#define LONGEST_ABBREVIATION 3
#define FIELD(name) lens_paje_field(event, line, LENS_FIELD_##name)

void lens_paje_actions_init(LensPajeActions *actions, LensInput *input) {
    *actions = (LensPajeActions){.epoch = 1};
    lens_draft_init(&actions->draft, input);
    lens_paje_types_init(&actions->types, &actions->draft);
    lens_changes_init(&actions->changes, &actions->draft);
}

void lens_paje_actions_clear(LensPajeActions *actions) {
    lens_id_map_clear(&actions->mpi_threads);
    lens_paje_links_clear(&actions->links);
    lens_changes_clear(&actions->changes);
    lens_paje_types_clear(&actions->types);
    lens_draft_clear(&actions->draft);
}

/* The rank in the alias of StarPU's MPI thread, or -1. Links leave out the zeros that pad it. */
static gint32 mpi_thread_rank(const LensDraft *draft, guint32 word) {
    const char *rest, *alias = lens_trace_name(draft->trace, word);
    gint32 rank = lens_starpu_split_rank(alias, &rest);
    return draft->trace->is_starpu && strcmp(rest, "mpict") == 0 ? rank : -1;
}

static guint32 use_container(LensPajeActions *actions, LensText text, LensTime time) {
    LensDraft *draft = &actions->draft;
    guint32 word = lens_draft_intern(draft, text);
    guint32 container = lens_draft_find_container(draft, word);
    if (container == LENS_NONE && mpi_thread_rank(draft, word) >= 0)
        container = lens_id_map_get(&actions->mpi_threads, mpi_thread_rank(draft, word));
    return container != LENS_NONE ? container : lens_draft_use_container(draft, word, time);
}

static void create_container(LensPajeActions *actions, const LensPajeEvent *event,
                             const LensPajeLine *line, LensTime time) {
    LensDraft *draft = &actions->draft;
    guint32 name = lens_draft_intern(draft, FIELD(NAME));
    guint32 alias = FIELD(ALIAS).length ? lens_draft_intern(draft, FIELD(ALIAS)) : name;
    guint32 type_index = lens_paje_types_use(&actions->types, FIELD(TYPE));
    const LensPajeType type = *lens_paje_type(&actions->types, type_index);

    guint32 old = lens_id_map_get(&draft->by_alias, alias);
    if (old != LENS_NONE && lens_draft_origin(draft, old)->line == 0 &&
        lens_trace_container(draft->trace, old)->end == LENS_NO_TIME) {
        lens_draft_warn(draft, _("the container “%s” is created twice; the two are read as one"),
                        lens_trace_name(draft->trace, alias));
        return;
    }
    if (old != LENS_NONE && lens_draft_origin(draft, old)->line == 0 &&
        time < lens_trace_container(draft->trace, old)->end)
        lens_draft_warn(draft,
                        _("the container “%s” is created again before its end; if the file "
                          "holds several traces, their states are added up"),
                        lens_trace_name(draft->trace, alias));
    actions->epoch += lens_draft_find_container(draft, alias) != LENS_NONE ||
                      lens_draft_find_container(draft, name) != LENS_NONE;

    /* A container may have the alias 0 without hiding the root from its siblings. */
    guint32 parent = type.is_top_level && lens_text_is(FIELD(CONTAINER), "0")
                         ? 0
                         : use_container(actions, FIELD(CONTAINER), time);
    guint32 container = lens_draft_create_container(draft, alias, name, type.name, parent, time);
    if (mpi_thread_rank(draft, alias) >= 0)
        lens_id_map_set(&actions->mpi_threads, mpi_thread_rank(draft, alias), container);
}

LensPajeMeaning lens_paje_actions_resolve(LensPajeActions *actions, const LensPajeEvent *event,
                                          const LensPajeLine *line, LensTime time) {
    guint32 container = use_container(actions, FIELD(CONTAINER), time);
    guint32 type = lens_paje_types_use(&actions->types, FIELD(TYPE));
    LensPajeMeaning meaning = {container, type};
    if (lens_paje_event_is_link(event)) {
        meaning.endpoint = use_container(actions, FIELD(ENDPOINT), time);
        meaning.value = lens_paje_types_value_name(&actions->types, type, FIELD(VALUE));
    } else if (event->action != LENS_PAJE_NEW_EVENT) {
        guint32 type_name = lens_paje_type(&actions->types, type)->name;
        meaning.target = event->action <= LENS_PAJE_RESET_STATE
                             ? lens_draft_lane(&actions->draft, container, type_name)
                             : lens_draft_variable(&actions->draft, container, type_name);
        meaning.state = event->action <= LENS_PAJE_PUSH_STATE
                            ? lens_paje_types_state(&actions->types, type, FIELD(VALUE))
                            : LENS_NONE;
    }
    return meaning;
}

void lens_paje_actions_prefetch(const LensPajeActions *actions, const LensText *containers,
                                const LensText *values, LensText likely_type, guint n) {
    const LensDraft *draft = &actions->draft;
    guint32 words[LENS_PAJE_AHEAD_LINES];
    if (draft->trace->states->len > LENS_PAJE_CACHED_STATES)
        lens_names_find_each(draft->trace->names, values, n, words);
    const LensPajeType *type = lens_paje_types_find(&actions->types, likely_type);
    if (!type || draft->trace->lanes->len <= LENS_PAJE_CACHED_LANES)
        return;
    lens_names_find_each(draft->trace->names, containers, n, words);
    for (guint i = 0; i < n; i++)
        lens_id_map_prefetch(&draft->by_alias, words[i]);
    for (guint i = 0; i < n; i++)
        lens_id_map_prefetch(&draft->lanes,
                             lens_id_pair(lens_draft_find_container(draft, words[i]), type->name));
}

static void add_details(LensTrace *trace, const LensPajeEvent *event, const LensPajeLine *line,
                        LensTime time, guint32 lane) {
    LensText details[LENS_N_FIELDS];
    for (LensField field = LENS_FIELD_SIZE; field < LENS_N_FIELDS; field++)
        details[field] = lens_paje_field(event, line, field);
    lens_starpu_add_details(trace, lane, time, details);
}

static void describe_task(LensPajeActions *actions, const LensPajeEvent *event,
                          const LensPajeLine *line, LensTime time, guint32 lane, guint32 state) {
    LensDraft *draft = &actions->draft;
    const LensState meant = *lens_trace_state(draft->trace, state);
    LensChangeKind kind = LENS_CHANGE_REPEAT;
    if (!lens_trace_is_context(draft->trace, meant.type)) {
        const char *long_name = lens_trace_name(draft->trace, meant.name);
        /* A task named like an abbreviation was taken for the runtime's state. */
        if (!lens_text_is(FIELD(VALUE), long_name) &&
            lens_starpu_state_find(LENS_ROLE_WORKER, lens_text(long_name))) {
            state = lens_draft_state(draft, meant.type, lens_draft_intern(draft, FIELD(VALUE)), -1);
            kind = LENS_CHANGE_RENAME;
        }
        if (FIELD(VALUE).length <= LONGEST_ABBREVIATION)
            g_array_index(draft->trace->states, LensState, state).class = LENS_CLASS_TASK;
        if (!draft->states_only)
            add_details(draft->trace, event, line, time, lane);
    }
    lens_changes_add_state(&actions->changes, lane, time, kind, state);
}

static gboolean change(LensPajeActions *actions, const LensPajeEvent *event,
                       const LensPajeLine *line, LensTime time) {
    double value = 0;
    if (event->action >= LENS_PAJE_SET_VARIABLE && !lens_parse_real(FIELD(VALUE), &value))
        return FALSE;
    if (!isfinite(value)) {
        lens_draft_warn(&actions->draft, _("ignored a variable's value that is not finite"));
        return TRUE;
    }
    const LensPajeMeaning meaning = lens_paje_actions_resolve(actions, event, line, time);
    if (actions->draft.trace->is_starpu && lens_paje_event_has_details(event))
        describe_task(actions, event, line, time, meaning.target, meaning.state);
    else
        lens_paje_actions_change(actions, event->action, &meaning, time, &value);
    return TRUE;
}

void lens_paje_actions_add_event(LensPajeActions *actions, const LensPajeMeaning *meaning,
                                 LensTime time, LensText value) {
    if (actions->draft.states_only)
        return;
    LensTrace *trace = actions->draft.trace;
    const LensPajeType *declared = lens_paje_type(&actions->types, meaning->state);
    LensEvent added = {time, meaning->target, declared->name};
    /* StarPU's numbers are jobs and addresses, which are not worth looking up. */
    if (trace->is_starpu && !declared->has_values && value.length > 0 &&
        g_ascii_isdigit(value.data[0]))
        added.value = lens_draft_append(&actions->draft, value);
    else
        added.value = lens_paje_types_value_name(&actions->types, meaning->state, value);
    g_array_append_val(trace->events, added);
}

void lens_paje_actions_add_link_end(LensPajeActions *actions, LensPajeAction action,
                                    const LensPajeMeaning *meaning, LensTime time, LensText key,
                                    gint64 bytes) {
    const gboolean starts = action == LENS_PAJE_START_LINK;
    const LensLink half = {.start = starts ? time : LENS_NO_TIME,
                           .end = starts ? LENS_NO_TIME : time,
                           .bytes = bytes,
                           .container = meaning->target,
                           .from = meaning->endpoint,
                           .to = meaning->endpoint,
                           .type = lens_paje_type(&actions->types, meaning->state)->name,
                           .value = meaning->value};
    lens_paje_links_add(&actions->links, &actions->draft, &half, key);
}

static void add_event_or_link_end(LensPajeActions *actions, const LensPajeEvent *event,
                                  const LensPajeLine *line, LensTime time) {
    const LensPajeMeaning meaning = lens_paje_actions_resolve(actions, event, line, time);
    if (event->action == LENS_PAJE_NEW_EVENT) {
        lens_paje_actions_add_event(actions, &meaning, time, FIELD(VALUE));
        return;
    }
    gint64 bytes;
    if (!FIELD(SIZE).length || !lens_parse_fixed(FIELD(SIZE), 0, &bytes) || bytes < 0)
        bytes = -1;
    lens_paje_actions_add_link_end(actions, event->action, &meaning, time, FIELD(KEY), bytes);
}

gboolean lens_paje_actions_apply(LensPajeActions *actions, const LensPajeEvent *event,
                                 const LensPajeLine *line, LensTime time) {
    LensPajeTypes *types = &actions->types;
    LensText alias = FIELD(ALIAS).length ? FIELD(ALIAS) : FIELD(NAME);
    switch (event->action) {
    case LENS_PAJE_NEW_EVENT:
    case LENS_PAJE_START_LINK:
    case LENS_PAJE_END_LINK:
        add_event_or_link_end(actions, event, line, time);
        break;
    case LENS_PAJE_CREATE_CONTAINER:
        create_container(actions, event, line, time);
        break;
    case LENS_PAJE_DESTROY_CONTAINER:
        lens_trace_end_container(actions->draft.trace, use_container(actions, FIELD(NAME), time),
                                 time);
        break;
    case LENS_PAJE_DEFINE_TYPE:
        actions->epoch += lens_paje_types_define(types, alias, FIELD(NAME), FIELD(TYPE));
        break;
    case LENS_PAJE_DEFINE_VALUE:
        actions->epoch += lens_paje_types_define_value(
            types, lens_paje_types_use(types, FIELD(TYPE)), alias, FIELD(NAME), FIELD(COLOR));
        break;
    case LENS_PAJE_UNKNOWN:
        lens_draft_warn(&actions->draft, _("ignored a kind of event that is not part of Paje"));
        break;
    default:
        return change(actions, event, line, time);
    }
    return TRUE;
}

void lens_paje_actions_finish(LensPajeActions *actions, LensTime end) {
    LensDraft *draft = &actions->draft;
    for (guint32 i = 1; i < draft->origins->len; i++) {
        const LensOrigin *origin = lens_draft_origin(draft, i);
        if (origin->line != 0)
            lens_input_warn(draft->input, origin->line,
                            _("the container “%s” is used but never created"),
                            lens_trace_name(draft->trace, origin->alias));
    }
    lens_paje_links_finish(&actions->links, draft);
    lens_draft_settle_containers(draft);
    lens_changes_finish(&actions->changes);
    lens_starpu_finish(draft, end);
}
