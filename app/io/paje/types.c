#include "io/paje/types.h"

#include "base/number.h"
#include "io/lines.h"
#include "io/paje/starpu.h"

typedef struct {
    guint32 name;
    gint32 rgb;
    guint32 state; /* LENS_NONE until it is used as one */
    gboolean is_defined;
} Value;

void lens_paje_types_init(LensPajeTypes *types, LensDraft *draft) {
    *types = (LensPajeTypes){.draft = draft,
                             .types = g_array_new(FALSE, FALSE, sizeof(LensPajeType)),
                             .values = g_array_new(FALSE, FALSE, sizeof(Value))};
}

void lens_paje_types_clear(LensPajeTypes *types) {
    g_array_unref(types->types);
    g_array_unref(types->values);
    lens_id_map_clear(&types->by_alias);
    lens_id_map_clear(&types->by_name);
    lens_id_map_clear(&types->values_by_word);
}

static guint32 find_type(const LensPajeTypes *types, guint32 word) {
    guint32 type = lens_id_map_get(&types->by_alias, word);
    return type != LENS_NONE ? type : lens_id_map_get(&types->by_name, word);
}

static guint32 add_type(LensPajeTypes *types, LensPajeType type) {
    lens_id_map_claim(&types->by_name, type.name, types->types->len);
    g_array_append_val(types->types, type);
    return types->types->len - 1;
}

gboolean lens_paje_types_define(LensPajeTypes *types, LensText alias, LensText name,
                                LensText parent) {
    guint32 word = lens_draft_intern(types->draft, alias);
    if (lens_id_map_get(&types->by_alias, word) != LENS_NONE)
        return FALSE;
    gboolean was_known = find_type(types, word) != LENS_NONE;
    gboolean is_top_level = lens_text_is(parent, "0") &&
                            find_type(types, lens_draft_intern(types->draft, parent)) == LENS_NONE;
    guint32 type =
        add_type(types, (LensPajeType){lens_draft_intern(types->draft, name), is_top_level});
    lens_id_map_set(&types->by_alias, word, type);
    return was_known;
}

guint32 lens_paje_types_use(LensPajeTypes *types, LensText word) {
    guint32 name = lens_draft_intern(types->draft, word), type = find_type(types, name);
    if (G_LIKELY(type != LENS_NONE))
        return type;
    lens_draft_warn(types->draft, _("the type “%s” is used without a definition"),
                    lens_trace_name(types->draft->trace, name));
    return add_type(types, (LensPajeType){name});
}

const LensPajeType *lens_paje_types_find(const LensPajeTypes *types, LensText word) {
    guint32 type = find_type(types, lens_names_find(types->draft->trace->names, word));
    return type != LENS_NONE ? lens_paje_type(types, type) : NULL;
}

gboolean lens_paje_types_have(const LensPajeTypes *types, const char *name) {
    guint32 word = lens_names_find(types->draft->trace->names, lens_text(name));
    return lens_id_map_get(&types->by_name, word) != LENS_NONE;
}

/* Three numbers from 0 to 1, or from 0 to 255, between blanks or commas. Otherwise -1. */
static gint32 parse_color(LensText text) {
    char copy[96];
    text.length = MIN(text.length, sizeof copy - 1);
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    text.data = g_strdelimit(copy, ",", ' ');

    double parts[3], scale = 255;
    for (guint i = 0; i < 3; i++) {
        LensText word;
        if (!lens_text_next_word(&text, &word) || !lens_parse_real(word, &parts[i]) ||
            !(parts[i] >= 0 && parts[i] <= 255))
            return -1;
        if (parts[i] > 1)
            scale = 1;
    }
    return (gint32)(lround(parts[0] * scale) << 16 | lround(parts[1] * scale) << 8 |
                    lround(parts[2] * scale));
}

/* Gives a state that was used under its alias the name that a later line defines. */
static void rename_state(LensDraft *draft, guint32 index, const Value *value) {
    LensState *state = &g_array_index(draft->trace->states, LensState, index);
    if (lens_id_map_claim(&draft->states, lens_id_pair(state->type, value->name), index) != index)
        return;
    state->name = value->name;
    state->rgb = value->rgb;
}

gboolean lens_paje_types_define_value(LensPajeTypes *types, guint32 type, LensText alias,
                                      LensText name, LensText color) {
    /* A link may have used the word, which leaves no mark but among the names. */
    const gboolean was_seen = lens_names_find(types->draft->trace->names, alias) != LENS_NONE;
    Value value = {lens_draft_intern(types->draft, name), parse_color(color), LENS_NONE, TRUE};
    guint32 word = lens_draft_intern(types->draft, alias);
    guint32 index = lens_id_map_get(&types->values_by_word, lens_id_pair(type, word));
    if (index != LENS_NONE) {
        const Value *old = &g_array_index(types->values, Value, index);
        if (old->is_defined)
            return FALSE;
        if (old->state != LENS_NONE)
            rename_state(types->draft, old->state, &value);
    }
    g_array_index(types->types, LensPajeType, type).has_values = TRUE;
    lens_id_map_set(&types->values_by_word, lens_id_pair(type, word), types->values->len);
    g_array_append_val(types->values, value);

    /* The name serves as well, until something takes it as an alias. */
    index = types->values->len;
    if (lens_id_map_claim(&types->values_by_word, lens_id_pair(type, value.name), index) == index) {
        value.is_defined = FALSE;
        g_array_append_val(types->values, value);
    }
    return was_seen;
}

guint32 lens_paje_types_value_name(LensPajeTypes *types, guint32 type, LensText word) {
    guint32 name = lens_draft_intern(types->draft, word);
    if (!lens_paje_type(types, type)->has_values)
        return name;
    guint32 index = lens_id_map_get(&types->values_by_word, lens_id_pair(type, name));
    return index == LENS_NONE ? name : g_array_index(types->values, Value, index).name;
}

guint32 lens_paje_types_state(LensPajeTypes *types, guint32 type, LensText word) {
    LensDraft *draft = types->draft;
    guint32 type_name = lens_paje_type(types, type)->name, name = lens_draft_intern(draft, word);
    guint32 index =
        lens_id_map_claim(&types->values_by_word, lens_id_pair(type, name), types->values->len);
    if (index == types->values->len) {
        Value value = {lens_starpu_expand(draft, type_name, name), -1, LENS_NONE, FALSE};
        g_array_append_val(types->values, value);
    }
    Value *value = &g_array_index(types->values, Value, index);
    if (value->state == LENS_NONE)
        value->state = lens_draft_state(draft, type_name, value->name, value->rgb);
    return value->state;
}
