/* The headline figures of a GC log, and sentences on what cost the program time. */
#include "figures/gc/pauses.h"

/* Below this share of the run, lost time is no cause for advice. */
#define NOTABLE_SHARE 0.05

/* A pause stands out if it is this many times the median, and at least this long. */
#define LONG_PAUSE_FACTOR 10
#define LONG_PAUSE_MS 10

#define MAX_SIDE_BY_SIDE 4

typedef struct {
    const GArray *choices;
    const LensGcChoice *choice;
    LensResult *result;
    LensPauseStats pauses;
    LensStallStats stalls;
    double throughput, run_ms;
} Summary;

static void add_number(LensResult *result, const char *key, const char *label, double value,
                       const char *unit) {
    if (!isnan(value))
        lens_result_add_fact(result, key, label, value, "%.*f %s", value < 999.95, value, unit);
}

static void add_facts(const Summary *summary) {
    const LensGcChoice *choice = summary->choice;
    const LensPauseStats *pauses = &summary->pauses;
    LensResult *result = summary->result;
    if (!lens_gc_choice_hides_pauses(choice)) {
        lens_result_add_count(result, "pause_count", "Pause", "Pauses", pauses->count);
        lens_result_add_duration(result, "total_pause_ms", _("Total pause"), pauses->total_ms);
        lens_result_add_duration(result, "max_pause_ms", _("Longest pause"), pauses->max_ms);
    }
    if (pauses->count > 0)
        lens_result_add_duration(result, "p99_pause_ms", _("99th percentile"), pauses->p99_ms);
    double percent = 100 * summary->throughput;
    if (summary->stalls.count > 0 && !isnan(percent))
        lens_result_add_fact(result, "throughput_percent", _("Throughput"), percent,
                             _("%.1f %%, or %.0f %% with stalls"), percent,
                             100 * lens_gc_choice_get_throughput(choice, TRUE));
    else
        add_number(result, "throughput_percent", _("Throughput"), percent, "%");
    if (lens_gc_process_hides_stalls(choice->process))
        lens_result_add_fact(result, "stall_ms", _("Stalls"), NAN, _("not recorded"));
    else if (choice->process->logs_stalls)
        lens_result_add_duration(result, "stall_ms", _("Stalls"), summary->stalls.total_ms);

    LensHeapStats heap = lens_heap_stats(choice->process->heap, choice->heap);
    add_number(result, "allocation_mib_per_s", _("Allocation"), heap.allocation_mib_per_s,
               _("MiB/s"));
    add_number(result, "promotion_mib_per_s", _("Promotion"), heap.promotion_mib_per_s, _("MiB/s"));
}

static LensFinding *say(const Summary *summary, const char *kind, LensJump *jump, char *text) {
    return lens_gc_add_finding(summary->result, summary->choices, summary->choice, kind, jump,
                               text);
}

/* To the worst windows of this size, on the curve's figure. */
static LensJump *jump_to_worst(gint64 size_us, gboolean with_stalls) {
    g_autofree char *size = g_strdup_printf("%.3f", (double)MAX(size_us, 1) / 1e3);
    LensJump *jump = lens_jump_set(lens_jump_new("bmu"), "worst", size);
    return lens_jump_set(jump, "stalls", with_stalls ? "" : NULL);
}

static void tell_of_stalls(const Summary *summary) {
    const LensStall *longest = summary->stalls.longest;
    if (!longest)
        return;
    double free_share = lens_gc_choice_get_throughput(summary->choice, TRUE);
    g_autofree char *total = lens_duration_dup(summary->stalls.total_ms);
    g_autofree char *run = lens_duration_dup(summary->run_ms);
    g_autofree char *most = lens_duration_dup((double)longest->one_thread_us / 1e3);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        longest->is_pacing
            ? _("Pacing held threads back for %s in all, up to %s in one cycle.")
            : _("Threads stalled for %s in all, up to %s at a time, waiting for memory."),
        total, most);
    if (!isnan(free_share)) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("The program ran freely for %.0f %% of this %s run."),
                               100 * free_share, run);
    }
    if (!(free_share > 1 - NOTABLE_SHARE)) {
        g_string_append_c(text, ' ');
        g_string_append(text, _("It allocates faster than the collector frees: try a larger heap, "
                                "more concurrent GC threads, or allocating less."));
    }
    LensFinding *finding = say(summary, "gc-stalls", jump_to_worst(longest->one_thread_us, TRUE),
                               g_string_free(text, FALSE));
    double paused_share = isnan(summary->throughput) ? 0 : 1 - summary->throughput;
    finding->lost_ms = MAX(1 - free_share - paused_share, 0) * summary->run_ms;
}

static const char *advise(const char *kind, const char *cause) {
    if (strstr(cause, "System.gc") || strstr(cause, "forced") || strstr(cause, "testing"))
        return _("The program asked for these collections itself: remove those calls.");
    if (strstr(cause, "Metadata"))
        return _("Class metadata set them off: try a larger -XX:MetaspaceSize.");
    if (strstr(cause, "Humongous"))
        return _("Very large objects set them off: try a larger -XX:G1HeapRegionSize.");
    if (strstr(kind, "Full") || strstr(kind, "Degenerated") || strstr(kind, "Mark-") ||
        strstr(kind, "MarkSweep") || strstr(kind, "MarkCompact"))
        return _("These collect the whole heap: try a larger one, or keeping less data alive.");
    if (strstr(kind, "Young") || strstr(kind, "Scavenge"))
        return _("These collect new objects: try a larger young generation, or allocating less.");
    return _("Try a larger heap, or allocating less.");
}

static char *name_pause(const LensGcChoice *choice, guint32 kind, guint32 cause) {
    const char *name = kind != 0 ? lens_gc_choice_name(choice, kind) : "safepoint";
    return cause != 0 ? g_strdup_printf("%s, %s", name, lens_gc_choice_name(choice, cause))
                      : g_strdup(name);
}

static void tell_of_pauses(const Summary *summary) {
    const LensGcChoice *choice = summary->choice;
    double share = 1 - summary->throughput;
    if (summary->pauses.count == 0 || isnan(share))
        return;
    g_autofree char *total = lens_duration_dup(summary->pauses.total_ms);
    g_autofree char *run = lens_duration_dup(summary->run_ms);
    if (share < NOTABLE_SHARE) {
        say(summary, "gc-pauses", lens_jump_new("bmu"),
            g_strdup_printf(_("Pauses took only %s of this %s run."), total, run));
        return;
    }

    g_autoptr(GArray) groups = lens_pause_groups_new(choice->stream->pauses, choice->pauses, TRUE);
    const LensPauseStats *first = &g_array_index(groups, LensPauseStats, 0);
    g_autofree char *name = name_pause(choice, first->kind, first->cause);
    g_autofree char *part = lens_duration_dup(first->total_ms);
    char *text = g_strdup_printf(
        ngettext("Pauses took %s of this %s run, or %.0f %%. The largest part, %s, went to %u "
                 "pause of the kind “%s”. %s",
                 "Pauses took %s of this %s run, or %.0f %%. The largest part, %s, went to %u "
                 "pauses of the kind “%s”. %s",
                 first->count),
        total, run, 100 * share, part, first->count, name,
        advise(lens_gc_choice_name(choice, first->kind),
               lens_gc_choice_name(choice, first->cause)));
    say(summary, "gc-pauses", lens_jump_new("bmu"), text)->lost_ms = share * summary->run_ms;
}

static void tell_of_longest(const Summary *summary) {
    const LensPauseStats *pauses = &summary->pauses;
    if (pauses->max_ms < LONG_PAUSE_MS || !(pauses->max_ms > LONG_PAUSE_FACTOR * pauses->p50_ms) ||
        !lens_gc_choice_is_timed(summary->choice))
        return;
    const LensPause *pause = pauses->longest;
    double start_ms = (double)MAX(pause->start_us, 0) / 1e3;
    g_autofree char *name = name_pause(summary->choice, pause->kind, pause->cause);
    g_autofree char *length = lens_duration_dup(pauses->max_ms);
    g_autofree char *start = lens_duration_dup(start_ms);
    g_autofree char *median = lens_duration_dup(pauses->p50_ms);
    char *text =
        g_strdup_printf(_("The longest pause, “%s” at %s, took %s, against a median of %s."), name,
                        start, length, median);
    say(summary, "gc-long-pause", jump_to_worst(pause->duration_us, FALSE), text)->range =
        (LensSpan){start_ms, start_ms + pauses->max_ms};
}

/* Time at stake first, then the remarks in the order made. */
static int compare_findings(gconstpointer a, gconstpointer b) {
    double first = fmax(((const LensFinding *)a)->lost_ms, -1);
    double second = fmax(((const LensFinding *)b)->lost_ms, -1);
    return (first < second) - (first > second);
}

/* In an overlay, the two figures by which collectors are chosen. */
static void add_side_by_side_fact(const Summary *summary) {
    const LensGcChoice *choice = summary->choice;
    double percent = 100 * lens_gc_choice_get_throughput(choice, TRUE);
    if (isnan(percent) || lens_gc_choice_hides_pauses(choice))
        return;
    g_autofree char *key = g_strconcat("throughput_percent:", choice->label, NULL);
    g_autofree char *longest = lens_duration_dup(summary->pauses.max_ms);
    lens_result_add_fact(summary->result, key, choice->label, percent,
                         summary->stalls.count > 0
                             ? _("Pauses up to %s; throughput %.0f %% with stalls")
                             : _("Pauses up to %s; throughput %.0f %%"),
                         longest, percent);
}

void lens_pauses_summarise(const GArray *choices, LensResult *result) {
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        Summary summary = {
            choices,
            choice,
            result,
            lens_pause_stats(choice->stream->pauses, choice->pauses),
            lens_stall_stats(choice->process->stalls, choice->stalls),
            lens_gc_choice_get_throughput(choice, FALSE),
            (double)(choice->logged_us.end - choice->logged_us.start) / 1e3,
        };
        if (choices->len == 1)
            add_facts(&summary);
        else if (choices->len <= MAX_SIDE_BY_SIDE)
            add_side_by_side_fact(&summary);
        tell_of_stalls(&summary);
        tell_of_pauses(&summary);
        tell_of_longest(&summary);
        const char *gaps[] = {lens_gc_explain_no_pauses(choice), lens_gc_explain_no_stalls(choice)};
        for (gsize j = 0; j < G_N_ELEMENTS(gaps); j++) {
            if (gaps[j])
                say(&summary, "gc-not-recorded", NULL, g_strdup(gaps[j]));
        }
    }
    g_array_sort(result->findings, compare_findings);
}
