/* The tables of what the model files hold. */
#include "analysis/model-faults.h"
#include "figures/perfmodel/parts.h"

/* More than StarPU writes, and fewer than a change of unit disturbs. */
#define FILE_DIGITS 10

const LensMeasureNames *lens_measure_get_names(LensMeasure measure) {
    static const LensMeasureNames names[] = {
        [LENS_MEASURE_TIME] = {"mean_ms", "deviation_ms", N_("Time"), "ms"},
        [LENS_MEASURE_ENERGY] = {"mean_j", "deviation_j", N_("Energy"), "J"},
        [LENS_MEASURE_SPEED] = {"mean_gflops", "deviation_gflops", N_("Speed"), "GFlop/s"},
        [LENS_MEASURE_EFFICIENCY] = {"mean_gflops_per_w", "deviation_gflops_per_w",
                                     N_("Efficiency"), "GFlop/s/W"},
        [LENS_MEASURE_POWER] = {"mean_w", "deviation_w", N_("Power"), "W"},
    };
    return &names[measure];
}

double lens_perfmodel_round(double value, int digits) {
    /* Powers of ten are exact up to 10^22, so the quotient is the real nearest to the decimal. */
    double decimals = digits - 1 - floor(log10(fabs(value)));
    if (!(fabs(decimals) <= 22))
        return value;
    double power = pow(10, fabs(decimals));
    return decimals >= 0 ? round(value * power) / power : round(value / power) * power;
}

static const char *get_kind_name(LensFitKind kind) {
    static const char *const names[] = {"history", "power-law", "non-linear", "multiple"};
    return names[kind];
}

static void add_model_row(const LensModelItem *item, LensTable *table) {
    const LensPerfModel *model = item->model;
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_null_terminated(4, NULL, TRUE);
    for (guint i = 0; i < model->devices->len && kinds->len < 10; i++) {
        char *kind = g_array_index(model->devices, LensModelDevice, i).kind;
        if (!g_ptr_array_find_with_equal_func(kinds, kind, g_str_equal, NULL))
            g_ptr_array_add(kinds, kind);
    }
    LensFitKind fit = LENS_FIT_NONE;
    gint64 n_entries = 0;
    for (guint i = 0; i < model->archs->len; i++) {
        fit = MAX(fit, lens_model_arch_get_fit(lens_perfmodel_arch(model, i)));
        n_entries += lens_perfmodel_arch(model, i)->entries->len;
    }
    g_autofree char *devices = g_strjoinv(" ", (GStrv)kinds->pdata);
    g_autoptr(GArray) faults = lens_model_faults_new(model);
    lens_table_add_text(table, item->label);
    lens_table_add_text(table, model->symbol);
    lens_table_add_text(table, model->host);
    lens_table_add_text(table, get_kind_name(fit));
    lens_table_add_text(table, devices);
    lens_table_add_int(table, n_entries);
    lens_table_add_int(table, faults->len);
    lens_table_add_real(table, model->version ? (double)model->version : NAN);
    if (item->drawn)
        lens_table_flag_row(table);
}

void lens_perfmodel_tabulate_models(const LensModelChoice *choice, LensTable *table) {
    lens_table_add_text_column(table, "model", _("Model"));
    lens_table_add_text_column(table, "symbol", _("Symbol"));
    lens_table_add_text_column(table, "host", _("Host"));
    lens_table_add_text_column(table, "kind", _("Kind"));
    lens_table_add_text_column(table, "devices", _("Devices"));
    lens_table_add_int_column(table, "entries", _("Entries"));
    lens_table_add_int_column(table, "faults", _("Faults"));
    lens_table_add_real_column(table, "version", _("Format"), 0);

    /* The zoom and the architectures of one model mean nothing in the next. */
    static const char *const reset[] = {"arch", "combination", "x-range", "y-range"};
    LensJump *jump = lens_jump_set(lens_jump_new(NULL), "symbol", "{model}");
    for (gsize i = 0; i < G_N_ELEMENTS(reset); i++)
        lens_jump_set(jump, reset[i], NULL);
    lens_table_set_jump(table, jump);

    gboolean only_chosen = lens_params_has(choice->params, "list");
    for (guint i = 0; i < choice->models->len; i++) {
        const LensModelItem *item = lens_model_choice_model(choice, i);
        if (item->listed && (item->chosen || !only_chosen))
            add_model_row(item, table);
    }
}

void lens_perfmodel_tabulate_combinations(const LensModelChoice *choice, LensTable *table) {
    lens_table_add_int_column(table, "combination", _("Combination"));
    lens_table_add_int_column(table, "device", _("Device"));
    lens_table_add_text_column(table, "type", _("Type"));
    lens_table_add_int_column(table, "devid", _("Device id"));
    lens_table_add_int_column(table, "cores", _("Cores"));
    lens_table_add_text_column(table, "model", _("Model"));
    for (guint m = 0; m < choice->models->len; m++) {
        const LensModelItem *item = lens_model_choice_model(choice, m);
        for (guint c = 0; item->chosen && c < item->model->combinations->len; c++) {
            guint n_devices;
            const LensModelDevice *devices = lens_perfmodel_get_devices(item->model, c, &n_devices);
            for (guint d = 0; d < n_devices; d++) {
                lens_table_add_int(table, c);
                lens_table_add_int(table, d);
                lens_table_add_text(table, devices[d].kind);
                lens_table_add_int(table, devices[d].id);
                lens_table_add_int(table, devices[d].cores);
                lens_table_add_text(table, item->label);
            }
        }
    }
}

static void add_entry_columns(const LensModelChoice *choice, LensTable *table) {
    const LensMeasureNames *names = lens_measure_get_names(choice->measure);
    g_autofree char *mean = g_strdup_printf(_("Mean (%s)"), names->unit);
    g_autofree char *deviation = g_strdup_printf(_("Deviation (%s)"), names->unit);
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_int_column(table, "size_bytes", _("Size (bytes)"));
    lens_table_add_real_column(table, names->column, mean, LENS_ALL_DIGITS);
    lens_table_add_real_column(table, names->deviation_column, deviation, LENS_ALL_DIGITS);
    lens_table_add_int_column(table, "samples", _("Samples"));
    lens_table_add_real_column(table, "flops", _("Flops"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "footprint", _("Footprint"));
    lens_table_add_int_column(table, "combination", _("Combination"));
    lens_table_add_text_column(table, "model", _("Model"));
}

static void add_entry_rows(const LensModelChoice *choice, const LensArchItem *item,
                           LensTable *table) {
    int digits = isnan(lens_measure_get_scale(choice->measure)) ? 7 : FILE_DIGITS;
    for (guint i = 0; i < item->arch->entries->len; i++) {
        const LensModelEntry *entry = lens_model_arch_entry(item->arch, i);
        LensMeasured measured = lens_measure_entry(choice->measure, entry, item->energy);
        char footprint[9];
        g_snprintf(footprint, sizeof footprint, "%08x", entry->footprint);
        lens_table_add_text(table, item->arch->name);
        lens_table_add_int(table, entry->size_bytes);
        lens_table_add_real(table, lens_perfmodel_round(measured.value, digits));
        lens_table_add_real(table, lens_perfmodel_round(measured.deviation, digits));
        lens_table_add_int(table, entry->samples);
        lens_table_add_real(table, entry->flops > 0 ? entry->flops : NAN);
        lens_table_add_text(table, footprint);
        lens_table_add_int(table, item->arch->combination);
        lens_table_add_text(table, item->item->label);
    }
}

void lens_perfmodel_tabulate_arch(const LensModelChoice *choice, const LensArchItem *arch,
                                  LensTable *table) {
    add_entry_columns(choice, table);
    add_entry_rows(choice, arch, table);
}

void lens_perfmodel_tabulate_entries(const LensModelChoice *choice, LensTable *table) {
    add_entry_columns(choice, table);
    for (guint i = 0; i < choice->archs->len; i++)
        if (lens_model_choice_arch(choice, i)->kept)
            add_entry_rows(choice, lens_model_choice_arch(choice, i), table);
}

static void append_term(GString *formula, double coefficient, const char *term, int digits) {
    const char *sign = coefficient < 0 ? "−" : "+";
    if (formula->len > 0)
        g_string_append_printf(formula, " %s %.*g", sign, digits, fabs(coefficient));
    else
        g_string_append_printf(formula, "%.*g", digits, coefficient);
    if (term)
        g_string_append_printf(formula, " × %s", term);
}

char *lens_perfmodel_formula_dup(const LensModelArch *arch, double scale, int digits) {
    LensFitKind kind = lens_model_arch_get_fit(arch);
    if (kind == LENS_FIT_NONE)
        return NULL;
    GString *formula = g_string_new(NULL);
    if (kind == LENS_FIT_MULTIPLE) {
        for (guint i = 0; i < arch->terms->len; i++) {
            const LensModelTerm *term = &g_array_index(arch->terms, LensModelTerm, i);
            append_term(formula, scale * term->coefficient, i > 0 ? term->name : NULL, digits);
        }
        return g_string_free(formula, FALSE);
    }
    gboolean is_power = kind == LENS_FIT_POWER_LAW;
    g_autofree char *power = g_strdup_printf("size^%.*g", digits, is_power ? arch->beta : arch->b);
    append_term(formula, scale * (is_power ? arch->alpha : arch->a), power, digits);
    if (!is_power)
        append_term(formula, scale * arch->c, NULL, digits);
    return g_string_free(formula, FALSE);
}

/* Regressions predict a time or an energy, whichever view of them the figure takes. */
static double get_fit_scale(const LensModelChoice *choice) {
    gboolean is_energy = lens_params_has(choice->params, "energy");
    return lens_measure_get_scale(is_energy ? LENS_MEASURE_ENERGY : LENS_MEASURE_TIME);
}

void lens_perfmodel_tabulate_fits(const LensModelChoice *choice, LensTable *table) {
    static const char *const coefficients[] = {"alpha", "beta", "a", "b", "c"};
    double scale = get_fit_scale(choice);
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_text_column(table, "kind", _("Kind"));
    for (gsize i = 0; i < G_N_ELEMENTS(coefficients); i++)
        lens_table_add_real_column(table, coefficients[i], coefficients[i], LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "unit", _("Unit"));
    lens_table_add_int_column(table, "samples", _("Samples"));
    lens_table_add_int_column(table, "min_size_bytes", _("From (bytes)"));
    lens_table_add_int_column(table, "max_size_bytes", _("To (bytes)"));
    lens_table_add_text_column(table, "formula", _("Formula"));
    lens_table_add_text_column(table, "model", _("Model"));

    for (guint i = 0; i < choice->archs->len; i++) {
        const LensArchItem *item = lens_model_choice_arch(choice, i);
        const LensModelArch *arch = item->arch;
        g_autofree char *formula = lens_perfmodel_formula_dup(arch, scale, 7);
        if (!item->kept || !formula)
            continue;
        LensFitKind kind = lens_model_arch_get_fit(arch);
        double values[] = {scale * arch->alpha, arch->beta, scale * arch->a, arch->b,
                           scale * arch->c};
        lens_table_add_text(table, arch->name);
        lens_table_add_text(table, get_kind_name(kind));
        for (gsize v = 0; v < G_N_ELEMENTS(values); v++) {
            gboolean used = kind == (v < 2 ? LENS_FIT_POWER_LAW : LENS_FIT_NON_LINEAR);
            lens_table_add_real(table, used ? lens_perfmodel_round(values[v], FILE_DIGITS) : NAN);
        }
        lens_table_add_text(table, scale < 1 ? "ms" : "J");
        gint64 counts[] = {arch->fit_samples, arch->min_size_bytes, arch->max_size_bytes};
        for (gsize c = 0; c < G_N_ELEMENTS(counts); c++) {
            if (kind == LENS_FIT_MULTIPLE)
                lens_table_add_missing(table);
            else
                lens_table_add_int(table, counts[c]);
        }
        lens_table_add_text(table, formula);
        lens_table_add_text(table, item->item->label);
    }
}

void lens_perfmodel_tabulate_terms(const LensModelChoice *choice, LensTable *table) {
    double scale = get_fit_scale(choice);
    lens_table_add_text_column(table, "arch", _("Architecture"));
    lens_table_add_text_column(table, "term", _("Term"));
    lens_table_add_real_column(table, "coefficient", _("Coefficient"), LENS_ALL_DIGITS);
    lens_table_add_text_column(table, "unit", _("Unit"));
    lens_table_add_text_column(table, "model", _("Model"));
    for (guint i = 0; i < choice->archs->len; i++) {
        const LensArchItem *item = lens_model_choice_arch(choice, i);
        const GArray *terms = item->kept ? item->arch->terms : NULL;
        for (guint t = 0; terms && t < terms->len; t++) {
            const LensModelTerm *term = &g_array_index(terms, LensModelTerm, t);
            lens_table_add_text(table, item->arch->name);
            lens_table_add_text(table, term->name);
            lens_table_add_real(table,
                                lens_perfmodel_round(scale * term->coefficient, FILE_DIGITS));
            lens_table_add_text(table, scale < 1 ? "ms" : "J");
            lens_table_add_text(table, item->item->label);
        }
    }
}
