#include "export/report.h"

#include "export/pages.h"
#include "figures/perfmodel/choice.h"
#include "figures/registry.h"
#include "io/format.h"

#define TABLE_ROWS 32
#define MAX_SOURCES 16
#define MAX_FINDINGS 12
#define MAX_WARNINGS 8

typedef struct {
    LensPages *pages;
    const GPtrArray *runs;
    GCancellable *cancellable;
    GHashTable *said; /* facts and findings that are in the report already */
} Report;

/* A model's file is named after its host, so such a run goes by what it holds. */
static gboolean has_only_models(const LensRun *run) {
    return lens_run_get_data(run) == LENS_DATA_MODELS;
}

static const char *name_run(const LensRun *run) {
    if (!has_only_models(run))
        return run->name;
    return run->models->len == 1 ? ((const LensPerfModel *)run->models->pdata[0])->stem
                                 : _("performance models");
}

/* An analysis of several runs repeats each one's findings after its name. */
static gboolean is_news(Report *report, const LensFinding *finding) {
    const char *text = finding->text;
    if (finding->subject && g_str_has_prefix(text, finding->subject) &&
        g_str_has_prefix(text + strlen(finding->subject), ": "))
        text += strlen(finding->subject) + strlen(": ");
    return g_hash_table_add(report->said, g_strdup(text));
}

static void add_facts(Report *report, const LensResult *result) {
    const LensRun *run = result->runs->pdata[0];
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(LensFact));
    for (guint i = 0; i < result->facts->len; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        if (!isnan(fact->value) &&
            g_hash_table_add(report->said, g_strjoin("\n", run->name, fact->key, fact->text, NULL)))
            g_array_append_vals(facts, fact, 1);
    }
    lens_pages_add_facts(report->pages, facts);
}

static void add_findings(Report *report, const LensResult *result, gboolean only_news) {
    gboolean any = FALSE;
    for (guint i = 0; i < MIN(result->findings->len, MAX_FINDINGS); i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        if (!is_news(report, finding) && only_news)
            continue;
        g_autofree char *mark =
            isnan(finding->lost_ms) ? g_strdup("•") : lens_duration_dup(finding->lost_ms);
        lens_pages_add_item(report->pages, mark, finding->text);
        any = TRUE;
    }
    if (any && result->findings->len > MAX_FINDINGS) {
        g_autofree char *note =
            g_strdup_printf(_("The first %d of %u findings."), MAX_FINDINGS, result->findings->len);
        lens_pages_add_note(report->pages, note);
    }
}

/* A long table that starts with numbers only repeats the points of its figure, and one of
 * sentences repeats the findings. */
static gboolean is_worth_reading(const LensTable *table) {
    if (lens_table_find_column(table, "text") != LENS_NONE)
        return FALSE;
    return lens_table_count_rows(table) <= TABLE_ROWS ||
           lens_table_get_column(table, 0)->type == LENS_COLUMN_TEXT ||
           (lens_table_count_columns(table) > 3 &&
            lens_table_count_rows(table) <= 2 * (gsize)TABLE_ROWS);
}

/* Of a long table, the rows with the largest totals if it has any, and else the first. */
static void add_table(Report *report, const LensTable *table) {
    gsize n_all = lens_table_count_rows(table), n_rows = MIN(n_all, TABLE_ROWS);
    guint totals =
        MIN(lens_table_find_column(table, "total"), lens_table_find_column(table, "total_ms"));
    if (n_rows < n_all)
        totals = MIN(totals, lens_table_find_column(table, "total_pause_ms"));
    g_autofree guint32 *rows =
        totals != LENS_NONE ? lens_table_order_new(table, totals, TRUE) : g_new(guint32, n_rows);
    for (guint32 i = 0; totals == LENS_NONE && i < n_rows; i++)
        rows[i] = i;
    lens_pages_add_table(report->pages, table, rows, n_rows);
    if (n_rows < n_all) {
        g_autofree char *note =
            g_strdup_printf(totals != LENS_NONE ? _("The %zu largest totals of %zu.")
                                                : _("The first %zu of %zu rows."),
                            n_rows, n_all);
        lens_pages_add_note(report->pages, note);
    }
}

static gboolean has_content(const LensResult *result) {
    return result->findings->len > 0 || result->tables->len == 0 ||
           lens_table_count_rows(result->tables->pdata[0]) > 0;
}

/* The defaults with no host's name, and one more setting unless `value` is NULL. */
static LensParams *params_new(const LensAnalysis *analysis, const char *name, const char *value) {
    LensParams *params = lens_analysis_params_new(analysis);
    g_autoptr(LensJump) settings = lens_jump_set(lens_jump_new(NULL), "no-hosts", "");
    if (value)
        lens_jump_set(settings, name, value);
    lens_params_apply(params, settings, NULL);
    return params;
}

static LensResult *analyse(const Report *report, const LensAnalysis *analysis,
                           const GPtrArray *runs, const LensParams *params, LensWant want) {
    LensRequest request = {analysis, runs, .params = params, .want = want,
                           .cancellable = report->cancellable};
    return lens_analysis_run(&request, NULL);
}

static void add_first_table(Report *report, const LensResult *result) {
    if (result && result->tables->len > 0 && is_worth_reading(result->tables->pdata[0]))
        add_table(report, result->tables->pdata[0]);
}

/* Some analyses have a table that says more than their first. */
static void add_further_table(Report *report, const LensAnalysis *analysis, const GPtrArray *runs) {
    if (analysis != &lens_analysis_pauses && analysis != &lens_analysis_usage)
        return;
    g_autoptr(LensParams) params = analysis == &lens_analysis_usage
                                       ? params_new(analysis, "cycles", "")
                                       : params_new(analysis, "by", "cause");
    g_autoptr(LensResult) result = analyse(report, analysis, runs, params, LENS_WANT_TABLE);
    add_first_table(report, result);
}

/* An analysis that does not apply to these runs has no section. */
static void add_section(Report *report, const LensAnalysis *analysis, const GPtrArray *runs) {
    const LensRun *run = runs->pdata[0];
    gboolean is_summary = analysis == &lens_analysis_diagnose;
    /* The summary would pass models on to their own analysis, but without its settings. */
    const LensAnalysis *source =
        is_summary && has_only_models(run) ? &lens_analysis_perfmodel : analysis;
    /* The summary of anything but workers borrows its figure from a later section. */
    gboolean has_figure = !is_summary || (lens_run_get_data(run) & LENS_DATA_WORKERS);
    g_autoptr(LensParams) params = params_new(source, NULL, NULL);
    g_autoptr(LensResult) result =
        analyse(report, source, runs, params,
                LENS_WANT_TABLE | LENS_WANT_SUMMARY | (has_figure ? LENS_WANT_FIGURE : 0));
    if (!result || !(is_summary || has_content(result)))
        return;

    g_autofree char *heading =
        report->runs->len > 1 && runs->len == 1 && analysis != &lens_analysis_perfmodel
            ? g_strdup_printf(_("%s: %s"), _(analysis->title), name_run(run))
            : g_strdup(_(analysis->title));
    lens_pages_add_heading(report->pages, heading);
    /* Sentences lead a section. A few tiles would not hold its heading on the figure's page. */
    gboolean figure_leads = !is_summary && result->findings->len == 0;
    if (result->figure && figure_leads)
        lens_pages_add_figure(report->pages, result->figure);
    add_facts(report, result);
    add_findings(report, result, !is_summary);
    if (result->figure && !figure_leads)
        lens_pages_add_figure(report->pages, result->figure);
    if (!is_summary)
        add_first_table(report, result);
    add_further_table(report, analysis, runs);
}

static void add_analysis(Report *report, const LensAnalysis *analysis) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < report->runs->len; i++) {
        if (!(lens_run_get_data(report->runs->pdata[i]) & analysis->needs) ||
            g_cancellable_is_cancelled(report->cancellable))
            continue;
        g_ptr_array_add(runs, report->runs->pdata[i]);
        if (!analysis->many_runs || analysis == &lens_analysis_diagnose) {
            add_section(report, analysis, runs);
            g_ptr_array_set_size(runs, 0);
        }
    }
    if (runs->len > 0)
        add_section(report, analysis, runs);
}

/* A model that was read has an alias without its host; one that was not needs the same. */
static char *source_name_dup(const LensSource *source) {
    if (!source->unused || !g_str_equal(source->format, lens_format_perfmodel.id))
        return lens_source_name_dup(source);
    char *name = lens_source_name_dup(source);
    name[strcspn(name, ".")] = '\0';
    return name;
}

/* Base names only: a report is meant to be sent. */
static void add_inputs(Report *report) {
    lens_pages_add_heading(report->pages, _("Inputs"));
    for (guint i = 0; i < report->runs->len; i++) {
        const LensRun *run = report->runs->pdata[i];
        guint n_shown = MIN(run->sources->len, MAX_SOURCES);
        for (guint j = 0; j < n_shown; j++) {
            const LensSource *source = run->sources->pdata[j];
            g_autofree char *name = source_name_dup(source);
            g_autofree char *place = run->folder && !has_only_models(run)
                                         ? g_strdup_printf("%s (%s)", name, run->name)
                                         : NULL;
            g_autofree char *line = g_strdup_printf(_("%s: %s"), place ? place : name,
                                                    source->contents ? source->contents : "");
            lens_pages_add_note(report->pages, line);
            for (guint k = 0; k < MIN(lens_problems_count(source->problems), MAX_WARNINGS); k++) {
                g_autofree char *warning =
                    lens_problem_describe(lens_problems_get(source->problems, k), name);
                lens_pages_add_item(report->pages, _("Warning"), warning);
            }
        }
        if (n_shown < run->sources->len) {
            g_autofree char *note = g_strdup_printf(_("The first %u of the %u files of %s."),
                                                    n_shown, run->sources->len, name_run(run));
            lens_pages_add_note(report->pages, note);
        }
    }
}

static void hide_hosts(LensPages *pages, const GPtrArray *runs) {
    g_autoptr(LensParams) params = params_new(&lens_analysis_perfmodel, NULL, NULL);
    g_autoptr(LensModelChoice) choice = lens_model_choice_new(runs, params, NULL);
    /* Backwards, since a name comes before those that start with it. */
    for (guint i = choice ? choice->models->len : 0; i-- > 0;) {
        const LensModelItem *item = lens_model_choice_model(choice, i);
        if (*item->model->host)
            lens_pages_add_alias(pages, item->model->name, item->title);
    }
}

gboolean lens_report_write(const GPtrArray *runs, GCancellable *cancellable, FILE *file,
                           GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", name_run(runs->pdata[i]));
    g_autoptr(LensPages) pages = lens_pages_new(file, _("Runlens report"), names->str);
    hide_hosts(pages, runs);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Report report = {pages, runs, cancellable, said};
    for (const LensAnalysis *const *analysis = lens_analyses(); *analysis; analysis++) {
        if ((*analysis)->page)
            add_analysis(&report, *analysis);
    }
    add_inputs(&report);
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           lens_pages_finish(pages, error);
}
