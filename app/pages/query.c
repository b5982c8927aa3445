#include "pages/query.h"

#include "export/load-params.h"
#include "pages/open-run.h"
#include "pages/release.h"
#include "workspace/loader.h"

/* Only those that the analysis's command takes. */
static GStrv options_dup(const LensAnalysis *analysis, LensOpenRun *open) {
    g_autoptr(LensParams) options = lens_params_new();
    lens_load_declare_params(options, analysis->needs | analysis->companion.needs);
    for (guint i = 0; i < lens_params_count(options); i++) {
        const char *name = lens_params_get_spec(options, i)->name;
        lens_params_set(options, name, lens_params_get(lens_open_run_get_options(open), name),
                        NULL);
    }
    return lens_params_to_arguments(options);
}

LensQuery *lens_query_new(const LensAnalysis *analysis, const GPtrArray *runs,
                          const GPtrArray *companions, const LensParams *params) {
    LensQuery *query = g_new(LensQuery, 1);
    *query = (LensQuery){analysis,
                         lens_open_runs_list_runs(runs),
                         lens_open_runs_list_runs(companions),
                         lens_params_copy(params),
                         options_dup(analysis, runs->pdata[0]),
                         .references = 1};
    return query;
}

LensQuery *lens_query_ref(LensQuery *query) {
    g_atomic_int_inc(&query->references);
    return query;
}

static void query_clear(LensQuery *query) {
    lens_release_runs(query->runs);
    lens_release_runs(query->companions);
    lens_params_free(query->params);
    g_strfreev(query->options);
}

void lens_query_unref(LensQuery *query) {
    if (!g_atomic_int_dec_and_test(&query->references))
        return;
    query_clear(query);
    g_free(query);
}

static gboolean are_same(const GPtrArray *a, const GPtrArray *b) {
    gboolean same = a->len == b->len;
    for (guint i = 0; same && i < a->len; i++)
        same = a->pdata[i] == b->pdata[i];
    return same;
}

gboolean lens_query_has_same_runs(const LensQuery *a, const LensQuery *b) {
    return are_same(a->runs, b->runs) && are_same(a->companions, b->companions);
}

GPtrArray *lens_runs_new_named_together(const GPtrArray *runs) {
    g_auto(GStrv) names = lens_run_names_dup(runs);
    GPtrArray *aliases = lens_runs_new();
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(aliases, lens_run_new_alias(runs->pdata[i], names[i]));
    return aliases;
}

LensResult *lens_query_run(const LensQuery *query, LensWant want, gboolean for_scripts,
                           GCancellable *cancellable, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, query->runs, NULL, NULL);
    g_ptr_array_extend(all, query->companions, NULL, NULL);
    g_autoptr(GPtrArray) runs = lens_runs_new_named_together(all);
    g_autoptr(GPtrArray) companions = lens_runs_new();
    while (runs->len > query->runs->len)
        g_ptr_array_add(companions, g_ptr_array_steal_index(runs, query->runs->len));
    LensRequest request = {.analysis = query->analysis,
                           .runs = runs,
                           .companions = companions->len > 0 ? companions : NULL,
                           .params = query->params,
                           .want = want,
                           .for_scripts = for_scripts,
                           .cancellable = cancellable};
    return lens_analysis_run(&request, error);
}

static void append_word(GString *line, const char *word) {
    gboolean is_plain =
        word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:=,+@")] == 0;
    g_autofree char *quoted = is_plain && *word ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

static void append_words(GString *line, char *const *words) {
    for (; words && *words; words++)
        append_word(line, *words);
}

char *lens_query_command_dup(const LensQuery *query, const char *output) {
    GString *line = g_string_new("runlens-cli");
    append_word(line, query->analysis->name);
    for (guint i = 0; i < query->runs->len; i++) {
        g_auto(GStrv) paths = lens_run_paths_dup(query->runs->pdata[i]);
        append_words(line, paths);
    }
    for (guint i = 0; i < query->companions->len; i++) {
        g_auto(GStrv) paths = lens_run_paths_dup(query->companions->pdata[i]);
        for (char **path = paths; *path; path++) {
            g_autofree char *word =
                g_strdup_printf("--%s=%s", query->analysis->companion.name, *path);
            append_word(line, word);
        }
    }
    g_auto(GStrv) arguments = lens_params_to_arguments(query->params);
    append_words(line, query->options);
    append_words(line, arguments);
    append_word(line, "-o");
    append_word(line, output);
    return g_string_free(line, FALSE);
}
