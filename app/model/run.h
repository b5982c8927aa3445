/* A run: the files that belong together, and what was read from them. Read-only once loaded. */
#pragma once

#include "base/problems.h"
#include "model/trace.h"

typedef struct LensActivity LensActivity;
typedef struct LensGcLog LensGcLog;
typedef struct LensUsage LensUsage;
typedef struct LensCycles LensCycles;

/* One file. Its reader fills in what `info` prints. */
typedef struct {
    char *path;         /* as typed; "-" for standard input */
    const char *format; /* the id of its LensFormat */
    char *contents;     /* such as "StarPU 1.4, 24 workers, 560 tasks"; not translated */
    LensSpan span;      /* what it covers, NaN if that means nothing */
    const char *unit;   /* of `span` */
    LensProblems *problems;
    gboolean in_folder; /* it was found in a folder, not named */
    gboolean unused;    /* nothing in the run comes from it: `contents` or `problems` says why */
    gint references;    /* private */
} LensSource;

LensSource *lens_source_new(const char *path);
LensSource *lens_source_ref(LensSource *source);
void lens_source_unref(LensSource *source);
void lens_source_describe(LensSource *source, LensSpan span, const char *unit, const char *format,
                          ...) G_GNUC_PRINTF(4, 5);

/* The path, as messages show it. */
const char *lens_source_get_label(const LensSource *source);

/* The path without its folders, as titles and tables show it. */
char *lens_source_name_dup(const LensSource *source);

typedef enum {
    LENS_DATA_TRACE = 1 << 0,
    LENS_DATA_WORKERS = 1 << 1, /* a trace that has StarPU workers */
    LENS_DATA_ACTIVITY = 1 << 2,
    LENS_DATA_GC = 1 << 3,
    LENS_DATA_USAGE = 1 << 4,
    LENS_DATA_CYCLES = 1 << 5,
    LENS_DATA_MODELS = 1 << 6,
    LENS_DATA_LINKS = 1 << 7, /* a trace that has links */
    LENS_DATA_ANY = (1 << 8) - 1,
} LensData;

typedef struct LensRun LensRun;
struct LensRun {
    char *name;         /* its first file's, until it is named as lens_run_names_dup says */
    char *folder;       /* the folder that was opened as this one run, or NULL */
    GPtrArray *sources; /* LensSource */

    /* Each is NULL if the run has none. */
    LensTrace *trace;
    LensActivity *activity;
    LensGcLog *gc;
    LensUsage *usage;
    LensCycles *cycles;
    GPtrArray *models; /* LensPerfModel, which the array frees */

    LensRun *original; /* owns the data, if this run is an alias */
    gint references;   /* private, and last */
};

/* Adds a reference to `source`. */
LensRun *lens_run_new(LensSource *source);
/* The same run under another name. */
LensRun *lens_run_new_alias(LensRun *run, const char *name);
LensRun *lens_run_ref(LensRun *run);
void lens_run_unref(LensRun *run);

/* An array that owns runs. */
GPtrArray *lens_runs_new(void);

/* Moves the sources of `other` into `run`, with each kind of data that `run` lacks. */
void lens_run_absorb(LensRun *run, LensRun *other);

static inline gboolean lens_run_is_absorbed(const LensRun *run) {
    return run->sources->len == 0;
}

/* The first of its sources. */
static inline LensSource *lens_run_get_source(const LensRun *run) {
    return g_ptr_array_index(run->sources, 0);
}

LensData lens_run_get_data(const LensRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensSource, lens_source_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensRun, lens_run_unref)
