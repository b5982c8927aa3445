/* A Paje file's own grammar: the %EventDef blocks, and the splitting of a line by them. */
#pragma once

#include "io/paje/draft.h"
#include "io/paje/fields.h"

typedef enum {
    LENS_PAJE_SET_STATE, /* these four are in the order of LensChangeKind */
    LENS_PAJE_PUSH_STATE,
    LENS_PAJE_POP_STATE,
    LENS_PAJE_RESET_STATE,
    LENS_PAJE_SET_VARIABLE,
    LENS_PAJE_ADD_VARIABLE,
    LENS_PAJE_SUB_VARIABLE,
    LENS_PAJE_NEW_EVENT,
    LENS_PAJE_START_LINK,
    LENS_PAJE_END_LINK,
    LENS_PAJE_CREATE_CONTAINER,
    LENS_PAJE_DESTROY_CONTAINER,
    LENS_PAJE_DEFINE_TYPE, /* from here on, there is no time */
    LENS_PAJE_DEFINE_VALUE,
    LENS_PAJE_UNKNOWN,
} LensPajeAction;

/* One %EventDef. It never changes once its block has ended. */
typedef struct {
    LensPajeAction action;
    guint n_fields;
    guint n_needed;                /* up to the last one that the action cannot do without */
    guint16 places[LENS_N_FIELDS]; /* from 1; 0 if it has no such field */
} LensPajeEvent;

/* Whether it is StarPU's second setting of a task's state, the one with the details. */
static inline gboolean lens_paje_event_has_details(const LensPajeEvent *event) {
    return event->action == LENS_PAJE_SET_STATE && event->places[LENS_FIELD_JOB] &&
           event->places[LENS_FIELD_FOOTPRINT];
}

/* What the words of a line stand for, but for its time, a variable's or event's value, and a key.
 */
typedef struct {
    guint32 target;          /* a lane, a variable, or the container of an event or a link */
    guint32 state;           /* or the type of an event or a link */
    guint32 endpoint, value; /* of a link: a container and a name */
} LensPajeMeaning;

#define LENS_PAJE_SMALL_IDS 1000

typedef struct {
    const LensPajeEvent *small[LENS_PAJE_SMALL_IDS]; /* by number */
    LensIdMap others;                                /* from the id, as a name, into `events` */
    GPtrArray *events;
    LensPajeEvent *open; /* the block being read */
    guint32 open_id;     /* a name */
    guint revision;      /* counts the blocks that changed `small` */
} LensPajeHeader;

void lens_paje_header_init(LensPajeHeader *header);
void lens_paje_header_clear(LensPajeHeader *header);

/* Takes what follows the % of a header line. A definition that cannot work is the draft's error. */
void lens_paje_header_add_line(LensPajeHeader *header, LensDraft *draft, LensText line);

/* NULL if the id is not defined. */
const LensPajeEvent *lens_paje_header_find(const LensPajeHeader *header, const LensDraft *draft,
                                           LensText id);

typedef struct {
    guint n_fields;                       /* more than the event's if the line has too many */
    gboolean open_quote;                  /* the last field lacks its closing quote */
    LensText words[LENS_MAX_COLUMNS + 2]; /* from 1; word 0 is empty */
} LensPajeLine;

/* Adds the words of `text` to those in `line`: up to one more than `n_expected` in all. Quotes
 * group words, and # starts a comment. Seven bytes past the text must be readable. */
void lens_paje_split(LensText text, guint n_expected, LensPajeLine *line);

static inline LensText lens_paje_field(const LensPajeEvent *event, const LensPajeLine *line,
                                       LensField field) {
    guint place = event->places[field];
    return line->words[place <= line->n_fields ? place : 0];
}

static inline gboolean lens_paje_event_is_link(const LensPajeEvent *event) {
    return event->action == LENS_PAJE_START_LINK || event->action == LENS_PAJE_END_LINK;
}

static inline gboolean lens_paje_event_sets_variable(const LensPajeEvent *event) {
    return event->action >= LENS_PAJE_SET_VARIABLE && event->action <= LENS_PAJE_SUB_VARIABLE;
}
