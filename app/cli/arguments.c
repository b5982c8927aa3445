#include "cli/arguments.h"

#include <unistd.h>

#include "export/load-params.h"

static const LensChoice formats[] = {{"csv"}, {"json"}, {"text"}, {0}};

static const LensParam output_params[] = {
    {"output", 'o', LENS_PARAM_LIST, NULL,
     N_("Save the figure (png, pdf, svg, eps) or the table (csv, json, txt); repeatable"), "FILE"},
    {"format", 0, LENS_PARAM_CHOICE, NULL, N_("Format of standard output"), "text|csv|json", NULL,
     formats},
    {0},
};

typedef struct {
    LensInvocation *invocation;
    const LensCompanion *companion;
} Parser;

void lens_invocation_clear(LensInvocation *invocation) {
    g_clear_pointer(&invocation->inputs, g_ptr_array_unref);
    g_clear_pointer(&invocation->companions, g_ptr_array_unref);
    g_clear_pointer(&invocation->outputs, g_ptr_array_unref);
    g_clear_pointer(&invocation->result, lens_result_unref);
    g_clear_pointer(&invocation->params, lens_params_free);
}

/* Whether `word` is "--name" or "-l". */
static gboolean is_option(const char *word, const char *name, char letter) {
    if (!name || word[0] != '-' || !word[1])
        return FALSE;
    return word[1] == '-' ? g_str_equal(word + 2, name) : word[1] == letter && !word[2];
}

static const LensParam *find_option(const LensParams *params, const char *word) {
    for (guint i = 0; i < lens_params_count(params); i++) {
        const LensParam *spec = lens_params_get_spec(params, i);
        if (is_option(word, spec->name, spec->letter))
            return spec;
    }
    return NULL;
}

static gboolean is_companion(const Parser *parser, const char *word) {
    return is_option(word, parser->companion->name, parser->companion->letter);
}

static gboolean takes_value(const Parser *parser, const char *word) {
    const LensParam *spec = find_option(parser->invocation->params, word);
    return is_companion(parser, word) || (spec && spec->type != LENS_PARAM_FLAG);
}

static gboolean store_option(const char *word, const char *value, gpointer data, GError **error) {
    const Parser *parser = data;
    LensInvocation *invocation = parser->invocation;
    if (is_companion(parser, word)) {
        g_ptr_array_add(invocation->companions, g_strdup(value));
        return TRUE;
    }
    const LensParam *spec = find_option(invocation->params, word);
    if (spec)
        return lens_params_set(invocation->params, spec->name, value ? value : "", error);
    g_ptr_array_add(invocation->inputs, g_strdup(value));
    return TRUE;
}

/* Spells for GOption what it would misread: "-f7", and a greedy option's further files. */
static GStrv respell(const Parser *parser, const GPtrArray *arguments) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, g_get_prgname());
    const char *greedy = NULL;
    gboolean only_files = FALSE;
    for (guint i = 0; i < arguments->len; i++) {
        const char *word = g_ptr_array_index(arguments, i);
        only_files = only_files || g_str_equal(word, "--");
        if (only_files || word[0] != '-' || !word[1]) {
            if (greedy && !only_files)
                g_strv_builder_add(words, greedy);
            g_strv_builder_add(words, word);
            continue;
        }
        const char letter[] = {'-', word[1], '\0'};
        greedy = parser->companion->greedy && is_companion(parser, word) ? word : NULL;
        if (word[1] != '-' && word[2] && takes_value(parser, letter)) {
            g_strv_builder_add_many(words, letter, word + 2, NULL);
            continue;
        }
        g_strv_builder_add(words, word);
        if (takes_value(parser, word) && i + 1 < arguments->len)
            g_strv_builder_add(words, g_ptr_array_index(arguments, ++i));
    }
    return g_strv_builder_end(words);
}

static void add_option(GOptionGroup *group, const LensParam *spec) {
    /* As file names, values reach the callback as the bytes that were typed. */
    GOptionFlags flags =
        spec->type == LENS_PARAM_FLAG ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
    GOptionEntry entries[] = {
        {spec->name, spec->letter, flags, G_OPTION_ARG_CALLBACK,
         G_GNUC_EXTENSION(gpointer) store_option, spec->help ? _(spec->help) : NULL,
         spec->placeholder},
        {0},
    };
    g_option_group_add_entries(group, entries);
}

static GOptionContext *context_new(Parser *parser, const LensAnalysis *analysis) {
    GOptionContext *context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new("", "", "", parser, NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, _(analysis->summary));
    g_autofree char *example =
        g_strdup_printf("%s\n  %s %s\n", _("Example:"), g_get_prgname(), analysis->example);
    g_option_context_set_description(context, example);

    const LensCompanion *companion = parser->companion;
    if (companion->name)
        add_option(group, &(LensParam){companion->name, companion->letter, LENS_PARAM_LIST, NULL,
                                       companion->help, companion->greedy ? "INPUT..." : "INPUT"});
    for (guint i = 0; i < lens_params_count(parser->invocation->params); i++)
        add_option(group, lens_params_get_spec(parser->invocation->params, i));
    add_option(group, &(LensParam){G_OPTION_REMAINING, 0, LENS_PARAM_LIST,
                                   .placeholder = analysis->inputs});
    return context;
}

gboolean lens_invocation_parse(LensInvocation *invocation, const LensCommand *command,
                               GPtrArray *arguments, GError **error) {
    const LensAnalysis *analysis = command->analysis;
    LensData reads = analysis->needs | analysis->companion.needs;
    invocation->detail = command->detail;
    invocation->inputs = g_ptr_array_new_with_free_func(g_free);
    invocation->companions = g_ptr_array_new_with_free_func(g_free);
    invocation->outputs = g_ptr_array_new_with_free_func(g_free);

    /* --help lists them in this order: the command's own options first. */
    LensParams *params = invocation->params = lens_params_new();
    g_autoptr(LensParams) of_analysis = lens_analysis_params_new(analysis);
    lens_params_declare(params, analysis->params);
    lens_params_declare(params, command->params);
    lens_params_declare(params, output_params);
    for (guint i = 0; i < lens_params_count(of_analysis); i++)
        lens_params_declare(params, lens_params_get_spec(of_analysis, i));
    lens_load_declare_params(params, reads);

    if (command->rewrite)
        command->rewrite(arguments);
    Parser parser = {invocation, &analysis->companion};
    g_autoptr(GOptionContext) context = context_new(&parser, analysis);
    g_auto(GStrv) words = respell(&parser, arguments);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &words, &failure))
        return lens_fail(error, LENS_ERROR_USAGE, "%s", failure->message);

    for (const char *const *path = lens_params_get_list(params, "output"); *path; path++)
        g_ptr_array_add(invocation->outputs, g_strdup(*path));
    invocation->format_given = lens_params_has(params, "format");
    if (invocation->format_given)
        invocation->format = LENS_OUTPUT_CSV + lens_params_get_choice(params, "format");
    else
        invocation->format = isatty(STDOUT_FILENO) ? LENS_OUTPUT_TEXT : LENS_OUTPUT_CSV;
    return TRUE;
}
