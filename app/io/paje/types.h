/* The types and values that a Paje file defines, by alias or by name. */
#pragma once

#include "io/paje/draft.h"

typedef struct {
    guint32 name;
    gboolean is_top_level; /* its containers belong to the root */
    gboolean has_values;
} LensPajeType;

typedef struct {
    LensDraft *draft;
    GArray *types;  /* LensPajeType */
    GArray *values; /* private, like the maps */
    LensIdMap by_alias, by_name, values_by_word;
} LensPajeTypes;

void lens_paje_types_init(LensPajeTypes *types, LensDraft *draft);
void lens_paje_types_clear(LensPajeTypes *types);

/* The first definition of an alias holds. Each is TRUE if it may change what a word meant so far.
 */
gboolean lens_paje_types_define(LensPajeTypes *types, LensText alias, LensText name,
                                LensText parent);
gboolean lens_paje_types_define_value(LensPajeTypes *types, guint32 type, LensText alias,
                                      LensText name, LensText color);

/* An index into `types`. A word that is not defined becomes a type of that name, with a warning. */
guint32 lens_paje_types_use(LensPajeTypes *types, LensText word);

static inline const LensPajeType *lens_paje_type(const LensPajeTypes *types, guint32 type) {
    return &g_array_index(types->types, LensPajeType, type);
}

/* NULL if the word is not one. */
const LensPajeType *lens_paje_types_find(const LensPajeTypes *types, LensText word);

gboolean lens_paje_types_have(const LensPajeTypes *types, const char *name);

/* The long name of an event's or a link's value. */
guint32 lens_paje_types_value_name(LensPajeTypes *types, guint32 type, LensText word);

/* The state that a word stands for. */
guint32 lens_paje_types_state(LensPajeTypes *types, guint32 type, LensText word);
