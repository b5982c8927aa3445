#include "analysis/model-speedup.h"

/* StarPU itself is built for four. */
#define MAX_REFERENCES 16

typedef struct {
    const LensModelArch *archs[MAX_REFERENCES];
    guint n;
} References;

static void clear_speedup(LensSpeedup *speedup) {
    g_array_unref(speedup->points);
}

static References find_references(const LensPerfModel *model) {
    References references = {0};
    for (guint i = 0; i < model->archs->len && references.n < MAX_REFERENCES; i++) {
        const LensModelArch *arch = lens_perfmodel_arch(model, i);
        const LensModelDevice *device = lens_perfmodel_get_sole_device(model, arch);
        if (device && device->cores == 1 && g_str_equal(device->kind, "cpu") &&
            (references.n == 0 || references.archs[0]->combination == arch->combination))
            references.archs[references.n++] = arch;
    }
    return references;
}

static void add_point(LensSpeedup *speedup, const References *references, gint64 size_bytes,
                      guint32 footprint) {
    LensSpeedupPoint point = {.size_bytes = size_bytes, .reference_value = INFINITY};
    for (guint i = 0; i < references->n; i++) {
        double value = lens_model_arch_predict(references->archs[i], size_bytes, footprint);
        if (value < point.reference_value) {
            point.reference_value = value;
            point.reference = references->archs[i];
        }
    }
    point.value = lens_model_arch_predict(speedup->arch, size_bytes, footprint);
    point.speedup = point.reference_value / point.value;
    if (isfinite(point.speedup) && point.speedup > 0)
        g_array_append_val(speedup->points, point);
}

/* At the sizes of the history; a regression is followed from end to end of what both cover. */
static void add_points(LensSpeedup *speedup, const References *references) {
    const LensModelArch *arch = speedup->arch;
    if (isnan(lens_model_arch_evaluate(arch, 1))) {
        for (guint i = 0; i < arch->entries->len; i++) {
            const LensModelEntry *entry = lens_model_arch_entry(arch, i);
            add_point(speedup, references, entry->size_bytes, entry->footprint);
        }
        return;
    }
    LensSpan own = lens_model_arch_get_sizes(arch);
    LensSpan other = lens_model_arch_get_sizes(references->archs[0]);
    double last = fmin(fmin(own.to, other.to), 0x1p62);
    double size = fmax(fmax(own.from, other.from), 1);
    while (size <= last) {
        add_point(speedup, references, (gint64)size, 0);
        size = size < last ? fmin(2 * size, last) : INFINITY;
    }
}

static void judge(LensSpeedup *speedup) {
    const LensSpeedupPoint *points = &g_array_index(speedup->points, LensSpeedupPoint, 0);
    guint n = speedup->points->len;
    gboolean wins_last = points[n - 1].speedup > 1;
    speedup->wins = wins_last ? LENS_WINS_ALWAYS : LENS_WINS_NEVER;
    speedup->lowest = speedup->highest = points[0].speedup;
    for (guint i = 1; i < n; i++) {
        const LensSpeedupPoint *a = &points[i - 1], *b = &points[i];
        speedup->lowest = fmin(speedup->lowest, b->speedup);
        speedup->highest = fmax(speedup->highest, b->speedup);
        if ((a->speedup > 1) == (b->speedup > 1))
            continue;
        /* A straight line on logarithmic axes, which is exact for power laws. */
        double from = fmax((double)a->size_bytes, 1);
        double part = log(a->speedup) / (log(a->speedup) - log(b->speedup));
        speedup->crossover_bytes = from * pow((double)b->size_bytes / from, part);
        speedup->wins = wins_last ? LENS_WINS_ABOVE : LENS_WINS_BELOW;
    }
}

GArray *lens_model_speedups_new(const LensPerfModel *model) {
    GArray *speedups = g_array_new(FALSE, FALSE, sizeof(LensSpeedup));
    g_array_set_clear_func(speedups, (GDestroyNotify)clear_speedup);
    References all = find_references(model);
    References first = {{all.archs[0]}, 1};
    for (guint i = 0; all.n > 0 && i < model->archs->len; i++) {
        const LensModelArch *arch = lens_perfmodel_arch(model, i);
        if (arch == all.archs[0])
            continue;
        LensSpeedup speedup = {.arch = arch, .crossover_bytes = NAN};
        speedup.points = g_array_new(FALSE, FALSE, sizeof(LensSpeedupPoint));
        add_points(&speedup, arch->combination == all.archs[0]->combination ? &first : &all);
        if (speedup.points->len == 0) {
            clear_speedup(&speedup);
            continue;
        }
        judge(&speedup);
        g_array_append_val(speedups, speedup);
    }
    return speedups;
}
