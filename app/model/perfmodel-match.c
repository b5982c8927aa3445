#include "model/perfmodel-match.h"

/* Tasks that agree on the first three members have the same match. */
typedef struct {
    guint32 symbol, arch, worker;
    const LensModelArch *found;
    char *arch_name;
} Known;

struct LensModelMatcher {
    const LensTrace *trace;
    GHashTable *models; /* the name id of a symbol to its LensPerfModel */
    GHashTable *known;  /* a set of Known */
};

static guint hash_known(const Known *known) {
    return (known->symbol * 65599 + known->arch) * 65599 + known->worker;
}

static gboolean equal_known(const Known *a, const Known *b) {
    return a->symbol == b->symbol && a->arch == b->arch && a->worker == b->worker;
}

static void free_known(Known *known) {
    g_free(known->arch_name);
    g_free(known);
}

LensModelMatcher *lens_model_matcher_new(const GPtrArray *models, const LensTrace *trace) {
    LensModelMatcher *matcher = g_new(LensModelMatcher, 1);
    matcher->trace = trace;
    matcher->models = g_hash_table_new(NULL, NULL);
    matcher->known = g_hash_table_new_full((GHashFunc)hash_known, (GEqualFunc)equal_known,
                                           (GDestroyNotify)free_known, NULL);
    for (guint i = models->len; i-- > 0;) {
        LensPerfModel *model = g_ptr_array_index(models, i);
        /* StarPU takes a symbol that has a dot for the whole file name. */
        const char *spellings[] = {model->symbol, model->name};
        for (gsize s = 0; s < G_N_ELEMENTS(spellings); s++) {
            guint32 id = lens_names_find(trace->names, lens_text(spellings[s]));
            if (id != LENS_NONE && id != 0)
                g_hash_table_insert(matcher->models, GUINT_TO_POINTER(id), model);
        }
    }
    return matcher;
}

void lens_model_matcher_free(LensModelMatcher *matcher) {
    g_hash_table_unref(matcher->models);
    g_hash_table_unref(matcher->known);
    g_free(matcher);
}

/* Only a raw trace names the architecture. Otherwise the worker tells the device, as "CUDA1_0"
 * does, and the implementation is taken to be the first. */
static char *task_arch_dup(const LensTrace *trace, const LensTask *task) {
    const char *recorded = lens_trace_name(trace, task->arch);
    if (strstr(recorded, "_impl"))
        return g_strndup(recorded, strcspn(recorded, " "));

    const LensWorker *worker = lens_trace_worker(trace, task->worker);
    g_autofree char *kind = g_ascii_strdown(lens_trace_name(trace, worker->kind), -1);
    g_autofree char *name = g_ascii_strdown(lens_trace_name(trace, worker->name), -1);
    const char *after = g_str_equal(kind, "cpu") ? NULL : strstr(name, kind);
    guint64 device = after ? g_ascii_strtoull(after + strlen(kind), NULL, 10) : 0;
    return g_strdup_printf("%s%" G_GUINT64_FORMAT "_impl0", kind, device);
}

/* Of the architectures with that name, the one with the fewest cores: a trace does not tell. */
static const LensModelArch *find_arch(const LensPerfModel *model, const char *name) {
    const LensModelArch *best = NULL;
    gint32 best_cores = 0;
    for (guint i = 0; i < model->archs->len; i++) {
        const LensModelArch *arch = lens_perfmodel_arch(model, i);
        guint n_devices;
        const LensModelDevice *device =
            lens_perfmodel_get_devices(model, arch->combination, &n_devices);
        char modern[64] = "";
        if (model->version < 44)
            g_snprintf(modern, sizeof modern, "%s%d_impl%u", device->kind, device->id,
                       arch->implementation);
        if ((g_str_equal(arch->name, name) || g_str_equal(modern, name)) &&
            (!best || device->cores < best_cores)) {
            best = arch;
            best_cores = device->cores;
        }
    }
    return best;
}

LensModelMatch lens_model_matcher_find(LensModelMatcher *matcher, const LensTask *task) {
    Known key = {task->symbol ? task->symbol : task->name, task->arch, task->worker};
    const LensPerfModel *model = g_hash_table_lookup(matcher->models, GUINT_TO_POINTER(key.symbol));
    if (!model || task->worker == LENS_NONE)
        return (LensModelMatch){0};

    Known *known = g_hash_table_lookup(matcher->known, &key);
    if (!known) {
        key.arch_name = task_arch_dup(matcher->trace, task);
        key.found = find_arch(model, key.arch_name);
        known = g_memdup2(&key, sizeof key);
        g_hash_table_add(matcher->known, known);
    }
    return (LensModelMatch){model, known->found, known->arch_name};
}

double lens_model_matcher_predict_ms(LensModelMatcher *matcher, const LensTask *task) {
    const LensModelArch *arch = lens_model_matcher_find(matcher, task).arch;
    return arch ? lens_model_arch_predict(arch, task->size_bytes, task->footprint) / 1000 : NAN;
}
