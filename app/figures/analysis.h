/* One description per analysis. Its command's options and its tab's controls both come from it. */
#pragma once

#include <gio/gio.h>

#include "figures/params.h"
#include "figures/result.h"

typedef struct LensAnalysis LensAnalysis;

/* Work that is not asked for may be skipped. */
typedef enum {
    LENS_WANT_TABLE = 1 << 0,      /* the first table */
    LENS_WANT_ALL_TABLES = 1 << 1, /* every table, the buttons and the offers; implies the first */
    LENS_WANT_FIGURE = 1 << 2,
    LENS_WANT_SUMMARY = 1 << 3, /* facts and findings */
    LENS_WANT_ALL = (1 << 4) - 1,
} LensWant;

typedef struct {
    const LensAnalysis *analysis;
    const GPtrArray *runs;       /* LensRun: at least one, each with data that it needs */
    const GPtrArray *companions; /* LensRun, from the analysis's companion option; may be NULL */
    const LensParams *params;    /* from lens_analysis_params_new */
    LensWant want;
    gboolean for_scripts;      /* leave every string untranslated */
    GCancellable *cancellable; /* may be NULL; long computations poll it */
} LensRequest;

/* What --x-range and win.range mean. */
typedef enum {
    LENS_RANGE_VIEW,         /* they only move the figure's axis: zooming computes nothing */
    LENS_RANGE_COMPUTED,     /* the same, but the analysis reads them, so zooming computes again */
    LENS_RANGE_TIME,         /* the run's one time range, as -r; its tabs share it */
    LENS_RANGE_TIME_SECONDS, /* the same, but they are in seconds while -r is in the trace's unit */
} LensRangeKind;

/* An option that names further inputs, which play another part than the main ones. */
typedef struct {
    const char *name;
    char letter;
    const char *label, *help; /* marked with N_() */
    LensData needs;
    gboolean greedy; /* the bare words that follow it are its inputs too */
} LensCompanion;

/* Strings for people are marked with N_(). */
struct LensAnalysis {
    const char *name;    /* the command */
    const char *page;    /* its tab in win.page, or NULL if it has none */
    const char *title;   /* of the tab */
    const char *summary; /* one line for --help */
    const char *inputs;  /* such as "INPUT..." */
    const char *example; /* the arguments after the command's name */
    const char *missing; /* which file it needs and how to record one */

    LensData needs; /* any of these */
    gboolean many_runs;
    gboolean has_figure;
    LensRangeKind range_kind;
    const LensParam *params; /* may be NULL; a time range brings "range" by itself */
    LensCompanion companion; /* no name for none */

    /* Runs on any thread, and changes nothing but `result`. */
    gboolean (*compute)(const LensRequest *request, LensResult *result, GError **error);
};

/* Its own parameters, "table", "range" if it has a time range, and those of every figure. */
LensParams *lens_analysis_params_new(const LensAnalysis *analysis);

/* Checks the runs against the analysis's needs, then computes. */
LensResult *lens_analysis_run(const LensRequest *request, GError **error);

static inline LensRun *lens_request_get_run(const LensRequest *request, guint index) {
    return g_ptr_array_index(request->runs, index);
}

/* The time range that "range" or "x-range" asks for, on this trace's clock. An open end is the
 * trace's own, and so are both by default. Fails if a named range does not exist in the trace. */
gboolean lens_request_get_time_range(const LensRequest *request, const LensTrace *trace,
                                     LensTimeRange *range, GError **error);

/* Whether the range holds none of the trace's time. */
gboolean lens_range_misses_trace(LensTimeRange range, const LensTrace *trace);

/* An empty result would otherwise pass for a quiet stretch. */
void lens_result_warn_if_outside(LensResult *result, const LensTrace *trace, LensTimeRange range);
gboolean lens_request_has_time_range(const LensRequest *request);

/* The view that the figure parameters describe. Fails on a wrong size, colour or label. */
LensView *lens_view_new_from_params(const LensParams *params, GError **error);
