/* Counted warnings: what a reader or an analysis had to skip, repair or assume. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *kind; /* the message's format: warnings that share it are counted together */
    char *message;    /* of the first one */
    gint64 line;      /* of the first one; 0 if it has none */
    gint64 count;
} LensProblem;

typedef struct LensProblems LensProblems;

LensProblems *lens_problems_new(void);
void lens_problems_free(LensProblems *problems);

/* Any thread may add. Only the earliest line of a kind is formatted, so repeats are cheap. */
void lens_problems_add(LensProblems *problems, gint64 line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for warnings that each name their subject, such as a log: every distinct text is kept,
 * once. Past a few dozen of one kind, the last of them counts the rest. */
void lens_problems_add_each(LensProblems *problems, const char *format, ...) G_GNUC_PRINTF(2, 3);

guint lens_problems_count(const LensProblems *problems);
const LensProblem *lens_problems_get(const LensProblems *problems, guint index);

/* "file:line: message (3 times)", printable. `file` may be NULL. */
char *lens_problem_describe(const LensProblem *problem, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensProblems, lens_problems_free)
