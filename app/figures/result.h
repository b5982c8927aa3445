/* What an analysis produces. The command line prints it and a tab shows it. */
#pragma once

#include "base/table.h"
#include "model/run.h"
#include "widgets/plot/figure.h"

/* A headline figure. `check` takes these as its metrics. */
typedef struct {
    char *key;    /* for scripts, such as "makespan_ms" */
    char *label;  /* translated */
    char *text;   /* the value for people, with its unit */
    double value; /* NaN if it could not be measured */
} LensFact;

/* A sentence for the reader, with the way to its evidence. */
typedef struct {
    char *kind;     /* for scripts */
    char *subject;  /* or NULL */
    char *text;     /* translated */
    double lost_ms; /* the time at stake, or NaN for a remark */
    LensSpan range; /* in ms, or NaN */
    LensJump *jump; /* or NULL */
} LensFinding;

/* A button beside the figure, such as "Next match". */
typedef struct {
    char *id; /* the window gives "next" and "previous" their usual keys and icons */
    char *label;
    LensJump *jump;
} LensButton;

/* A value that a text or list parameter can take with these inputs, such as a log's streams. */
typedef struct {
    char *param, *value;
} LensOffer;

typedef struct {
    GPtrArray *runs;    /* the figure borrows their data, so the result keeps them alive */
    LensFigure *figure; /* or NULL */
    GPtrArray *tables;  /* LensTable; the first is the one that the command prints */
    GArray *facts;      /* LensFact */
    GArray *findings;   /* LensFinding, the most important first */
    GArray *buttons;    /* LensButton */
    GArray *offers;     /* LensOffer */
    LensProblems *problems;
    gboolean failed; /* a check did not pass: exit status 3 */
    gint references; /* private */
} LensResult;

LensResult *lens_result_new(void);
LensResult *lens_result_ref(LensResult *result);
void lens_result_unref(LensResult *result);

/* Strings are copied and jumps are taken. What is returned belongs to the result. */
LensTable *lens_result_add_table(LensResult *result, const char *name, const char *title);
void lens_result_add_fact(LensResult *result, const char *key, const char *label, double value,
                          const char *format, ...) G_GNUC_PRINTF(5, 6);
/* A count, whose label follows it on a tile. The two forms are translated here, in the context of
 * `key`, so all three must be literals. */
void lens_result_add_count(LensResult *result, const char *key, const char *one, const char *many,
                           guint count);
/* A fact in milliseconds, shown in a fitting unit. */
void lens_result_add_duration(LensResult *result, const char *key, const char *label, double ms);
/* A remark; set the other members through the pointer, which lasts until the next finding. */
LensFinding *lens_result_add_finding(LensResult *result, const char *kind, LensJump *jump,
                                     const char *format, ...) G_GNUC_PRINTF(4, 5);
void lens_result_add_button(LensResult *result, const char *id, const char *label, LensJump *jump);
void lens_result_add_offer(LensResult *result, const char *param, const char *value);

/* NULL if there is none. */
LensTable *lens_result_find_table(const LensResult *result, const char *name);
const LensFact *lens_result_find_fact(const LensResult *result, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensResult, lens_result_unref)
