/* The workers that a request asks for, measured over its range. */
#pragma once

#include "analysis/activity.h"
#include "figures/analysis.h"

typedef struct {
    guint index; /* in the trace's workers, or the samples' */
    gint32 rank, id;
    const char *name;
    char *label; /* unique in the run */
    LensActivityTotals totals;
    LensActivityCells cells; /* if there is a figure, which owns the arrays */
} LensSurveyRow;

typedef struct {
    const LensTrace *trace; /* NULL if only samples tell */
    const LensActivity *activity;
    gint32 n_ranks;
    LensSpan extent_ms, range_ms;
    LensTimeRange range; /* with a trace */
    GArray *rows;        /* LensSurveyRow */
} LensSurvey;

/* `figure` may be NULL. */
gboolean lens_survey_take(LensSurvey *survey, const LensRequest *request, LensFigure *figure,
                          GError **error);
void lens_survey_clear(LensSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensSurvey, lens_survey_clear)

static inline LensSurveyRow *lens_survey_row(const LensSurvey *survey, guint index) {
    return &g_array_index(survey->rows, LensSurveyRow, index);
}

/* To a worker's lane on the timeline; NULL without a trace. */
LensJump *lens_survey_jump_new(const LensSurvey *survey, const char *name);

void lens_survey_draw(const LensSurvey *survey, LensFigure *figure);
