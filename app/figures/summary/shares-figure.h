/* Draws time split into parts: as one bar, per row and over time. */
#pragma once

#include "analysis/diagnosis/shares.h"
#include "figures/params.h"
#include "widgets/plot/figure.h"

/* About one for each pixel. */
#define LENS_SHARES_CELLS 1000

typedef struct {
    const LensTrace *trace;
    const LensShares *shares;
    const LensSeriesSpec *parts; /* one for each */
    const GArray *lanes;         /* guint32: the lane of each row */
    const char *title;
    const char *all_rows; /* the label of the one bar */
    const char *rows;     /* what the rows are, to label their count */
    LensTimeRange extent; /* all the time there is to see */
} LensSharesFigure;

/* Shows the rows that the "lanes" parameter picks. */
LensFigure *lens_shares_figure_new(const LensSharesFigure *content, const LensParams *params);

/* Stacks the parts that have a series. The span starts at x = `from`. */
void lens_shares_add_stack(LensFigure *figure, LensPanel *panel, const LensShares *shares,
                           const LensSeries *const *series, double from, double x_per_ms);
