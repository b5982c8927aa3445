/* The summary of a run of tasks. */
#include "analysis/diagnosis/breakdown.h"
#include "analysis/diagnosis/state-shares.h"
#include "base/parallel.h"
#include "figures/breakdown-panel.h"
#include "figures/summary/explanation.h"
#include "figures/summary/parts.h"
#include "figures/summary/phrases.h"
#include "figures/summary/shares-figure.h"

/* As shares of the makespan. */
#define WORTH_A_FINDING 0.01
#define UNHEALTHY 0.1

/* A gap between the efficiency and the share of time in tasks that would puzzle. */
#define WORTH_A_NOTE 0.05

static double find_efficiency(const LensDiagnosis *diagnosis) {
    return diagnosis->makespan_ms > 0 ? diagnosis->area_bound_ms / diagnosis->makespan_ms : NAN;
}

static void note_efficiency(const LensDiagnosis *diagnosis, LensResult *result) {
    double efficiency = find_efficiency(diagnosis);
    double busy = diagnosis->set->work_ms / diagnosis->makespan_ms / diagnosis->trace->workers->len;
    if (diagnosis->normal->n_kinds > 1 && fabs(efficiency - busy) > WORTH_A_NOTE)
        lens_result_add_finding(
            result, LENS_FINDING_NOTE, NULL,
            _("Workers ran tasks for %.0f %% of the time, yet the efficiency is %.0f %%. It "
              "compares the run with the best sharing of its tasks between kinds of worker, in "
              "which a kind that is slow at them, or never ran them, counts for little."),
            100 * busy, 100 * efficiency);
}

static void add_facts(const LensDiagnosis *diagnosis, LensResult *result) {
    guint n_workers = diagnosis->trace->workers->len, n_tasks = diagnosis->set->n;
    double efficiency = find_efficiency(diagnosis);
    lens_result_add_duration(result, "makespan_ms", _("Makespan"), diagnosis->makespan_ms);
    lens_result_add_fact(result, "efficiency", _("Efficiency (bound / makespan)"), efficiency,
                         isnan(efficiency) ? "–" : "%.0f %%", 100 * efficiency);
    lens_result_add_duration(result, "work_ms", _("Task time"), diagnosis->set->work_ms);
    lens_result_add_count(result, "workers", "Worker", "Workers", n_workers);
    lens_result_add_count(result, "tasks", "Task", "Tasks", n_tasks);
    lens_result_add_fact(result, "gflops", _("Rate"), diagnosis->gflops,
                         isnan(diagnosis->gflops)    ? "–"
                         : diagnosis->gflops < 999.5 ? "%.3g GFlop/s"
                                                     : "%.0f GFlop/s",
                         diagnosis->gflops);
    lens_result_add_duration(result, "critical_path_ms", _("Critical path"),
                             diagnosis->trace->has_dependencies ? diagnosis->critical_path_ms
                                                                : NAN);
    lens_result_add_duration(result, "area_bound_ms", _("Area bound"), diagnosis->area_bound_ms);
}

static void add_finding(const LensDiagnosis *diagnosis, const LensShares *breakdown, LensLoss loss,
                        double lost_ms, LensResult *result) {
    g_autoptr(LensExplanation) why = lens_explanation_new(diagnosis, breakdown, loss);
    LensFinding *finding = lens_result_add_finding(
        result, lens_loss_name(loss), g_steal_pointer(&why->jump),
        lens_diagnosis_is_partial(diagnosis)
            /* Translators: the first and last %s are whole sentences: what
               happened, and what to try. */
            ? _("%s About %s of this %s part of the run was lost this way. %s")
            : _("%s About %s of this %s run was lost this way. %s"),
        why->what, lens_say_ms(why->strings, lost_ms),
        lens_say_ms(why->strings, diagnosis->makespan_ms), why->advice);
    finding->subject = g_strdup(why->subject);
    finding->lost_ms = lost_ms;
    finding->range = lens_explanation_range_ms(why);
}

static void add_findings(const LensDiagnosis *diagnosis, const LensShares *breakdown,
                         LensResult *result) {
    double lost_ms[LENS_N_LOSSES];
    LensLoss ranked[LENS_N_LOSSES];
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++)
        lost_ms[loss] = lens_diagnosis_lost_ms(diagnosis, loss);
    lens_losses_rank(lost_ms, ranked);
    if (lost_ms[ranked[0]] < UNHEALTHY * diagnosis->makespan_ms) {
        g_autoptr(GPtrArray) strings = lens_strings_new();
        lens_result_add_finding(
            result, LENS_FINDING_VERDICT, NULL,
            lens_diagnosis_is_partial(diagnosis)
                ? _("This part of the run is healthy: no cause costs as much as a tenth of its %s. "
                    "With every cause removed, it would still take %s.")
                : _("This run is healthy: no cause costs as much as a tenth of its %s. "
                    "With every cause removed, it would still take %s."),
            lens_say_ms(strings, diagnosis->makespan_ms),
            lens_say_ms(strings, diagnosis->remaining_ms));
    }
    for (guint i = 0; i < LENS_N_LOSSES; i++)
        if (lost_ms[ranked[i]] > WORTH_A_FINDING * diagnosis->makespan_ms)
            add_finding(diagnosis, breakdown, ranked[i], lost_ms[ranked[i]], result);
}

static void tabulate_breakdown(const LensShares *breakdown, LensTable *table) {
    lens_table_add_text_column(table, "part", _("Part"));
    lens_table_add_real_column(table, "time_ms", _("Time (ms)"), 6);
    lens_table_add_real_column(table, "percent", _("Share (%)"), 2);
    for (LensPart part = 0; part < LENS_N_PARTS; part++) {
        lens_table_add_text(table, lens_part_key(part));
        lens_table_add_real(table, breakdown->total_ms[part]);
        lens_table_add_real(table, 100 * breakdown->total_ms[part] / breakdown->n_rows /
                                       lens_shares_span_ms(breakdown));
    }
}

static void tabulate_workers(const LensTrace *trace, const LensShares *breakdown,
                             LensTable *table) {
    lens_table_add_int_column(table, "rank", _("Rank"));
    lens_table_add_int_column(table, "worker", _("Worker"));
    lens_table_add_text_column(table, "name", _("Name"));
    for (LensPart part = 0; part < LENS_N_PARTS; part++) {
        g_autofree char *name = g_strconcat(lens_part_key(part), "_ms", NULL);
        g_autofree char *title = g_strconcat(lens_part_series_spec(part).name, " (ms)", NULL);
        lens_table_add_real_column(table, name, title, 6);
    }
    lens_table_set_jump(table, lens_jump_set(lens_jump_new("timeline"), "lanes", "{name}"));
    for (guint32 i = 0; i < breakdown->n_rows; i++) {
        const LensWorker *worker = lens_trace_worker(trace, i);
        lens_table_add_int(table, worker->rank);
        lens_table_add_int(table, worker->id);
        lens_table_add_text(table, lens_trace_name(trace, worker->name));
        for (LensPart part = 0; part < LENS_N_PARTS; part++)
            lens_table_add_real(table, lens_shares_row_ms(breakdown, i, part));
    }
}

static LensFigure *figure_new(const LensRequest *request, const LensTrace *trace,
                              const LensShares *breakdown) {
    LensSeriesSpec parts[LENS_N_PARTS];
    for (LensPart part = 0; part < LENS_N_PARTS; part++)
        parts[part] = lens_part_series_spec(part);
    g_autoptr(GArray) lanes = lens_main_lanes_new(trace);
    g_autofree char *title = g_strdup_printf(_("Where the workers' time went in %s"),
                                             lens_request_get_run(request, 0)->name);
    LensSharesFigure content = {trace, breakdown,        parts,       lanes,
                                title, _("All workers"), _("Workers")};
    lens_trace_task_span(trace, &content.extent);
    return lens_shares_figure_new(&content, request->params);
}

typedef struct {
    LensLoop loop;
    LensDiagnosis *diagnosis;
    LensShares *breakdown;
} Work;

/* Tasks outside the range may show speeds that those inside do not. */
static void attribute(LensDiagnosis *diagnosis) {
    g_autoptr(LensTaskSet) all = NULL;
    if (diagnosis->normal->n_kinds > 1 && lens_diagnosis_is_partial(diagnosis))
        all = lens_task_set_new(diagnosis->trace, diagnosis->trace->span);
    lens_diagnosis_attribute(diagnosis, all ? all->workload : NULL, WORTH_A_FINDING);
}

static void work_on(LensLoop *loop, guint index) {
    Work *work = (Work *)loop;
    if (index == 0)
        work->breakdown = lens_breakdown_new(work->diagnosis->history, work->diagnosis->set->span,
                                             LENS_SHARES_CELLS);
    else
        attribute(work->diagnosis);
}

void lens_summarise_tasks(const LensRequest *request, LensDiagnosis *diagnosis,
                          LensResult *result) {
    gboolean wants_causes = (request->want & (LENS_WANT_TABLE | LENS_WANT_SUMMARY)) != 0;
    Work work = {{work_on}, diagnosis};
    lens_parallel_for(&work.loop, wants_causes ? 2 : 1);
    g_autoptr(LensShares) breakdown = work.breakdown;
    add_facts(diagnosis, result);
    if (wants_causes) {
        add_findings(diagnosis, breakdown, result);
        lens_note_model_mismatches(request, diagnosis->set, result);
        lens_note_missing_evidence(diagnosis, result);
        note_efficiency(diagnosis, result);
    }
    tabulate_breakdown(breakdown, lens_result_add_table(result, "breakdown", _("Breakdown")));
    if (request->want & LENS_WANT_ALL_TABLES)
        tabulate_workers(diagnosis->trace, breakdown,
                         lens_result_add_table(result, "workers", _("Workers")));
    if (request->want & LENS_WANT_FIGURE)
        result->figure = figure_new(request, diagnosis->trace, breakdown);
}
