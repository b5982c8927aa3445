#include "model/perfmodel-match.h"

/* Tasks that agree on the first three members have the same match. */
typedef struct {
    guint32 symbol, arch, worker;
    LensModelMatch match;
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
 * does. */
static char *task_arch_dup(const LensTrace *trace, const LensTask *task) {
    const char *recorded = lens_trace_name(trace, task->arch);
    const char *suffix = strstr(recorded, "_impl");
    if (suffix)
        return g_strndup(recorded, (gsize)(suffix - recorded) + strcspn(suffix, " "));

    const LensWorker *worker = lens_trace_worker(trace, task->worker);
    g_autofree char *kind = g_ascii_strdown(lens_trace_name(trace, worker->kind), -1);
    g_autofree char *name = g_ascii_strdown(lens_trace_name(trace, worker->name), -1);
    const char *after = g_str_equal(kind, "cpu") ? NULL : strstr(name, kind);
    guint64 device = after ? g_ascii_strtoull(after + strlen(kind), NULL, 10) : 0;
    return g_strdup_printf("%s%" G_GUINT64_FORMAT "_impl0", kind, device);
}

/* Compares what precedes "_impl", in the spelling of StarPU 1.2 and later. */
static gboolean is_same_place(const LensPerfModel *model, const LensModelArch *arch,
                              const char *name) {
    const LensModelDevice *device = lens_perfmodel_get_sole_device(model, arch);
    char modern[64];
    if (device)
        g_snprintf(modern, sizeof modern, "%s%d_impl", device->kind, device->id);
    gsize length = (gsize)(strstr(name, "_impl") - name) + strlen("_impl");
    return strncmp(device ? modern : arch->name, name, length) == 0;
}

/* Of the combinations with that name, the one with the fewest cores: a trace does not tell. */
static LensModelMatch match_arch(const LensPerfModel *model, const char *name) {
    LensModelMatch match = {.model = model, .arch_name = name};
    gint32 fewest = G_MAXINT32;
    for (guint i = 0; i < model->archs->len; i++) {
        const LensModelArch *arch = lens_perfmodel_arch(model, i);
        guint n_devices;
        gint32 cores = lens_perfmodel_get_devices(model, arch->combination, &n_devices)->cores;
        if (match.arch && match.arch->combination == arch->combination) {
            match.n_implementations++;
        } else if (cores < fewest && is_same_place(model, arch, name)) {
            match.arch = arch;
            match.n_implementations = 1;
            fewest = cores;
        }
    }
    return match;
}

LensModelMatch lens_model_matcher_find(LensModelMatcher *matcher, const LensTask *task) {
    Known key = {task->symbol ? task->symbol : task->name, task->arch, task->worker};
    const LensPerfModel *model = g_hash_table_lookup(matcher->models, GUINT_TO_POINTER(key.symbol));
    if (!model || task->worker == LENS_NONE)
        return (LensModelMatch){0};

    Known *known = g_hash_table_lookup(matcher->known, &key);
    if (!known) {
        key.arch_name = task_arch_dup(matcher->trace, task);
        key.match = match_arch(model, key.arch_name);
        known = g_memdup2(&key, sizeof key);
        g_hash_table_add(matcher->known, known);
    }
    return known->match;
}

double lens_model_match_predict_ms(const LensModelMatch *match, const LensTrace *trace,
                                   const LensTask *task) {
    gboolean timed = task->start != LENS_NO_TIME && task->end != LENS_NO_TIME;
    double took_ms = timed ? lens_trace_to_ms(trace, task->end - task->start) : 0, nearest = NAN;
    for (guint i = 0; i < match->n_implementations; i++) {
        double ms =
            lens_model_arch_predict(match->arch + i, task->size_bytes, task->footprint) / 1000;
        if (isnan(nearest) || fabs(ms - took_ms) < fabs(nearest - took_ms))
            nearest = ms;
    }
    return nearest;
}

double lens_model_matcher_predict_ms(LensModelMatcher *matcher, const LensTask *task) {
    LensModelMatch match = lens_model_matcher_find(matcher, task);
    return lens_model_match_predict_ms(&match, matcher->trace, task);
}
