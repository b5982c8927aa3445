/* What the scheduler will do with a model, and where the model will mislead it: the tables. */
#include "analysis/model-faults.h"
#include "analysis/model-speedup.h"
#include "figures/perfmodel/parts.h"

const char *lens_model_fault_get_name(const LensModelFault *fault) {
    static const char *const names[] = {
        [LENS_FAULT_BAD_REGRESSION] = "bad-regression",
        [LENS_FAULT_DEVICES_DISAGREE] = "devices-disagree",
        [LENS_FAULT_LARGE_DEVIATION] = "large-deviation",
        [LENS_FAULT_NO_REGRESSION] = "no-regression",
        [LENS_FAULT_FEW_SAMPLES] = "few-samples",
    };
    return names[fault->kind];
}

/* Tables are for scripts, so only findings are translated. */
static const char *say(gboolean translated, const char *text) G_GNUC_FORMAT(2);
static const char *say(gboolean translated, const char *text) {
    return translated ? _(text) : text;
}

char *lens_perfmodel_size_dup(double bytes, gboolean translated) {
    static const char *const units[] = {N_("bytes"), N_("KiB"), N_("MiB"), N_("GiB"), N_("TiB")};
    guint unit = 0;
    for (; bytes >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return g_strdup_printf("%.3g %s", bytes, say(translated, units[unit]));
}

char *lens_model_fault_text_dup(const LensModelFault *fault, const char *arch,
                                gboolean translated) {
    g_autofree char *size =
        lens_perfmodel_size_dup(fault->entry ? (double)fault->entry->size_bytes : 0, translated);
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
    lens_table_add_text_column(table, "model", _("Model"));
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_text_column(table, "kind", _("Fault"));
    lens_table_add_int_column(table, "entries", _("Entries"));
    lens_table_add_real_column(table, "size_bytes", _("Worst at (bytes)"), 0);
    lens_table_add_real_column(table, "amount", _("Amount"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "text", _("Explanation"));
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), "symbol", "{model}"));
    for (guint m = 0; m < choice->models->len; m++) {
        const LensModelItem *item = lens_model_choice_model(choice, m);
        g_autoptr(GArray) faults = item->chosen ? lens_model_faults_new(item->model) : NULL;
        for (guint i = 0; faults && i < faults->len; i++) {
            const LensModelFault *fault = &g_array_index(faults, LensModelFault, i);
            const LensArchItem *arch = lens_model_choice_find(choice, item, fault->arch);
            if (!arch->kept)
                continue;
            g_autofree char *text = lens_model_fault_text_dup(fault, arch->label, FALSE);
            lens_table_add_text(table, item->label);
            lens_table_add_text(table, fault->arch->name);
            lens_table_add_text(table, lens_model_fault_get_name(fault));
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
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_int_column(table, "size_bytes", _("Size (bytes)"));
    lens_table_add_real_column(table, "speedup", _("Speed-up"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "reference", _("Over"));
    lens_table_add_text_column(table, "model", _("Model"));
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
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_text_column(table, "wins", _("Wins"));
    lens_table_add_real_column(table, "crossover_bytes", _("Crossover (bytes)"), 0);
    lens_table_add_real_column(table, "min_speedup", _("Lowest speed-up"), LENS_ALL_DIGITS);
    lens_table_add_real_column(table, "max_speedup", _("Highest speed-up"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "model", _("Model"));
    tabulate_each_speedup(choice, add_crossover_row, table);
}
