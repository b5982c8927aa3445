/* StarPU's performance models: the analysis's parameters, and which tables they ask for. */
#include "figures/perfmodel/parts.h"
#include "figures/registry.h"

#define MAX_OFFERS 200

static const LensParam params[] = {
    {"search", 0, LENS_PARAM_TEXT, N_("Search"),
     N_("Keep the models whose symbol or host holds all these words"), "TEXT"},
    {"symbol", 's', LENS_PARAM_LIST, N_("Models"),
     N_("The model to show: SYMBOL, SYMBOL.HOST or a pattern; repeat it to overlay several"),
     "SYMBOL"},
    {"arch", 'a', LENS_PARAM_LIST, N_("Architectures"),
     N_("Keep these architectures: cpu, cpu:K, cuda, cuda_K, implN or a full name"), "ARCH"},
    {"combination", 'c', LENS_PARAM_INT, NULL, N_("Keep one combination of devices (see -lc)"),
     "N"},
    {"gflops", 'f', LENS_PARAM_FLAG, N_("GFlop/s"), N_("Show the speed in GFlop/s")},
    {"energy", 'e', LENS_PARAM_FLAG, N_("Energy"), N_("Read the model as energy, in joules")},
    {"energy-model", 0, LENS_PARAM_TEXT, N_("Power, with the energy model"),
     N_("Show the power, from this energy model; -se TIME ENERGY names both models"), "SYMBOL",
     .secondary = TRUE},
    {"speedups", 0, LENS_PARAM_FLAG, N_("Speed-ups"),
     N_("Show each architecture’s speed-up over one CPU core")},
    {"no-hosts", 0, LENS_PARAM_FLAG, N_("Hide host names"),
     N_("Number the hosts in the figure and the findings, instead of naming them"),
     .secondary = TRUE},
    {"list", 'l', LENS_PARAM_FLAG, NULL, N_("List the models")},
    {"list-combinations", 0, LENS_PARAM_FLAG, NULL, N_("List the combinations; also spelt -lc")},
    {"fits", 0, LENS_PARAM_FLAG, NULL, N_("List the regressions’ coefficients")},
    {"terms", 0, LENS_PARAM_FLAG, NULL, N_("List the terms of a multiple regression")},
    {"points", 0, LENS_PARAM_FLAG, NULL, N_("List the tasks of the traces given with -i")},
    {"crossovers", 0, LENS_PARAM_FLAG, NULL,
     N_("List the size from which each architecture beats one CPU core")},
    {"faults", 0, LENS_PARAM_FLAG, NULL, N_("List what will mislead the scheduler")},
    {0},
};

typedef struct {
    const char *name, *title;
    const char *flag;                                              /* makes it the first table */
    void (*fill)(const LensModelChoice *choice, LensTable *table); /* NULL for the tasks */
} Table;

enum {
    ENTRIES,
    MODELS
};

static const Table tables[] = {
    [ENTRIES] = {"entries", N_("Entries"), "", lens_perfmodel_tabulate_entries},
    [MODELS] = {"models", N_("Models"), "list", lens_perfmodel_tabulate_models},
    {"fits", N_("Regressions"), "fits", lens_perfmodel_tabulate_fits},
    {"terms", N_("Terms"), "terms", lens_perfmodel_tabulate_terms},
    {"points", N_("Tasks"), "points", NULL},
    {"crossovers", N_("Crossovers"), "crossovers", lens_perfmodel_tabulate_crossovers},
    {"faults", N_("Faults"), "faults", lens_perfmodel_tabulate_faults},
    {"combinations", N_("Combinations"), "list-combinations", lens_perfmodel_tabulate_combinations},
    {"speedups", N_("Speed-ups"), "speedups", lens_perfmodel_tabulate_speedups},
};

static const Table *get_first_table(const LensRequest *request, const LensModelChoice *choice) {
    /* Among several models, a tab starts with their list whatever else it shows. */
    if (request->want & LENS_WANT_ALL_TABLES && choice->models->len > 1)
        return &tables[MODELS];
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        if (lens_params_has(request->params, tables[i].flag))
            return &tables[i];
    return &tables[ENTRIES];
}

static LensTable *table_new(const Table *spec, const LensModelChoice *choice,
                            const GPtrArray *groups) {
    LensTable *table = lens_table_new(spec->name, _(spec->title));
    if (spec->fill)
        spec->fill(choice, table);
    else
        lens_perfmodel_tabulate_tasks((LensTaskGroup *const *)groups->pdata, groups->len, table);
    return table;
}

static void add_tables(const LensRequest *request, const LensModelChoice *choice,
                       const GPtrArray *groups, LensResult *result) {
    const Table *first = get_first_table(request, choice);
    const char *named = lens_params_get(request->params, "table");
    g_ptr_array_add(result->tables, table_new(first, choice, groups));
    for (gsize i = 0; request->want & LENS_WANT_ALL_TABLES && i < G_N_ELEMENTS(tables); i++) {
        if (&tables[i] == first)
            continue;
        g_autoptr(LensTable) table = table_new(&tables[i], choice, groups);
        if (lens_table_count_rows(table) > 0 || g_strcmp0(named, tables[i].name) == 0)
            g_ptr_array_add(result->tables, g_steal_pointer(&table));
    }
}

static void add_offers(const LensModelChoice *choice, LensResult *result) {
    guint n_offers = 0;
    for (guint i = 0; choice->models->len > 1 && i < choice->models->len; i++) {
        const LensModelItem *item = lens_model_choice_model(choice, i);
        if (item->drawn || (item->listed && n_offers++ < MAX_OFFERS)) {
            lens_result_add_offer(result, "symbol", item->label);
            lens_result_add_offer(result, "energy-model", item->label);
        }
    }
    g_autoptr(GHashTable) offered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < choice->archs->len && g_hash_table_size(offered) < MAX_OFFERS; i++) {
        const LensArchItem *arch = lens_model_choice_arch(choice, i);
        if (arch->item->drawn && g_hash_table_add(offered, arch->label))
            lens_result_add_offer(result, "arch", arch->label);
    }
}

static void add_hosts_button(const LensModelChoice *choice, LensResult *result) {
    const LensModelItem *shown = NULL;
    for (guint i = 0; choice->n_drawn == 1 && !shown; i++)
        if (lens_model_choice_model(choice, i)->drawn)
            shown = lens_model_choice_model(choice, i);
    for (guint i = 0; shown && i < choice->models->len; i++) {
        const LensModelItem *item = lens_model_choice_model(choice, i);
        if (item != shown && g_str_equal(item->model->symbol, shown->model->symbol)) {
            lens_result_add_button(
                result, "hosts", _("Overlay Other Hosts"),
                lens_jump_set(lens_jump_new(NULL), "symbol", shown->model->symbol));
            return;
        }
    }
}

static gboolean compute(const LensRequest *request, LensResult *result, GError **error) {
    gboolean has_traces = request->companions && request->companions->len > 0;
    if (lens_params_has(request->params, "points") && !has_traces)
        return lens_fail(error, LENS_ERROR_USAGE, _("--points needs a trace: give it with -i"));
    g_autoptr(LensModelChoice) choice =
        lens_model_choice_new(request->runs, request->params, error);
    if (!choice)
        return FALSE;
    g_autoptr(GPtrArray) groups =
        lens_task_groups_new(choice, request->companions, result->problems);

    if (request->want & LENS_WANT_TABLE)
        add_tables(request, choice, groups, result);
    if (request->want & LENS_WANT_ALL_TABLES) {
        add_offers(choice, result);
        add_hosts_button(choice, result);
    }
    if (request->want & LENS_WANT_SUMMARY)
        lens_perfmodel_summarise(choice, groups, result);
    if (!(request->want & LENS_WANT_FIGURE))
        return TRUE;

    gboolean in_tab = (request->want & LENS_WANT_ALL_TABLES) != 0;
    result->figure = lens_perfmodel_figure_new(choice, groups, in_tab);
    if (groups->len > 0 && choice->measure != LENS_MEASURE_TIME)
        lens_problems_add(result->problems, 0, _("traced tasks are drawn only over times"));
    if (choice->n_drawn < choice->n_chosen && !in_tab)
        lens_problems_add(result->problems, 0,
                          _("the figure shows the first of %u models; choose others with -s"),
                          choice->n_chosen);
    return TRUE;
}

const LensAnalysis lens_analysis_perfmodel = {
    .name = "perfmodel",
    .page = "perfmodel",
    .title = N_("Models"),
    .summary = N_("StarPU’s performance models: the cost of a task against its size"),
    .inputs = "[FILE...]",
    .example = "models/scale_history.node -i models-trace.xz -o model.pdf",
    .missing = N_("This needs a StarPU performance model. Run the program with STARPU_CALIBRATE=1 "
                  "and open a file or a folder under ~/.starpu/sampling/codelets."),
    .needs = LENS_DATA_MODELS,
    .many_runs = TRUE,
    .has_figure = TRUE,
    .range_kind = LENS_RANGE_VIEW,
    .params = params,
    .companion = {"trace", 'i', N_("Tasks of"), N_("Draw the tasks of these traces over the model"),
                  LENS_DATA_WORKERS, TRUE},
    .compute = compute,
};
