#include "model/perfmodel.h"

static void clear_arch(LensModelArch *arch) {
    g_free(arch->name);
    g_array_unref(arch->entries);
    if (!arch->terms)
        return;
    for (guint i = 0; i < arch->terms->len; i++)
        g_free(g_array_index(arch->terms, LensModelTerm, i).name);
    g_array_unref(arch->terms);
}

char *lens_perfmodel_name_dup(const char *path) {
    static const char *const suffixes[] = {".gz", ".xz", ".zst"};
    char *name = g_path_get_basename(g_str_equal(path, "-") ? "stdin" : path);
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(name, suffixes[i]))
            *strrchr(name, '.') = '\0';
    return name;
}

static void name_after_source(LensPerfModel *model) {
    model->name = lens_perfmodel_name_dup(model->source->path);

    /* StarPU 1.0 kept the dots of the host's name. Later versions allow them in the symbol,
     * and keep them only in a host that STARPU_HOSTNAME gives. */
    const char *dot = model->version ? strrchr(model->name, '.') : strchr(model->name, '.');
    model->symbol = dot ? g_strndup(model->name, dot - model->name) : g_strdup(model->name);
    model->host = g_strdup(dot ? dot + 1 : "");
    model->stem = g_strndup(model->name, strcspn(model->name, "."));
}

LensPerfModel *lens_perfmodel_new(LensSource *source, int version) {
    LensPerfModel *model = g_new0(LensPerfModel, 1);
    model->source = lens_source_ref(source);
    model->version = version;
    model->devices = g_array_new(FALSE, FALSE, sizeof(LensModelDevice));
    model->combinations = g_array_new(FALSE, FALSE, sizeof(LensModelCombination));
    model->archs = g_array_new(FALSE, FALSE, sizeof(LensModelArch));
    name_after_source(model);
    return model;
}

void lens_perfmodel_free(LensPerfModel *model) {
    for (guint i = 0; i < model->archs->len; i++)
        clear_arch(&g_array_index(model->archs, LensModelArch, i));
    g_array_unref(model->archs);
    g_array_unref(model->combinations);
    g_array_unref(model->devices);
    lens_source_unref(model->source);
    g_free(model->name);
    g_free(model->symbol);
    g_free(model->host);
    g_free(model->stem);
    g_free(model);
}

GPtrArray *lens_perfmodels_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)lens_perfmodel_free);
}

const LensModelDevice *lens_perfmodel_get_devices(const LensPerfModel *model, guint combination,
                                                  guint *n_devices) {
    LensModelCombination at = g_array_index(model->combinations, LensModelCombination, combination);
    *n_devices = at.n_devices;
    return &g_array_index(model->devices, LensModelDevice, at.first_device);
}

const LensModelDevice *lens_perfmodel_get_sole_device(const LensPerfModel *model,
                                                      const LensModelArch *arch) {
    guint n_devices;
    const LensModelDevice *first = lens_perfmodel_get_devices(model, arch->combination, &n_devices);
    return n_devices == 1 ? first : NULL;
}

static char *arch_name_dup(const LensPerfModel *model, guint combination, guint implementation) {
    guint n_devices;
    const LensModelDevice *devices = lens_perfmodel_get_devices(model, combination, &n_devices);
    if (model->version >= 44) {
        GString *name = g_string_new(NULL);
        for (guint i = 0; i < n_devices; i++)
            g_string_append_printf(name, "%s%d_", devices[i].kind, devices[i].id);
        g_string_append_printf(name, "impl%u", implementation);
        return g_string_free(name, FALSE);
    }
    gboolean is_cpu = g_str_equal(devices->kind, "cpu");
    if (is_cpu ? devices->cores == 1 : g_str_equal(devices->kind, "gordon"))
        return g_strdup_printf("%s_impl_%u", devices->kind, implementation);
    return g_strdup_printf("%s_%d_impl_%u", devices->kind, is_cpu ? devices->cores : devices->id,
                           implementation);
}

LensModelArch *lens_perfmodel_add_arch(LensPerfModel *model, guint implementation) {
    guint combination = model->combinations->len - 1;
    LensModelArch arch = {
        .name = arch_name_dup(model, combination, implementation),
        .combination = combination,
        .implementation = implementation,
        .entries = g_array_new(FALSE, FALSE, sizeof(LensModelEntry)),
        .alpha = NAN,
        .beta = NAN,
        .a = NAN,
        .b = NAN,
        .c = NAN,
    };
    g_array_append_val(model->archs, arch);
    return &g_array_index(model->archs, LensModelArch, model->archs->len - 1);
}

static int compare_entries(const LensModelEntry *a, const LensModelEntry *b) {
    if (a->size_bytes != b->size_bytes)
        return a->size_bytes < b->size_bytes ? -1 : 1;
    return (a->footprint > b->footprint) - (a->footprint < b->footprint);
}

void lens_perfmodel_finish(LensPerfModel *model) {
    guint kept = 0;
    for (guint i = 0; i < model->archs->len; i++) {
        LensModelArch *arch = &g_array_index(model->archs, LensModelArch, i);
        if (arch->entries->len == 0 && arch->fit_samples == 0 && !arch->terms) {
            clear_arch(arch);
            continue;
        }
        g_array_sort(arch->entries, (GCompareFunc)compare_entries);
        g_array_index(model->archs, LensModelArch, kept++) = *arch;
    }
    g_array_set_size(model->archs, kept);
}

LensFitKind lens_model_arch_get_fit(const LensModelArch *arch) {
    if (arch->terms) {
        for (guint i = 0; i < arch->terms->len; i++)
            if (isnan(g_array_index(arch->terms, LensModelTerm, i).coefficient))
                return LENS_FIT_NONE;
        return LENS_FIT_MULTIPLE;
    }
    gint64 nine_tenths = arch->max_size_bytes / 10 * 9 + arch->max_size_bytes % 10 * 9 / 10;
    if (arch->fit_samples < LENS_CALIBRATED_SAMPLES || arch->min_size_bytes >= nine_tenths)
        return LENS_FIT_NONE;
    if (isfinite(arch->a) && isfinite(arch->b) && isfinite(arch->c))
        return LENS_FIT_NON_LINEAR;
    return isfinite(arch->alpha) && isfinite(arch->beta) ? LENS_FIT_POWER_LAW : LENS_FIT_NONE;
}

LensSpan lens_model_arch_get_sizes(const LensModelArch *arch) {
    LensSpan sizes = {NAN, NAN};
    if (arch->fit_samples > 0)
        sizes = (LensSpan){(double)arch->min_size_bytes, (double)arch->max_size_bytes};
    guint n = arch->entries->len;
    if (n > 0) {
        sizes.from = fmin(sizes.from, (double)lens_model_arch_entry(arch, 0)->size_bytes);
        sizes.to = fmax(sizes.to, (double)lens_model_arch_entry(arch, n - 1)->size_bytes);
    }
    return sizes;
}

double lens_model_arch_evaluate(const LensModelArch *arch, double size_bytes) {
    switch (arch->terms ? LENS_FIT_MULTIPLE : lens_model_arch_get_fit(arch)) {
    case LENS_FIT_POWER_LAW:
        return arch->alpha * pow(size_bytes, arch->beta);
    case LENS_FIT_NON_LINEAR:
        return arch->a * pow(size_bytes, arch->b) + arch->c;
    default:
        return NAN;
    }
}

const LensModelEntry *lens_model_arch_find_entry(const LensModelArch *arch, gint64 size_bytes,
                                                 guint32 footprint) {
    LensModelEntry key = {.size_bytes = size_bytes, .footprint = footprint};
    guint low = 0, high = arch->entries->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare_entries(lens_model_arch_entry(arch, middle), &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    gboolean found =
        low < arch->entries->len && lens_model_arch_entry(arch, low)->size_bytes == size_bytes;
    if (!found && low == 0)
        return NULL;
    const LensModelEntry *entry = lens_model_arch_entry(arch, found ? low : low - 1);
    return entry->size_bytes == size_bytes && lens_model_entry_is_measured(entry) ? entry : NULL;
}

double lens_model_arch_predict(const LensModelArch *arch, gint64 size_bytes, guint32 footprint) {
    double size = (double)size_bytes;
    if (size >= 0.9 * (double)arch->min_size_bytes && size <= 1.1 * (double)arch->max_size_bytes) {
        double fitted = lens_model_arch_evaluate(arch, size);
        if (fitted > 0 && isfinite(fitted))
            return fitted;
    }
    const LensModelEntry *entry = lens_model_arch_find_entry(arch, size_bytes, footprint);
    return entry ? entry->mean : NAN;
}
