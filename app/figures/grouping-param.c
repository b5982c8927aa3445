#include "figures/grouping-param.h"

const LensChoice lens_by_choices[] = {
    {"none", N_("Nothing")},
    {"rank", N_("Rank")},
    {"worker", N_("Worker")},
    {"kind", N_("Kind")},
    {0},
};

LensBy lens_params_get_by(const LensParams *params) {
    return (LensBy)lens_params_get_choice(params, "by");
}

void lens_table_add_group_column(LensTable *table, LensBy by) {
    if (by != LENS_BY_NOTHING)
        lens_table_add_column(table, lens_by_choices[by].value, _(lens_by_choices[by].label),
                              by == LENS_BY_RANK ? LENS_COLUMN_INT : LENS_COLUMN_TEXT, 0);
}

void lens_table_add_group(LensTable *table, LensBy by, const char *label) {
    if (by == LENS_BY_RANK)
        lens_table_add_int(table, g_ascii_strtoll(label, NULL, 10));
    else if (by != LENS_BY_NOTHING)
        lens_table_add_text(table, label);
}
