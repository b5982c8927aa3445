/* --by, and the column that it adds, for every analysis that splits its table. */
#pragma once

#include "analysis/grouping.h"
#include "base/table.h"
#include "figures/params.h"

extern const LensChoice lens_by_choices[];

/* An entry for an array of LensParam. */
#define LENS_PARAM_BY                                                                              \
    {                                                                                              \
        "by", 0, LENS_PARAM_CHOICE, N_("Split by"),                                                \
            N_("Split the rows by rank, worker or kind of worker"), "rank|worker|kind", "none",    \
            lens_by_choices                                                                        \
    }

LensBy lens_params_get_by(const LensParams *params);

/* The column is named like the choice. Neither adds anything for LENS_BY_NOTHING. */
void lens_table_add_group_column(LensTable *table, LensBy by);
void lens_table_add_group(LensTable *table, LensBy by, const char *label);
