/* What the parts of the timeline share while one result is computed. Each function below is one
 * step, in the order that timeline.c takes them. */
#pragma once

#include "base/totals.h"
#include "figures/analysis.h"
#include "widgets/plot/arrows.h"
#include "widgets/plot/lanes.h"
#include "widgets/plot/marks.h"

/* In the order of the choices of --show and --sort. */
typedef enum {
    LENS_SHOW_MAIN,
    LENS_SHOW_ALL,
} LensShow;

typedef enum {
    LENS_SORT_NAME,
    LENS_SORT_BUSY,
    LENS_SORT_IDLE,
    LENS_SORT_TRACE,
} LensLaneOrder;

/* A container, with the lanes and variables of it that are shown. */
typedef struct {
    guint32 first_lane, first_variable; /* lists, through next_lane and next_variable */
    gboolean shown;                     /* for its own sake, and not only as a parent */
    double busy;                        /* ticks, summed over n_busy lanes in and below it */
    guint n_busy;
    guint32 row; /* its own or that of the folded parent; LENS_NONE if it has neither */
} LensTimelineNode;

typedef struct {
    char *label;
    char *key; /* for --collapse, if it has an expander */
    guint indent;
    LensExpander expander;
    double busy;      /* from 0 to 1, or NaN */
    guint32 variable; /* drawn in it, or LENS_NONE */
} LensTimelineRow;

/* The bars of the figure, which owns them once they are drawn. A track's id is its lane. */
typedef struct {
    LensLanes lanes;
    const LensTrace *trace;
    GArray *tracks;    /* LensTrack */
    GArray *styles;    /* LensLaneStyle */
    guint16 *style_of; /* for each state, and after them for events */
    guint first_spare; /* styles from this one on stand for several names */
    GPtrArray *owned;  /* LensIntervals that the trace does not hold */
    guint32 *row_of;   /* each container's, if there are events */
    guint32 chosen_task;
} LensTimelineBars;

typedef struct {
    const LensRequest *request;
    const LensParams *params;
    const LensTrace *trace;
    LensResult *result;
    LensTimeRange range;
    LensTimeRange selection; /* ends before it starts if there is none */

    /* What is shown */
    gboolean workers_only;
    LensTimelineNode *nodes;
    guint32 *next_lane, *next_variable;
    double *busy_of_lane; /* ticks in the range */
    GHashTable *hosts_of_type;
    LensTotal *totals; /* of each state, over the range and the lanes shown */
    GArray *lanes;     /* guint32, from the top down */
    GArray *rows;      /* LensTimelineRow */
    guint32 *track_of_lane;
    LensTimelineBars *bars;

    /* What stands out */
    guint8 *wanted; /* the states that are highlighted or found; NULL if none was asked for */
    LensTimeRange lasting; /* the lengths that a wanted interval may have */
    GArray *found_tasks;   /* guint32: outliers, and those whose job id was searched for */
    guint32 chosen_task;
    GArray *chosen_edges; /* LensDependency: to and from the chosen task */
    gboolean dims_all;    /* only picked intervals keep their colour */

    /* The figure */
    LensFigure *figure;
    LensAxis *x;
    LensPanel *panel;
    GHashTable *strong_series; /* a name's id to its LensSeries */
} LensTimeline;

static inline gboolean lens_timeline_has_selection(const LensTimeline *timeline) {
    return timeline->selection.start <= timeline->selection.end;
}

static inline LensSpan lens_timeline_to_span(const LensTrace *trace, LensTimeRange range) {
    return (LensSpan){lens_trace_to_unit(trace, range.start), lens_trace_to_unit(trace, range.end)};
}

/* Simulators describe their platform by links that take no time, before anything happens. */
static inline gboolean lens_timeline_is_topology(const LensTrace *trace, const LensLink *link) {
    return link->start == trace->span.start && link->end == link->start;
}

/* NaN if the range has no length. */
static inline double lens_share_of(double ticks, LensTimeRange range) {
    return range.end > range.start ? ticks / (double)(range.end - range.start) : NAN;
}

/* bars.c */
LensTimelineBars *lens_timeline_bars_new(const LensTrace *trace);
void lens_timeline_bars_free(LensTimelineBars *bars);
/* Adds a track that looks like `like`, and returns its intervals to fill. */
LensIntervals *lens_timeline_add_own_track(LensTimeline *timeline, LensTrack like);

/* tasks.c: finds --task and its neighbours, and zooms to them unless a range is given. */
gboolean lens_timeline_choose_task(LensTimeline *timeline, GError **error);
/* The entries of the task that people call `job`, as guint32. */
GArray *lens_timeline_find_job(const LensTrace *trace, const char *job);

/* contents.c: picks the lanes and variables, and sums their states. */
void lens_timeline_choose_contents(LensTimeline *timeline);
/* Whether each level of its nesting needs a row. */
gboolean lens_timeline_is_deep(const LensTimeline *timeline, guint32 lane);
/* How many of the lanes shown could hold this state, a deep one counting once for each level. */
guint lens_timeline_count_hosts(const LensTimeline *timeline, guint32 state);

/* rows.c: orders them into a tree of rows and tracks. */
void lens_timeline_arrange_rows(LensTimeline *timeline);
void lens_timeline_row_clear(LensTimelineRow *row);

/* search.c: reads --highlight, --find and --durations; counts and steps through the matches. */
void lens_timeline_read_search(LensTimeline *timeline);
void lens_timeline_pick_matches(LensTimeline *timeline);
void lens_timeline_add_steps(LensTimeline *timeline);

/* focus.c: the rows that hold the selected interval; or else the chosen task, or the most of the
 * critical `path` (which may be NULL), the tasks found or the highlighted states. Zeroed if none.
 */
LensSpan lens_timeline_find_focus(const LensTimeline *timeline, const GArray *path);

/* styles.c: a series and a legend entry for each state. */
void lens_timeline_add_styles(LensTimeline *timeline);
/* Returns the state that stands for events, which is one past those of the trace. */
guint32 lens_timeline_add_event_style(LensTimeline *timeline);
/* "41 %", with more digits for a small share. */
char *lens_timeline_share_dup(double share);

/* tasks.c: keeps the colour of these tasks, given as guint32, when the lanes are dimmed. */
void lens_timeline_pick_tasks(LensTimeline *timeline, const GArray *tasks, gboolean outlined);
/* Draws LensDependency edges as arrows. */
void lens_timeline_add_edges(LensTimeline *timeline, const GArray *edges, const char *name,
                             LensColor color);
void lens_timeline_pick_chosen_task(LensTimeline *timeline);
/* LENS_NONE if it has none. */
guint32 lens_timeline_find_task_row(const LensTimeline *timeline, const LensTask *task);

/* bounds.c: the critical path, the bounds and the outliers, as facts and on the figure. */
typedef struct {
    GArray *path, *outliers;       /* guint32 tasks; NULL if not asked for or not known */
    LensTime start;                /* of the first task that they cover */
    double path_ticks, area_ticks; /* NaN likewise */
} LensTimelineBounds;

void lens_timeline_bounds_init(LensTimelineBounds *bounds, LensTimeline *timeline);
void lens_timeline_bounds_clear(LensTimelineBounds *bounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensTimelineBounds, lens_timeline_bounds_clear)
void lens_timeline_pick_bounds(LensTimeline *timeline, const LensTimelineBounds *bounds);
void lens_timeline_draw_bounds(LensTimeline *timeline, const LensTimelineBounds *bounds);

/* marks.c: what a trace holds besides states. */
void lens_timeline_add_events(LensTimeline *timeline);
void lens_timeline_add_variables(LensTimeline *timeline);
void lens_timeline_add_links(LensTimeline *timeline);
/* A variable as steps up to its container's end, which last as long as the figure. */
LensPoints lens_timeline_make_steps(LensTimeline *timeline, const LensVariable *variable);

/* bars.c: hands the bars to the panel. No track may be added afterwards. */
void lens_timeline_draw_bars(LensTimeline *timeline);

/* hover.c */
void lens_timeline_describe(const LensLanes *lanes, const LensFrame *frame, const LensTrack *track,
                            gsize interval, LensHit *hit);
char *lens_timeline_describe_link(const LensTrace *trace, const LensLink *link);

/* panels.c: the plots under the lanes. */
gboolean lens_timeline_check_panels(const LensParams *params, GError **error);
void lens_timeline_add_panel_tables(LensTimeline *timeline);
/* Returns how many it added, each with this weight. */
guint lens_timeline_add_panels(LensTimeline *timeline, double weight);
void lens_timeline_offer_panels(LensTimeline *timeline);

/* tables.c */
/* A column in the unit of the trace; one of whole numbers takes ticks. */
void lens_timeline_add_time_column(LensTable *table, const LensTrace *trace, const char *name,
                                   const char *title, LensColumnType type);
void lens_timeline_add_lane_table(LensTimeline *timeline);
void lens_timeline_add_other_tables(LensTimeline *timeline);
