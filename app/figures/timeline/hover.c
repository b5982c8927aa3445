/* What hovering over an interval, an event or a link says, and where a click leads. */
#include "figures/timeline/timeline.h"

#define MAX_LISTED_EVENTS 6

G_GNUC_PRINTF(3, 4)
static void add_line(GString *text, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("%s: %s"), label, value);
}

static void add_name(GString *text, const char *label, const LensTrace *trace, guint32 name) {
    if (name != 0)
        add_line(text, label, "%s", lens_trace_name(trace, name));
}

static void add_container(GString *text, const char *label, const LensTrace *trace,
                          guint32 container) {
    add_name(text, label, trace, lens_trace_container(trace, container)->name);
}

/* With every digit that the trace has. */
static void add_time(GString *text, const char *label, const LensTrace *trace, LensTime time) {
    char digits[LENS_NUMBER_SIZE];
    if (time == LENS_NO_TIME)
        return;
    lens_format_fixed(digits, time, trace->digits);
    add_line(text, label, "%s %s", digits, lens_trace_unit_name(trace));
}

static void add_times(GString *text, const LensTrace *trace, LensTime start, LensTime end) {
    add_time(text, _("Start"), trace, start);
    add_time(text, _("End"), trace, end);
    add_time(text, _("Duration"), trace, end - start);
    g_autofree char *rounded = lens_duration_dup(lens_trace_to_ms(trace, end - start));
    if (end > start && !g_str_has_suffix(rounded, text->str + text->len - 3))
        g_string_append_printf(text, " (%s)", rounded);
}

static void add_bytes(GString *text, gint64 bytes) {
    if (bytes < 0)
        return;
    g_autofree char *size =
        g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS | G_FORMAT_SIZE_LONG_FORMAT);
    add_line(text, _("Size"), "%s", size);
}

static void add_task(GString *text, const LensTrace *trace, const LensTask *task) {
    g_autofree char *job = lens_trace_job_dup(trace, task);
    add_line(text, _("Job"), "%s", job);
    add_time(text, _("Submitted"), trace, task->submit);
    add_time(text, _("Ready"), trace, task->ready);
    add_name(text, _("Model"), trace, task->symbol);
    add_name(text, _("Implementation"), trace, task->arch);
    add_bytes(text, task->size_bytes);
    add_line(text, _("Footprint"), "%08x", task->footprint);
    add_line(text, _("Priority"), "%d", task->priority);
    if (task->iteration >= 0)
        add_line(text, _("Iteration"), "%d", task->iteration);
    if (task->subiteration >= 0)
        add_line(text, _("Subiteration"), "%d", task->subiteration);
    double ms = lens_trace_to_ms(trace, task->end - task->start);
    if (task->flops > 0 && ms > 0)
        add_line(text, _("Work"), "%.4g GFlop, %.4g GFlop/s", task->flops / 1e9,
                 task->flops / 1e6 / ms);
}

/* The task of this worker whose times are nearest to the interval's, if they overlap. */
static guint32 find_task(const LensTrace *trace, guint32 worker, LensTimeRange interval) {
    guint32 best = LENS_NONE;
    double least = INFINITY;
    for (guint32 i = 0; i < trace->tasks->len && least > 0; i++) {
        const LensTask *task = lens_trace_task(trace, i);
        if (task->worker != worker || task->start > interval.end || task->end < interval.start)
            continue;
        double distance =
            fabs((double)(task->start - interval.start)) + fabs((double)(task->end - interval.end));
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

static void describe_events(const LensTimelineBars *bars, guint row, LensTime time, LensHit *hit) {
    const LensTrace *trace = bars->trace;
    guint first = 0, n = 0;
    for (guint high = trace->events->len; first < high;) {
        guint middle = first + (high - first) / 2;
        if (lens_trace_event(trace, middle)->time < time)
            first = middle + 1;
        else
            high = middle;
    }
    GString *text = g_string_new(_("Event"));
    add_time(text, _("Time"), trace, time);
    for (guint i = first; i < trace->events->len && n <= MAX_LISTED_EVENTS; i++) {
        const LensEvent *event = lens_trace_event(trace, i);
        if (event->time != time)
            break;
        if (bars->row_of[event->container] != row)
            continue;
        if (n++ == MAX_LISTED_EVENTS)
            g_string_append(text, "\n…");
        else
            add_line(text, lens_trace_name(trace, event->type), "%s",
                     lens_trace_name(trace, event->value));
    }
    hit->text = g_string_free(text, FALSE);
}

/* A click chooses a task or selects another interval, and a second click lets go of it. */
static LensJump *click_new(const LensTimelineBars *bars, const LensFrame *frame, guint32 task,
                           LensTimeRange interval) {
    LensJump *jump = lens_jump_new(NULL);
    if (task == LENS_NONE) {
        if (interval.start == bars->lanes.framed.start && interval.end == bars->lanes.framed.end)
            return lens_jump_set(jump, "selection", NULL);
        return lens_jump_set_span(jump, "selection", lens_timeline_to_span(bars->trace, interval));
    }
    g_autofree char *job = lens_trace_job_dup(bars->trace, lens_trace_task(bars->trace, task));
    lens_jump_set(jump, "task", task == bars->chosen_task ? NULL : job);
    /* With no range of its own, a task would be zoomed to. */
    return lens_jump_set_span(jump, "range", frame->x.visible);
}

void lens_timeline_describe(const LensLanes *lanes, const LensFrame *frame, const LensTrack *track,
                            gsize interval, LensHit *hit) {
    const LensTimelineBars *bars = (const LensTimelineBars *)lanes;
    const LensTrace *trace = bars->trace;
    LensTimeRange times = {track->intervals->start[interval], track->intervals->end[interval]};
    if (track->instants) {
        describe_events(bars, track->row, times.start, hit);
        return;
    }
    const LensLane *lane = lens_trace_lane(trace, track->id);
    const LensContainer *container = lens_trace_container(trace, lane->container);
    const LensState *state =
        lens_trace_state(trace, lens_intervals_state(track->intervals, interval));
    guint32 task = LENS_NONE;
    if (container->role == LENS_ROLE_WORKER && state->class == LENS_CLASS_TASK)
        task = find_task(trace, container->worker, times);

    GString *text = g_string_new(lens_trace_name(trace, state->name));
    add_container(text, _("Lane"), trace, lane->container);
    if (task == LENS_NONE)
        add_name(text, _("Type"), trace, lane->type);
    add_times(text, trace, times.start, times.end);
    if (task != LENS_NONE)
        add_task(text, trace, lens_trace_task(trace, task));
    hit->text = g_string_free(text, FALSE);
    hit->jump = click_new(bars, frame, task, times);
}

char *lens_timeline_describe_link(const LensTrace *trace, const LensLink *link) {
    GString *text = g_string_new(lens_trace_name(trace, link->type));
    add_container(text, _("From"), trace, link->from);
    add_container(text, _("To"), trace, link->to);
    add_times(text, trace, link->start, link->end);
    add_bytes(text, link->bytes);
    add_name(text, _("Value"), trace, link->value);
    add_name(text, _("Key"), trace, link->key);
    return g_string_free(text, FALSE);
}
