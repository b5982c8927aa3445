#include "io/paje/header.h"

#include "io/csv.h"
#include "io/paje/bytes.h"

enum {
    TIME = 1 << LENS_FIELD_TIME,
    TYPE = 1 << LENS_FIELD_TYPE,
    NAME = 1 << LENS_FIELD_NAME,
    VALUE = 1 << LENS_FIELD_VALUE,
    ENTITY = TIME | TYPE | 1 << LENS_FIELD_CONTAINER,
    LINK = ENTITY | 1 << LENS_FIELD_KEY | 1 << LENS_FIELD_ENDPOINT,
};

static const struct {
    const char *name;
    LensPajeAction action;
    guint needs;
} actions[] = {
    {"PajeSetState", LENS_PAJE_SET_STATE, ENTITY | VALUE},
    {"PajePushState", LENS_PAJE_PUSH_STATE, ENTITY | VALUE},
    {"PajePopState", LENS_PAJE_POP_STATE, ENTITY},
    {"PajeResetState", LENS_PAJE_RESET_STATE, ENTITY},
    {"PajeSetVariable", LENS_PAJE_SET_VARIABLE, ENTITY | VALUE},
    {"PajeAddVariable", LENS_PAJE_ADD_VARIABLE, ENTITY | VALUE},
    {"PajeSubVariable", LENS_PAJE_SUB_VARIABLE, ENTITY | VALUE},
    {"PajeNewEvent", LENS_PAJE_NEW_EVENT, ENTITY | VALUE},
    {"PajeStartLink", LENS_PAJE_START_LINK, LINK},
    {"PajeEndLink", LENS_PAJE_END_LINK, LINK},
    {"PajeCreateContainer", LENS_PAJE_CREATE_CONTAINER, ENTITY | NAME},
    {"PajeDestroyContainer", LENS_PAJE_DESTROY_CONTAINER, TIME | NAME},
    {"PajeDefineContainerType", LENS_PAJE_DEFINE_TYPE, NAME},
    {"PajeDefineStateType", LENS_PAJE_DEFINE_TYPE, NAME},
    {"PajeDefineEventType", LENS_PAJE_DEFINE_TYPE, NAME},
    {"PajeDefineVariableType", LENS_PAJE_DEFINE_TYPE, NAME},
    {"PajeDefineLinkType", LENS_PAJE_DEFINE_TYPE, NAME},
    {"PajeDefineEntityValue", LENS_PAJE_DEFINE_VALUE, TYPE | NAME},
};

void lens_paje_header_init(LensPajeHeader *header) {
    *header = (LensPajeHeader){.events = g_ptr_array_new_with_free_func(g_free)};
}

void lens_paje_header_clear(LensPajeHeader *header) {
    lens_id_map_clear(&header->others);
    g_ptr_array_unref(header->events);
    g_free(header->open);
}

/* LENS_PAJE_SMALL_IDS unless the id is a number below that. */
static guint small_id(LensText id) {
    guint number = 0;
    for (gsize i = 0; i < id.length; i++) {
        if (i == 3 || !g_ascii_isdigit(id.data[i]))
            return LENS_PAJE_SMALL_IDS;
        number = number * 10 + (id.data[i] - '0');
    }
    return number;
}

static void check_fields(LensPajeEvent *event, LensDraft *draft, const char *id) {
    guint needs = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        if (actions[i].action == event->action)
            needs = actions[i].needs;

    guint16 *places = event->places;
    if (!places[LENS_FIELD_NAME])
        places[LENS_FIELD_NAME] = places[LENS_FIELD_ALIAS];
    if (!places[LENS_FIELD_NAME] && event->action == LENS_PAJE_DESTROY_CONTAINER)
        places[LENS_FIELD_NAME] = places[LENS_FIELD_CONTAINER];
    if (!places[LENS_FIELD_ALIAS])
        places[LENS_FIELD_ALIAS] = places[LENS_FIELD_NAME];
    for (LensField field = 0; field < LENS_N_FIELDS && !draft->error; field++) {
        if (!(needs & 1U << field))
            continue;
        event->n_needed = MAX(event->n_needed, places[field]);
        if (!places[field])
            lens_input_fail(draft->input, draft->line, &draft->error,
                            _("expected a field named %s in the definition of event %s"),
                            lens_field_name(field), id);
    }
}

static void end_block(LensPajeHeader *header, LensDraft *draft) {
    if (!header->open)
        return;
    LensPajeEvent *event = g_steal_pointer(&header->open);
    const char *id = lens_trace_name(draft->trace, header->open_id);
    check_fields(event, draft, id);
    g_ptr_array_add(header->events, event);
    guint number = small_id(lens_text(id));
    if (number < LENS_PAJE_SMALL_IDS) {
        header->small[number] = event;
        header->revision++;
    } else {
        lens_id_map_set(&header->others, header->open_id, header->events->len - 1);
    }
}

static void start_block(LensPajeHeader *header, LensDraft *draft, LensText rest) {
    LensText name, id;
    if (!lens_text_next_word(&rest, &name) || !lens_text_next_word(&rest, &id)) {
        lens_input_fail(draft->input, draft->line, &draft->error,
                        _("expected an event's name and number after %%EventDef"));
        return;
    }
    header->open = g_new0(LensPajeEvent, 1);
    header->open_id = lens_draft_intern(draft, id);
    header->open->action = LENS_PAJE_UNKNOWN;
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        if (lens_csv_field_is(name, actions[i].name))
            header->open->action = actions[i].action;
}

void lens_paje_header_add_line(LensPajeHeader *header, LensDraft *draft, LensText line) {
    LensText word;
    if (!lens_text_next_word(&line, &word) || word.data[0] == '#')
        return;
    if (lens_csv_field_is(word, "EndEventDef")) {
        end_block(header, draft);
    } else if (lens_csv_field_is(word, "EventDef")) {
        end_block(header, draft);
        if (!draft->error)
            start_block(header, draft, line);
    } else if (header->open && header->open->n_fields == LENS_MAX_COLUMNS) {
        lens_draft_refuse(draft, _("the number of columns"), LENS_MAX_COLUMNS);
    } else if (header->open) {
        LensField field = lens_field_find(word);
        header->open->n_fields++;
        if (field < LENS_N_FIELDS && !header->open->places[field])
            header->open->places[field] = header->open->n_fields;
    }
}

const LensPajeEvent *lens_paje_header_find(const LensPajeHeader *header, const LensDraft *draft,
                                           LensText id) {
    guint number = small_id(id);
    if (number < LENS_PAJE_SMALL_IDS)
        return header->small[number];
    guint32 index = lens_id_map_get(&header->others, lens_names_find(draft->trace->names, id));
    return index == LENS_NONE ? NULL : header->events->pdata[index];
}

static inline gboolean is_blank(char byte) {
    return (guchar)byte <= ' ';
}

void lens_paje_split(LensText text, guint n_expected, LensPajeLine *line) {
    const char *at = text.data, *end = at + text.length;
    guint n = line->n_fields;
    line->open_quote = FALSE;
    while (n <= n_expected) {
        while (at < end && is_blank(*at))
            at++;
        /* Where a field is due, #ff8000 is that field. */
        if (at == end || (*at == '#' && (n == n_expected || at + 1 == end || is_blank(at[1]))))
            break;
        const gboolean quoted = *at == '"';
        const char *word = at += quoted;
        at = quoted ? lens_bytes_find(at, end, '"', 1) : lens_bytes_find(at, end, 0, ' ' + 1);
        line->open_quote = quoted && at == end;
        line->words[++n] = (LensText){word, at - word};
        at += quoted && at < end;
    }
    line->n_fields = n;
}
