#include "analysis/model-measure.h"

double lens_measure_get_scale(LensMeasure measure) {
    return measure == LENS_MEASURE_TIME ? 0.001 : measure == LENS_MEASURE_ENERGY ? 1 : NAN;
}

LensMeasured lens_measure_entry(LensMeasure measure, const LensModelEntry *entry,
                                const LensModelArch *energy) {
    const LensMeasured unknown = {NAN, NAN};
    double scale = lens_measure_get_scale(measure);
    if (!isnan(scale))
        return (LensMeasured){scale * entry->mean, scale * entry->deviation};
    if (!lens_model_entry_is_measured(entry))
        return unknown;

    double spread = entry->deviation / entry->mean;
    if (measure == LENS_MEASURE_POWER) {
        const LensModelEntry *joules =
            energy ? lens_model_arch_find_entry(energy, entry->size_bytes, entry->footprint) : NULL;
        if (!joules)
            return unknown;
        double watts = joules->mean / (entry->mean / 1e6);
        return (LensMeasured){watts, watts * hypot(spread, joules->deviation / joules->mean)};
    }
    double rate = entry->flops / entry->mean / (measure == LENS_MEASURE_SPEED ? 1e3 : 1e9);
    return rate > 0 ? (LensMeasured){rate, rate * spread} : unknown;
}

/* Not the combination's number, which depends on the order in which StarPU met them. */
static char *identity_dup(const LensPerfModel *model, const LensModelArch *arch) {
    GString *identity = g_string_new(NULL);
    guint n;
    const LensModelDevice *devices = lens_perfmodel_get_devices(model, arch->combination, &n);
    for (guint i = 0; i < n; i++)
        g_string_append_printf(identity, "%s %d %d ", devices[i].kind, devices[i].id,
                               devices[i].cores);
    g_string_append_printf(identity, "%u", arch->implementation);
    return g_string_free(identity, FALSE);
}

GHashTable *lens_model_archs_index_new(const LensPerfModel *model) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < model->archs->len; i++) {
        LensModelArch *arch = &g_array_index(model->archs, LensModelArch, i);
        g_hash_table_insert(index, identity_dup(model, arch), arch);
    }
    return index;
}

const LensModelArch *lens_model_archs_index_find(GHashTable *index, const LensPerfModel *other,
                                                 const LensModelArch *arch) {
    g_autofree char *identity = identity_dup(other, arch);
    return g_hash_table_lookup(index, identity);
}

LensMeasured lens_measure_pool(LensMeasure measure, const LensModelArch *arch,
                               const LensModelArch *energy, guint *index) {
    const LensModelEntry *first = lens_model_arch_entry(arch, *index);
    LensMeasured pooled = lens_measure_entry(measure, first, energy);
    double weight = isfinite(pooled.value) ? (double)first->samples : 0;
    while (++*index < arch->entries->len) {
        const LensModelEntry *entry = lens_model_arch_entry(arch, *index);
        if (entry->size_bytes != first->size_bytes)
            break;
        LensMeasured next = lens_measure_entry(measure, entry, energy);
        if (entry->samples == 0 || !isfinite(next.value))
            continue;
        if (weight == 0)
            pooled = next;
        weight += (double)entry->samples;
        double share = (double)entry->samples / weight, gap = next.value - pooled.value;
        pooled.deviation = sqrt((1 - share) * (pow(pooled.deviation, 2) + share * gap * gap) +
                                share * pow(next.deviation, 2));
        pooled.value += share * gap;
    }
    return pooled;
}
