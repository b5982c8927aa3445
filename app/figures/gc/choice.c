#include "figures/gc/choice.h"

#define MAX_OFFERS 200
#define MAX_LISTED_STREAMS 12
#define FARTHEST_US 1e17
#define LONGEST_IN_MS_US (100 * (gint64)G_USEC_PER_SEC)

enum {
    AXIS_AUTO,
    AXIS_MS,
    AXIS_SECONDS,
    AXIS_CLOCK,
};

const LensChoice lens_gc_axis_choices[] = {{"auto", N_("Automatic")},
                                           {"ms", N_("Milliseconds")},
                                           {"s", N_("Seconds")},
                                           {"clock", N_("Wall clock")},
                                           {0}};

static gint64 to_us(double ms) {
    return (gint64)round(CLAMP(ms * 1e3, 0, FARTHEST_US));
}

static LensTimeRange clip(gint64 start_us, gint64 end_us, LensTimeRange range) {
    start_us = MAX(start_us, range.start);
    return (LensTimeRange){start_us, MAX(start_us, MIN(end_us, range.end))};
}

static LensGcChoice choose(const LensRun *run, guint index, LensTimeRange range) {
    const LensGcStream *stream = lens_gc_log_get_stream(run->gc, index);
    const LensGcProcess *process = stream->process;
    gint64 end_us = stream->end_us;
    for (guint i = 0; i < process->stalls->len; i++)
        end_us = MAX(end_us, g_array_index(process->stalls, LensStall, i).end_us);
    if (process->heap->len > 0)
        end_us = MAX(end_us,
                     g_array_index(process->heap, LensHeapSample, process->heap->len - 1).time_us);
    return (LensGcChoice){
        .run = run,
        .stream = stream,
        .process = process,
        .is_default = index == run->gc->default_stream,
        .run_us = clip(0, stream->end_us, range),
        .logged_us = clip(lens_gc_process_get_logged_from(process), end_us, range),
        .pauses = lens_gc_slice(stream->pauses, range),
        .stalls = lens_gc_slice(process->stalls, range),
        .heap = lens_gc_slice(process->heap, range),
    };
}

static void clear_choice(gpointer choice) {
    g_free(((LensGcChoice *)choice)->label);
}

static char *list_streams(const LensGcLog *log) {
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(log->streams->len, MAX_LISTED_STREAMS); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", lens_gc_log_get_stream(log, i)->name);
    if (log->streams->len > MAX_LISTED_STREAMS)
        g_string_append(list, ", …");
    return g_string_free(list, FALSE);
}

static gboolean is_chosen(const GArray *choices, const char *name) {
    for (guint i = 0; i < choices->len; i++) {
        if (g_str_equal(lens_gc_choice_at(choices, i)->stream->name, name))
            return TRUE;
    }
    return g_str_equal(name, "all");
}

static gboolean check_names(const LensRequest *request, const GArray *choices, GError **error) {
    for (const char *const *value = lens_params_get_list(request->params, "stream"); *value;
         value++) {
        if (is_chosen(choices, *value)) /* a name may hold a comma */
            continue;
        g_auto(GStrv) names = g_strsplit(*value, ",", -1);
        GStrv name = names;
        while (*name && is_chosen(choices, g_strstrip(*name)))
            name++;
        if (!*name && **value)
            continue;
        const LensRun *run = lens_request_get_run(request, 0);
        g_autofree char *streams = list_streams(run->gc);
        return lens_fail(error, LENS_ERROR_USAGE, _("there is no stream “%s”; %s has %s"),
                         *name ? *name : "", run->name, streams);
    }
    return TRUE;
}

GArray *lens_gc_choices_new(const LensRequest *request, gboolean all_by_default, GError **error) {
    LensSpan span = lens_params_get_span(request->params, "range");
    LensTimeRange range = {to_us(span.from), to_us(span.to)};
    gboolean named = lens_params_get_list(request->params, "stream")[0] != NULL;
    gboolean all = named ? lens_params_lists(request->params, "stream", "all") : all_by_default;

    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(LensGcChoice));
    g_array_set_clear_func(choices, clear_choice);
    for (guint i = 0; i < request->runs->len; i++) {
        const LensRun *run = lens_request_get_run(request, i);
        for (guint j = 0; j < run->gc->streams->len; j++) {
            const char *name = lens_gc_log_get_stream(run->gc, j)->name;
            if (!all && !(named ? lens_params_lists(request->params, "stream", name)
                                : j == run->gc->default_stream))
                continue;
            LensGcChoice choice = choose(run, j, range);
            choice.label = request->runs->len == 1 ? g_strdup(name)
                           : named || all          ? g_strdup_printf("%s: %s", run->name, name)
                                                   : g_strdup(run->name);
            g_array_append_val(choices, choice);
        }
    }
    return check_names(request, choices, error) ? g_steal_pointer(&choices) : NULL;
}

gboolean lens_gc_choice_hides_pauses(const LensGcChoice *choice) {
    return choice->stream->pauses->len == 0 &&
           (choice->process->last_count >= 0 || choice->process->stalls->len > 0);
}

double lens_gc_choice_get_throughput(const LensGcChoice *choice, gboolean with_stalls) {
    LensTimeRange logged = choice->logged_us;
    if (!lens_gc_choice_is_timed(choice) || logged.end == logged.start ||
        (!with_stalls && lens_gc_choice_hides_pauses(choice)))
        return NAN;
    g_autoptr(LensStops) stops = lens_stops_new(
        choice->stream->pauses, with_stalls ? choice->process->stalls : NULL, logged);
    return 1 - (double)stops->before[stops->n] / (double)(logged.end - logged.start);
}

const char *lens_gc_explain_no_pauses(const LensGcChoice *choice) {
    if (choice->pauses.n > 0)
        return NULL;
    if (choice->stream->pauses->len > 0)
        return _("No pause starts in this range of time.");
    if (choice->process->collector == LENS_COLLECTOR_Z)
        return _(
            "ZGC leaves its pauses out of the log under -Xlog:gc. Record them with -Xlog:gc*.");
    switch (choice->process->runtime) {
    case LENS_RUNTIME_JVM:
        return _("Either nothing was collected, or the log's flags leave its pauses out. -Xlog:gc* "
                 "records them all.");
    case LENS_RUNTIME_JVM_LEGACY:
        return _("Either nothing was collected, or the log's flags leave its pauses out. "
                 "-XX:+PrintGCDetails -XX:+PrintGCTimeStamps records them all.");
    default:
        return _("Logging was on, but nothing was collected.");
    }
}

const char *lens_gc_explain_no_stalls(const LensGcChoice *choice) {
    if (!lens_gc_process_hides_stalls(choice->process))
        return NULL;
    switch (choice->process->collector) {
    case LENS_COLLECTOR_SHENANDOAH:
        if (choice->process->runtime == LENS_RUNTIME_JVM_LEGACY)
            return _("Shenandoah slows threads by pacing, which this log's flags could not have "
                     "recorded. Record it with -XX:+PrintGCDetails.");
        return _("Shenandoah slows threads by pacing, which this log's flags could not have "
                 "recorded. Record it with -Xlog:gc*.");
    case LENS_COLLECTOR_Z:
        return _("ZGC stalls threads when memory runs out, which this log's flags could not have "
                 "recorded. Record stalls with -Xlog:gc*.");
    default:
        return _("Go slows goroutines by making them assist the collector, which gctrace does not "
                 "place in time.");
    }
}

static guint count_namesakes(const LensGcChoice *choice) {
    const GPtrArray *processes = choice->run->gc->processes;
    guint count = 0;
    for (guint i = 0; i < processes->len; i++) {
        const LensGcProcess *process = processes->pdata[i];
        count += g_str_equal(process->name, choice->process->name);
    }
    return count;
}

static void warn_of(const LensGcChoice *choice, gboolean is_alone, LensProblems *problems) {
    const char *name = choice->run->name, *why = lens_gc_explain_no_pauses(choice);
    if (why && choice->stream->pauses->len > 0)
        lens_problems_add_each(problems, _("%s: no pause starts in this range of time"), name);
    else if (why)
        lens_problems_add_each(problems, _("%s: the log holds no pauses. %s"), name, why);
    if (choice->process->runtime != LENS_RUNTIME_GO && (why = lens_gc_explain_no_stalls(choice)))
        lens_problems_add_each(problems, _("%s: stalls are unknown. %s"), name, why);
    if (choice->logged_us.start > choice->run_us.start && choice->pauses.n > 0)
        lens_problems_add_each(problems,
                               _("%s: the log's start is cut off, and its first %.3f ms are "
                                 "unknown; open the earlier files with it, or start --range there"),
                               name, (double)choice->logged_us.start / 1e3);
    guint n_processes = is_alone ? count_namesakes(choice) : 1;
    if (n_processes > 1) {
        g_autofree char *streams = list_streams(choice->run->gc);
        lens_problems_add_each(problems,
                               _("%s: the log holds %u processes with clocks of their own, and "
                                 "this is the stream “%s”; choose with --stream among %s"),
                               name, n_processes, choice->stream->name, streams);
    }
}

void lens_gc_add_caveats(const LensRequest *request, const GArray *choices, LensResult *result) {
    gboolean named = lens_params_get_list(request->params, "stream")[0] != NULL;
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        g_hash_table_add(shown, (gpointer)choice->run);
        warn_of(choice, !named && choices->len == request->runs->len, result->problems);
    }

    g_autoptr(GHashTable) offered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < request->runs->len; i++) {
        const LensRun *run = lens_request_get_run(request, i);
        if (!g_hash_table_contains(shown, run))
            lens_problems_add_each(result->problems, _("%s has no such stream, and is left out"),
                                   run->name);
        for (guint j = 0; j < MIN(run->gc->streams->len, MAX_OFFERS); j++) {
            char *name = lens_gc_log_get_stream(run->gc, j)->name;
            if (g_hash_table_add(offered, name))
                lens_result_add_offer(result, "stream", name);
        }
    }
}

char *lens_gc_title_dup(const GArray *choices, const char *what) {
    const LensGcChoice *first = lens_gc_choice_at(choices, 0);
    if (first->run != lens_gc_choice_at(choices, choices->len - 1)->run)
        return g_strdup(what);
    /* With one log on show, no folder is needed to tell it from the others. */
    g_autofree char *name = g_path_get_basename(first->run->name);
    if (choices->len == 1 && first->run->gc->streams->len > 1)
        return g_strdup_printf(_("%s: %s, %s"), what, name, first->stream->name);
    return g_strdup_printf(_("%s: %s (%s)"), what, name, lens_gc_process_describe(first->process));
}

LensFinding *lens_gc_add_finding(LensResult *result, const GArray *choices,
                                 const LensGcChoice *choice, const char *kind, LensJump *jump,
                                 char *text) {
    g_autofree char *sentence = text;
    LensFinding *finding =
        choices->len > 1
            ? lens_result_add_finding(result, kind, jump, _("%s: %s"), choice->label, sentence)
            : lens_result_add_finding(result, kind, jump, "%s", sentence);
    finding->subject = g_strdup(choice->label);
    return finding;
}

double lens_gc_axis_place(const LensGcAxis *axis, const LensGcChoice *choice, gint64 time_us) {
    if (axis->is_clock && choice->process->wall_us == LENS_NO_TIME)
        return NAN;
    if (axis->is_clock)
        time_us += choice->process->wall_us - axis->spec.clock_origin_us;
    return (double)time_us / axis->unit_us;
}

gboolean lens_gc_axis_init(LensGcAxis *axis, const LensRequest *request, const GArray *choices,
                           const char *range_name, GError **error) {
    guint unit = lens_params_get_choice(request->params, "axis");
    for (guint i = 0; unit == AXIS_AUTO && i < choices->len; i++) {
        if (lens_gc_choice_at(choices, i)->process->last_us > LONGEST_IN_MS_US)
            unit = AXIS_SECONDS;
    }
    if (unit == AXIS_AUTO)
        unit = AXIS_MS;
    *axis = (LensGcAxis){
        .spec = {_("Time"), unit == AXIS_MS ? "ms" : "s", .range_name = range_name,
                 .extent = {INFINITY, -INFINITY}},
        .unit_us = unit == AXIS_MS ? 1e3 : 1e6,
        .is_clock = unit == AXIS_CLOCK,
    };
    if (axis->is_clock) {
        axis->spec.label = _("Time of day");
        axis->spec.unit = NULL;
        axis->spec.ticks = LENS_TICKS_CLOCK;
        axis->spec.clock_origin_us = lens_gc_choice_at(choices, 0)->process->wall_us;
    }
    LensSpan *extent = &axis->spec.extent;
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        if (axis->is_clock && choice->process->wall_us == LENS_NO_TIME)
            return lens_fail(error, LENS_ERROR_INPUT,
                             _("%s has no dates, so it has no wall-clock axis. A JVM records them "
                               "with -Xlog:gc*::time,uptime."),
                             choice->run->name);
        extent->from = MIN(extent->from, lens_gc_axis_place(axis, choice, choice->logged_us.start));
        extent->to = MAX(extent->to, lens_gc_axis_place(axis, choice, choice->logged_us.end));
    }
    extent->to = MAX(extent->to, extent->from + 1e3 / axis->unit_us);
    return TRUE;
}
