/* The models and the architectures that the parameters of `perfmodel` choose. */
#pragma once

#include "analysis/model-measure.h"
#include "figures/params.h"

typedef struct {
    const LensPerfModel *model;
    char *label;      /* its name, with a suffix if another model has the same */
    char *host;       /* for people: its name if that was asked for, and else such as "host 2" */
    char *title;      /* for people: its stem, and its host if another has that stem too */
    gboolean listed;  /* it matches "search" */
    gboolean chosen;  /* it is in the tables */
    gboolean drawn;   /* it is in the figure */
    guint first_arch; /* a chosen model's architectures follow one another in LensModelChoice */
} LensModelItem;

typedef struct {
    const LensModelItem *item;
    const LensModelArch *arch;
    const LensModelArch *energy; /* its counterpart in the energy model, or NULL */
    char *label;                 /* its name, with what tells it from a namesake */
    gboolean kept;               /* by "arch" and "combination" */
} LensArchItem;

typedef struct {
    GArray *models; /* LensModelItem, all of them, by name */
    GArray *archs;  /* LensArchItem, of the chosen models */
    guint n_chosen, n_drawn;
    LensMeasure measure;
    const LensParams *params;
} LensModelChoice;

/* Borrows the LensRuns and `params`. Fails if a symbol or an architecture names nothing. */
LensModelChoice *lens_model_choice_new(const GPtrArray *runs, const LensParams *params,
                                       GError **error);
void lens_model_choice_free(LensModelChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensModelChoice, lens_model_choice_free)

static inline const LensModelItem *lens_model_choice_model(const LensModelChoice *choice, guint i) {
    return &g_array_index(choice->models, LensModelItem, i);
}

/* What tells it from an earlier model of the same name, such as " (2)"; or "". */
static inline const char *lens_model_item_get_suffix(const LensModelItem *item) {
    return item->label + strlen(item->model->name);
}

static inline const LensArchItem *lens_model_choice_arch(const LensModelChoice *choice, guint i) {
    return &g_array_index(choice->archs, LensArchItem, i);
}

/* The item for an architecture of a chosen model. */
const LensArchItem *lens_model_choice_find(const LensModelChoice *choice, const LensModelItem *item,
                                           const LensModelArch *arch);

/* Whether "arch" keeps an architecture that only a trace knows, by its name such as "hip0_impl0".
 */
gboolean lens_model_choice_keeps_name(const LensModelChoice *choice, const char *name);

/* The LensPerfModels that the figure shows, borrowed. Empty if the parameters are wrong. */
GPtrArray *lens_models_chosen_new(const GPtrArray *runs, const LensParams *params);
