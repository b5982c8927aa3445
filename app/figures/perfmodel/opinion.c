/* What the scheduler will do with a model, and where the model will mislead it. */
#include "analysis/model-faults.h"
#include "analysis/model-speedup.h"
#include "figures/perfmodel/parts.h"

#define MAX_FINDINGS 12
#define MAX_TRACE_RATIO 1.5

static const char *const fault_names[] = {
    [LENS_FAULT_BAD_REGRESSION] = "bad-regression",
    [LENS_FAULT_DEVICES_DISAGREE] = "devices-disagree",
    [LENS_FAULT_LARGE_DEVIATION] = "large-deviation",
    [LENS_FAULT_NO_REGRESSION] = "no-regression",
    [LENS_FAULT_FEW_SAMPLES] = "few-samples",
};

/* Tables are for scripts, so only findings are translated. */
static const char *say(gboolean translated, const char *text) G_GNUC_FORMAT(2);
static const char *say(gboolean translated, const char *text) {
    return translated ? _(text) : text;
}

static char *size_dup(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    guint unit = 0;
    for (; bytes >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return g_strdup_printf("%.3g %s", bytes, units[unit]);
}

static char *fault_text_dup(const LensModelFault *fault, const char *arch, gboolean translated) {
    g_autofree char *size = size_dup(fault->entry ? (double)fault->entry->size_bytes : 0);
    guint n = fault->n_entries, of = fault->arch->entries->len;
    switch (fault->kind) {
    case LENS_FAULT_BAD_REGRESSION:
        return g_strdup_printf(
            say(translated, N_("On %s the regression is far from its own history (entries: %u of "
                               "%u). At %s it predicts %.2g times what was measured. Try another "
                               "type of model.")),
            arch, n, of, size, fault->amount);
    case LENS_FAULT_DEVICES_DISAGREE:
        return g_strdup_printf(
            say(translated, N_("%s costs %.2f times as much as %s at %s. If these devices are "
                               "identical, one was disturbed: calibrate again with "
                               "STARPU_CALIBRATE=2.")),
            arch, fault->amount, fault->other->name, size);
    case LENS_FAULT_LARGE_DEVIATION:
        return g_strdup_printf(
            say(translated, N_("On %s the measurements vary widely (entries: %u of %u). At %s the "
                               "deviation is %.2f times the mean. The machine was busy, or the "
                               "cost depends on more than the footprint.")),
            arch, n, of, size, fault->amount);
    case LENS_FAULT_NO_REGRESSION:
        return g_strdup_printf(
            say(translated, N_("On %s the regression is not valid yet (samples: %.0f). It needs 10 "
                               "samples, over sizes that differ by more than a tenth.")),
            arch, fault->amount);
    default:
        return g_strdup_printf(
            say(translated, N_("On %s the history has fewer than 10 samples (entries: %u of %u; "
                               "%.0f at %s). StarPU does not trust these yet, and forces tasks "
                               "there. Run again with STARPU_CALIBRATE=1.")),
            arch, n, of, fault->amount, size);
    }
}

void lens_perfmodel_tabulate_faults(const LensModelChoice *choice, LensTable *table) {
    lens_table_add_column(table, "model", _("Model"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "arch", _("Architecture"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "kind", _("Fault"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "entries", _("Entries"), LENS_COLUMN_INT, 0);
    lens_table_add_column(table, "size_bytes", _("Worst at (bytes)"), LENS_COLUMN_REAL, 0);
    lens_table_add_column(table, "amount", _("Amount"), LENS_COLUMN_REAL, LENS_ALL_DIGITS);
    lens_table_add_column(table, "text", _("Explanation"), LENS_COLUMN_TEXT, 0);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "symbol", "{model}"));
    for (guint m = 0; m < choice->models->len; m++) {
        const LensModelItem *item = lens_model_choice_model(choice, m);
        g_autoptr(GArray) faults = item->chosen ? lens_model_faults_new(item->model) : NULL;
        for (guint i = 0; faults && i < faults->len; i++) {
            const LensModelFault *fault = &g_array_index(faults, LensModelFault, i);
            const LensArchItem *arch = lens_model_choice_find(choice, item, fault->arch);
            if (!arch->kept)
                continue;
            g_autofree char *text = fault_text_dup(fault, arch->label, FALSE);
            lens_table_add_text(table, item->label);
            lens_table_add_text(table, fault->arch->name);
            lens_table_add_text(table, fault_names[fault->kind]);
            lens_table_add_int(table, fault->entry ? fault->n_entries : 0);
            lens_table_add_real(table, fault->entry ? (double)fault->entry->size_bytes : NAN);
            lens_table_add_real(table, lens_perfmodel_round(fault->amount, 4));
            lens_table_add_text(table, text);
        }
    }
}

typedef void (*AddRows)(const LensArchItem *arch, const LensSpeedup *speedup, LensTable *table);

static void tabulate_each_speedup(const LensModelChoice *choice, AddRows add, LensTable *table) {
    for (guint m = 0; m < choice->models->len; m++) {
        const LensModelItem *item = lens_model_choice_model(choice, m);
        g_autoptr(GArray) speedups = item->chosen ? lens_model_speedups_new(item->model) : NULL;
        for (guint i = 0; speedups && i < speedups->len; i++) {
            const LensSpeedup *speedup = &g_array_index(speedups, LensSpeedup, i);
            const LensArchItem *arch = lens_model_choice_find(choice, item, speedup->arch);
            if (arch->kept)
                add(arch, speedup, table);
        }
    }
}

static void add_speedup_rows(const LensArchItem *arch, const LensSpeedup *speedup,
                             LensTable *table) {
    for (guint i = 0; i < speedup->points->len; i++) {
        const LensSpeedupPoint *point = &g_array_index(speedup->points, LensSpeedupPoint, i);
        lens_table_add_text(table, arch->label);
        lens_table_add_int(table, point->size_bytes);
        lens_table_add_real(table, lens_perfmodel_round(point->speedup, 6));
        lens_table_add_text(table, point->reference->name);
        lens_table_add_text(table, arch->item->label);
    }
}

void lens_perfmodel_tabulate_speedups(const LensModelChoice *choice, LensTable *table) {
    lens_table_add_column(table, "arch", _("Architecture"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "size_bytes", _("Size (bytes)"), LENS_COLUMN_INT, 0);
    lens_table_add_column(table, "speedup", _("Speed-up"), LENS_COLUMN_REAL, LENS_ALL_DIGITS);
    lens_table_add_column(table, "reference", _("Over"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "model", _("Model"), LENS_COLUMN_TEXT, 0);
    tabulate_each_speedup(choice, add_speedup_rows, table);
}

static void add_crossover_row(const LensArchItem *arch, const LensSpeedup *speedup,
                              LensTable *table) {
    static const char *const wins[] = {"always", "never", "above", "below"};
    lens_table_add_text(table, arch->label);
    lens_table_add_text(table, wins[speedup->wins]);
    lens_table_add_real(table, speedup->crossover_bytes);
    lens_table_add_real(table, lens_perfmodel_round(speedup->lowest, 6));
    lens_table_add_real(table, lens_perfmodel_round(speedup->highest, 6));
    lens_table_add_text(table, arch->item->label);
}

void lens_perfmodel_tabulate_crossovers(const LensModelChoice *choice, LensTable *table) {
    lens_table_add_column(table, "arch", _("Architecture"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "wins", _("Wins"), LENS_COLUMN_TEXT, 0);
    lens_table_add_column(table, "crossover_bytes", _("Crossover (bytes)"), LENS_COLUMN_REAL, 0);
    lens_table_add_column(table, "min_speedup", _("Lowest speed-up"), LENS_COLUMN_REAL,
                          LENS_ALL_DIGITS);
    lens_table_add_column(table, "max_speedup", _("Highest speed-up"), LENS_COLUMN_REAL,
                          LENS_ALL_DIGITS);
    lens_table_add_column(table, "model", _("Model"), LENS_COLUMN_TEXT, 0);
    tabulate_each_speedup(choice, add_crossover_row, table);
}

/* Takes `text` and `jump`. With several models, the sentence starts with the one it is about. */
static void add_finding(const LensModelChoice *choice, LensResult *result, const char *kind,
                        const LensModelItem *item, LensJump *jump, char *text) {
    g_autofree char *owned = text;
    lens_jump_set(jump, "symbol", item->label);
    gboolean several = choice->models->len > 1;
    LensFinding *finding = lens_result_add_finding(
        result, kind, jump, "%s%s%s", several ? item->label : "", several ? ": " : "", owned);
    finding->subject = g_strdup(item->label);
}

static guint report_faults(const LensModelChoice *choice, const LensModelItem *item,
                           LensResult *result) {
    g_autoptr(GArray) faults = lens_model_faults_new(item->model);
    guint n_faults = 0;
    for (guint i = 0; i < faults->len; i++) {
        const LensModelFault *fault = &g_array_index(faults, LensModelFault, i);
        const LensArchItem *arch = lens_model_choice_find(choice, item, fault->arch);
        n_faults += arch->kept;
        if (!arch->kept || !item->drawn || result->findings->len >= MAX_FINDINGS)
            continue;
        LensJump *jump = lens_jump_set(lens_jump_new("perfmodel"), "arch", arch->label);
        if (fault->other)
            lens_jump_set(jump, "arch", lens_model_choice_find(choice, item, fault->other)->label);
        add_finding(choice, result, fault_names[fault->kind], item, jump,
                    fault_text_dup(fault, arch->label, TRUE));
    }
    return n_faults;
}

static char *speedup_text_dup(const LensSpeedup *speedup, const char *arch) {
    g_autofree char *size = size_dup(speedup->crossover_bytes);
    const char *reference = g_array_index(speedup->points, LensSpeedupPoint, 0).reference->name;
    double lowest = lens_perfmodel_round(speedup->lowest, 3);
    double highest = lens_perfmodel_round(speedup->highest, 3);
    switch (speedup->wins) {
    case LENS_WINS_ALWAYS:
        return g_strdup_printf(_("%s beats %s at every size, by %g to %g times."), arch, reference,
                               lowest, highest);
    case LENS_WINS_NEVER:
        return g_strdup_printf(_("%s never beats %s: its best speed-up is %g."), arch, reference,
                               highest);
    case LENS_WINS_ABOVE:
        return g_strdup_printf(_("%s beats %s from about %s on, by up to %g times."), arch,
                               reference, size, highest);
    default:
        return g_strdup_printf(_("%s beats %s only below about %s, by up to %g times."), arch,
                               reference, size, highest);
    }
}

static double report_speedups(const LensModelChoice *choice, const LensModelItem *item,
                              LensResult *result) {
    g_autoptr(GArray) speedups = lens_model_speedups_new(item->model);
    double highest = NAN;
    for (guint i = 0; i < speedups->len; i++) {
        const LensSpeedup *speedup = &g_array_index(speedups, LensSpeedup, i);
        const LensArchItem *arch = lens_model_choice_find(choice, item, speedup->arch);
        if (!arch->kept)
            continue;
        highest = fmax(highest, speedup->highest);
        if (result->findings->len < 2 * MAX_FINDINGS)
            add_finding(choice, result, "speedup", item,
                        lens_jump_set(lens_jump_new("perfmodel"), "speedups", ""),
                        speedup_text_dup(speedup, arch->label));
    }
    return highest;
}

static void report_tasks(const LensModelChoice *choice, const GPtrArray *groups,
                         LensResult *result) {
    guint n_tasks = 0;
    const LensModelItem *offered = NULL;
    for (guint i = 0; i < groups->len; i++) {
        const LensTaskGroup *group = g_ptr_array_index(groups, i);
        n_tasks += group->tasks->len;
        if (!group->item->drawn && group->item != offered && result->findings->len < MAX_FINDINGS) {
            offered = group->item;
            add_finding(choice, result, "traced-model", offered, lens_jump_new("perfmodel"),
                        g_strdup_printf(_("%s has tasks of this model."), group->run->name));
        }
        double ratio = lens_task_group_get_median_ratio(group);
        if (!(ratio > MAX_TRACE_RATIO || ratio < 1 / MAX_TRACE_RATIO) ||
            choice->measure != LENS_MEASURE_TIME || result->findings->len >= MAX_FINDINGS)
            continue;
        add_finding(choice, result, "model-mismatch", group->item,
                    lens_jump_set(lens_jump_new("perfmodel"), "arch", group->arch->label),
                    g_strdup_printf(_("On %s the median task of %s took %.2g times what the model "
                                      "predicts. Calibrate again with STARPU_CALIBRATE=2."),
                                    group->arch->label, group->run->name, ratio));
    }
    if (groups->len > 0)
        lens_result_add_fact(result, "model_tasks", _("Traced tasks"), n_tasks, "%u", n_tasks);
}

void lens_perfmodel_summarise(const LensModelChoice *choice, const GPtrArray *groups,
                              LensResult *result) {
    guint n_models = choice->models->len, n_faults = 0;
    double speedup = NAN;
    lens_result_add_fact(result, "models", _("Models"), n_models, "%u", n_models);
    report_tasks(choice, groups, result);
    guint n_earlier = result->findings->len;
    for (guint i = 0; i < n_models; i++)
        if (lens_model_choice_model(choice, i)->chosen)
            n_faults += report_faults(choice, lens_model_choice_model(choice, i), result);
    guint n_untold = n_faults - (result->findings->len - n_earlier);
    if (n_untold > 0)
        lens_result_add_finding(
            result, "more-faults", lens_jump_set(lens_jump_new("perfmodel"), "table", "faults"),
            ngettext("The Faults table lists %u further fault in these models.",
                     "The Faults table lists %u further faults in these models.", n_untold),
            n_untold);
    for (guint i = 0; i < n_models; i++)
        if (lens_model_choice_model(choice, i)->drawn)
            speedup =
                fmax(speedup, report_speedups(choice, lens_model_choice_model(choice, i), result));
    lens_result_add_fact(result, "model_faults", _("Faults"), n_faults, "%u", n_faults);
    if (!isnan(speedup))
        lens_result_add_fact(result, "max_speedup", _("Highest speed-up"), speedup, "%g ×",
                             lens_perfmodel_round(speedup, 3));
}
