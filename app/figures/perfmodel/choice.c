#include "figures/perfmodel/choice.h"

#include "base/names.h"

/* More models than this make no readable figure, unless the user names them. */
#define MAX_DRAWN_UNASKED 4
#define MAX_LISTED_ARCHS 12

static void clear_model(LensModelItem *item) {
    g_free(item->host);
    g_free(item->title);
    g_free(item->label);
}

static void clear_arch(LensArchItem *item) {
    g_free(item->label);
}

void lens_model_choice_free(LensModelChoice *choice) {
    g_array_unref(choice->archs);
    g_array_unref(choice->models);
    g_free(choice);
}

static int compare_models(const LensModelItem *a, const LensModelItem *b) {
    int order = lens_natural_compare(a->model->name, b->model->name);
    return order ? order : b->model->version - a->model->version;
}

static void gather_models(LensModelChoice *choice, const GPtrArray *runs) {
    for (guint r = 0; r < runs->len; r++) {
        const LensRun *run = g_ptr_array_index(runs, r);
        for (guint i = 0; run->models && i < run->models->len; i++) {
            LensModelItem item = {.model = g_ptr_array_index(run->models, i)};
            g_array_append_val(choice->models, item);
        }
    }
    g_array_sort(choice->models, (GCompareFunc)compare_models);
    guint repeat = 0;
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        const char *name = item->model->name;
        repeat = i > 0 && g_str_equal(name, item[-1].model->name) ? repeat + 1 : 1;
        item->label = repeat > 1 ? g_strdup_printf("%s (%u)", name, repeat) : g_strdup(name);
    }
}

/* A user who names files or symbols asks for their hosts; one who opens a folder does not. */
static gboolean may_name_hosts(const LensModelChoice *choice, const LensParams *params) {
    gboolean from_folder = FALSE;
    for (guint i = 0; i < choice->models->len; i++)
        from_folder |= lens_model_choice_model(choice, i)->model->source->in_folder;
    return !lens_params_has(params, "no-hosts") &&
           (!from_folder || lens_params_has(params, "symbol"));
}

/* Either a symbol or a host may hold dots, so all that follows the first is treated as a host. */
static void name_models(LensModelChoice *choice, gboolean with_hosts) {
    g_autoptr(LensNames) tails = lens_names_new();
    /* Each stem's tail, or NULL if it has several. */
    g_autoptr(GHashTable) sole = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < choice->models->len; i++) {
        const LensPerfModel *model = lens_model_choice_model(choice, i)->model;
        const char *tail = lens_perfmodel_get_tail(model);
        gpointer known = NULL;
        gboolean is_sole = !g_hash_table_lookup_extended(sole, model->stem, NULL, &known) ||
                           g_strcmp0(known, tail) == 0;
        g_hash_table_insert(sole, model->stem, is_sole ? (gpointer)tail : NULL);
    }
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        const LensPerfModel *model = item->model;
        const char *tail = lens_perfmodel_get_tail(model);
        item->host = with_hosts ? g_strdup(tail)
                                : g_strdup_printf(g_str_equal(tail, model->host) ? _("host %u")
                                                                                 : _("variant %u"),
                                                  lens_names_intern(tails, lens_text(tail)));
        item->title = g_hash_table_lookup(sole, model->stem)
                          ? g_strdup(model->stem)
                          : g_strdup_printf("%s, %s", model->stem, item->host);
    }
}

static void apply_search(LensModelChoice *choice) {
    const char *search = lens_params_get(choice->params, "search");
    g_autofree char *folded = g_ascii_strdown(search ? search : "", -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        g_autofree char *label = g_ascii_strdown(item->label, -1);
        item->listed = TRUE;
        for (char **word = words; *word; word++)
            item->listed = item->listed && strstr(label, *word);
    }
}

static gboolean is_named(const LensModelItem *item, const char *pattern) {
    return g_pattern_match_simple(pattern, item->label) ||
           g_pattern_match_simple(pattern, item->model->symbol);
}

static gboolean fail_unknown(const char *symbol, GError **error) {
    return lens_fail(error, LENS_ERROR_INPUT, _("none of these models is called “%s”"), symbol);
}

/* A stem, which is all that a figure shows, counts only if no symbol matches. */
static guint choose_named(LensModelChoice *choice, const char *pattern) {
    guint n_named = 0;
    for (guint by_stem = 0; by_stem < 2 && n_named == 0; by_stem++) {
        for (guint i = 0; i < choice->models->len; i++) {
            LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
            if (by_stem ? g_str_equal(pattern, item->model->stem) : is_named(item, pattern)) {
                item->chosen = TRUE;
                n_named++;
            }
        }
    }
    return n_named;
}

static gboolean choose_models(LensModelChoice *choice, const LensModelItem *energy,
                              GError **error) {
    const char *const *symbols = lens_params_get_list(choice->params, "symbol");
    for (const char *const *symbol = symbols; *symbol; symbol++) {
        if (choose_named(choice, *symbol) > 0) /* a symbol may hold a comma */
            continue;
        g_auto(GStrv) parts = g_strsplit(*symbol, ",", -1);
        for (char **part = parts; *part; part++)
            if (choose_named(choice, *part) == 0)
                return fail_unknown(*part, error);
    }
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        if (!*symbols)
            item->chosen = item->listed && item != energy;
        choice->n_chosen += item->chosen;
    }
    guint most = *symbols || choice->n_chosen <= MAX_DRAWN_UNASKED ? choice->n_chosen : 1;
    for (guint i = 0; i < choice->models->len; i++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
        item->drawn = item->chosen && choice->n_drawn < most;
        choice->n_drawn += item->drawn;
    }
    return TRUE;
}

/* "cuda", "cuda_1" or "cuda1", and "cpu:4" for four cores together. */
static gboolean names_device(const char *word, const LensModelDevice *device) {
    gsize length = strlen(device->kind);
    if (g_ascii_strncasecmp(word, device->kind, length) != 0)
        return FALSE;
    const char *rest = word + length;
    gint64 number;
    return !*rest || (g_ascii_string_to_signed(rest + (*rest == ':' || *rest == '_'), 10, 0,
                                               G_MAXINT32, &number, NULL) &&
                      number == (*rest == ':' ? device->cores : device->id));
}

static gboolean names_arch(const char *word, const LensArchItem *item) {
    char implementation[24];
    g_snprintf(implementation, sizeof implementation, "impl%u", item->arch->implementation);
    if (g_pattern_match_simple(word, item->label) || g_str_equal(word, implementation))
        return TRUE;
    guint n;
    const LensModelDevice *devices =
        lens_perfmodel_get_devices(item->item->model, item->arch->combination, &n);
    for (guint i = 0; i < n; i++)
        if (names_device(word, &devices[i]))
            return TRUE;
    return FALSE;
}

gboolean lens_model_choice_keeps_name(const LensModelChoice *choice, const char *name) {
    g_auto(GStrv) words = lens_params_split_list(choice->params, "arch");
    LensModelDevice device = {.cores = 1};
    gsize length = strcspn(name, "0123456789");
    g_strlcpy(device.kind, name, MIN(length + 1, sizeof device.kind));
    device.id = (gint32)MIN(g_ascii_strtoull(name + length, NULL, 10), G_MAXINT32);
    gboolean kept = !*words;
    for (char **word = words; *word; word++)
        kept = kept || g_pattern_match_simple(*word, name) || names_device(*word, &device);
    return kept && !lens_params_has(choice->params, "combination");
}

/* StarPU's names leave out the number of cores. */
static char *arch_label_dup(const LensPerfModel *model, const LensModelArch *arch,
                            GHashTable *taken) {
    const LensModelDevice *device = lens_perfmodel_get_sole_device(model, arch);
    char *label = device && device->cores > 1 && model->version >= 44
                      ? g_strdup_printf("%s (%d cores)", arch->name, device->cores)
                      : g_strdup(arch->name);
    if (g_hash_table_contains(taken, label)) {
        g_free(label);
        label = g_strdup_printf("%s (combination %u)", arch->name, arch->combination);
    }
    g_hash_table_add(taken, label);
    return label;
}

static void gather_archs(LensModelChoice *choice, const LensModelItem *energy) {
    g_autoptr(GHashTable) joules = energy ? lens_model_archs_index_new(energy->model) : NULL;
    for (guint m = 0; m < choice->models->len; m++) {
        LensModelItem *item = &g_array_index(choice->models, LensModelItem, m);
        if (!item->chosen)
            continue;
        item->first_arch = choice->archs->len;
        g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint a = 0; a < item->model->archs->len; a++) {
            const LensModelArch *arch = lens_perfmodel_arch(item->model, a);
            LensArchItem added = {
                .item = item,
                .arch = arch,
                .energy = joules ? lens_model_archs_index_find(joules, item->model, arch) : NULL,
                .label = arch_label_dup(item->model, arch, taken),
            };
            g_array_append_val(choice->archs, added);
        }
    }
}

static gboolean keep_archs(LensModelChoice *choice, GError **error) {
    g_auto(GStrv) words = lens_params_split_list(choice->params, "arch");
    gboolean by_number = lens_params_has(choice->params, "combination");
    gint64 combination = lens_params_get_int(choice->params, "combination");
    gboolean any = choice->archs->len == 0;
    for (guint i = 0; i < choice->archs->len; i++) {
        LensArchItem *item = &g_array_index(choice->archs, LensArchItem, i);
        item->kept = !*words;
        for (char **word = words; *word; word++)
            item->kept = item->kept || names_arch(*word, item);
        item->kept = item->kept && (!by_number || item->arch->combination == combination);
        any = any || item->kept;
    }
    if (any)
        return TRUE;

    g_autoptr(GString) known = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < choice->archs->len && g_hash_table_size(listed) < MAX_LISTED_ARCHS; i++) {
        const LensArchItem *item = lens_model_choice_arch(choice, i);
        char *way = g_strdup_printf("-c %u: %s", item->arch->combination, item->label);
        if (g_hash_table_add(listed, way))
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", way);
    }
    return lens_fail(error, LENS_ERROR_USAGE,
                     _("the model has no such architecture or combination; it has %s"), known->str);
}

static gboolean choose_measure(LensModelChoice *choice, const LensModelItem **energy,
                               GError **error) {
    gboolean per_flop = lens_params_has(choice->params, "gflops");
    if (lens_params_has(choice->params, "energy"))
        choice->measure = per_flop ? LENS_MEASURE_EFFICIENCY : LENS_MEASURE_ENERGY;
    else
        choice->measure = per_flop ? LENS_MEASURE_SPEED : LENS_MEASURE_TIME;

    const char *symbol = lens_params_get(choice->params, "energy-model");
    if (!symbol || !*symbol)
        return TRUE;
    if (choice->measure != LENS_MEASURE_TIME)
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("the power (-se) cannot be combined with GFlop/s (-f) or energy (-e)"));
    choice->measure = LENS_MEASURE_POWER;
    for (guint i = 0; i < choice->models->len && !*energy; i++)
        if (is_named(lens_model_choice_model(choice, i), symbol))
            *energy = lens_model_choice_model(choice, i);
    return *energy || fail_unknown(symbol, error);
}

LensModelChoice *lens_model_choice_new(const GPtrArray *runs, const LensParams *params,
                                       GError **error) {
    g_autoptr(LensModelChoice) choice = g_new0(LensModelChoice, 1);
    choice->params = params;
    choice->models = g_array_new(FALSE, FALSE, sizeof(LensModelItem));
    choice->archs = g_array_new(FALSE, FALSE, sizeof(LensArchItem));
    g_array_set_clear_func(choice->models, (GDestroyNotify)clear_model);
    g_array_set_clear_func(choice->archs, (GDestroyNotify)clear_arch);

    const LensModelItem *energy = NULL;
    gather_models(choice, runs);
    name_models(choice, may_name_hosts(choice, params));
    apply_search(choice);
    if (!choose_measure(choice, &energy, error) || !choose_models(choice, energy, error))
        return NULL;
    gather_archs(choice, energy);
    return keep_archs(choice, error) ? g_steal_pointer(&choice) : NULL;
}

const LensArchItem *lens_model_choice_find(const LensModelChoice *choice, const LensModelItem *item,
                                           const LensModelArch *arch) {
    guint index = (guint)(arch - lens_perfmodel_arch(item->model, 0));
    return lens_model_choice_arch(choice, item->first_arch + index);
}

GPtrArray *lens_models_chosen_new(const GPtrArray *runs, const LensParams *params) {
    GPtrArray *models = g_ptr_array_new();
    g_autoptr(LensModelChoice) choice = lens_model_choice_new(runs, params, NULL);
    for (guint i = 0; choice && i < choice->models->len; i++)
        if (lens_model_choice_model(choice, i)->drawn)
            g_ptr_array_add(models, (LensPerfModel *)lens_model_choice_model(choice, i)->model);
    return models;
}
