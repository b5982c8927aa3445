/* The parameters of an analysis. Values are kept as the command line spells them, so the window's
 * state and a command are the same thing. */
#pragma once

#include "base/jump.h"

typedef enum {
    LENS_PARAM_FLAG,
    LENS_PARAM_INT,
    LENS_PARAM_REAL,
    LENS_PARAM_TEXT,
    LENS_PARAM_CHOICE, /* one of `choices`, in any letter case */
    LENS_PARAM_LIST,   /* repeatable */
    LENS_PARAM_SPAN,   /* A:B; nothing for an end, or -1 for B, leaves it open */
    LENS_PARAM_TIME,   /* a span, "tasks" or "profiled" */
} LensParamType;

typedef struct {
    const char *value;
    const char *label; /* marked with N_() */
} LensChoice;

/* Arrays of these, and of choices, end with a zeroed entry. */
typedef struct {
    const char *name; /* the long option */
    char letter;      /* the short option, or 0 */
    LensParamType type;
    const char *label;         /* of its control, marked with N_(); NULL for no control */
    const char *help;          /* for --help and the tooltip, marked with N_() */
    const char *placeholder;   /* such as "N" or "A:B" */
    const char *fallback;      /* the default, or NULL */
    const LensChoice *choices; /* for LENS_PARAM_CHOICE */
    gboolean secondary;        /* the window keeps its control in the "More" popover */
} LensParam;

typedef struct LensParams LensParams;

LensParams *lens_params_new(void);
LensParams *lens_params_copy(const LensParams *params);
void lens_params_free(LensParams *params);

/* Makes the parameters of `specs` known, unless one of that name already is. */
void lens_params_declare(LensParams *params, const LensParam *specs);
guint lens_params_count(const LensParams *params);
const LensParam *lens_params_get_spec(const LensParams *params, guint index);
const LensParam *lens_params_find(const LensParams *params, const char *name); /* or NULL */

/* Checks and stores a value; a list gains it. NULL resets, and "" turns a flag on. A wrong name or
 * value is a LENS_ERROR_USAGE. */
gboolean lens_params_set(LensParams *params, const char *name, const char *value, GError **error);

/* Applies a jump's settings, passing over the names that are not declared here. The first value
 * that it sets in a list replaces the list. */
gboolean lens_params_apply(LensParams *params, const LensJump *jump, GError **error);

/* Getters give the fallback for what is not set, and treat an undeclared name as not set. */
gboolean lens_params_has(const LensParams *params, const char *name); /* also reads a flag */
const char *lens_params_get(const LensParams *params, const char *name);
gint64 lens_params_get_int(const LensParams *params, const char *name);    /* else 0 */
double lens_params_get_real(const LensParams *params, const char *name);   /* else NaN */
LensSpan lens_params_get_span(const LensParams *params, const char *name); /* else all */
guint lens_params_get_choice(const LensParams *params, const char *name);  /* else LENS_NONE */
const char *const *lens_params_get_list(const LensParams *params, const char *name); /* not NULL */

/* A span as counts of 10^-digits, exact where a real would not be, as for times since 1970. An open
 * end, or one too far out, lies before or after any trace. */

LensTimeRange lens_params_get_ticks(const LensParams *params, const char *name, int digits);

/* A list's values, split at commas and stripped, without the empty ones. */
GStrv lens_params_split_list(const LensParams *params, const char *name);

/* Whether a list names `word`: as a whole value, or as one of its comma-separated parts. */
gboolean lens_params_lists(const LensParams *params, const char *name, const char *word);

/* "--name=value" for all that is set, unquoted. */
GStrv lens_params_to_arguments(const LensParams *params);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensParams, lens_params_free)
