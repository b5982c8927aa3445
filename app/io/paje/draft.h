/* A trace being read from text that refers to things by name, perhaps before it introduces them.
 * The Paje reader and the reader of pj_dump's rows share it. */
#pragma once

#include "base/id-map.h"
#include "io/input.h"
#include "model/trace-builder.h"

/* The largest time, in ticks: the difference of two still fits. */
#define LENS_DRAFT_MAX_TIME G_GINT64_CONSTANT(4000000000000000000)

/* What the draft knows of a container besides its LensContainer. */
typedef struct {
    guint32 alias;  /* a name */
    guint32 parent; /* which may come later in the array */
    gint64 line;    /* where it was first used, as long as nothing has created it; else 0 */
} LensOrigin;

typedef struct {
    LensInput *input;
    LensTrace *trace;
    gint64 line;
    GError *error;        /* once set, reading stops */
    GArray *origins;      /* LensOrigin, by container */
    gboolean states_only; /* the load wants no more */
    gboolean parents_changed;
    LensIdMap by_alias, by_name, lanes, variables, states;
} LensDraft;

void lens_draft_init(LensDraft *draft, LensInput *input);
void lens_draft_clear(LensDraft *draft);

#define lens_draft_warn(draft, ...) lens_input_warn((draft)->input, (draft)->line, __VA_ARGS__)
void lens_draft_refuse(LensDraft *draft, const char *limit_name, gint64 limit);

/* Settles the unit and the tick, before the first time is read. */
void lens_draft_set_producer(LensDraft *draft, gboolean is_starpu);

/* Coarsens the tick by one digit, for a time that does not fit. FALSE if it never would. */
gboolean lens_draft_make_room(LensDraft *draft, double time);

guint32 lens_draft_intern(LensDraft *draft, LensText text);

/* A name that is never looked up, such as a link's key. It does not count as a distinct one. */
guint32 lens_draft_append(LensDraft *draft, LensText text);

/* Whether a word that ends a file seems cut short: it is unknown, and begins a known one. */
gboolean lens_draft_is_cut_word(const LensDraft *draft, LensText word);

/* The container with this alias, else with this name, else LENS_NONE. */
guint32 lens_draft_find_container(const LensDraft *draft, guint32 word);

/* The same, but one that is unknown is added under the root, where it waits to be created. */
guint32 lens_draft_use_container(LensDraft *draft, guint32 word, LensTime time);

/* Adds a container, or completes one that waits. From now on, the alias means this one. */
guint32 lens_draft_create_container(LensDraft *draft, guint32 alias, guint32 name, guint32 type,
                                    guint32 parent, LensTime time);

static inline LensOrigin *lens_draft_origin(const LensDraft *draft, guint32 container) {
    return &g_array_index(draft->origins, LensOrigin, container);
}

/* Each finds its subject, or adds it. Types and names are long names. */
guint32 lens_draft_lane(LensDraft *draft, guint32 container, guint32 type);
guint32 lens_draft_variable(LensDraft *draft, guint32 container, guint32 type);
guint32 lens_draft_state(LensDraft *draft, guint32 type, guint32 name, gint32 rgb);

/* Renumbers the containers so that parents come first, and ends each no later than its parent.
 * After this, nothing may be looked up. */
void lens_draft_settle_containers(LensDraft *draft);

/* Finishes the trace and moves it into a new run. `writer` opens the source's description. */
void lens_draft_publish(LensDraft *draft, const char *writer, GPtrArray *runs);
