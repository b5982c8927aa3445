/* What limits a run, and which of its cycles were slow. */

#include "figures/usage/usage.h"

static void report_bound(LensResult *result, const LensUsageChoice *choice) {
    static const char *const bounds[] = {"cpu", "gpu", "both", "neither"};
    guint counts[G_N_ELEMENTS(bounds)] = {0};
    guint n = 0;
    gsize best = 0;
    for (gsize b = 0; b < G_N_ELEMENTS(bounds); b++) {
        for (guint i = choice->first; i <= choice->last; i++)
            counts[b] += g_strcmp0(lens_cycle_usage_get(choice->usage, i)->bound, bounds[b]) == 0;
        n += counts[b];
        best = counts[b] > counts[best] ? b : best;
    }
    const char *verdicts[] = {
        ngettext("The CPU limits %u of %u cycle: faster or more cores would shorten it.",
                 "The CPU limits %u of %u cycles: faster or more cores would shorten them.", n),
        ngettext("The GPU limits %u of %u cycle: a faster or further GPU would shorten it.",
                 "The GPU limits %u of %u cycles: a faster or further GPU would shorten them.", n),
        ngettext("The CPU and the GPU are both busy in %u of %u cycle: the machine is well used.",
                 "The CPU and the GPU are both busy in %u of %u cycles: the machine is well used.",
                 n),
        ngettext("Neither the CPU nor the GPU is kept busy in %u of %u cycle. Fold it to see "
                 "whether they take turns or both wait.",
                 "Neither the CPU nor the GPU is kept busy in %u of %u cycles. Fold the cycles to "
                 "see whether they take turns or both wait.",
                 n),
    };
    if (n > 0)
        lens_result_add_finding(result, "bound", lens_jump_set(lens_jump_new("usage"), "fold", ""),
                                verdicts[best], counts[best], n)
            ->subject = g_strdup(bounds[best]);
}

static void report_overall_bound(LensResult *result, const char *bound) {
    const char *verdict = g_str_equal(bound, "cpu") ? _("The CPU is kept busy for most of the log.")
                          : g_str_equal(bound, "gpu")
                              ? _("The GPU is kept busy for most of the log.")
                          : g_str_equal(bound, "both")
                              ? _("The CPU and the GPU are both kept busy for most of the log.")
                              : _("Nothing is kept busy for most of the log.");
    lens_result_add_finding(result, "bound", lens_jump_new("usage"), "%s %s", verdict,
                            _("With its kvsp log, each cycle is judged by itself."))
        ->subject = g_strdup(bound);
}

static void report_slow_cycles(LensResult *result, const LensUsageChoice *choice) {
    const LensCycle *worst = NULL;
    guint n_slow = 0;
    double lost_s = 0;
    for (guint i = choice->first; i <= choice->last; i++) {
        const LensCycle *cycle = lens_cycle_usage_get(choice->usage, i);
        if (!cycle->slow)
            continue;
        n_slow++;
        lost_s += cycle->end_s - cycle->start_s - choice->usage->median_s;
        if (!worst || cycle->end_s - cycle->start_s > worst->end_s - worst->start_s)
            worst = cycle;
    }
    if (!worst)
        return;
    g_autofree char *lost = lens_duration_dup(1000 * lost_s);
    g_autofree char *longest = lens_duration_dup(1000 * (worst->end_s - worst->start_s));
    LensJump *jump = lens_jump_set(lens_jump_new("usage"), "fold", NULL);
    LensFinding *finding = lens_result_add_finding(
        result, "slow-cycles",
        lens_jump_set_span(jump, "x-range", lens_usage_get_surroundings(worst)),
        ngettext("%u unusually slow cycle cost %s: cycle %lld, which took %s.",
                 "%u unusually slow cycles cost %s. The worst is cycle %lld, which took %s.",
                 n_slow),
        n_slow, lost, (long long)worst->number, longest);
    finding->lost_ms = 1000 * lost_s;
    finding->range = (LensSpan){1000 * worst->start_s, 1000 * worst->end_s};
}

void lens_usage_summarise(LensResult *result, const LensUsageChoice *choice) {
    const LensCycleUsage *usage = choice->usage;
    gsize first = lens_cycle_usage_count_before(usage, choice->shown.from, FALSE);
    gsize last = lens_cycle_usage_count_before(usage, choice->shown.to, TRUE);
    double cpu = lens_mean_of_samples(usage->cpu, first, last);
    double gpu = lens_mean_of_samples(usage->gpu, first, last);
    lens_result_add_duration(result, "duration_ms", _("Duration"),
                             1000 * (choice->shown.to - choice->shown.from));
    if (!isnan(cpu))
        lens_result_add_fact(result, "cpu_percent", _("Mean CPU"), cpu, "%.0f %%", cpu);
    if (!isnan(gpu))
        lens_result_add_fact(result, "gpu_percent", _("Mean GPU"), gpu, "%.0f %%", gpu);
    if (usage->cycles->len == 0) {
        if (!isnan(cpu) || !isnan(gpu))
            report_overall_bound(result, lens_cycle_usage_find_bound(usage, first, last));
        return;
    }
    guint n_cycles = choice->last - choice->first + 1;
    lens_result_add_count(result, "cycles", "Cycle", "Cycles", n_cycles);
    lens_result_add_duration(result, "median_cycle_ms", _("Median cycle"), 1000 * choice->median_s);
    report_slow_cycles(result, choice);
    report_bound(result, choice);
}
