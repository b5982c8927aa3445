/* Intervals as coloured bars, on a panel whose y axis has rows. The cost follows the pixels.
 *
 * A column of pixels that holds several states stacks them in proportion to their time, in the
 * order of their styles. A state that few columns of its lane hold is drawn taller than its share,
 * so it never vanishes. */
#pragma once

#include "base/columns.h"
#include "widgets/plot/layer.h"

/* A lane, or one level of its nesting. */
typedef struct {
    const LensIntervals *intervals;
    guint row;
    float top, bottom; /* within the row's bar, from 0 to 1 */
    gboolean covers;   /* it lies over the track before it, as a nested level does */
    gboolean dimmed;   /* all of it, whatever its styles say */
    gboolean undimmed; /* none of it */
    gboolean outlined; /* each interval gets a frame */
    gboolean instants; /* its intervals are points in time, drawn at its full height */
    guint32 id;        /* for the owner */
} LensTrack;

/* The look of one or more states. */
typedef struct {
    const LensSeries *series;
    gboolean minor;       /* it may vanish from a column if it is both brief and frequent */
    gboolean rare;        /* among all lanes: it wins a pixel that several states or lanes share */
    gboolean dimmed;      /* it fades into the background */
    gboolean highlighted; /* it is drawn tall wherever it occurs */
} LensLaneStyle;

/* What the layer draws. Embed this as the first member of the struct that owns the arrays. */
typedef struct LensLanes LensLanes;
struct LensLanes {
    const LensTrack *tracks; /* by row; within a row, later ones are drawn over earlier ones */
    guint n_tracks;
    const LensLaneStyle *styles;
    guint n_styles;          /* at most LENS_MAX_GROUPS */
    const guint16 *style_of; /* each state's */
    double ticks_per_unit;   /* of the x axis */
    LensTimeRange framed;    /* an interval with exactly these ends gets a frame */

    /* The name to write in a wide interval, or NULL for its series' label. */
    const char *(*name)(const LensLanes *lanes, guint32 state);
    /* Fills in the hit's text and jump. */
    void (*describe)(const LensLanes *lanes, const LensFrame *frame, const LensTrack *track,
                     gsize interval, LensHit *hit);
    void (*free)(LensLanes *lanes);
};

/* Takes `lanes`. It hides the layers added before it. */
void lens_panel_add_lanes(LensPanel *panel, LensLanes *lanes);
