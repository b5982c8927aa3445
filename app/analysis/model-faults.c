#include "analysis/model-faults.h"

#define MAX_REGRESSION_RATIO 1.5
#define MAX_DEVICE_RATIO 1.25
#define MAX_RELATIVE_DEVIATION 0.3
#define MIN_SAMPLES_TO_JUDGE 3

/* The entries of one architecture that have one fault. */
typedef struct {
    LensModelFault fault;
    double badness;
} Tally;

static void count(Tally *tally, const LensModelEntry *entry, const LensModelArch *other,
                  double amount, double badness) {
    if (tally->fault.n_entries++ > 0 && badness <= tally->badness)
        return;
    tally->badness = badness;
    tally->fault.entry = entry;
    tally->fault.other = other;
    tally->fault.amount = amount;
}

static gboolean can_judge(const LensModelEntry *entry) {
    return lens_model_entry_is_measured(entry) && entry->samples >= MIN_SAMPLES_TO_JUDGE;
}

/* One task on one accelerator. It is hashed by all but the device's id, to meet its siblings. */
typedef struct {
    const LensModelDevice *device;
    const LensModelArch *arch;
    const LensModelEntry *entry;
} Sibling;

static guint hash_sibling(const Sibling *sibling) {
    return (g_int64_hash(&sibling->entry->size_bytes) * 31 + sibling->entry->footprint) * 31 +
           sibling->arch->implementation * 65599 + (guint)sibling->device->cores +
           g_str_hash(sibling->device->kind);
}

static gboolean equal_siblings(const Sibling *a, const Sibling *b) {
    return a->entry->footprint == b->entry->footprint &&
           a->entry->size_bytes == b->entry->size_bytes &&
           a->arch->implementation == b->arch->implementation &&
           a->device->cores == b->device->cores && g_str_equal(a->device->kind, b->device->kind);
}

static const LensModelDevice *get_accelerator(const LensPerfModel *model,
                                              const LensModelArch *arch) {
    const LensModelDevice *device = lens_perfmodel_get_sole_device(model, arch);
    return device && !g_str_equal(device->kind, "cpu") ? device : NULL;
}

/* A set that holds the fastest of each family of siblings. */
static GHashTable *fastest_siblings_new(const LensPerfModel *model) {
    GHashTable *fastest =
        g_hash_table_new_full((GHashFunc)hash_sibling, (GEqualFunc)equal_siblings, g_free, NULL);
    for (guint a = 0; a < model->archs->len; a++) {
        const LensModelArch *arch = lens_perfmodel_arch(model, a);
        const LensModelDevice *device = get_accelerator(model, arch);
        for (guint e = 0; device && e < arch->entries->len; e++) {
            Sibling sibling = {device, arch, lens_model_arch_entry(arch, e)};
            if (!can_judge(sibling.entry))
                continue;
            Sibling *known = g_hash_table_lookup(fastest, &sibling);
            if (!known)
                g_hash_table_add(fastest, g_memdup2(&sibling, sizeof sibling));
            else if (sibling.entry->mean < known->entry->mean)
                *known = sibling;
        }
    }
    return fastest;
}

static void compare_with_siblings(Tally *tally, GHashTable *fastest, const Sibling *own) {
    const Sibling *best = g_hash_table_lookup(fastest, own);
    const LensModelEntry *entry = own->entry;
    double ratio = entry->mean / best->entry->mean;
    if (best->arch != own->arch && ratio > MAX_DEVICE_RATIO &&
        entry->mean - best->entry->mean > hypot(entry->deviation, best->entry->deviation))
        count(tally, entry, best->arch, ratio, ratio);
}

static void examine(const LensPerfModel *model, const LensModelArch *arch, GHashTable *fastest,
                    GArray *faults) {
    Tally tallies[LENS_FAULT_FEW_SAMPLES + 1] = {0};
    const LensModelDevice *device = get_accelerator(model, arch);
    gboolean is_regression = arch->fit_samples > 0 || arch->terms;
    if (is_regression && lens_model_arch_get_fit(arch) == LENS_FIT_NONE)
        count(&tallies[LENS_FAULT_NO_REGRESSION], NULL, NULL, (double)arch->fit_samples, 0);

    for (guint e = 0; e < arch->entries->len; e++) {
        const LensModelEntry *entry = lens_model_arch_entry(arch, e);
        double samples = (double)entry->samples;
        if (!is_regression && entry->samples < LENS_CALIBRATED_SAMPLES)
            count(&tallies[LENS_FAULT_FEW_SAMPLES], entry, NULL, samples, -samples);
        if (!can_judge(entry))
            continue;
        double spread = entry->deviation / entry->mean;
        if (spread > MAX_RELATIVE_DEVIATION)
            count(&tallies[LENS_FAULT_LARGE_DEVIATION], entry, NULL, spread, spread);
        double ratio = lens_model_arch_evaluate(arch, (double)entry->size_bytes) / entry->mean;
        if (ratio > MAX_REGRESSION_RATIO || ratio < 1 / MAX_REGRESSION_RATIO)
            count(&tallies[LENS_FAULT_BAD_REGRESSION], entry, NULL, ratio,
                  ratio > 0 ? fabs(log(ratio)) : INFINITY);
        if (device)
            compare_with_siblings(&tallies[LENS_FAULT_DEVICES_DISAGREE], fastest,
                                  &(Sibling){device, arch, entry});
    }
    for (guint kind = 0; kind < G_N_ELEMENTS(tallies); kind++) {
        tallies[kind].fault.kind = kind;
        tallies[kind].fault.arch = arch;
        if (tallies[kind].fault.n_entries > 0)
            g_array_append_val(faults, tallies[kind].fault);
    }
}

static int compare_faults(const LensModelFault *a, const LensModelFault *b) {
    return (int)a->kind - (int)b->kind;
}

GArray *lens_model_faults_new(const LensPerfModel *model) {
    GArray *faults = g_array_new(FALSE, FALSE, sizeof(LensModelFault));
    g_autoptr(GHashTable) fastest = fastest_siblings_new(model);
    for (guint i = 0; i < model->archs->len; i++)
        examine(model, lens_perfmodel_arch(model, i), fastest, faults);
    g_array_sort(faults, (GCompareFunc)compare_faults);
    return faults;
}
