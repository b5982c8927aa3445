/* The parts of the `perfmodel` analysis, one file each. */
#pragma once

#include "analysis/model-faults.h"
#include "figures/analysis.h"
#include "figures/perfmodel/choice.h"
#include "model/perfmodel-match.h"

/* How a measure is named. Strings for people are marked with N_(). */
typedef struct {
    const char *column, *deviation_column;
    const char *label, *unit;
} LensMeasureNames;

const LensMeasureNames *lens_measure_get_names(LensMeasure measure);

/* The tasks of one trace that one model describes on one architecture. */
typedef struct {
    const LensModelItem *item;
    const LensArchItem *arch; /* the first kept implementation; NULL if the model has none */
    LensModelMatch match;
    char *arch_name;
    const LensRun *run;
    GArray *tasks; /* guint32, by start */
} LensTaskGroup;

/* An array that owns LensTaskGroups. Tasks that cannot be placed are counted in `problems`. */
GPtrArray *lens_task_groups_new(const LensModelChoice *choice, const GPtrArray *traces,
                                LensProblems *problems);
double lens_task_group_get_ms(const LensTaskGroup *group, guint index, gint64 *size_bytes);

/* The median of the tasks' durations over their predictions, or NaN. */
double lens_task_group_get_median_ratio(const LensTaskGroup *group);

/* Each fills an empty table. */
void lens_perfmodel_tabulate_models(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_combinations(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_entries(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_fits(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_terms(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_speedups(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_crossovers(const LensModelChoice *choice, LensTable *table);
void lens_perfmodel_tabulate_faults(const LensModelChoice *choice, LensTable *table);

/* The same for one architecture's entries and for some groups' tasks, as a figure's details. */
void lens_perfmodel_tabulate_arch(const LensModelChoice *choice, const LensArchItem *arch,
                                  LensTable *table);
void lens_perfmodel_tabulate_tasks(LensTaskGroup *const *groups, guint n_groups, LensTable *table);

/* The regression as a formula in the measure's unit, or NULL if there is no valid one. */
char *lens_perfmodel_formula_dup(const LensModelArch *arch, double scale, int digits);

/* Takes away the noise that arithmetic adds to the file's digits. */
double lens_perfmodel_round(double value, int digits);

/* Such as "1.17 MiB". */
char *lens_perfmodel_size_dup(double bytes, gboolean translated);

/* A fault's `kind` in tables, and its explanation on the architecture called `arch`. */
const char *lens_model_fault_get_name(const LensModelFault *fault);
char *lens_model_fault_text_dup(const LensModelFault *fault, const char *arch, gboolean translated);

void lens_perfmodel_summarise(const LensModelChoice *choice, const GPtrArray *groups,
                              LensResult *result);

/* Only a figure on a screen needs `details`: what hovering shows, and where a click leads. */
LensFigure *lens_perfmodel_figure_new(const LensModelChoice *choice, const GPtrArray *groups,
                                      gboolean details);
