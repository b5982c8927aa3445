/* What `perfmodel` has beyond its analysis: the spellings of starpu_perfmodel_plot, StarPU's search
 * path, its data files, and its verdict on a model. */
#include "cli/command.h"
#include "export/output.h"
#include "figures/perfmodel/choice.h"
#include "io/starpu-child.h"
#include "workspace/model-path.h"

static const LensParam params[] = {
    {"directories", 'd', LENS_PARAM_FLAG, NULL, N_("List the folders where StarPU keeps models")},
    {"check", 0, LENS_PARAM_FLAG, NULL,
     N_("Ask the installed StarPU whether it loads the model; exit with 3 if not")},
    {0},
};

static void replace(GPtrArray *arguments, guint index, char *word) {
    g_free(arguments->pdata[index]);
    arguments->pdata[index] = word;
}

static void rewrite(GPtrArray *arguments) {
    for (guint i = 0; i < arguments->len && !g_str_equal(arguments->pdata[i], "--"); i++) {
        if (g_str_equal(arguments->pdata[i], "-lc"))
            replace(arguments, i, g_strdup("--list-combinations"));
        if (!g_str_equal(arguments->pdata[i], "-se"))
            continue;
        /* With too few words, the parser then reports the option that lacks its value. */
        replace(arguments, i, g_strdup("--symbol"));
        if (i + 1 < arguments->len)
            g_ptr_array_insert(arguments, (gint)i + 2, g_strdup("--energy-model"));
    }
}

static void add_input(LensInvocation *invocation, const char *path) {
    if (!g_ptr_array_find_with_equal_func(invocation->inputs, path, g_str_equal, NULL))
        g_ptr_array_add(invocation->inputs, g_strdup(path));
}

static void add_search_path(LensInvocation *invocation) {
    g_auto(GStrv) folders = lens_model_folders_dup();
    for (char **folder = folders; *folder; folder++)
        add_input(invocation, *folder);
}

/* Adds the file that a symbol stands for to the inputs, and returns its name among the models. */
static char *resolve(LensInvocation *invocation, const char *symbol, gboolean search,
                     GError **error) {
    gboolean is_path = strchr(symbol, '/') != NULL;
    if (!is_path && !search)
        return g_strdup(symbol);
    if (!is_path && strpbrk(symbol, "*?")) {
        add_search_path(invocation);
        return g_strdup(symbol);
    }
    gboolean is_file = is_path || g_file_test(symbol, G_FILE_TEST_IS_REGULAR);
    g_autofree char *found = is_path ? NULL : lens_model_path_find(symbol, is_file ? NULL : error);
    if (!found && !is_file)
        return NULL;
    add_input(invocation, found ? found : symbol);
    return lens_perfmodel_name_dup(found ? found : symbol);
}

static gboolean resolve_symbols(LensInvocation *invocation, GError **error) {
    LensParams *own = invocation->params;
    gboolean search = invocation->inputs->len == 0;
    g_auto(GStrv) symbols = search ? lens_params_split_list(own, "symbol")
                                   : g_strdupv((GStrv)lens_params_get_list(own, "symbol"));
    lens_params_set(own, "symbol", NULL, NULL);
    for (char **symbol = symbols; *symbol; symbol++) {
        g_autofree char *name = resolve(invocation, *symbol, search, error);
        if (!name || !lens_params_set(own, "symbol", name, error))
            return FALSE;
    }
    if (!lens_params_has(own, "energy-model"))
        return TRUE;
    g_autofree char *name =
        resolve(invocation, lens_params_get(own, "energy-model"), search, error);
    return name && lens_params_set(own, "energy-model", name, error);
}

static void list_directories(LensResult *result) {
    LensTable *table = lens_result_add_table(result, "directories", _("Folders"));
    lens_table_add_text_column(table, "directory", _("Folder"));
    lens_table_add_text_column(table, "exists", _("Exists"));
    g_auto(GStrv) path = lens_model_path_dup();
    for (char **codelets = path; *codelets; codelets++) {
        for (int version = 45; version >= 42; version--) {
            g_autofree char *folder = g_strdup_printf("%s/%d", *codelets, version);
            gboolean exists = g_file_test(folder, G_FILE_TEST_IS_DIR);
            if (!exists && version < 45)
                continue;
            lens_table_add_text(table, folder);
            lens_table_add_text(table, exists ? "yes" : "no");
        }
    }
}

static gboolean check_file(const LensInvocation *invocation, const char *path, GError **error) {
    LensResult *result = invocation->result;
    for (guint i = 0; i < invocation->outputs->len; i++) {
        if (!lens_output_spares_file(g_ptr_array_index(invocation->outputs, i), path, error))
            return FALSE;
    }
    g_auto(LensStarpuVerdict) verdict = {0};
    if (!lens_starpu_check_model(path, NULL, &verdict, error))
        return FALSE;
    LensTable *table = g_ptr_array_index(result->tables, 0);
    g_autofree char *name = g_path_get_basename(path);
    lens_table_add_text(table, name);
    lens_table_add_text(table, verdict.loads ? "yes" : "no");
    lens_table_add_text(table, verdict.version);
    lens_table_add_text(table, verdict.reason);
    if (!verdict.loads) {
        lens_cli_say(_("%s: StarPU %s does not load this model"), path, verdict.version);
        result->failed = TRUE;
    }
    return TRUE;
}

static gboolean is_named(const char *path, const LensParams *own) {
    g_autoptr(LensSource) source = lens_source_new(path);
    g_autoptr(LensPerfModel) model = lens_perfmodel_new(source, 45);
    g_auto(GStrv) symbols = lens_params_split_list(own, "symbol");
    gboolean named = !*symbols;
    for (char **symbol = symbols; *symbol; symbol++)
        named = named || g_pattern_match_simple(*symbol, model->name) ||
                g_pattern_match_simple(*symbol, model->symbol);
    return named;
}

static gboolean check(LensInvocation *invocation, GError **error) {
    LensResult *result = invocation->result = lens_result_new();
    LensTable *table = lens_result_add_table(result, "verdicts", _("Verdicts"));
    lens_table_add_text_column(table, "model", _("Model"));
    lens_table_add_text_column(table, "loads", _("Loads"));
    lens_table_add_text_column(table, "starpu_version", _("StarPU"));
    lens_table_add_text_column(table, "reason", _("Reason"));
    for (guint i = 0; i < invocation->inputs->len; i++) {
        const char *path = g_ptr_array_index(invocation->inputs, i);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!check_file(invocation, path, error))
                return FALSE;
            continue;
        }
        g_auto(GStrv) files = lens_model_files_dup(path, G_MAXUINT);
        for (char **file = files; *file; file++)
            if (is_named(*file, invocation->params) && !check_file(invocation, *file, error))
                return FALSE;
    }
    return lens_table_count_rows(table) > 0 ||
           lens_fail(error, LENS_ERROR_INPUT, _("there is no model to check"));
}

/* An empty list is an answer. Anything else needs a model. */
static gboolean answer_without_models(LensInvocation *invocation, GError **error) {
    const char *message = _("StarPU’s folders hold no model; -d lists them");
    if (!lens_params_has(invocation->params, "list"))
        return lens_fail(error, LENS_ERROR_INPUT, "%s", message);
    g_autoptr(GPtrArray) runs = lens_runs_new();
    LensRequest request = {&lens_analysis_perfmodel, runs, NULL, invocation->params,
                           LENS_WANT_TABLE};
    invocation->result = lens_analysis_run(&request, error);
    lens_cli_say("%s", message);
    return invocation->result != NULL;
}

static gboolean prepare(LensInvocation *invocation, GError **error) {
    const LensParams *own = invocation->params;
    if (lens_params_has(own, "directories")) {
        list_directories(invocation->result = lens_result_new());
        return TRUE;
    }
    if (!resolve_symbols(invocation, error))
        return FALSE;
    if (invocation->inputs->len == 0) {
        if (!lens_params_has(own, "list") && !lens_params_has(own, "search") &&
            !lens_params_has(own, "symbol") && !lens_params_has(own, "faults"))
            return lens_fail(error, LENS_ERROR_USAGE,
                             _("give a model’s file, or its symbol with -s; -l lists the models"));
        add_search_path(invocation);
    }
    if (lens_params_has(own, "check"))
        return check(invocation, error);
    return invocation->inputs->len > 0 || answer_without_models(invocation, error);
}

/* The architecture, the size and the time of each task. */
static void write_points(const LensTable *points, FILE *file) {
    char buffer[LENS_NUMBER_SIZE];
    for (gsize row = 0; row < lens_table_count_rows(points); row++)
        fprintf(file, "%s\t%f\t%f\n", lens_table_get_text(points, row, 0, buffer),
                lens_table_get_real(points, row, 1), lens_table_get_real(points, row, 2));
}

typedef struct {
    const LensArchItem *item;
    guint next; /* its first entry that is not written yet */
} Column;

/* -1 past its last entry. */
static gint64 get_next_size(const Column *column) {
    const LensModelArch *arch = column->item->arch;
    return column->next < arch->entries->len ? lens_model_arch_entry(arch, column->next)->size_bytes
                                             : -1;
}

/* One row for each size, and a value and its error for each architecture. */
static void write_averages(const LensModelChoice *choice, FILE *file) {
    g_autofree Column *columns = g_new(Column, choice->archs->len);
    guint n = 0;
    for (guint i = 0; i < choice->archs->len; i++) {
        const LensArchItem *item = lens_model_choice_arch(choice, i);
        if (!item->kept || item->arch->entries->len == 0)
            continue;
        for (columns[n] = (Column){item, 0}; get_next_size(&columns[n]) == 0;)
            columns[n].next++;
        n++;
    }
    for (;;) {
        gint64 size = -1;
        for (guint i = 0; i < n; i++)
            if (get_next_size(&columns[i]) > 0 && (size < 0 || get_next_size(&columns[i]) < size))
                size = get_next_size(&columns[i]);
        if (size < 0)
            return;
        fprintf(file, "%-15" G_GINT64_FORMAT " ", size);
        for (Column *column = columns; column < columns + n; column++) {
            LensMeasured cell = {NAN, NAN};
            if (get_next_size(column) == size)
                cell = lens_measure_pool(choice->measure, column->item->arch, column->item->energy,
                                         &column->next);
            if (isfinite(cell.value))
                fprintf(file, "\t%-15e\t%-15e", cell.value, cell.deviation);
            else
                fputs("\t\"\"\t\"\"", file);
        }
        fputc('\n', file);
    }
}

static gboolean write_result(const LensInvocation *invocation, const LensResult *result,
                             LensOutputFormat format, FILE *file, GError **error) {
    if (format != LENS_OUTPUT_DATA || invocation->result)
        return lens_result_write(result, invocation->params, format, file, error);
    if (lens_params_has(invocation->params, "table") ||
        lens_params_has(invocation->params, "order-by"))
        return lens_fail(
            error, LENS_ERROR_USAGE,
            _("a .data file has StarPU’s layout, which --table and --order-by cannot change"));
    const LensTable *points = lens_result_find_table(result, "points");
    if (points && lens_params_has(invocation->params, "points")) {
        write_points(points, file);
        return TRUE;
    }
    g_autoptr(LensModelChoice) choice =
        lens_model_choice_new(result->runs, invocation->params, error);
    if (choice)
        write_averages(choice, file);
    return choice != NULL;
}

const LensCommand lens_command_perfmodel = {
    .analysis = &lens_analysis_perfmodel,
    .params = params,
    .rewrite = rewrite,
    .prepare = prepare,
    .write = write_result,
};
